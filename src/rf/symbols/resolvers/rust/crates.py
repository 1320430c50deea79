"""Where Rust's modules and crates lie: by the layout of folders, and by Cargo's manifests."""

import contextlib
import re
import tomllib
from typing import Any

from rf.symbols.resolvers.project import Project, folder_of, folders_above, join

MOST_FILES = 5000  # of one crate
_OWN_THEIR_FOLDER = ("mod.rs", "lib.rs", "main.rs")


class Crates:
    """It keeps paths alone, so it lasts for a whole call."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._parents: dict[str, str | None] = {}
        self._manifests: dict[str, dict[str, Any]] = {}
        self._sources: dict[str, list[str]] = {}
        self._holders: dict[tuple[str, str], list[str]] = {}

    def child(self, path: str, inline: list[str], word: str) -> str | None:
        """The file of `mod word;`, which stands within these inline modules."""
        folders = [folder_of(path)]
        if path.rpartition("/")[2] not in _OWN_THEIR_FOLDER:
            folders.insert(0, path.removesuffix(".rs"))
        paths = (join(folder, *inline, name) for folder in folders for name in (f"{word}.rs", f"{word}/mod.rs"))
        return next((each for each in paths if each != path and self.project.is_file(each)), None)

    def parent(self, path: str) -> str | None:
        """The file that declares this one as a module."""
        if path not in self._parents:
            self._parents[path] = self._find_parent(path)
        return self._parents[path]

    def _find_parent(self, path: str) -> str | None:
        folder, _, word = path.removesuffix("/mod.rs").removesuffix(".rs").rpartition("/")
        if word in ("lib", "main"):
            return None
        name = re.escape(path.rpartition("/")[2])
        declares = re.compile(rf'mod\s+(?:r#)?{re.escape(word)}\s*;|path\s*=\s*"(?:[^"]*/)?{name}"'.encode()).search
        candidates = _owners_of(folder)
        candidates += [f"{folder}/{each}" for each in self.project.names_in(folder) if each.endswith(".rs")]
        if not folder.endswith(("/tests", "/examples", "/bin", "/benches")):
            candidates += _owners_of(folder_of(folder))
        for other in candidates:
            if other != path and self.project.is_file(other) and declares(self.project.read(other) or b""):
                return other
        return None

    def root(self, path: str) -> str:
        chain = [path]
        while (parent := self.parent(chain[-1])) and parent not in chain:
            chain.append(parent)
        return chain[-1]

    def files_with(self, path: str, pattern: str, literal: str) -> list[str]:
        """Those in the folder of this file's crate that match. Every match holds the literal."""
        folder = folder_of(self.root(path))
        if (folder, pattern) not in self._holders:
            matches, needle = re.compile(pattern.encode()).search, literal.encode()
            texts = ((each, self.project.read(each) or b"") for each in self._sources_in(folder))
            self._holders[folder, pattern] = [each for each, data in texts if needle in data and matches(data)]
        return self._holders[folder, pattern]

    def _sources_in(self, top: str) -> list[str]:
        if top not in self._sources:
            found, folders = list[str](), [top]
            for folder in folders:
                names = self.project.names_in(folder)
                if len(found) + len(folders) < MOST_FILES and (folder == top or "Cargo.toml" not in names):
                    found += [f"{folder}/{name}" for name in names if name.endswith(".rs")]
                    inner = [name[:-1] for name in names if name.endswith("/")]
                    folders += [f"{folder}/{name}" for name in inner if name != "target" and not name.startswith(".")]
            self._sources[top] = found
        return self._sources[top]

    def own_library(self, path: str) -> str | None:
        """The root of the library in this file's package, which its tests and programs use."""
        package = next(filter(self._manifest, folders_above(path)), None)
        return self._library_root(package) if package else None

    def library(self, path: str, word: str) -> str | None:
        """The root of the project's crate that this file knows by that name."""
        packages = [each for each in folders_above(path) if self._manifest(each)]
        if packages and self._library_name(packages[0]) == word:
            return self._library_root(packages[0])
        for package in packages:
            for name, dependency in self._dependencies(package).items():
                if name.replace("-", "_") == word and isinstance(dependency, dict) and "path" in dependency:
                    return self._library_root(join(package, str(dependency["path"])))
        # A workspace may patch a dependency, and a library's name may differ from its package's.
        others = [folder_of(each) for each in self.project.files_named("Cargo.toml")]
        named = [each for each in others if self._library_name(each) == word]
        return self._library_root(named[0]) if len(named) == 1 else None

    def _manifest(self, folder: str) -> dict[str, Any]:
        if folder not in self._manifests:
            self._manifests[folder] = {}
            if self.project.is_file(path := join(folder, "Cargo.toml")):
                with contextlib.suppress(tomllib.TOMLDecodeError):
                    self._manifests[folder] = tomllib.loads(
                        (self.project.read(path) or b"").decode("utf-8-sig", "replace")
                    )
        return self._manifests[folder]

    def _dependencies(self, package: str) -> dict[str, Any]:
        manifest = self._manifest(package)
        holders = [
            manifest,
            _table(manifest, "workspace"),
            *(_table(manifest, "target", each) for each in _table(manifest, "target")),
        ]
        kinds = ("dev-dependencies", "build-dependencies", "dependencies")
        return {name: each for holder in holders for kind in kinds for name, each in _table(holder, kind).items()}

    def _library_name(self, package: str) -> str:
        manifest = self._manifest(package)
        return str(_table(manifest, "lib").get("name") or _table(manifest, "package").get("name", "")).replace("-", "_")

    def _library_root(self, package: str) -> str | None:
        path = join(package, str(_table(self._manifest(package), "lib").get("path", "src/lib.rs")))
        return path if self.project.is_file(path) else None


def _owners_of(folder: str) -> list[str]:
    """The files that may declare the modules in a folder."""
    return [f"{folder}.rs", *(f"{folder}/{each}" for each in _OWN_THEIR_FOLDER)]


def _table(manifest: dict[str, Any], *keys: str) -> dict[str, Any]:
    for key in keys:
        inner = manifest.get(key)
        manifest = inner if isinstance(inner, dict) else {}
    return manifest
