"""Finds values that look like credentials in a line of any file."""

import re
from functools import lru_cache
from typing import NamedTuple

from rf.model.findings import Span

# A name such as DB_PASSWORD, dbPass or tokenForCi, but not tokenizer, token_url, bypass, or "pass" in a sentence.
SECRET_WORD = (
    r"passw(?:or)?ds?|passphrase|secrets?|token|credentials?|(?<![a-z])pwd"
    r"|(?:(?<=[_.-])|(?<=db))pass|(?-i:(?<=[a-z])Pass|(?<![a-zA-Z])(?<![a-z] )pass)|(?<![a-z])pass(?=[ \t]*=)"
    r"|(?:api|access|private|signing|encryption|master|auth|account|license|client)[_.-]?keys?"
)
NEXT_WORD = r"(?:[_-][a-z\d]{1,20}+|(?-i:[A-Z][a-z]{1,20}+)|\d{1,4}+)"
NAME = rf"(?i)(?:{SECRET_WORD})({NEXT_WORD}){{0,3}}+"
NAME_CLUES = "pass pwd secret token credential key"
# A name that ends in one of these is about a secret, and holds none.
ABOUT = frozenset(
    "url uri file path dir name type kind id len length size count limit ttl timeout expiry expires lifetime header"
    " field env stdin scan endpoint policy".split()
)
ASSIGN = (
    r"""\\?["'`]?(?:\[\w*\]|\])?[ \t]*"""
    r"(?:(?::[ \t]*[\w\[\]|&. ]{1,30}?|(?i:string))[ \t]*=(?!=)|=>|[:?]=|[:=](?!=))[ \t]*"
)
QUOTED = (
    r"[(\[]?(?i:[bfru@]{0,2})"
    r"""(?:\\"(.*?)\\"|"{3}(.*?)(?:"{3}|$)|'{3}(.*?)(?:'{3}|$)|"((?:[^"\\]|\\.)*+)|'((?:[^'\\]|\\.)*+)|`([^`]*+))"""
)
BARE = r"""([^\s"'`](?:[^\r]*[^\s,;])?)"""
TOKEN_PREFIXES = (
    "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- sk_live_ sk_test_ rk_live_ whsec_ pypi-Ag AIza AGE-SECRET-"
)
RANDOM = r"(?=[A-Za-z0-9+/]{0,99}\d)(?=[\w+/-]{0,99}[A-Za-z0-9+/]{10})[\w+/=-]{10,}+"
# These are blanked out first, so that nothing in them is taken for a name or a value.
REFERENCE = (
    r"\$?\{\{.{0,200}?\}\}|\$\{\w+(?::?\?[^}]{0,200}|:?-)?\}|\$\([^)]{0,200}\)|\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+)\b"
    r"|%\w+%|%\(\w+\)s|(?<=[\"'`:=\s])#?\{[A-Za-z_][\w.\[\]]*\}"
)
BLANK = "\x01"
NO_SECRET = r"(?i)[\W_]*|%s|<[\w -]+>|true|false|null|none|nil|read|write|inherit|same-origin|include|omit"


class Shape(NamedTuple):
    clues: str  # the text must hold one of these, in lower case; most lines hold none, and compile no regex
    regex: str  # the value is the last group that takes part in the match
    in_source: bool = True  # in source code, a bare value is a variable


