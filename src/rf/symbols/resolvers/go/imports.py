"""Which folder an import path stands for: by go.mod, go.work and vendor/, or by the layout where there is no module."""

import re
from functools import cache

from rf.symbols.resolvers.project import Project, folders_above, join
from rf.symbols.resolvers.values import Foreign, Module

_MODULE = re.compile(r'^\s*module\s+"?([^\s"]+)', re.MULTILINE)
_LOCAL_REPLACEMENT = re.compile(
    r"^\s*(?:replace\s+)?(?P<path>\S+)(?:\s+v\S+)?\s*=>\s*(?P<folder>[./]\S*)", re.MULTILINE
)
_USED_FOLDER = re.compile(r"^\s*(?:use\s+)?(\.\S*)", re.MULTILINE)
_IMPORT_COMMENT = re.compile(r'^package \w+ // import "([^"]+)"', re.MULTILINE)
_VERSION = re.compile(r"[/.]v\d+$")


def likely_name(path: str) -> str:
    """The name that the package at an import path has by custom."""
    return _VERSION.sub("", path).rpartition("/")[2].removeprefix("go-").removesuffix("-go").removesuffix(".go")


def is_standard(path: str) -> bool:
    return "." not in path.partition("/")[0]


class Imports:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.find = cache(self._find)
        self._modules_seen_from = cache(self._modules_above)

    def _find(self, folder: str, path: str) -> Module | Foreign | None:
        if path.startswith("."):
            return Module(join(folder, path))
        above = [folder, *folders_above(folder)]
        modules = self._modules_seen_from(folder)
        if found := self._within(modules, path):
            return found
        if "std" in modules and self._is_package(join(modules["std"], path)):
            return Module(join(modules["std"], path))
        if modules and is_standard(path):
            return Foreign(path)
        for each in above:
            if self._is_package(join(each, "vendor", path)):
                return Module(join(each, "vendor", path))
        if not modules:
            return self._by_layout(above, path)
        # A repository's other modules share its address, and need no `replace` to be meant.
        if any(name.split("/")[:2] == path.split("/")[:2] for name in modules):
            manifests = self.project.files_named("go.mod")
            if found := self._within(self._modules_in([join(each, "..") for each in manifests]), path):
                return found
        return Foreign(path)

    def _text(self, *path: str) -> str:
        return (self.project.read(join(*path)) or b"").decode(errors="replace").removeprefix("\ufeff")

    def _modules_in(self, folders: list[str]) -> dict[str, str]:
        """Their folders, by module path."""
        return {name: folder for folder in folders for name in _MODULE.findall(self._text(folder, "go.mod"))}

    def _modules_above(self, folder: str) -> dict[str, str]:
        modules: dict[str, str] = {}
        for each in reversed([folder, *folders_above(folder)]):
            if self.project.is_file(join(each, "go.mod")) or self.project.is_file(join(each, "go.work")):
                workspace = self._text(each, "go.work")
                for found in _LOCAL_REPLACEMENT.finditer(workspace + "\n" + self._text(each, "go.mod")):
                    modules[found["path"]] = join(each, found["folder"])
                modules |= self._modules_in([*(join(each, used) for used in _USED_FOLDER.findall(workspace)), each])
        return modules

    def _within(self, modules: dict[str, str], path: str) -> Module | None:
        for name in sorted(modules, key=len, reverse=True):
            if f"{path}/".startswith(f"{name}/") and self._is_package(folder := modules[name] + path[len(name) :]):
                return Module(folder)
        return None

    def _is_package(self, folder: str) -> bool:
        return any(name.endswith(".go") for name in self.project.names_in(folder))

    def _by_layout(self, above: list[str], path: str) -> Module | Foreign | None:
        """The folder whose own path ends as the import does. One shared name alone leaves it in doubt."""
        parts = path.split("/")
        if is_standard(path) and len(parts) == 1 and not any(each.endswith("/src") for each in above):
            return Foreign(path)
        for skipped in range(2 if is_standard(path) else len(parts)):
            for base in above:
                folder = join(base, *parts[skipped:])
                if not self._is_package(folder):
                    continue
                if stated := self._stated_path(folder):
                    return Module(folder) if stated == path else Foreign(path)
                return Module(folder) if folder.split("/")[-2:] == parts[-2:] or skipped == 0 else None
        is_named_so = any(each.rpartition("/")[2] == parts[-1] and self._is_package(each) for each in above)
        return None if is_named_so else Foreign(path)

    def _stated_path(self, folder: str) -> str:
        texts = (self._text(folder, name) for name in self.project.names_in(folder) if name.endswith(".go"))
        return next((found[1] for text in texts if (found := _IMPORT_COMMENT.search(text))), "")
