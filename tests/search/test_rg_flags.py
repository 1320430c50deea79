"""-v, -P, lists of words and the flags of scope, with ripgrep as the judge."""

import gzip
import json
import os
import random
import shlex
import string
import subprocess
import zipfile
from pathlib import Path

import pytest
import strategies
from hypothesis import assume, given, reject, settings
from hypothesis import strategies as st
from support import FUZZ, call, error, filters, paths_in, rg, shell, texts, warnings

from rf.core.findings import EXACT
from rf.core.request import Query
from rf.match import pcre_syntax
from rf.match.regex import engine_named
from rf.match.regex.tree import PatternError
from rf.search.matchers import matcher_for

pytestmark = pytest.mark.usefixtures("ripgrep")
contents = st.lists(strategies.lines_of_text, min_size=4, max_size=4)


def defaults(envelope):
    return [row for row in envelope["data"] if row["surfaced_by"] == "default"]


def assert_lines_are_rgs(tree, texts, *args):
    tree.clear().write({f"f{number}": text for number, text in enumerate(texts)})
    done = subprocess.run(["rg", "--no-config", "--json", *args, "."], capture_output=True)
    if done.returncode == 2:
        reject()
    theirs = set()
    for event in map(json.loads, done.stdout.splitlines()):
        if event["type"] == "match":
            data = event["data"]
            spanned = data["lines"].get("text", "").removesuffix("\n").count("\n")
            theirs |= {(data["path"]["text"][2:], data["line_number"] + at) for at in range(spanned + 1)}
    rows = defaults(call("content", "--all", "-j1", *args))
    assert {(row["file"], match["line"]) for row in rows for match in row["matches"]} == theirs
    assert sum(row["count"] for row in defaults(call("content", "-c", "-j1", *args))) == len(theirs)


@settings(max_examples=60 * FUZZ)
@given(strategies.regexes, strategies.some("-i", "-w", "-x"), contents)
def test_inverted_lines_are_rgs(tree, pattern, flags, texts):
    assume(rg("-l", "-e", pattern, os.devnull) is not None)
    assert_lines_are_rgs(tree, texts, "-v", *flags, "-e", pattern)
    without = ["--files-without-match", *flags, "-e", pattern]
    assert set(filters(call("content", *without))) == rg(*without)


def test_under_multiline_every_line_of_a_match_is_left_out(tree):
    assert_lines_are_rgs(tree, ["x\na\nb\ny\na\nc\n", "a\nb"], "-vU", r"a\nb")


def test_a_negated_search_recovers_only_ignored_and_hidden_files_and_gets_no_hints(tree):
    tree.write(
        {".ignore": "ignored\n# maxRetry", "ignored": "x\n", "binary": "\0\nx\n", "empty": "", "a.py": "maxRetry"}
    )
    inverted = call("content", "-v", "maxRetry")
    assert filters(inverted) == {".ignore": ["hidden"], "ignored": ["ignore"]}
    assert {match["column"] for row in inverted["data"] for match in row["matches"]} == {1}
    without = call("content", "--files-without-match", "maxRetry")
    assert filters(without) == {"empty": [], "ignored": ["ignore"]}
    for envelope in (inverted, without):
        shown = set().union(*(paths_in(shell(command)) for command in envelope["commands"]))
        assert shown == set(filters(envelope))
    assert call("content", "-v", "maxRetry", "-t", "py")["warnings"] == []
    for flags in (["-v"], ["-a"], ["binary", "a.py"]):
        args = ["--files-without-match", "maxRetry", *flags]
        assert {row["file"] for row in defaults(call("content", *args))} == rg(*args)


PIECES = r"""a b ab abc é \x{e9} . \w \s \b ^ $ \A \z \h \K [ab] [^a] []|] [[:alpha:]] \| \Qa|\E (?i) (?x) \1 a{2} b{,2}
    c{0} a* b+ c? a*+ { | (a|b) (?:abc)? (?=b) (?!b) (?<=a) (?<!a) (?!abc) (?=.*abc) (?!\s) (?<!\s) (?>a|ab)
    (*ACCEPT)"""
pcre_patterns = st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=5).map("".join)
pcre_texts = st.lists(st.sampled_from([*"abcAB é|{\n\n", "abc", "\r\n"]), max_size=14).map("".join)


