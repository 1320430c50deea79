"""Tries a matcher on each decoding of one text, and keeps the best in which it matches."""

from typing import IO

from rf.core.findings import Nodes, ReadAs
from rf.core.limits import BULKY_BYTES, READ_BYTES
from rf.core.request import Request
from rf.files.formats import code_pages, encodings, table
from rf.files.formats.decodings import DECODINGS, Decoding, Sought
from rf.files.formats.sample import Sample
from rf.files.formats.shapes import Part
from rf.match.encoded import OVERLAP
from rf.search.matchers import matcher_of
from rf.search.passes import Content, Outcome, Pass, Quest, encoded_needles, rank

FIRST_JAPANESE = "\u3000"
ESCAPE = 0x1B


class TextReader:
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
            in_any_code_page=encoded.in_any_code_page,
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
