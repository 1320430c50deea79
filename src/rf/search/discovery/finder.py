"""Finds a question's terms in a text, where a word or a part of an identifier begins."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick

from rf.match.regex import Engine
from rf.match.regex.parse import parse
from rf.search.discovery.question import Question, Term, stem_of
from rf.search.discovery.vocabulary import ABBREVIATIONS

# What a word in the text counts for: another form of the term, or its abbreviation or a longer word that it begins.
SAME, RELATED = 1.0, 0.25
SHORTEST_PREFIX = 4  # `log` begins too many words that have nothing to do with it
SHORTEST_IN_COMPOUND = 5
RUNS_KEPT = 1 << 16
PAIR_GAP = 2  # bytes between two words that stand side by side

WORD_START = re.compile(rb"(?<![A-Za-z])|(?<=[a-z])[A-Z]|[A-Z][a-z]")
REST_OF_WORD = re.compile(rb"(?<=[a-z])[a-z]*|(?:[A-Z](?![a-z]))*")

Place = tuple[int, int, int, float]  # start, end, term and strength, as a tuple for speed
Pair = tuple[int, int]  # of terms


class Needle(NamedTuple):
    text: str
    term: int
    stem: str  # of the words that it is to find
    strength: float = SAME


class Finder:
    def __init__(self, question: Question, engine: Engine) -> None:
        self.question = question
        self._needles = [needle for at, term in enumerate(question.terms) for needle in _needles(at, term)]
        self._automaton = BytesAhoCorasick([needle.text.encode() for needle in self._needles])
        self._kinds = [question.terms[needle.term].kind for needle in self._needles]
        self._strength = cache(self._strength_of)
        self._runs = engine.compile_tree(parse(_pattern_of_runs(self._needles), "i", within_line=False).tree)
        self._read_run = lru_cache(maxsize=RUNS_KEPT)(self._places_and_pairs)

    def count(self, text: bytes) -> tuple[list[float], frozenset[Pair]]:
        """The count of each term, and the pairs. Code repeats itself, so each run of words is looked into once."""
        text = b" " + text  # each run is taken with the byte before it, which tells whether a word begins there
        spans = (found.span() for found in self._runs.finditer(text, 0, len(text)))
        counts, pairs = [0.0] * len(self.question.terms), set[Pair]()
        for run, times in Counter(text[start - 1 : end] for start, end in spans).items():
            places, its_pairs = self._read_run(run)
            pairs |= its_pairs
            for _, _, term, strength in places:
                counts[term] += times * strength
        return counts, frozenset(pairs)

    def _places_and_pairs(self, run: bytes) -> tuple[list[Place], frozenset[Pair]]:
        places = self.places(run)
        return places, self._pairs(places)

    def places(self, text: bytes) -> list[Place]:
        """In the order of the text."""
        lowered, places = text.lower(), []
        for index, start, end in self._automaton.find_matches_as_indexes(lowered, overlapping=True):
            kind, term = self._kinds[index], self._needles[index].term
            if kind == "foreign":
                places.append((start, end, term, SAME))
            elif kind == "number":
                if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
                    places.append((start, end, term, SAME))
            elif WORD_START.match(text, start):
                rest = REST_OF_WORD.match(text, end)
                end = rest.end() if rest else end
                if strength := self._strength(index, lowered[start:end]):
                    places.append((start, end, term, strength))
        return places

    def _strength_of(self, index: int, word: bytes) -> float:
        needle = self._needles[index]
        if self._kinds[index] == "identifier":
            return SAME if word.decode() in (needle.text, needle.text + "s") else 0
        if stem_of(word.decode()) == needle.stem:
            return needle.strength
        return RELATED if needle.strength == SAME and len(needle.text) >= SHORTEST_PREFIX else 0

    def counts(self, places: Iterable[Place]) -> list[float]:
        """By term."""
        counts = [0.0] * len(self.question.terms)
        for _, _, term, strength in places:
            counts[term] += strength
        return counts

    def terms_in(self, name: str) -> frozenset[int]:
        return frozenset(term for _, _, term, _ in self.places(name.encode(errors="replace")))

    def terms_in_path(self, path: str) -> frozenset[int]:
        """In the names of files and folders words often run together, as in `dupefilters`."""
        found = self._automaton.find_matches_as_indexes(path.encode(errors="replace").lower(), overlapping=True)
        if not found:
            return frozenset()
        needles = (self._needles[index] for index, _, _ in found)
        inside = {each.term for each in needles if each.strength == SAME and len(each.text) >= SHORTEST_IN_COMPOUND}
        return self.terms_in(path) | inside

    def share_of(self, name: str) -> float:
        """How much of a name the question's words cover."""
        text = name.encode(errors="replace")
        covered = {at for start, end, _, _ in self.places(text) for at in range(start, end)}
        return min(1, len(covered) / len(text.translate(None, b"_-. "))) if covered else 0

    def _pairs(self, places: list[Place]) -> frozenset[Pair]:
        """The question's neighbours that are neighbours in the text too."""
        wanted, terms = self.question.pairs, self.question.terms
        words = (place for place in places if terms[place[2]].kind != "identifier")
        found = {(one, other) for (_, end, one, _), (start, _, other, _) in pairwise(words) if start - end <= PAIR_GAP}
        return frozenset((min(pair), max(pair)) for pair in found & wanted)


def _pattern_of_runs(needles: list[Needle]) -> str:
    """Over bytes: from a needle to the end of its word, and on through each next word that begins with one."""
    texts = sorted({needle.text.encode() for needle in needles}, key=lambda text: (-len(text), text))
    any_needle = "|".join("".join(chr(byte) if byte < 0x80 else f"\\x{byte:x}" for byte in text) for text in texts)
    letters = r"a-z0-9\x80-\xff"
    word = f"(?:{any_needle})[{letters}]*"
    return f"{word}(?:[^{letters}]{{1,{PAIR_GAP}}}{word})*"


def _needles(index: int, term: Term) -> Iterator[Needle]:
    if term.kind == "foreign":
        # Only ASCII is lowered in the text, so other letters are looked for in each case.
        cases = (term.stem, term.stem.capitalize(), term.stem.upper(), term.typed)
        spellings = {unicodedata.normalize(form, each) for each in cases for form in ("NFC", "NFD")}
        lowered = {each.encode().lower().decode() for each in spellings}
        yield from (Needle(text, index, term.stem) for text in _shortest(lowered))
    elif term.kind != "word":
        yield Needle(term.stem, index, term.stem)
    else:
        yield from (Needle(text, index, term.stem) for text in _beginnings(term.typed.lower()))
        for other in _stand_ins().get(term.stem, ()):
            yield from (Needle(text, index, stem_of(other), RELATED) for text in _beginnings(other))


def _beginnings(word: str) -> list[str]:
    """A stem needn't begin its words: that of `retry` is `retri`, and that of `making` is `make`."""
    stem = stem_of(word)
    forms = {word, stem}
    if stem.endswith("i"):
        forms.add(stem[:-1] + "y")
    if stem.endswith("e"):
        forms.add(stem[:-1] + "ing")
    return _shortest(forms)


def _shortest(texts: set[str]) -> list[str]:
    """Without those that another begins, which would be found twice."""
    return sorted(text for text in texts if not any(text.startswith(other) for other in texts - {text}))


@cache
def _stand_ins() -> dict[str, list[str]]:
    """By a word's stem: its abbreviations, or what it abbreviates."""
    return {
        stem_of(word): [other for other in group if stem_of(other) != stem_of(word)]
        for group in ABBREVIATIONS
        for word in group
    }
