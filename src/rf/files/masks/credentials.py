"""Finds credentials by their well-known shapes and by the names that they stand beside."""

import re
from functools import lru_cache

from rf.files.masks.forms import NEXT_STRING, RULES, SETTLED, SHAPE_GOES_ON, SHAPES, VALUE_THEN_NAME
from rf.files.masks.mask import Span, compiled
from rf.files.masks.names import has_clue, is_ambiguous, secret_names

# These are blanked out first, so that nothing in them is taken for a name or a value.
REFERENCE = (
    r"\$?\{\{.{0,200}?\}\}|\$\{\w+(?::?\?[^}]{0,200}|:?-)?\}|\$\([^)]{0,200}\)|\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+)\b"
    r"|%[A-Za-z_]\w*%|%\(\w+\)s|(?<=[\"'`:=\s])#?\{[A-Za-z_][\w.\[\]]*\}"
)
BLANK = "\x01"
NO_SECRET = (
    r"(?i)[\W_]*|%s|<[\w -]+>|true|false|null|none|nil|read|write|inherit|same-origin|include|omit"
    r"|(?:npm:|[~^]|[<>]=?)?\d{1,3}\.\d{1,3}\.\d{1,3}"  # the version of a package such as jsonwebtoken
)
# A rule looks this far past a name, or a long line of names would be read once for each.
REACH = 2000
SHAPE_CLUES = tuple({clue: None for shape in SHAPES for clue in shape.clues.split()})
RULE_CLUES = tuple({clue: None for rule in RULES for clue in rule.clues.split() or [rule.clues]})
ONE_WORD = r"(?:[\w+/=@#$!.-]|%(?![sd])){8,}"  # and neither a regex nor a format


def credentials_in(text: str, *, source: bool) -> list[Span]:
    """In no order, and some may overlap. `source` says that the text is source code."""
    text = without_references(text)
    spans = []
    for shape in _shapes_for(tuple(filter(text.lower().__contains__, SHAPE_CLUES))):
        for start, end in map(_value_of, shape.finditer(text)):
            if is_value(text[start:end]):
                spans.append((start, end))
    covered = 0
    for name in secret_names(text):
        if name.end() + REACH < covered:  # deep inside a long value
            continue
        for span in _values_of(name, source=source):
            spans.append(span)
            covered = max(covered, span[1])
    return spans


def may_go_on(line: str) -> bool:
    """Whether a credential that begins on this line may have its value on a later one."""
    if compiled(SHAPE_GOES_ON).search(line.lower()):
        return True
    line = without_references(line)
    return not all(compiled(SETTLED).match(line, name.end()) for name in secret_names(line))


@lru_cache(maxsize=1024)
def _shapes_for(clues: tuple[str, ...]) -> list[re.Pattern[str]]:
    return [compiled(shape.regex) for shape in SHAPES if not set(clues).isdisjoint(shape.clues.split())]


@lru_cache(maxsize=1024)
def _rules_for(clues: tuple[str, ...], source: bool) -> list[tuple[re.Pattern[str], str]]:
    """For each, what must follow the name, and what must stand before it."""
    rules = (rule for rule in RULES if not set(clues).isdisjoint(rule.clues.split() or [rule.clues]))
    return [(compiled(rule.after), rule.before) for rule in rules if rule.in_source or not source]


def _values_of(name: re.Match[str], *, source: bool) -> list[Span]:
    text, (start, end) = name.string, name.span()
    limit = end + REACH
    before = text[max(0, start - 60) : start].rpartition("\n")[2]
    after = text[end : end + 50].replace("\t", " ")
    if before.endswith("? ") and after.startswith(" :"):  # the middle of a ternary
        return []
    matches = []
    for follows, precedes in _rules_for(tuple(filter(after.__contains__, RULE_CLUES)), source):
        match = follows.match(text, end, limit)
        if match and (not precedes or compiled(precedes).search(before)):
            matches.append(match)
            if text.startswith(("'", '"'), match.end()):
                matches += _next_strings(match, limit)
    is_field = after.startswith(("'", '"')) and has_clue(before.lower(), ("name", "key"))
    if is_field and (match := compiled(VALUE_THEN_NAME).search(text, max(0, start - 300), start)):
        matches.append(match)
    spans = []
    for match in matches:
        span = _value_of(match)
        if not is_value(text[span[0] : span[1]]) or (is_ambiguous(name) and not _is_telling(name, span, source)):
            continue
        if match.end() >= limit - 1:  # a value that ends near the limit may be longer
            span = _value_of(match.re.match(text, match.start()) or match)
        spans.append(span)
    return spans


def _is_telling(name: re.Match[str], span: Span, source: bool) -> bool:
    """For a name such as PAT, which may as well be a pattern's: whether the value is like a secret."""
    value = name.string[span[0] : span[1]].partition(" ")[0]
    if not compiled(ONE_WORD).fullmatch(value):
        return False
    if not source:
        return True
    is_quoted = name.string[span[0] - 1] in "\"'`"
    return is_quoted and (name[0].isupper() or any(map(str.isdigit, value)))


def _next_strings(first: re.Match[str], limit: int) -> list[re.Match[str]]:
    lead = first.string[first.start() : _value_of(first)[0]].rstrip("\"' \t\n")
    regex = compiled(NEXT_STRING.get(lead[-1:], NEXT_STRING[""]))
    matches, end = [], first.end()
    while match := regex.match(first.string, end, limit):
        matches.append(match)
        end = match.end()
    return matches


def _value_of(match: re.Match[str]) -> Span:
    return match.span(match.lastindex or 0)


def without_references(text: str) -> str:
    has_any = "$" in text or "{" in text or "%" in text
    return compiled(REFERENCE).sub(lambda found: BLANK * len(found[0]), text) if has_any else text


def is_value(text: str) -> bool:
    """For text without its references. One that begins with a reference as a word of its own is a command."""
    if text.startswith(BLANK) and text.lstrip(BLANK).startswith((" ", '" ', "' ")):
        return False
    return not compiled(NO_SECRET).fullmatch(text.partition(" #")[0].strip())
