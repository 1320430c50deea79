"""Tries a matcher on each reading of one file, and keeps the best in which it matches."""

from collections.abc import Callable, Iterator
from typing import IO, NamedTuple

from rf.contract.filters import FILTERS
from rf.contract.limits import BULKY_BYTES, LINE_BYTES, MIB, READ_BYTES
from rf.matchers.choose import matcher_for
from rf.matchers.matcher import Finder, Matcher
from rf.model.failure import Damaged, TooLarge, Unreadable
from rf.model.findings import EXACT, PLAIN, Nodes, ReadAs, Span, Variant
from rf.model.request import Limits, Nul, Query
from rf.readings import compressed, encodings, streams, table
from rf.readings.shapes import Decoding, Part, Sample
from rf.readings.streams import EDGE, PIECE_OVERLAP, Block, line_bounds

ORDER = list(FILTERS)
LARGE, DEFERRED, UNREADABLE = "LARGE_SKIPPED", "DEFERRED", "UNREADABLE"


class Content(NamedTuple):
    """An open file, and how plain rg comes to it."""

    file: IO[bytes]
    name: str
    size: int
    visible: bool  # rg's walk reaches it
    nul: Nul
    check: Callable[[], None]  # raises when time is up


class Outcome:
    def __init__(self, read_as: ReadAs | None = None, nodes: Nodes | None = None) -> None:
        self.read_as = read_as
        self.nodes = nodes
        self.near = False  # something passed the prefilter
        self.disguised = False  # and may spell a match otherwise
        self.unread: str | None = None  # a warning's code, or DEFERRED
        self.cause = ""

    @property
    def settled(self) -> bool:
        """Whether no other decoding could be better."""
        return self.read_as is not None and not {"case", "binary"}.intersection(self.read_as.filters)

    def offer(self, read_as: ReadAs, nodes: Nodes | None) -> None:
        if self.read_as is None or _rank(read_as) < _rank(self.read_as):
            self.read_as, self.nodes = read_as, nodes


def _rank(read_as: ReadAs) -> tuple[bool, bool, int, list[int]]:
    raw_binary = "binary" in read_as.filters and read_as.encoding in (None, "none")
    return read_as.variant.case, raw_binary, len(read_as.filters), [ORDER.index(name) for name in read_as.filters]


def read_blocks(matcher: Matcher, part: Part, how: ReadAs, check: Callable[[], None]) -> Iterator[Block]:
    read = streams.decoded(part.open(), matcher.query.encoding if how.encoding is None else how.encoding)
    return streams.whole(read, check) if matcher.whole_file else streams.blocks(read, check)


def find_in(finder: Finder, block: Block, data: bytes, start: int = 0) -> Span | None:
    """The first match in the block. The edges of a piece are no edges of the line."""
    span = finder.find(data, max(start, EDGE) if block.resumed else start)
    if span and block.cut and span[1] > len(data) - EDGE and finder.has_assertions:
        return None
    return span


