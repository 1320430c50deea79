"""Finds credentials by their well-known shapes and by the names that they stand beside."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from rf.files.masks.mask import Span
from rf.files.masks.names import has_clue, secret_names

# The text may begin with the lines above the one in question. Only \s and \n reach from one line to the next.
ASSIGN = (
    r"""(?:\\?["'`]|\*\*)?(?:\[\w*\]|\])?[ \t]*+(?:\{ get;[ a-z;]{0,20}\} )?"""
    r"(?:(?::[ \t]*+[\w\[\]|&.' ]{1,30}?|(?i:string))[ \t]*+=(?!=)|=>|<-|[:?]=|[:=](?!=))(?:\*\*(?= ))?[ \t]*+"
)
STRING = (
    r"(?i:[bfru@]{0,2})"
    r"""(?:\\"(.*?)\\"|"{3}\n?(.*?)(?:"{3}|$)|'{3}\n?(.*?)(?:'{3}|$)"""
    r"""|"((?:[^"\\\n]|\\.)*+)|'((?:[^'\\\n]|\\.)*+)|`\n?([^`\n]*+))"""
)
QUOTED = rf"(?:[(\[]\s*+)?{STRING}"
DOCSTRING = r""":\n\s*+r?(?:"{3}|'{3})"""
ENDS_A_KEY = r"""["']\s*:\s"""
GAP = r"(?:\s|\\\n|(?://|#) [^\n]{0,120}+\n)*+"  # blanks, line ends and comments
WRAPPER = r"(?:\[\]byte|String::from|Secret\w{0,9}(?:::new)?|Buffer\.from|new String|Field)\((?:default=)?"
BARE = r"""([^\s"'`](?:[^\r\n]*[^\s,;])?)"""
WORD = r"""([^\s"'`,;<>(){}\[\]|\\]++)"""
# A word with a letter and a digit is seldom prose, a keyword or another name.
ODD_WORD = r"""(?=[^\s"'`]{0,99}\d)(?=[^\s"'`]{0,99}[A-Za-z])([\w!@#$%^&*+=~-]{8,}+)(?![(/]|[.:]\w)"""
SIGN_IN = r"(?:auth ?= ?|[Bb]asic_?[Aa]uth|\.login|Credentials?)"  # takes a user and a password
TOKEN_PREFIXES = (
    "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- sk_live_ sk_test_ rk_live_ whsec_ pypi-Ag AIza AGE-SECRET- GOCSPX-"
    " shpat_ shpss_ dop_v1_ PMAK-"
)
RANDOM = r"(?=[A-Za-z0-9+/]{0,99}\d)(?=[\w+/-]{0,99}[A-Za-z0-9+/]{10})[\w+/=-]{10,200}+(?![(.])[\w+/=-]*"
# These are blanked out first, so that nothing in them is taken for a name or a value.
REFERENCE = (
    r"\$?\{\{.{0,200}?\}\}|\$\{\w+(?::?\?[^}]{0,200}|:?-)?\}|\$\([^)]{0,200}\)|\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+)\b"
    r"|%\w+%|%\(\w+\)s|(?<=[\"'`:=\s])#?\{[A-Za-z_][\w.\[\]]*\}"
)
BLANK = "\x01"
NO_SECRET = (
    r"(?i)[\W_]*|%s|<[\w -]+>|true|false|null|none|nil|read|write|inherit|same-origin|include|omit"
    r"|(?:npm:|[~^]|[<>]=?)?\d{1,3}\.\d{1,3}\.\d{1,3}"  # the version of a package such as jsonwebtoken
)


class Shape(NamedTuple):
    clues: str  # the text must hold one of these, in lower case; most lines hold none, and compile no regex
    regex: str  # the value is the last group that takes part in the match


SHAPES = (
    Shape("://", r"://[^\s:/@\"']{0,200}:([^\s/\"']{1,500}|(?!\d+/)[^\s@\"']{1,200})@(?=[\w\[\x01])"),
    Shape("://", r"://([\w-]{20,})(?::[\w-]*)?@"),
    Shape("@tcp( @unix(", r"\w:([^\s:\"']{1,200})@(?:tcp|unix)\("),
    Shape(TOKEN_PREFIXES.lower(), rf"(?<![A-Za-z0-9])((?:{'|'.join(TOKEN_PREFIXES.split())})[\w.-]{{16,}})"),
    Shape("xox sk- ya29. sg.", r"(?<![A-Za-z0-9])((?:xox[abeprs]-|sk-|ya29\.|SG\.)(?=[\w.-]{0,200}\d)[\w.-]{16,})"),
    Shape("npm_ hf_", r"\b((?:npm|hf)_[A-Za-z0-9]{30,})"),
    Shape("akia asia", r"(?<![A-Za-z0-9])(A[KS]IA[0-9A-Z]{16})"),
    Shape("eyj", r"(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)"),
    Shape("hooks.slack.com", r"hooks\.slack\.com/services/([\w/]+)"),
    Shape("authorization", r"(?i)authorization\W{1,6}(?:bearer|basic|token) ([^\s\"'`]+)"),
    Shape("bearer", r"Bearer ((?=[\w.~+/=-]{0,200}\d)[\w.~+/=-]{12,})"),
    Shape("curl", r"\s(?:-u|--user)[ =][\"']?[^\s:]{0,200}:([^\s\"']+)"),
    Shape("mysql mariadb", r"\b(?:mysql|mariadb)[\w-]{0,9} [^|;\n]{0,200}?(?<= )-p[\"']?([^\s\"']+)"),
    Shape("sshpass login mongo", r"\b(?:sshpass|login|mongo\w{0,9}) [^|;\n]{0,200}?(?<= )-p ?[\"']?([^\s\"']+)"),
    Shape("redis-cli", r"redis-cli [^|;\n]{0,200}?(?<= )-a [\"']?([^\s\"']+)"),
    Shape("requirepass masterauth", r"\b(?:requirepass|masterauth) [\"']?([^\s\"']+)"),
    Shape("--from-literal", r"--from-literal[= ][\"']?[\w.-]{1,99}=([^\s\"']+)"),
    Shape("identified", rf"(?i:identified (?:with \w+ )?by) (?!`){STRING}"),
    Shape("securestring", rf"ConvertTo-SecureString (?:-String )?{STRING}"),
    Shape("auth login credential", rf"""{SIGN_IN}\(\s*["'][^"'\n]{{0,99}}["'],\s*{STRING}(?=["']\s*\))"""),
    Shape("-----begin", r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(.{16,})"),
    Shape("password= pwd= token= key= sig=", r"(?i)[?&;](?:password|pwd|\w{0,20}token|api_?key|sig)=([^\s&;\"'`]+)"),
    # A name that only may be a secret's needs a value that looks random.
    Shape("key auth salt", rf"(?i:key|auth|salt){ASSIGN}[\"'`]?({RANDOM})"),
)


class Rule(NamedTuple):
    """Where the value of a secret's name stands."""

    clues: str  # one of these must follow the name closely
    after: str  # matches from the name's end on
    before: str = ""  # the text before the name must end in this
    in_source: bool = True  # in source code, a bare value is a variable


VALUE_FIELD = r"""["']?(?:\w{1,20}:|Parameter)?(?i:value|default|content)["']?[ \t]*+[:=]\s*+"""
OTHER_FIELD = r"""(?!["']?(?i:name|key)\b)["']?\w{1,30}+["']?[ \t]*+[:=][ \t]*+["']?[\w ./-]{0,80}+["']?,?\s*+"""
UP_TO_VALUE = rf"""["']?[\s,{{]++(?:{OTHER_FIELD}){{0,2}}?{VALUE_FIELD}"""
NAME_FIELD = r"""(?:(?i:name|key|id)["']?\s*[:=]\s*["']?|variable ")[\w./:-]*$"""
VALUE_ELEMENT = r"<(?:string|data|[\w-]{0,20}[Vv]alue)>\s*+([^<\n]+)"
FLAG = r"""(?<![^\s"'\[>])--?(?:\w[\w-]*)?$"""
SETTER = r"(?:^\s*(?:ENV|ARG|SetEnv|setenv|setx|set -\w+) \w*|\bset \w+_|(?:WITH|ENCRYPTED|(?:user|login) \S+) )$"
AFTER_BLANK = rf"[ \t]{GAP}(?:{QUOTED}|([^\s-]\S*))"
LAST_WORD = r"[ \t]++([^\s=:{#]\S*?);?(?:\s*$|\s+#)"
NO_HEADING = r"(?<!\bPassword)(?<!\bToken)(?<!\bSecret)(?<!\bCredentials)"  # as in "Password reset"
RULES = (
    # An assignment.
    Rule("= : <-", rf"(?!{DOCSTRING}){ASSIGN}{GAP}(?:{WRAPPER})?{QUOTED}(?!{ENDS_A_KEY})"),
    Rule("= :", rf"{ASSIGN}(?![(\[]?[\"'`]){BARE}", in_source=False),
    Rule("= :", rf"{ASSIGN}(?:\\\n\s*+|<<[-~]?[\"']?\w+[\"']?\n\s*+){BARE}", in_source=False),
    Rule("= :", rf"(?:[ \t]*+=\n[ \t]++|:\n\s*+)(?!\S*[:=]){WORD}\s*$", in_source=False),
    Rule("|| ?? or", rf"[\"'\])]*[ \t]*+(?:\|\||\?\?|or(?= ))\s*+{QUOTED}"),
    # An element's text, or the next element, as in a plist.
    Rule(">", r"""["']?>\s*+(?:<!\[CDATA\[)?([^<\n]+?)(?:\]\]>)?</"""),
    Rule(">", r">\n\s*+([^<\s]++)\s*$", before=r"<[\w:.-]*$"),
    Rule("</", rf"</(?:key|[\w-]{{0,20}}[Nn]ame)>\s*+{VALUE_ELEMENT}"),
    Rule("</", r"</string>\s*+<string>(?!-)([^<\n]+)", before=FLAG),
    Rule(">", rf"""["'][^<>]{{0,80}}>\s*+{VALUE_ELEMENT}""", before=NAME_FIELD),
    # A name and a value that are fields of one thing.
    Rule("= :", UP_TO_VALUE + STRING, before=NAME_FIELD),
    Rule("= :", UP_TO_VALUE + WORD, before=NAME_FIELD, in_source=False),
    Rule("{", rf"{ASSIGN}\{{\s*+{VALUE_FIELD}{STRING}"),
    Rule("value=", rf"[\"']\s*+value={STRING}"),
    # Neighbours in a call or a list.
    Rule(",", rf"""["'][ \t]*+,\s*+(?:default=)?{STRING}(?=["'],?\s*[)/])"""),
    Rule(",", r"""["'],\s*+["'](?![A-Z_]+["'])([^"'\s]++)["']\s*\]""", before=r"""\[\s*["'][\w.-]*$"""),
    Rule(",", rf"""["'],\s*+(?!["']-){STRING}""", before=FLAG),
    Rule(",", rf",\s*+(?!-){WORD}(?=[,\]])", before=FLAG, in_source=False),
    Rule("\n", rf"""["']?\n\s*+- ["']?(?!-){WORD}""", before=FLAG, in_source=False),
    Rule("\" '", rf"""["']?[\s,(]++\\?["'`]{ODD_WORD}\\?["'`]"""),
    # A call in place of `=`.
    Rule("(", rf"""\(\s*+{STRING}(?=["']\s*(?:[,)]|$))""", before=r"(?<![A-Za-z])(?i:set|with)\w*$"),
    Rule("(", r"""(?<![Tt]oken)\(\s*+["']([^"'\s]++)["']\s*\)""", before=r"(?<!\w)$"),
    Rule("(", r"""\(["']([^"'\s]++)["']\)""", before=r"(?:\)|^\s*)\.$"),
    # A blank in place of `=`: #define, a command's flag, a Dockerfile's ENV, SQL, Lisp, and a line of two words.
    Rule(" ", rf"(?![ \t]++(?:0x|\w*\(|\d\d?\b)){AFTER_BLANK}", before=r"#define \w*$"),
    Rule(" ", AFTER_BLANK, before=rf"{FLAG}|{SETTER}", in_source=False),
    Rule(" ", rf"""[ \t]++(?!`){STRING}(?=["'];?\s*$)""", before=r"(?:^\s*[\w.-]*|(?i:with|role \w+|user \w+) )$"),
    Rule(" ", rf""",?[ \t]++(?!`){STRING}(?=["']\s*(?:[)}}]|$))""", before=r"(?:[\s{]:|set\(|\(setq )[\w-]*$"),
    Rule(" ", NO_HEADING + LAST_WORD, before=r"^\s*[\w.-]*$", in_source=False),
    Rule(" ", rf"[ \t]++(?:(?:is|was|-|\|) )?`?{ODD_WORD}", in_source=False),
)
VALUE_THEN_NAME = (
    rf"""(?i:value)["']?[ \t]*[:=][ \t]*{STRING}["'],?[ \t]*["']?(?i:name|key)["']?[ \t]*[:=][ \t]*["'][\w./-]*$"""
)
# How a value goes on after a string's end, by the bracket that it began with.
NEXT_STRING = {"[": rf"""["'],\s*+{STRING}""", "(": rf"""["'][\s+]++{STRING}""", "": rf"""["']\s*+\+\s*+{STRING}"""}
# A rule looks this far past a name, or a long line of names would be read once for each.
REACH = 2000


def credentials_in(text: str, *, source: bool) -> list[Span]:
    """In no order, and some may overlap. `source` says that the text is source code."""
    text = without_references(text)
    lowered = text.lower()
    spans: list[Span] = []
    if has_clue(lowered, _all_clues()):
        for shape in SHAPES:
            if has_clue(lowered, _split(shape.clues)):
                spans += map(_value_of, _compiled(shape.regex).finditer(text))
    spans = [(start, end) for start, end in spans if is_value(text[start:end])]
    covered = 0
    for name in secret_names(text):
        if name.end() + REACH < covered:  # deep inside a long value
            continue
        for start, end in _values_of(name, source=source):
            spans.append((start, end))
            covered = max(covered, end)
    return spans


def _values_of(name: re.Match[str], *, source: bool) -> Iterator[Span]:
    text, limit = name.string, name.end() + REACH
    before = text[max(0, name.start() - 60) : name.start()].rpartition("\n")[2]
    after = text[name.end() : name.end() + 50].replace("\t", " ")
    if before.endswith("? ") and after.startswith(" :"):  # the middle of a ternary
        return
    matches = []
    for rule in RULES:
        if (source and not rule.in_source) or not has_clue(after, _split(rule.clues)):
            continue
        if rule.before and not _compiled(rule.before).search(before):
            continue
        if match := _compiled(rule.after).match(text, name.end(), limit):
            matches += [match, *_next_strings(match, limit)]
    is_field = after.startswith(("'", '"')) and has_clue(before.lower(), ("name", "key"))
    if is_field and (match := _compiled(VALUE_THEN_NAME).search(text, max(0, name.start() - 300), name.start())):
        matches.append(match)
    for match in matches:
        if is_value(text[slice(*_value_of(match))]):
            # A value that ends near the limit may be longer.
            whole = match.re.match(text, match.start()) if match.end() >= limit - 1 else match
            yield _value_of(whole or match)


def _next_strings(first: re.Match[str], limit: int) -> Iterator[re.Match[str]]:
    lead = first.string[first.start() : _value_of(first)[0]].rstrip("\"' \t\n")
    regex = _compiled(NEXT_STRING.get(lead[-1:], NEXT_STRING[""]))
    end = first.end()
    while match := regex.match(first.string, end, limit):
        yield match
        end = match.end()


def _value_of(match: re.Match[str]) -> Span:
    return match.span(match.lastindex or 0)


@cache
def _compiled(regex: str) -> re.Pattern[str]:
    return re.compile(regex)


@cache
def _split(clues: str) -> tuple[str, ...]:
    return tuple(clues.split()) or (clues,)


@cache
def _all_clues() -> tuple[str, ...]:
    return tuple({clue for shape in SHAPES for clue in shape.clues.split()})


def without_references(text: str) -> str:
    has_any = "$" in text or "{" in text or "%" in text
    return re.sub(REFERENCE, lambda found: BLANK * len(found[0]), text) if has_any else text


def is_value(text: str) -> bool:
    """For text without its references. One that begins with a reference as a word of its own is a command."""
    return not re.fullmatch(NO_SECRET, text.partition(" #")[0].strip()) and not re.match(rf"{BLANK}+[\"']? ", text)
