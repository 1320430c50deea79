"""The search that the words of an rg or grep command ask for. A flag that isn't listed here is a doubt."""

import getopt
import re
from collections.abc import Sequence
from typing import NamedTuple


class Doubt(Exception):
    """It isn't sure that a search found nothing, or what it was for."""


class Grep(NamedTuple):
    program: str
    patterns: Sequence[str]
    flags: Sequence[str] = ()  # rf's, each one word
    paths: Sequence[str] = ()
    folder: str = ""  # that it ran in, from the client's own
    recursive: bool = True


def _table(names: str) -> dict[str, str]:
    """From words such as `g=glob`, and `hidden` for a flag that rf has under the same name."""
    return {word.partition("=")[0]: word.rpartition("=")[2] for word in names.split()}


class Dialect(NamedTuple):
    """A name that ends in a colon takes a value."""

    taken: dict[str, str]  # with rf's name for each
    layout: list[str]  # they change only how matches are printed


_SHARED = (
    "e:=regexp regexp:=regexp i=ignore-case ignore-case F=fixed-strings fixed-strings w=word-regexp word-regexp"
    " x=line-regexp line-regexp a=text text P=pcre2"
)
_SHARED_LAYOUT = (
    "n H l o A: B: C: m: line-number with-filename no-filename files-with-matches only-matching after-context:"
    " before-context: context: max-count: no-messages"
)
RG = Dialect(
    _table(
        f"{_SHARED} pcre2 s=case-sensitive case-sensitive S=smart-case smart-case U=multiline multiline"
        " multiline-dotall g:=glob glob:=glob iglob:=iglob t:=type type:=type T:=type-not type-not:=type-not"
        " d:=max-depth max-depth:=max-depth .=hidden hidden no-ignore no-ignore-vcs u=unrestricted crlf"
    ),
    f"{_SHARED_LAYOUT} N I c M: count heading no-heading no-line-number column vimgrep trim color: max-columns:"
    " sort:".split(),
)
GREP = Dialect(
    _table(
        f"{_SHARED} perl-regexp=pcre2 E=extended-regexp extended-regexp r=recursive R=recursive recursive"
        " include:=include exclude:=exclude exclude-dir:=exclude-dir"
    ),
    f"{_SHARED_LAYOUT} h s I color: binary-files:".split(),
)
GREPS = {"grep": [], "egrep": ["-E"], "fgrep": ["-F"]}
NOT_BASIC = frozenset(("--extended-regexp", "--fixed-strings", "--pcre2"))


def from_words(words: list[str]) -> Grep:
    program, *rest = words
    if program == "rg":
        return _parsed(program, rest, RG)
    if program not in GREPS:
        raise Doubt
    grep = _parsed("grep", GREPS[program] + rest, GREP)
    patterns = [_extended(each) for each in grep.patterns] if NOT_BASIC.isdisjoint(grep.flags) else grep.patterns
    return grep._replace(patterns=patterns, flags=[*grep.flags, "--hidden"], recursive="--recursive" in grep.flags)


def _parsed(program: str, words: list[str], dialect: Dialect) -> Grep:
    names = [*dialect.taken, *dialect.layout]
    short = [name for name in names if len(name.rstrip(":")) == 1]
    long = [name.replace(":", "=") for name in names if name not in short]
    try:
        options, operands = getopt.gnu_getopt(words, "".join(short), long)
    except getopt.GetoptError:
        raise Doubt from None
    patterns, flags = [], []
    for spelling, value in options:
        name = spelling.lstrip("-")
        if name in dialect.taken:
            flags.append(f"--{dialect.taken[name]}")
        elif name in ("e", "regexp"):
            patterns.append(value)
        elif f"{name}:" in dialect.taken:
            flags.append(f"--{dialect.taken[f'{name}:']}={value}")
    if patterns:
        return Grep(program, patterns, flags, operands)
    return Grep(program, operands[:1], flags, operands[1:])


def _extended(basic: str) -> str:
    """In a basic regex ( ) { } | + and ? are plain text, and special after a backslash."""

    def swapped(found: re.Match[str]) -> str:
        if found["escaped"]:
            return found["escaped"]
        return "\\" + found["bare"] if found["bare"] else found[0]

    return re.sub(r"\[\^?\]?[^]]*\]|\\(?P<escaped>[(){}|+?])|\\.|(?P<bare>[(){}|+?])", swapped, basic)
