"""The project as resolvers see it: its files, parsed on demand and kept within a bound."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property

from rf.core.environment import Environment
from rf.search.relations import limits
from rf.search.relations.files import Files, absolute
from rf.search.relations.finder import Finder
from rf.symbols.resolvers.project import join
from rf.symbols.resolvers.resolver import Resolver
from rf.symbols.resolvers.table import Row, row_of
from rf.symbols.resolvers.texts import places_of
from rf.symbols.resolvers.tree import File

MINIFIED_LINE_BYTES = 500  # on average
LONGEST_LINE_BYTES = 64 * 1024  # a node's position costs a scan of its line
MOST_CONTROLS = 100
_NOT_CONTROL = b"\t\n\f\r\x1b" + bytes(range(32, 256))


class NeedsSearch(Exception):
    """A worker can't search. It hands the file back, and gets it again with the answer. No word asks for all names."""

    def __init__(self, word: str | None) -> None:
        self.word = word


@dataclass
class Searched:
    """What the searches on behalf of resolvers have found."""

    holders: dict[str, list[str]] = field(default_factory=dict)
    paths: list[str] | None = None


class Project:
    """In a worker it has no `finder`."""

    def __init__(
        self,
        environment: Environment,
        files: Files,
        roots: tuple[str, ...],
        finder: Finder | None,
        searched: Searched | None = None,
    ) -> None:
        self.environment = environment
        self.files = files
        self.roots = roots
        self.finder = finder
        self.searched = searched or Searched()
        self.is_file: Callable[[str], bool] = cache(files.is_file)
        self.is_folder: Callable[[str], bool] = cache(files.is_folder)
        self.real: Callable[[str], str] = cache(files.real)
        self.names_in: Callable[[str], list[str]] = cache(lambda folder: sorted(files.names_in(folder)))
        self._resolvers: dict[str, Resolver] = {}
        self._texts: dict[str, bytes | None] = {}
        self._files: dict[str, File | None] = {}  # the least recently used first

    def __reduce__(self) -> tuple[type["Project"], tuple[object, ...]]:
        return Project, (self.environment, self.files, self.roots, None, self.searched)

    def resolver(self, path: str) -> Resolver | None:
        found = row_of(path, self.read)
        return self._resolver(found[0]) if found else None

    def _resolver(self, row: Row) -> Resolver:
        if row.resolver not in self._resolvers:
            self._resolvers[row.resolver] = row.load()(self)
        return self._resolvers[row.resolver]

    def read(self, path: str) -> bytes | None:
        if path not in self._texts:
            self._texts[path] = self.files.read(path)
        return self._texts[path]

    def file(self, path: str) -> File | None:
        self._files[path] = self._files.pop(path) if path in self._files else self._open(path)
        return self._files[path]

    def _open(self, path: str) -> File | None:
        found = row_of(path, self.read)
        data = self.read(path) if found else None
        if not found or data is None or not _can_be_parsed(data):
            return None
        return File(path, data, found[1], self._resolver(found[0]).prepare)

    def start_afresh(self, workers: int = 1) -> None:
        """Between two files, so that a verdict depends on nothing that came before, and memory stays bounded.

        A worker keeps its share, so that the bound doesn't grow with the number of cores.
        """
        for resolver in self._resolvers.values():
            resolver.forget()
        if sum(len(text) for text in self._texts.values() if text) > limits.KEPT_READ_BYTES // workers:
            self._texts.clear()
        excess = sum(map(_weight, self._files.values())) - limits.KEPT_PARSED_BYTES // workers
        while excess > 0:
            file = self._files.pop(next(iter(self._files)))
            excess -= _weight(file)
            if file:
                file.release()

    def files_in_with(self, folder: str, word: str, suffix: str) -> list[File]:
        paths = [join(folder, name) for name in self.names_in(folder) if name.endswith(suffix)]
        return [file for path in paths if self._holds(path, word) and (file := self.file(path))]

    def _holds(self, path: str, word: str) -> bool:
        return next(places_of(self.read(path) or b"", word), None) is not None

    def files_with(self, word: str) -> list[str]:
        if word not in self.searched.holders:
            self.search_for([word])
        return self.searched.holders[word]

    def search_for(self, words: list[str]) -> None:
        if self.finder is None:
            raise NeedsSearch(words[0])
        paths = sorted(absolute(self.environment, hit.name) for hit in self.finder.holding(words, everywhere=True))
        if len(words) == 1:
            self.searched.holders[words[0]] = paths
            return
        self.searched.holders |= {word: [] for word in words}
        for path in paths:
            data = self.files.read(path) or b""
            for word in words:
                if next(places_of(data, word), None):
                    self.searched.holders[word].append(path)

    def all_paths(self) -> list[str]:
        if self.searched.paths is None:
            if self.finder is None:
                raise NeedsSearch(None)
            self.searched.paths = sorted(absolute(self.environment, name) for name in self.finder.names())
        return self.searched.paths

    def files_named(self, ending: str) -> list[str]:
        paths = self._paths_by_name.get(ending.rpartition("/")[2], [])
        return [path for path in paths if path.endswith("/" + ending)]

    def has_folder_named(self, name: str) -> bool:
        return name in self._folder_names

    @cached_property
    def _paths_by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.all_paths():
            found.setdefault(path.rpartition("/")[2], []).append(path)
        return found

    @cached_property
    def _folder_names(self) -> set[str]:
        above = min((root.count("/") for root in self.roots), default=0)
        folders = {path.rpartition("/")[0] for path in self.all_paths()}
        return {name for folder in folders for name in folder.split("/")[above:]}


def _weight(file: File | None) -> int:
    return file.parsed_bytes + len(file.data) // 8 if file else 0


def _can_be_parsed(data: bytes) -> bool:
    if len(data) > limits.RESOLVED_BYTES or len(data[:16_384].translate(None, _NOT_CONTROL)) > MOST_CONTROLS:
        return False
    if len(data) > 4 * MINIFIED_LINE_BYTES and data.count(b"\n") * MINIFIED_LINE_BYTES < len(data):
        return False
    return len(data) <= LONGEST_LINE_BYTES or max(map(len, data.split(b"\n"))) <= LONGEST_LINE_BYTES
