"""The extractor of pages and components, whose symbols are those of their scripts and styles."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from rf.symbols.bare_text import blanked, compiled
from rf.symbols.language import Language, Reading
from rf.symbols.structure import Entry, Structure
from rf.symbols.symbol import Meter, Span, span_at

_ATTRIBUTES = r"""(?:[^<>"']|"[^"]{0,500}+"|'[^']{0,500}+'){0,500}+"""
_ELEMENTS = (
    r"<(?:(?P<comment>!--(?s:.*?)(?:-->|\Z))"
    rf"|(?P<tag>(?i:script|style))(?=[\s>])(?P<attributes>{_ATTRIBUTES})(?<!/)>"
    r"(?P<code>(?s:.*?))(?:</(?i:(?P=tag))|\Z))"
)
_FRONT_MATTER = r"\A(?:\xef\xbb\xbf)?\s*+---(?P<code>(?s:.*?))^---"
_LANGUAGE_ATTRIBUTE = rb"""(?i)(?<![\w:-])(?:lang|type)\s*=\s*["']?(?:text/|application/)?([\w+/-]+)"""


class _Block(NamedTuple):
    span: Span
    language: Language | None  # None for a comment


class Page(Reading):
    def __init__(self, languages: Mapping[str, Language], data: bytes, meter: Meter) -> None:
        """`languages` are by an element's `lang` or `type`, or by its tag if it has neither."""
        self.languages = languages
        self.data = data
        self.meter = meter
        self._readings: dict[Language, Reading] = {}

    def around(self, offset: int) -> Structure | None:
        span = span_at(self._spans, offset) or self._later_on_line(offset)
        if span is None:
            return Structure([], [], [])
        language = self._blocks[span]
        return self._reading(language).around(max(offset, span[0])) if language else Structure([], [span], [])

    def _later_on_line(self, offset: int) -> Span | None:
        """Code may start right after its tag."""
        index = bisect_left(self._spans, (offset,))
        span = self._spans[index] if index < len(self._spans) else None
        return span if span and self.data.find(b"\n", offset, span[0] + 1) < 0 else None

    def entries(self) -> list[Entry]:
        languages = dict.fromkeys(filter(None, self._blocks.values()))
        entries = [entry for language in languages for entry in self._reading(language).entries()]
        return sorted(entries, key=lambda entry: (entry.span[0], -entry.span[1]))

    def blocks(self, start: int = 0) -> Iterator[_Block]:
        for found in compiled(_ELEMENTS).finditer(self.data, start):
            if found["comment"]:
                yield _Block(found.span(), None)
            elif found["code"].strip() and (language := self._language_of(found["tag"], found["attributes"])):
                yield _Block(found.span("code"), language)

    def _language_of(self, tag: bytes, attributes: bytes) -> Language | None:
        named = re.search(_LANGUAGE_ATTRIBUTE, attributes)
        return self.languages.get((named[1] if named else tag).decode().lower())

    @cached_property
    def _blocks(self) -> dict[Span, Language | None]:
        return dict(self.blocks())

    @cached_property
    def _spans(self) -> list[Span]:
        return list(self._blocks)

    def _reading(self, language: Language) -> Reading:
        """Of a copy in which all else is blank, so that offsets and lines are the file's own."""
        if language not in self._readings:
            pieces, last = [], 0
            for (start, end), each in self._blocks.items():
                if each is language:
                    pieces += [blanked(self.data[last:start]), self.data[start:end]]
                    last = end
            self._readings[language] = language.extractor(b"".join(pieces) + blanked(self.data[last:]), self.meter)
        return self._readings[language]


class PageWithFrontMatter(Page):
    def blocks(self, start: int = 0) -> Iterator[_Block]:
        if found := compiled(_FRONT_MATTER).match(self.data):
            yield _Block(found.span("code"), self.languages["script"])
        yield from super().blocks(found.end() if found else start)
