"""One page of a search: reads the rows that it may need, and fits them to the budget."""

from collections.abc import Callable
from functools import cache, cached_property
from itertools import chain, islice

from rf.core.failure import Failure
from rf.core.findings import Hit
from rf.core.limits import (
    ALL_LINES,
    BROAD_FILES,
    BROAD_PAGE_BYTES,
    DEFINITIONS_BYTES,
    DEPENDENCY_ROWS,
    MOST_PARSED_PAGES,
    PAGE_BYTES,
    PAGE_ROWS,
    PARSE_BYTES,
)
from rf.core.lines import Entry, Excerpt
from rf.core.request import NO_LIMIT
from rf.core.result import Result
from rf.output import cursor, layout
from rf.output.cursor import Place
from rf.output.kinds import MATCHES
from rf.output.layout import Row, Slot
from rf.output.result import HISTORY_COMMANDS, Answer, Filled
from rf.search.excerpts.excerpts import Allowance, Order
from rf.search.excerpts.labels import Labeller
from rf.search.excerpts.masking import Masks
from rf.symbols.symbol import Budget

Read = Callable[[list[Order]], list[Excerpt | None]]  # None where time ran out

ROWS_AT_ONCE = 50  # are read before it is checked whether the page is full
FIRST_ENTRIES = 4000  # are read, of all rows together, before it is known how many can be shown
FIRST_ENTRIES_OF_ALL = 100_000  # the same under --all
LEAST_DEPTH = 16  # entries of a row to choose the most telling from
LEAST_ENTRY_BYTES = 4
AMPLE_LINE_BYTES, AMPLE_JSON_LINE_BYTES = 150, 400  # few lines take more, with their label and their file's name
LEAST_PARSED_BYTES = 8192  # for the labels of a row
SECONDS_FOR_LINES = 1.0  # so that an answer that timed out still has some
SYMBOL_KEYS = ',"symbol":"","symbols":[{"name":"","kind":"type","line":1,"end_line":2}]'


class Changed(Exception):
    """Files no longer match. Its argument is the set of their names."""


