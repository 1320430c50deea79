"""The prefilter may only rule out what can't match. Brute force is the judge."""

import re

import strategies
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import FUZZ, call, filters

from rf.core.limits import READ_BYTES
from rf.core.request import Query
from rf.match.pattern import compile_query, fault_in
from rf.match.regex import engine_named
from rf.search.scanner import PIECE_BYTES

# Each is the same regex to Python and to rg, with a text that it matches.
SAMPLES = {
    "needle": "needle",
    r"\w+_suspend\(": "pm_suspend(",
    "alpha|omega_point": "omega_point",
    "Müller": "Müller",
    "k" * 300: "k" * 300,
    r"a\d": "a1",
}


@settings(max_examples=500 * FUZZ)
@given(strategies.regexes, st.sampled_from(["default", "insensitive"]), strategies.lines_of_text)
def test_a_text_that_any_form_of_the_pattern_matches_passes(regex, case, text):
    query = Query((regex,), case=case)
    assume(not fault_in(query, engine_named()))
    pattern = compile_query(query, engine_named())
    if any(form.regex.is_match(text) for form in pattern.forms.values()):
        assert pattern.prefilter().passes(text)
        assert not (pattern.prefilter().needs_non_ascii and text.isascii())


@settings(max_examples=80 * FUZZ)
@given(st.sampled_from(sorted(SAMPLES)), st.integers(0, 2), st.sampled_from([b"", b"\0"]), st.data())
def test_a_match_is_found_wherever_a_read_ends(tree, regex, reads, start, data):
    match = SAMPLES[regex].encode()
    overlap = compile_query(Query((regex,)), engine_named()).prefilter().overlap
    boundary = READ_BYTES + reads * (PIECE_BYTES - overlap)
    files = {}
    for name, text in {"whole": match, "spoilt": match[:1] + b"~" * (len(match) - 1)}.items():
        content = bytearray(start + b"-------\n" * 50_000)
        at = boundary - data.draw(st.integers(0, len(match)))
        content[at : at + len(match)] = text
        files[name] = bytes(content)
    tree.write(files)
    expected = {name for name, content in files.items() if re.search(regex, content.decode(), re.IGNORECASE)}
    assert set(filters(call("content", "-l", "-e", regex))) == expected == {"whole"}
