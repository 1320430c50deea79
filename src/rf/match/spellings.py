"""The ways in which text is written otherwise than it reads. The regexes are valid for rg and for Python alike."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rf.match.regex.parse import escape

SPACES = " \xa0"
FAMILIES = ("'\u2018\u2019", '"\u201c\u201d\u201e', SPACES)  # of characters that a reader takes for one another
ESCAPED_ASCII = "&<>'\" =/"  # what writers of HTML and JSON escape, though it is ASCII
RARE_RUN = 6  # plain characters that few files hold by chance

# What can stand inside a word and not be seen.
COLOUR_CODE = r"\x1b(?:\[[0-9;:]*[mK]|\(B)"
INVISIBLE = (r"\xad", r"[\u200b-\u200f]", r"[\u202a-\u202e\u2060-\u2069\ufeff]")
INVISIBLE_ESCAPES = ("&shy;", "&zwn?j;", "&#(?:173|820[345]|x(?:ad|AD|200[bB]));", r"\\u(?:00ad|00AD|200[bcdBCD])")


class Spelling(NamedTuple):
    regex: str
    kind: str  # as a message names it


FILLERS = (
    Spelling(COLOUR_CODE, "colour codes"),
    *(Spelling(regex, "invisible characters") for regex in INVISIBLE + INVISIBLE_ESCAPES),
)


def either(regexes: Iterable[str]) -> str:
    return f"(?:{'|'.join(regexes)})"


ANY_FILLER = either(each.regex for each in FILLERS)


def without_fillers(text: str) -> str:
    return re.sub(ANY_FILLER, "", text)


def has_other_spellings(char: str) -> bool:
    return char in ESCAPED_ASCII or not char.isascii()


def of_character(char: str, fold: bool) -> Iterator[Spelling]:
    """All but the character itself. With `fold`, those of its other case too."""
    if not has_other_spellings(char):
        return
    from html.entities import html5  # a large table, which few hints need

    for each in _alike(char, fold):
        point = ord(each)
        if each not in (char, char.swapcase()):
            yield Spelling(each, "other spaces" if each in SPACES else "other quotes")
        if each in "'\"/":
            yield Spelling(r"\\" + each, "escapes")
        units = each.encode("utf-16-be").hex(" ", 2).split()
        escapes = ["".join(rf"\\u{unit}" for unit in units), rf"\\u\{{0*{point:x}\}}", rf"\\u{point:08x}"]
        if point <= 0xFF:
            escapes.append(rf"\\x{point:02x}")
        yield from (Spelling(f"(?i:{regex})", "escapes") for regex in escapes)
        names = [f"&{name}" for name, text in html5.items() if text == each and name.endswith(";")]
        yield from (Spelling(regex, "entities") for regex in (*names, f"&#0*{point};", f"(?i:&#x0*{point:x};)"))


def as_read(text: str) -> str:
    """A regex for the text with any quotes and spaces."""
    return "".join(next((f"[{each}]" for each in FAMILIES if char in each), escape(char)) for char in text)


def plainly_read(regex: str) -> str:
    """Undoes the classes of `as_read`."""
    for family in FAMILIES:
        regex = regex.replace(f"[{family}]", family[0])
    return regex


def as_written(text: str) -> str:
    """A short regex that, in any case, finds at least every spelling of the text that has no fillers."""
    # The engine's vector search needs literals at the start, which "any entity" would deny it.
    rare = re.match(f"[^!-~]*[{ESCAPED_ASCII}]*(?=[\\w.-]{{{RARE_RUN}}})", text, re.ASCII)
    at = rare.end() if rare else 0
    start = escape(text[at])
    if has_other_spellings(text[at]):  # so of this character, only the last byte of each spelling is looked for
        alike = _alike(text[at], fold=True)
        start = either([*map(escape, alike), ";", r"\}", *sorted({f"{ord(char) % 16:x}" for char in alike})])
    return start + "".join(_roughly(char) if has_other_spellings(char) else escape(char) for char in text[at + 1 :])


def _roughly(char: str) -> str:
    forms = [*map(escape, _alike(char, fold=False)), "&[#0-9a-z]+;", r"\\[ux][0-9a-f{}]+"]
    if ord(char) > 0xFFFF:
        forms.append(r"\\ud[0-9a-f]+\\ud[0-9a-f]+")
    if char in "/" + FAMILIES[0] + FAMILIES[1]:
        forms.append(r"""\\["'/]""")
    return either(forms)


def _alike(char: str, fold: bool) -> str:
    """The characters that a reader would take for this one, itself first."""
    others = next((family for family in FAMILIES if char in family), "")
    if fold and len(char.swapcase()) == 1:
        others += char.swapcase()
    return "".join(dict.fromkeys(char + others))
