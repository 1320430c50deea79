"""A close reading of one file: which of its symbols and lines answer the question best."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from rf.search.discovery.finder import Finder, Place
from rf.search.discovery.relevance import Relevance
from rf.search.discovery.tally import Tally
from rf.symbols.symbol import Rank, Symbol

EXPORT_LISTS = frozenset(("__all__", "exports"))
MINOR_SYMBOL = 0.8  # the factor for a field, a variable or a declaration, which has no body to read
RUNNER_UP = 0.7  # a further symbol is shown if it has this share of the best one's score
IMPORT_LINE = re.compile(
    rb"\s*(?:import\b|from \S+ import\b|(?:pub )?use \w+::|#\s*include\b|export [*{]|.*\brequire\()"
)
IMPORT_FACTOR, ELSEWHERE_FACTOR = 0.2, 0.6  # for a line that imports, and one outside the symbols that are shown
MOST_PLACES = 20_000  # of a file; one with more is a table


class Scored(NamedTuple):
    score: float
    symbol: Symbol


class Reading:
    def __init__(self, file: Tally, text: bytes, symbols: list[Symbol], finder: Finder, relevance: Relevance) -> None:
        self.file, self.text, self.finder, self.relevance = file, text, finder, relevance
        self.symbols = [each for each in symbols if _own_name(each) not in EXPORT_LISTS]
        self.lines = text.split(b"\n")
        self.line_starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.places = sorted(finder.places(text)[:MOST_PLACES])
        self._line_of_place = [bisect_right(self.line_starts, place[0]) for place in self.places]

    @property
    def score(self) -> float:
        """Of the file, with what its symbols add. Without symbols, its best stretch of lines stands for one."""
        best = self._scored[0].score if self._scored else self._of_best_stretch()
        identifiers = {term.stem: at for at, term in enumerate(self.finder.question.terms) if term.kind == "identifier"}
        names = {_own_name(each).lower() for each in self.symbols if each.rank <= Rank.INNER}
        defined = frozenset(term for name, term in identifiers.items() if name in names)
        return self.relevance.of_file(self.file, best, defined)

    def _of_best_stretch(self, lines: int = 30) -> float:
        starts = {line - line % lines for line in self._line_of_place}
        counts = (self.finder.counts(self._places_in(start, start + lines - 1)) for start in starts)
        return max((self.relevance.of_symbol(each, lines, frozenset(), self._in_path) for each in counts), default=0)

    @property
    def _in_path(self) -> frozenset[int]:
        return self.file.in_name | self.file.in_folders

    def _places_in(self, first: int, last: int) -> list[Place]:
        return self.places[bisect_left(self._line_of_place, first) : bisect_right(self._line_of_place, last)]

    @cached_property
    def _scored(self) -> list[Scored]:
        """The symbols that have a term, best first."""
        scored = []
        for symbol in self.symbols:
            if places := self._places_in(symbol.line, symbol.end_line):
                owner, _, name = symbol.name.rpartition(".")
                score = self.relevance.of_symbol(
                    self.finder.counts(places),
                    symbol.end_line - symbol.line + 1,
                    in_name=self.finder.terms_in(name),
                    around=self.finder.terms_in(owner) | self._in_path,
                )
                is_minor = symbol.rank > Rank.METHOD and symbol.end_line == symbol.name_line
                scored.append(Scored(score * MINOR_SYMBOL if is_minor else score, symbol))
        return sorted(scored, key=lambda each: -each.score)

    def best_symbols(self, most: int) -> list[Symbol]:
        """Best first. Of a class and its method, or of overloads, only the better."""
        chosen: list[Symbol] = []
        for score, symbol in self._scored:
            if len(chosen) == most or score < RUNNER_UP * self._scored[0].score:
                break
            if not any(symbol.name == other.name or _overlap(symbol, other) for other in chosen):
                chosen.append(symbol)
        return chosen

    def best_lines(self, most: int, shown: list[Symbol]) -> dict[int, tuple[int, int]]:
        """By number, each with the span of its weightiest term. A further line must bring a further term."""
        by_line: dict[int, list[Place]] = defaultdict(list)
        for number, place in zip(self._line_of_place, self.places, strict=True):
            by_line[number].append(place)
        headers = {number for each in shown for number in range(each.name_line, each.signature_end_line + 1)}
        numbers = [number for number in by_line if number not in headers] or list(by_line)
        factors = {number: self._factor(number, shown) for number in numbers}
        chosen: dict[int, tuple[int, int]] = {}
        seen: set[int] = set()

        def worth(number: int) -> float:
            strengths: dict[int, float] = {}
            for _, _, term, strength in by_line[number]:
                strengths[term] = max(strength, strengths.get(term, 0))
            news = sum(self.relevance.weights[term] * strengths[term] for term in sorted(strengths.keys() - seen))
            return factors[number] * news

        while numbers and len(chosen) < most:
            number = max(numbers, key=worth)
            if not worth(number):
                break
            start, end, _, _ = max(by_line[number], key=lambda place: self.relevance.weights[place[2]])
            chosen[number] = start - self.line_starts[number - 1], end - self.line_starts[number - 1]
            seen.update(term for _, _, term, _ in by_line[number])
        return dict(sorted(chosen.items()))

    def _factor(self, number: int, shown: list[Symbol]) -> float:
        if IMPORT_LINE.match(self.lines[number - 1], 0, 200):
            return IMPORT_FACTOR
        return 1 if any(each.line <= number <= each.end_line for each in shown) else ELSEWHERE_FACTOR


def _own_name(symbol: Symbol) -> str:
    return symbol.name.rpartition(".")[2]


def _overlap(one: Symbol, other: Symbol) -> bool:
    return one.line <= other.end_line and other.line <= one.end_line
