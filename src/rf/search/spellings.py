"""Text that is written otherwise than it reads: escapes, entities, curly quotes, invisible characters, colours."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rf.matchers.pattern import compile_query, escape
from rf.matchers.prefilter import COLOUR_CODE, INVISIBLE, INVISIBLE_ESCAPES
from rf.matchers.regex.parse import parse
from rf.model.request import Query

QUOTES = ("'\u2018\u2019", '"\u201c\u201d\u201e')
ESCAPED_ASCII = "&<>'\" =/"  # what writers of HTML and JSON escape, though it is ASCII
NO_BREAK_SPACE = "\xa0"
RARE_RUN = 6  # plain characters that few files hold by chance
MAX_CHARACTERS = 300  # the regex for a longer pattern is too big to compile


class Spelling(NamedTuple):
    regex: str  # valid for rg and for Python alike
    kind: str  # as a message names it


FILLERS = (
    Spelling(COLOUR_CODE, "colour codes"),
    *(Spelling(regex, "invisible characters") for regex in INVISIBLE),
    *(Spelling(escape(text), "invisible characters") for text in INVISIBLE_ESCAPES),
)


def has_other_spellings(char: str) -> bool:
    return char in ESCAPED_ASCII or not char.isascii()


def hint_literal(needle: str) -> str:
    """A short regex for every spelling of `needle`. The prefilter sees to colour codes and invisible characters."""
    # The engine's vector search needs literals at the start, which "any entity" would deny it.
    rare = re.match(f"[^!-~]*[{ESCAPED_ASCII}]*(?=[\\w.-]{{{RARE_RUN}}})", needle, re.ASCII)
    at = rare.end() if rare else 0
    first, rest = needle[at], needle[at + 1 :]
    if has_other_spellings(first):
        alike = _alike(first, fold=True)
        last_digits = sorted({f"{ord(char) % 16:x}" for char in alike})
        start = _any([*map(escape, alike), ";", r"\}", *last_digits])
    else:
        start = escape(first)
    return start + "".join(_roughly(char) if has_other_spellings(char) else escape(char) for char in rest)


def _roughly(char: str) -> str:
    forms = [*map(escape, _alike(char, fold=False)), "&[#0-9a-z]+;", r"\\[ux][0-9a-f{}]+"]
    if ord(char) > 0xFFFF:
        forms.append(r"\\ud[0-9a-f]+\\ud[0-9a-f]+")
    if char in "/" + "".join(QUOTES):
        forms.append(r"""\\["'/]""")
    return _any(forms)


def _alike(char: str, fold: bool) -> str:
    """The characters that a reader would take for this one, itself first."""
    others = next((family for family in (*QUOTES, " " + NO_BREAK_SPACE) if char in family), "")
    if fold and len(char.swapcase()) == 1:
        others += char.swapcase()
    return "".join(dict.fromkeys(char + others))


def _spellings(char: str, fold: bool) -> Iterator[Spelling]:
    from html.entities import html5

    for each in _alike(char, fold) if has_other_spellings(char) else "":
        point = ord(each)
        if each not in (char, char.swapcase()):
            yield Spelling(each, "no-break spaces" if each in " " + NO_BREAK_SPACE else "other quotes")
        if each in "'\"/":
            yield Spelling(r"\\" + each, "escapes")
        units = each.encode("utf-16-be").hex(" ", 2).split()
        escapes = ["".join(rf"\\u{unit}" for unit in units), rf"\\u\{{0*{point:x}\}}", rf"\\u{point:08x}"]
        if point <= 0xFF:
            escapes.append(rf"\\x{point:02x}")
        yield from (Spelling(f"(?i:{regex})", "escapes") for regex in escapes)
        names = [f"&{name}" for name, text in html5.items() if text == each and name.endswith(";")]
        yield from (Spelling(regex, "entities") for regex in (*names, f"&#0*{point};", f"(?i:&#x0*{point:x};)"))


def _any(regexes: list[str]) -> str:
    return f"(?:{'|'.join(regexes)})"


class Respelled(NamedTuple):
    query: Query
    kinds: list[str]


def respelled(query: Query, seen: str | None = None) -> Respelled:
    """The query for every spelling. With `seen`, text that this matched, for the spellings in that text alone."""
    writer = _Writer(query, seen)
    patterns = tuple(writer.pattern(escape(each) if query.fixed else each) for each in query.patterns)
    # Under -S, a capital in an entity's name would change the case rule.
    case = "insensitive" if writer.fold else query.case
    return Respelled(query._replace(patterns=patterns, fixed=False, case=case), sorted(writer.kinds))


class _Writer:
    def __init__(self, query: Query, seen: str | None) -> None:
        self.query, self.seen = query, seen
        self.fold = compile_query(query).folded
        self.kinds: set[str] = set()
        self.spellings: dict[str, list[str]] = {}
        filler_runs = re.finditer(_any([each.regex for each in FILLERS]) + "+", seen or "")
        self.runs = [(run.string[: run.start()][-1:], run[0], run.string[run.end() :][:1]) for run in filler_runs]

    def pattern(self, pattern: str) -> str:
        literals = parse(pattern, "um", within_line=False).literals
        starts, ends = {each.start: each.char for each in literals}, {each.end for each in literals}
        whole = bool(self.query.boundary)  # then what lies at the pattern's edges matters too
        result, at = "", 0
        for char, start, end, repeated in literals:
            result += pattern[at:start]
            if start not in ends and (start or whole):
                result += self._fillers("", char)
            others = self._others(char)
            text = _any([pattern[start:end], *others]) if others else pattern[start:end]
            if (end < len(pattern) or whole) and (fillers := self._fillers(char, starts.get(end, ""))):
                text = f"(?:{text}{fillers})" if repeated else text + fillers
            result, at = result + text, end
        return result + pattern[at:]

    def _others(self, char: str) -> list[str]:
        if char not in self.spellings:
            self.spellings[char] = self._used(list(_spellings(char, self.fold)), self.seen)
        return self.spellings[char]

    def _fillers(self, before: str, after: str) -> str:
        """What may stand between two characters. An empty one is no literal, so it could be any."""

        def fits(char: str, neighbour: str) -> bool:
            return not char or char.lower() == neighbour.lower() or bool(self._others(char))

        between = "".join(run for left, run, right in self.runs if fits(before, left) and fits(after, right))
        regexes = self._used(list(FILLERS), None if self.seen is None else between)
        return _any(regexes) + "*" if regexes else ""

    def _used(self, spellings: list[Spelling], text: str | None) -> list[str]:
        used = [each for each in spellings if text is None or re.search(each.regex, text)]
        self.kinds.update(each.kind for each in used)
        return [each.regex for each in used]
