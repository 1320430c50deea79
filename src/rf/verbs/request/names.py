"""The NAME of `def`, and of the verbs that take it in the same way."""

import re

from rf.core.failure import Failure, quoted
from rf.symbols import spelling

MOST_CHARS = 1000
_ESCAPE = r"\\[bsSwWd](?!\w)|\\[(.]"  # any other backslash is PHP's
_REGEX_OR_GLOB = r"\.[*+]|^\(|^\*|\w\*$|[^\s|]\|[^\s|]"
_NO_TEXT = "[\0\n\ud800-\udfff]"


def checked(typed: str) -> str:
    """Its likeliest spelling. A phrase may be a test's title, and so may hold any sign."""
    name = spelling.spellings(typed)[0] if len(typed) <= MOST_CHARS else ""
    has_signs = re.search(_ESCAPE, typed) or re.search(_REGEX_OR_GLOB, name)
    is_pattern = has_signs and not spelling.is_phrase(name) and "operator" not in name
    if is_pattern or not spelling.split(name)[1].strip() or re.search(_NO_TEXT, typed):
        remedy = "Give a name, Outer.name or a test's title. For a regex, use rf content."
        raise Failure("INVALID_INPUT", f"{quoted(typed)} is no name.", remedy)
    return name
