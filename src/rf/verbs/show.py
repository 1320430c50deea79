"""`rf show`: the text of files, ranges and symbols."""

from rf.answer.respond import respond
from rf.excerpts import ranges
from rf.excerpts.excerpts import Order
from rf.model.call import Call, Result
from rf.model.findings import Findings
from rf.model.lines import Excerpt
from rf.request import build, targets
from rf.search import order
from rf.search.pipeline import searching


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
