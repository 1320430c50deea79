"""The pattern for text that is written otherwise than it reads."""

import re
from typing import NamedTuple

from rf.core.request import Query
from rf.match.pattern import compile_query, escape
from rf.match.regex import Engine
from rf.match.regex.parse import parse
from rf.match.spellings import ANY_FILLER, FILLERS, Spelling, either, of_character


class Respelled(NamedTuple):
    query: Query
    kinds: list[str]


def respelled(query: Query, engine: Engine, seen: str | None = None) -> Respelled:
    """The query for every spelling. With `seen`, text that this matched, for the spellings in that text alone."""
    writer = _Writer(query, compile_query(query, engine).folded, seen)
    patterns = tuple(writer.pattern(escape(each) if query.fixed else each) for each in query.patterns)
    # Under -S, a capital in an entity's name would change the case rule.
    case = "insensitive" if writer.fold else query.case
    return Respelled(query._replace(patterns=patterns, fixed=False, case=case), sorted(writer.kinds))


class _Writer:
    def __init__(self, query: Query, fold: bool, seen: str | None) -> None:
        self.query, self.seen = query, seen
        self.fold = fold
        self.kinds: set[str] = set()
        self.spellings: dict[str, list[str]] = {}
        filler_runs = re.finditer(ANY_FILLER + "+", seen or "")
        self.runs = [(run.string[: run.start()][-1:], run[0], run.string[run.end() :][:1]) for run in filler_runs]

    def pattern(self, pattern: str) -> str:
        literals = parse(pattern, "um", within_line=False).literals
        starts, ends = {each.start: each.char for each in literals}, {each.end for each in literals}
        whole = bool(self.query.boundary)  # then what lies at the pattern's edges matters too
        result, at = "", 0
        for char, start, end, repeated in literals:
            result += pattern[at:start]
            if start not in ends and (start or whole):
                result += self._fillers("", char)
            others = self._others(char)
            text = either([pattern[start:end], *others]) if others else pattern[start:end]
            if (end < len(pattern) or whole) and (fillers := self._fillers(char, starts.get(end, ""))):
                text = f"(?:{text}{fillers})" if repeated else text + fillers
            result, at = result + text, end
        return result + pattern[at:]

    def _others(self, char: str) -> list[str]:
        if char not in self.spellings:
            self.spellings[char] = self._used(list(of_character(char, self.fold)), self.seen)
        return self.spellings[char]

    def _fillers(self, before: str, after: str) -> str:
        """What may stand between two characters. An empty one is no literal, so it could be any."""

        def fits(char: str, neighbour: str) -> bool:
            return not char or char.lower() == neighbour.lower() or bool(self._others(char))

        between = "".join(run for left, run, right in self.runs if fits(before, left) and fits(after, right))
        regexes = self._used(list(FILLERS), None if self.seen is None else between)
        return either(regexes) + "*" if regexes else ""

    def _used(self, spellings: list[Spelling], text: str | None) -> list[str]:
        used = [each for each in spellings if text is None or re.search(each.regex, text)]
        self.kinds.update(each.kind for each in used)
        return [each.regex for each in used]
