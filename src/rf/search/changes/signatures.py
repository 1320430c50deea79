"""Whether a symbol's header changed in a way that its callers can notice."""

import re
from itertools import pairwise
from typing import NamedTuple

from rf.core.limits import BODY_CHARS
from rf.core.lines import Shown
from rf.search.changes.text import Text
from rf.symbols.symbol import Symbol

NO_CODE = frozenset(("heading", "key", "test", "table", "target", "rule"))
FUNCTIONS = ("function", "method")
ANNOTATIONS = r"^(?:@[\w.]+(?:\((?:[^()]|\([^()]*\))*\))? |\[(?:[^\[\]]|\[[^\[\]]*\])*\] )+"
OPTIONAL = r"^[\w$]+\?:|^\*{1,2}\w*$|^\.\.\.|^[^{(]*=(?!>)"
BINDING = rb"\s*@(?:\w+\.)?(property|cached_property|staticmethod|classmethod)\s*$"
MACRO_HEAD = r"#\s*define\s+\w+(?:\([^)]*\))?"


def shown_signature(text: Text, symbol: Symbol) -> Shown:
    """In full, where an outline's is cut short."""
    shown, binding = text.shown(symbol), _binding(text, symbol)
    if not _is_clipped(symbol):
        return Shown(binding + shown.signature, masked=shown.masked)
    lines = [text.shown_line(number) for number in _header(text, symbol)]
    signature = binding + _joined(text, [line.text for line in lines])
    return Shown(signature[:BODY_CHARS], masked=any(line.masked for line in lines))


def interface(text: Text, symbol: Symbol) -> str:
    """The header without its layout, its annotations, and any body or value that shares its line."""
    if symbol.kind in NO_CODE:
        return ""
    header = symbol.signature
    if _is_clipped(symbol):
        header = _joined(text, [text.lines[number - 1].decode(errors="replace") for number in _header(text, symbol)])
    header = _binding(text, symbol).replace("cached_", "") + re.sub(ANNOTATIONS, "", header)
    if symbol.kind not in ("class", "module"):
        header = _without_body(text, header)
    if macro := re.match(MACRO_HEAD, header):
        header = macro[0]
    elif symbol.kind in ("variable", "constant", "field"):
        header = re.split(r"=(?!>)|[{`]", header)[0]
    elif symbol.kind == "type":
        header = re.split(r"\{|=(?![^<>]*>)", header)[0]
    return re.sub(r"\s|,\s*(?=[)>\]}]|$)", "", header).replace("'", '"')


def _without_body(text: Text, signature: str) -> str:
    regex = text.code.language.header if text.code else ""
    found = re.match(regex, signature) if regex else None
    return found[0] if found else signature


def keeps_calls(old: str, new: str, language: str) -> bool:
    """For two results of `interface`: whether the new one only adds optional parameters, or in Python changes types."""
    before, after = _parts(old), _parts(new)
    if not before or not after:
        return False
    if language == "python":
        before, after = _without_types(before), _without_types(after)
    kept, added = after.parameters[: len(before.parameters)], after.parameters[len(before.parameters) :]
    is_optional = all(re.search(OPTIONAL, each) for each in added)
    return before._replace(parameters=[]) == after._replace(parameters=[]) and kept == before.parameters and is_optional


class _Parts(NamedTuple):
    head: str
    parameters: list[str]
    tail: str


def _parts(header: str) -> _Parts | None:
    """Around its first parentheses."""
    start, depth, cuts = header.find("("), 0, []
    for mark in re.compile(r'"[^"]*"|[=-]>|[][(){}<>,]').finditer(header, start) if start >= 0 else ():
        depth += (mark[0] in ("(", "[", "{", "<")) - (mark[0] in (")", "]", "}", ">"))
        if not depth or (depth == 1 and mark[0] == ","):
            cuts.append(mark.start())
        if not depth:
            parameters = [header[low + 1 : high] for low, high in pairwise([start, *cuts])]
            return _Parts(header[:start], list(filter(None, parameters)), header[mark.end() :])
    return None


def _without_types(parts: _Parts) -> _Parts:
    return _Parts(parts.head, [re.sub(r"^(\**\w+):[^=]*", r"\1", each) for each in parts.parameters], "")


def _binding(text: Text, symbol: Symbol) -> str:
    """The decorator, if any, that changes how a Python method is called."""
    found = (re.match(BINDING, line) for line in text.lines[symbol.line - 1 : symbol.name_line - 1])
    return next((f"@{each[1].decode()} " for each in found if each), "")


def _is_clipped(symbol: Symbol) -> bool:
    return "…" in symbol.signature and symbol.kind in (*FUNCTIONS, "class")


def _header(text: Text, symbol: Symbol) -> range:
    return range(symbol.name_line, min(symbol.signature_end_line, len(text.lines)) + 1)


def _joined(text: Text, lines: list[str]) -> str:
    """On one line, without comments."""
    assert text.code
    language = text.code.language
    code = [line for line in map(str.strip, lines) if not re.match(language.comment_line, line)]
    words = " ".join(re.split(language.trailing_comment, line)[0] for line in code).split()
    return " ".join(words).replace("( ", "(").replace(", )", ")").replace(" )", ")").rstrip(" {:;")
