"""What must hold in every language, shown on the files in `samples`.

Beside each sample, NAME.outline lists its symbols as "name kind first-last". A sample may hold three markers: HIT
inside its last symbol, NOTE in a comment, and dep in an import.
"""

import random
import re
from pathlib import Path

import pytest

from rf.symbols.code import Code
from rf.symbols.guesses import candidates
from rf.symbols.languages import LANGUAGES, language_of
from rf.symbols.symbol import Label

FOLDER = Path(__file__).parent / "samples"
SAMPLES = sorted(path.with_suffix("") for path in FOLDER.glob("*.outline"))
each_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
AS_SAVED = {
    "clean": lambda data: data,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "no last newline": lambda data: data.removesuffix(b"\n"),
}


def read(sample, data=None):
    text = sample.read_bytes()
    return Code(text if data is None else data, language_of(sample.name, text))


def label_of(marker, code):
    return code.label(*re.search(rb"\b%s\b" % marker, code.data).span())


def test_every_language_has_a_sample():
    assert {language_of(path.name, path.read_bytes()).name for path in SAMPLES} == {each.name for each in LANGUAGES}


@each_sample
@pytest.mark.parametrize("saved", AS_SAVED)
def test_the_outline_is_as_expected(sample, saved):
    outline = read(sample, AS_SAVED[saved](sample.read_bytes())).outline()
    expected = Path(f"{sample}.outline").read_text().splitlines()
    assert [f"{each.name} {each.kind} {each.line}-{each.end_line}" for each in outline] == expected


@each_sample
@pytest.mark.parametrize("saved", AS_SAVED)
def test_matches_have_their_symbols_and_roles(sample, saved):
    data = AS_SAVED[saved](sample.read_bytes())
    outline = read(sample, data).outline()
    for symbol in outline:
        around = read(sample, data).symbol_at(symbol.name_line)
        assert around in outline and around.line <= symbol.name_line <= around.end_line
    if b"HIT" in data:
        assert label_of(b"HIT", read(sample, data)) == Label(outline[-1], None)
        assert read(sample, data).symbol_at(data[: data.index(b"HIT")].count(b"\n") + 1) == outline[-1]
    for marker, role in ((b"NOTE", "comment"), (b"dep", "import")):
        if re.search(rb"\b%s\b" % marker, data):
            assert label_of(marker, read(sample, data)).role == role


@each_sample
def test_every_definition_is_found_by_name_and_is_guessed_from_its_line(sample):
    code = read(sample)
    for symbol in code.outline():
        assert symbol in read(sample).definitions(symbol.name)
        bare = symbol.name.rpartition(".")[2]
        if code.language.guesses:
            offsets = [offset for _, offset in candidates(code.data, code.language, bare)]
            assert Label(symbol, "definition") in [read(sample).label(at, at + len(bare)) for at in offsets]


@each_sample
def test_damaged_code_gives_symbols_that_lie_in_the_file(sample):
    dice = random.Random(sample.name)
    noise = [b"{", b"}", b"(", b'"', b"'", b"`", b"/*", b"\n\n", b"\0", b"\xff", b"\r", b"#", b"\\", b"", b"\n# "]
    for _ in range(40):
        data = bytearray(sample.read_bytes())
        for _ in range(dice.randint(1, 6)):
            at = dice.randrange(len(data))
            data[at : at + dice.randrange(8)] = dice.choice(noise)
        code = read(sample, bytes(data))
        labelled = [code.label(at, at + 3).symbol for at in range(0, len(data), 11)]
        for symbol in filter(None, labelled + code.outline()):
            assert 1 <= symbol.line <= symbol.name_line <= symbol.end_line <= data.count(b"\n") + 1
