"""The uses of symbols in another version of the tree, and of symbols that it no longer has."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple, Protocol

from rf.core.findings import Hit
from rf.search.relations.callers import by_line
from rf.search.relations.files import Files, absolute
from rf.search.relations.finder import Finder
from rf.search.relations.judge import Use
from rf.search.relations.project import Project
from rf.search.relations.session import Relations
from rf.search.relations.targets import target_at
from rf.search.relations.uses import UseFinder
from rf.symbols.resolvers.texts import FEW_WORDS, places_of, words_in
from rf.symbols.resolvers.verdict import Role


class Texts(Protocol):
    """What stands in for some of the files on disk, by absolute path and as UTF-8. It is sent to workers."""

    @property
    def exists(self) -> Mapping[str, bool]: ...

    def read(self, path: str) -> bytes | None: ...

    def each(self) -> Iterator[tuple[str, bytes]]: ...


@dataclass(frozen=True)
class HeldTexts:
    texts: Mapping[str, bytes | None]  # None for a file that isn't there

    @cached_property
    def exists(self) -> Mapping[str, bool]:
        return {path: text is not None for path, text in self.texts.items()}

    def read(self, path: str) -> bytes | None:
        return self.texts[path]

    def each(self) -> Iterator[tuple[str, bytes]]:
        return ((path, text) for path, text in self.texts.items() if text is not None)


@dataclass(frozen=True)
class Asked:
    path: str  # absolute
    name: str  # as an outline has it
    line: int  # of its name; in `old_text`, if there is one
    old_text: bytes | None = None  # for a symbol that is gone: a version of its file that has it


class Caller(NamedTuple):
    path: str
    line: int
    symbol: str | None  # not masked
    certainty: str
    role: Role
    in_string: bool = False


class Version:
    """The working tree, with `texts` in place of what is on disk."""

    def __init__(self, relations: Relations, texts: Texts, names: Iterable[str]) -> None:
        """One search serves all the symbols that have one of the `names`."""
        self.relations = relations
        self.files = _Overlay(relations.project.files, texts)
        self.finder = _Indexed(_OverlayFinder(relations, relations.finder, texts))
        words = {_word(name) for name in names}
        self.finder.known |= {word: [] for word in words}
        hits = {absolute(relations.environment, hit.name): hit for hit in relations.finder.holding(words)}
        on_disk = ((path, self.files.read(path) or b"") for path in hits if path not in texts.exists)
        for source in (on_disk, texts.each()):
            for path, text in source:
                relations.search.progress.check()
                for word in _held(text, words):
                    self.finder.known[word].append(relations.hit_of(path))

    def files_to_judge(self, name: str) -> int:
        return len(self.finder.known[_word(name)])

    def callers_of(self, symbols: Iterable[Asked]) -> dict[Asked, list[Caller]]:
        groups: dict[tuple[str, bytes] | None, list[Asked]] = {}
        for symbol in symbols:
            groups.setdefault(None if symbol.old_text is None else (symbol.path, symbol.old_text), []).append(symbol)
        result: dict[Asked, list[Caller]] = {}
        for old, group in groups.items():
            found = self._callers(group, HeldTexts(dict([old] if old else [])))
            if old and any(caller.path == old[0] for callers in found.values() for caller in callers):
                found = _moved(found, old[0], _same_lines(old[1], self.files.read(old[0]) or b""))
            result |= found
        return result

    def _callers(self, symbols: list[Asked], texts: Texts) -> dict[Asked, list[Caller]]:
        relations, search = self.relations, self.relations.search
        finder = _OverlayFinder(relations, self.finder, texts)
        project = Project(relations.environment, _Overlay(self.files, texts), relations.project.roots, finder)
        targets = []
        for symbol in symbols:
            search.progress.check()
            project.start_afresh()
            targets.append(target_at(project, symbol.path, symbol.line, symbol.name))
        uses = UseFinder(project, finder, search.workspace.pool, search.progress)
        found = uses.find(targets)
        relations.uses.unreadable |= uses.unreadable
        relations.uses.left_aliases |= uses.left_aliases
        return {symbol: list(map(_caller, by_line(each.uses))) for symbol, each in zip(symbols, found, strict=True)}


def _caller(use: Use) -> Caller:
    verdict, around = use.verdict, use.around.name if use.around else None
    return Caller(use.path, use.line, around, verdict.standing, verdict.role, verdict.in_string)


def _word(name: str) -> str:
    return name.rpartition(".")[2]


def _held(text: bytes, words: set[str]) -> list[str]:
    if len(words) > FEW_WORDS:
        return words_in(text, words)
    return [word for word in words if next(places_of(text, word), None)]


def _same_lines(old: bytes, new: bytes) -> dict[int, int]:
    """The number that each unchanged line has now."""
    blocks = SequenceMatcher(None, old.splitlines(), new.splitlines()).get_matching_blocks()
    return {block.a + at: block.b + at for block in blocks for at in range(1, block.size + 1)}


def _moved(found: dict[Asked, list[Caller]], path: str, lines: dict[int, int]) -> dict[Asked, list[Caller]]:
    """The uses in the symbol's own file were found in its old text."""
    return {
        symbol: [
            each._replace(line=lines[each.line]) if each.path == path else each
            for each in callers
            if each.path != path or each.line in lines
        ]
        for symbol, callers in found.items()
    }


