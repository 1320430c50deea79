"""The ways to read one file, and the choice of the best one in which the pattern matches."""

from collections.abc import Callable, Iterator
from typing import IO, NamedTuple

from rf.contract.filters import FILTERS
from rf.contract.limits import BULKY_BYTES, LINE_BYTES, MIB, READ_BYTES
from rf.matchers.pattern import EXACT, Finder, Pattern, Query, Span, Variant, compile_query
from rf.matchers.prefilter import sieve_for
from rf.matchers.regex import tree
from rf.readings import encodings, streams
from rf.readings.streams import EDGE, PIECE_OVERLAP, Block, TooLarge, Unreadable, line_bounds

ORDER = list(FILTERS)
LARGE, DEFERRED, UNREADABLE = "LARGE_SKIPPED", "DEFERRED", "UNREADABLE"
MARKS = (encodings.UTF8_MARK, *encodings.UTF16_MARKS, *streams.MAGIC.values())
REPLACEMENT = "\ufffd".encode()


class Reading(NamedTuple):
    filters: tuple[str, ...] = ()
    variant: Variant = EXACT
    codec: str | None = None
    encoding: str | None = None  # where it isn't the caller's
    past_nul: bool = False  # rg needs -a, even if the NULs belong to an encoding
    split: bool = False  # each NUL counts as a line end

    @property
    def rank(self) -> tuple[bool, bool, int, list[int]]:
        raw_binary = "binary" in self.filters and self.encoding in (None, "none")
        return self.variant.case, raw_binary, len(self.filters), [ORDER.index(name) for name in self.filters]


PLAIN = Reading()


class Limits(NamedTuple):
    max_filesize: int = 0  # 0 for no limit
    bulky: bool = False  # whether large binaries and archives are read now


class Content(NamedTuple):
    """A file to read, and how the baseline comes to it."""

    file: IO[bytes]
    name: str
    size: int
    visible: bool  # rg's walk reaches it
    nul: str  # as in Query


class Outcome:
    def __init__(self) -> None:
        self.reading: Reading | None = None
        self.near = False  # something passed the sieve
        self.gap: str | None = None
        self.cause = ""


def _from_start(file: IO[bytes], how: Reading, limit: int) -> streams.Read:
    file.seek(0)
    return streams.unpacked(file, how.codec, limit) if how.codec else file.read


def read_blocks(
    pattern: Pattern, file: IO[bytes], how: Reading, limit: int, check: Callable[[], None]
) -> Iterator[Block]:
    read = streams.decoded(
        _from_start(file, how, limit), pattern.query.encoding if how.encoding is None else how.encoding
    )
    return (streams.whole if pattern.spans_lines else streams.blocks)(read, check)


def find_in(finder: Finder, block: Block, data: bytes, start: int = 0) -> Span | None:
    """The first match in the block. The edges of a piece are no edges of the line."""
    span = finder.find(data, max(start, EDGE) if block.resumed else start)
    if span and block.cut and span[1] > len(data) - EDGE:
        return None if any(isinstance(part, tree.Look) for part in tree.leaves(finder.tree)) else span
    return span


