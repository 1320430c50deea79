"""One page of a search's answer: reads the lines that it may need, and fits them to the budget."""

import os
from collections.abc import Iterable, Sequence

from rf.answer import commands, cursor, envelope, notes, pages, rows, unread
from rf.model.call import Call, Json, Result
from rf.model.failure import Failure
from rf.model.findings import Findings, Hit, Unread
from rf.model.lines import Excerpt, Match
from rf.model.request import NO_LIMIT
from rf.model.wording import counted, series
from rf.search import excerpts, order
from rf.search.excerpts import Order
from rf.search.hints import Hint
from rf.search.pipeline import Search
from rf.sources.file import File

FIRST_LINES = 8  # read of each row before it is known how many can be shown
FIRST_LINES_OF_ALL = 2000  # so that a count is at hand even if time runs out for millions of lines
SECONDS_FOR_LINES = 1.0  # so that an answer that timed out still has some
HISTORY_COMMANDS = 5
OWN_WORDS_BYTES = 200  # the caller's words up to this length count against the budget like any others
LINES_NOTE_BYTES = 12  # for the digits that a count of left-out lines may gain
STATS_BYTES = 8  # meta.stats is measured before its numbers have stopped growing


def answer(
    call: Call,
    search: Search,
    findings: Findings,
    arranged: order.Rows,
    write: commands.Writer,
    *,
    hints: Sequence[Hint] = (),
    warnings: Sequence[Json] = (),
) -> Result:
    """`write` makes the command that shows a recovered row."""
    notes = [
        *warnings,
        *(envelope.warning(each.code, each.message, each.files, command=each.command) for each in hints),
    ]
    while True:
        page = Page(call, search, findings, arranged, write, notes)
        gone = page.read()
        if not gone:
            return page.fitted()
        findings = findings._replace(
            hits=[hit for hit in findings.hits if hit.name not in gone],
            unread=findings.unread + [Unread("UNREADABLE", name, "changed during the search") for name in gone],
        )
        arranged = order.arrange(findings.hits)


def without_ast_grep(call: Call, search: Search) -> Result:
    message = "ast-grep is not installed, so nothing was searched. Run: pip install ast-grep-py"
    absent = envelope.warning("AST_GREP_ABSENT", message, count=1)
    return answer(call, search, Findings([], []), order.arrange([]), commands.ast_grep, warnings=[absent])


