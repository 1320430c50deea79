"""Reads tsconfig.json and package.json, as far as they say where imports lead."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import orjson

from rf.core import jsonc
from rf.symbols.resolvers.project import Project, folder_of, folders_above, join

MOST_EXTENDED = 10
_CONFIGS = ("tsconfig.json", "jsconfig.json", "tsconfig.base.json")


@dataclass(frozen=True)
class Paths:
    """A tsconfig's `baseUrl` and `paths`."""

    base: str = ""
    patterns: object = None
    folder: str = ""  # of the file that has the patterns

    def candidates(self, specifier: str) -> Iterator[str]:
        yield from (join(self.base or self.folder, each) for each in mapped(self.patterns, specifier))
        if self.base:
            yield join(self.base, specifier)


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def strings_in(value: object) -> list[str]:
    """At any depth, as under the conditions of `exports`."""
    if isinstance(value, dict | list):
        return [text for each in (value.values() if isinstance(value, dict) else value) for text in strings_in(each)]
    return [value] if isinstance(value, str) else []


def mapped(patterns: object, specifier: str) -> list[str]:
    """What `paths`, `exports` or `imports` give for it. The pattern with the longest start wins."""
    table = mapping(patterns)
    if specifier in table:
        return strings_in(table[specifier])
    for pattern in sorted(table, key=lambda each: -each.find("*")):
        start, star, end = pattern.partition("*")
        if star and specifier.startswith(start) and specifier[len(start) :].endswith(end):
            return [each.replace("*", specifier[len(start) :].removesuffix(end)) for each in strings_in(table[pattern])]
    return []


class Manifests:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.read = cache(self._read)
        self.paths_in = cache(self._paths_in)

    def _read(self, path: str) -> dict[str, Any]:
        """With comments and last commas allowed. One that is missing or broken says nothing."""
        data = (self.project.read(path) or b"") if self.project.is_file(path) else b""
        try:
            return mapping(orjson.loads(jsonc.strict(data.decode("utf-8-sig", "replace"))))
        except orjson.JSONDecodeError:
            return {}

    def package(self, folder: str) -> dict[str, Any]:
        return self.read(join(folder, "package.json"))

    def _paths_in(self, folder: str) -> list[Paths]:
        """Those of its configs, and of the configs that they refer to within it, as Vite's templates have them."""
        configs = [join(folder, name) for name in _CONFIGS if self.read(join(folder, name))]
        referred = [join(folder, each) for path in configs for each in strings_in(self.read(path).get("references"))]
        configs += [path for path in referred if folder_of(path) == folder and path.endswith(".json")]
        return [self._extended(path, Paths(), (), folder) for path in configs]

    def _extended(self, path: str, found: Paths, chain: tuple[str, ...], home: str) -> Paths:
        if path in chain or len(chain) > MOST_EXTENDED:
            return found
        config, folder = self.read(path), folder_of(path)
        for name in strings_in(config.get("extends")):
            if base := self._config_named(name, path):
                found = self._extended(base, found, (*chain, path), home)
        options = mapping(config.get("compilerOptions"))
        if isinstance(url := options.get("baseUrl"), str):
            found = Paths(join(folder, url.replace("${configDir}", home)), found.patterns, found.folder)
        if patterns := mapping(options.get("paths")):
            at_home = {
                key: [each.replace("${configDir}", home) for each in strings_in(patterns[key])] for key in patterns
            }
            found = Paths(found.base, at_home, folder)
        return found

    def _config_named(self, name: str, by: str) -> str | None:
        if name.startswith((".", "/")):
            stems = [join(folder_of(by), name)]
        else:
            stems = [join(folder, "node_modules", name) for folder in folders_above(by)]
        paths = (stem + ending for stem in stems for ending in ("", ".json", "/tsconfig.json"))
        return next(filter(self.project.is_file, paths), None)
