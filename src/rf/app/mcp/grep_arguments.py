"""The arguments of the Grep tools that models know, put as rf's own."""

from collections.abc import Container

from rf.core.failure import Failure
from rf.core.result import Json

# The first of these that a tool has is what the name means.
SYNONYMS = {
    "path": ("paths", "targets", "file"),
    "dir_path": ("paths", "path"),
    "include": ("glob",),
    "include_pattern": ("glob",),
    "head_limit": ("limit",),
    "total_max_matches": ("limit",),
    "max_matches_per_file": ("max_count",),
    "names_only": ("files_with_matches",),
    "after": ("after_context",),
    "before": ("before_context",),
    "-i": ("ignore_case",),
    "-o": ("only_matching",),
    "-A": ("after_context",),
    "-B": ("before_context",),
    "-C": ("context",),
}
OUTPUT_MODES = {"content": {}, "files_with_matches": {"files_with_matches": True}, "count": {"count": True}}


def translated(given: Json, accepted: Container[str]) -> Json:
    """rf's own name wins over a synonym, since a follow-up adds it to the call as it was made."""
    own: Json = {}
    meant: Json = {}
    for name, value in given.items():
        synonym = next((each for each in SYNONYMS.get(name, ()) if each in accepted), None)
        if name in accepted:
            own[name] = value
        elif name == "-n" or (name in ("head_limit", "offset") and value in (0, "0")):
            continue  # lines are always numbered, and 0 is no limit
        elif name == "output_mode" and "count" in accepted:
            meant |= _output_mode(value)
        elif synonym:
            meant[synonym] = value
        else:
            own[name] = value  # to be refused
    return meant | {name: value for name, value in own.items() if value is not None or name not in meant}


def _output_mode(value: object) -> Json:
    if value is None:
        return {}
    if not isinstance(value, str) or value not in OUTPUT_MODES:
        raise Failure("INVALID_INPUT", "There is no such output_mode.", f"Give one of {', '.join(OUTPUT_MODES)}.")
    return dict(OUTPUT_MODES[value])