@settings(max_examples=40 * FUZZ)
@given(
    pcre_patterns, strategies.some("-i", "-S", "-w", "-x", "-v", "--crlf"), st.lists(pcre_texts, min_size=6, max_size=6)
)
def test_pcre_lines_are_rgs(tree, pattern, flags, texts):
    assert_lines_are_rgs(tree, texts, "-P", *flags, "-e", pattern)


@settings(max_examples=500 * FUZZ)
@given(pcre_patterns, st.lists(pcre_texts, min_size=8, max_size=8))
def test_a_line_that_a_pcre_pattern_matches_holds_one_of_its_needles(pattern, texts):
    try:
        finder = matcher_for(Query((pattern,), pcre=True), engine_named()).finders("")[EXACT]
    except PatternError:
        assume(False)
    for line in "".join(texts).split("\n"):
        if finder.needles and finder.regex.search(line.encode()):
            assert any(needle.lower() in line.lower() for needle in finder.needles)


def test_a_negated_search_takes_an_archive_for_a_binary_file(tree):
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("member", "x\n")
    tree.write({"a.gz": gzip.compress(b"x\n"), "wide": "x y z\n".encode("utf-16-le")})
    for flag in ("-v", "--files-without-match"):
        envelope = call("content", flag, "needle")
        assert (envelope["data"], envelope["warnings"]) == ([], [])
        assert filters(call("content", flag, "-z", "needle")) == {"a.gz": []}


def test_needles_are_found_beside_and_inside_look_arounds():
    assert pcre_syntax.needles(r"(?<=version=)\d+(?!-snapshot)") == {"version="}
    assert pcre_syntax.needles(r"^(?!.*password)(foo|bars?)\1") == {"foo", "bar"}


def test_pcre_recovers_as_any_search_does(tree):
    tree.write({".a": "k=clé\n", "dos": "k=clé\r\n", "nfd": "k=cle\u0301\n", "bad": b"\xff k=cl\xc3\xa9\n"})
    tree.write({"wide": "k=clé\n".encode("utf-16-le"), "two": "k=\nclé\n"})
    envelope = call("content", "-oP", "(?<=k=)clé$")
    expected = {".a": ["hidden"], "dos": ["crlf"], "nfd": ["normalization"], "bad": [], "wide": ["encoding"]}
    assert filters(envelope) == expected
    assert set().union(*(paths_in(shell(command)) for command in envelope["commands"])) == set(expected)
    assert texts(call("content", "-PU", r"(?<=k=\n)clé", "two")) == ["clé"]


def test_a_line_too_long_for_the_stack_of_the_jit_is_matched(tree):
    tree.write({"a": "ab" * 20_000 + "c\n"})
    assert list(filters(call("content", "-P", "^(a|b)*c"))) == ["a"]


def test_backtracking_ends_in_an_incomplete_answer(tree):
    tree.write({"a": "a" * 60 + "!\n"})
    assert "gave up" in warnings(call("content", "-P", r"^(\w+\s?)*$"))["UNREADABLE"]["msg"]
    tree.write({"a": "first\n" + "a" * 60 + "!\nlast\n"})
    envelope = call("content", "-P", r"^(\w+\s?)*$")
    assert (texts(envelope), list(warnings(envelope))) == (["first"], ["UNREADABLE"])
    tree.write({"a": ("a" * 20 + "!\n") * 20_000})
    assert "TIMEOUT" in warnings(call("content", "-P", r"^(\w+\s?)*$", "--timeout", "0.2"))


def test_the_time_limit_holds_while_compiling(tree):
    tree.write({"a": "a", "../patterns": "".join(rf"(?i)[\pL--{n}]{{0}}" + "\n" for n in range(99_000))})
    assert "TIMEOUT" in warnings(call("content", "-f", "../patterns", "--timeout", "0.2"))


def random_words(count):
    chance = random.Random(count)
    return ["".join(chance.choices(string.ascii_lowercase, k=12)) for _ in range(count)]


def test_ten_thousand_words_are_searched_and_far_more_are_refused(tree):
    words = random_words(10_000)
    tree.write({"../words": "\n".join(words), "a": f"x {words[77]} y\n", ".b": words[-1], "c": words[5].upper()})
    envelope = call("content", "-F", "-f", "../words")
    assert (filters(envelope), warnings(envelope)["MISSED_CASE"]["files"]) == ({"a": [], ".b": ["hidden"]}, ["c"])
    tree.write({"../words": "\n".join(map(str, range(100_001)))})
    assert "100,000" in error("content", "-F", "-f", "../words")["message"]