class Reader:
    """Finds the best reading of each file for one pattern."""

    def __init__(self, query: Query, limits: Limits, lures: tuple[str, ...] = ()) -> None:
        self.pattern = pattern = compile_query(query)
        self.query = query
        self.sieve = sieve_for(pattern, lures)
        self.limits = limits
        foreign = pattern.foreign and "encoding" not in self.query.skip
        self.code_pages = encodings.code_pages_for(pattern.foreign) if foreign else ()
        # Whether plain bytes, with no mark and no NUL, could match in any reading.
        self.passes = self._passes_foreign if pattern.foreign else self.sieve.passes

    def _passes_foreign(self, data: bytes) -> bool:
        if data.isascii():
            return not self.sieve.needs_non_ascii and self.sieve.passes(data)
        if self.sieve.passes(data):
            return True
        # Text in a code page could match where the sieve sees nothing. A file's last byte may be such a letter.
        return bool(self.code_pages) and not encodings.is_utf8(data + b"\n")

    def rules_out(self, file: IO[bytes], size: int) -> bool:
        """The quick test, for content that is at hand."""
        if size > BULKY_BYTES or self.query.encoding:
            return False
        data = file.read()
        return not (0 in data or data.startswith(MARKS) or self.passes(data))

    def examine(self, content: Content, check: Callable[[], None]) -> Outcome:
        outcome = Outcome()
        try:
            self._examine(content, outcome, check)
        except Unreadable as error:
            outcome.gap, outcome.cause = UNREADABLE, str(error)
        except MemoryError:
            outcome.gap, outcome.cause = UNREADABLE, "too large for memory"
        except TooLarge:
            outcome.reading, outcome.gap = None, LARGE
        return outcome

    def held_back(self, size: int, opaque: bool) -> str | None:
        """Why a file isn't read beyond what the baseline reads. `opaque` is true of binaries and archives."""
        if 0 < self.limits.max_filesize < size:
            return LARGE
        return (
            DEFERRED if opaque and size > BULKY_BYTES and self.limits.max_filesize and not self.limits.bulky else None
        )

    def _examine(self, content: Content, outcome: Outcome, check: Callable[[], None]) -> None:
        content.file.seek(0)
        head = content.file.read(READ_BYTES)
        codec = streams.archive_of(content.name, head)
        if self.query.unzip and not codec and content.name.endswith(streams.RG_ARCHIVES):
            known = content.name.endswith(tuple(streams.ARCHIVES))
            raise Unreadable("a broken archive" if known else "a codec that rf doesn't read")
        packed = bool(codec) and not self.query.unzip
        held_back = self.held_back(content.size, bool(codec) or (0 in head and not encodings.utf16_of(head)))
        how = Reading(("compressed",) * packed, codec=codec)
        if packed or held_back:
            # What the baseline reads is read, whatever the limits.
            ended = (content.visible or not held_back) and self._pass(
                content, PLAIN if packed else how, outcome, check, baseline_only=True
            )
            if outcome.reading or (packed and "compressed" in self.query.skip):
                return
            if held_back and (packed or not ended):
                outcome.gap = None if "binary" in self.query.skip and 0 in head and not codec else held_back
                return
        self._pass(content, how, outcome, check)
        if "encoding" not in self.query.skip:
            for encoding in self._other_encodings(content, how, outcome, check):
                self._pass(content, how._replace(encoding=encoding), outcome, check)

    def _limit(self, content: Content) -> int:
        return 0 if self.query.unzip and content.visible else self.limits.max_filesize

    def _other_encodings(
        self, content: Content, how: Reading, outcome: Outcome, check: Callable[[], None]
    ) -> Iterator[str]:
        def settled() -> bool:
            return outcome.reading is not None and not {"case", "binary"}.intersection(outcome.reading.filters)

        if settled():
            return
        read = _from_start(content.file, how, self._limit(content))
        head = read(READ_BYTES)
        utf16, marked, given = encodings.utf16_of(head), head[:2] in encodings.UTF16_MARKS, self.query.encoding
        if utf16 and (given == "none" if marked else given != utf16):
            yield utf16
        if given != "none" and (marked or (given and not utf16)) and not settled():
            yield "none"
        if self.code_pages and not marked and encodings.is_text(head) and _is_legacy(head, read, check):
            yield from (name for name in self.code_pages if name != given and not settled())

    def _pass(
        self, content: Content, how: Reading, outcome: Outcome, check: Callable[[], None], baseline_only: bool = False
    ) -> bool:
        """Tries each form of the pattern on one decoding. False if it stopped at a NUL."""
        content.file.seek(0)
        # After a UTF-16 mark the NULs belong to the encoding, and only plain text that was appended counts.
        appended = how.encoding == "none" and content.file.read(2) in encodings.UTF16_MARKS
        accept = _is_appended if appended else _is_clean if how.encoding in encodings.CODE_PAGES else None
        untried = {EXACT: self.pattern.exact} if baseline_only else dict(self.pattern.finders)
        nul_is_final = baseline_only or ("binary" in self.query.skip and not appended)
        undecided = False
        source = read_blocks(self.pattern, content.file, how, self._limit(content), check)
        for block in source:
            if block.binary and nul_is_final and not content.nul:
                return False
            in_pieces = bool(block.cut) or block.resumed
            passes = self.sieve.passes(block.data)
            undecided |= in_pieces and (passes or not self.sieve.overlap)
            splits = content.nul == "--binary" and block.binary and not self.pattern.spans_lines
            if not passes and not splits:
                continue
            outcome.near = True
            for variant, finder in list(untried.items()):
                split = splits and find_in(finder, block, block.data.replace(b"\0", b"\n")) is not None
                span = None if split else self._accepted(finder, block, accept)
                if not split and not span:
                    continue
                past_nul = not split and content.nul != "-a" and self._behind_nul(content, block, span)
                if past_nul and nul_is_final:
                    continue
                del untried[variant]
                names = {*how.filters, *variant.filters, *["binary"] * (past_nul and not appended)}
                filters = tuple(sorted(names | ({"encoding"} if how.encoding else set()), key=ORDER.index))
                reading = Reading(filters, variant, how.codec, how.encoding, past_nul, split)
                if outcome.reading is None or reading.rank < outcome.reading.rank:
                    outcome.reading = reading
                if variant == EXACT:
                    break
            if EXACT not in untried:
                if how.codec:  # an archive is read to its end, to learn whether it is whole and within the limit
                    for _ in source:
                        pass
                return True
        if undecided and tree.longest(self.pattern.exact.tree) > PIECE_OVERLAP - 2 * EDGE:
            raise Unreadable(f"a line over {LINE_BYTES // MIB} MiB, too long for this pattern")
        return True

    def _behind_nul(self, content: Content, block: Block, span: Span | None) -> bool:
        if not self.pattern.spans_lines:
            return block.binary
        if content.nul or span is None:
            return False
        start, end = line_bounds(block.data, span[0], max(span[0], span[1] - 1))
        return block.binary or 0 in block.data[start:end]

    @staticmethod
    def _accepted(finder: Finder, block: Block, accept: Callable[[bytes, Span], bool] | None) -> Span | None:
        span = find_in(finder, block, block.data)
        while span and accept and not accept(block.data, span):
            span = find_in(finder, block, block.data, block.data.find(b"\n", span[1]) + 1 or len(block.data))
        return span


