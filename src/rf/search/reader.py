"""Tries a matcher on each reading of one file, and keeps the best in which it matches."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache, partial

from rf.core.failure import Damaged, NotDecoded, TooLarge, Unreadable
from rf.core.findings import PLAIN, ReadAs
from rf.core.limits import BULKY_BYTES, READ_BYTES
from rf.files.formats import code_pages, compressed, encodings, streams, table, unopened
from rf.files.formats.shapes import Format, Part, as_it_stands, in_memory, until_damage
from rf.files.formats.streams import Block
from rf.match.matcher import Finder, Matcher
from rf.search.passes import DAMAGED, DEFERRED, LARGE, THIRD_PARTY, UNREADABLE, Content, Outcome, Pass, read_blocks
from rf.search.text_reader import TextReader

_code_page_of = lru_cache(maxsize=1)(code_pages.to_show)  # each of a block's lines may ask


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
                block = block._replace(code_page=partial(_code_page_of, block.data))
            yield block


class Reader(TextReader):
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

    def matching_parts(self, content: Content, read_as: ReadAs) -> Iterator[tuple[Part, ReadAs]]:
        """The texts of a file that was found to match. Each member may be in an encoding of its own."""
        row = table.CONTAINERS.get(read_as.container or "")
        if not row or not row.has_members:
            yield _sole_part(content, read_as.container, 0, Outcome()), read_as
            return
        # The search has named what is unread, and has held a tar to the limit if rg doesn't read it whole.
        with suppress(Unreadable):
            for part in row.parts(content.file, 0 if row.is_transparent else self.limits.max_filesize):
                outcome = Outcome()
                self._examine_parts(content, iter([part]), ReadAs(container=row.name), outcome)
                if outcome.read_as and outcome.read_as.variant.case == read_as.variant.case:
                    yield until_damage(part, outcome.note), outcome.read_as

    def _examine(self, content: Content, outcome: Outcome) -> None:
        content.file.seek(0)
        head = content.file.read(READ_BYTES)
        row = table.format_of(content.file, content.name)
        if row is None:
            self._examine_unpackaged(content, head, outcome)
        elif self._rg_unpacks(content, row):
            self._examine_text(content, head, row.name, outcome)
        elif row.is_text:
            self._examine_text(content, head, None, outcome)
            if not outcome.settled and not outcome.unread and row.filter not in self.query.skip:
                self._examine_inside(content, row, self.limits.max_filesize, outcome)
        else:
            self._examine_container(content, row, outcome)
            if row.names and outcome.read_as and outcome.read_as.container != row.name:
                outcome.read_as = outcome.read_as._replace(is_archive=True)

    def _rg_unpacks(self, content: Content, row: Format | None) -> bool:
        return row is not None and self.query.unzip and table.rg_unpacks(content.name, row.name)

    def _examine_unpackaged(self, content: Content, head: bytes, outcome: Outcome) -> None:
        if self.query.unzip and content.name.endswith(compressed.RG_SUFFIXES):
            is_known = any(content.name.endswith(row.suffixes) for row in table.FORMATS)
            raise Damaged if is_known else Unreadable("a codec that rf doesn't read")
        self._examine_text(content, head, None, outcome)
        if label := unopened.format_of(content.name, head):
            raise NotDecoded(label)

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

    def _examine_container(self, content: Content, row: Format, outcome: Outcome) -> None:
        limit = self.limits.max_filesize
        takes_raw = self.matcher.refusal(content.name) is None  # a syntax pattern is for the members alone
        if takes_raw and (content.visible or not self.held_back(content.size, True)):
            seen = ReadAs(container=row.codec.name) if row.codec and self._rg_unpacks(content, row.codec) else PLAIN
            ended = self._as_rg_does(content, seen, outcome)
            if ended and content.visible and row.is_transparent and (seen.container or not row.codec):
                limit = 0  # rg has read all of its members, and what plain rg reads is read
            if outcome.read_as:
                self._show_unpacked(content, row, limit, outcome)
                return
        if (row.codec or not row.has_members) and "compressed" in self.query.skip:
            return
        if row.filter not in self.query.skip:
            self._examine_inside(content, row, limit, outcome)
        elif "binary" not in self.query.skip and limit:
            outcome.unread = self.held_back(content.size, True)
        if takes_raw and not outcome.read_as and outcome.unread not in (LARGE, DEFERRED, THIRD_PARTY):
            self._examine_raw(content, row, limit, outcome)

    def _examine_inside(self, content: Content, row: Format, limit: int, outcome: Outcome) -> None:
        if limit and (held_back := self.held_back(content.size, True)):
            outcome.unread = held_back
        elif content.third_party and row.has_members and self._defers:
            outcome.unread = THIRD_PARTY
        else:
            self._examine_unpacked(content, row, limit, outcome)

    def _examine_raw(self, content: Content, row: Format, limit: int, outcome: Outcome) -> None:
        """Raw bytes hold the names of members, and all there is of a file that only seemed to be compressed."""
        is_doubtful = outcome.unread == DAMAGED and not content.name.endswith(row.suffixes)
        if not row.has_members and not is_doubtful:
            return
        how = PLAIN
        if row.codec:
            how = ReadAs(() if self._rg_unpacks(content, row.codec) else ("compressed",), container=row.codec.name)
        self.examine_part(content, _sole_part(content, how.container, limit, outcome), how, outcome)
        if not outcome.read_as:
            return
        views = [row, table.NAMES.get(row.name)] if row.filter in self.query.skip else [table.NAMES.get(row.name)]
        if not self._show_by(content, views, limit, outcome) and row.is_transparent and outcome.unread:
            outcome.read_as = None  # it may lie in a nested or damaged member, which has no name to be masked by

    def _show_unpacked(self, content: Content, row: Format, limit: int, outcome: Outcome) -> None:
        """For a file that rg lists by its raw bytes, whose lines would be neither readable nor masked by member."""
        try:
            if 0 < limit < content.size:
                raise TooLarge
            self._show_by(content, [row, table.NAMES.get(row.name)], limit, outcome)
        except TooLarge:
            if row.codec or not row.has_members:  # the row stays, and its lines say nothing of the content
                raise Unreadable("it unpacks past --max-filesize") from None
            outcome.unread = LARGE

    def _show_by(self, content: Content, views: list[Format | None], limit: int, outcome: Outcome) -> bool:
        """Has a match in raw bytes shown by the first of these in which the same form of the pattern matches."""
        raw = outcome.read_as
        assert raw
        for view in filter(None, views):
            inner = Outcome()
            self._examine_unpacked(content, view, limit, inner)
            if inner.unread and not outcome.unread:
                outcome.unread, outcome.cause = inner.unread, inner.cause
            if inner.read_as and inner.read_as.variant.case == raw.variant.case:
                # The row keeps its filters. Members are each decoded again when they are shown.
                shown = raw._replace(container=view.name, split=False) if view.has_members else inner.read_as
                outcome.read_as = shown._replace(filters=raw.filters, past_nul=raw.past_nul)
                return True
        return False

    def _examine_unpacked(self, content: Content, row: Format, limit: int, outcome: Outcome) -> None:
        content = content._replace(nul=self.query.nul) if row.has_members else content
        with outcome.noting_faults():
            how = ReadAs((row.filter,), container=row.name)
            self._examine_parts(content, row.parts(content.file, limit), how, outcome)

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
        how, part = how._replace(member=part.member), until_damage(part, outcome.note)
        head = streams.head_of(part.open())
        is_whole = len(head) < READ_BYTES
        if is_whole:
            part = in_memory(part.member, head)
        inner = table.CONTAINERS.get(table.container_of(part.member or "", head) or "")
        would_leak = inner is not None and inner.is_transparent
        if not outcome.settled and not would_leak and not (is_whole and self._rules_out(head)):
            self.examine_part(content, part, how, outcome)
        if label := table.unopened_within(part.member or "", head):
            raise NotDecoded(label)

    def _as_rg_does(self, content: Content, how: ReadAs, outcome: Outcome) -> bool:
        """False if it stopped at a NUL."""
        part = _sole_part(content, how.container, 0 if content.visible else self.limits.max_filesize, outcome)
        return Pass(self.quest, content, part, how, as_rg_does=True).run(outcome)


def _sole_part(content: Content, container: str | None, limit: int, outcome: Outcome) -> Part:
    """The file as it stands, or all that it unpacks to."""
    if container is None:
        return as_it_stands(content.file)
    return until_damage(next(table.parts_of(content.file, container, limit)), outcome.note)
