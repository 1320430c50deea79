"""How many rows a page holds, and how many lines of each."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from typing import NamedTuple

from rf.answer import rows
from rf.answer.envelope import dumps
from rf.contract.limits import DEPENDENCY_ROWS, PAGE_ROWS
from rf.model.findings import Hit
from rf.model.lines import Match
from rf.model.request import Paging

LEAST_LINE_BYTES = len(dumps({"line": 1, "column": 1, "text": ""})) + 1
MASKED_BYTES = len(',"masked":true')


class Window(NamedTuple):
    """The rows that a page could hold, bytes aside."""

    hits: list[Hit]
    one_line: int  # from this row on, each gets one line at most


def window(hits: list[Hit], paging: Paging, offset: int, missed_only: bool) -> Window:
    if paging.limit or paging.everything:
        chosen = hits[offset : paging.limit and offset + paging.limit]
        return Window(chosen, len(chosen))
    chosen = hits[offset : offset + PAGE_ROWS]
    # Rows inside ignored folders come last, so there are too many of them if this one is such a row.
    many = len(hits) > DEPENDENCY_ROWS and hits[-DEPENDENCY_ROWS - 1].hidden_by.ignored_folder
    if offset or missed_only or not many:
        return Window(chosen, len(chosen))
    outside = sum(not hit.hidden_by.ignored_folder for hit in chosen)
    return Window(chosen[: outside + DEPENDENCY_ROWS], outside)


def level(unread: list[int], spare: int) -> int:
    """How many more lines to read of each row, to be sure of having all that fit in `spare` bytes."""
    most = max(0, spare // LEAST_LINE_BYTES + 1)
    return bisect_left(range(most), most, key=lambda depth: sum(min(depth, each) for each in unread))


def rows_that_fit(count: int, room: int, size: Callable[[int], int]) -> int:
    """At least one. `size` gives the bytes of an envelope with that many rows and no lines."""
    return count if size(count) <= room else max(min(1, count), bisect_right(range(1, count), room, key=size))


def with_less_context(match: Match, spare: int) -> list[Match]:
    """For a page on which not one match fits with all its context: that match with as much as fits, if any."""

    def trimmed(reach: int) -> Match:
        return match._replace(before=match.before[max(0, len(match.before) - reach) :], after=match.after[:reach])

    reaches = range(max(len(match.before), len(match.after)))
    fitting = bisect_right(reaches, spare - MASKED_BYTES, key=lambda reach: len(dumps(rows.line(trimmed(reach)))))
    return [trimmed(fitting - 1)] if fitting else []


def deal(matches: list[list[Match]], spare: int, at_least: int) -> list[int]:
    """How many lines each row gets when `spare` bytes are dealt a line at a time, in rounds."""
    shares, masked = [0] * len(matches), set()
    taking = [index for index, each in enumerate(matches) if each]
    while taking:
        still = []
        for index in taking:
            match = matches[index][shares[index]]
            marks = index not in masked and rows.is_masked(match)
            cost = len(dumps(rows.line(match))) + bool(shares[index]) + MASKED_BYTES * marks
            if cost <= spare or shares[index] < at_least:
                spare -= cost
                shares[index] += 1
                masked |= {index} if marks else set()
                still += [index] * (shares[index] < len(matches[index]))
        taking = still
    return shares