def test_a_long_pattern_that_does_not_compile_is_refused(tree):
    assert "unclosed group" in error("content", "(" + "a" * 2000)["message"]


letters = st.sampled_from([*"abkABé", "É", "\u212a", "ß", "ẞ", "-"])
words = st.lists(letters, min_size=1, max_size=3).map("".join)
word_texts = st.lists(letters | st.sampled_from([" ", "\n", "\r\n", " " * 250]), max_size=30).map("".join)


@settings(max_examples=100 * FUZZ)
@given(st.lists(words, min_size=1, max_size=6), strategies.some("-i", "-S", "-w", "-x"), word_texts)
def test_a_list_of_words_finds_what_rg_finds(tree, words, flags, text):
    tree.write({"a": text, "../words": "\n".join(words + [f"z{number}" for number in range(70)])})
    args = ["-o", "-F", "-f", "../words", *flags, "a"]
    theirs = subprocess.run(["rg", "--no-config", *args], capture_output=True).stdout.decode().split()
    assert texts({"data": defaults(call("content", "--all", *args))}) == theirs


SCOPE_FLAGS = (
    *(f"--no-ignore-{kind}" for kind in ("dot", "exclude", "files", "global", "parent", "vcs")),
    *("--no-require-git", "--ignore-file EXTRA", "--ignore-file EXTRA", "--ignore-file-case-insensitive"),
    *("-u", "--no-ignore", "--ignore", "--ignore-vcs", "--ignore-dot", "--hidden", "--no-hidden"),
    *("--type-add mine:*.log -t mine", "--type-add mine:include:c,py -T mine", "--glob-case-insensitive -g !*.C"),
    "--type-clear c --type-add c:a* -t c",
)


@settings(max_examples=100 * FUZZ)
@given(
    strategies.trees(),
    st.lists(st.sampled_from(SCOPE_FLAGS), min_size=1, max_size=3),
    strategies.ignore_files,
    strategies.ignore_files,
    st.data(),
)
def test_the_scope_is_rgs(tree, files, chosen, global_rules, extra_rules, data):
    tree.clear().write(files | {"../extra": extra_rules, str(Path.home() / ".config/git/ignore"): global_rules})
    os.chdir(data.draw(st.sampled_from(sorted({".", *(str(Path(p).parent) for p in files if ".git" not in p)}))))
    flags = " ".join(chosen).replace("EXTRA", str(tree.root.parent / "extra")).split()
    envelope = call("content", "--all", *flags, "needle")
    listed = {path for path in rg("-l", *flags, "needle", ".") if ".git" not in path.split("/")[:-1]}
    assert {row["file"] for row in defaults(envelope)} == listed
    assert set(filters(envelope)) - listed <= set().union(*(paths_in(shell(each)) for each in envelope["commands"]))


@pytest.mark.parametrize("words", ["--type-add a", "--type-add a:include:nope", "--type-add a:[", "--ignore-file ."])
def test_a_malformed_scope_is_refused(tree, words):
    assert error("content", "x", *words.split())["code"] == "INVALID_INPUT"


@pytest.mark.parametrize("flags", [["-o", "-I"], ["--count-matches", "-H"], ["--vimgrep"]])
def test_a_match_that_drops_its_start_is_not_lost(tree, flags):
    tree.write({"a": "k=a k=b\nk=c\n"})
    words = ["-P", *flags, r"k=\K\w", "a"]
    assert shell(shlex.join(["rf", "content", *words])) == shell(shlex.join(["rg", "--no-config", *words]))
    assert texts(call("content", "-oP", r"k=\K\w")) == ["a", "b", "c"]


@pytest.mark.parametrize("pattern", [r"foo\n(?=bar)", "foo\nbar", r"foo\n+[^\n]ar"])
def test_a_line_break_for_pcre_meets_cr_lf(tree, pattern):
    tree.write({"a": "foo\r\nbar\r\n"})
    envelope = call("content", "-UP", pattern)
    assert filters(envelope) == {"a": ["crlf"]} and paths_in(shell(envelope["commands"][0])) == {"a"}
