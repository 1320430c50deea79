"""The uses of symbols in another version of the tree, and of symbols that it no longer has."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from rf.core.environment import Environment
from rf.core.findings import Hit
from rf.search.relations.callers import by_line
from rf.search.relations.files import Files, absolute
from rf.search.relations.finder import Finder
from rf.search.relations.project import Project
from rf.search.relations.session import Relations
from rf.search.relations.targets import target_at
from rf.search.relations.uses import UseFinder
from rf.symbols.resolvers.texts import places_of
from rf.symbols.resolvers.verdict import Role

Texts = Mapping[str, bytes | None]  # as UTF-8; None for a file that isn't there


@dataclass(frozen=True)
class Asked:
    file: str  # from the caller's folder
    name: str  # as an outline has it
    line: int  # of its name; in `old_text`, if there is one
    old_text: bytes | None = None  # for a symbol that is gone: a version of its file that has it


class Caller(NamedTuple):
    file: str
    line: int
    symbol: str | None  # not masked
    certainty: str
    role: Role


def callers_of(relations: Relations, symbols: list[Asked], texts: Texts | None = None) -> dict[Asked, list[Caller]]:
    """In the working tree, but with `texts`, by file, in place of what is on disk."""
    environment = relations.environment
    replaced = {absolute(environment, name): text for name, text in (texts or {}).items()}
    words = frozenset(symbol.name.rpartition(".")[2] for symbol in symbols)
    groups: dict[tuple[str, bytes] | None, list[Asked]] = {}
    for symbol in symbols:
        old = None if symbol.old_text is None else (absolute(environment, symbol.file), symbol.old_text)
        groups.setdefault(old, []).append(symbol)
    result: dict[Asked, list[Caller]] = {}
    for old, group in groups.items():
        found = _callers(relations, group, replaced | dict([old] if old else []), words)
        if old:
            now = _Overlay(relations.project.files, replaced).read(old[0]) or b""
            found = _moved(found, relations.hit_of(old[0]).name, _same_lines(old[1], now))
        result |= found
    return result


def _callers(
    relations: Relations, symbols: list[Asked], texts: Texts, words: frozenset[str]
) -> dict[Asked, list[Caller]]:
    environment, search = relations.environment, relations.search
    finder = _OverlayFinder(relations, texts, words)
    project = Project(environment, _Overlay(relations.project.files, texts), relations.project.roots, finder)
    targets = []
    for symbol in symbols:
        project.start_afresh()
        targets.append(target_at(project, absolute(environment, symbol.file), symbol.line, symbol.name))
    uses = UseFinder(project, finder, search.workspace.pool, search.progress)
    result = {}
    for symbol, found in zip(symbols, uses.find(targets), strict=True):
        result[symbol] = [
            Caller(
                uses.hits[use.path].name,
                use.line,
                use.around.name if use.around else None,
                use.verdict.standing,
                use.verdict.role,
            )
            for use in by_line(found.uses)
        ]
    return result


def _same_lines(old: bytes, new: bytes) -> dict[int, int]:
    """The number that each unchanged line has now."""
    blocks = SequenceMatcher(None, old.split(b"\n"), new.split(b"\n")).get_matching_blocks()
    return {block.a + at: block.b + at for block in blocks for at in range(1, block.size + 1)}


def _moved(found: dict[Asked, list[Caller]], file: str, lines: dict[int, int]) -> dict[Asked, list[Caller]]:
    """The uses in the symbol's own file were found in its old text."""
    return {
        symbol: [
            each._replace(line=lines[each.line]) if each.file == file else each
            for each in callers
            if each.file != file or each.line in lines
        ]
        for symbol, callers in found.items()
    }


class _Overlay:
    def __init__(self, below: Files, texts: Texts) -> None:
        self.below = below
        self.texts = dict(texts)
        self.real = below.real

    def read(self, path: str) -> bytes | None:
        return self.texts[path] if path in self.texts else self.below.read(path)

    def is_file(self, path: str) -> bool:
        return self.texts[path] is not None if path in self.texts else self.below.is_file(path)

    def is_folder(self, path: str) -> bool:
        return self.below.is_folder(path) or bool(self._added_in(path))

    def names_in(self, folder: str) -> list[str]:
        kept = [name for name in self.below.names_in(folder) if f"{folder}/{name}" not in self.texts]
        return list({*kept, *self._added_in(folder)})

    def _added_in(self, folder: str) -> list[str]:
        paths = [path for path, text in self.texts.items() if text is not None and path.startswith(folder + "/")]
        return ["".join(path.removeprefix(folder + "/").partition("/")[:2]) for path in paths]


class _OverlayFinder:
    def __init__(self, relations: Relations, texts: Texts, first_words: frozenset[str]) -> None:
        """One search for all the `first_words` serves each of them."""
        self.relations = relations
        self.environment: Environment = relations.environment
        self.below: Finder = relations.finder
        self.replaced = texts
        self.present = {path: text for path, text in texts.items() if text is not None}
        self.first_words = first_words

    def holding(self, words: Iterable[str], everywhere: bool = False) -> list[Hit]:
        words = frozenset(words)
        hits = self.below.holding(self.first_words if words <= self.first_words else words, everywhere)
        paths = [
            path for path, text in self.present.items() if any(next(places_of(text, word), None) for word in words)
        ]
        return self._with(hits, paths)

    def matching(self, pattern: str) -> list[Hit]:
        paths = [path for path, text in self.present.items() if re.search(pattern.encode(), text, re.MULTILINE)]
        return self._with(self.below.matching(pattern), paths)

    def names(self) -> list[str]:
        kept = [name for name in self.below.names() if absolute(self.environment, name) not in self.replaced]
        return kept + list(self.present)

    def _with(self, hits: list[Hit], paths: list[str]) -> list[Hit]:
        kept = [hit for hit in hits if absolute(self.environment, hit.name) not in self.replaced]
        return kept + list(map(self.relations.hit_of, paths))
