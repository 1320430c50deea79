"""Finds what a name stands for: its definitions, or else the member that it inherits or the name that it re-exports."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rf.core.findings import Findings, Hit
from rf.search import ranking
from rf.search.definers import Definers, Located
from rf.search.definitions import Confirmed
from rf.search.inheritance import Inheritance
from rf.search.origins import Origins
from rf.search.pipeline import Search
from rf.symbols import spelling
from rf.symbols.symbol import Rank, Symbol

FEW_DEFINITIONS = 3  # of a name that has more, none is followed to what it renames
MOST_OWNERS = 10
TYPES = ("class", "type", "module")


class Wanted(NamedTuple):
    """Which of a file's symbols answer the question."""

    name: str
    is_exact: bool = False  # the symbol's whole name, and not as it was typed
    inherited_from: str | None = None
    alias: str | None = None  # the name that led here

    def accepts(self, symbol: Symbol) -> bool:
        return not self.is_exact or symbol.name == self.name


@dataclass
class Meaning:
    name: str  # the spelling that was looked up
    occurrences: Findings
    confirmed: Confirmed
    followed: list[tuple[Hit, Wanted]] = field(default_factory=list)
    owners: list[Located] = field(default_factory=list)  # the types that were searched for it in vain
    lost_bases: list[str] = field(default_factory=list)  # those of theirs that weren't found

    @property
    def hits(self) -> list[Hit]:
        """One a file, with the rank of its best symbol."""
        hits = self.confirmed.hits + [hit for hit, _ in self.followed]
        return list({hit.name: hit for hit in sorted(hits, key=lambda hit: -(hit.definition_rank or 0))}.values())

    @property
    def wanted(self) -> dict[str, list[Wanted]]:
        """By file."""
        wanted: dict[str, list[Wanted]] = {}
        for hit, each in self.followed + [(hit, Wanted(self.name)) for hit in self.confirmed.hits]:
            wanted.setdefault(hit.name, []).append(each)
        return wanted


class Lookup:
    """The search's own request must be `query_for` the first of the name's spellings."""

    def __init__(self, search: Search) -> None:
        self.search = search
        self.definers = Definers(search)
        self.origins = Origins(self.definers)

    def meaning_of(self, typed: str) -> Meaning:
        first, *others = spelling.spellings(typed)
        meaning = self._meaning(first)
        if others and not meaning.hits and not self.search.progress.timed_out:
            literal = self._plain(others[0])
            return literal if literal.hits else meaning
        return meaning

    def symbols(self, meaning: Meaning) -> list[Located]:
        """Best first."""
        wanted, usage = meaning.wanted, ranking.usage_in(meaning.occurrences.hits, among=meaning.hits)
        return [
            located
            for hit in sorted(
                meaning.hits, key=lambda hit: (hit.is_third_party, ranking.standing(hit, usage), hit.name)
            )
            for each in wanted[hit.name]
            for located in self.definers.located_in(hit, each.name)
            if each.accepts(located.symbol)
        ]

    def _plain(self, name: str) -> Meaning:
        return Meaning(name, self.definers.occurrences(name), self.definers.of(name))

    def _meaning(self, name: str) -> Meaning:
        meaning = self._with_aliases(name)
        is_found = any(map(_is_code, meaning.hits)) or self.search.progress.timed_out
        return meaning if is_found else self._with_inherited(meaning)

    def _with_aliases(self, name: str) -> Meaning:
        meaning = self._plain(name)
        if self.search.progress.timed_out or spelling.is_phrase(name):
            return meaning
        own = [hit for hit in meaning.confirmed.hits if _is_code(hit) and hit.owner == "project"]
        targets = self._renamed(own, name)
        if all(hit.definition_rank == Rank.FIELD for hit in own):
            targets += self.origins.re_exported(name)
        word = spelling.split(name)[1]
        followed = [
            _wanting(each, alias=None if spelling.split(each.symbol.name)[1] == word else name) for each in targets
        ]
        return replace(meaning, followed=followed)

    def _renamed(self, hits: list[Hit], name: str) -> list[Located]:
        """What `Old` is, where the name is defined as `Name = Old`."""
        if len(hits) > FEW_DEFINITIONS:
            return []
        definitions = [each for hit in hits for each in self.definers.located_in(hit, name)]
        if len(definitions) > FEW_DEFINITIONS:
            return []
        return [target for each in definitions for target in self.origins.renamed_by(each) if target not in definitions]

    def _with_inherited(self, meaning: Meaning) -> Meaning:
        owner, member = spelling.split(meaning.name)
        if not re.fullmatch(r"[\w$.]+", owner):
            return meaning
        owners = [each for each in self.symbols(self._with_aliases(owner)) if each.symbol.kind in TYPES]
        owners = ([each for each in owners if not each.hit.is_third_party] or owners)[:MOST_OWNERS]
        inheritance, followed = Inheritance(self.origins, member), []
        for each in owners:
            if definer := inheritance.definer_for(each):
                is_own = definer.type == each  # an alias led to it
                base = None if is_own else spelling.split(definer.type.symbol.name)[1]
                alias = meaning.name if is_own else None
                followed += [_wanting(found, inherited_from=base, alias=alias) for found in definer.members]
        return replace(meaning, followed=list(dict.fromkeys(followed)), owners=owners, lost_bases=inheritance.lost)


def _is_code(hit: Hit) -> bool:
    return hit.definition_rank not in (Rank.HEADING, Rank.KEY, Rank.TEST)


def _wanting(found: Located, inherited_from: str | None = None, alias: str | None = None) -> tuple[Hit, Wanted]:
    hit = found.hit._replace(definition_rank=int(found.symbol.rank))
    return hit, Wanted(found.symbol.name, True, inherited_from, alias)
