"""The scan behind a map: each source file's size and links, and what the manifests and the README say."""

import os
import re
from dataclasses import dataclass
from typing import NamedTuple

from rf.core.findings import Hit, Unread
from rf.core.limits import KIB
from rf.core.task import Task
from rf.files.sources.file import File
from rf.files.walk.walker import Folder
from rf.search import file_kinds
from rf.search.discovery import imports, manifests
from rf.search.discovery.imports import Links
from rf.search.discovery.languages import source_language
from rf.search.discovery.manifests import Manifest
from rf.search.discovery.text_scan import Context, Reach, TextScan, scan
from rf.search.pipeline import Search

GUIDE_NAMES = "README|AGENTS|CLAUDE|ARCHITECTURE|CONTRIBUTING|HACKING"
GUIDE = re.compile(rf"(?i)({GUIDE_NAMES})(\.(md|markdown|rst|txt|adoc|asciidoc))?")
GUIDE_BYTES = 8 * KIB
MANIFEST_BYTES = 256 * KIB
MAIN_FUNCTIONS = {
    "Go": re.compile(rb"\nfunc main\("),
    "Rust": re.compile(rb"\n(?:pub )?(?:async )?fn main\("),
    "Kotlin": re.compile(rb"\nfun main\("),
    "Java": re.compile(rb"static void main\("),
    "C#": re.compile(rb"static [\w <>]{1,20} Main\("),
    "Swift": re.compile(rb"\n@main\b"),
    **dict.fromkeys(("C", "C++"), re.compile(rb"\nint\smain ?\(")),
}


class SourceFile(NamedTuple):
    hit: Hit
    path: str  # from the mapped folder
    language: str
    lines: int
    is_serving: bool
    has_main: bool
    links: Links


class ManifestFile(NamedTuple):
    hit: Hit
    path: str
    kind: str
    says: Manifest


class Guide(NamedTuple):
    """A document or a folder at the top that a newcomer is meant to read."""

    hit: Hit
    start: str


@dataclass(frozen=True)
class Survey:
    """Each list is in the order of the paths."""

    sources: list[SourceFile]
    manifests: list[ManifestFile]
    guides: list[Guide]
    unread: list[Unread]


class Surveyor(TextScan):
    def enters(self, folder: Folder) -> bool:
        return not folder.hidden_by.dot and super().enters(folder)

    def step(self, task: Task, context: Context) -> None:
        folder, names, _ = task.work
        is_docs = folder.depth == 2 and folder.path.split("/")[-2].lower() in file_kinds.DOC_FOLDERS
        if is_docs and names is None and self.enters(folder):
            context.found.append(Guide(Hit(File(folder.path), folder.root), ""))
        super().step(task, context)

    def wants(self, folder: Folder, name: str) -> bool:
        is_guide = folder.depth <= 1 and GUIDE.fullmatch(name)
        return bool(is_guide or source_language(name) or manifests.kind_of(name))

    def take(self, hit: Hit, text: bytes, context: Context) -> None:
        if hit.hidden_by.dot:
            return
        path = self.below(hit)
        folder, _, name = path.rpartition("/")
        if kind := manifests.kind_of(name):
            if not file_kinds.is_serving_folder(folder):
                beside = os.listdir(self.request.environment.path(os.path.dirname(hit.name)))
                says = manifests.read(kind, _decoded(text[:MANIFEST_BYTES]), beside)
                context.found.append(ManifestFile(hit, path, kind, says))
        elif language := source_language(path):
            lines = text.count(b"\n") + bool(text and not text.endswith(b"\n"))
            has_main = language in MAIN_FUNCTIONS and MAIN_FUNCTIONS[language].search(b"\n" + text) is not None
            links = imports.links_of(language, text)
            context.found.append(SourceFile(hit, path, language, lines, self.is_serving(hit, text), has_main, links))
        elif GUIDE.fullmatch(path):
            context.found.append(Guide(hit, _decoded(text[:GUIDE_BYTES])))


def _decoded(text: bytes) -> str:
    return text.decode(errors="replace").replace("\r\n", "\n")


def survey(search: Search) -> Survey:
    found = scan(search, Surveyor, Reach.PROJECT)
    files = sorted((each for each in found if hasattr(each, "hit")), key=lambda each: each.hit.name)
    return Survey(
        sources=[each for each in files if type(each) is SourceFile],
        manifests=[each for each in files if type(each) is ManifestFile],
        guides=[each for each in files if type(each) is Guide],
        unread=[each for each in found if type(each) is Unread],
    )
