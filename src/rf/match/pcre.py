"""-P: the pattern on PCRE2, set up as rg sets it up. It backtracks, so it runs only in workers."""

import contextlib
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import product
from typing import Any

import pcre2
from pcre2 import _cy

from rf.core.failure import Unreadable
from rf.core.findings import EXACT, Span, Variant
from rf.core.request import Query
from rf.match import pcre_syntax
from rf.match.matcher import Finder, Matcher, Prefilter
from rf.match.pattern import FORMS, escape, respelled, with_crlf_breaks
from rf.match.prefilter import prefilter_of
from rf.match.regex import Engine
from rf.match.regex.tree import STRONG_NEEDLE, PatternError, any_of, strength

# From pcre2.h. The binding's own `compile` drops the first, and sets the second, which breaks \x{...}.
MATCH_INVALID_UTF, ALT_BSUX = 0x04000000, 0x2
WRAPPERS = {"": "{}", "word": r"(?<!\w)(?:{})(?!\w)", "line": "(?m:^)(?:{})(?m:$)"}


class Pcre(Matcher):
    def __init__(self, query: Query, engine: Engine) -> None:
        """Raises PatternError."""
        self.query, self.engine = query, engine
        self.whole_file = query.multiline
        text = "".join(map(escape, query.patterns) if query.fixed else query.patterns)
        self.foreign = frozenset(char for char in text if not char.isascii())
        folded = query.case == "insensitive" or (query.case == "smart" and not pcre_syntax.has_capital(text))
        cases = not folded and query.case != "sensitive" and "case" not in query.skip
        anchored = query.boundary == "line" or any(anchor in text for anchor in ("$", r"\z", r"\Z"))
        crlf_query = with_crlf_breaks(query)
        crlfs = ((anchored and not query.crlf) or crlf_query != query) and "crlf" not in query.skip
        forms = FORMS if self.foreign and "normalization" not in query.skip else ()
        spellings = {form: respelled(query, form) for form in (None, *forms)}
        self.forms: dict[Variant, PcreFinder] = {}
        variants = map(Variant._make, product({False, cases}, {False, crlfs}, spellings))
        for variant in sorted(variants, key=lambda each: (each.case, len(each.filters), each.form or "")):
            if variant.form and spellings[variant.form] == query.patterns:
                continue
            spelled = crlf_query if variant.crlf else query
            form = spelled._replace(patterns=respelled(spelled, variant.form), crlf=query.crlf or variant.crlf)
            try:
                self.forms[variant] = PcreFinder(form, folded or variant.case, engine)
            except PatternError:
                if variant == EXACT:
                    raise
        self.has_classes = any(part in text for part in (".", "[", r"\w", r"\W", r"\S", r"\D", r"\p", r"\P", r"\X"))
        if all(strength(finder.needles) >= STRONG_NEEDLE for finder in self.forms.values()):
            self.needles = frozenset().union(*(finder.needles for finder in self.forms.values()))

    def finders(self, name: str, optional: bool = False) -> dict[Variant, "PcreFinder"]:
        return self.forms

    def prefilter(self, hint_literals: tuple[str, ...] = ()) -> Prefilter:
        if not all(finder.needles for finder in self.forms.values()):
            return Prefilter(bool)
        needles = [any_of(finder.needles, fold=True) for finder in self.forms.values()]
        return prefilter_of(needles, hint_literals, self.engine)


class PcreFinder(Finder):
    """As in rg, each line is matched alone unless -U is given, so that no look-around sees past it."""

    def __init__(self, query: Query, fold: bool, engine: Engine) -> None:
        self.engine = engine
        self.multiline = query.multiline
        self.crlf = query.crlf
        either = "|".join(f"(?:{escape(each) if query.fixed else each})" for each in query.patterns) or "(?!)"
        self.source = ("(*ANYCRLF)" if query.crlf else "(*LF)") + WRAPPERS[query.boundary].format(either)
        self.options = int(pcre2.UNICODE | pcre2.MULTILINE) | MATCH_INVALID_UTF
        if fold:
            self.options |= int(pcre2.IGNORECASE)
        if query.multiline and query.dotall:
            self.options |= int(pcre2.DOTALL)
        self.regex = self._compiled()
        with contextlib.suppress(pcre2.LibraryError):  # not every platform allows it
            self.regex.jit_compile()
        self.needles = pcre_syntax.needles(either)

    def _compiled(self) -> Any:
        try:
            code = _cy.compile(self.source.encode(), self.options, ALT_BSUX)
        except pcre2.LibraryError as error:
            raise PatternError(str(error).rpartition("; ")[2]) from None
        return pcre2.Pattern(code, self.source.encode(), self.options, False, None)

    @cached_property
    def _interpreted(self) -> Any:
        return self._compiled()

    @cached_property
    def _next_candidate(self) -> Callable[[bytes, int], int]:
        """Gives an offset on the next line that is worth trying, or -1."""

        if not self.needles:
            return lambda data, start: start
        needle = self.engine.compile_tree(any_of(self.needles, fold=True))
        return lambda data, start: found.span()[0] if (found := needle.search(data, start, len(data))) else -1

    def _search(self, subject: bytes, start: int) -> Any:
        try:
            try:
                return self.regex.search(subject, start)
            except pcre2.LibraryError as error:
                if "JIT stack" not in str(error):
                    raise
                return self._interpreted.search(subject, start)  # the binding can't give the JIT a larger stack
        except pcre2.LibraryError as error:
            raise Unreadable(f"PCRE2 gave up: {error}") from None

    def matches(self, data: bytes, start: int, end: int) -> Iterator[tuple[int, Any]]:
        """Each match, with the offset of the text that it was found in."""
        if self.multiline:
            yield from ((0, found) for found in self._within(data, start) if found.start() <= end)
            return
        while start <= end and start < len(data):
            low = data.rfind(b"\n", 0, start) + 1
            high = data.find(b"\n", start)
            line = data[low:] if high < 0 else data[low:high]
            if self.crlf and high >= 0:
                line = line.removesuffix(b"\r")
            for found in self._within(line, start - low):
                yield low, found
            start = self._next_candidate(data, high + 1) if 0 <= high < end else -1
            if start < 0:
                return
            start = data.rfind(b"\n", 0, start) + 1

    def _within(self, subject: bytes, start: int) -> Iterator[Any]:
        while start <= len(subject) and (found := self._search(subject, start)):
            yield found
            first, last = found.span()
            start = max(last, start + 1) if last > first else last + 1

    def find(self, data: bytes, start: int = 0) -> Span | None:
        span = next(self.occurrences(data, start, len(data)), None)
        # What follows the last line end is no line.
        return None if span and span[0] == len(data) and data[-1:] in (b"\n", b"") else span

    def occurrences(self, data: bytes, start: int, end: int) -> Iterator[Span]:
        for offset, found in self.matches(data, start, end):
            first, last = found.span()
            yield offset + first, offset + last
