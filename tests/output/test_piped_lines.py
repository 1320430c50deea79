"""What rf prints for a pipe is what rg prints."""

import json
import os
import signal
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import FUZZ, RF, call, error, filters, host, processes_in, run, texts

from rf.app.totality import respond
from rf.search.excerpts.whole_lines import STEP

pytestmark = pytest.mark.usefixtures("ripgrep")


def theirs(*args, **options):
    command = ["rg", "--no-config", "--sort", "path", *args]
    return subprocess.run(command, capture_output=True, **(options or {"stdin": subprocess.DEVNULL})).stdout


def ours(*args):
    output = respond(["content", *args], host(json=False))
    assert output.exit_code == 0, output.stderr
    return output.stdout


PATTERNS = ["ab", "a+", "b*", "^", "b$", r"(a)(?<x>b)?", r"\bé", "a|c ", "(?:(a)|b)(c|é)", "^|a", "|(a)b?"]
MORE = [
    "-n",
    "-N",
    "-H",
    "-I",
    "--column",
    "-o",
    "-A1",
    "-B2",
    "-C1",
    "-m1",
    "--trim",
    "-0",
    "-w",
    "-i",
    "-P",
    "--vimgrep",
]
MORE += ["--replace=<$0>", "--replace=$2$1$$${x}$1x$", "--replace="]
ACROSS_LINES = ["-n", "--column", "-o", "-A1", "-B1", "-m1", "-m2", "--vimgrep"]
text = st.lists(st.sampled_from([*"abcé \t\n\n", "ab", "\nc\n"]), max_size=25).map("".join)


@settings(max_examples=200 * FUZZ)
@given(
    st.sampled_from(PATTERNS),
    st.lists(st.sampled_from(MORE), max_size=4),
    st.lists(text, min_size=3, max_size=3),
    st.sampled_from([[], ["."], ["a"], ["./a", "d/"], [".//d"]]),
)
def test_the_bytes_are_rgs(tree, pattern, flags, contents, paths):
    tree.write({name: each + "\n" for name, each in zip(["a", "d/b", "d.c"], contents, strict=True)})
    args = ["--no-heading", *flags, "-e", pattern, *paths]
    assert ours(*args) == theirs(*args)


@settings(max_examples=200 * FUZZ)
@given(
    st.sampled_from([r"\s", r"\n", r"\n+", r"(a)\s*", r"b\n?c?", r"\n(c)\n", "[^a]", r"^|\n", r"b?$"]),
    st.lists(st.sampled_from([*ACROSS_LINES, "--replace=, ", "--replace=<$1>", "--replace="]), max_size=3),
    text,
)
def test_the_bytes_are_rgs_across_lines_too(tree, pattern, flags, content):
    tree.write({"a": content + "\n"})
    args = ["--no-heading", "-U", *flags, "-e", pattern, "a"]
    assert ours(*args) == theirs(*args)


@pytest.mark.parametrize(
    "words",
    [
        r"--no-heading -U -m1 \s",
        r"--no-heading -U --replace , \n",
        "--no-heading -o ^|a",
        "--no-heading -oP ^|a",
        "--count-matches ^|a",
        "--vimgrep -v foo",
        "--no-heading -vn -C1 foo",
        "--no-heading -vo foo",
        "-I --heading foo",
        "-In -m1 -A3 foo",
        r"--no-heading -Un foo\n\s+b",
        r"--no-heading -Uno -A1 foo\n\s+b",
        r"--vimgrep -U foo\n\s+b",
        r"--no-heading -Un --replace X$1 foo\n\s+(b)",
        r"-I -oP --replace $1 f\K(o+)",
        "--no-heading foo ../binary a",
        "--no-heading -a foo ../binary",
        "--count-matches foo",
        "--count-matches o*",
        "--count-matches -v foo",
        "--count-matches -m1 foo",
        r"--count-matches -U foo\n\s+b",
        "-co foo",
        "-cI foo",
        "-c -m2 foo",
        "--files-without-match last",
        "--files-without-match -l last",
        "--sortr path -l foo",
        "--sort modified -l foo",
        "--sortr modified --no-heading foo",
    ],
)
@pytest.mark.parametrize("engine", ["rurex", "re2"])
def test_these_calls_print_what_rg_prints(tree, monkeypatch, words, engine):
    monkeypatch.setenv("RF_ENGINE", engine)
    tree.write({"a": "a foo foo\n  b\n\n\tfoo c\nd\ne\nf\nfoo\r\nlast foo", "b": b"foo \xff\n", "c/d": "foo\n"})
    tree.write({"../binary": "foo\0x\nfoo\n"})
    for name, time in {"a": 2, "b": 3, "c/d": 1}.items():
        os.utime(name, (time, time))
    assert ours(*words.split()) == theirs(*words.split()) != b""


def test_stdin_is_printed_as_rg_prints_it(tree):
    for flag in ("--no-heading", "--vimgrep"):
        assert run("content", flag, "b", "-", input=b"a\nb\n").stdout == theirs(flag, "b", "-", input=b"a\nb\n") != b""


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_workers_print_many_long_files_in_order(tree, start_method):
    tree.write({f"{n:03}": f"x{n} {'y' * 300}\n" * (2000 if n % 40 == 0 else 1) for n in range(160)})
    done = run("content", "--no-heading", "-n", "x", "-j3", env={"RF_START_METHOD": start_method})
    assert (done.stdout, done.stderr) == (theirs("-n", "x"), b"")


