"""The index may only rule out what can't match. The regex engine is the judge."""

import random

import pytest
import strategies
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import FUZZ
from warm_support import needs_linux

from rf.app.watcher import needs, signing
from rf.app.watcher.folding import HAS_NON_ASCII, fold
from rf.core.request import Query
from rf.match.pattern import compile_query, escape, fault_in
from rf.match.regex import engine_named

pytestmark = needs_linux


def index_of(texts):
    from rf.app.watcher.signatures import Index

    index = Index()
    return index, [index.add(number, text) for number, text in enumerate(texts)]


def need(regex, binary=False, **query):
    trees = compile_query(Query((regex,), **query), engine_named()).trees()
    return needs.any_of(needs.need_of(tree, str.isascii if binary else None) for tree in trees)


def holds(text, wanted):
    if isinstance(wanted, bytes):
        return wanted in text
    return {"all": all, "any": any}[wanted[0]](holds(text, each) for each in wanted[1])


@settings(max_examples=600 * FUZZ)
@given(strategies.regexes, st.sampled_from(["default", "insensitive"]), strategies.lines_of_text, st.booleans())
def test_a_text_that_matches_has_what_the_pattern_needs(regex, case, text, binary):
    # Letters on both sides make the strings long enough to count.
    regex = f"xyz(?:{regex})uvw"
    assume(not fault_in(Query((regex,), case=case), engine_named()))
    forms = compile_query(Query((regex,), case=case), engine_named()).forms.values()
    for line in (b"xyz%suvw" % part for part in parts_of(text)):
        folded = signing.folded(bytes(range(16)) + line if binary else line)
        if folded and any(form.regex.is_match(line) for form in forms):
            assert holds(folded.text, need(regex, binary, case=case))


def parts_of(text):
    characters = text.decode(errors="ignore")
    return {characters[at : at + size].encode() for at in range(len(characters) + 1) for size in range(4)}


def test_letters_that_the_engine_takes_for_one_are_folded_alike():
    letters = [char for char in map(chr, range(0x20000)) if char.lower() != char.upper() or "\u0100" < char < "\u0300"]
    everything = "".join(char for char in map(chr, range(0x20000)) if not "\ud800" <= char <= "\udfff").encode()
    for start in range(0, len(letters), 1500):
        regex = "[" + "".join(letters[start : start + 1500]) + "]"
        finder = compile_query(Query((regex,), case="insensitive"), engine_named()).exact
        matched = {fold(everything[a:b]) for a, b in finder.occurrences(everything, 0, len(everything))}
        assert matched == {fold(letter.encode()) for letter in letters[start : start + 1500]}


@pytest.mark.parametrize(
    ("regex", "expected"),
    [
        ("PM_RESUME", b"pmresume"),
        (r"\w+_suspend\(", b"suspend("),
        (r"pm[-_]?resume\s+now", b"pmresumenow"),
        ("alpha.*omega", ("all", (b"alpha", b"omega"))),
        ("alpha|omega", ("any", (b"alpha", b"omega"))),
        ("colou?r", ("any", (b"color", b"colour"))),
        ("Müller", ("any", tuple(("all", (HAS_NON_ASCII, each.encode())) for each in ("m\xfcller", "mu\u0308ller")))),
        ("\xf8", HAS_NON_ASCII),
        ("alpha|a", needs.NOTHING),
        (r"\d+", needs.NOTHING),
    ],
)
def test_what_a_pattern_needs(regex, expected):
    assert need(regex) == expected


def test_the_index_keeps_every_text_that_has_a_string_and_few_others():
    dice = random.Random(1)
    texts = [dice.randbytes(dice.choice([0, 2, 5, 50, 3000, 40_000])).hex().encode() for _ in range(400)]
    index, slots = index_of(texts)
    for number in range(0, len(texts), 3):  # their places are taken by others
        index.remove(slots[number])
        texts[number] = dice.randbytes(len(texts[number]) // 2).hex().encode()
        index.add(number, texts[number])
    for number, text in enumerate(texts):
        for string in (text[:4], text[-4:], text[-6:], text[32_760:32_776], text[-70:]):
            assert len(string) < 4 or number in index.holding(string)
    assert len(index.holding(need(escape("nothing like it")))) < 4
    assert len(index.holding(needs.NOTHING)) == len(texts)