def _is_legacy(head: bytes, read: streams.Read, check: Callable[[], None]) -> bool:
    """Whether the whole file is neither UTF-8 nor binary."""
    import codecs

    decoder, valid, data = codecs.getincrementaldecoder("utf-8")(), True, head
    while True:
        check()
        if 0 in data:
            return False
        try:
            if valid:
                decoder.decode(data, not data)
        except UnicodeDecodeError:
            valid = False
        if not data:
            return not valid
        data = read(READ_BYTES)


def _is_clean(data: bytes, span: Span) -> bool:
    """A line that doesn't decode is in some other code page, and decoders differ in how they go on after it."""
    start, end = line_bounds(data, *span)
    return REPLACEMENT not in data[start:end].removesuffix(REPLACEMENT)


def _is_appended(data: bytes, span: Span) -> bool:
    """Whether the match is in a run of plain text, and not in the bytes that happen to spell UTF-16 characters."""
    start = max(data.rfind(b"\0", 0, span[0]), data.rfind(b"\n", 0, span[0]), 1) + 1
    run = data[start : span[1]] + data[span[1] : span[1] + 256].partition(b"\0")[0].partition(b"\n")[0]
    return span[1] > span[0] >= 2 and len(run) >= 3 and 0 not in run and encodings.is_utf8(run)
