"""What a function calls where no resolver reads its file: each word of its body that is some function's name."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rf.core.progress import Progress
from rf.search.relations.files import absolute
from rf.search.relations.finder import Finder
from rf.search.relations.project import Project
from rf.search.relations.targets import Target, unresolved_target
from rf.symbols.code import Code
from rf.symbols.languages import language_of
from rf.symbols.resolvers.generic import Unresolved
from rf.symbols.symbol import Symbol

WITHOUT_PARENTHESES = frozenset("ruby bash perl elixir haskell ocaml clojure powershell groovy scala nix make".split())
_WORD = re.compile(rb"(?<![\w$])[A-Za-z_]\w*")
_OPENS_CALL = re.compile(rb"[!?]?\s*(?:<[\w, .?]*>)?[({]")


class Where(NamedTuple):
    line: int
    start: int
    end: int


class Place(NamedTuple):
    where: Where
    callee: Target
    is_certain: bool


class UnresolvedCalls:
    def __init__(self, project: Project, finder: Finder, progress: Progress) -> None:
        self.project = project
        self.finder = finder
        self.progress = progress

    def of(self, functions: list[Target]) -> list[list[Place]]:
        """Raises TimeUp."""
        words = [list(self._words_in(function)) for function in functions]
        languages = {language.name for function in functions if (language := language_of(function.path))}
        defined = self._functions_called({word for each in words for word, _ in each}, languages)
        return [list(self._places(function, each, defined)) for function, each in zip(functions, words, strict=True)]

    def _code(self, path: str) -> Code | None:
        self.progress.check()
        self.project.start_afresh()
        data, language = self.project.read(path), language_of(path)
        return Code(data, language) if data and language else None

    def _words_in(self, function: Target) -> Iterator[tuple[str, Where]]:
        code, language = self._code(function.path), language_of(function.path)
        symbol = code.symbol_at(function.line) if code else None
        if not code or not language or not symbol:
            return
        file, start = Unresolved(function.path, code.data, code, None), 0
        for number, line in enumerate(code.data.split(b"\n")[: symbol.end_line], 1):
            for word in _WORD.finditer(line) if number >= symbol.name_line else ():
                where = Where(number, start + word.start(), start + word.end())
                may_call = language.name in WITHOUT_PARENTHESES or _OPENS_CALL.match(line, word.end())
                if may_call and (verdict := file.judge(where.start, where.end)).is_use and not verdict.in_string:
                    yield word[0].decode(), where
            start += len(line) + 1

    def _functions_called(self, words: set[str], languages: set[str]) -> dict[str, list[tuple[str, Symbol]]]:
        found = defaultdict(list)
        hits = [hit for hit in self.finder.holding(words, everywhere=True) if hit.owner == "project"] if words else []
        for path in sorted(absolute(self.project.environment, hit.name) for hit in hits):
            language = language_of(path)
            code = self._code(path) if language and language.name in languages else None
            for symbol in code.outline() if code else ():
                if symbol.kind in ("function", "method") and (word := symbol.name.rpartition(".")[2]) in words:
                    found[word].append((path, symbol))
        return found

    def _places(
        self, function: Target, words: list[tuple[str, Where]], defined: dict[str, list[tuple[str, Symbol]]]
    ) -> Iterator[Place]:
        code = self._code(function.path)
        for word, where in words if code else ():
            places = []
            for path, symbol in defined.get(word, ()):
                file = Unresolved(path, code.data, code, symbol) if code and path == function.path else None
                is_certain = file is not None and file.judge(where.start, where.end).standing == "certain"
                places.append(Place(where, unresolved_target(path, symbol.name, symbol.name_line), is_certain))
            yield from [place for place in places if place.is_certain] or places
