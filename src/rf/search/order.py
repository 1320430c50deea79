"""Which hits are rows, and in which order."""

import os
from collections import Counter
from typing import NamedTuple

from rf.contract.limits import FOLDERS_COUNTED, OWN_ROWS_FIRST
from rf.model.environment import printed
from rf.model.findings import Hit


class Rows(NamedTuple):
    hits: list[Hit]
    recovered: list[Hit]  # those of them that rg misses
    other_case: list[Hit]  # no rows, since better matches exist
    in_project: bool  # whether the first two groups have any


def is_own(hit: Hit) -> bool:
    """Whether a recovered file is likely the project's own work, and no dependency or artefact."""
    return not (
        hit.hidden_by.ignored_folder
        or hit.source.version
        or {"binary", "compressed", "archive", "document"}.intersection(hit.read_as.filters)
    )


def arrange(hits: list[Hit]) -> Rows:
    hits = sorted(hits, key=lambda hit: os.fsencode(hit.name))
    exact = [hit for hit in hits if not hit.read_as.variant.case]
    other_case = [hit for hit in hits if hit.read_as.variant.case] if exact else []
    default: list[Hit] = []
    recovered: list[Hit] = []
    for hit in exact or hits:
        (recovered if hit.filters else default).append(hit)
    first = [hit for hit in recovered if is_own(hit)][:OWN_ROWS_FIRST]
    taken = set(first)
    rest = _outermost_first([hit for hit in recovered if hit not in taken])
    other_case = sorted(_outermost_first(other_case), key=lambda hit: not is_own(hit))
    return Rows(first + default + rest, first + rest, other_case, bool(first or default))


def _outermost_first(hits: list[Hit]) -> list[Hit]:
    """Files on disk, then history from the newest, then ignored folders from the one with the fewest hits."""
    sizes = Counter(hit.hidden_by.ignored_folder for hit in hits)

    def place(hit: Hit) -> tuple[int, int, bytes]:
        if folder := hit.hidden_by.ignored_folder:
            return 2, sizes[folder], os.fsencode(folder)
        return (1, -hit.source.version.time, b"") if hit.source.version else (0, 0, b"")

    return sorted(hits, key=place)


def by_folder(hits: list[Hit], paths: tuple[str, ...]) -> dict[str, int]:
    """Counts by the first folder below each PATH."""
    cuts = [len(printed(path)) + 1 if printed(path) else 0 for path in paths]
    sizes: Counter[str] = Counter()
    for hit in hits:
        slash = hit.name.find("/", cuts[hit.root])
        sizes[hit.name[:slash] if slash > 0 else hit.name.rpartition("/")[0] or "."] += 1
    return dict(sorted(sizes.items(), key=lambda entry: (-entry[1], entry[0]))[:FOLDERS_COUNTED])
