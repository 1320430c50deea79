"""What a bare name stands for: a local, an import, or a declaration in one of the package's files."""

import re
from abc import ABC
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from rf.symbols.resolvers.go import declarations
from rf.symbols.resolvers.go.imports import Imports, likely_name
from rf.symbols.resolvers.go.library import BUILTINS
from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.project import Project, join
from rf.symbols.resolvers.resolver import Resolver
from rf.symbols.resolvers.tree import File, Node
from rf.symbols.resolvers.values import Definition, Foreign, Module, Value

_METHOD = r"[ \t]*func *\((?:\w+ +)?[ *]*(?P<owner>\w+)[^)]*\) *(?P<method>\w+)"
_GROUP = r"(?:type|var|const) *\((?P<group>[^\n]*\)(?=\r?\n)|[^\n]*(?:\n(?!\))[^\n]*)*)"
_SINGLE = r"(?:func|type|var|const) +(?P<names>\w+(?:, *\w+)*)"
_DECLARATION = re.compile(rf"\n(?:{_METHOD}|{_GROUP}|{_SINGLE})")
_IN_GROUP = re.compile(r"^\t?(\w+(?:, *\w+)*)", re.MULTILINE)


class Names(Resolver, ABC):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.imports = Imports(project)
        self._index = cache(self._read_index)
        self._package_in = cache(self._read_package_name)

    def sources_in(self, folder: str) -> Iterator[tuple[str, bytes]]:
        for name in self.project.names_in(folder):
            if name.endswith(".go") and (data := self.project.read(path := join(folder, name))):
                yield path, data

    def _read_index(self, folder: str) -> dict[str, list[str]]:
        """The files that seem to declare each name or `Type.method`, so that the others needn't be parsed."""
        index = defaultdict(list)
        for path, data in self.sources_in(folder):
            for found in _DECLARATION.finditer(data.decode(errors="replace")):
                if found["method"]:
                    index[f"{found['owner']}.{found['method']}"].append(path)
                    continue
                names = found["names"] or ",".join(_IN_GROUP.findall(found["group"]))
                for name in names.split(","):
                    index[name.strip()].append(path)
        return dict(index)

    def _read_package_name(self, folder: str) -> str:
        """That of the package which others import from it."""
        names = (declarations.package_of("", data) for _, data in self.sources_in(folder))
        return next((name for name in names if name and not name.endswith("_test")), "")

    @guarded
    def declared(self, folder: str, package: str, name: str) -> Definition | None:
        """The package's function, type or variable of that name, or its `Type.method`."""
        files = list(filter(None, map(self.project.file, self._index(folder).get(name, ()))))
        found = _first_declaration(files, package, name)
        if found or name in BUILTINS or "." in name:
            return found
        # The index misses what isn't laid out as gofmt does it.
        return _first_declaration(self.project.files_in_with(folder, name, ".go"), package, name)

    def module_member(self, module: Module, word: str) -> Value:
        return self.declared(module.path, self._package_in(module.path), word)

    @guarded
    def lookup(self, name: Node) -> Value:
        if local := declarations.local(name):
            return self.definition_at(local)
        return self._global(name.file, name.text)

    @guarded
    def _global(self, file: File, word: str) -> Value:
        if own := declarations.top_level(file).get(word):
            return self.definition_at(own)
        imports = declarations.imports_of(file)
        for path, stated in imports:
            if word == (stated or likely_name(path)):
                found = self.imports.find(file.folder, path)
                if stated or not isinstance(found, Module) or self._package_in(found.path) == word:
                    return found
        if declared := self.declared(file.folder, declarations.package_name(file), word):
            return declared
        return Foreign(word) if word in BUILTINS else self._from_other_imports(file, word)

    def _from_other_imports(self, file: File, word: str) -> Value:
        """A package whose name is not its path's, or a name from `import .`."""
        foreign = None
        for path, stated in declarations.imports_of(file):
            found = self.imports.find(file.folder, path) if stated in ("", ".") else None
            if isinstance(found, Module):
                if stated == "." and (member := self.module_member(found, word)):
                    return member
                if not stated and self._package_in(found.path) == word:
                    return found
            elif found and (stated == "." or (word.islower() and word in path.replace("-", ""))):
                foreign = Foreign(f"{path}.{word}" if stated else path)
        return foreign


def _first_declaration(files: list[File], package: str, name: str) -> Definition | None:
    for file in files:
        if declarations.package_name(file) == package and (found := declarations.top_level(file).get(name)):
            definition: Definition | None = declarations.definition_at(found)
            return definition
    return None
