"""Words in plain text: where they stand, and whether a string or a config value names a symbol or is prose."""

import re
from collections.abc import Iterator

from rf.symbols.resolvers.verdict import COMMENT, NAMED_IN_STRING, STRING, Role, Verdict

FEW_WORDS = 50
NEAR = 200  # bytes on either side that are looked at
_PATH_AFTER = re.compile(rb"(?:(?:\.|::?|#|@)[\w$\x80-\xff]+)*(?:\(\))?")
_FILE_EXTENSION = re.compile(rb"\.(?:py|js|ts|go|rs|java|[ch]|md|rst|txt|html?|json|ya?ml|toml|com|org|log|xml)\Z")
_VALUE_OPENS = re.compile(rb"(?:\A|[=\[,>{(]|:\s|\A\s*-\s|!!?python/\w+:)\s*\Z")
_VALUE_CLOSES = re.compile(rb"\s*(?:\Z|[,\]<});\[\\]|\s#)")
_CONFIG_COMMENT = re.compile(rb"(?:\A|\s)(?:#|//)\s|\A\s*(?:[#;]|<!--)")
_TEMPLATE_OPENS = re.compile(rb"(?:\{[{%][^}]*|\{\w*(?:\.\w+)*\.)\Z")  # {{ a.name }} and {a.name}
_QUOTES = (b'"', b"'", b"`")
_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
_PATH_BYTES = bytes(_WORD_BYTES) + b"$.:#@&\\" + bytes(range(128, 256))


def places_of(data: bytes, word: str) -> Iterator[tuple[int, int]]:
    """The spans where it stands as a whole word."""
    needle = word.encode(errors="replace")
    start = data.find(needle) if needle else -1
    while start >= 0:
        end = start + len(needle)
        if not _is_word(data[max(0, start - 4) : start], -1) and not _is_word(data[end : end + 4], 0):
            yield start, end
        start = data.find(needle, end)


def words_in(data: bytes, words: set[str]) -> list[str]:
    """Those that it may hold. With many, one pass over it is quicker than a search for each."""
    if len(words) <= FEW_WORDS:
        return list(words)
    present = set(re.findall(r"\w+", data.decode(errors="replace")))
    return [word for word in words if word in present or not word.isidentifier()]


def _is_word(data: bytes, index: int) -> bool:
    if not data or data[index] < 128:
        return bool(data) and data[index] in _WORD_BYTES
    text = data.decode(errors="ignore")
    return bool(text) and re.match(r"\w", text[index]) is not None


def start_of_line(data: bytes, line: int) -> int:
    return len(data) - len(data.split(b"\n", line - 1)[-1])


def words_on_line(data: bytes, line: int) -> list[tuple[int, int]]:
    """Their spans. None past the last line."""
    start = start_of_line(data, line) if 0 < line <= data.count(b"\n") + 1 else len(data)
    text = data[start:].partition(b"\n")[0]
    return [(start + word.start(), start + word.end()) for word in re.finditer(rb"\w+", text)]


def line_around(data: bytes, start: int, end: int) -> tuple[bytes, bytes]:
    """What stands before and after a span on its line."""
    before = data[max(0, start - NEAR) : start].rpartition(b"\n")[2]
    return before, data[end : end + NEAR].partition(b"\n")[0].removesuffix(b"\r")


def _around_path(data: bytes, start: int, end: int) -> tuple[bytes, bytes] | None:
    """The same for the dotted path that the word is part of. None if that is a file's name or a host's."""
    before, after = line_around(data, start, end)
    tail = _PATH_AFTER.match(after)
    if not tail or _FILE_EXTENSION.search(tail[0]):
        return None
    return before.rstrip(_PATH_BYTES), after[tail.end() :]


def _is_quoted(before: bytes, after: bytes) -> bool:
    return before[-1:] in _QUOTES and after.removeprefix(b"\\")[:1] == before[-1:]


def in_string(data: bytes, start: int, end: int) -> Verdict:
    """For a word inside a string literal."""
    if _TEMPLATE_OPENS.search(line_around(data, start, end)[0]):
        return NAMED_IN_STRING
    around = _around_path(data, start, end)
    # Backticks in a docstring mark prose, but a whole literal may be in them too.
    if around and _is_quoted(*around) and (around[0][-1:] != b"`" or re.search(rb"(?:[=(,]\s*|:\s+)`\Z", around[0])):
        return NAMED_IN_STRING
    return STRING


def in_config(data: bytes, start: int, end: int) -> Verdict:
    """For a word in YAML, JSON, TOML, XML and the like."""
    opening = line_around(data, start, end)[0]
    if _CONFIG_COMMENT.search(opening):
        return COMMENT
    if _TEMPLATE_OPENS.search(opening):
        return NAMED_IN_STRING
    around = _around_path(data, start, end)
    if not around:
        return STRING
    before, after = around
    is_dotted = (before, after) != line_around(data, start, end)
    if is_dotted or _is_quoted(before, after) or after.startswith(b"("):
        return NAMED_IN_STRING
    return NAMED_IN_STRING if _VALUE_OPENS.search(before) and _VALUE_CLOSES.match(after) else STRING


def role_by_text(data: bytes, start: int, end: int) -> Role:
    """A guess, for where there is no syntax tree."""
    before, after = line_around(data, start, end)
    if re.match(rb"\s*(?:import|from|use|using|require|#\s*include)\b", before):
        return "import"
    if re.search(rb"\b(?:extends|implements)\s+[\w.\\]*\Z|\bclass\s+\w+\s*[<:]\s*[\w.:]*\Z", before):
        return "extends"
    if re.match(rb"[!?]?\s*\(", after):
        return "call"
    return "write" if re.match(rb"\s*[-+*/|&]?=(?![=>~])", after) else "read"
