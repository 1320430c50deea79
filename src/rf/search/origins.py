"""What a name means in one file: a definition there, or the one that its imports lead to.

An import is matched by the words of its path, which needs no knowledge of any build tool's settings.
"""

import re
from itertools import takewhile
from typing import NamedTuple

from rf.core.findings import Hit
from rf.search import ranking
from rf.search.definers import Definers, Located
from rf.search.file_kinds import NAMED_BY_FOLDER, SOURCE
from rf.symbols import links, spelling
from rf.symbols.code import Code
from rf.symbols.languages import language_of
from rf.symbols.links import Origin
from rf.symbols.symbol import NOT_CODE, Rank

MOST_HOPS = 5  # through aliases and re-exports
MOST_IMPORTERS = 300  # files that are read for a re-export, the outermost first
MOST_ORIGINS = 5
MOST_CANDIDATES = 20
_LITERALS = frozenset("None True False null undefined true false nil NULL nullptr object int void".split())
_DEFAULT_EXPORT = (
    r"(?m)^(?:export default|module\.exports =) (?:async |abstract |function\*? |class |[\w.]+\()*([\w$]+)"
)


class _Fit(NamedTuple):
    """How well a file answers an import. The higher, the better."""

    words: int  # of the import that its path has
    is_named_so: bool
    is_own: bool
    is_source: bool
    shared_folders: int


