"""Tries a matcher on each reading of one file, and keeps the best in which it matches."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from typing import IO

from rf.core.failure import Damaged, NotDecoded, TooLarge, Unreadable
from rf.core.findings import PLAIN, Nodes, ReadAs
from rf.core.limits import BULKY_BYTES, READ_BYTES
from rf.core.request import Request
from rf.files.formats import code_pages, compressed, encodings, streams, table, tar, unopened
from rf.files.formats.decodings import DECODINGS, Decoding, Sought
from rf.files.formats.sample import Sample
from rf.files.formats.shapes import Part, as_it_stands, in_memory
from rf.files.formats.streams import Block
from rf.match.encoded import OVERLAP
from rf.match.matcher import Finder, Matcher
from rf.search.matchers import matcher_of
from rf.search.passes import (
    DAMAGED,
    DEFERRED,
    LARGE,
    THIRD_PARTY,
    UNREADABLE,
    Content,
    Outcome,
    Pass,
    Quest,
    encoded_needles,
    rank,
    read_blocks,
)

FIRST_JAPANESE = "\u3000"
ESCAPE = 0x1B


def shown_blocks(
    matcher: Matcher, finder: Finder, part: Part, how: ReadAs, check: Callable[[], None]
) -> Iterator[Block]:
    """The blocks as an answer counts and shows them. They end where the text is damaged."""

    is_undecoded = not (how.encoding or matcher.query.encoding or matcher.has_bytes)
    with suppress(Unreadable):
        for number, block in enumerate(read_blocks(matcher, part, how, check)):
            if number == 0 and not block.cut:
                # To rg such a file is one line, so a match may also span several of its CR lines.
                lines = streams.by_cr_lines(block.data)
                if lines != block.data and finder.find(lines):
                    block = block._replace(data=lines)
            if is_undecoded and not block.binary:
                block = block._replace(code_page=cache(partial(code_pages.to_show, block.data)))
            yield block


def _names_of(container: str) -> list[str]:
    return [table.NAMES[container].name] if container in table.NAMES else []


class Reader:
    def __init__(self, request: Request, hint_literals: tuple[str, ...] = ()) -> None:
        self.query = query = request.query
        self.limits = request.limits
        self.matcher = matcher = matcher_of(request)
        self.prefilter = matcher.prefilter(hint_literals)
        self.quest = Quest(matcher, self.prefilter, is_limited=bool(self.limits.max_filesize))
        self.decodes = "encoding" not in query.skip
        encoded = encoded_needles(matcher)
        self.sought = Sought(
            given=query.encoding,
            foreign=matcher.foreign,
            has_classes=matcher.has_classes,
            has_bytes=matcher.has_bytes,
            spelled=encoded.in_codec if matcher.needles else None,
            in_utf16=encoded.in_utf16,
            overlap=OVERLAP,
        )
        self.may_be_japanese = any(char >= FIRST_JAPANESE for char in matcher.foreign)
        # Where the prefilter is made of ASCII literals, it sees them in any code page.
        is_blind = matcher.foreign or (matcher.has_classes and not self.prefilter.overlap)
        # Whether plain bytes, with no mark and no NUL, could match in any reading.
        self.passes = self._passes_foreign if is_blind and self.decodes else self.prefilter.passes

    def _passes_foreign(self, data: bytes) -> bool:
        if data.isascii():
            if self.may_be_japanese and ESCAPE in data and code_pages.KANJI_ESCAPE in data:
                return True
            return not self.prefilter.needs_non_ascii and self.prefilter.passes(data)
        # Text in a code page could match where the prefilter sees nothing. A file's last byte may be such a letter.
        return self.prefilter.passes(data) or not encodings.is_utf8(data + b"\n")

    def passes_binary(self, data: bytes) -> bool:
        return self.prefilter.passes(data) or (self.decodes and self.sought.in_utf16(data))

    def rules_out(self, file: IO[bytes], size: int) -> bool:
        """The quick test, for content that is at hand."""
        return size <= BULKY_BYTES and self._rules_out(file.read())

    def _rules_out(self, data: bytes) -> bool:
        if self.query.encoding or table.is_marked(data):
            return False
        if 0 not in data:
            return not self.passes(data)
        return bool(self.prefilter.overlap) and not (self.passes_binary(data) or encodings.wide_of(data[:READ_BYTES]))

    def held_back(self, size: int, opaque: bool) -> str | None:
        """Why a file isn't read beyond what plain rg reads. `opaque` is true of binaries and containers."""
        if 0 < self.limits.max_filesize < size:
            return LARGE
        return DEFERRED if opaque and size > BULKY_BYTES and self._defers else None

    @property
    def _defers(self) -> bool:
        return bool(self.limits.max_filesize) and not self.limits.bulky

    def examine(self, content: Content) -> Outcome:
        outcome = Outcome()
        try:
            with outcome.noting_faults():
                self._examine(content, outcome)
        except MemoryError:
            outcome.unread, outcome.cause = UNREADABLE, "too large for memory"
        except TooLarge:
            outcome.read_as, outcome.unread, outcome.cause = None, LARGE, ""
        return outcome

    def _examine(self, content: Content, outcome: Outcome) -> None:
        content.file.seek(0)
        head = content.file.read(READ_BYTES)
        container = table.container_of(content.name, head)
        if self.query.unzip and not container and content.name.endswith(compressed.RG_SUFFIXES):
            known = any(content.name.endswith(row.suffixes) for row in table.CONTAINERS.values())
            raise Damaged if known else Unreadable("a codec that rf doesn't read")
        row = table.CONTAINERS.get(container or "")
        if row and row.has_members and row.filter in self.query.skip:
            container = None
        if not container or (self.query.unzip and table.rg_unpacks(content.name, container)):
            self._examine_text(content, head, container, outcome)
            if label := unopened.format_of(content.name, head):
                raise NotDecoded(label)
            self._look_into_tar(content, as_it_stands(content.file), head, outcome)
        else:
            self._examine_container(content, head, container, outcome)

    def _examine_text(self, content: Content, head: bytes, container: str | None, outcome: Outcome) -> None:
        """For a file that rg reads in the same way, though perhaps not as far."""
        how = ReadAs(container=container)
        is_binary = 0 in head and not container
        if held_back := self.held_back(content.size, bool(container) or (is_binary and not encodings.wide_of(head))):
            # What plain rg reads is read, whatever the limits.
            ended = content.visible and self._as_rg_does(content, how, outcome)
            if outcome.read_as:
                return
            if not ended:
                outcome.unread = None if is_binary and "binary" in self.query.skip else held_back
                return
        limit = 0 if content.visible else self.limits.max_filesize
        self._examine_parts(content, table.parts_of(content.file, container, limit), how, outcome)

    def _examine_container(self, content: Content, head: bytes, container: str, outcome: Outcome) -> None:
        row, held_back = table.CONTAINERS[container], self.held_back(content.size, True)
        takes_raw = self.matcher.refusal(content.name) is None  # a syntax pattern is for the members alone
        if row.is_text:
            self._examine_text(content, head, None, outcome)
            if outcome.settled or outcome.unread:
                return
        elif takes_raw and (content.visible or not held_back):
            self._as_rg_does(content, PLAIN, outcome)
            if outcome.read_as:
                if row.has_members and held_back != LARGE:
                    self._show_by(content, [container, *_names_of(container)], outcome)
                return
        if row.filter in self.query.skip:
            return
        if held_back or (content.third_party and row.has_members and self._defers):
            outcome.unread = held_back or THIRD_PARTY
            return
        with outcome.noting_faults():
            self._examine_unpacked(content, container, outcome)
        # Raw bytes hold the names of members, and all there is of a file that only seemed to be compressed.
        is_doubtful = outcome.unread == DAMAGED and not content.name.endswith(row.suffixes)
        if not outcome.read_as and takes_raw and not row.is_text and (row.has_members or is_doubtful):
            self.examine_part(content, as_it_stands(content.file), PLAIN, outcome)
            if outcome.read_as and row.has_members:
                self._show_by(content, _names_of(container), outcome)

    def _show_by(self, content: Content, containers: list[str], outcome: Outcome) -> None:
        """For a match in a zip file's raw bytes, whose lines would be neither readable nor masked by member."""
        assert outcome.read_as
        for each in containers:
            inner = Outcome()
            with inner.noting_faults(), suppress(TooLarge):
                self._examine_unpacked(content, each, inner)
            if inner.unread and not outcome.unread:
                outcome.unread, outcome.cause = inner.unread, inner.cause
            if inner.read_as and inner.read_as.variant == outcome.read_as.variant and not inner.read_as.encoding:
                outcome.read_as = outcome.read_as._replace(container=each, split=False)
                return

    def _examine_unpacked(self, content: Content, container: str, outcome: Outcome) -> None:
        row = table.CONTAINERS[container]
        parts = table.parts_of(content.file, container, self.limits.max_filesize)
        content = content._replace(nul=self.query.nul) if row.has_members else content
        self._examine_parts(content, parts, ReadAs((row.filter,), container=container), outcome)

    def _examine_parts(self, content: Content, parts: Iterator[Part], how: ReadAs, outcome: Outcome) -> None:
        """All of them, to learn whether each can be read."""
        for part in parts:
            with outcome.noting_faults():
                if how.container:
                    self._examine_packed_part(content, part, how, outcome)
                else:
                    self.examine_part(content, part, how, outcome)

    def _examine_packed_part(self, content: Content, part: Part, how: ReadAs, outcome: Outcome) -> None:
        content.check()
        how = how._replace(member=part.member)
        try:
            head = streams.head_of(part.open())
        except Damaged:  # what precedes the damage may match
            self.examine_part(content, part, how, outcome)
            raise
        if len(head) < READ_BYTES:
            part = in_memory(part.member, head)
        if not outcome.settled and (len(head) == READ_BYTES or not self._rules_out(head)):
            self.examine_part(content, part, how, outcome)
        if label := table.unopened_within(part.member or "", head):
            raise NotDecoded(label)
        self._look_into_tar(content, part, head, outcome)

    def _look_into_tar(self, content: Content, part: Part, head: bytes, outcome: Outcome) -> None:
        if not tar.is_tar(head) or outcome.read_as or outcome.unread or "binary" in self.query.skip:
            return
        if label := tar.unopened_member(part, content.check):
            raise NotDecoded(label)

    def matching_parts(self, content: Content, read_as: ReadAs) -> Iterator[tuple[Part, ReadAs]]:
        """The texts of a file that was found to match. Each member may be in an encoding of its own."""
        container = read_as.container
        if not container or not table.CONTAINERS[container].has_members:
            yield next(table.parts_of(content.file, container, 0)), read_as
            return
        for part in table.parts_of(content.file, container, self.limits.max_filesize):
            outcome = Outcome()
            self._examine_parts(content, iter([part]), ReadAs(container=container), outcome)
            if outcome.read_as and outcome.read_as.variant.case == read_as.variant.case:
                yield part, outcome.read_as

    def _as_rg_does(self, content: Content, how: ReadAs, outcome: Outcome) -> bool:
        """False if it stopped at a NUL."""
        part = next(table.parts_of(content.file, how.container, 0))
        return Pass(self.quest, content, part, how, as_rg_does=True).run(outcome)

    def examine_part(self, content: Content, part: Part, how: ReadAs, outcome: Outcome) -> None:
        if part.member and self.matcher.refusal(part.member):
            return
        Pass(self.quest, content, part, how).run(outcome)
        if not self.decodes or outcome.settled:
            return
        sample = Sample(part, content.check)
        for decoding in DECODINGS:
            self._decode(content, sample, how, decoding, outcome)
            if outcome.settled:
                return

    def _decode(self, content: Content, sample: Sample, how: ReadAs, decoding: Decoding, outcome: Outcome) -> None:
        known = outcome.read_as
        if decoding.within == "binary":
            # This reading keeps the raw bytes, so it is news only where they don't match as well.
            if "binary" in self.query.skip or (known and not known.variant.case):
                return
            if self.query.nul != "text":
                how = how._replace(filters=(*how.filters, "binary"))
        found: dict[str, tuple[ReadAs, Nodes | None]] = {}
        for encoding in decoding.encodings(sample, self.sought):
            trial = Outcome()
            decoded = how._replace(encoding=encoding, within=decoding.within)
            Pass(self.quest, content, sample.part, decoded, decoding=decoding).run(trial)
            outcome.near = outcome.near or trial.near
            outcome.disguised = outcome.disguised or trial.disguised
            if trial.read_as and not (decoding.within == "binary" and known and trial.read_as.variant.case):
                found[encoding] = trial.read_as, trial.nodes
        if found:
            least = min(rank(read_as) for read_as, _ in found.values())
            best = [name for name, (read_as, _) in found.items() if rank(read_as) == least]
            if chosen := decoding.choose(sample, self.sought, best) if decoding.choose else best[0]:
                outcome.offer(*found[chosen])
