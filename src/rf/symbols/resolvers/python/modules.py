"""Finds the file that a Python import names."""

import sys

from rf.symbols.resolvers.project import Project, folder_of, folders_above, join
from rf.symbols.resolvers.values import Foreign, Module

SOURCE_FOLDERS = ("", "src", "lib")
_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")


class Modules:
    """A Module's path is its file, or the folder of a namespace package."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._found: dict[tuple[str, str], Module | Foreign | None] = {}

    def imported(self, importer: str, dotted: str) -> Module | Foreign | None:
        """`dotted` is as it is written, with any leading dots."""
        key = folder_of(importer), dotted
        if key not in self._found:
            self._found[key] = self._relative(*key) if dotted.startswith(".") else self._absolute(importer, dotted)
        return self._found[key]

    def submodule(self, module: Module, name: str) -> Module | None:
        folder, _, file = module.path.rpartition("/")
        if file.startswith("__init__."):
            return self._at(join(folder, name))
        return self._at(join(module.path, name)) if self.project.is_folder(module.path) else None

    def _relative(self, folder: str, dotted: str) -> Module | None:
        names = dotted.lstrip(".")
        return self._at(join(folder, *[".."] * (len(dotted) - len(names) - 1), *names.split(".")))

    def _absolute(self, importer: str, dotted: str) -> Module | Foreign | None:
        top, path = dotted.partition(".")[0], dotted.replace(".", "/")
        is_standard = top in sys.stdlib_module_names
        folders = list(folders_above(importer))
        # Inside a package, a sibling is no top-level module, unless a script is run from there.
        outside = [folder for folder in folders if not self.project.is_file(join(folder, "__init__.py"))]
        places = [join(folder, below, path) for folder in [*outside, *self.project.roots] for below in SOURCE_FOLDERS]
        for place in places:
            if module := self._file_at(place):
                return module
        if is_standard:
            return Foreign(dotted)
        return self._elsewhere(folders[0], top, path, places)

    def _elsewhere(self, folder: str, top: str, path: str, places: list[str]) -> Module | Foreign | None:
        """For a project whose packages lie in several folders, all of which are on the path when it runs."""
        project = self.project
        if not project.has_folder_named(top) and not project.files_named(f"{top}.py"):
            return Foreign(path.replace("/", "."))
        files = [file for ending in _ENDINGS[:2] for file in project.files_named(path + ending)]
        tops = [file for file in files if not project.is_file(file.rpartition(f"/{path}")[0] + "/__init__.py")]
        if len(tops) == 1:
            return Module(tops[0])
        if not tops and (sibling := self._file_at(join(folder, path))):
            return sibling
        inside = [place for place in places if place.startswith(project.roots) and project.is_folder(place)]
        return Module(inside[0]) if inside and not tops else None

    def _file_at(self, place: str) -> Module | None:
        return next((Module(place + ending) for ending in _ENDINGS if self.project.is_file(place + ending)), None)

    def _at(self, place: str) -> Module | None:
        return self._file_at(place) or (Module(place) if self.project.is_folder(place) else None)
