"""The files that a wrong path may have meant."""

from collections import deque
from collections.abc import Iterator
from itertools import islice

from rf.core.environment import Environment, printed
from rf.core.request import Request
from rf.files.walk.walker import Walker, root_folder

MOST_ENTRIES = 200_000  # that are looked at
MOST_OFFERED = 3
LEAST_LIKENESS = 0.8


def same_name_elsewhere(environment: Environment, path: str) -> list[str]:
    """Files and folders with its last name, or else with nearly that, the likeliest first."""
    import difflib  # few calls get here

    typed = printed(path.replace("\\", "/")).rstrip("/")[-200:].lower()
    by_name: dict[str, list[str]] = {}
    for each in islice(_entries(environment), MOST_ENTRIES):
        by_name.setdefault(each.rpartition("/")[2].lower(), []).append(each)
    name = typed.rpartition("/")[2]
    names = [name] if name in by_name else difflib.get_close_matches(name, sorted(by_name), cutoff=LEAST_LIKENESS)
    found = [each for near in names for each in by_name[near]]
    found.sort(key=lambda each: (-difflib.SequenceMatcher(None, typed, each.lower()).ratio(), each))
    return found[:MOST_OFFERED]


def _entries(environment: Environment) -> Iterator[str]:
    """Below the caller's folder, the shallowest first, outside ignored folders."""
    walker = Walker(Request(environment), lambda folder, name: False)
    pending = deque([root_folder(environment, ".", 0)])
    while pending:
        try:
            listing = walker.list_folder(pending.popleft(), None)
        except OSError:
            continue
        folders = sorted((each for each in listing.subfolders if not each.hidden_by.rule), key=lambda each: each.path)
        yield from (listing.folder.path + name for name in sorted(listing.names))
        yield from (folder.path[:-1] for folder in folders)
        pending += folders
