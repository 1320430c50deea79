"""A question in plain words, as the terms to look for."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Literal

from Stemmer import Stemmer

from rf.search.discovery.vocabulary import STOP_WORDS, WEAK_WORDS

# A word, an identifier, a number, or text in a script that has no spaces.
Kind = Literal["word", "identifier", "number", "foreign"]

WORD_OF_IDENTIFIER = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
# Kana, Han, Hangul, Thai, Lao, Myanmar and Khmer: their words, or the endings of them, aren't set apart.
UNSPACED = re.compile("([\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]+)")
CYRILLIC = re.compile("[\u0400-\u04ff]")
# The number of a ticket or of a line, and an address in memory.
NOISE = re.compile(r"(?:#|\bline |(?<=\w):)[0-9]+|\b0x[0-9a-fA-F]{8,}")
SHORTEST_NUMBER = 3  # digits, as in a status code


@dataclass(frozen=True)
class Term:
    typed: str
    stem: str  # in lower case
    kind: Kind
    is_weak: bool = False
    part_of: str | None = None  # the stem of an identifier, if the question has this word only inside it


@dataclass(frozen=True)
class Question:
    terms: tuple[Term, ...]
    pairs: frozenset[tuple[int, int]]  # of the terms that stand side by side, each in both orders

    def as_typed(self, chosen: set[int]) -> list[str]:
        """Those terms, less the words of an identifier that is among them."""
        terms = [self.terms[index] for index in sorted(chosen)]
        stems = {term.stem for term in terms}
        return [term.typed for term in terms if term.part_of not in stems]


@lru_cache(maxsize=1 << 16)
def stem_of(word: str) -> str:
    """Of a word in lower case."""
    # A stemmer costs little to make, and one mustn't be shared between threads.
    return str(Stemmer("russian" if CYRILLIC.match(word) else "english", 0).stemWord(word))


def parse(text: str) -> Question:
    terms: dict[str, Term] = {}
    in_order: list[str] = []
    for token in _tokens(text):
        for term in _terms_of(token):
            known = terms.setdefault(term.stem, term)
            if known.part_of and not term.part_of:
                terms[term.stem] = replace(known, typed=term.typed, part_of=None)
            if term.kind != "identifier":
                in_order.append(term.stem)
    index = {stem: number for number, stem in enumerate(terms)}
    pairs = {(index[first], index[second]) for first, second in pairwise(in_order) if first != second}
    return Question(tuple(terms.values()), frozenset(pairs | {(second, first) for first, second in pairs}))


def _tokens(text: str) -> Iterator[str]:
    for is_word, characters in groupby(NOISE.sub(" ", unicodedata.normalize("NFC", text)), _is_in_word):
        if is_word:
            yield from filter(None, UNSPACED.split("".join(characters)))


def _is_in_word(character: str) -> bool:
    """Unlike `\\w`, this takes in the marks with which Indic scripts write their vowels."""
    return character == "_" or unicodedata.category(character)[0] in "LMN"


def _terms_of(token: str) -> list[Term]:
    if UNSPACED.match(token):
        pairs = [first + second for first, second in pairwise(token)]
        return [Term(each, each, "foreign") for each in pairs or [token]]
    if not token.isascii():
        return [Term(word, stem_of(word.lower()), "foreign") for word in token.split("_") if len(word) > 2]
    if token.isdigit():
        return [Term(token, token, "number")] if len(token) >= SHORTEST_NUMBER else []
    words = WORD_OF_IDENTIFIER.findall(token)
    if not words:
        return []
    if words == [token]:
        return [_word(token)] if _is_telling(token) else []
    whole = Term(token, token.lower(), "identifier")
    return [whole, *(replace(_word(word), part_of=whole.stem) for word in words if _is_telling(word))]


def _is_telling(word: str) -> bool:
    return len(word) > 1 and word.isalpha() and word.lower() not in STOP_WORDS


def _word(typed: str) -> Term:
    stem = stem_of(typed.lower())
    return Term(typed, stem, "word", is_weak=stem in map(stem_of, WEAK_WORDS))
