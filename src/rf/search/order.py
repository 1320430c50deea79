"""Which hits are rows, and in which order."""

import contextlib
import os
from collections import Counter
from typing import NamedTuple

from rf.core.environment import Environment, printed
from rf.core.findings import Hit
from rf.core.limits import FOLDERS_COUNTED, OWN_ROWS_FIRST
from rf.search import ranking

# A tool that rewrites text would ruin such a file.
OPAQUE = frozenset(("binary", "compressed", "archive", "document"))
TIMES = {"modified": "st_mtime", "accessed": "st_atime", "created": "st_birthtime"}


class Rows(NamedTuple):
    hits: list[Hit]
    recovered: list[Hit]  # those of them that rg misses
    other_case: list[Hit]  # no rows, since better matches exist
    in_project: bool  # whether a default row, or a recovered file of the project's own, is among them


def is_own(hit: Hit) -> bool:
    """Whether a recovered file is likely the project's own work, and no dependency or artefact."""
    return hit.owner == "project" and not hit.source.version and OPAQUE.isdisjoint(hit.read_as.filters)


def is_piped(hit: Hit) -> bool:
    """Whether plain -l lists it: a program may go on to rewrite every file that it is given."""
    in_ignored_folder = hit.hidden_by.ignored_folder is not None and hit.owner != "project"
    return not (in_ignored_folder or hit.source.version) and OPAQUE.isdisjoint(hit.read_as.filters)


def by_path(hit: Hit) -> bytes:
    """As rg sorts: by each name of the path in turn."""
    return os.fsencode(hit.name.replace("/", "\0"))


def sorted_by(key: str, hits: list[Hit], environment: Environment) -> list[Hit]:
    """For --sort and --sortr. As in rg, what has no time counts as the latest."""
    attribute = TIMES.get(key.lstrip("-"))

    def time_of(hit: Hit) -> float:
        if hit.source.version:
            return hit.source.version.time
        with contextlib.suppress(OSError):
            if hit.source.path is not None:
                return float(getattr(os.stat(environment.path(hit.source.path)), str(attribute)))
        return float("inf")

    if not attribute:
        return sorted(hits, key=by_path, reverse=key.startswith("-"))
    return sorted(sorted(hits, key=by_path), key=time_of, reverse=key.startswith("-"))


def arrange(hits: list[Hit], occurrences: list[Hit] | None = None) -> Rows:
    """`occurrences` are all the files that have a name, where the hits are only those that define it."""
    usage = ranking.usage_in(occurrences or hits, among=[hit for hit in hits if hit.definition_rank is not None])
    hits = sorted(hits, key=by_path)
    exact = [hit for hit in hits if not hit.read_as.variant.case]
    other_case = [hit for hit in hits if hit.read_as.variant.case] if exact else []
    default: list[Hit] = []
    others: list[Hit] = []
    for hit in sorted(exact or hits, key=lambda hit: ranking.standing(hit, usage)):
        (others if hit.filters or hit.is_third_party else default).append(hit)
    first = [hit for hit in others if is_own(hit)][:OWN_ROWS_FIRST]
    taken = {hit.name for hit in first}
    rest = ranking.nearest_first([hit for hit in others if hit.name not in taken])
    other_case = sorted(ranking.nearest_first(other_case), key=lambda hit: not is_own(hit))
    recovered = first + [hit for hit in rest if hit.filters]
    own = first + default if occurrences is None else sorted(first + default, key=ranking.claim_of)
    return Rows(own + rest, recovered, other_case, bool(own))


def by_folder(hits: list[Hit], paths: tuple[str, ...]) -> dict[str, int]:
    """Counts by the first folder below each PATH."""
    cuts = [len(printed(path)) + 1 if printed(path) else 0 for path in paths]

    def folder_of(hit: Hit) -> str:
        name = hit.name
        slash = name.find("/", cuts[hit.root])
        return name[:slash] if slash > 0 else name.rpartition("/")[0] or "."

    sizes = Counter(map(folder_of, hits))
    return dict(sorted(sizes.items(), key=lambda entry: (-entry[1], entry[0]))[:FOLDERS_COUNTED])
