"""What the walk would make of one entry, for when there is no walk."""

from rf.workspace import ignore
from rf.workspace.ignore import InForce
from rf.workspace.scope import CLEAR, Judge, Veil
from rf.workspace.walk import Folder


class Locator:
    """Judges single entries as a walk from `start` would, without listing any folder."""

    def __init__(self, judge: Judge, start: Folder) -> None:
        self.judge = judge
        self.start = start
        self.folders: dict[str, tuple[Veil | None, InForce]] = {}

    def veil(self, path: str, is_folder: bool = False) -> Veil | None:
        """None if the walk would not reach it."""
        *folders, name = path.removeprefix(self.start.path).split("/")
        prefix = self.start.path
        veil, in_force = self.folders.get(prefix) or self._enter(prefix, CLEAR, self.start.in_force)
        for folder in folders:
            if prefix + folder + "/" not in self.folders:
                self._enter(
                    prefix + folder + "/",
                    veil and self.judge.veil(veil, in_force, prefix + folder, folder, True),
                    in_force,
                )
            prefix += folder + "/"
            veil, in_force = self.folders[prefix]
        return veil and self.judge.veil(veil, in_force, path, name, is_folder)

    def _enter(self, prefix: str, veil: Veil | None, outer: InForce) -> tuple[Veil | None, InForce]:
        self.folders[prefix] = veil, ignore.entering(outer, prefix, ignore.notable_in(prefix), len(prefix))
        return self.folders[prefix]
