"""A long list of plain words, on Aho-Corasick. A regex of them is slow to build, and far slower in any letter case."""

from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, product
from unicodedata import normalize

from ahocorasick_rs import BytesAhoCorasick

from rf.core.findings import EXACT, Span, Variant
from rf.core.request import Query
from rf.match.matcher import Finder, Matcher, Prefilter
from rf.match.pattern import FORMS
from rf.match.regex import Engine
from rf.match.regex.tree import Look

# The library gives all matches in a text at once, so it gets the text in windows that grow.
FIRST_WINDOW, LAST_WINDOW = 256, 64 * 1024
CHAR_BYTES = 4
FOLD_TO_ASCII = ("\u212a".encode(), "\u017f".encode())  # the Kelvin sign and the long s
# The library moves the states that end a word to the front, in time that is the square of their number, divided by the
# number of other states before them. A list such as w1 to w100000 has no others, so a first word supplies them.
FILLER = b"\n" + b"\xff" * 2000


class _Folds(dict[int, str]):
    """Unicode's simple case folding, for `str.translate`."""

    def __missing__(self, point: int) -> str:
        char = chr(point)
        self[point] = next((each for each in (char.casefold(), char.lower()) if len(each) == 1), char)
        return self[point]


FOLDS = _Folds()


class WordList(Matcher):
    def __init__(self, query: Query, words: list[str], engine: Engine) -> None:
        self.query, self.engine = query, engine
        characters = "".join(words)
        self.foreign = frozenset(char for char in set(characters) if not char.isascii())
        folded = query.case == "insensitive" or (query.case == "smart" and not any(map(str.isupper, set(characters))))
        cases = not folded and query.case != "sensitive" and "case" not in query.skip
        crlfs = query.boundary == "line" and not query.crlf and "crlf" not in query.skip
        forms = FORMS if self.foreign and "normalization" not in query.skip else ()
        respelled = {form: [normalize(form, word) for word in words] for form in forms}
        spellings = {None: words} | {form: each for form, each in respelled.items() if each != words}
        variants = map(Variant._make, product({False, cases}, {False, crlfs}, spellings))
        self.forms = {
            variant: WordFinder(spellings[variant.form], folded or variant.case, _edges(query, variant), engine)
            for variant in sorted(variants, key=lambda each: (each.case, len(each.filters), each.form or ""))
        }
        self.loosest = WordFinder([word for each in spellings.values() for word in each], folded or cases, None, engine)

    def finders(self, name: str, optional: bool = False) -> dict[Variant, "WordFinder"]:
        return self.forms

    def prefilter(self, hint_literals: tuple[str, ...] = ()) -> Prefilter:
        """Such a list gets no hints."""
        return Prefilter(lambda data: self.loosest.find(data) is not None, self.forms[EXACT].reach)


def _edges(query: Query, variant: Variant) -> tuple[Look, Look] | None:
    if query.boundary == "word":
        return Look(r"\b{start-half}"), Look(r"\b{end-half}")
    if query.boundary == "line":
        return Look("^", crlf=query.crlf or variant.crlf), Look("$", crlf=query.crlf or variant.crlf)
    return None


class WordFinder(Finder):
    can_be_empty = False

    def __init__(self, words: list[str], fold: bool, edges: tuple[Look, Look] | None, engine: Engine) -> None:
        self.words = words
        self.fold = fold
        self.edges = [engine.compile_tree(look) for look in edges or ()]
        self.has_assertions = bool(edges)
        self.longest = self.reach = CHAR_BYTES * max(map(len, words))
        self.ascii = all(map(str.isascii, words))

    @cached_property
    def automaton(self) -> BytesAhoCorasick:
        text = "\n".join(self.words)
        return BytesAhoCorasick([FILLER, *(text.translate(FOLDS) if self.fold else text).encode().split(b"\n")])

    def find(self, data: bytes, start: int = 0) -> Span | None:
        return next(self.occurrences(data, start, len(data)), None)

    def occurrences(self, data: bytes, start: int, end: int) -> Iterator[Span]:
        """As with a regex, the leftmost match wins, and of those the word that is listed first."""
        at, size = start, FIRST_WINDOW
        while at < end:
            for first, _, last in sorted(self._matches(data[at : min(end, at + size + self.reach)])):
                if first < size and at + first >= start and self._has_edges(data, at + first, at + last):
                    yield at + first, at + last
                    start = at + last
            at, size = at + size, min(4 * size, LAST_WINDOW)

    def _matches(self, window: bytes) -> list[tuple[int, int, int]]:
        """Each one's start, word and end. Word 0 is the filler."""
        text = None
        if self.fold and (window.isascii() or (self.ascii and not any(each in window for each in FOLD_TO_ASCII))):
            window = window.lower()
        elif self.fold:
            text = window.decode(errors="surrogateescape")
            window = text.translate(FOLDS).encode(errors="surrogateescape")
        found = [each for each in self.automaton.find_matches_as_indexes(window, overlapping=True) if each[0] > 0]
        if found and text is not None and any(_size(char) != _size(FOLDS[ord(char)]) for char in set(text)):
            offsets = dict(zip(_offsets(text.translate(FOLDS)), _offsets(text), strict=True))
            return [(offsets[first], word, offsets[last]) for word, first, last in found]
        return [(first, word, last) for word, first, last in found]

    def _has_edges(self, data: bytes, *places: int) -> bool:
        for edge, at in zip(self.edges, places, strict=False):
            low = max(0, at - CHAR_BYTES)
            around = data[low : at + CHAR_BYTES]
            found = edge.search(around, at - low, len(around))
            if not found or found.span()[0] != at - low:
                return False
        return True


def _size(char: str) -> int:
    return len(char.encode(errors="surrogateescape"))


def _offsets(text: str) -> Iterator[int]:
    return accumulate(map(_size, text), initial=0)
