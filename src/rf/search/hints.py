"""For an answer with no project file: which repair of the pattern or the scope does match."""

from collections.abc import Sequence
from typing import NamedTuple

from rf.matchers.pattern import fault_in
from rf.model.call import Call
from rf.model.findings import Hit
from rf.model.request import Query, Request
from rf.model.wording import counted
from rf.search import order
from rf.search.pipeline import Search
from rf.search.repairs import Repair
from rf.workers.pool import Task
from rf.workspace.walk import Visit

CASE_FLAGS = ("ignore-case", "smart-case", "case-sensitive")


class Hint(NamedTuple):
    """Another question, which was tried and does have an answer."""

    code: str
    message: str
    files: list[str]
    command: str
    request: Request | None = None  # what was tried
    hits: Sequence[Hit] = ()


def verified(code: str, message: str, command: str, request: Request, hits: list[Hit]) -> Hint:
    return Hint(code, message, [hit.name for hit in hits], command, request, hits)


def for_pattern(
    call: Call, search: Search, rows: order.Rows, repairs: list[Repair], paths: Sequence[str]
) -> list[Hint]:
    near = [Visit(folder, [name]).task() for folder, name in search.near]
    best: list[Hint] = []
    for repair in repairs:
        if fault_in(repair.query):
            continue
        request = search.request.with_query(repair.query)
        hits = added_by(search, rows, request, near if repair.literals else None)
        if hits and (not best or order.is_own(hits[0])):
            message = f"The pattern matches {counted(len(hits), 'file')} {repair.how}."
            command = _repaired(call, search.request.query, repair.query, paths)
            best = [verified("PATTERN_HINT", message, command, request, hits)]
            if order.is_own(hits[0]):
                break
    return best


def for_scope(call: Call, search: Search, rows: order.Rows) -> list[Hint]:
    request = search.request._replace(scope=search.request.scope.widened())
    hits = added_by(search, rows, request) if request != search.request else []
    if not hits:
        return []
    kept = [each for each in call.given if each.flag.name not in ("glob", "iglob") or each.value.startswith("!")]
    message = f"{counted(len(hits), 'file matches', 'files match')} outside the -g or -t that was given."
    return [verified("SCOPE_HINT", message, call.command(given=kept, drop=("type", "cursor")), request, hits)]


def added_by(search: Search, rows: order.Rows, request: Request, tasks: list[Task] | None = None) -> list[Hit]:
    """The rows that another request would add. Beside rows in dependencies, only the project's files are news."""
    hits = search.findings(search.scan(request, tasks)).hits if tasks != [] else []
    search.progress.timed_out = False  # a hint that is cut short takes nothing from the answer
    known = {hit.name for hit in rows.hits}
    added = [hit for hit in order.arrange(hits).hits if hit.name not in known]
    return [hit for hit in added if order.is_own(hit) or not hit.filters] if known else added


def _repaired(call: Call, query: Query, mended: Query, paths: Sequence[str]) -> str:
    drop, add = ["regexp", "fixed-strings", "multiline", "cursor"], []
    if mended.fixed:
        add.append("-F")
    if mended.multiline:
        add.append("-U")
    if mended.case != query.case:
        drop += CASE_FLAGS
        add.append("-i")
    if len(mended.patterns) == 1:
        return call.command(drop=drop, add=add, args=[*mended.patterns, *paths])
    return call.command(drop=drop, add=[*add, *(word for each in mended.patterns for word in ("-e", each))], args=paths)
