"""`rf show`: the text of files, ranges and symbols."""

from rf.core.call import Call, Result
from rf.core.findings import Findings
from rf.core.lines import Excerpt
from rf.output.respond import respond
from rf.search import order
from rf.search.excerpts import ranges
from rf.search.excerpts.excerpts import Order
from rf.search.pipeline import searching
from rf.verbs.request import build, targets


def run(call: Call) -> Result:
    request = build.from_flags(call, ())
    request = request._replace(rows=request.rows._replace(shape="text"))
    request = build.finish(call, request, request.query._replace(patterns=tuple(call.args)))
    with searching(request, call.host) as search:
        wanted = [ranges.resolve(call, search, target) for target in targets.read(call, request)]
        hits = [each.hit for each in wanted]

        def read(orders: list[Order]) -> list[Excerpt | None]:
            return [ranges.excerpt(search, wanted[each.hit.root], each) for each in orders]

        rows = order.Rows(hits, [hit for hit in hits if hit.filters], [], in_project=True)
        return respond(call, search, Findings(hits, []), rows, None, read=read)
