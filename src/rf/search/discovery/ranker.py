"""Orders the files for a question, and gives the masked lines and symbols that show why."""

import heapq
from dataclasses import dataclass

from rf.core.limits import MIB
from rf.core.lines import Match, Shown, ShownSymbol
from rf.core.progress import Progress, TimeUp
from rf.core.request import NO_LIMIT, Request
from rf.match.regex import engine_for
from rf.search import texts
from rf.search.discovery.finder import Finder
from rf.search.discovery.question import Question
from rf.search.discovery.reading import Reading
from rf.search.discovery.relevance import Relevance
from rf.search.discovery.tally import Tallies, Tally
from rf.search.display import Line, show
from rf.search.excerpts.labels import Labeller, MaskedCode
from rf.search.excerpts.masking import Masks
from rf.symbols.symbol import Budget

PARSED_FILES = 15  # the best by their words, which their symbols then put in order
FILE_PARSE_BYTES = MIB // 2  # for each file, so that its symbols don't depend on which page it is on
LINE_CHARS = 120


@dataclass(frozen=True)
class Evidence:
    symbols: list[ShownSymbol]  # best first
    matches: list[Match]
    body: list[Shown]  # of the best symbol, if it was asked for
    body_line: int = 0

    @property
    def is_masked(self) -> bool:
        lines = [*self.body, *(match.shown for match in self.matches)]
        return any(line.masked for line in lines) or any(symbol.masked for symbol in self.symbols)


class Ranker:
    def __init__(self, request: Request, question: Question, tallies: Tallies) -> None:
        self.request, self.tallies = request, tallies
        self.finder = Finder(question, engine_for(request.environment))
        self.relevance = Relevance(question, tallies)
        self.masks = Masks(request)
        self._read: dict[str, tuple[Reading, MaskedCode | None]] = {}

    def best(self, most: int, progress: Progress) -> list[Tally]:
        """If time runs out, they stay in the order of their words."""
        files = heapq.nsmallest(
            most, self.tallies.candidates, key=lambda file: (-self.relevance.of_file(file), file.hit.name)
        )
        scores = {}
        try:
            for file in files[:PARSED_FILES]:
                progress.check()
                scores[file.hit.name] = self._reading(file)[0].score
        except TimeUp:
            progress.timed_out = True
            return files
        return sorted(files[:PARSED_FILES], key=lambda file: -scores[file.hit.name]) + files[PARSED_FILES:]

    def _reading(self, file: Tally) -> tuple[Reading, MaskedCode | None]:
        if file.hit.name not in self._read:
            parsed = Labeller(self.request, self.masks, Budget(FILE_PARSE_BYTES)).file(file.hit)
            text = parsed.code.data if parsed else texts.whole(self.request, file.hit, most=NO_LIMIT) or b""
            symbols = parsed.code.outline() if parsed else []
            self._read[file.hit.name] = Reading(file, text, symbols, self.finder, self.relevance), parsed
        return self._read[file.hit.name]

    def evidence(self, file: Tally, most_symbols: int, most_lines: int, body_lines: int) -> Evidence:
        reading, parsed = self._reading(file)
        symbols = reading.best_symbols(most_symbols)
        mask = parsed.mask if parsed else self.masks.of(file.hit)
        if mask and not parsed:
            mask.read(reading.text, 1)
        matches = []
        for number, span in reading.best_lines(most_lines, symbols).items():
            line = Line(reading.lines[number - 1].removesuffix(b"\r"), number)
            matches.append(Match(number, show(line, span, mask, width=LINE_CHARS), [], []))
        if not parsed or not symbols:
            return Evidence([], matches, [])
        shown = list(map(parsed.shown, symbols))
        numbers = range(shown[0].line, shown[0].end_line + 1)
        if len(numbers) > body_lines:  # then the code matters more than the comment above it
            numbers = range(symbols[0].name_line, shown[0].end_line + 1)[:body_lines]
        return Evidence(shown, matches, list(map(parsed.text, numbers)), numbers.start)
