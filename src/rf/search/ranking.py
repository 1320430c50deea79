"""How much a file matters to an answer. Each key sorts the best first."""

import os
from collections import Counter
from collections.abc import Mapping
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from rf.core.findings import Hit
from rf.core.request import NO_LIMIT
from rf.search.file_kinds import GENERATED, SOURCE, is_vendored
from rf.symbols.language import LIKELY, MINOR, Language
from rf.symbols.languages import language_of
from rf.symbols.symbol import Rank


class Claim(IntEnum):
    """How well a file answers "where is this name defined?"."""

    STRONG = 0
    WEAK = 1  # a field or a selector, or a guess that is seldom right
    NONE = 2  # a key or a test's title only leads among the files of its kind


class Standing(NamedTuple):
    claim: Claim
    is_outside_source: bool = False
    is_vendored: bool = False
    rarity: int = 0  # of the name in its language
    quality: int = 0  # of its best definition
    kind: int = SOURCE
    depth: int = 0


Usage = Mapping[str | None, int]  # by family of languages, the project's files that have a name


def family_of(language: Language) -> str:
    return language.family or language.name


def family_of_file(hit: Hit) -> str | None:
    language = language_of(hit.name)
    return family_of(language) if language else None


def usage_in(hits: list[Hit], among: list[Hit]) -> Usage:
    """`among` are the files that it is to order. If those are all in one language, nothing needs counting."""
    if len(set(map(family_of_file, among))) < 2:
        return {}
    languages = (language_of(hit.name) for hit in hits if hit.owner == "project" and not hit.read_as.variant.case)
    return Counter(family_of(each) for each in languages if each and not each.is_prose and not each.is_data)


def standing(hit: Hit, usage: Usage) -> Standing:
    """Files that define the name, then the others by kind.

    Of the former, source comes before tests, then the language that uses the name most, then the best definition.
    """
    rank = hit.definition_rank
    if rank is None:
        return _without_definition(hit.kind)
    if rank > Rank.FIELD:
        return Standing(Claim.NONE, kind=hit.kind, depth=hit.name.count("/"))
    return _as_a_definition(hit, claim_of(hit), rank, usage)


def claim_of(hit: Hit) -> Claim:
    rank = hit.definition_rank
    if rank is None or rank > Rank.FIELD:
        return Claim.NONE
    return Claim.WEAK if rank in (Rank.RULE, Rank.FIELD) else Claim.STRONG


@cache
def _without_definition(kind: int) -> Standing:
    return Standing(Claim.NONE, kind=kind, depth=NO_LIMIT)


def promise(hit: Hit, usage: Usage) -> tuple[bool, Standing, str]:
    """The standing that a file is likely to have once it is parsed, going by its guess."""
    claim = Claim.STRONG if hit.guess >= LIKELY else Claim.WEAK if hit.guess > MINOR else Claim.NONE
    return hit.owner != "project", _as_a_definition(hit, claim, -hit.guess, usage), hit.name


def is_minor(hit: Hit) -> bool:
    """Whether it defines the name only as a field, a key or a test."""
    return hit.definition_rank is not None and hit.definition_rank >= Rank.FIELD


def _as_a_definition(hit: Hit, claim: Claim, quality: int, usage: Usage) -> Standing:
    return Standing(
        claim=claim,
        is_outside_source=hit.kind != SOURCE,
        is_vendored=is_vendored(hit.name),
        rarity=-usage.get(family_of_file(hit), 0),
        quality=quality,
        kind=hit.kind,
        depth=hit.name.count("/"),
    )


class _Distance(NamedTuple):
    group: int
    is_lesser: bool = False  # in history, a move; elsewhere, a file that doesn't define the name
    is_generated: bool = False
    amount: int = 0  # in history, its age; elsewhere, the hits in its folder
    place: bytes = b""  # keeps a commit's or a folder's files together


_GROUPS = {"project": 0, "history": 1, "ignored": 2, "third party": 3, "copy": 4}


def nearest_first(hits: list[Hit]) -> list[Hit]:
    """Files on disk, removals and then moves from the newest, and other folders from the one with the fewest hits."""
    sizes = Counter(hit.folder for hit in hits if hit.owner != "project")

    def distance(hit: Hit) -> _Distance:
        if hit.owner != "project":
            return _Distance(
                group=_GROUPS[hit.owner],
                is_lesser=hit.definition_rank is None,
                is_generated=hit.kind == GENERATED,
                amount=sizes[hit.folder],
                place=os.fsencode(hit.folder),
            )
        if version := hit.source.version:
            return _Distance(
                group=_GROUPS["history"],
                is_lesser=version.moved_to is not None,
                amount=-version.time,
                place=(version.removed_in or version.commit).encode(),
            )
        return _Distance(_GROUPS["project"])

    return sorted(hits, key=distance)
