"""Pages for a verb whose rows aren't the hits of one search. It has all its entries, in their order."""

import os
from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from typing import Generic, TypeVar

from rf.core.digests import digest
from rf.core.findings import Unread
from rf.core.follow_up import WITHOUT_TIME_LIMIT, Command
from rf.core.request import NO_LIMIT, Request
from rf.core.result import Json, Result, View
from rf.core.session import Session
from rf.core.wording import counted
from rf.output import cursor, notes, unread
from rf.output.size import printed_size
from rf.output.summary import masks_note

T = TypeVar("T")


@dataclass(frozen=True)
class Stretch(Generic[T]):
    """For a verb that works out only the entries from its cursor on, and not all of those."""

    snapshot: str  # a cursor goes stale when it changes
    total_rows: int
    place_of: Callable[[T], cursor.Place]  # an entry's row among all, and its number in that row
    beyond: cursor.Place | None  # that of the first entry that is left out


@dataclass(frozen=True, kw_only=True)
class Listing(Generic[T]):
    entries: Sequence[T]  # a page may end after any of them
    identity: Callable[[T], str] = str  # a cursor goes stale when these change
    row: Callable[[Sequence[T]], Json]  # called only for entries that are tried for the page
    row_key: Callable[[T], Hashable] = id  # neighbours with the same key share a row
    verdict: str  # the headline's first clause, such as "3 uses"
    clauses: Sequence[str] = ()  # its further clauses
    is_news: bool = True  # if not, the plain view of a whole answer has no summary
    is_ranked: bool = False  # later pages are only worse, so that there are more is no news
    unit: str = "row"  # what an entry is called
    page_rows: int | None = None  # the most rows of a page, without --limit or --all
    meta: Json = field(default_factory=dict)
    warnings: Sequence[Json] = ()
    quiet: frozenset[str] = frozenset()  # the codes of the warnings that the plain view leaves out
    commands: Sequence[Command] = ()
    unread: Sequence[Unread] = ()
    timed_out: bool = False
    stretch: Stretch[T] | None = None  # where `entries` are not all


def page(session: Session, request: Request, listing: Listing[T]) -> Result:
    """As many entries from the request's cursor on as fit the budget, and at least one."""
    pager, count = _fitted(session, request, listing)
    return pager.result(count)


def capacity(session: Session, request: Request, listing: Listing[T]) -> int:
    """How many entries its page would have."""
    return _fitted(session, request, listing)[1]


def _fitted(session: Session, request: Request, listing: Listing[T]) -> tuple["_Pager[T]", int]:
    paging, stretch = request.paging, listing.stretch
    pager = _StretchPager(session, request, listing, stretch) if stretch else _Pager(session, request, listing)
    most = pager.entries_in(paging.limit or (None if paging.everything else listing.page_rows))
    budget = paging.ceiling or NO_LIMIT
    if not paging.everything and not paging.limit:
        budget = min(budget, paging.max_bytes)
    if budget == NO_LIMIT:
        return pager, most

    @cache
    def size(count: int) -> int:
        return printed_size(session, request.id, pager.result(count))

    # Doubling first keeps the work near one page's, however many entries there are.
    count = min(most, 16)
    while count < most and size(count) <= budget:
        count = min(most, 2 * count)
    if size(count) > budget:
        count = max(min(1, most), bisect_right(range(1, count), budget, key=size))
    return pager, count


class _Pager(Generic[T]):
    def __init__(self, session: Session, request: Request, listing: Listing[T]) -> None:
        self.session, self.request, self.listing = session, request, listing
        self._find_start(cursor.start_of(request))
        self.warnings = [*listing.warnings, *unread.warnings_of(list(listing.unread), empty=not listing.entries)]
        if listing.timed_out:
            self.warnings.append(notes.timed_out(session))

    def _find_start(self, place: cursor.Place) -> None:
        entries, row_key = self.listing.entries, self.listing.row_key
        self.snapshot = digest(os.fsencode("\0".join(map(self.listing.identity, entries))))
        self.start = place.row
        if place.snapshot not in (None, self.snapshot):
            if not self.listing.timed_out:
                raise cursor.conflict()
            self.start = len(entries)  # part of the entries can't tell where the cursor points
        self.rest = entries[self.start :]
        self.continues = bool(self.start and self.rest) and row_key(entries[self.start - 1]) == row_key(self.rest[0])
        self.total_rows = sum(1 for _ in groupby(entries, row_key))

    def _after(self, count: int) -> tuple[cursor.Place, int]:
        """Where the next page begins, and how many units are left for it."""
        return cursor.Place(self.start + count), len(self.rest) - count

    def entries_in(self, rows: int | None) -> int:
        sizes = [len(list(each)) for _, each in groupby(self.rest, self.listing.row_key)]
        return sum(sizes[:rows])

    def result(self, count: int) -> Result:
        listing, (next_place, left) = self.listing, self._after(count)
        rows = [listing.row(list(each)) for _, each in groupby(self.rest[:count], listing.row_key)]
        if rows and self.continues:
            rows[0] = rows[0] | {"continued": True}
        warnings, clauses, lacks = list(self.warnings), list(listing.clauses), ""
        if left:
            part = "all or part of " if next_place.entry else ""
            left_out = f"this page leaves out {part}{counted(left, listing.unit)}"
            warnings.append(notes.truncated(left_out, left, has_next=True))
            if not listing.is_ranked:
                lacks = left_out
                clauses.append(left_out)
        incomplete = unread.why_incomplete(warnings, empty=not listing.entries)
        headline = notes.sentence(listing.verdict, incomplete, clauses)
        is_news = bool(listing.is_news or incomplete or clauses or not rows)
        view = View(
            summary=headline,
            quiet=listing.quiet,
            masks=masks_note(self.session),
            tool=self.session.wording if self.session.as_tool else None,
            is_news=is_news,
            silent=not is_news,
            lacks=lacks,
        )
        pagination = self._pagination(len(rows), next_place if left else None)
        meta = {"complete": not incomplete, **listing.meta, "pagination": pagination}
        return Result(rows, headline, meta, warnings, listing.commands, view=view)

    def _pagination(self, rows: int, next_place: cursor.Place | None) -> Json:
        place, next_command = None, None
        if self.listing.timed_out:
            next_command = WITHOUT_TIME_LIMIT
        elif next_place:
            place = cursor.write(self.request.id, next_place._replace(snapshot=self.snapshot))
            next_command = cursor.next_page(place)
        return {
            "returned": rows,
            "total": self.total_rows,
            "has_more": next_place is not None,
            "lines_omitted": 0,
            "cursor": place,
            "next_command": next_command,
            "snapshot_hash": self.snapshot,
        }


class _StretchPager(_Pager[T]):
    """Its units are rows, since the entries of later rows are unknown."""

    def __init__(self, session: Session, request: Request, listing: Listing[T], stretch: Stretch[T]) -> None:
        self.stretch = stretch
        super().__init__(session, request, listing)

    def _find_start(self, place: cursor.Place) -> None:
        self.snapshot, self.total_rows = self.stretch.snapshot, self.stretch.total_rows
        self.rest, self.continues = self.listing.entries, place.entry > 0

    def _after(self, count: int) -> tuple[cursor.Place, int]:
        place = self.stretch.place_of(self.rest[count]) if count < len(self.rest) else self.stretch.beyond
        return (place, self.total_rows - place.row) if place else (cursor.Place(), 0)
