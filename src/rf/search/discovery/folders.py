"""The main folders of a project."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from rf.search import file_kinds
from rf.search.discovery.languages import MARKUP
from rf.search.discovery.survey import SourceFile

SERVING_WEIGHT = 0.1  # of a line of tests or examples, against one of the product
DEPTH_DISCOUNT = 2.5  # a folder must be this much squared times as large as one a level up, to be as worth naming
PASSAGE_SHARE = 0.95  # a folder with this share of its code in one subfolder is only the way there
WORKSPACES = ("packages", "crates", "apps", "libs", "services")  # each subfolder is a project
SMALLEST_SHARE = 0.005  # of the project's weight


@dataclass
class Subtree:
    path: str  # from the mapped folder
    files: list[SourceFile]  # at any depth

    @cached_property
    def lines(self) -> int:
        return lines_of(self.files)

    @property
    def weight(self) -> float:
        return self.product_lines + SERVING_WEIGHT * (self.lines - self.product_lines)

    @property
    def is_serving(self) -> bool:
        return file_kinds.is_serving_folder(self.path)

    @cached_property
    def product(self) -> list[SourceFile]:
        return [file for file in self.files if not file.is_serving and file.language not in MARKUP]

    @cached_property
    def product_lines(self) -> int:
        return lines_of(self.product)

    def subfolders(self) -> list["Subtree"]:
        start = len(self.path) + 1 if self.path else 0
        by_path: dict[str, list[SourceFile]] = defaultdict(list)
        for file in self.files:
            if (slash := file.path.find("/", start)) > 0:
                by_path[file.path[:slash]].append(file)
        return [Subtree(path, files) for path, files in by_path.items()]

    def chief(self, importance: Callable[[SourceFile], float]) -> list[str]:
        """Its own files, best first, and then its subfolders, each with a slash."""
        start = len(self.path) + 1
        own = sorted((file for file in self.product if "/" not in file.path[start:]), key=importance, reverse=True)
        inner = sorted(self.subfolders(), key=lambda folder: -folder.product_lines)
        names = [file.path[start:] for file in own if file.lines]
        return names + [folder.path[start:] + "/" for folder in inner if folder.product]


def main_folders(files: list[SourceFile]) -> list[Subtree]:
    """The most telling first."""
    whole = Subtree("", files)
    worth = sorted(_with_worth(whole, SMALLEST_SHARE * whole.weight), key=lambda each: (-each[0], each[1].path))
    return [folder for _, folder in worth]


def _with_worth(whole: Subtree, least: float) -> Iterator[tuple[float, Subtree]]:
    waiting = [(folder, 0) for folder in whole.subfolders()]
    while waiting:
        folder, depth = waiting.pop()
        weight = folder.weight
        is_near_top = depth == 0 and folder.path.count("/") <= 1
        if weight < least or (folder.is_serving and not is_near_top):
            continue
        inner = [] if folder.is_serving else folder.subfolders()
        if _is_passage(folder, inner):
            waiting += [(each, depth) for each in inner]
        else:
            yield math.sqrt(weight) / DEPTH_DISCOUNT**depth, folder
            waiting += [(each, depth + 1) for each in inner]


def _is_passage(folder: Subtree, inner: list[Subtree]) -> bool:
    """As src/main/java/org is, or a package that has only its src/ and its tests/."""
    if folder.path in WORKSPACES and len(inner) > 1:
        return True
    return any(each.product_lines >= PASSAGE_SHARE * folder.product_lines > 0 for each in inner)


def by_language(files: list[SourceFile]) -> dict[str, list[SourceFile]]:
    """Beside more C++ than C, the .h files are likely C++ too."""
    groups: dict[str, list[SourceFile]] = defaultdict(list)
    headers: list[SourceFile] = []
    for file in files:
        (headers if file.path.endswith(".h") else groups[file.language]).append(file)
    groups["C++" if lines_of(groups["C++"]) > lines_of(groups["C"]) else "C"] += headers
    return groups


def lines_of(files: list[SourceFile]) -> int:
    return sum(file.lines for file in files)


def languages(files: list[SourceFile]) -> dict[str, int]:
    """The lines of each, the most first."""
    lines = Counter({language: lines_of(group) for language, group in by_language(files).items()})
    return dict((+lines).most_common())