class Reader:
    def __init__(self, query: Query, limits: Limits, hint_literals: tuple[str, ...] = ()) -> None:
        self.query = query
        self.limits = limits
        self.matcher = matcher = matcher_for(query)
        self.prefilter = matcher.prefilter(hint_literals)
        foreign = matcher.foreign and "encoding" not in query.skip
        self.code_pages = encodings.code_pages_for(matcher.foreign) if foreign else ()
        # Whether plain bytes, with no mark and no NUL, could match in any reading.
        self.passes = self._passes_foreign if matcher.foreign else self.prefilter.passes

    def _passes_foreign(self, data: bytes) -> bool:
        if data.isascii():
            return not self.prefilter.needs_non_ascii and self.prefilter.passes(data)
        if self.prefilter.passes(data):
            return True
        # Text in a code page could match where the prefilter sees nothing. A file's last byte may be such a letter.
        return bool(self.code_pages) and not encodings.is_utf8(data + b"\n")

    def rules_out(self, file: IO[bytes], size: int) -> bool:
        """The quick test, for content that is at hand."""
        if size > BULKY_BYTES or self.query.encoding:
            return False
        data = file.read()
        return not (0 in data or data.startswith(table.FIRST_BYTES) or self.passes(data))

    def held_back(self, size: int, opaque: bool) -> str | None:
        """Why a file isn't read beyond what plain rg reads. `opaque` is true of binaries and containers."""
        if 0 < self.limits.max_filesize < size:
            return LARGE
        if opaque and size > BULKY_BYTES and self.limits.max_filesize and not self.limits.bulky:
            return DEFERRED
        return None

    def examine(self, content: Content) -> Outcome:
        outcome = Outcome()
        try:
            self._examine(content, outcome)
        except Unreadable as error:
            outcome.unread, outcome.cause = UNREADABLE, str(error)
        except MemoryError:
            outcome.unread, outcome.cause = UNREADABLE, "too large for memory"
        except TooLarge:
            outcome.read_as, outcome.unread = None, LARGE
        return outcome

    def _examine(self, content: Content, outcome: Outcome) -> None:
        content.file.seek(0)
        head = content.file.read(READ_BYTES)
        container = table.container_of(content.name, head)
        if self.query.unzip and not container and content.name.endswith(compressed.RG_SUFFIXES):
            known = any(content.name.endswith(row.suffixes) for row in table.CONTAINERS.values())
            raise Damaged if known else Unreadable("a codec that rf doesn't read")
        hides = table.CONTAINERS[container].filter if container else None
        if hides == "compressed" and self.query.unzip:
            hides = None
        how = ReadAs((hides,) if hides else (), container=container)
        held_back = self.held_back(content.size, bool(container) or (0 in head and not encodings.utf16_of(head)))
        if hides or held_back:
            # What plain rg reads is read, whatever the limits.
            ended = (content.visible or not held_back) and self._as_rg_does(content, PLAIN if hides else how, outcome)
            if outcome.read_as or hides in self.query.skip:
                return
            if held_back and (hides or not ended):
                is_skipped = "binary" in self.query.skip and 0 in head and not container
                outcome.unread = None if is_skipped else held_back
                return
        for part in self._parts(content, how):
            self.examine_part(content, part, how, outcome)
            if outcome.settled:
                return

    def _parts(self, content: Content, how: ReadAs) -> Iterator[Part]:
        limit = 0 if self.query.unzip and content.visible else self.limits.max_filesize
        return table.parts_of(content.file, how.container, limit)

    def _as_rg_does(self, content: Content, how: ReadAs, outcome: Outcome) -> bool:
        """False if it stopped at a NUL."""
        return _Pass(self, content, next(self._parts(content, how)), how, as_rg_does=True).run(outcome)

    def examine_part(self, content: Content, part: Part, how: ReadAs, outcome: Outcome) -> None:
        if part.member and self.matcher.refusal(part.member):
            return
        _Pass(self, content, part, how).run(outcome)
        if "encoding" in self.query.skip or outcome.settled:
            return
        read = part.open()

        def read_on(size: int) -> bytes:
            content.check()
            return read(size)

        sample = Sample(read(READ_BYTES), read_on, self.query.encoding, self.matcher.foreign)
        for decoding, encoding in [(row, name) for row in table.DECODINGS for name in row.encodings(sample)]:
            _Pass(self, content, part, how._replace(encoding=encoding), decoding=decoding).run(outcome)
            if outcome.settled:
                return


class _Pass:
    """Tries each form of the pattern on one decoding of one text."""

    def __init__(
        self,
        reader: Reader,
        content: Content,
        part: Part,
        how: ReadAs,
        *,
        decoding: Decoding | None = None,
        as_rg_does: bool = False,
    ) -> None:
        self.matcher, self.prefilter = reader.matcher, reader.prefilter
        self.content, self.part, self.how = content, part, how
        self.accepts = decoding.accepts if decoding else None
        self.ignores_nuls = decoding is not None and decoding.ignores_nuls
        self.nul_is_final = as_rg_does or ("binary" in reader.query.skip and not self.ignores_nuls)
        optional = not content.visible and bool(reader.limits.max_filesize)
        finders = self.matcher.finders(part.member or content.name, optional)
        self.exact = finders[EXACT]
        self.untried = {EXACT: self.exact} if as_rg_does else dict(finders)

    def run(self, outcome: Outcome) -> bool:
        """False if it stopped at a NUL."""
        undecided = False
        blocks = read_blocks(self.matcher, self.part, self.how, self.content.check)
        for block in blocks:
            if block.binary and self.nul_is_final and self.content.nul == "stop":
                return False
            passes = self.prefilter.passes(block.data)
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
