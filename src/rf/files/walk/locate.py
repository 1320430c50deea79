"""What the walk would make of one entry, for when there is no walk."""

from collections.abc import Iterator

from rf.core.findings import NOT_HIDDEN, HiddenBy, Rule
from rf.files.walk import ignore
from rf.files.walk.filter import PathFilter
from rf.files.walk.ignore import InForce
from rf.files.walk.walker import root_folder


class Locator:
    """Treats single entries as a walk from the folder `start` would, without listing any folder."""

    def __init__(self, path_filter: PathFilter, start: str) -> None:
        self.filter = path_filter
        self.start = root_folder(path_filter.environment, start, 0, path_filter.scope.no_require_git)
        self.folders: dict[str, tuple[HiddenBy | None, InForce]] = {}

    def hidden_by(self, path: str, is_folder: bool = False) -> HiddenBy | None:
        """None if the walk would not reach it."""
        *folders, name = path.removeprefix(self.start.path).split("/")
        prefix = self.start.path
        outer, in_force = self.folders.get(prefix) or self._enter(prefix, NOT_HIDDEN, self.start.in_force)
        for folder in folders:
            inner = prefix + folder + "/"
            if inner not in self.folders:
                self._enter(inner, outer and self.filter.hidden_by(outer, in_force, inner[:-1], folder, True), in_force)
            prefix = inner
            outer, in_force = self.folders[prefix]
        return outer and self.filter.hidden_by(outer, in_force, path, name, is_folder)

    def folder_rules(self, path: str) -> Iterator[Rule]:
        """The rule that has the last word on each folder above a file, where one does."""
        self.hidden_by(path)
        prefix = self.start.path
        for name in path.removeprefix(prefix).split("/")[:-1]:
            if rule := self.filter.rules.rule_for(self.folders[prefix][1], prefix + name, name, True):
                yield rule
            prefix += name + "/"

    def _enter(self, prefix: str, hidden_by: HiddenBy | None, outer: InForce) -> tuple[HiddenBy | None, InForce]:
        self.folders[prefix] = hidden_by, ignore.looking_into(self.filter.environment, outer, prefix, len(prefix))
        return self.folders[prefix]
