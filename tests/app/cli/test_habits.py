"""rg's and grep's command lines, as they are typed."""

import json
import os
import subprocess

import pytest
from support import RF, VERBS, call, error, filters, follow, paths_in, rg, run, shell, texts, warnings

from rf.app.cli import refusals
from rf.core import flags, habits
from rf.verbs.request.types import TYPE_GUESSES


def request_id(*args):
    return call("content", *args)["meta"]["request_id"]


def test_every_flag_of_rg_is_taken_or_refused_with_a_reason(ripgrep):
    completion = subprocess.run(["rg", "--generate", "complete-bash"], capture_output=True, text=True).stdout
    theirs = {word for word in completion.split('opts="-')[1].partition('"')[0].split()[1:] if word[0] == "-"}
    taken = {each for flag in flags.GLOBAL + VERBS["content"].flags for each in flag.spellings}
    refused = {each for row in refusals.FOREIGN for each in row[0].split()}
    assert len(theirs) > 150 and theirs - taken - refused == set() == taken & refused
    with_effect = {f"--{flag.name}" for flag in VERBS["content"].flags if flag.role != "habit"}
    assert {name.replace("--", "--no-") for name in with_effect} & theirs <= taken


@pytest.mark.parametrize("name", sorted(habits.UNDOES.keys() - {"no-json"}))
def test_a_later_flag_takes_back_an_earlier_one_and_not_the_reverse(tree, name):
    tree.write({"a": "x\n", "b": "x\n"})
    rows = {flag.name: flag for flag in flags.GLOBAL + VERBS["content"].flags}

    def answer(*words):
        return call("content", "x", "--limit", "1", *words)["meta"] | {"ts_iso": None}

    for undone in habits.UNDOES[name]:
        value = {"encoding": ["latin1"], "engine": ["pcre2"], "sort": ["modified"], "sortr": ["path"]}.get(undone, [])
        words = [rows[undone].spellings[0], *value]
        assert answer(*words, f"--{name}") == answer() != answer(f"--{name}", *words)


def test_a_part_of_a_flag_that_stands_for_several_can_be_taken_back(tree):
    assert request_id("x", "-uu", "--no-hidden") == request_id("x", "--no-ignore")
    assert request_id("x", "-uu", "--ignore") == request_id("x", "--hidden")
    assert not run("content", "x", "--json", "--no-json").stdout.startswith(b"{")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("-rnE a|b src", "a|b src"),
        ("-Ein a|b", "-i a|b"),
        ("-E -i a|b", "-i a|b"),
        ("a|b -E", "a|b"),
        ("-E -e a src", "a src"),
        ("-E latin src", "latin src"),
        ("-nE latin1 a", "--encoding latin1 a"),
        ("-Elatin1 a", "--encoding latin1 a"),
        ("-e -E src", "-- -E src"),
        ("-gE a", "--glob E a"),
        ("-rI a", "--skip binary a"),
        ("-I a -R", "--skip binary a"),
        ("--perl-regexp a", "-P a"),
        ("--engine pcre2 a", "-P a"),
        ("-P --engine default a", "a"),
        ("--engine auto a", "a"),
        ("--auto-hybrid-regex (?<=a)b", "-P (?<=a)b"),
        ("--dereference-recursive a", "-L a"),
        ("--sort-files a", "--sort path a"),
        ("--sort path --sort none a", "a"),
    ],
)
def test_two_spellings_ask_the_same(tree, typed, meant):
    tree.write({"src": None})
    assert request_id(*typed.split()) == request_id(*meant.split())


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("--case-insensitive", "--ignore-case"),
        ("--ignorecase", "--ignore-case"),
        ("--folow", "--follow"),
        ("--files-without-matches", "--files-without-match"),
        ("--no-smart-case", None),
        ("--no-word-regexp", None),
        ("--no-history", None),
        ("--non-recursive", None),
        ("--min-depth=1", None),
        ("--unhidden", None),
        ("-t golang", "-t go"),
        ("-t javascript", "-t js"),
        ("-t Rust", "-t rust"),
        ("-t rs", "-t rust"),
        ("-t pyhton", "-t python"),
        ("-t erlang2x", None),
        ("-t m", None),
        ("-t jsp2", None),
    ],
)
def test_a_correction_means_the_same_or_is_not_offered(tree, typed, meant):
    correction = error("content", "x", *typed.split())["did_you_mean"]
    assert (correction and correction.replace(" --json", "")) == (meant and f"rf content x {meant}")


def test_silent_is_quiet(tree):
    assert error("content", "x", "--silent")["code"] == "NO_MATCH"


def test_each_guess_is_a_flag_or_a_type(tree):
    for name in TYPE_GUESSES.values():
        call("content", "x", "-t", name)
    verbs = VERBS["content"], VERBS["syntax"]
    spellings = {each for verb in verbs for flag in flags.GLOBAL + verb.flags for each in flag.spellings}
    assert set(refusals.FLAG_GUESSES.values()) <= spellings and spellings.isdisjoint(refusals.FLAG_GUESSES)