class Page:
    def __init__(self, answer: Answer, read: Read) -> None:
        self.answer, self.read_orders = answer, read
        self.request, self.progress = answer.request, answer.progress
        self.paging, self.kind = self.request.paging, answer.kind
        self.ceiling = self.paging.ceiling or NO_LIMIT
        self.budget = self.ceiling if self.paging.everything else min(self.paging.max_bytes, self.ceiling)
        self.pages_everything = self.paging.everything and self.paging.ceiling is not None
        self.start = cursor.start_of(self.request)
        self.candidates = answer.shown_from(self.start.row)  # each with its place among all the rows
        if self.start.snapshot not in (None, answer.snapshot):
            if not self.progress.timed_out:
                raise cursor.conflict()
            self.candidates = []  # part of the rows can't tell where the cursor points
        if self._opens_a_broad_search():
            self.budget = min(self.budget, BROAD_PAGE_BYTES)
        self.hits = [hit for _, hit in self.candidates[: self._most_rows()]]
        # Whole bodies, and the lines of a file, are of no use in pieces taken here and there.
        self.in_order = self.pages_everything or bool(
            self.paging.every_line or self.start.entry or self.request.lines.bodies or self.kind.in_order
        )
        pages = MOST_PARSED_PAGES if self.paging.everything else min(MOST_PARSED_PAGES, self.budget // PAGE_BYTES)
        self.parse_budget = Budget(PARSE_BYTES * max(1, pages))
        self.labeller = Labeller(self.request, Masks(self.request), self.parse_budget)
        self.bodies = NO_LIMIT if self.paging.everything else 1  # of the definitions that come first

    @cached_property
    def _vetted(self) -> set[str]:
        return {hit.name for hit in islice((hit for hit in self.hits if hit.source.version), HISTORY_COMMANDS)}

    def _opens_a_broad_search(self) -> bool:
        """Nobody reads on through a thousand files, so the first page need only show how to narrow the search."""
        paging = self.paging
        is_asked = paging.cursor or paging.every_line or paging.limit or paging.everything
        is_usual_page = not is_asked and paging.max_bytes == PAGE_BYTES and not self.answer.session.json
        return is_usual_page and self.kind is MATCHES and len(self.candidates) > BROAD_FILES

    def _most_rows(self) -> int | None:
        if self.paging.limit:
            return self.paging.limit
        return PAGE_ROWS if self.answer.session.json and not self.paging.everything else None

    def _takes_everything(self) -> bool:
        return self.paging.everything or self.answer.piped

    def result(self) -> Result:
        """Raises Changed."""
        self.progress.allow(SECONDS_FOR_LINES)
        if self._takes_everything() and not self.pages_everything:
            rows = self._read_everything()
            slots = layout.every_slot(rows)
            self._label(rows, slots)
            return self._drawn(rows, slots)
        if not self.in_order:
            rows = self._read_for_rounds()
            return self._fitted(rows, self._slots_in_rounds(rows))
        rows = self._read_in_order()
        result = self._fitted(rows, layout.in_order(rows))
        return self._with_more_bodies(result) if self.kind.has_bodies and not self.start.snapshot else result

    def _order(self, at: int, keep: int, allowance: Allowance | None = None) -> Order:
        hit = self.hits[at]
        return Order(
            hit,
            keep=keep if self.kind.has_entries else 0,
            skip=self.start.entry if at == 0 else 0,
            vet=hit.source.version is not None and hit.name in self._vetted,
            by_role=not self.in_order and not self.paging.everything,
            allowance=allowance,
            bodies=self._bodies_of(at),
        )

    def _allowance(self) -> Allowance | None:
        """With it, the workers that read the rows do most of the labelling."""
        if not self.request.has_labels or self.labeller.is_spent:
            return None
        rows, lines = len(self.hits), 1 + self.request.lines.before + self.request.lines.after
        match_bytes = lines * (AMPLE_JSON_LINE_BYTES if self.answer.session.json else AMPLE_LINE_BYTES)
        matches = max(1, self.budget // rows // match_bytes)
        return Allowance(matches, parsed=max(LEAST_PARSED_BYTES, self.parse_budget.left // rows))

    def _bodies_of(self, at: int) -> int:
        if not self.kind.has_bodies:
            return 0
        return self.bodies if self.paging.everything or self.candidates[at][0] == 0 else 0

    def _read(self, orders: list[Order]) -> list[Row]:
        needed = [order for order in orders if self.kind.is_read or order.vet]
        excerpts = dict(zip(map(id, needed), self.read_orders(needed), strict=True))
        if gone := {o.hit.name for o in needed if (each := excerpts[id(o)]) and not each.lines and not each.cut_short}:
            raise Changed(gone)
        # If time ran out before the lines were read, the one that the scan met is still known to be there.
        unread = Excerpt(1, int(self.kind.has_entries), [], cut_short=True)
        found = (excerpts.get(id(order)) for order in orders)
        return [
            Row(o.hit, each if each and each.lines else unread, o.skip) for o, each in zip(orders, found, strict=True)
        ]

    def _read_deeper(self, rows: list[Row], depths: dict[int, int]) -> None:
        """A row stays as it is if time runs out."""
        for at, row in zip(depths, self._read([self._order(at, depth) for at, depth in depths.items()]), strict=True):
            if not row.excerpt.cut_short:
                rows[at] = row

    def _read_everything(self) -> list[Row]:
        # First a part, so that the counts are at hand before memory is spent on millions of lines.
        depth = min(FIRST_ENTRIES, 1 + FIRST_ENTRIES_OF_ALL // max(1, len(self.hits)))
        rows = self._read([self._order(at, depth) for at in range(len(self.hits))])
        total = sum(row.excerpt.total for row in rows)
        if total > ALL_LINES and self.request.run.timeout and self.kind is MATCHES:
            raise _too_many_lines(total)
        self._read_deeper(rows, {at: NO_LIMIT for at, row in enumerate(rows) if row.unread and row.excerpt.entries})
        return rows

    def _read_in_order(self) -> list[Row]:
        rows: list[Row] = []
        size = 0
        while len(rows) < len(self.hits) and (size <= self.budget or self._keeps_limit()):
            batch = len(rows) // 2 + 1 if self.kind.has_entries else ROWS_AT_ONCE
            numbers = range(len(rows), min(len(self.hits), len(rows) + batch))
            rows += self._read([self._order(at, self.budget // LEAST_ENTRY_BYTES + 1) for at in numbers])
            size += sum(_least_bytes(rows[at], rows[at].excerpt.entries) for at in numbers)
        return rows

    def _keeps_limit(self) -> bool:
        """--limit gives its rows whatever their size, except where a row goes on over pages."""
        return bool(self.paging.limit) and not (self.in_order and self.kind.has_entries)

    def _read_for_rounds(self) -> list[Row]:
        rows: list[Row] = []
        depth, size = max(LEAST_DEPTH, FIRST_ENTRIES // max(1, len(self.hits))), 0
        while len(rows) < len(self.hits) and (size <= self.budget or self._keeps_limit()):
            allowance = self._allowance()
            orders = [
                self._order(at, depth if self.hits[at].definition_rank is None else FIRST_ENTRIES, allowance)
                for at in range(len(rows), min(len(self.hits), len(rows) + self._rows_to_read(len(rows), size)))
            ]
            for row in self._read(orders):
                rows.append(row)
                size += _least_row_bytes(row, self.answer.session.json)
                self.parse_budget.left -= row.excerpt.parsed
        if size > self.budget and not self._keeps_limit():
            return rows
        while not self.progress.timed_out:
            size = sum(_least_bytes(row, row.excerpt.entries[:depth]) for row in rows)
            depth *= 4
            short = {at: depth for at, row in enumerate(rows) if row.unread and len(row.excerpt.entries) < depth}
            if size > self.budget or not any(row.unread for row in rows) or depth > 4 * self.budget:
                break
            self._read_deeper(rows, short)
        return rows

    def _rows_to_read(self, read: int, size: int) -> int:
        """About as many more as will fill the page, going by the `size` of those that were `read`."""
        if not read or self._keeps_limit():
            return ROWS_AT_ONCE
        return min(4 * ROWS_AT_ONCE, (self.budget - size) * read // max(1, size) + 4)

    def _label(self, rows: list[Row], slots: list[Slot]) -> None:
        """Under -W the entries came with their labels."""
        if not self.request.has_labels or self.request.lines.bodies:
            return
        for at, index in slots:
            entries = rows[at].excerpt.entries
            if (
                index is not None
                and not entries[index].labelled
                and (entries[index].role or not self.labeller.is_spent)
            ):
                entries[index] = self.labeller.labelled(rows[at].hit, entries[index]._replace(role=None))

    def _slots_in_rounds(self, rows: list[Row]) -> list[Slot]:
        """The project's lines come before any row of another folder."""
        own = next((at for at, row in enumerate(rows) if row.hit.owner != "project"), len(rows))
        if self.paging.limit or self.request.rows.sort:
            own = len(rows)
        slots = list(layout.in_rounds(rows, range(own)))
        if own == len(rows) or any(row.unread for row in rows[:own]):
            return slots
        capped = self._capped_from(own)
        end = min(len(rows), capped + DEPENDENCY_ROWS)
        whole = layout.in_rounds(rows, range(own, min(capped, end)))
        return [*chain(slots, whole, layout.in_rounds(rows, range(capped, end), most=1))]

    def _capped_from(self, own: int) -> int:
        """Where the rows begin of which the first page takes only a few, with one line each."""
        hits = [hit for _, hit in self.candidates]
        if not self.answer.session.json:
            own = next((at for at, hit in enumerate(hits) if hit.is_third_party), len(hits))
        asked = self.request.rows.missed_only or self.paging.limit or self.paging.everything
        is_uncapped = self.start.row or asked or self.request.rows.sort
        return len(hits) if is_uncapped or len(hits) - own <= DEPENDENCY_ROWS else own

    def _fitted(self, rows: list[Row], slots: list[Slot]) -> Result:
        if not self.kind.has_entries:
            own = sum(hit.owner == "project" for _, hit in self.candidates)
            slots = slots[: self._capped_from(own) + DEPENDENCY_ROWS]
        labelled = 0

        @cache
        def drawn(count: int) -> Result:
            nonlocal labelled
            self._label(rows, slots[labelled:count])
            labelled = max(labelled, count)
            return self._drawn(rows, slots[:count])

        @cache
        def size(count: int) -> int:
            return self.answer.size_of(drawn(count))

        weights = _weights(rows, slots, self.answer.session.json)
        # A page with all on it has no notes on what is left out, so it may fit where a shorter one doesn't.
        if sum(weights) <= self.budget and size(len(slots)) <= self.budget:
            return drawn(len(slots))
        least = len(rows) if self._keeps_limit() else min(1, len(slots))
        if self.paging.ceiling and (sum(weights[:least]) > self.ceiling or size(least) > self.ceiling):
            least, self.budget = min(1, len(slots)), self.ceiling
        count = layout.most_that_fit(weights, least, self.budget, size)
        if count == 1 and size(1) > self.budget and slots[0].entry is not None:
            return self._with_less_context(rows, slots[0].entry)
        return drawn(count)

    def _with_less_context(self, rows: list[Row], index: int) -> Result:
        """For a page on which not one match fits with all its context."""
        entries = rows[0].excerpt.entries
        entry, match = entries[index], entries[index].match
        if match is None:
            return self._drawn(rows, [Slot(0, index)])

        def drawn(reach: int) -> Result:
            kept = match._replace(before=match.before[max(0, len(match.before) - reach) :], after=match.after[:reach])
            entries[index] = entry._replace(match=kept)
            return self._drawn(rows, [Slot(0, index)], len(match.before + match.after) - len(kept.before + kept.after))

        weights = [layout.least_bytes(entry)] * max(len(match.before), len(match.after))
        return drawn(layout.most_that_fit(weights, 0, self.budget, lambda reach: self.answer.size_of(drawn(reach))))

    def _with_more_bodies(self, result: Result) -> Result:
        """Further definitions have their bodies while the whole answer stays small."""
        budget = min(self.budget, DEFINITIONS_BYTES)
        if not result.meta or result.meta["pagination"]["has_more"] or self.answer.size_of(result) > budget:
            return result
        orders = [self._order(at, NO_LIMIT) for at in range(len(self.hits))]
        rows = self._read(orders)
        for at, order in enumerate(orders):
            for bodies in range(order.bodies + 1, rows[at].excerpt.lines + 1):
                (rows[at],) = self._read([order._replace(bodies=bodies)])
                longer = self._drawn(rows, layout.in_order(rows))
                if self.answer.size_of(longer) > budget:
                    return result
                result = longer
        return result

    def _drawn(self, rows: list[Row], slots: list[Slot], context_left: int = 0) -> Result:
        chosen: dict[int, list[int]] = {}
        for at, index in slots:
            chosen.setdefault(at, []).extend([] if index is None else [index])
        filled = [
            Filled(*rows[at], entries=[rows[at].excerpt.entries[index] for index in sorted(chosen[at])])
            for at in sorted(chosen)
        ]
        return self.answer.result(filled, self._after(filled), len(self.candidates) - len(filled), context_left)

    def _after(self, filled: list[Filled]) -> Place:
        """Where the next page begins. Its row is past the last if none is left."""
        count, snapshot = len(filled), self.answer.snapshot
        if self.in_order and filled and filled[-1].left:
            entry = filled[-1].skipped + len(filled[-1].entries)
            return Place(self.candidates[count - 1][0], entry, snapshot=snapshot)
        row = self.candidates[count][0] if count < len(self.candidates) else len(self.answer.hits)
        return Place(row, 0, self.start.lines_owed or any(each.left for each in filled), snapshot)


def _too_many_lines(total: int) -> Failure:
    message = f"--all would hold {total:,} lines in memory, and takes {ALL_LINES:,}."
    remedy = "Stream them with --no-heading and without --json, count them with -c, or lift the limit with --timeout 0."
    return Failure("INVALID_INPUT", message, remedy)


def _least_bytes(row: Row, entries: list[Entry]) -> int:
    return len(row.hit.name) + 1 + sum(map(layout.least_bytes, entries))


def _least_row_bytes(row: Row, as_json: bool) -> int:
    """With its most telling entry alone. The plain view then says so, unless it shows the others."""
    slot = next(layout.in_rounds([row], range(1), most=1))
    size = _weights([row], [slot], as_json)[0]
    if as_json:
        return size
    others = sum(layout.least_bytes(entry) for at, entry in enumerate(row.excerpt.entries) if at != slot.entry)
    return size + len("\n") + min(others, len("  (1 of 2 lines shown)"))


def _weights(rows: list[Row], slots: list[Slot], as_json: bool) -> list[int]:
    """What each slot adds to the page at the least."""
    weights: list[int] = []
    seen: set[int] = set()
    for at, index in slots:
        entry = None if index is None else rows[at].excerpt.entries[index]
        weight = layout.least_bytes(entry) if entry else 0
        if as_json and entry and entry.match:
            weight += len('{"line":,"column":,"text":""}')
        if at not in seen:
            seen.add(at)
            if entry and entry.labelled and entry.symbol and entry.symbol.end_line > entry.symbol.line:
                name = len(entry.symbol.name)
                weight += 2 * name + len(SYMBOL_KEYS) if as_json else name + len("@  1-2")
            weight += _heading_bytes(rows[at].hit, as_json)
        weights.append(weight)
    return weights


def _heading_bytes(hit: Hit, as_json: bool) -> int:
    return len(hit.name) + (len('{"file":"","surfaced_by":"crlf","hidden_by":[]},') if as_json else 1)
