"""JSON with comments and last commas. They become spaces, so that all else keeps its place."""

import re

_STRING = r'("(?:[^"\\\n]|\\.)*+")'
_COMMENT = re.compile(_STRING + r"|//[^\r\n]*|/\*.*?(?:\*/|(\Z))", re.DOTALL)
_LAST_COMMA = re.compile(_STRING + r"|,(?=\s*[\]}])")


def without_comments(text: str) -> str:
    def blanked(found: re.Match[str]) -> str:
        string, never_closed = found[1], found[2] is not None
        return found[0] if string or never_closed else re.sub(r"[^\r\n]", " ", found[0])

    return _COMMENT.sub(blanked, text)


def strict(text: str) -> str:
    return _LAST_COMMA.sub(lambda found: found[1] or " ", without_comments(text))
