"""The notes of the plain view. A note that is always there teaches its reader to skip notes, so these say only news."""

from collections import Counter

from rf.core.filters import FILTERS
from rf.core.findings import Hit, Unread
from rf.core.request import Request
from rf.core.result import Json, View
from rf.core.session import Session
from rf.core.wording import counted, series
from rf.output import notes, unread
from rf.output.folds import Folds
from rf.output.kinds import kind_of
from rf.search.order import Rows

FOLDERS_NAMED = 2
FOLDER_BYTES = 24  # with these, the summary and the note on masks stay within 200 bytes together
SAID_BY_ROWS = frozenset(("TRUNCATED", *(row.warning for row in FILTERS.values())))
HINTS = ("PATTERN_HINT", "SCOPE_HINT")
ONLY_IF_EMPTY = frozenset(("LARGE_SKIPPED", "DAMAGED_SKIPPED"))


def masks_note(session: Session) -> str:
    return f"Credentials are masked; {session.wording.spell('reveal')} shows them."


class Summary:
    def __init__(self, session: Session, request: Request, rows: Rows, not_read: list[Unread], folds: Folds) -> None:
        self.session, self.request, self.rows, self.folds = session, request, rows, folds
        self.kind = kind_of(request)
        dependencies = Folds(folds.dependencies)
        self.counted, self.missed = dependencies.shown_of(rows.hits), dependencies.shown_of(rows.recovered)
        self.filters = {name for hit in self.missed for name in hit.filters}
        self.other_case = [hit for hit in rows.other_case if not hit.is_third_party]
        self.quiet = SAID_BY_ROWS | ONLY_IF_EMPTY if rows.hits else SAID_BY_ROWS
        if rows.in_project:
            in_project = {each.code for each in not_read if not each.hidden_by.third_party}
            self.quiet |= {each.code for each in not_read} - in_project
        elif self.other_case:  # the project's only match, beside those of its dependencies
            self.quiet -= {"MISSED_CASE"}
        self.clauses = self._clauses()

    def view(self, warnings: list[Json], left_out: str, outlined: bool) -> View:
        masks = masks_note(self.session) if self.kind.has_entries else ""
        tool = self.session.wording if self.session.as_tool else None
        lacks = self._lacks(left_out)
        if self.request.run.explain:
            return View(None, frozenset(), masks, tool, lacks=lacks)
        incomplete = unread.why_incomplete(warnings, not self.rows.hits)
        clauses = list(self.clauses)
        if outlined:
            clauses.append(f"{self._spell('all')} gives the whole class")
        if left_out:
            clauses.append(left_out)
        misses_matches = self.missed and not self.kind.verdicts
        is_whole = not (incomplete or lacks) and self.rows.in_project and not self.request.rows.missed_only
        is_news = bool(incomplete or clauses or not self.counted or misses_matches)
        if is_whole and clauses and not misses_matches:  # the rows above are the count
            summary = notes.sentence(clauses[0], [], clauses[1:])
        else:
            summary = notes.sentence(self._verdict(warnings, bool(incomplete)), incomplete, clauses)
        return View(summary, self.quiet, masks, tool, is_news, silent=not is_news, lacks=lacks)

    def _spell(self, flag: str) -> str:
        return self.session.wording.spell(flag)

    def _lacks(self, left_out: str) -> str:
        if left_out:
            return left_out
        folded = sum(map(len, self.folds.translations.values())) + len(self.folds.moves)
        return f"this view leaves out {counted(folded, 'file')}" if folded else ""

    def _verdict(self, warnings: list[Json], incomplete: bool) -> str:
        if self.rows.in_project and not self.kind.verdicts:
            misses = f"; plain rg misses {len(self.missed)}" if self.missed else ""
            return notes.files_that_match(self.request, len(self.counted)) + misses
        has_hint = any(entry["code"] in HINTS for entry in warnings)
        if has_hint and not self.kind.verdicts:  # "no file matches" would contradict the lines below it
            others = counted(len(self.counted), "file outside the project matches", "files outside the project match")
            return f"as typed, only {others}" if self.counted else "nothing matches as typed"
        return notes.verdict(self.request, self.rows._replace(hits=self.counted), self.filters, incomplete)

    def _clauses(self) -> list[str]:
        clauses, folds = [], self.folds
        if self.request.rows.missed_only and self.counted and not self.rows.recovered:
            clauses.append("plain rg misses none")
        if folds.translations:
            number = sum(map(len, folds.translations.values()))
            originals = next(iter(folds.translations)) if len(folds.translations) == 1 else "files above"
            clauses.append(f"{number} are translations of {originals} ({self._spell('all')})")
        if folds.moves:
            clauses.append(f"{len(folds.moves)} of them only moved ({self._spell('all')})")
        if self.other_case and self.rows.in_project:
            clauses.append(f"{len(self.other_case)} more with {self._spell('ignore-case')}")
        if len(folds.dependencies) == 1:
            clauses.append(f"also {folds.dependencies[0].name}")
        elif folds.dependencies:
            flag = self._spell("missed" if all(hit.filters for hit in folds.dependencies) else "all")
            clauses.append(f"{len(folds.dependencies)} more in {_folders(folds.dependencies)} ({flag})")
        return clauses + notes.skipped(self.request)


def _folders(hits: list[Hit]) -> str:
    """By their last names: the node_modules of each package in a repository is one thing to a reader."""
    names = Counter("worktrees" if hit.owner == "copy" else hit.folder.rpartition("/")[2] + "/" for hit in hits)
    named = [name for name, _ in names.most_common(FOLDERS_NAMED) if len(name.encode(errors="replace")) <= FOLDER_BYTES]
    return series([*named, "other folders"] if len(names) > len(named) else named)