def test_a_refusal_says_why(tree):
    assert "line and column" in error("content", "x", "-b")["remediation"]
    assert "matches their names" in error("files", "x", "-v")["remediation"]


def test_r_with_a_group_after_it_is_pointed_to_replace(tree):
    tree.write({"a": "key=1\n"})
    assert texts(follow(error("content", "-o", "-r", "$1", r"key=(\d)")["did_you_mean"])) == ["1"]


@pytest.mark.parametrize("verb", [["files", "*.py"], ["syntax", "f($A)", "--lang", "python"]])
def test_the_other_search_verbs_take_the_same_flags(tree, verb):
    tree.write({"a.py": "f(1)", "b.py": "f(2)", ".ignore": "a.py"})
    words = ["-r", "--no-messages", "--exclude", "b*", "--no-ignore-dot", "--no-follow", "--sort", "path", "-q"]
    assert filters(call(*verb, *words)) == {"a.py": []}


def test_files_is_rf_files_and_takes_only_paths(tree, ripgrep):
    tree.write({"src/a.py": "", "src/b.md": "", "c.py": ""})
    for words in (["src"], ["-t", "py"], ["-g", "*.md", "-F", "src", "c.py"]):
        assert paths_in(run("content", "--files", *words).stdout) == rg("--files", *words)


def test_m0_finds_nothing_and_hints_at_nothing(tree):
    tree.write({"a.txt": "max_retry\n"})
    for pattern in ("max_retry", "maxRetry"):
        envelope = call("content", "-m0", pattern)
        assert (envelope["data"], envelope["warnings"]) == ([], [])


def from_stdin(data, *args):
    return json.loads(run("content", "--json", *args, input=data).stdout)


def test_a_dash_is_stdin_even_beside_a_file_of_that_name(tree, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    tree.write({"-": "needle on disk\n", "a": "needle a\n"})
    envelope = from_stdin(b"one\nneedle in\n", "needle", "-", "a")
    assert [(row["file"], row["matches"][0]["line"]) for row in envelope["data"]] == [("<stdin>", 2), ("a", 1)]
    assert (envelope["warnings"], os.listdir(tmp_path)) == ([], ["tree"])
    assert texts(from_stdin((b"a" * 999 + b"\nb\n") * 1100 + b"c\n", "-v", "[ab]", "-")) == ["c"]
    assert texts(from_stdin(b"ab\n", "-oP", "(?<=a)b", "-")) == ["b"]
    assert filters(from_stdin(b"a\n", "--files-without-match", "b", "-")) == {"<stdin>": []}
    assert filters(from_stdin("needle".encode("utf-16-le"), "needle", "-")) == {"<stdin>": ["encoding"]}
    assert texts(from_stdin(b"needle a\n", "-f", "-", "a")) == ["needle a"]


def test_stdin_that_never_ends_times_out_with_what_came(tree):
    ours, theirs = os.pipe()
    os.write(theirs, b"needle\n")
    envelope = json.loads(run("content", "needle", "-", "--json", "--timeout", "0.2", stdin=ours).stdout)
    os.close(ours)
    os.close(theirs)
    assert (texts(envelope), list(warnings(envelope))) == (["needle"], ["TIMEOUT"])


def test_the_note_on_waiting_input_gives_the_call_that_reads_it(tree):
    command = warnings(from_stdin(b"needle\n", "needle"))["STDIN_IGNORED"]["command"]
    assert texts(follow(f"echo needle | {command}")) == ["needle"]
    tree.write({"a": "needle\n"})
    both = shell(f"echo needle | {RF} content needle 2>&1")
    assert b"add - " in both.split(b"\n")[0]


@pytest.mark.parametrize("args", [[r"needle|\x00"], ["-F", "-f", "../nul"], ["-F", "-f", "../marked"]])
def test_commands_run_for_a_pattern_with_a_nul(tree, ripgrep, args):
    tree.write({".a": "needle\n", "../nul": "needle\na.\0b\n", "../marked": "\ufeffneedle\na.\0b\n"})
    assert paths_in(shell(call("content", *args)["commands"][0])) == {".a"}


@pytest.mark.parametrize("name", ["a\nb", "*a\nb*"])
def test_commands_run_for_a_name_with_a_line_break(tree, ripgrep, name):
    tree.write({".a\nb": "", ".other": ""})
    assert shell(call("files", name)["commands"][0]) == b"./.a\nb\n"


def test_beside_greps_r_an_encoding_is_the_pattern_if_only_paths_would_be_left(tree):
    tree.write({"a.txt": "utf8 and ascii\n", "b.txt": "café\n".encode("utf-16-le")})
    for paths in (["a.txt"], ["."], []):
        assert texts(call("content", "-rnE", "utf8", *paths)) == ["utf8 and ascii"]
    assert filters(call("content", "-rnE", "utf-16le", "café", ".")) == {"b.txt": []}
