"""The ways to decode a text that rg doesn't try: when each applies, and which of its matches are true."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from rf.core.findings import Span
from rf.files.formats import code_pages, encodings, utf16_runs
from rf.files.formats.sample import Sample
from rf.files.formats.shapes import Test
from rf.files.formats.streams import line_bounds

REPLACEMENT = "\ufffd".encode()
LIKELY_PAGES = 4
LIKELY_SHARE = 0.7  # of the detector's confidence in its first choice


class Sought(NamedTuple):
    """What the choice of encodings needs to know of the search."""

    given: str  # the caller's -E
    foreign: frozenset[str]  # the pattern's characters beyond ASCII
    has_classes: bool  # that can match such characters
    has_bytes: bool
    # For a codec: a test that any bytes pass which hold a match in it. None if the pattern has no telling literal.
    spelled: Callable[[str], Test] | None
    in_any_code_page: Test  # the same for all code pages at once, though more passes
    in_utf16: Test  # the same for UTF-16 in either order
    overlap: int  # for running those tests on pieces


class Decoding(NamedTuple):
    encodings: Callable[[Sample, Sought], Iterable[str]]  # none where it doesn't apply
    accepts: Callable[[bytes, Span], bool] | None = None  # tells a true match from an accident of decoding
    ignores_nuls: bool = False  # they belong to another encoding, so they don't make the file binary
    within: Literal["", "text", "binary"] = ""  # what lies around the encoded runs
    # Picks one of the encodings that match, or none. Without this, the first is taken.
    choose: Callable[[Sample, Sought, list[str]], str | None] | None = None


def _has_utf16_mark(sample: Sample) -> bool:
    return sample.head[:2] in encodings.UTF16_MARKS


def _holds_utf16(sample: Sample, sought: Sought) -> bool:
    return sample.has_nul and bool(sample.passing({sought.in_utf16}, sought.overlap))


def utf16_after_text(sample: Sample, sought: Sought) -> list[str]:
    return [sample.appended] if sample.appended and _holds_utf16(sample, sought) else []


def wide(sample: Sample, sought: Sought) -> list[str]:
    # rg decodes a file with a UTF-16 mark by itself, unless told not to.
    is_marked = encodings.UTF16_MARKS.get(sample.head[:2]) == sample.wide
    rg_decodes = sought.given != "none" if is_marked else sought.given == sample.wide
    return [sample.wide] if sample.wide and not rg_decodes else []


def text_after_utf16(sample: Sample, sought: Sought) -> list[str]:
    return ["none"] if _has_utf16_mark(sample) and sought.given != "none" else []


def marked_as_bytes(sample: Sample, sought: Sought) -> list[str]:
    is_marked = _has_utf16_mark(sample) or sample.head.startswith(encodings.UTF8_MARK)
    return ["none"] if is_marked and sought.has_bytes and sought.given != "none" else []


def garbled_by_the_caller(sample: Sample, sought: Sought) -> list[str]:
    return ["none"] if sought.given not in ("", "none") and not sample.wide else []


def legacy(sample: Sample, sought: Sought) -> list[str]:
    if sought.foreign and sample.is_iso_2022_jp:
        names = [code_pages.ISO_2022_JP]
    elif not (sought.foreign or sought.has_classes) or not sample.is_legacy:
        names = []
    elif not sought.foreign:
        names = _likely(sample, code_pages.NAMES)[:LIKELY_PAGES]
        names += [] if code_pages.DEFAULT in names else [code_pages.DEFAULT]
    elif sought.spelled:
        spelling = code_pages.that_spell(sought.foreign)
        may_match = sample.passing({sought.in_any_code_page}, sought.overlap)
        tests = {name: sought.spelled(code_pages.codec_of(name)) for name in spelling if may_match}
        passed = sample.passing(set(tests.values()), sought.overlap)
        names = [name for name in spelling if tests.get(name) in passed or name == encodings.VIETNAMESE]
    else:
        names = [name for name in code_pages.that_spell(sought.foreign) if name not in code_pages.RARE]
    return [name for name in names if name != sought.given]


def _likely(sample: Sample, names: Iterable[str]) -> list[str]:
    scores = code_pages.scores(sample.legacy_lines)
    top = max(scores.values(), default=0)
    return [name for name, score in scores.items() if name in names and score >= top * LIKELY_SHARE]


def choose_legacy(sample: Sample, sought: Sought, matching: list[str]) -> str | None:
    """A literal that matches is evidence enough. A class of letters matches any bytes in some code page."""
    if set(matching).isdisjoint(code_pages.NAMES):
        return matching[0]
    if (
        code_pages.DEFAULT in matching
        and sought.foreign
        and code_pages.adds_little(sample.legacy_lines, sought.foreign)
    ):
        return code_pages.DEFAULT
    kept = matching if sought.spelled else [code_pages.DEFAULT, *_likely(sample, matching)]
    names = [name for name in code_pages.NAMES if name in kept and name in matching]
    return code_pages.best(sample.legacy_lines, names) if names else None


def utf16_in_binary(sample: Sample, sought: Sought) -> tuple[str, ...]:
    return utf16_runs.CODECS if not _has_utf16_mark(sample) and _holds_utf16(sample, sought) else ()


def is_clean(data: bytes, span: Span) -> bool:
    """A line that doesn't decode is in some other code page, and decoders differ in how they go on after it."""
    start, end = line_bounds(data, *span)
    return REPLACEMENT not in data[start:end].removesuffix(REPLACEMENT)


def is_appended(data: bytes, span: Span) -> bool:
    """Whether the match is in a run of plain text, and not in the bytes that happen to spell UTF-16 characters."""
    start = max(data.rfind(b"\0", 0, span[0]), data.rfind(b"\n", 0, span[0]), 1) + 1
    run = data[start : span[1]] + data[span[1] : span[1] + 256].partition(b"\0")[0].partition(b"\n")[0]
    return span[1] > span[0] >= 2 and len(run) >= 3 and 0 not in run and encodings.is_utf8(run)


# In the order in which they are tried.
DECODINGS = (
    Decoding(utf16_after_text, within="text"),
    Decoding(wide),
    Decoding(text_after_utf16, is_appended, ignores_nuls=True),
    Decoding(marked_as_bytes, ignores_nuls=True),
    Decoding(garbled_by_the_caller),
    Decoding(legacy, is_clean, choose=choose_legacy),
    Decoding(utf16_in_binary, within="binary"),
)