class _Overlay:
    def __init__(self, below: Files, texts: Texts) -> None:
        self.below = below
        self.texts = texts
        self.real = below.real

    def read(self, path: str) -> bytes | None:
        return self.texts.read(path) if path in self.texts.exists else self.below.read(path)

    def is_file(self, path: str) -> bool:
        return self.texts.exists[path] if path in self.texts.exists else self.below.is_file(path)

    def is_folder(self, path: str) -> bool:
        return self.below.is_folder(path) or path in self._added

    def names_in(self, folder: str) -> list[str]:
        kept = [name for name in self.below.names_in(folder) if f"{folder}/{name}" not in self.texts.exists]
        return list({*kept, *self._added.get(folder, ())})

    @cached_property
    def _added(self) -> dict[str, set[str]]:
        """By folder, the names that the texts put in it."""
        added: dict[str, set[str]] = {}
        for path in (path for path, exists in self.texts.exists.items() if exists):
            ending = ""
            while "/" in path:
                path, _, name = path.rpartition("/")
                added.setdefault(path, set()).add(name + ending)
                ending = "/"
        return added


class _OverlayFinder:
    def __init__(self, relations: Relations, below: Finder, texts: Texts) -> None:
        self.relations = relations
        self.below = below
        self.texts = texts

    def holding(self, words: Iterable[str], everywhere: bool = False) -> list[Hit]:
        words = set(words)
        paths = [path for path, text in self.texts.each() if _held(text, words)]
        return self._with(self.below.holding(words, everywhere), paths)

    def matching(self, pattern: str) -> list[Hit]:
        paths = [path for path, text in self.texts.each() if re.search(pattern.encode(), text, re.MULTILINE)]
        return self._with(self.below.matching(pattern), paths)

    def names(self) -> list[str]:
        kept = [name for name in self.below.names() if not self._is_replaced(name)]
        return kept + [path for path, exists in self.texts.exists.items() if exists]

    def _with(self, hits: list[Hit], paths: list[str]) -> list[Hit]:
        return [hit for hit in hits if not self._is_replaced(hit.name)] + list(map(self.relations.hit_of, paths))

    def _is_replaced(self, name: str) -> bool:
        return absolute(self.relations.environment, name) in self.texts.exists


class _Indexed:
    """A finder of the whole project, which searches for no word twice."""

    def __init__(self, below: Finder) -> None:
        self.below = below
        self.matching = below.matching
        self.known: dict[str, list[Hit]] = {}  # where several words were sought at once, the files of any of them

    def holding(self, words: Iterable[str], everywhere: bool = False) -> list[Hit]:
        words = sorted(words)
        if new := [word for word in words if word not in self.known]:
            self.known |= dict.fromkeys(new, self.below.holding(new, everywhere=True))
        return list({hit.name: hit for word in words for hit in self.known[word]}.values())

    def names(self) -> list[str]:
        return self._names

    @cached_property
    def _names(self) -> list[str]:
        return self.below.names()
