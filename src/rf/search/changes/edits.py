"""Which lines differ between two versions of some text."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from rf.search.changes import limits

CONTEXT = 2  # lines on either side of an edit
EXACT_LINES = 400  # beyond these, difflib doesn't start a match from a line that is common, which keeps it quick


class Line(NamedTuple):
    number: int
    key: Hashable  # equal for lines that are the same


class Edit(NamedTuple):
    """Lines that were removed, and those that took their place, by their indexes."""

    removed: range
    added: range


class PatchLine(NamedTuple):
    mark: str  # "-", "+", or " " for context
    number: int  # in the old version for a removed line, else in the new one


def edits(old: Sequence[Line], new: Sequence[Line]) -> list[Edit]:
    before, after = [line.key for line in old], [line.key for line in new]
    start = same_at_start(before, after)
    end = same_at_start(before[start:][::-1], after[start:][::-1])
    before, after = before[start : len(before) - end], after[start : len(after) - end]
    longer = max(len(before), len(after))
    if before and after and longer > limits.ALIGNED_LINES:
        found = list(_by_counting(before, after)) or [Edit(range(len(before)), range(len(after)))]
    else:
        steps = SequenceMatcher(None, before, after, autojunk=longer > EXACT_LINES).get_opcodes()
        found = [Edit(range(a, b), range(c, d)) for tag, a, b, c, d in steps if tag != "equal"]
    return [Edit(*(range(start + side.start, start + side.stop) for side in edit)) for edit in found]


def without_blank_edges(found: list[Edit], old: Sequence[Line], new: Sequence[Line]) -> list[Edit]:
    trimmed = [Edit(_trimmed(edit.removed, old), _trimmed(edit.added, new)) for edit in found]
    return [edit for edit in trimmed if edit.removed or edit.added]


def patch(found: list[Edit], old: Sequence[Line], new: Sequence[Line]) -> Iterator[PatchLine]:
    """Context stops where the numbers of the new lines have a gap."""
    done = 0  # of the new lines
    for edit, following in zip(found, [*found[1:], None], strict=False):
        first, last = edit.added.start, edit.added.stop
        limit = following.added.start if following else len(new)
        low, high = first, last
        while low > max(done, first - CONTEXT) and _is_text(new[low - 1]) and _adjoin(new, low):
            low -= 1
        while high < min(limit, last + CONTEXT) and _is_text(new[high]) and (high == low or _adjoin(new, high)):
            high += 1
        yield from (PatchLine(" ", line.number) for line in new[low:first])
        yield from (PatchLine("-", old[at].number) for at in edit.removed)
        yield from (PatchLine("+", new[at].number) for at in edit.added)
        yield from (PatchLine(" ", line.number) for line in new[last:high])
        done = high


def _is_text(line: Line) -> bool:
    """Any other only marks where something stands."""
    return isinstance(line.key, bytes)


def _adjoin(lines: Sequence[Line], at: int) -> bool:
    return at == len(lines) or lines[at].number == lines[at - 1].number + 1


def same_at_start(one: Sequence[Hashable], other: Sequence[Hashable]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))


def _trimmed(side: range, lines: Sequence[Line]) -> range:
    filled = [at for at in side if not (isinstance(key := lines[at].key, bytes) and not key.strip())]
    return range(filled[0], filled[-1] + 1) if filled else range(side.start, side.start)


def _by_counting(old: list[Hashable], new: list[Hashable]) -> Iterator[Edit]:
    """In linear time. It takes no notice of a change in their order."""
    surplus = Counter(old)
    surplus.subtract(new)
    at_old = at_new = 0
    while at_old < len(old) or at_new < len(new):
        first_old, first_new = at_old, at_new
        are_same = at_old < len(old) and at_new < len(new) and old[at_old] == new[at_new]
        while not are_same and at_old < len(old) and surplus[old[at_old]] > 0:
            surplus[old[at_old]] -= 1
            at_old += 1
        while not are_same and at_new < len(new) and surplus[new[at_new]] < 0:
            surplus[new[at_new]] += 1
            at_new += 1
        if (at_old, at_new) == (first_old, first_new):
            at_old, at_new = min(at_old + 1, len(old)), min(at_new + 1, len(new))
        else:
            yield Edit(range(first_old, at_old), range(first_new, at_new))
