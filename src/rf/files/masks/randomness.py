"""Finds tokens that look random.

Two accounts of a token are compared by the bits that each needs: as characters drawn by chance from an alphabet, and
as an identifier made of words and numbers. A token is random if the first is shorter by a clear margin.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import log2

from rf.files.masks.mask import Span, compiled

# The bits that a letter of LETTERS takes after another, as hex digits. A blank is a word's start or end.
# Counted in the words of identifiers in Linux, CPython, Go and npm.
LETTERS = " abcdefghijklmnopqrstuvwxyz"
PAIR_BITS = {
    " ": "d45344456487545547434566899",
    "a": "574448759587354a5834366876a",
    "b": "43656477736926846755638895a",
    "c": "4385737745b457726756358a97b",
    "d": "14775287938957857755758887d",
    "e": "2574366697a955386633486858a",
    "f": "3476643782ba47736a4454a796a",
    "g": "1577736654ba664579446598a9a",
    "h": "3377627893a77674894646a6a68",
    "i": "65645555b8b9542368543a597c5",
    "j": "344662676486778387756386878",
    "k": "1567626674a9666667745686a98",
    "l": "34775278a3d7389378865589a4b",
    "m": "3357628893b8758439856598a9b",
    "n": "3484445394a767647974366aa8b",
    "o": "5664585696a754264c35545599b",
    "p": "3386637864d847834935459896d",
    "q": "256565678688657765546188867",
    "r": "33865276a3c775547754457776c",
    "s": "2585837754c6678559743597b59",
    "t": "2486727952da67857945659875b",
    "u": "55556456a5ca44274b3439ab8ab",
    "v": "3377716883aa6675797779899a9",
    "w": "3276647853b9674477356898788",
    "x": "2564645774b9767736663788579",
    "y": "17758699a6ab65474a545a98ab8",
    "z": "337871777499687588978896777",
}
WORD_BITS = 1.5  # to say that another word or number follows, and in which case
DIGIT_BITS = 4.3
# In bits, by the size of the alphabet. Few real identifiers reach it, and nearly all random tokens of 20 characters.
MARGINS = {26: 22, 36: 14, 52: 16, 62: 10, 64: 10}
SHORTEST = 16
SAMPLE = 256  # characters at each end of a very long run

RUN = rf"[A-Za-z0-9_+/-]{{{SHORTEST},}}={{0,2}}"
PART = r"[A-Za-z0-9]+"
WORD = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+"
HEX = r"(?:0[xX]|[gvu])?(?:[0-9a-f]+|[0-9A-F]+)(?:[uU]?[lL]{0,2}|n|_?[ui]\d+)"
HEX_TOKEN = rf"(?:(?<![A-Za-z0-9])|(?<=%3D))(?:[0-9a-f]{{{SHORTEST},}}|[0-9A-F]{{{SHORTEST},}})(?![A-Za-z0-9])"
# What stands before a checksum, a public key or embedded data.
PUBLIC_LABEL = (
    r"(?i)(?:(?:sha-?\d*|md5|blake\w+|checksum|digest|integrity|(?<!pass)(?<!word_)(?<!word)hash|etag|fingerprint"
    r"""|mappings|pub(?:lic)?[_-]?key|image/\w+)\\?["']?\s?[:=]\s?\\?["']?|\bh1:|base64,|(?:ssh-\w+|nistp\d+) )$"""
)
# Integrity hashes, the hashes of pnpm and Nix, and the symbols of C++ and Rust.
PUBLIC_START = r"(?:sha(?:1|224|256|384|512)|md5)-|\d+_[a-z2-7]{26}\b|/nix/store/|_+Z(?:N|St|T[VIS]|L?\d)|_RN[vC]"
ASSET_SUFFIX = r"(?:\.\w+)?\.(?:[cm]?js|css|map|wasm|png|jpe?g|gif|svg|webp|avif|ico|woff2?|ttf|[ao]|so|rlib)\b"


def has_long_run(text: str) -> bool:
    """Without one, it has neither a random token nor one in hex."""
    return compiled(RUN).search(text) is not None


def random_tokens(text: str, masked: Sequence[Span] = ()) -> list[Span]:
    """What lies within `masked`, which is in order, needn't be judged."""
    spans = []
    for run in compiled(RUN).finditer(text):
        before = bisect_right(masked, (run.start(), len(text)))
        if before and masked[before - 1][1] >= run.end():
            continue
        found = _random_at_both_ends(run[0]) or _random_stretch(run[0])
        if not found or _is_public(text, run):
            continue
        start, end = found
        if "/" in run[0][end:] or not _names_a_file_or_function(text, run):
            spans.append((run.start() + start, run.start() + end))
    return spans