SHAPES = (
    Shape("://", r"://[^\s:/@\"']{0,200}:([^\s/\"']{1,500}|(?!\d+/)[^\s@\"']{1,200})@(?=[\w\[\x01])"),
    Shape("://", r"://([\w-]{20,})(?::[\w-]*)?@"),
    Shape("@tcp( @unix(", r"\w:([^\s:\"']{1,200})@(?:tcp|unix)\("),
    Shape(TOKEN_PREFIXES.lower(), rf"(?<![A-Za-z0-9])((?:{'|'.join(TOKEN_PREFIXES.split())})[\w.-]{{16,}})"),
    Shape("xox sk- ya29. sg.", r"(?<![A-Za-z0-9])((?:xox[abeprs]-|sk-|ya29\.|SG\.)(?=[\w.-]*\d)[\w.-]{16,})"),
    Shape("npm_ hf_", r"\b((?:npm|hf)_[A-Za-z0-9]{30,})"),
    Shape("akia asia", r"(?<![A-Za-z0-9])(A[KS]IA[0-9A-Z]{16})"),
    Shape("eyj", r"(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)"),
    Shape("hooks.slack.com", r"hooks\.slack\.com/services/([\w/]+)"),
    Shape("authorization", r"(?i)authorization\W{1,6}(?:bearer|basic|token) ([^\s\"'`]+)"),
    Shape("bearer", r"Bearer ((?=[\w.~+/=-]*\d)[\w.~+/=-]{12,})"),
    Shape("curl", r"\s(?:-u|--user)[ =][\"']?[^\s:]{0,200}:([^\s\"']+)"),
    Shape("-----begin", r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(.{16,})"),
    Shape("password= pwd= token= key= sig=", r"(?i)[?&;](?:password|pwd|\w{0,20}token|api_?key|sig)=([^\s&;\"'`]+)"),
    # A name that only may be a secret's needs a value that looks random.
    Shape("key auth salt", rf"(?i:key|auth|salt){ASSIGN}[\"'`]?({RANDOM})(?![(.])"),
)
# What follows a secret's name.
AFTER_NAME = (
    Shape("= :", ASSIGN + QUOTED),
    Shape("= :", rf"{ASSIGN}(?![(\[]?[\"'`]){BARE}", in_source=False),
    Shape("|| ??", rf"[\"'\]]*[ \t]*(?:\|\||\?\?)[ \t]*{QUOTED}"),
    Shape("value= ,", rf"[\"'][ \t]*(?:,[ \t]*|value=){QUOTED}(?=[\"'][ \t]*[)/])"),
    Shape(">", r">([^<]+)</"),
)
# Where a blank alone parts the name from its value: a command's flag, #define, a Dockerfile's ENV, and SQL.
BEFORE_BLANK = r"(?:(?<!\S)--[\w-]*|#define \w*|^(?:ENV|ARG) \w*|(?:WITH|ENCRYPTED) )$"
AFTER_BLANK = rf"[ \t]+(?:{QUOTED}|([^\s-]\S*))"


def _fitting(shapes: tuple[Shape, ...], text: str, source: bool) -> list[re.Pattern[str]]:
    usable = (shape for shape in shapes if shape.in_source or not source)
    return [re.compile(shape.regex) for shape in usable if any(clue in text for clue in shape.clues.split())]


def secret_names(text: str) -> list[re.Match[str]]:
    if not any(map(text.lower().__contains__, NAME_CLUES.split())):
        return []
    return [name for name in re.finditer(NAME, text) if (name[1] or "").strip("_-").lower() not in ABOUT]


def without_references(text: str) -> str:
    has_any = "$" in text or "{" in text or "%" in text
    return re.sub(REFERENCE, lambda found: BLANK * len(found[0]), text) if has_any else text


def is_value(text: str) -> bool:
    """For text without its references. One that begins with a reference as a word of its own is a command."""
    return not re.fullmatch(NO_SECRET, text.partition(" #")[0].strip()) and not re.match(rf"{BLANK}+[\"']? ", text)


@lru_cache(maxsize=1)  # under -o, one line is asked about many times
def credentials_in(text: str, source: bool) -> list[Span]:
    """In order, and none overlapping another. `source` says that the line is source code."""
    text = without_references(text)
    matches = [match for regex in _fitting(SHAPES, text.lower(), source) for match in regex.finditer(text)]
    for name in secret_names(text):
        before, after = text[max(0, name.start() - 40) : name.start()], text[name.end() : name.end() + 50]
        if before.endswith("? ") and after.startswith(" :"):  # the middle of a ternary
            continue
        regexes = _fitting(AFTER_NAME, after, source)
        if after[:1].isspace() and re.search(BEFORE_BLANK, before) and (not source or "#define" in before):
            regexes.append(re.compile(AFTER_BLANK))
        matches += filter(None, (regex.match(text, name.end()) for regex in regexes))
    merged: list[Span] = []
    for start, end in sorted(match.span(match.lastindex or 0) for match in matches):
        if not is_value(text[start:end]):
            continue
        if merged and start <= merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged
