"""From a search's findings to its answer."""

from collections.abc import Sequence
from functools import partial

from rf.core.call import Call, Json, Result, View
from rf.core.failure import Failure
from rf.core.findings import Findings, Unread
from rf.core.limits import HINT_LINES
from rf.core.request import Request
from rf.output import commands, envelope
from rf.output.page import FIRST_ENTRIES, SECONDS_FOR_LINES, Changed, Page, Read
from rf.output.plain import is_piped
from rf.output.result import Answer
from rf.output.rows import member_of
from rf.search import order
from rf.search.excerpts import excerpts
from rf.search.excerpts.excerpts import Order
from rf.search.hints.hints import Hint
from rf.search.pipeline import Search


def respond(
    call: Call,
    search: Search,
    findings: Findings,
    rows: order.Rows,
    write: commands.Writer | None,
    *,
    hints: Sequence[Hint] = (),
    warnings: Sequence[Json] = (),
    read: Read | None = None,
) -> Result:
    """`write` makes the command that shows a recovered row, and `read` gives the rows' lines."""
    warnings = [*warnings, *(_hint(search, each) for each in hints)]
    request = search.request
    if request.run.quiet:
        return _quietly(call, search, findings, rows, write, warnings, read)
    if request.detail == "matches" and is_piped(call):
        return _with_piped_lines(call, search, findings, rows, write, warnings)
    return _page(call, search, findings, rows, write, warnings, read)


def _page(
    call: Call,
    search: Search,
    findings: Findings,
    rows: order.Rows,
    write: commands.Writer | None,
    warnings: Sequence[Json],
    read: Read | None = None,
) -> Result:
    read = read or partial(excerpts.read, search, search.request)
    while True:
        try:
            return Page(Answer(call, search, findings, rows, write, warnings), read).result()
        except Changed as error:
            (gone,) = error.args
        findings = findings._replace(
            hits=[hit for hit in findings.hits if hit.name not in gone],
            unread=findings.unread + [Unread("UNREADABLE", name, "changed during the search") for name in gone],
        )
        rows = order.arrange(findings.hits)


def _files_only(request: Request) -> Request:
    return request._replace(rows=request.rows._replace(files_only=True))


def _with_piped_lines(
    call: Call,
    search: Search,
    findings: Findings,
    rows: order.Rows,
    write: commands.Writer | None,
    warnings: Sequence[Json],
) -> Result:
    """The files and the notes are those of plain -l."""
    from rf.output.piped_lines import print_lines

    request, search.request = search.request, _files_only(search.request)
    page = Page(Answer(call, search, findings, rows, write, warnings), partial(excerpts.read, search, request))
    search.progress.allow(SECONDS_FOR_LINES)
    printed = print_lines(call.host, search, request, page.hits)
    result = _page(call, search, findings._replace(unread=findings.unread + printed.unread), rows, write, warnings)
    if printed.masked and result.view and result.data:
        marked = [result.data[0] | {"masked": True}, *result.data[1:]]
        result = result._replace(data=marked, view=result.view._replace(masks=View().masks))
    return result._replace(stdout=printed.held)


def _quietly(
    call: Call,
    search: Search,
    findings: Findings,
    rows: order.Rows,
    write: commands.Writer | None,
    warnings: Sequence[Json],
    read: Read | None,
) -> Result:
    """For -q: it fails where plain -l would be empty."""
    request = search.request
    if not call.json:
        search.request = _files_only(request)
    result = _page(call, search, findings, rows, write, warnings, read)
    hits = rows.recovered if request.rows.missed_only else rows.hits
    if any(request.paging.everything or request.paging.limit or order.is_piped(hit) for hit in hits):
        return result
    if result.meta and result.meta["complete"]:
        failure = Failure("NO_MATCH", result.headline, "Without -q, no match is exit 0.")
    else:
        failure = Failure("INCOMPLETE", result.headline, "Drop -q to see what wasn't searched.")
    return result._replace(data=None, failure=failure)


def without_ast_grep(call: Call, search: Search) -> Result:
    message = "ast-grep is not installed, so nothing was searched. Run: pip install ast-grep-py"
    absent = envelope.warning("AST_GREP_ABSENT", message, count=1)
    return respond(call, search, Findings([], []), order.arrange([]), None, warnings=[absent])


def _hint(search: Search, hint: Hint) -> Json:
    """With a few of its lines, which often saves the second call."""
    warning = envelope.warning(hint.code, hint.message, hint.files, command=hint.command)
    if hint.request is None or hint.request.query.kind in ("name", "path"):
        return warning
    lines = hint.request.lines._replace(before=0, after=0, only=False, replace=None, bodies=False)
    timed_out, hits = search.progress.timed_out, hint.hits[:HINT_LINES]
    by_role = hint.request.detail == "definitions"  # then the line to show may come after many others
    orders = [Order(hit, FIRST_ENTRIES if by_role else HINT_LINES, by_role=by_role) for hit in hits]
    found = excerpts.read(search, hint.request._replace(lines=lines), orders)
    search.progress.timed_out = timed_out  # a hint that is cut short takes nothing from the answer
    matches = [
        (depth, at, {"file": hit.name, "line": entry.line, "text": entry.match.shown.text} | member_of(entry))
        for at, (hit, excerpt) in enumerate(zip(hits, found, strict=True))
        for depth, entry in enumerate(sorted(excerpt.entries, key=lambda entry: entry.worth) if excerpt else ())
        if entry.match
    ]
    one_of_each_first = sorted(matches, key=lambda each: each[:2])[:HINT_LINES]
    return warning | {"matches": [each[2] for each in sorted(one_of_each_first, key=lambda each: (each[1], each[0]))]}
