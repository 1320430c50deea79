"""Where a project starts: as its manifests say, or else as its language's customs do."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from rf.core.findings import Hit
from rf.search import file_kinds
from rf.search.discovery.imports import MODULE_SUFFIX, Modules
from rf.search.discovery.languages import MARKUP
from rf.search.discovery.survey import ManifestFile, SourceFile

BUILT_FOLDER = re.compile(r"^(?:dist|build|lib|out)/(?:(?:cjs|esm?|types|commonjs)/)?")
PROGRAM_NAMES = ("__main__", "main", "manage", "Program")
PROGRAM_FOLDERS = frozenset(("cmd", "bin"))
SERVER_NAMES = ("app", "server", "cli", "wsgi", "asgi")
PACKAGE_ROOTS = ("__init__.py", "lib.rs", "index.ts", "index.js", "index.tsx", "index.php", "init.lua")
CHORE_FOLDERS = frozenset(("scripts", "script", "tools", "hack", "contrib", "extras", "build", "ci"))
DEEPER_LEVELS = 1  # than the shallowest program: below that, a main function is some helper's


class Entry(NamedTuple):
    file: SourceFile
    what: str
    told_by: Hit | None = None  # the manifest that `what` quotes


def entries_of(sources: list[SourceFile], manifests: list[ManifestFile], project: str) -> list[Entry]:
    """The surest first, each file once. `manifests` come with the most important first."""
    product = [file for file in sources if not file.is_serving]
    customary = [file for file in product if CHORE_FOLDERS.isdisjoint(file.path.split("/")[:-1])]
    by_path = {"/" + file.path: file for file in product}
    at_top = [manifest for manifest in manifests if "/" not in manifest.path]
    found: dict[str, Entry] = {}
    for entry in (
        *_declared(at_top, by_path),
        *_namesakes(customary, project),
        *_declared([manifest for manifest in manifests if not manifest.says.is_private], by_path),
        *_programs(customary),
        *_package_roots(customary),
    ):
        found.setdefault(entry.file.path, entry)
    return list(found.values())


def _declared(manifests: list[ManifestFile], by_path: dict[str, SourceFile]) -> Iterator[Entry]:
    modules = Modules(list(by_path))
    for manifest in manifests:
        folder = posixpath.dirname("/" + manifest.path).rstrip("/")
        for path, what in manifest.says.entries.items():
            module = MODULE_SUFFIX.sub("", "/" + posixpath.normpath(path))[1:]
            # What is published is often built from a file of the same name in src/.
            for place in ("src/" + BUILT_FOLDER.sub("", module + "/"), module):
                if found := modules.find("./" + place, folder + "/."):
                    yield Entry(by_path[found], what, manifest.hit)
                    break


def _namesakes(files: list[SourceFile], project: str) -> list[Entry]:
    """Such as `uv.h` in libuv, or `Plots.jl` in Plots.jl."""
    name = project.lower()
    names = name, name.removeprefix("lib"), name.partition(".")[0], name.replace("-", "_")
    named = [file for file in files if file_kinds.module_name(file.path).lower() in names]
    return [Entry(file, "named after the project") for file in _shallowest(named, 0)[:1]]


def _programs(files: list[SourceFile]) -> list[Entry]:
    """Beside one that is named as a program, the others with a main function are its helpers."""
    programs = list(filter(_is_named_as_program, files)) or [file for file in files if file.has_main]
    return [Entry(file, "program") for file in _shallowest(programs, DEEPER_LEVELS)]


def _is_named_as_program(file: SourceFile) -> bool:
    folders = file.path.removeprefix("src/").split("/")[:-1]
    if file.has_main:
        return _stem(file) in PROGRAM_NAMES or not PROGRAM_FOLDERS.isdisjoint(folders)
    if file.language in ("C", "C++"):  # a kernel or a firmware starts without a main function
        return _stem(file) == "main" and len(folders) <= 1
    if file.language in MARKUP or file.language in ("Go", "Rust"):
        return False
    return _stem(file) in PROGRAM_NAMES or (not folders and _stem(file) in SERVER_NAMES)


def _package_roots(files: list[SourceFile]) -> list[Entry]:
    roots = [file for file in files if posixpath.basename(file.path) in PACKAGE_ROOTS and file.lines]
    near_top = [file for file in roots if file.path.removeprefix("src/").count("/") <= 1]
    return [Entry(file, "package") for file in _shallowest(near_top, 0)[:1]]


def _stem(file: SourceFile) -> str:
    return posixpath.basename(file.path).partition(".")[0]


def _shallowest(files: list[SourceFile], further: int) -> list[SourceFile]:
    """Those at the least depth, and at so many further levels."""
    ordered = sorted(files, key=lambda file: (_depth(file), -file.lines))
    return [file for file in ordered if _depth(file) <= _depth(ordered[0]) + further]


def _depth(file: SourceFile) -> int:
    """A package's `src/index.ts` is as near as the `index.js` that only loads it."""
    return sum(folder != "src" for folder in file.path.split("/")[:-1])
