"""One pass of a matcher over one decoding of one text, and what comes of it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import IO, NamedTuple

from rf.core.failure import Damaged, NotDecoded, Unreadable
from rf.core.filters import FILTERS
from rf.core.findings import EXACT, PLAIN, Nodes, ReadAs, Span, Variant
from rf.core.limits import LINE_BYTES, MIB
from rf.core.request import Nul
from rf.files.formats import streams, utf16_runs
from rf.files.formats.decodings import Decoding
from rf.files.formats.shapes import Part
from rf.files.formats.streams import EDGE, PIECE_OVERLAP, Block, line_bounds
from rf.match.encoded import EncodedNeedles
from rf.match.matcher import Finder, Matcher, Prefilter

ORDER = list(FILTERS)
LARGE, UNREADABLE, DAMAGED, NOT_DECODED = "LARGE_SKIPPED", "UNREADABLE", "DAMAGED_SKIPPED", "NOT_DECODED"
DEFERRED, THIRD_PARTY = "DEFERRED", "THIRD_PARTY"  # it is read only if nothing else matches: for its size, or its place


class Content(NamedTuple):
    """An open file, and how plain rg comes to it."""

    file: IO[bytes]
    name: str
    size: int
    visible: bool  # rg's walk reaches it
    nul: Nul
    check: Callable[[], None]  # raises when time is up
    third_party: bool = False
    cleared: int = 0  # its first bytes, as they stand, in which the prefilter has already found nothing


class Quest(NamedTuple):
    """What every pass of one search looks for."""

    matcher: Matcher
    prefilter: Prefilter
    is_limited: bool  # by --max-filesize


class Outcome:
    def __init__(self, read_as: ReadAs | None = None, nodes: Nodes | None = None) -> None:
        self.read_as = read_as
        self.nodes = nodes
        self.near = False  # something passed the prefilter
        self.disguised = False  # and may spell a match otherwise
        self.unread: str | None = None  # a warning's code, DEFERRED or THIRD_PARTY
        self.cause = ""

    @property
    def settled(self) -> bool:
        """Whether no other decoding could be better."""
        return self.read_as is not None and not {"case", "binary"}.intersection(self.read_as.filters)

    def note(self, fault: Unreadable) -> None:
        """Of several, the gravest is kept."""
        if isinstance(fault, NotDecoded):
            if not self.unread:
                self.unread, self.cause = NOT_DECODED, str(fault)
        elif self.unread != UNREADABLE:
            self.unread, self.cause = DAMAGED if isinstance(fault, Damaged) else UNREADABLE, str(fault)

    @contextmanager
    def noting_faults(self) -> Iterator[None]:
        try:
            yield
        except Unreadable as fault:
            self.note(fault)

    def offer(self, read_as: ReadAs, nodes: Nodes | None) -> None:
        if self.read_as is None or rank(read_as) < rank(self.read_as):
            self.read_as, self.nodes = read_as, nodes


class Rank(NamedTuple):
    """Of two readings that match, the lower is reported."""

    needs_case: bool
    is_raw_binary: bool
    filter_count: int
    filter_places: list[int]


def rank(read_as: ReadAs) -> Rank:
    return Rank(
        needs_case=read_as.variant.case,
        is_raw_binary="binary" in read_as.filters and read_as.encoding in (None, "none"),
        filter_count=len(read_as.filters),
        filter_places=[ORDER.index(name) for name in read_as.filters],
    )


@lru_cache(maxsize=16)
def encoded_needles(matcher: Matcher) -> EncodedNeedles:
    return EncodedNeedles(matcher.needles, matcher.engine)


def read_blocks(matcher: Matcher, part: Part, how: ReadAs, check: Callable[[], None]) -> Iterator[Block]:
    encoding = matcher.query.encoding if how.encoding is None else how.encoding
    if how.within == "text":
        read = utf16_runs.appended(part.open(), encoding)
    elif how.within == "binary":
        # One ideograph alone is found by chance in any binary.
        foreign = matcher.foreign if min(map(len, matcher.needles), default=0) > 1 else frozenset()
        read = utf16_runs.in_binary(part.open(), encoding, foreign, encoded_needles(matcher).in_utf16)
    else:
        read = streams.decoded(part.open(), encoding, composing=how.encoding is not None)
    return streams.whole(read, check) if matcher.whole_file else streams.blocks(read, check)


def find_in(finder: Finder, block: Block, data: bytes, start: int = 0) -> Span | None:
    """The first match in the block. The edges of a piece are no edges of the line."""
    span = finder.find(data, max(start, EDGE) if block.resumed else start)
    if span and block.cut and span[1] > len(data) - EDGE and finder.has_assertions:
        return None
    return span


def again_from(block: Block, line_start: int, first: Span) -> int:
    """Where to search a line from, for all its matches. After PCRE2's \\K, a match begins before its span."""
    return first[0] if block.resumed else line_start


