"""The code pages in common use, and asking chardet which of them a text is in."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from unicodedata import normalize

from rf.files.formats import encodings

DEFAULT = "windows-1252"  # it decodes any bytes
# The commoner first: of those that read a text alike, the first is named.
NAMES = (
    DEFAULT,
    *"windows-1251 shift_jis gbk big5 euc-kr euc-jp koi8-r koi8-u ibm866 windows-1250 iso-8859-2 iso-8859-15".split(),
    *"windows-1253 windows-1254 windows-1255 windows-1256 windows-1257 windows-1258 windows-874".split(),
    *"iso-8859-5 iso-8859-6 iso-8859-7 iso-8859-8 iso-8859-13 iso-8859-4 iso-8859-16 iso-8859-3".split(),
    *"macintosh x-mac-cyrillic".split(),
    *"cp437 cp850 cp852 cp855 cp737 cp775 cp857 cp862 mac-latin2 johab".split(),
)
# Tried for a literal that none of those matches. The first has the wave dash where Windows has a tilde.
RARE = tuple(
    "shift_jis_2004 iso-8859-10 iso-8859-14 cp860 cp861 cp863 cp865 cp869 cp1125 mac-greek mac-turkish".split()
)
UNKNOWN_TO_RG = tuple(name for name in NAMES + RARE if name.startswith(("cp", "mac-", "johab", "shift_jis_")))
ISO_2022_JP = "iso-2022-jp"  # it is all ASCII bytes, and is told by the escape that begins its kanji
KANJI_ESCAPE = b"\x1b$B"
SAMPLE_BYTES = 8192
NEAR_TIE = 0.9  # of the detector's confidence in its first choice
FEW_BYTES = 3


def codec_of(name: str) -> str:
    return encodings.CODECS.get(name, name)


@cache
def that_spell(characters: frozenset[str]) -> tuple[str, ...]:
    """Those that can spell one of these characters, in either case or accent form."""
    text = "".join(characters)
    composed = "".join(normalize("NFC", base + char) for char in characters for base in "aenиか")
    foreign = "".join(char for char in text + text.swapcase() + composed if char not in "aenиか" or char in characters)
    spelled = {encodings.VIETNAMESE: normalize("NFD", foreign).translate(dict.fromkeys(range(128))) + foreign}
    return tuple(name for name in NAMES + RARE if spelled.get(name, foreign).encode(codec_of(name), "ignore"))


def sample_of(blocks: Iterable[bytes]) -> bytes:
    """The first lines that aren't UTF-8. Code and markup around them would only mislead the detector."""
    sample = bytearray()
    for block in blocks:
        if encodings.is_utf8(block + b"\n"):
            continue
        for line in block.splitlines():
            if not encodings.is_utf8(line + b"\n"):
                sample += _without_long_ascii(line) + b"\n"
                if len(sample) >= SAMPLE_BYTES:
                    return bytes(sample[:SAMPLE_BYTES])
    return bytes(sample)


def _without_long_ascii(line: bytes) -> bytes:
    return re.sub(rb"(?<![\0-\x7f])([\0-\x7f]{80})[\0-\x7f]+([\0-\x7f]{80})", rb"\1\2", line)


def _is_damaged_utf8(sample: bytes) -> bool:
    """Whether it has more good characters beyond ASCII than bad bytes, by more than a code page has by chance."""
    text = sample.decode(errors="replace")
    bad = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - bad >= 2 * bad


def is_iso_2022_jp(data: bytes) -> bool:
    return KANJI_ESCAPE in data and data.isascii() and 0 not in data


def to_show(data: bytes) -> str | None:
    """The code page of those lines of a text that aren't UTF-8."""
    if is_iso_2022_jp(data):
        return ISO_2022_JP
    sample = sample_of([data])
    return best(sample) if sample and encodings.is_text(data) and not _is_damaged_utf8(sample) else None


def adds_little(sample: bytes, known: frozenset[str]) -> bool:
    """Whether, read as Western text, it has no more than a letter or two besides these, too few for the detector."""
    others = [char for char in encodings.decoder(DEFAULT).decode(sample) if not char.isascii() and char not in known]
    return len(others) < FEW_BYTES and all(map(str.isalpha, others))


def scores(sample: bytes, names: Sequence[str] = NAMES) -> dict[str, float]:
    """The detector's confidence in each that it finds possible, the best first."""
    import chardet  # slow to load, and few searches need it
    from chardet.registry import lookup_encoding

    known_as = {str(lookup_encoding(codec_of(name))): name for name in names}
    guesses = chardet.detect_all(
        sample,
        ignore_threshold=True,
        prefer_superset=False,
        compat_names=False,
        include_encodings=list(known_as),
        no_match_encoding=next(iter(known_as)),
    )
    return {known_as[each["encoding"]]: each["confidence"] for each in guesses if each["encoding"] in known_as}


def best(sample: bytes, names: Sequence[str] = NAMES) -> str:
    """The detector is slow to load, so it is asked only if the choice matters."""
    texts = {name: encodings.decoder(name).decode(sample) for name in names}
    if len(set(texts.values())) == 1:
        return names[0]
    # A name or a copyright sign is too little to go by, and such a file is nearly always Western.
    runs = re.findall(rb"[\x80-\xff]+", sample)
    if DEFAULT in names and len(runs) <= FEW_BYTES and all(len(run) == 1 for run in runs):
        return DEFAULT
    scored = scores(sample, names)
    winner, top = next(iter(scored.items()), (names[0], 0))
    if DEFAULT in scored and scored[DEFAULT] >= top * NEAR_TIE:
        return DEFAULT
    return next(name for name in names if texts[name] == texts[winner])
