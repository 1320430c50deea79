"""Which files are as git has them."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from rf.core.environment import Environment, slashed
from rf.core.findings import Unread
from rf.core.progress import TimeUp
from rf.files.git.checkout import top_of
from rf.files.git.config import to_ask
from rf.files.git.repository import Repository

PATHS_AT_ONCE = 200  # on one command line


def with_damage_on_purpose(unread: list[Unread], environment: Environment) -> list[Unread]:
    """A damaged file that git tracks unchanged was committed that way, as a test's fixture is."""
    damaged = {each.path for each in unread if each.code == "DAMAGED_SKIPPED" and not each.on_purpose}
    unchanged = tracked_unchanged(damaged, environment)
    return [
        each._replace(on_purpose=True) if each.code == "DAMAGED_SKIPPED" and each.path in unchanged else each
        for each in unread
    ]


def tracked_unchanged(paths: Iterable[str], environment: Environment) -> set[str]:
    """Those of the caller's paths whose bytes are the ones in git's index. Where git can't say, none."""
    by_top: dict[str, dict[str, str]] = defaultdict(dict)  # each path as its repository knows it
    for path in paths:
        real = os.path.realpath(environment.path(path))
        if os.path.isfile(real) and (top := top_of(os.path.dirname(real))):
            by_top[top][path] = slashed(os.path.relpath(real, top))
    found: set[str] = set()
    for top, inside in by_top.items():
        with suppress(OSError, TimeUp):
            unchanged = _unchanged(to_ask(top, environment), sorted(set(inside.values())))
            found.update(path for path in inside if inside[path] in unchanged)
    return found


def _unchanged(repository: Repository, paths: list[str]) -> set[str]:
    """git status and git diff would run the clean filter that the repository's config names, so ids are compared."""
    unchanged: set[str] = set()
    for start in range(0, len(paths), PATHS_AT_ONCE):
        some = paths[start : start + PATHS_AT_ONCE]
        indexed = repository.ids_in_index(some)
        on_disk = repository.ids_on_disk([path for path in some if path in indexed])
        unchanged.update(path for path, id in on_disk.items() if id == indexed[path])
    return unchanged
