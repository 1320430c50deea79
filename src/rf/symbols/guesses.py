"""Guesses about definitions from the text alone. They choose what is worth parsing, so they err towards yes."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from operator import itemgetter

from rf.files.formats.encodings import UTF8_MARK
from rf.symbols.language import LIKELY, LOOSE, NEVER, Language

BYTES_BEFORE = 200  # a name further along its line is not being defined
BYTES_AFTER = 400  # enough to see whether a body follows the parameters
_NAME = b"\0"
# As in `class Door { close() {} }`. Each language's own guesses expect a member to begin its line.
_IN_A_TYPE_OF_ONE_LINE = LOOSE, r"[ \t]*+(?:\S++ ){0,4}(?:class|interface|object|trait|type) [^\n§]*[{;][^\n§]*§"
_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") | set(range(128, 256))
_KEYWORDS = frozenset(
    "abstract async class const def default define #define enum export final fn fun func function impl interface"
    " internal let macro_rules! mod module namespace object private protected protocol pub public record static"
    " struct trait type typealias typedef union val var void".split()
)


def name_in(pattern: str, fixed: bool) -> str | None:
    """The name that a search pattern looks for, if it is a name alone or after keywords such as `def`."""
    if not fixed:
        pattern = pattern.removeprefix("(?i)").removeprefix("^").removesuffix("$")
        for regex in (r"\s+", r"\s*", r"\s", " +", " *", r"\b", r"\<", r"\>"):
            pattern = pattern.replace(regex, " ")
        pattern = pattern.replace("[(]", r"\(")
        pattern = pattern.strip()
        if pattern.startswith("(") and ")" in pattern:
            choices, _, rest = pattern[1:].removeprefix("?:").partition(")")
            if _KEYWORDS.issuperset(choices.replace("|", " ").split()):
                pattern = rest.removeprefix("?")
        if "$" in pattern.replace(r"\$", ""):
            return None
        pattern = pattern.replace(r"\(", "(").replace(r"\)", ")").replace(r"\{", "{").replace(r"\$", "$")
    *keywords, name = pattern.strip().removesuffix("()").rstrip("(:{<= ").split() or [""]
    if _KEYWORDS.issuperset(keywords) and name.replace("$", "_").isidentifier():
        return name
    return None


@cache
def _rules(language: Language) -> tuple[re.Pattern[bytes], list[int]]:
    """A language's guesses as one regex, and the strength of each of its groups."""
    is_code = language.guesses and not (language.is_prose or language.is_data)
    guesses = [*language.guesses, _IN_A_TYPE_OF_ONE_LINE] if is_code else language.guesses
    source = "|".join(f"(?:{regex})()" for _, regex in guesses).replace("§", r"\x00")
    return re.compile((source or NEVER).encode()), [0, *(strength for strength, _ in guesses)]


def guess_all(
    data: bytes, language: Language, name: str, places: Iterable[int] | None = None
) -> Iterator[tuple[int, int]]:
    """(strength, offset) for each place that may define the name, in file order. `places` are those where it occurs."""
    needle = name.encode(errors="replace")
    if not needle or not language.guesses:
        return
    regex, strengths = _rules(language)
    first = len(UTF8_MARK) if data.startswith(UTF8_MARK) else 0
    for at in places_of(data, needle) if places is None else places:
        end = at + len(needle)
        if (at > first and data[at - 1] in _WORD_BYTES) or (end < len(data) and data[end] in _WORD_BYTES):
            continue
        line = data.rfind(b"\n", at - BYTES_BEFORE if at > BYTES_BEFORE else 0, at) + 1 or first
        if at - line <= BYTES_BEFORE:
            found = regex.match(data[line:at] + _NAME + data[end : end + BYTES_AFTER])
            if found and (strength := strengths[found.lastindex or 0]):
                yield strength, at


def places_of(data: bytes, needle: bytes) -> Iterator[int]:
    at = data.find(needle)
    while at >= 0:
        yield at
        at = data.find(needle, at + len(needle))


def likeliest_place(data: bytes, language: Language, name: str) -> int | None:
    """The offset of the name where it looks most like a definition."""
    found = guess_all(data, language, name)
    if language.is_data:  # one key is as likely as the next, and there may be millions
        found = islice(found, 1)
    best = max(found, key=itemgetter(0), default=None)
    return best[1] if best else None


@cache
def _line_starts(comment: str, imports: str) -> re.Pattern[bytes]:
    return re.compile(rf"\s*(?:(?P<comment>{comment})|(?P<import>{imports}))".encode())


def is_whole_word(line: bytes, start: int, end: int) -> bool:
    """Whether a match cuts no word at either end."""
    pairs = (line[at - 1 : at + 1] for at in (start, end) if 0 < at < len(line))
    return not any(map(_WORD_BYTES.issuperset, pairs))


def line_role(line: bytes, language: Language, start: int, end: int) -> str | None:
    """The role that a match seems to have, going by its line alone."""
    if found := _line_starts(language.comment_line, language.import_line).match(line, 0, BYTES_AFTER):
        return found.lastgroup
    if re.search(language.trailing_comment.encode(), line[: min(start, BYTES_AFTER)]):
        return "comment"
    regex, strengths = _rules(language)
    # The opening brace may be on the next line.
    line = line[:BYTES_AFTER].rstrip() + b"\n"
    if line.endswith(b")\n") and not line[:1].isspace():
        line += b"{"
    for word in re.finditer(rb"[\w\x80-\xff]+", line):
        if word.start() >= min(end, BYTES_BEFORE):
            break
        if word.end() > start:
            found = regex.match(line[: word.start()] + _NAME + line[word.end() :])
            if found and strengths[found.lastindex or 0] >= LIKELY:
                return "definition"
    return None
