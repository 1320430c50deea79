"""The scan behind `rf about`: how often each file has each of the question's terms."""

import os
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rf.core.findings import Hit, Unread
from rf.core.limits import BULKY_BYTES
from rf.core.request import Request
from rf.files.formats import encodings
from rf.files.walk.walker import Folder
from rf.match.regex import engine_for
from rf.search import file_kinds, texts
from rf.search.discovery.finder import Finder, Pair
from rf.search.discovery.languages import source_language
from rf.search.discovery.question import Question
from rf.search.discovery.text_scan import Context, Extent, Reach, TextScan, scan
from rf.search.pipeline import Search


class Tally(NamedTuple):
    """A file that has some of the terms, in its text or in its path."""

    hit: Hit
    size: int
    is_source: bool
    is_serving: bool
    counts: list[float]  # by term
    pairs: frozenset[Pair]
    in_name: frozenset[int]
    in_folders: frozenset[int]
    share_of_name: float

    @property
    def terms(self) -> set[int]:
        return {term for term, count in enumerate(self.counts) if count} | self.in_name | self.in_folders


class Blank(NamedTuple):
    """A file that has none, which still tells how rare they are."""

    root: int
    size: int
    is_source: bool


@dataclass(frozen=True)
class Tallies:
    candidates: list[Tally]  # the files to rank
    files: int  # that they were chosen from
    mean_size: float
    present: set[int]  # the terms that any file has, be it a candidate or not
    unread: list[Unread]


class Tallier(TextScan):
    def __init__(self, request: Request, extent: Extent, question: Question) -> None:
        super().__init__(request, extent)
        self.finder = Finder(question, engine_for(request.environment))
        self.terms_in_folder = lru_cache(maxsize=256)(self.finder.terms_in_path)
        self.has_foreign_terms = any(term.kind == "foreign" for term in question.terms)

    def wants(self, folder: Folder, name: str) -> bool:
        return True

    def puts_off(self, folder: Folder, name: str, size: int) -> bool:
        """A large file that isn't source code is data."""
        if size <= BULKY_BYTES or self.reach[folder.root] == Reach.DEPENDENCIES:
            return False
        is_asked_for = not folder.depth or selects_files(self.request)
        return not is_asked_for and source_language(name) is None

    def take(self, hit: Hit, text: bytes, context: Context) -> None:
        path, finder = self.below(hit), self.finder
        if not text:  # as many an __init__.py is
            return
        if self.has_foreign_terms and not encodings.is_utf8(text):
            text = texts.whole(self.request, hit) or text
        is_source = source_language(path) is not None or text.startswith(b"#!")
        name, folder = file_kinds.module_name(path), path.rpartition("/")[0]
        counts, pairs = finder.count(text)
        in_name = finder.terms_in_path(name)
        if not any(counts) and not in_name and not self.terms_in_folder(folder):
            context.found.append(Blank(hit.root, len(text), is_source))
            return
        tally = Tally(
            hit,
            size=len(text),
            is_source=is_source,
            is_serving=self.is_serving(hit, text),
            counts=counts,
            pairs=pairs,
            in_name=in_name,
            in_folders=self.terms_in_folder(folder),
            share_of_name=finder.share_of(name) if in_name else 0,
        )
        context.found.append(tally)


def selects_files(request: Request) -> bool:
    """Whether -t or -g says which files are meant."""
    return request.scope != request.scope.widened()


def tally(search: Search, question: Question) -> Tallies:
    """Of the project's source. If that has none of the terms: of its other files, and then of all that it ignores."""
    request = search.request
    found = scan(search, Tallier, Reach.PROJECT, question)
    if not search.progress.timed_out and not any(type(each) is Tally for each in found):
        found = scan(search, Tallier, Reach.DEPENDENCIES, question)
    tallies = _one_a_file(request, [each for each in found if type(each) is Tally])
    blanks = [each for each in found if type(each) is Blank]
    whole = _roots_meant_whole(request, tallies, blanks)
    candidates = [each for each in tallies if each.is_source or each.hit.root in whole]
    if candidates:
        blanks = [each for each in blanks if each.is_source or each.root in whole]
    else:
        candidates = tallies
    sizes = [each.size for each in candidates] + [each.size for each in blanks]
    present = set[int]().union(*(each.terms for each in tallies))
    unread = [each for each in found if type(each) is Unread]
    return Tallies(candidates, len(sizes), max(1, sum(sizes)) / max(1, len(sizes)), present, unread)


def _roots_meant_whole(request: Request, tallies: list[Tally], blanks: list[Blank]) -> set[int]:
    """The PATHs whose docs and config are ranked too, since that is what the caller pointed at."""
    paths = request.scope.paths
    if selects_files(request):
        return set(range(len(paths)))
    balance = [0] * len(paths)  # its source files less its others
    for tallied in tallies:
        balance[tallied.hit.root] += 1 if tallied.is_source else -1
    for blank in blanks:
        balance[blank.root] += 1 if blank.is_source else -1
    parts = [root for root, path in enumerate(paths) if not _is_a_project(request, path)]
    return {root for root in parts if balance[root] < 0 or _is_called_docs(paths[root])}


def _is_called_docs(path: str) -> bool:
    return os.path.basename(path.rstrip("/")).lower() in file_kinds.DOC_FOLDERS


def _is_a_project(request: Request, path: str) -> bool:
    place = os.path.abspath(os.path.join(request.environment.folder, path))
    return place == request.environment.folder or os.path.exists(os.path.join(place, ".git"))


def _one_a_file(request: Request, tallies: list[Tally]) -> list[Tally]:
    """However many PATHs reach it."""
    if len(request.scope.paths) == 1:
        return tallies
    by_place: dict[str, Tally] = {}
    for each in sorted(tallies, key=lambda each: (each.hit.root, each.hit.name)):
        by_place.setdefault(os.path.realpath(request.environment.path(each.hit.name)), each)
    return list(by_place.values())
