"""The notes of the plain view. A note that is always there teaches its reader to skip notes, so these say only news."""

from collections import Counter

from rf.core.filters import FILTERS
from rf.core.findings import Hit, Unread
from rf.core.request import Request
from rf.core.result import Json, View
from rf.core.session import Session
from rf.core.wording import series
from rf.output import notes, unread
from rf.output.kinds import KINDS, kind_of
from rf.search.order import Rows

FOLDERS_NAMED = 2
FOLDER_BYTES = 24  # with these, the summary and the note on masks stay within 200 bytes together
SAID_BY_ROWS = frozenset(("TRUNCATED", *(row.warning for row in FILTERS.values())))
ONLY_IF_EMPTY = frozenset(("LARGE_SKIPPED", "DAMAGED_SKIPPED"))


def masks_note(session: Session) -> str:
    return f"Credentials are masked; {session.wording.spell('reveal')} shows them."


class Summary:
    def __init__(self, session: Session, request: Request, rows: Rows, not_read: list[Unread], folds: bool) -> None:
        self.session, self.request, self.rows, self.kind = session, request, rows, kind_of(request)
        self.folded = [hit for hit in rows.hits if hit.is_third_party] if folds else []
        self.missed = [hit for hit in rows.recovered if not (folds and hit.is_third_party)]
        self.shown = [hit for hit in rows.hits if not hit.is_third_party] if folds else rows.hits
        self.filters = {name for hit in self.missed for name in hit.filters}
        self.other_case = [hit for hit in rows.other_case if not hit.is_third_party]
        self.quiet = SAID_BY_ROWS | ONLY_IF_EMPTY if rows.hits else SAID_BY_ROWS
        if rows.in_project:
            in_project = {each.code for each in not_read if not each.hidden_by.third_party}
            self.quiet |= {each.code for each in not_read} - in_project
        elif self.other_case:  # the project's only match, beside those of its dependencies
            self.quiet -= {"MISSED_CASE"}
        self.clauses = self._clauses()

    def view(self, warnings: list[Json], left_out: str) -> View:
        masks = masks_note(self.session) if self.kind.has_entries else ""
        tool = self.session.wording if self.session.as_tool else None
        if self.request.run.explain:
            return View(None, frozenset(), masks, tool)
        incomplete = unread.why_incomplete(warnings, not self.rows.hits)
        verdict, *clauses = self.clauses
        if not self.rows.in_project or self.kind.verdicts:
            shown = self.rows._replace(hits=self.shown)
            verdict = notes.verdict(self.request, shown, self.filters, bool(incomplete))
        if left_out:
            clauses.append(left_out)
        is_news = bool(incomplete or clauses or not self.shown or (self.missed and not self.kind.verdicts))
        summary = notes.sentence(verdict, incomplete, clauses)
        counts_matches = not KINDS[self.request.rows.shape].verdicts
        return View(summary, self.quiet, masks, tool, is_news, silent=not (is_news or counts_matches))

    def _clauses(self) -> list[str]:
        clauses = [notes.files_that_match(self.request, len(self.shown))]
        if self.missed and self.rows.in_project and not self.kind.verdicts:
            clauses[0] += f"; plain rg misses {len(self.missed)}"
        elif self.request.rows.missed_only and self.shown and not self.rows.recovered:
            clauses.append("plain rg misses none")
        if self.other_case and self.rows.in_project:
            clauses.append(f"{len(self.other_case)} more with {self.session.wording.spell('ignore-case')}")
        if self.folded:
            flag = self.session.wording.spell("missed" if all(hit.filters for hit in self.folded) else "all")
            clauses.append(f"{len(self.folded)} more in {_folders(self.folded)} ({flag})")
        return clauses + notes.skipped(self.request)


def _folders(hits: list[Hit]) -> str:
    """By their last names: the node_modules of each package in a repository is one thing to a reader."""
    names = Counter("worktrees" if hit.owner == "copy" else hit.folder.rpartition("/")[2] + "/" for hit in hits)
    named = [name for name, _ in names.most_common(FOLDERS_NAMED) if len(name.encode(errors="replace")) <= FOLDER_BYTES]
    return series([*named, "other folders"] if len(names) > len(named) else named)
