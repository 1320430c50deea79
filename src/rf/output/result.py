"""A search's Result, for whichever rows and lines a page comes to hold."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from rf.core.findings import Findings, Hit, Unread
from rf.core.follow_up import WITHOUT_TIME_LIMIT, FollowUp
from rf.core.lines import Entry, Excerpt
from rf.core.result import Json, Result
from rf.core.session import Session
from rf.core.wording import counted, series
from rf.files.sources.file import File
from rf.output import commands, cursor, notes, summary, unread
from rf.output.cursor import Place
from rf.output.folds import folds_of
from rf.output.kinds import kind_of
from rf.output.size import printed_size
from rf.search import order
from rf.search.pipeline import Search

HISTORY_COMMANDS = 5
SHOW_COMMANDS = 5


class Filled(NamedTuple):
    """A row as it stands on a page."""

    hit: Hit
    excerpt: Excerpt
    skipped: int  # entries that earlier pages had
    entries: list[Entry]

    @property
    def left(self) -> int:
        return self.excerpt.total - self.skipped - len(self.entries)


class Answer:
    """What all the pages of a search have in common."""

    def __init__(
        self,
        session: Session,
        search: Search,
        findings: Findings,
        arranged: order.Rows,
        write: commands.Writer | None,
        warnings: Sequence[Json],
    ) -> None:
        self.session, self.request, self.progress = session, search.request, search.progress
        self.kind = kind_of(self.request)
        self.findings, self.arranged, self.write = findings, arranged, write
        self.piped = session.piped and not self.request.paging.limit
        self.hits = arranged.recovered if self.request.rows.missed_only else arranged.hits
        if self.request.rows.sort or session.piped:
            self.hits = order.sorted_by(self.request.rows.sort, self.hits, self.request.environment)
        self.snapshot = cursor.snapshot(self.hits)
        self.warnings = [
            *warnings,
            *unread.warnings_of(findings.unread, not arranged.hits),
            *notes.missed(arranged),
        ]
        self.folds = folds_of(session, self.request, arranged, self.piped)

    def shown_from(self, start: int) -> list[tuple[int, Hit]]:
        """The rows that this view shows from a place on, each with its place."""
        rest = list(enumerate(self.hits))[start:]
        if self.piped and not self.request.paging.everything:
            return [(at, hit) for at, hit in rest if order.is_piped(hit)]
        return [(at, hit) for at, hit in rest if hit.name not in self.folds.names] if self.folds.names else rest

    @cached_property
    def _commands(self) -> tuple[list[str], list[str]]:
        """Those that come before the commands of a page's own rows, and the one that comes last."""
        if self.write is None or not (self.session.json or self.request.run.explain):
            return [], []
        request, place = self.request, self.request.environment.path
        on_disk = tuple(
            path for path in request.scope.paths if os.path.isdir(place(path)) or os.path.isfile(place(path))
        )
        request = request._replace(scope=request.scope._replace(paths=on_disk))
        writer = commands.Commands(request, self.write, self.findings.vcs_folders)
        first = writer.for_rows(self.arranged)
        not_read = unread.reported(self.findings.unread, not self.arranged.hits)
        if links := [each for each in not_read if each.code == "SYMLINK_SKIPPED" and not each.cause]:
            first.append(writer.for_hits([Hit(File(each.path), 0, each.hidden_by) for each in links], follow=True))
        return first, writer.for_other_case(self.arranged)

    @cached_property
    def _by_folder(self) -> dict[str, int]:
        return order.by_folder(self.folds.shown_of(self.hits), self.request.scope.paths)

    @cached_property
    def _summary(self) -> summary.Summary:
        return summary.Summary(self.session, self.request, self.arranged, self.findings.unread, self.folds)

    @cached_property
    def _reasons(self) -> set[str]:
        return {name for hit in self.arranged.recovered for name in hit.filters}

    def result(self, filled: list[Filled], after: Place, rows_left: int, context_left: int = 0) -> Result:
        """`after` is where the next page begins."""
        if self.piped:
            rows_left = len(self.hits) - len(filled)
        lines_left = sum(each.left for each in filled) + context_left
        has_more = bool(rows_left or after.entry)
        place, next_command = self._next(after, has_more)
        warnings, left_out = self._warnings_with(filled), _left_out(rows_left, lines_left, self.kind.unit)
        if self.progress.timed_out:
            warnings.append(notes.timed_out(self.session))
        elif not left_out and after.lines_owed:
            left_out = "earlier pages left out lines"
        if left_out:
            warnings.append(notes.truncated(left_out, rows_left or lines_left or 1, has_next=bool(next_command)))
        total, recovered = len(self.arranged.hits), len(self.arranged.recovered)
        meta: Json = {
            "complete": not unread.why_incomplete(warnings, not total),
            "matched_files": total,
            "default_files": total - recovered,
            "recovered_files": recovered,
            "pagination": {
                "returned": len(filled),
                "total": len(self.hits),
                "has_more": has_more,
                "lines_omitted": lines_left,
                "cursor": place,
                "next_command": next_command,
                "snapshot_hash": self.snapshot,
            },
        }
        if rows_left and self.kind.by_folder:
            meta["by_folder"] = self._by_folder
        past = [each for each in filled if each.hit.source.version][:HISTORY_COMMANDS]
        shown = filter(None, (each.hit.source.command(each.excerpt.printable) for each in past))
        first, last = self._commands
        beyond_rg = [each for each in filled if commands.needs_show(self.request, each.hit)][:SHOW_COMMANDS]
        by_rf = [commands.show(each.hit, next(iter(each.entries), None)) for each in beyond_rg]
        outlined = any(each.excerpt.outlined for each in filled)
        return Result(
            data=[
                self.kind.row(each.hit, each.excerpt, each.entries, self.request, each.skipped > 0) for each in filled
            ],
            headline=notes.headline(self.request, self.arranged, self._reasons, warnings, left_out),
            meta=meta,
            warnings=warnings,
            commands=[*dict.fromkeys(first), *by_rf, *dict.fromkeys(shown), *last],
            stats={"files_read": self.progress.files, "workers": self.progress.workers},
            view=None if self.session.json else self._summary.view(warnings, left_out, outlined),
        )

    def _warnings_with(self, filled: list[Filled]) -> list[Json]:
        """Also of the rows whose lines couldn't all be searched."""
        gaps = [Unread("UNREADABLE", each.hit.name, each.excerpt.unread) for each in filled if each.excerpt.unread]
        if not gaps:
            return list(self.warnings)
        gaps += [each for each in self.findings.unread if each.code == "UNREADABLE"]
        others = [entry for entry in self.warnings if entry["code"] != "UNREADABLE"]
        return others + unread.warnings_of(gaps, False)

    def _next(self, after: Place, has_more: bool) -> tuple[str | None, FollowUp | None]:
        """The cursor, and the command."""
        if self.progress.timed_out:
            return None, WITHOUT_TIME_LIMIT
        if has_more and self.piped:
            return None, FollowUp(drop=("all", "max-bytes"), add=["all"])
        if has_more:
            place = cursor.write(self.request.id, after)
            return place, cursor.next_page(place)
        return None, FollowUp(drop=("cursor",), add=["every-line"]) if after.lines_owed else None

    def size_of(self, result: Result) -> int:
        return printed_size(self.session, self.request.id, result)


def _left_out(files: int, entries: int, unit: str) -> str:
    amounts = [counted(files, "file")] if files else []
    if entries:
        amounts.append(counted(entries, unit))
    return f"this page leaves out {series(amounts)}" if amounts else ""