class Pass:
    """Tries each form of the pattern on one decoding of one text."""

    def __init__(
        self,
        quest: Quest,
        content: Content,
        part: Part,
        how: ReadAs,
        *,
        decoding: Decoding | None = None,
        as_rg_does: bool = False,
    ) -> None:
        self.matcher, self.prefilter = quest.matcher, quest.prefilter
        self.content, self.part, self.how = content, part, how
        self.accepts = decoding.accepts if decoding else None
        self.ignores_nuls = decoding is not None and decoding.ignores_nuls
        self.nul_is_final = as_rg_does or ("binary" in self.matcher.query.skip and not self.ignores_nuls)
        optional = not content.visible and quest.is_limited
        finders = self.matcher.finders(part.member or content.name, optional)
        self.exact = finders[EXACT]
        self.untried = {EXACT: self.exact} if as_rg_does else dict(finders)

    def run(self, outcome: Outcome) -> bool:
        """False if it stopped at a NUL."""
        undecided = False
        cleared = self.content.cleared if self.how == PLAIN else 0
        blocks = read_blocks(self.matcher, self.part, self.how, self.content.check)
        for block in blocks:
            if block.binary and self.nul_is_final and self.content.nul == "stop":
                return False
            cleared -= len(block.data)
            passes = cleared < 0 and self.prefilter.passes(block.data)
            if (block.cut or block.resumed) and (passes or not self.prefilter.overlap):
                undecided = True
            splits = self.content.nul == "split" and block.binary and not self.matcher.whole_file
            if passes or splits:
                outcome.near = True
                self._try_forms(block, splits, outcome)
            if passes and self.prefilter.is_disguised and EXACT in self.untried and not outcome.disguised:
                outcome.disguised = self.prefilter.is_disguised(block.data)
            if EXACT not in self.untried:
                if self.how.container:  # it is read to its end, to learn whether it is whole and within the limit
                    for _ in blocks:
                        pass
                return True
        if undecided and self.exact.longest > PIECE_OVERLAP - 2 * EDGE:
            raise Unreadable(f"a line over {LINE_BYTES // MIB} MiB, too long for this pattern")
        return True

    def _try_forms(self, block: Block, splits: bool, outcome: Outcome) -> None:
        for variant, finder in list(self.untried.items()):
            if splits and find_in(finder, block, block.data.replace(b"\0", b"\n")):
                read_as = self._read_as(variant, split=True)
            elif span := self._accepted(finder, block):
                read_as = self._read_as(variant, past_nul=self._is_past_nul(block, span))
            else:
                continue
            if read_as.past_nul and self.nul_is_final:
                continue
            del self.untried[variant]
            outcome.offer(read_as, finder.nodes)
            if variant == EXACT:
                return

    def _read_as(self, variant: Variant, *, past_nul: bool = False, split: bool = False) -> ReadAs:
        names = {*self.how.filters, *variant.filters}
        if past_nul and not self.ignores_nuls:
            names.add("binary")
        if self.how.encoding:
            names.add("encoding")
        filters = tuple(sorted(names, key=ORDER.index))
        return self.how._replace(filters=filters, variant=variant, past_nul=past_nul, split=split)

    def _is_past_nul(self, block: Block, span: Span) -> bool:
        if self.content.nul == "text":
            return False
        if not self.matcher.whole_file:
            return block.binary
        if self.content.nul == "split":
            return False
        start, end = line_bounds(block.data, span[0], max(span[0], span[1] - 1))
        return block.binary or 0 in block.data[start:end]

    def _accepted(self, finder: Finder, block: Block) -> Span | None:
        span = find_in(finder, block, block.data)
        while span and self.accepts and not self.accepts(block.data, span):
            span = find_in(finder, block, block.data, block.data.find(b"\n", span[1]) + 1 or len(block.data))
        return span
