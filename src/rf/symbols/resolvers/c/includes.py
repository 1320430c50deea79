"""Which headers a C or C++ file sees, without the flags of its build."""

import re
from collections.abc import Iterator

from rf.symbols.c_text import MACRO_NAME
from rf.symbols.resolvers.c.declarations import is_source
from rf.symbols.resolvers.project import Project, folder_of, folders_above, join, nearest

MOST_HEADERS = 1500  # that one file is taken to see
_INCLUDE = re.compile(rb'#[ \t]*(?:include|import)[ \t]*([<"])([^">\n]+)[">]')
_FOLDERS = ("", "include", "src", "include/uapi")


def is_public(path: str, roots: tuple[str, ...]) -> bool:
    """Whether it lies in a folder named include. All such headers share one space of names, as a library's must."""
    root = next((each for each in roots if path.startswith(each)), "")
    return "/include/" in path[len(folder_of(root)) :]


class Includes:
    """It keeps paths and words alone, so it lasts for a whole call."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._direct: dict[tuple[str, bool], list[str]] = {}
        self._below: dict[tuple[str, str], str | None] = {}
        self._declares: dict[tuple[str, bool], dict[str, bool]] = {}
        self._sources: dict[str, list[str]] = {}  # by folder

    def is_among_cpp(self, header: str) -> bool:
        """Whether the source file of its name is C++, or else all those in its folder."""
        folder, _, name = header.rpartition("/")
        if folder not in self._sources:
            self._sources[folder] = list(filter(is_source, self.project.names_in(folder)))
        sources = self._sources[folder]
        sources = [each for each in sources if each.startswith(name.removesuffix("h"))] or sources
        return bool(sources) and not any(each.endswith(".c") for each in sources)

    def seen_from(self, path: str, with_public: bool) -> Iterator[str]:
        """The file itself, and then what it includes, the nearest first."""
        queue, known = [path], {path}
        for each in queue:
            yield each
            for included in self._included_by(each, with_public):
                if included not in known and len(queue) < MOST_HEADERS:
                    known.add(included)
                    queue.append(included)

    def _included_by(self, path: str, with_public: bool) -> list[str]:
        if (path, with_public) not in self._direct:
            found = []
            for bracket, written in _INCLUDE.findall(self.project.read(path) or b""):
                name = written.decode(errors="replace")
                header = self._under_folders(folder_of(path), name, bracket == b'"')
                if not header and (bracket == b'"' or (with_public and "." in name)):
                    header = self._nearest(path, name)
                if header and (with_public or not is_public(header, self.project.roots)):
                    found.append(header)
            self._direct[path, with_public] = found
        return self._direct[path, with_public]

    def _under_folders(self, folder: str, name: str, is_quoted: bool) -> str | None:
        if is_quoted and self.project.is_file(beside := join(folder, name)):
            return beside
        highest = min(map(len, self.project.roots), default=0)
        for above in folders_above(folder + "/x"):
            if (above, name) not in self._below:
                is_inside = len(above) > highest and "/" not in name  # <time.h> is no neighbour of that name
                paths = [join(above, each, name) for each in (_FOLDERS[1:2] if is_inside else _FOLDERS)]
                self._below[above, name] = next(filter(self.project.is_file, paths), None)
            if self._below[above, name] or self.project.is_folder(join(above, ".git")):
                return self._below[above, name]
        return None

    def _nearest(self, path: str, name: str) -> str | None:
        """None if several are as near, like the headers of each architecture."""
        return nearest(self.project.files_named(name.lstrip("./")), path)

    def is_shadowed(self, header: str, viewer: str) -> bool:
        """Whether the viewer takes the header's folder from another `include`: `linux` from `tools/include`, say."""
        root, found, inner = header.rpartition("/include/")
        if not found or "/" not in inner:
            return False
        folder = inner.partition("/")[0]
        own = next((each for each in folders_above(viewer) if self.project.is_folder(f"{each}/include/{folder}")), root)
        return own != root and header not in self.seen_from(viewer, with_public=True)

    def are_compiled_together(self, path: str, other: str) -> bool:
        """Whether a source file beside them includes both."""
        folder, _, name = path.rpartition("/")
        if folder_of(other) != folder:
            return False
        includers = self.project.files_in_with(folder, name, "." + name.rpartition(".")[2])
        return any({path, other} <= set(self._included_by(each.path, False)) for each in includers)

    def share_announcement(self, path: str, other: str, word: str) -> bool:
        """Whether both see one header that mentions `struct word`, which in C announces it."""
        mentions = re.compile(rf"(?:struct|union) {re.escape(word)}\b".encode()).search
        both = set(self.seen_from(path, with_public=True)) & set(self.seen_from(other, with_public=True))
        return any(mentions(self.project.read(header) or b"") for header in both)

    def may_announce(self, path: str, word: str) -> bool:
        return f" {word};".encode() in (self.project.read(path) or b"")

    def may_declare(self, path: str, word: str, is_tag: bool) -> bool:
        """By its text, which spares most parsing."""
        known = self._declares.setdefault((word, is_tag), {})
        if path not in known:
            data = self.project.read(path) or b""
            known[path] = word.encode() in data and _may_declare(data, word, is_tag)
        return known[path]


_AFTER_TAG = re.compile(rf"\s*(?:(?:final|{MACRO_NAME})\s*)?(?:/[/*][^\n]*\s*)?(?:\{{|:(?!:))".encode())
_AFTER_NAME = re.compile(rb"\s*(?:[(;,\[={}/]|:(?!:)|\)\s*[(;]|final\b|__|[A-Z]+_)")
_KEYWORD = re.compile(rb"(?:define|namespace|using)\s[\w:\s]*\Z")
_NO_DECLARATION = re.compile(rb"(?:->|\.|\breturn\s|=\s|^\s*(?:\*\s|//).*|\bstruct\s)\Z")


def _may_declare(data: bytes, word: str, is_tag: bool) -> bool:
    for found in re.finditer(re.escape(word.encode()) + rb"\b", data):
        start, end = found.span()
        if data[start - 1 : start].isalnum() or data[start - 1 : start] == b"_":
            continue
        if _AFTER_TAG.match(data, end):
            return True
        before = data[max(0, start - 100) : start].rpartition(b"\n")[2]
        if not is_tag and (
            _KEYWORD.search(before) or (_AFTER_NAME.match(data, end) and not _NO_DECLARATION.search(before))
        ):
            return True
    return False
