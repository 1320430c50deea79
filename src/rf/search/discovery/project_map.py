"""What a newcomer should know of a project, chosen from a survey of it."""

import math
import os
import posixpath
import re
from collections import Counter
from functools import cached_property
from itertools import chain, zip_longest

from rf.core.environment import slashed
from rf.core.findings import Hit
from rf.core.limits import PARSE_BYTES
from rf.core.request import Request
from rf.files.masks.masks import for_commit_subject
from rf.search.discovery import entries, folders, imports, manifests
from rf.search.discovery.languages import MARKUP
from rf.search.discovery.survey import ManifestFile, SourceFile, Survey
from rf.search.display import Line, show
from rf.search.excerpts.labels import Labeller
from rf.search.excerpts.masking import Masks
from rf.symbols.symbol import Budget, Rank

DESCRIPTION_CHARS = 160
LONGEST_FILE = 5000  # lines; beyond this, length is a sign of tables and not of importance
MINOR_LANGUAGE = 0.2  # of the lines of the first; a language with fewer has no core files
# The sentence of a README that says what the project is.
DEFINITION = re.compile(r"^[ \t]*((?:\w\S* ){1,3}(?:is|provides) (?:an?|the) .*(?:\n\w.*)*)", re.MULTILINE)
EMPHASIS = re.compile(r"<[^<>]*>|[*`]")  # and tags
LINK = re.compile(r"\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])")
TEST_NAME = re.compile(r"(?i)(?:^|\.)test|_test_?$")  # or a name in a module of tests


class ProjectMap:
    def __init__(self, request: Request, survey: Survey) -> None:
        self.request, self.survey = request, survey
        self.masks = Masks(request)
        self.labeller = Labeller(request, self.masks, Budget(2 * PARSE_BYTES))
        # An import may name folders above the one that is mapped.
        self.top = slashed(os.path.abspath(os.path.join(request.environment.folder, request.scope.paths[0])))
        self._usage = imports.usage_of({self._place(file): file.links for file in survey.sources})

    def _place(self, file: SourceFile) -> str:
        return posixpath.join(self.top, file.path)

    def importers(self, file: SourceFile) -> int:
        usage = self._usage.get(self._place(file))
        return len(usage.importers) if usage else 0

    def importance(self, file: SourceFile) -> float:
        return min(file.lines, LONGEST_FILE) * math.sqrt(1 + self.importers(file))

    @cached_property
    def _by_size(self) -> list[ManifestFile]:
        """The manifests, from that of the most source code down."""
        lines: Counter[str] = Counter()
        for file in self.survey.sources:
            lines[posixpath.dirname(file.path)] += 0 if file.is_serving else file.lines
        below: Counter[str] = Counter()
        for folder, own in lines.items():
            names = folder.split("/") if folder else []
            for depth in range(len(names) + 1):
                below["/".join(names[:depth])] += own
        order = list(manifests.READERS)
        return sorted(
            self.survey.manifests,
            key=lambda each: (-below[posixpath.dirname(each.path)], each.path.count("/"), order.index(each.kind)),
        )

    @cached_property
    def manifests(self) -> list[ManifestFile]:
        """Those at the top. Further down, only the first of a kind: its like are the parts of one workspace."""
        has_top = any("/" not in each.path for each in self._by_size)
        deepest = 1 if has_top else 2
        chosen: dict[str, ManifestFile] = {}
        for each in self._by_size:
            is_part = has_top and "/" in each.path and not each.says.name
            is_told = any(each.says.commands == other.says.commands for other in chosen.values())
            if each.path.count("/") <= deepest and not is_part and not is_told:
                chosen.setdefault(each.kind, each)
        return list(chosen.values())

    def entries(self) -> list[entries.Entry]:
        declared = next((each.says.name for each in self.manifests if each.says.name), "")
        name = posixpath.basename(re.sub(r"/v\d+$", "", declared) or self.top)
        return entries.entries_of(self.survey.sources, self._by_size, name)

    def folders(self) -> list[folders.Subtree]:
        return folders.main_folders(self.survey.sources)

    def core(self) -> list[SourceFile]:
        """In turn the weightiest and the most imported: the first finds the engines, the second the shared types."""
        code = [file for file in self.survey.sources if file.language not in MARKUP and file.lines]
        files = _in_main_languages([file for file in code if not file.is_serving] or code)
        weightiest = sorted(files, key=self.importance, reverse=True)
        most_imported = sorted(filter(self.importers, weightiest), key=self.importers, reverse=True)
        in_turn = filter(None, chain.from_iterable(zip_longest(weightiest, most_imported)))
        return list({file.path: file for file in in_turn}.values())

    def names(self, file: SourceFile) -> list[str]:
        """Those that others import most. Where imports name nothing, as in C, its longest definitions."""
        usage = self._usage.get(self._place(file))
        if usage and usage.names and self.masks.of(file.hit) is None:
            return sorted(usage.names, key=lambda name: (name.startswith("_"), -usage.names[name], name))
        parsed = self.labeller.file(file.hit)
        if parsed is None:
            return []
        symbols = [each for each in parsed.code.outline() if each.rank == Rank.TOP_LEVEL]
        symbols = [each for each in symbols if not TEST_NAME.search(each.name)]
        shown = map(parsed.shown, sorted(symbols, key=lambda each: each.name_line - each.end_line))
        names = (each.name.rpartition(".")[2] for each in shown if not each.masked)
        return [name for name in dict.fromkeys(names) if not name.startswith("_")]

    def description(self) -> str:
        """From the manifest of the whole project, or else from its README."""
        for each in self._by_size:
            is_of_whole = "/" not in each.path or each.says.name == posixpath.basename(self.top)
            if each.says.description and is_of_whole:
                return self.shown(each.hit, _first_sentence(each.says.description), DESCRIPTION_CHARS)
        for guide in self.survey.guides:
            is_readme = posixpath.basename(guide.hit.name).lower().startswith("readme")
            prose = EMPHASIS.sub("", LINK.sub(r"\1", guide.start))
            found = DEFINITION.search(prose) if is_readme else None
            if found and not _first_sentence(found[1]).endswith(":"):  # that would lead to an example or a list
                return self.shown(guide.hit, _first_sentence(found[1]), DESCRIPTION_CHARS)
        return ""

    def shown(self, hit: Hit, text: str, width: int) -> str:
        """Nobody asked for this text, so it is masked even where its file is no private one."""
        mask = None if self.request.lines.reveal else self.masks.of(hit) or for_commit_subject()
        data = " ".join(text.split()).encode(errors="replace")
        if mask:
            mask.read(data, 1)
        shown = show(Line(data, 1), None, mask, width=width)
        return shown.text + ("..." if shown.text_column else "")


def _in_main_languages(files: list[SourceFile]) -> list[SourceFile]:
    groups = folders.by_language(files).values()
    least = MINOR_LANGUAGE * max(map(folders.lines_of, groups))
    kept = {file.path for group in groups if folders.lines_of(group) >= least for file in group}
    return [file for file in files if file.path in kept]


def _first_sentence(text: str) -> str:
    return re.split(r"(?<=\w\w[.!])\s", text)[0]
