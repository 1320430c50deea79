"""Verdicts where no resolver reads the file: by its own symbols if it has any, and otherwise by its text."""

import re

from rf.symbols.code import Code
from rf.symbols.resolvers import texts
from rf.symbols.resolvers.verdict import COMMENT, DEFINITION, NAMED_IN_STRING, OTHER, Verdict
from rf.symbols.symbol import Symbol

PROSE = frozenset("md markdown rst txt adoc asciidoc org tex rtf po pot log 1 5 7 8 patch diff map".split())
PROSE_NAMES = frozenset("README CHANGELOG CHANGES NEWS LICENSE COPYING AUTHORS CREDITS MAINTAINERS PKG-INFO".split())
CONFIG = frozenset("json jsonl ndjson json5 jsonc yaml yml toml ini cfg conf properties xml csv tsv env lock".split())
_COMMENT_LINE = re.compile(rb"\s*(?://|/\*|\*\s|#[\s#!]|--\s|;|%\s|<!--)")
_OWN_RECEIVER = re.compile(rb"(?:\bself|\bthis|\bstatic)(?:\.|->|::?)\Z")
_ANY_RECEIVER = re.compile(rb"(?:\.|->|:|\\|\$)\Z")
_STRING = re.compile(rb""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'""")
_OPEN_BRACE = rb"""(?:[#$]\{|\{\{|\{\$|(?:\$@?|\bf)["'].*\{)[^}]*\Z"""  # #{a}, ${a}, {{a}}, {$a} and $"{a}"
_OPEN_PARENTHESIS = rb"[$\\]\((?:[^)]|\([^()]*\))*\Z"  # $(a) and \(a)
_INTERPOLATION = re.compile(rb"%b|%b|\$\Z" % (_OPEN_BRACE, _OPEN_PARENTHESIS))


def is_prose(path: str) -> bool:
    name = path.rpartition("/")[2]
    return name in PROSE_NAMES or name.rpartition(".")[2].lower() in PROSE


class Unresolved:
    """One file. `target` is the symbol that was asked about, if this file defines it."""

    def __init__(self, path: str, data: bytes, code: Code | None, target: Symbol | None) -> None:
        self.data = data
        self.target = target
        self.is_prose = is_prose(path)
        self.is_config = path.rpartition(".")[2].lower() in CONFIG
        self.code = None if self.is_prose or self.is_config else code

    def symbol_at(self, start: int, end: int) -> Symbol | None:
        return self.code.label(start, end).symbol if self.code else None

    def judge(self, start: int, end: int) -> Verdict:
        data = self.data
        if self.is_prose:
            return COMMENT
        if self.is_config:
            return texts.in_config(data, start, end)
        before, after = texts.line_around(data, start, end)
        label = self.code.label(start, end) if self.code else None
        if label and label.role == "definition":
            return DEFINITION if label.symbol == self.target else OTHER
        if (label and label.role == "comment") or _COMMENT_LINE.match(before):
            return COMMENT
        # In a template, whose language is unknown, quotes often hold code: onclick="close()".
        if self.code and _is_in_string(before, after) and not _INTERPOLATION.search(before):
            is_command = self.code.language.name == "bash" and before.endswith((b'"', b"'"))  # trap "clean up"
            is_code = is_command or after.startswith(b"(")  # as a script or a page hands to an interpreter
            return NAMED_IN_STRING if is_code else texts.in_string(data, start, end)
        word = data[start:end].decode(errors="replace")
        is_certain = self._is_in_scope(before, label.symbol if label else None, word)
        return Verdict("certain" if is_certain else "possible", texts.role_by_text(data, start, end))

    def _is_in_scope(self, before: bytes, around: Symbol | None, word: str) -> bool:
        """Whether the file defines the word once, as the target, and in a scope that this place is in."""
        if not self.target or not self.code or self.code.definitions(word) != [self.target]:
            return False
        if around and around != self.target and re.search(rf"[(,|]\s*[^()]*\b{re.escape(word)}\b", around.signature):
            return False  # it may be a parameter
        scope = self.target.name.rpartition(".")[0]
        if scope and not (around and f"{around.name}.".startswith(f"{scope}.")):
            return False
        return not _ANY_RECEIVER.search(before) or bool(scope and _OWN_RECEIVER.search(before))


def _is_in_string(before: bytes, after: bytes) -> bool:
    return any(found.start() < len(before) < found.end() for found in _STRING.finditer(before + b"x" + after))
