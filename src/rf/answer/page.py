"""One page of a search's answer: reads the lines that it may need, and fits them to the budget."""

from collections.abc import Iterable
from typing import NamedTuple

from rf.answer import commands, cursor, envelope, notes, order, pages, rows
from rf.model.call import Call, Json, Result
from rf.model.failure import Failure
from rf.model.findings import Hit
from rf.model.wording import counted, series
from rf.request import build as requests
from rf.request.build import Request
from rf.search.excerpts import NO_LIMIT, Excerpt, Match, Order
from rf.workers.pool import Plan, Pool
from rf.workspace.walk import Gap

FIRST_LINES = 8  # read of each row before it is known how many can be shown
FIRST_LINES_OF_ALL = 2000  # so that a count is at hand even if time runs out for millions of lines
SECONDS_FOR_LINES = 1.0  # so that an answer that timed out still has some
HISTORY_COMMANDS = 5
OWN_WORDS_BYTES = 200  # the caller's words up to this length count against the budget like any others
LINES_NOTE_BYTES = 12  # for the digits that a count of left-out lines may gain
STATS_BYTES = 8  # meta.stats is measured before its numbers have stopped growing


class Findings(NamedTuple):
    rows: order.Rows
    gaps: list[Gap]
    warnings: list[Json]  # the verb's own
    write: commands.Writer


class Page:
    def __init__(self, call: Call, request: Request, pool: Pool, lines: Plan | None, findings: Findings) -> None:
        self.call, self.request, self.pool, self.lines = call, request, pool, lines
        arranged, gaps, warnings, write = findings
        self.arranged = arranged
        self.hits = arranged.recovered if self.request.missed_only else arranged.hits
        self.snapshot = cursor.snapshot(self.hits)
        self.paging = paging = self.request.paging
        self.piped = self.call.has("files-with-matches") and not self.call.json and not paging.limit
        if paging.snapshot not in (None, self.snapshot):
            if not self.pool.timed_out:
                message = "The matching files have changed since the cursor was made."
                raise Failure("CONFLICT", message, "Start again from the first page.", requests.restart(self.call))
            self.window = pages.Window([], 0)  # part of the rows can't tell where the cursor points
        elif self.piped and not paging.everything:
            own = [hit for hit in self.hits[paging.offset :] if not hit.filters or order.is_own(hit)]
            self.window = pages.Window(own, len(own))
        else:
            self.window = pages.window(self.hits, paging, self.request.missed_only)
        self.excerpts: dict[str, Excerpt] = {}
        self.shown_from_history = [hit for hit in self.window.hits if hit.past][:HISTORY_COMMANDS]

        self.warnings = warnings + notes.not_read(self.call, gaps) + notes.missed(arranged)
        self.commands = commands.for_rows(arranged, write)
        if links := [Hit(gap.path, 0, gap.veil) for gap in gaps if gap.code == "SYMLINK_SKIPPED" and not gap.cause]:
            self.commands.append(write(commands.needs(links)._replace(follow=True)))
        self.last_command = commands.for_other_case(arranged, write)
        self._by_folder: Json | None = None

    def read(self) -> set[str]:
        """Reads the counts and lines that the page may need. Returns the files that no longer match."""
        detail, hits, vetted = self.request.detail, self.window.hits, set(self.shown_from_history)
        self.pool.allow(SECONDS_FOR_LINES)
        keep = 0 if detail != "matches" else FIRST_LINES_OF_ALL if self.paging.everything else FIRST_LINES
        depths = [keep if at < self.window.one_line else min(keep, 1) for at in range(len(hits))]
        orders = (Order(hit, depth, hit in vetted) for hit, depth in zip(hits, depths, strict=True))
        self._run(each for each in orders if detail != "file" or each.vet)
        return {path for path, excerpt in self.excerpts.items() if not excerpt.lines and not excerpt.cut_short}

    def _run(self, orders: Iterable[Order]) -> None:
        tasks = [each.task() for each in orders][::-1]
        for path, excerpt in self.pool.run(self.lines, tasks) if self.lines and tasks else ():
            if not (excerpt.cut_short and path in self.excerpts):
                self.excerpts[path] = excerpt

    def _excerpt(self, hit: Hit) -> Excerpt:
        """If time ran out before the lines were read, the one that the scan met is still known to be there."""
        excerpt = self.excerpts.get(hit.path)
        return excerpt if excerpt and excerpt.lines else Excerpt(1, 1, [])

    def _matches(self, count: int, budget: int) -> list[list[Match]]:
        """All the lines that could be shown if the page had `count` rows."""
        hits, deep = self.window.hits[:count], self.window.hits[: min(count, self.window.one_line)]
        if self.request.detail != "matches":
            return [[] for _ in hits]
        excerpts = [self._excerpt(hit) for hit in hits]
        held = envelope.dumps([rows.row(hit, 1, each.matches) for hit, each in zip(hits, excerpts, strict=True)])
        unread = [each.total - len(each.matches) for each in excerpts[: len(deep)]]
        more = pages.level(unread, budget - len(held))
        short = [
            Order(hit, len(each.matches) + more, hit in self.shown_from_history)
            for hit, each, left in zip(deep, excerpts, unread, strict=False)
            if left and more
        ]
        if short and not self.pool.timed_out:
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
            room = budget * 3 // 4 if self.request.detail == "matches" else budget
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
        call, detail, hits = self.call, self.request.detail, self.window.hits[: len(matches)]
        data = [
            rows.row(hit, None if detail == "file" else self._excerpt(hit).lines, each if detail == "matches" else None)
            for hit, each in zip(hits, matches, strict=True)
        ]
        end = self.paging.offset + len(hits)
        rows_left = max(0, len(self.hits) - end)
        lines_left = (
            sum(self._excerpt(hit).total for hit in hits) - sum(map(len, matches)) if detail == "matches" else 0
        )
        if matches and matches[0]:
            first, read = matches[0][0], self._excerpt(hits[0]).matches[0]
            lines_left += len(read.before + read.after) - len(first.before + first.after)
        warnings, meta, place, next_command = list(self.warnings), {}, None, None
        if self.pool.timed_out:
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
        shown = [commands.git_show(hit, self._excerpt(hit).printable) for hit in self.shown_from_history if hit in hits]
        return Result(
            data,
            notes.headline(
                self.arranged, warnings, self.request.scope.skip, left_out and f"this page leaves out {left_out}"
            ),
            {"complete": not notes.gaps_of(warnings, not total), **counts, "pagination": pagination, **meta},
            warnings,
            [*dict.fromkeys(self.commands + shown), *self.last_command],
            stats={"files_read": self.pool.files, "workers": self.pool.workers_started},
        )
