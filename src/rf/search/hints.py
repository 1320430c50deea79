"""For an answer with no project file: which repair of the pattern or the scope does match."""

from collections.abc import Sequence

from rf.answer import order
from rf.answer.envelope import warning
from rf.matchers.pattern import Query
from rf.model.call import Call, Json
from rf.model.findings import Hit
from rf.model.wording import counted
from rf.readings.reader import Limits
from rf.request.patterns import CASE_FLAGS, fault_in
from rf.search.pipeline import Listing
from rf.search.repairs import Repair
from rf.search.scan import Near, Scanner
from rf.workers.pool import Plan, Task
from rf.workspace.walk import Visit


def for_content(
    listing: Listing, rows: order.Rows, query: Query, repairs: list[Repair], paths: Sequence[str]
) -> list[Json]:
    request, call = listing.request, listing.call
    limits = Limits(request.max_filesize)
    near = [Visit(folder, [name]).task() for folder, name in listing.of_kind(Near)]
    best: tuple[Repair, list[Hit]] | None = None
    for repair in repairs:
        if fault_in(repair.query):
            continue
        scan = Plan(Scanner, (request.scope, request.own, repair.query, limits))
        hits = try_scan(listing, rows, scan, near if repair.lures else listing.starts())
        if hits and (not best or order.is_own(hits[0])):
            best = repair, hits
            if order.is_own(hits[0]):
                break
    result = []
    if best:
        repair, hits = best
        msg = f"The pattern matches {counted(len(hits), 'file')} {repair.how}."
        result.append(warning("PATTERN_HINT", msg, _paths(hits), command=_repaired(call, query, repair.query, paths)))
    return result + for_scope(listing, rows, Plan(Scanner, (request.scope.widened(), request.own, query, limits)))


def for_scope(listing: Listing, rows: order.Rows, widened: Plan) -> list[Json]:
    """`widened` is the verb's scan, without the globs and types that select files."""
    scope, call = listing.request.scope, listing.call
    hits = try_scan(listing, rows, widened, listing.starts()) if scope.widened() != scope else []
    if not hits:
        return []
    kept = [each for each in call.given if each.flag.name not in ("glob", "iglob") or each.value.startswith("!")]
    msg = f"{counted(len(hits), 'file matches', 'files match')} outside the -g or -t that was given."
    return [warning("SCOPE_HINT", msg, _paths(hits), command=call.command(given=kept, drop=("type", "cursor")))]


def try_scan(listing: Listing, rows: order.Rows, scan: Plan, tasks: list[Task]) -> list[Hit]:
    """The rows that another scan would add. Beside rows in dependencies, only the project's files are news."""
    pool = listing.pool
    hits = [each for each in pool.run(scan, tasks) if type(each) is Hit] if tasks else []
    pool.timed_out = False  # a hint that is cut short takes nothing from the answer
    known = {hit.path for hit in rows.hits}
    added = [hit for hit in listing.arrange(hits).hits if hit.path not in known]
    return [hit for hit in added if order.is_own(hit) or not hit.filters] if known else added


def _paths(hits: list[Hit]) -> list[str]:
    return [hit.path for hit in hits]


def _repaired(call: Call, query: Query, mended: Query, paths: Sequence[str]) -> str:
    drop = ["regexp", "fixed-strings", "multiline", "cursor", *CASE_FLAGS * (mended.case != query.case)]
    add = ["-F"] * mended.fixed + ["-U"] * mended.multiline + [mended.case] * (mended.case != query.case)
    if len(mended.patterns) == 1:
        return call.command(drop=drop, add=add, args=[*mended.patterns, *paths])
    return call.command(drop=drop, add=[*add, *(word for each in mended.patterns for word in ("-e", each))], args=paths)
