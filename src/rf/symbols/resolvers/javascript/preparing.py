"""Rewrites what the parser can't read, with every offset kept."""

import re

_SCRIPT = re.compile(r"""<script\b(?:"[^"]*"|[^>"])*>(?P<code>.*?)</script>""", re.DOTALL)
_UNKNOWN_WORDS = re.compile(
    r"(?<=\bexport )type(?= \*)"
    r"|(?<=[<,\s])(?:in out|in|out)(?= [A-Z]\w*(?: extends\b| =|,|>))"  # variance
    r"|(?<=\bimport )typeof(?= )"  # Flow
)
# Where members have no semicolons, the parser takes `<T>(a: T): T` to go on with the line above.
_BEFORE_GENERIC_CALL = re.compile(
    r"(?<=[\w\])}>])(?<!=>)\r?\n(?:\s*(?://[^\n]*|/\*(?:(?!\*/).)*\*/))*\s*[ \t](?=<[A-Z])", re.DOTALL
)


def prepared(path: str, text: str) -> str:
    if path.endswith((".vue", ".svelte")):
        text = _scripts_alone(text)
    text = _UNKNOWN_WORDS.sub(_blanked_unless_in_loop, text)
    if path.endswith("ts"):
        text = _BEFORE_GENERIC_CALL.sub(lambda found: found[0][:-1] + ";", text)
    return text


def _blanked_unless_in_loop(found: re.Match[str]) -> str:
    """`key in Table` is left alone: variance follows `<` or a comma, or starts a line."""
    before = found.string[max(0, found.start() - 80) : found.start()].rstrip(" \t")
    return found[0] if found[0] == "in" and not before.endswith(("<", ",", "\n")) else " " * len(found[0])


def _scripts_alone(text: str) -> str:
    pieces, end = [], 0
    for found in _SCRIPT.finditer(text):
        pieces += [_blank(text[end : found.start("code")]), found["code"]]
        end = found.end("code")
    return "".join(pieces) + _blank(text[end:])


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)
