"""From a search's findings to its answer."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from rf.core.failure import Failure
from rf.core.findings import Findings, Unread
from rf.core.installing import command_for
from rf.core.limits import HINT_LINES
from rf.core.request import Request
from rf.core.result import Json, Result, View
from rf.core.session import Session
from rf.output import commands, envelope
from rf.output.kinds import MATCHES, kind_of
from rf.output.page import FIRST_ENTRIES, SECONDS_FOR_LINES, Changed, Page, Read
from rf.output.piped_lines import print_lines
from rf.output.result import Answer
from rf.output.rows import member_of
from rf.search import order
from rf.search.excerpts import excerpts
from rf.search.excerpts.excerpts import Order
from rf.search.hints.hints import Hint
from rf.search.pipeline import Search


class Found(NamedTuple):
    """What a verb hands over to be paged."""

    findings: Findings
    rows: order.Rows
    write: commands.Writer | None = None  # makes the command that shows a recovered row
    hints: Sequence[Hint] = ()
    warnings: Sequence[Json] = ()
    read: Read | None = None  # gives the rows' lines, where they are no matches


def respond(session: Session, search: Search, found: Found) -> Result:
    found = found._replace(warnings=[*found.warnings, *(hint_warning(search, each) for each in found.hints)])
    if search.request.run.quiet:
        return _quietly(session, search, found)
    if session.piped and kind_of(search.request) is MATCHES:
        return _with_piped_lines(session, search, found)
    return _page(session, search, found)


def _answer(session: Session, search: Search, found: Found) -> Answer:
    return Answer(session, search, found.findings, found.rows, found.write, found.warnings)


def _page(session: Session, search: Search, found: Found) -> Result:
    read = found.read or partial(excerpts.read, search, search.request)
    while True:
        try:
            return Page(_answer(session, search, found), read).result()
        except Changed as error:
            found = _without(found, gone=error.args[0])


def _without(found: Found, gone: set[str]) -> Found:
    hits = [hit for hit in found.findings.hits if hit.name not in gone]
    changed = [Unread("UNREADABLE", name, "changed during the search") for name in gone]
    findings = found.findings._replace(hits=hits, unread=found.findings.unread + changed)
    return found._replace(findings=findings, rows=order.arrange(hits))


def _files_only(request: Request) -> Request:
    return request._replace(rows=request.rows._replace(files_only=True))


def _with_piped_lines(session: Session, search: Search, found: Found) -> Result:
    """The files and the notes are those of plain -l."""
    request, search.request = search.request, _files_only(search.request)
    page = Page(_answer(session, search, found), partial(excerpts.read, search, request))
    search.progress.allow(SECONDS_FOR_LINES)
    printed = print_lines(session.host, search, request, page.hits)
    findings = found.findings._replace(unread=found.findings.unread + printed.unread)
    result = _page(session, search, found._replace(findings=findings))
    if printed.masked and result.view and result.data:
        marked = [result.data[0] | {"masked": True}, *result.data[1:]]
        result = result._replace(data=marked, view=result.view._replace(masks=View().masks))
    return result._replace(stdout=printed.held)


def _quietly(session: Session, search: Search, found: Found) -> Result:
    """For -q: it fails where plain -l would be empty."""
    request, rows = search.request, found.rows
    if not session.json:
        search.request = _files_only(request)
    result = _page(session, search, found)
    hits = rows.recovered if request.rows.missed_only else rows.hits
    if any(request.paging.everything or request.paging.limit or order.is_piped(hit) for hit in hits):
        return result
    if result.meta and result.meta["complete"]:
        failure = Failure("NO_MATCH", result.headline, "Without -q, no match is exit 0.")
    else:
        failure = Failure("INCOMPLETE", result.headline, "Drop -q to see what wasn't searched.")
    return result._replace(data=None, failure=failure)


def without_ast_grep(session: Session, search: Search) -> Result:
    message = f"ast-grep is not installed, so nothing was searched. Run: {command_for('ast-grep-py')}"
    absent = envelope.warning("AST_GREP_ABSENT", message, count=1)
    return respond(session, search, Found(Findings([], []), order.arrange([]), warnings=[absent]))


def hint_warning(search: Search, hint: Hint) -> Json:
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