class Origins:
    def __init__(self, definers: Definers) -> None:
        self.definers = definers
        self.codebase = definers.codebase

    def meant_by(self, written: str, at: Located, hops: int = MOST_HOPS) -> Located | None:
        """`written` stands in the definition `at`, which it doesn't mean."""
        code = self.definers.code_of(at)
        owner, word = spelling.split(written)
        if written in _LITERALS or not hops or self.definers.search.progress.timed_out:
            return None
        if here := self._in_same_file(written, at):
            return here
        origin = links.origin_of(code.data, code.language, written.partition(".")[0])
        if owner:
            path = [origin.module, origin.name, *owner.split(".")[1:]] if origin else [owner]
            origin = Origin(word, ".".join(part for part in path if part and part != links.DEFAULT))
        return self._imported(origin or Origin(word), at.hit, code, hops, but=at)

    def renamed_by(self, alias: Located, hops: int = MOST_HOPS) -> list[Located]:
        """The definition that `Name = Old` leads to in the end, if it is such a line."""
        code, symbol = self.definers.code_of(alias), alias.symbol
        found = re.fullmatch(code.language.alias, symbol.signature) if symbol.name_line == symbol.end_line else None
        if found is None or found["old"][0].isdigit():
            return []
        written = found["old"].replace("::", ".").lstrip(".")
        is_imported = "." in written or links.origin_of(code.data, code.language, written)
        if code.language.bindings and not code.language.package and not is_imported:
            target = self._in_same_file(written, alias)  # here, a name from elsewhere would have an import
        else:
            target = self.meant_by(written, alias, hops)
        if target is None:
            return []
        return (self.renamed_by(target, hops - 1) if hops > 1 else []) or [target]

    def re_exported(self, name: str) -> list[Located]:
        """What the project's imports give this name to. `module.name` means what that module imports."""
        owner, word = spelling.split(name)
        hits = [hit for hit in self.definers.files_with(word) if not hit.is_third_party and _has_bindings(hit)]
        if owner:
            hits = [hit for hit in hits if self._is_module(hit, spelling.split(owner)[1])]
        seen: set[Origin] = set()
        targets: list[Located] = []
        for hit in sorted(hits, key=lambda hit: (hit.kind, hit.name.count("/"), hit.name))[:MOST_IMPORTERS]:
            code = self.codebase.code(hit)
            origin = links.origin_of(code.data, code.language, word) if code else None
            if code and origin and origin not in seen and (owner or _renames(origin, word)):
                seen.add(origin)
                if target := self._imported(origin, hit, code, MOST_HOPS):
                    targets.append(target)
            if len(seen) == MOST_ORIGINS:
                break
        return list(dict.fromkeys(targets))

    def _in_same_file(self, written: str, at: Located) -> Located | None:
        """The nearest in scope: a sibling before a namesake in another class."""
        scopes = at.symbol.name.split(".")[:-1]
        found = self.definers.located_in(at.hit, written)
        found = [each for each in found if each != at and each.symbol.rank not in NOT_CODE]
        for depth in range(len(scopes), -1, -1):
            name = ".".join([*scopes[:depth], written])
            if same := [each for each in found if each.symbol.name == name]:
                return same[0]
        return None

    def _imported(
        self, origin: Origin, importer: Hit, code: Code, hops: int, but: Located | None = None
    ) -> Located | None:
        words = links.module_words(origin.module)
        if origin.name == links.DEFAULT:
            return self._default_export(words, importer, hops)
        family = ranking.family_of(code.language)
        hits = [hit for hit in self.definers.files_with(origin.name) if ranking.family_of_file(hit) in (family, None)]
        if words and not links.is_relative(origin.module):
            fitting = [hit for hit in hits if self._fit(hit, words, importer).words]
            declaring = self._declaring(hits, origin) if code.language.package or code.language.types_are_open else []
            hits = declaring or fitting
        best = self._best([hit for hit in hits if not hit.is_third_party], origin.name, words, importer, but)
        if best and (len(hits) == 1 or self._fit(best.hit, words, importer).words == len(set(words))):
            return best
        if passed_on := self._passed_on(hits, origin.name, words, importer, hops):
            return passed_on
        theirs = self._best([hit for hit in hits if hit.is_third_party], origin.name, words, importer, but)
        return max(filter(None, (best, theirs)), key=lambda each: self._fit(each.hit, words, importer), default=None)

    def _declaring(self, hits: list[Hit], origin: Origin) -> list[Hit]:
        """Those that say themselves that they have the name in that namespace, whatever their folders are called."""
        return self.definers.among(hits, f"{links.module_words(origin.module)[-1]}.{origin.name}").hits

    def _best(self, hits: list[Hit], name: str, words: list[str], importer: Hit, but: Located | None) -> Located | None:
        defining = self.definers.among(hits, name).hits
        defining.sort(key=lambda hit: (hit.definition_rank, hit.name))
        defining.sort(key=lambda hit: self._fit(hit, words, importer), reverse=True)
        found = [each for hit in defining[:MOST_CANDIDATES] for each in self.definers.located_in(hit, name)]
        return next((each for each in found if _is_importable(each) and not _is_same(each, but)), None)

    def _passed_on(self, hits: list[Hit], name: str, words: list[str], importer: Hit, hops: int) -> Located | None:
        """Where the module that an import names has the name from an import of its own."""
        module = self._module_among([hit for hit in hits if hit.name != importer.name], words, importer)
        code = self.codebase.code(module) if module and hops > 1 else None
        if module is None or code is None:
            return None
        origin = links.origin_of(code.data, code.language, name)
        return self._imported(origin, module, code, hops - 1) if origin else None

    def _default_export(self, words: list[str], importer: Hit, hops: int) -> Located | None:
        exporting = self.definers.files_with("export default") + self.definers.files_with("exports")
        module = self._module_among(exporting, words, importer)
        code = self.codebase.code(module) if module else None
        exported = re.search(_DEFAULT_EXPORT, code.data.decode(errors="replace")) if code else None
        if module is None or code is None or exported is None:
            return None
        for each in self.definers.located_in(module, exported[1]):
            if each.symbol.name == exported[1]:
                return each
        origin = links.origin_of(code.data, code.language, exported[1]) if hops > 1 else None
        return self._imported(origin, module, code, hops - 1) if origin else None

    def _module_among(self, hits: list[Hit], words: list[str], importer: Hit) -> Hit | None:
        """The one that an import's path names."""
        modules = [hit for hit in hits if words and self._is_module(hit, words[-1])]
        return max(modules, key=lambda hit: self._fit(hit, words, importer), default=None)

    def _is_module(self, hit: Hit, word: str) -> bool:
        """Whether the file is called so, or stands for a folder that is."""
        *folders, stem = self.codebase.modules_of(hit)
        if stem not in NAMED_BY_FOLDER:
            return stem == word
        return [folder for folder in folders if folder != "src"][-1:] == [word]

    def _fit(self, hit: Hit, words: list[str], importer: Hit) -> _Fit:
        modules = self.codebase.modules_of(hit)
        return _Fit(
            words=len(set(words).intersection(modules)),
            is_named_so=bool(words) and self._is_module(hit, words[-1]),
            is_own=hit.owner == importer.owner,
            is_source=hit.kind == SOURCE or importer.kind != SOURCE,
            shared_folders=shared_folders(hit, importer),
        )


def shared_folders(one: Hit, other: Hit) -> int:
    """One more where both lie in the same folder."""
    ours, theirs = ([*hit.name.split("/")[:-1], ""] for hit in (one, other))
    are_same = map(str.__eq__, ours, theirs)
    return len(list(takewhile(bool, are_same)))


def _has_bindings(hit: Hit) -> bool:
    language = language_of(hit.name)
    return language is not None and bool(language.bindings)


def _renames(origin: Origin, word: str) -> bool:
    """`import React from "react"` is how everyone calls that package, and no alias of the project's."""
    return origin.name != word and (origin.name != links.DEFAULT or links.is_relative(origin.module))


def _is_importable(found: Located) -> bool:
    return found.symbol.rank in (Rank.TOP_LEVEL, Rank.VARIABLE, Rank.MACRO, Rank.SIGNATURE)


def _is_same(one: Located, other: Located | None) -> bool:
    return other is not None and (one.hit.name, one.symbol) == (other.hit.name, other.symbol)
