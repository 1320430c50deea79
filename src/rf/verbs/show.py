"""`rf show`: the text of files, ranges and symbols."""

from rf.core import flags
from rf.core.findings import Findings
from rf.core.lines import Excerpt
from rf.core.result import Result
from rf.core.schemas import (
    BOOLEAN,
    INTEGER,
    STRING,
    array,
    file_row,
    hidden_by,
)
from rf.core.shapes import Flag
from rf.output import kinds
from rf.output.respond import Found, respond
from rf.search import order
from rf.search.excerpts import ranges
from rf.search.excerpts.excerpts import Order
from rf.search.pipeline import searching
from rf.verbs.request import build, targets
from rf.verbs.verb import Arg, AsTool, Call, Verb


def run(call: Call) -> Result:
    request = build.from_flags(call, ())
    request = request._replace(rows=request.rows._replace(shape="text"))
    request = build.finish(call, request, request.query._replace(patterns=tuple(call.args)))
    with searching(request, call.host) as search:
        wanted = [ranges.resolve(search, target) for target in targets.read(call, request)]
        hits = [each.hit for each in (_each_line_once(wanted) if request.run.abridged else wanted)]

        def read(orders: list[Order]) -> list[Excerpt | None]:
            return [ranges.excerpt(search, wanted[each.hit.root], each) for each in orders]

        rows = order.Rows(hits, [hit for hit in hits if hit.filters], [], in_project=True)
        return respond(call.session, search, Found(Findings(hits, []), rows, read=read))


def _each_line_once(wanted: list[ranges.Range]) -> list[ranges.Range]:
    """Without those that another holds, as for two lines of one function."""
    kept: list[ranges.Range] = []
    for each in wanted:
        if not any(other.holds(each) for other in kept):
            kept = [other for other in kept if not each.holds(other)] + [each]
    return kept


VERB = Verb(
    name="show",
    summary="What is the text of these files, ranges or symbols?",
    args=(Arg("targets", "FILE, FILE:A-B, FILE:Name, or FILE:LINE for its symbol; A.jar!MEMBER too.", repeat=True),),
    flags=(
        Flag("rev", "", "Read from this commit.", "text", "COMMIT", field="rows.revision"),
        *flags.READING,
        *flags.PAGING,
    ),
    examples=("rf show app.py:10-40 app.py:Cart.total", "rf show --rev HEAD~3 app.py:120"),
    related=("rf def", "rf outline"),
    row=file_row(
        hidden_by(),
        line=INTEGER,
        lines=array(STRING),
        member=STRING,
        **dict.fromkeys(("masked", "continued", "cut", "clipped"), BOOLEAN),
    ),
    run=run,
    plain=kinds.TEXT.listing,
    tool=AsTool(
        listed=("rev", "reveal", "max-bytes", "cursor"), brief=("rev", "cursor"), advice="Ask for several at once."
    ),
    warm=True,
)
