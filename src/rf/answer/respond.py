"""From a search's findings to its answer."""

from collections.abc import Sequence
from functools import partial

from rf.answer import commands, envelope
from rf.answer.page import Changed, Page, Read
from rf.answer.result import Answer
from rf.contract.limits import HINT_LINES
from rf.model.call import Call, Json, Result
from rf.model.findings import Findings, Unread
from rf.search import excerpts, order
from rf.search.excerpts import Order
from rf.search.hints import Hint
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


def without_ast_grep(call: Call, search: Search) -> Result:
    message = "ast-grep is not installed, so nothing was searched. Run: pip install ast-grep-py"
    absent = envelope.warning("AST_GREP_ABSENT", message, count=1)
    return respond(call, search, Findings([], []), order.arrange([]), None, warnings=[absent])


def _hint(search: Search, hint: Hint) -> Json:
    """With a few of its lines, which often saves the second call."""
    warning = envelope.warning(hint.code, hint.message, hint.files, command=hint.command)
    if hint.request is None or hint.request.query.kind in ("name", "path"):
        return warning
    lines = hint.request.lines._replace(before=0, after=0, only=False, bodies=False)
    timed_out, hits = search.progress.timed_out, hint.hits[:HINT_LINES]
    found = excerpts.read(search, hint.request._replace(lines=lines), [Order(hit, HINT_LINES) for hit in hits])
    search.progress.timed_out = timed_out  # a hint that is cut short takes nothing from the answer
    matches = [
        (depth, at, {"file": hit.name, "line": entry.line, "text": entry.match.shown.text})
        for at, (hit, excerpt) in enumerate(zip(hits, found, strict=True))
        for depth, entry in enumerate(excerpt.entries if excerpt else ())
        if entry.match
    ]
    one_of_each_first = sorted(matches, key=lambda each: each[:2])[:HINT_LINES]
    return warning | {"matches": [each[2] for each in sorted(one_of_each_first, key=lambda each: (each[1], each[0]))]}
