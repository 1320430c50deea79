"""Rewrites what the parser can't read, with every offset kept."""

import re

from rf.symbols.languages.typescript import TypeScript

_SCRIPT = re.compile(r"""<script\b(?:"[^"]*"|[^>"])*>(?P<code>.*?)</script>""", re.DOTALL)
_VARIANCE = re.compile(r"(?P<before>[<,]\s*)(?P<word>in out|in|out)(?= [A-Z]\w*(?: extends\b| =|,|>))")


def prepared(path: str, text: str) -> str:
    if path.endswith((".vue", ".svelte")):
        text = _scripts_alone(text)
    text = text.replace("export type * ", "export      * ").replace("import typeof ", "import        ")
    if not path.endswith(("ts", "tsx")):
        return text
    text = _VARIANCE.sub(lambda found: found["before"] + _blank(found["word"]), text)
    return TypeScript().prepare(text).text if path.endswith("ts") else text


def _scripts_alone(text: str) -> str:
    pieces, end = [], 0
    for found in _SCRIPT.finditer(text):
        pieces += [_blank(text[end : found.start("code")]), found["code"]]
        end = found.end("code")
    return "".join(pieces) + _blank(text[end:])


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)