def peak_kib(*args):
    code = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(subprocess.check_output([sys.executable, "-c", code, RF, *args], stdin=subprocess.DEVNULL))


def test_memory_does_not_grow_with_the_output(tree):
    line = "x" * 999 + "\n"
    tree.write({"few": line * 2000, "many": line * 60_000})
    assert peak_kib("content", "-I", "x", "many") < peak_kib("content", "-I", "x", "few") + 10_000


def test_a_reader_that_leaves_ends_rf_quietly(tree):
    tree.write({"a": "x\n" * 1_000_000})
    with subprocess.Popen([RF, "content", "-I", "x", "a"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"x\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", -signal.SIGPIPE)
    assert processes_in(tree.root) == []


def test_the_files_are_those_of_l_and_all_else_goes_to_stderr(tree):
    tree.write(
        {".ignore": "node_modules\n", "node_modules/a": "x\n", ".b": "x\n", "c": "x\n", "d": "\0\nx\n", "e\nf": "x"}
    )
    done = run("content", "--no-heading", "x")
    assert done.stdout == b".b:x\nc:x\n"
    assert done.stderr.replace(b"--no-heading", b"-l") == run("content", "-l", "x").stderr != b""


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("KEY", "API_KEY=[masked]"),
        ("-o hunter.", "[masked]"),
        ("-o KEY=hun", "KEY=[masked]"),
        ("--replace $2:$1 (.*)=(.*)", "[masked]:API_KEY"),
        ("--replace <$1> (hunter.)", "API_KEY=[masked]"),
        ("-o --replace <$1> (hunter.)", "[masked]"),
        ("-v nothing", "API_KEY=[masked]"),
    ],
)
def test_a_secret_stays_masked_in_a_pipe_and_on_a_page(tree, words, expected):
    tree.write({".env": "API_KEY=hunter2\n"})
    done = run("content", "-I", *words.split())
    assert (done.stdout.decode(), b"--reveal" in done.stderr) == (expected + "\n", True)
    assert texts(call("content", *words.split())) == [expected]


def test_context_and_the_far_end_of_a_long_line_stay_masked(tree):
    tree.write({".env": "API_KEY=hunter2\nx\n", ".min": "é " * 40_000 + 'password = "hunter2hunter2" x\n'})
    printed = ours("-I", "-B1", "x")
    assert b"hunter" not in printed and printed.count("é".encode()) == 40_000


def test_a_secret_across_two_steps_of_a_very_long_line_stays_masked(tree):
    tree.write({".min": " " * (STEP - 15) + 'password = "hunter2hunter2" x' + " " * STEP + "\n"})
    assert ours("-I", "x").strip() == b'password = "[masked]" x'


def test_syntax_prints_for_a_pipe_too(tree):
    tree.write({"a.py": "x = f(\n  1)\ny\nf(2)\n"})
    done = run("syntax", "f($A)", "--lang", "python", "--vimgrep")
    assert done.stdout == b"a.py:1:5:x = f(\na.py:4:1:f(2)\n"


def test_a_page_takes_replace_trim_and_no_line_number(tree):
    tree.write({"a": "  k=1 k=2\n"})
    assert ours("-N", "--trim", "--replace", "[$1]", r"k=(\d)").startswith(b"a\n[1] [2]\n")
    assert texts(call("content", "-o", "--replace", "[$1]", r"k=(\d)")) == ["[1]", "[2]"]
    assert ours("--no-heading", "--heading", "k") == ours("k")
    assert "--no-heading" in error("content", "-U", "--replace", "x", "k")["remediation"]


def test_count_stays_lines_beside_occurrences(tree):
    tree.write({"a": "x x\nx\n"})
    (row,) = call("content", "--count-matches", "x")["data"]
    assert (row["count"], row["occurrences"]) == (2, 3)
    assert "occurrences" not in call("content", "-c", "x")["data"][0]


def test_a_page_is_sorted_by_time(tree):
    tree.write({"a": "x", "b": "x"})
    os.utime("b", (1, 1))
    assert list(filters(call("content", "x", "--sort", "modified"))) == ["b", "a"]


def test_every_match_on_a_long_line_comes_with_its_column(tree):
    tree.write({".a": "é x " * 80_000})
    matches = call("content", "-o", "--all", "x")["data"][0]["matches"]
    assert [match["column"] for match in matches] == list(range(3, 320_000, 4))


@pytest.mark.parametrize(
    ("words", "exit_code", "codes"),
    [("own", 0, []), ("absent", 1, ["NO_MATCH"]), ("theirs", 1, ["NO_MATCH"]), ("absent . fifo", 3, ["INCOMPLETE"])],
)
def test_quiet_answers_by_its_exit_code(tree, words, exit_code, codes):
    tree.write({".ignore": "node_modules\n", "node_modules/a": "theirs\n", ".b": "own\n"})
    os.mkfifo("fifo")
    plain, as_json = run("content", "-q", *words.split()), run("content", "-q", "--json", *words.split())
    assert (plain.returncode, plain.stdout, bool(plain.stderr)) == (exit_code, b"", exit_code == 3)
    assert (as_json.returncode, [each["code"] for each in json.loads(as_json.stdout)["errors"]]) == (exit_code, codes)
