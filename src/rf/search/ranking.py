"""How much a file matters to an answer. Each key sorts the best first."""

import os
from collections import Counter
from enum import IntEnum
from typing import NamedTuple

from rf.core.findings import Hit
from rf.search.file_kinds import GENERATED, SOURCE, is_vendored
from rf.symbols.language import LIKELY


class Claim(IntEnum):
    """How well a file answers "where is this name defined?"."""

    STRONG = 0
    WEAK = 1
    NONE = 2


class Standing(NamedTuple):
    claim: Claim
    is_outside_source: bool = False
    is_vendored: bool = False
    quality: int = 0  # of its best definition
    kind: int = SOURCE
    depth: int = 0


def standing(hit: Hit) -> Standing:
    """Files that define the name, source before tests and the best definition first; then the others by kind."""
    if hit.definition_rank is None:
        return Standing(Claim.NONE, kind=hit.kind)
    return _as_a_definition(hit, Claim.STRONG, hit.definition_rank)


def promise(hit: Hit) -> tuple[bool, Standing, str]:
    """The standing that a file is likely to have once it is parsed, going by its guess."""
    claim = Claim.STRONG if hit.guess >= LIKELY else Claim.WEAK
    return hit.owner != "project", _as_a_definition(hit, claim, -hit.guess), hit.name


def _as_a_definition(hit: Hit, claim: Claim, quality: int) -> Standing:
    return Standing(claim, hit.kind != SOURCE, is_vendored(hit.name), quality, hit.kind, hit.name.count("/"))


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