class Page:
    def __init__(
        self,
        call: Call,
        search: Search,
        findings: Findings,
        arranged: order.Rows,
        write: commands.Writer,
        warnings: list[Json],
    ) -> None:
        self.call, self.search, self.request, self.progress = call, search, search.request, search.progress
        self.arranged, gaps = arranged, findings.unread
        self.hits = arranged.recovered if self.request.rows.missed_only else arranged.hits
        self.snapshot = cursor.snapshot(self.hits)
        self.paging = paging = self.request.paging
        self.offset, snapshot = cursor.place(call, self.request)
        self.piped = self.call.has("files-with-matches") and not (call.json or call.as_tool or paging.limit)
        if snapshot not in (None, self.snapshot):
            if not self.progress.timed_out:
                message = "The matching files have changed since the cursor was made."
                raise Failure("CONFLICT", message, "Start again from the first page.", call.command(drop=("cursor",)))
            self.window = pages.Window([], 0)  # part of the rows can't tell where the cursor points
        elif self.piped and not paging.everything:
            own = [hit for hit in self.hits[self.offset :] if not hit.filters or order.is_own(hit)]
            self.window = pages.Window(own, len(own))
        else:
            self.window = pages.window(self.hits, paging, self.offset, self.request.rows.missed_only)
        self.excerpts: dict[str, Excerpt] = {}
        self.shown_from_history = [hit for hit in self.window.hits if hit.source.version][:HISTORY_COMMANDS]

        self.warnings = warnings + unread.warnings_of(self.call, gaps, not arranged.hits) + notes.missed(arranged)
        place = self.request.environment.path
        on_disk = tuple(
            path for path in self.request.scope.paths if os.path.isdir(place(path)) or os.path.isfile(place(path))
        )
        writer = commands.Commands(
            self.request._replace(scope=self.request.scope._replace(paths=on_disk)), write, findings.vcs_folders
        )
        self.commands = writer.for_rows(arranged)
        if links := [
            Hit(File(gap.path), 0, gap.hidden_by) for gap in gaps if gap.code == "SYMLINK_SKIPPED" and not gap.cause
        ]:
            self.commands.append(writer.for_hits(links, follow=True))
        self.last_command = writer.for_other_case(arranged)
        self._by_folder: Json | None = None

    def read(self) -> set[str]:
        """Reads the counts and lines that the page may need. Returns the files that no longer match."""
        detail, hits, vetted = self.request.rows.detail, self.window.hits, set(self.shown_from_history)
        self.progress.allow(SECONDS_FOR_LINES)
        keep = 0 if detail != "matches" else FIRST_LINES_OF_ALL if self.paging.everything else FIRST_LINES
        depths = [keep if at < self.window.one_line else min(keep, 1) for at in range(len(hits))]
        orders = (Order(hit, depth, hit in vetted) for hit, depth in zip(hits, depths, strict=True))
        self._run(each for each in orders if detail != "file" or each.vet)
        return {path for path, excerpt in self.excerpts.items() if not excerpt.lines and not excerpt.cut_short}

    def _run(self, orders: Iterable[Order]) -> None:
        for path, excerpt in excerpts.read(self.search, list(orders)).items():
            if not (excerpt.cut_short and path in self.excerpts):
                self.excerpts[path] = excerpt

    def _excerpt(self, hit: Hit) -> Excerpt:
        """If time ran out before the lines were read, the one that the scan met is still known to be there."""
        excerpt = self.excerpts.get(hit.name)
        return excerpt if excerpt and excerpt.lines else Excerpt(1, 1, [])

    def _matches(self, count: int, budget: int) -> list[list[Match]]:
        """All the lines that could be shown if the page had `count` rows."""
        hits, deep = self.window.hits[:count], self.window.hits[: min(count, self.window.one_line)]
        if self.request.rows.detail != "matches":
            return [[] for _ in hits]
        read = [self._excerpt(hit) for hit in hits]
        held = envelope.dumps([rows.row(hit, 1, each.matches) for hit, each in zip(hits, read, strict=True)])
        left_unread = [each.total - len(each.matches) for each in read[: len(deep)]]
        more = pages.level(left_unread, budget - len(held))
        short = [
            Order(hit, len(each.matches) + more, hit in self.shown_from_history)
            for hit, each, left in zip(deep, read, left_unread, strict=False)
            if left and more
        ]
        if short and not self.progress.timed_out:
            self._run(short)
        return [self._excerpt(hit).matches for hit in hits]

    def fitted(self) -> Result:
        count, paging = len(self.window.hits), self.paging
        if paging.everything or self.piped:
            long = [hit for hit in self.window.hits if len(self._excerpt(hit).matches) >= FIRST_LINES_OF_ALL]
            self._run(Order(hit, NO_LIMIT, hit in self.shown_from_history) for hit in long)
            return self._result([self._excerpt(hit).matches for hit in self.window.hits])
        budget = paging.max_bytes
        whole = self._matches(count, budget)
        if sum(map(len, whole)) * pages.LEAST_LINE_BYTES <= budget and self._size(whole) <= budget:
            return self._result(whole)
        if not paging.limit:
            room = budget * 3 // 4 if self.request.rows.detail == "matches" else budget
            count = pages.rows_that_fit(count, room, lambda number: self._size([[]] * number))
        matches = self._matches(count, budget)
        spare = budget - self._size([[]] * count)
        shares = pages.deal(matches, spare, at_least=1 if paging.limit else 0)
        dealt = [each[:share] for each, share in zip(matches, shares, strict=True)]
        if not any(dealt) and matches and matches[0]:
            dealt[0] = pages.with_less_context(matches[0][0], spare - LINES_NOTE_BYTES)
        return self._result(dealt)

    def _size(self, matches: list[list[Match]]) -> int:
        text = envelope.dumps(envelope.of_call(self.call, self._result(matches)))
        size = len(text) + 1 + STATS_BYTES * self.call.has("stats")
        words = [*self.call.args, *(each.text for each in self.call.given if each.text)]
        if sum(map(len, words)) > OWN_WORDS_BYTES:
            repeats = len(self.commands + self.last_command) + text.count(b'command":"rf ')
            size -= repeats * sum(len(envelope.dumps(word)) - 2 for word in words)
        return size

    def _result(self, matches: list[list[Match]]) -> Result:
        """The answer with these lines for the first rows of the window."""
        call, detail, hits = self.call, self.request.rows.detail, self.window.hits[: len(matches)]
        data = [
            rows.row(hit, None if detail == "file" else self._excerpt(hit).lines, each if detail == "matches" else None)
            for hit, each in zip(hits, matches, strict=True)
        ]
        end = self.offset + len(hits)
        rows_left = max(0, len(self.hits) - end)
        lines_left = (
            sum(self._excerpt(hit).total for hit in hits) - sum(map(len, matches)) if detail == "matches" else 0
        )
        if matches and matches[0]:
            first, read = matches[0][0], self._excerpt(hits[0]).matches[0]
            lines_left += len(read.before + read.after) - len(first.before + first.after)
        warnings, meta, place, next_command = list(self.warnings), {}, None, None
        if self.progress.timed_out:
            next_command = call.command(drop=("timeout",), add=("--timeout", "0"))
            msg = "Time ran out, so rows may be missing and counts too low; next_command has no limit."
            warnings.append(envelope.warning("TIMEOUT", msg, count=1))
        elif rows_left and not self.piped:
            place = cursor.write(str(call.request_id), end, self.snapshot)
            next_command = call.command(drop=("cursor",), add=("--cursor", place))
        elif rows_left or lines_left:
            next_command = call.command(drop=("all", "max-bytes"), add=("--all",))
        left_out = series(
            [counted(rows_left, "file")] * bool(rows_left) + [counted(lines_left, "line")] * bool(lines_left)
        )
        if left_out:
            msg = f"This page leaves out {left_out}; {'--cursor' if place else '--all'} gives more."
            warnings.append(envelope.warning("TRUNCATED", msg, count=rows_left or lines_left))
        if rows_left:
            self._by_folder = self._by_folder or order.by_folder(self.hits, self.request.scope.paths)
            meta["by_folder"] = self._by_folder
        pagination = {
            "returned": len(hits),
            "total": len(self.hits),
            "has_more": bool(rows_left),
            "lines_omitted": lines_left,
            "cursor": place,
            "next_command": next_command,
            "snapshot_hash": self.snapshot,
        }
        total, recovered = len(self.arranged.hits), len(self.arranged.recovered)
        counts = {"matched_files": total, "default_files": total - recovered, "recovered_files": recovered}
        shown = [
            str(hit.source.command(self._excerpt(hit).printable)) for hit in self.shown_from_history if hit in hits
        ]
        return Result(
            data,
            notes.headline(
                self.arranged, warnings, self.request.scope.skip, left_out and f"this page leaves out {left_out}"
            ),
            {"complete": not unread.why_incomplete(warnings, not total), **counts, "pagination": pagination, **meta},
            warnings,
            [*dict.fromkeys(self.commands + shown), *self.last_command],
            stats={"files_read": self.progress.files, "workers": self.progress.workers},
        )
