"""The part of the watched tree that one search must still walk."""

from typing import NamedTuple

from rf.app.watcher.needs import Need
from rf.app.watcher.tree import File, Folder, Tree
from rf.files.walk.walker import Known

MOST_LINKS = 8  # that are followed in a row


class Question(NamedTuple):
    folders: list[str]  # resolved
    in_text: Need
    in_binary: Need
    max_filesize: int


class Candidates:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.shape = -1
        self.links: dict[Folder, list[tuple[Folder, str]]] = {}

    def of(self, question: Question) -> list[Known | None]:
        """For each folder, or None where all of it must be walked."""
        tree = self.tree
        files = tree.texts.holding(question.in_text) + tree.binaries.holding(question.in_binary)
        if question.max_filesize:
            files = list({*files, *(file for file in tree.large if file.size > question.max_filesize)})
        files += tree.unsigned
        starts = [self._folder_at(path) for path in question.folders]
        return [self._pruned(start, files) if start else None for start in starts]

    def _folder_at(self, path: str) -> Folder | None:
        folder: Folder | None = self.tree.root
        for name in filter(None, (path + "/").removeprefix(self.tree.root.path).split("/")):
            folder = folder and folder.folders.get(name)
        return folder if folder not in self.tree.walked else None

    def _pruned(self, start: Folder, files: list[File]) -> Known:
        kept: dict[Folder, Known] = {}

        def keep(folder: Folder) -> Known:
            """With the folders above it."""
            wanted = []
            above: Folder | None = folder
            while above and above not in kept:
                wanted.append(above)
                above = above.parent if above is not start else None
            for each in reversed(wanted):
                kept[each] = [], {}, []
                if each is not start and each.parent:
                    kept[each.parent][1][each.name] = kept[each]
            return kept[folder]

        keep(start)
        for file in files:
            if file.folder.path.startswith(start.path):
                (kept.get(file.folder) or keep(file.folder))[0].append(file.name)
        for folder, name in self._links_out(start):
            keep(folder)[2].append(name)
        for folder in self.tree.marked:
            if folder.path.startswith(start.path):
                keep(folder)
        for folder in self.tree.walked:
            if folder.parent and folder.path.startswith(start.path):
                keep(folder.parent)[1][folder.name] = None
        for folder, pruned in kept.items():
            if folder.notable:
                _add_notable(folder, pruned)
        return kept[start]

    def _links_out(self, start: Folder) -> list[tuple[Folder, str]]:
        """The links that the walk may have to report. One that stays below the start never is."""
        if self.shape != self.tree.shape:
            self.shape, self.links = self.tree.shape, {}
        if start not in self.links:
            self.links[start] = [
                (folder, name)
                for folder in self.tree.with_links
                if folder.path.startswith(start.path)
                for name in folder.links
                if not _stays_below(start, folder, name)
            ]
        return self.links[start]


def _add_notable(folder: Folder, pruned: Known) -> None:
    files, folders, links = pruned
    for name in folder.notable:
        if name in folder.folders:
            folders.setdefault(name, ([], {}, []))
        elif name in folder.files and name not in files:
            files.append(name)
        elif name not in folder.files and name not in links:
            links.append(name)


def _stays_below(start: Folder, folder: Folder, link: str) -> bool:
    """False also if that can't be told from the tree alone."""
    steps, followed = [link], 0
    while steps:
        name = steps.pop()
        if not folder.listed:
            return False
        if name in folder.links:
            followed += 1
            if followed > MOST_LINKS or folder.links[name].startswith("/"):
                return False
            steps += reversed(folder.links[name].split("/"))
        elif name == "..":
            if folder is start or folder.parent is None:
                return False
            folder = folder.parent
        elif name in folder.folders:
            folder = folder.folders[name]
        elif name not in ("", "."):
            return not steps
    return True