def hex_tokens(text: str) -> list[Span]:
    """Only a name nearby can tell these from checksums."""
    return [
        token.span()
        for token in compiled(HEX_TOKEN).finditer(text)
        if not (token[0].isdigit() or _is_public(text, token) or _names_a_file_or_function(text, token))
    ]


def _names_a_file_or_function(text: str, run: re.Match[str]) -> bool:
    after = text[run.end() : run.end() + 24]
    return bool(re.match(ASSET_SUFFIX, after)) or after.startswith("(")


def _is_public(text: str, run: re.Match[str]) -> bool:
    return bool(
        re.match(PUBLIC_START, run[0])
        or re.search(PUBLIC_LABEL, text[max(0, run.start() - 24) : run.start()])
        or "abcdefghijklm" in run[0].lower()  # an alphabet
    )


def _random_at_both_ends(run: str) -> Span | None:
    """All between two random stretches is masked anyway, so the middle of a long run needn't be read."""
    if len(run) < 4 * SAMPLE:
        return None
    head, tail = _random_stretch(run[:SAMPLE]), _random_stretch(run[-SAMPLE:])
    return (head[0], len(run) - SAMPLE + tail[1]) if head and tail else None


def _random_stretch(run: str) -> Span | None:
    """A run may be a path or a prefixed key, so its parts are judged one by one, and together as base64."""
    parts = list(re.finditer(PART, run))
    found = [part.span() for part in parts if len(part[0]) >= SHORTEST and _is_random(part[0])]
    if len(parts) > 1:
        found += _as_base64(run, parts)
    if not found:
        return None
    # A token's ends may be too short to judge, so only plain words are left out of it.
    start, end = min(found)[0], max(end for _, end in found)
    words = [part for part in parts if _is_plain_word(part[0])]
    start = max((word.end() + 1 for word in words if word.end() < start), default=0)
    end = min((word.start() - 1 for word in words if word.start() > end), default=len(run))
    return (start, end) if end - start >= SHORTEST else None


def _as_base64(run: str, parts: list[re.Match[str]]) -> list[Span]:
    """The stretches of parts over which base64 builds up its lead."""
    found = []
    first, lead = 0, 0.0
    for index, part in enumerate(parts):
        if lead <= 0:
            first, lead = index, 0.0
        gain = _lead_as_base64(part[0])
        lead += gain
        start, end = parts[first].start(), part.end()
        if gain > 0 and lead >= MARGINS[64] and _is_jumbled(run[max(start, end - 64) : end]):
            found.append((start, end))
    return found


def _is_random(part: str) -> bool:
    if re.fullmatch(HEX, part) or len(set(part)) < 8:
        return False
    alphabet = 52 if _has_both_cases(part) else 26
    if not part.isalpha():
        alphabet += 10
    return _bits_as_words(part) - len(part) * log2(alphabet) >= MARGINS[alphabet]


def _lead_as_base64(part: str) -> float:
    if len(part) > 3 and re.fullmatch(HEX, part):
        return -len(part)
    return _bits_as_words(part) - 6 * len(part) - 4  # a separator is rarer in base64 than between words


def _is_plain_word(part: str) -> bool:
    return len(part) >= 3 and part.isalpha() and bool(re.fullmatch(WORD, part)) and _lead_as_base64(part) < 0


def _is_jumbled(text: str) -> bool:
    """Whether cases and digits take turns inside its parts, as they don't in abbreviations like mmUVD_LMI_JRBC."""
    turns = len(re.findall(WORD, text)) - len(re.findall(PART, text))
    return turns >= 4 and len(re.findall("[a-z]+", text)) >= 2 and _has_both_cases(text)


def _has_both_cases(text: str) -> bool:
    return text != text.lower() and text != text.upper()


def _bits_as_words(part: str) -> float:
    return sum(map(_word_bits, re.findall(WORD, part)))


@lru_cache(maxsize=4096)
def _word_bits(word: str) -> float:
    if word.isdigit():
        return 2 * WORD_BITS + DIGIT_BITS * len(word)
    pairs = pairwise(f" {word.lower()} ")
    return WORD_BITS + sum(int(PAIR_BITS[first][LETTERS.index(second)], 16) for first, second in pairs)
