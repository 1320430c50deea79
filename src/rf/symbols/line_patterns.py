"""The extractor of the languages that have no grammar: a few patterns for how the line of a definition starts."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from rf.symbols.bare_text import BareText, Ending, by_layout, compiled
from rf.symbols.language import BODY, LOOSE, MINOR, NEVER, VARIABLE, Extractor, ends_with_name, in_one_pass
from rf.symbols.structure import VALUES, Builder, Conventions, Definition, Lines, Places, Structure, trimmed
from rf.symbols.symbol import Symbol

HEAD_BYTES = 600  # a pattern sees no more than this, so a long line costs no more than a short one
DEEPEST = 16  # definitions inside one another
TOP = "top"
BLOCK = "block"  # the kind of a pattern that defines nothing, and only tells how to read what is inside it
# A quote that is never closed takes the rest of its line, or of the file, so that the rest is read only once.
DOUBLE_QUOTED = r'"(?:[^"\\\n]++|\\(?s:.))*+"?'
SINGLE_QUOTED = r"'(?:[^'\\\n]++|\\(?s:.))*+'?"
LONG_DOUBLE_QUOTED = r'"(?:[^"\\]++|\\(?s:.))*+"?'
HASH_COMMENT = r"#[^\n]*"


def between(opening: str, closing: str) -> str:
    return rf"{opening}(?s:.*?)(?:{closing}|\Z)"


class Pattern(NamedTuple):
    kind: str
    regex: str  # from the end of the indentation, so ^ means column 0. Its one § is the name, and it has no groups.
    ending: Ending = by_layout
    inside: str = ""  # the kinds that it may stand right inside, or TOP; any, if empty
    name: str = ""  # a regex, if not the language's


class LinePatterns(Conventions):
    patterns: tuple[Pattern, ...]  # the first that matches counts
    # Regexes.
    name = r"[\w\x80-\xff]++"
    comments = HASH_COMMENT
    strings = f"{DOUBLE_QUOTED}|{SINGLE_QUOTED}"
    imports = NEVER  # how such a line starts
    decorators = NEVER  # a whole line
    continuation = ""  # how a line starts that goes on with a definition of its own indentation, like `end`
    separators = ""  # characters after which a definition may start in the middle of a line
    # For names that aren't on the first line of a pattern, or are not its §.
    other_guesses: tuple[tuple[int, str], ...] = ()
    reach = 1  # how many brackets may lie between a member and the start of its owner

    empty_functions_have_bodies = False

    def body_of(self, bare: BareText, found: Definition) -> int | None:
        """Where its signature ends, if not with its line."""
        if found.kind != "function":
            return None
        return min(bare.outside_brackets(r"[{;\n]", found.name[1], openers="("), found.span[1])

    def counts(self, bare: BareText, found: Definition, outer: Definition) -> bool:
        """For what a pattern can't see."""
        return True

    def structure(self, data: bytes) -> Structure:
        bare = BareText(data, self.comments, self.strings, self.continuation)
        decorators, imports = (
            [found.span(1) for found in compiled(rf"^[ \t]*+((?:{regex})[^\n]*)").finditer(bare.text)]
            for regex in (self.decorators, self.imports)
        )
        places = Places(list(self.definitions(bare)), bare.comments, decorators, imports)
        return Builder(Lines(data), self, places).build()

    def definitions(self, bare: BareText) -> Iterator[Definition]:
        text = bare.text
        around = [Definition((0, len(text) + 1), TOP)]
        for line in compiled(rf"(?:^|(?<=[\n{self.separators}]))[ \t]*+(?=\S)").finditer(text):
            start = line.end()
            while around[-1].span[1] <= start:
                around.pop()
            outer = around[-1]
            regex, patterns = _patterns_inside(self, outer.kind)
            head = regex.match(text, start, min(start + HEAD_BYTES, outer.span[1] + 1))
            if not head or not head.lastindex or len(around) > DEEPEST:
                continue
            pattern, name = patterns[head.lastindex - 1], head.span(head.lastindex)
            if pattern.inside and outer.kind != TOP and bare.depth(start) > bare.depth(outer.span[0]) + self.reach:
                continue  # a parameter, or a part of a value
            end = trimmed(text, start, min(pattern.ending(bare, start), outer.span[1], len(text)))
            found = Definition((start, max(end, name[1])), pattern.kind, name)
            if self.counts(bare, found, outer):
                around.append(found)
                if found.kind != BLOCK:
                    yield found._replace(body=self.body_of(bare, found))

    def extractor(self) -> Extractor:
        return in_one_pass(self.structure, times_faster=2)

    def guesses(self) -> tuple[tuple[int, str], ...]:
        """The patterns themselves, for a name that may be only a part of what they take for one."""
        start = rf"(?:[^\n§]*[{self.separators}])?[ \t]*+" if self.separators else r"[ \t]*+"
        name = r"(?:[^\s§(]*[^\w\s§(])?§(?:[^\w\s(][^\s(]*?)??"
        own = ((_strength(each), f"{start}(?m:{each.regex.replace('§', name)})") for each in self.patterns)
        return tuple(sorted((*own, *self.other_guesses), key=lambda guess: -guess[0]))


@cache
def _patterns_inside(language: LinePatterns, kind: str) -> tuple[re.Pattern[bytes], list[Pattern]]:
    """As one regex, which has a group for each."""
    patterns = [each for each in language.patterns if not each.inside or kind in each.inside.split()]
    regexes = (each.regex.replace("§", f"({each.name or language.name})") for each in patterns)
    return compiled("|".join(regexes) or NEVER), patterns


def _strength(pattern: Pattern) -> int:
    is_member = pattern.inside and TOP not in pattern.inside.split()
    if pattern.kind in ("field", "key", "test"):
        return MINOR
    if is_member and pattern.kind in VALUES:
        return LOOSE
    return VARIABLE if pattern.kind in VALUES else BODY


def in_any_case(symbol: Symbol, name: str) -> bool:
    return ends_with_name(symbol._replace(name=symbol.name.lower()), name.lower())
