"""The parsers that rf wrote, fed with noise. Each may refuse its input, and only in its own way."""

import contextlib
import io

from hypothesis import given, settings
from hypothesis import strategies as st
from support import FUZZ

from rf.core.request import Query
from rf.files.git import repository as git
from rf.files.walk.ignore import IgnoreFile
from rf.match.globs import GlobError, GlobSet, read_glob
from rf.match.pattern import compile_query
from rf.match.regex import engine_named
from rf.match.regex.tree import PatternError
from rf.output import cursor
from rf.search.hints.repairs import repairs

thorough = settings(max_examples=300 * FUZZ)


def noise(*pieces):
    return st.lists(st.sampled_from(pieces) | st.binary(max_size=2), max_size=14).map(b"".join)


@thorough
@given(
    noise(
        *(bytes([byte]) for byte in b"*?[]{},!^-/\\# \t\r\n\0a"), b"**", b"\xef\xbb\xbf", "é\U000f0000\u2028".encode()
    )
)
def test_any_bytes_are_an_ignore_file(content):
    rule = IgnoreFile(content, ".ignore", False, engine_named()).rule_for("a/a", "a", True)
    assert rule is None or rule.text.encode() in content.split(b"\n")[rule.line - 1]


@thorough
@given(st.text(min_size=1).filter(lambda name: not set(name) & set("/\0")))
def test_a_glob_with_every_character_escaped_matches_that_name(name):
    with contextlib.suppress(GlobError):  # rg trims white space from the end, which leaves a backslash there
        assert (
            GlobSet([read_glob("".join(f"\\{char}" for char in name))], engine_named()).last_match(name, name, False)
            == 0
        )


@thorough
@given(st.text(r"0123456789abcdef.٣-") | st.text(), st.integers(0, 10**11))
def test_only_the_cursor_that_was_written_is_read(text, offset):
    place = cursor.Place(offset, offset // 7, offset % 2 == 0, "0" * 16)
    assert cursor.read("id", text) is None
    assert cursor.read("id", cursor.write("id", place)) == place


@thorough
@given(
    noise(
        b"\0",
        b"\n",
        b" ",
        b":",
        b":100644 100644 a b M\0",
        b"path\0",
        b"t1 t2\n",
        b"id blob 3\n",
        b"id missing\n",
        b"commit ",
        b"9",
    )
)
def test_any_output_of_git_is_parsed_or_refused(output):
    with contextlib.suppress(git.GitError):
        assert all(change.step >= 0 and change.path in output for change in git.parse_changes(io.BytesIO(output)))
    with contextlib.suppress(git.GitError):
        assert all(file is None or len(file.read()) == size for size, file in git.parse_blobs(io.BytesIO(output), 0))
    with contextlib.suppress(git.GitError):
        assert all(commit.time >= 0 for commit in git.parse_commits(output.decode(errors="replace").splitlines()))


@given(st.lists(st.binary(min_size=1).filter(lambda path: b"\0" not in path), max_size=3))
def test_a_path_in_gits_output_can_hold_any_byte(paths):
    output = b"t0 t1\nt1 t2\n" + b"".join(b":000000 100644 0 id A\0" + path + b"\0" for path in paths) + b"t2 t3\n"
    assert list(git.parse_changes(io.BytesIO(output))) == [(1, path, b"id", None) for path in paths]


@thorough
@given(st.text(r"aé1²()[]{}|*+?^$\.-,:<>#&~ PpxuiRU;" + "\n\u0301", max_size=10), st.booleans(), st.booleans())
def test_any_text_is_a_pattern_or_a_pattern_error(text, fixed, multiline):
    query = Query((text,), fixed=fixed, multiline=multiline)
    try:
        pattern = compile_query(query, engine_named())
    except PatternError:
        assert not fixed or "\n" in text
    else:
        assert not fixed or not text or pattern.exact.find(text.encode()) == (0, len(text.encode()))
        assert all(repair.query != query for repair in repairs(query))
