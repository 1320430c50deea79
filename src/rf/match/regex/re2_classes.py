"""The characters that a class holds in Rust's dialect, worked out as ranges from RE2's Unicode tables."""

import contextlib
import re
from array import array
from collections.abc import Iterator
from functools import cache
from typing import Any

import re2

from rf.match.regex.tree import CharSet, Named, PatternError, Range

Ranges = list[tuple[int, int]]
CHARACTERS: Ranges = [(0, 0xD7FF), (0xE000, 0x10FFFF)]
# What Rust's regex means by these, in RE2's spelling.
ALPHABETIC = r"\p{L}\p{Nl}\x{24b6}-\x{24e9}\x{1f130}-\x{1f149}\x{1f150}-\x{1f169}\x{1f170}-\x{1f189}"
SPACE = r"\t-\r \x{85}\x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}"
PERL = {"w": ALPHABETIC + r"\p{M}\p{Nd}\p{Pc}\x{200c}\x{200d}", "d": r"\p{Nd}", "s": SPACE}
PROPERTIES = {
    "letter": r"\p{L}",
    "uppercaseletter": r"\p{Lu}",
    "lowercaseletter": r"\p{Ll}",
    "casedletter": r"\p{Lu}\p{Ll}\p{Lt}",
    "lc": r"\p{Lu}\p{Ll}\p{Lt}",
    "decimalnumber": r"\p{Nd}",
    "digit": r"\p{Nd}",
    "punct": r"\p{P}",
    "control": r"\p{Cc}",
    "currencysymbol": r"\p{Sc}",
    "mark": r"\p{M}",
    "number": r"\p{N}",
    "punctuation": r"\p{P}",
    "symbol": r"\p{S}",
    "separator": r"\p{Z}",
    "ascii": r"\x00-\x7f",
    "whitespace": SPACE,
}


@cache
def ranges_of(members: CharSet, fold: bool, unicode: bool) -> Ranges:
    everything = CHARACTERS if unicode else [(0, 0xFF)]
    if isinstance(members, Named):
        return _asked_of_re2(f"(?{'i' if fold else ''}:[{PERL.get(members.kind) or _property(members.property)}])")
    if isinstance(members, Range):
        return both(_folded(members, unicode) if fold else [members], everything)
    parts = [ranges_of(member, fold, unicode) for member in members.members]
    match members.operator:
        case "^":
            return _less(everything, parts[0])
        case "&&":
            return both(*parts)
        case "--":
            return _less(*parts)
        case "~~":
            return _merged(_less(*parts) + _less(*parts[::-1]))
    return _merged([each for part in parts for each in part])


def _property(name: str) -> str:
    key, _, value = name.replace(":", "=").rpartition("=")
    loose = re.sub(r"[\s_-]", "", value).lower()
    spelled = PROPERTIES.get(loose) or "\\p{" + "_".join(word.capitalize() for word in re.split(r"[\s_-]", value)) + "}"
    with contextlib.suppress(re2.error):
        # RE2's \p{C} lacks the unassigned characters, and it has no other kinds of property.
        if key.lower() in ("", "sc", "script", "gc") and loose != "c" and re.fullmatch(r"[\w -]+", value):
            _compiled(f"[{spelled}]")
            return spelled
    raise PatternError(f"the RE2 engine has no Unicode class {name}")


def _folded(members: Range, unicode: bool) -> Ranges:
    low, high = members
    if unicode and high > 0x7F:
        return _asked_of_re2(f"(?i:[\\x{{{low:x}}}-\\x{{{high:x}}}])")
    letters = [chr(point) for point in range(low, min(high, 0x7F) + 1)]
    others = [char.swapcase() for char in letters]
    others += [other for other, same in (("\u212a", "kK"), ("\u017f", "sS")) if unicode and set(same) & set(letters)]
    return _merged([(low, high), *((ord(char), ord(char)) for char in others)])


def _compiled(source: str) -> Any:
    options = re2.Options()
    options.log_errors = False
    return re2.compile(source.encode(), options)


@cache
def _every_character() -> bytes:
    points = array("I")
    for low, high in CHARACTERS:
        points.extend(range(low, high + 1))
    return points.tobytes().decode("utf-32").encode()


@cache
def _asked_of_re2(one_character: str) -> Ranges:
    """The characters that RE2 has in a class, found by running it over all of them."""
    runs = (found.group().decode() for found in _compiled(f"{one_character}+").finditer(_every_character()))
    return both([(ord(run[0]), ord(run[-1])) for run in runs], CHARACTERS)


def _merged(ranges: Ranges) -> Ranges:
    result: Ranges = []
    for low, high in sorted(ranges):
        if result and low <= result[-1][1] + 1:
            low, high = result[-1][0], max(high, result.pop()[1])
        result.append((low, high))
    return result


def _less(ranges: Ranges, taken: Ranges) -> Ranges:
    edges = [-1, *(edge for each in taken for edge in each), 0x110000]
    return both(ranges, [(edges[at] + 1, edges[at + 1] - 1) for at in range(0, len(edges), 2)])


def both(one: Ranges, other: Ranges) -> Ranges:
    return [(max(a, c), min(b, d)) for a, b in one for c, d in other if max(a, c) <= min(b, d)]


def utf8_runs(low: int, high: int) -> Iterator[Ranges]:
    """Splits a range of characters until each part is one range of bytes at each position."""
    cuts = [last for last in (0x7F, 0x7FF, 0xFFFF) if low <= last < high]
    for mask in (0x3F, 0xFFF, 0x3FFFF) if high > 0x7F else ():
        if low | mask != high | mask:
            cuts += [low | mask] if low & mask else [(high & ~mask) - 1] if high & mask != mask else []
    if cuts:
        yield from utf8_runs(low, cuts[0])
        yield from utf8_runs(cuts[0] + 1, high)
    else:
        yield list(zip(chr(low).encode(), chr(high).encode(), strict=True))
