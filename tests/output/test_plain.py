"""The plain view."""

import os
import pty

import pytest
from support import VERBS, run, shell


def on_a_terminal(*args, stream="stdout", **options):
    ours, theirs = pty.openpty()
    run(*args, **{stream: theirs}, **options)
    os.write(theirs, b".")  # so that the read can't wait for ever
    os.close(theirs)
    with open(ours, "rb", buffering=0) as terminal:
        return terminal.read(65536)


def test_matches_are_grouped_as_rg_groups_them(tree, ripgrep):
    tree.write({"a.txt": "1\nneedle\n3\n4\n5\n6\nneedle\nneedle\n9\n", "b/c.txt": "needle\n"})
    theirs = shell("rg --no-config --heading -n --sort path -C1 needle </dev/null")
    assert run("content", "-C1", "needle").stdout == theirs


def test_colour_is_for_a_terminal_unless_no_color(tree):
    tree.write({"a.txt": "a needle\n"})
    assert b"a \x1b[1;31mneedle\x1b[0m" in on_a_terminal("content", "needle", env={"TERM": "xterm"})
    assert b"\x1b" not in on_a_terminal("content", "needle", env={"TERM": "xterm", "NO_COLOR": "1"})
    assert b"\x1b" not in run("content", "needle").stdout
    assert b"\x1b" in run("content", "needle", "--color", "always").stdout


def test_control_characters_from_files_are_escaped(tree):
    tree.write({".ignore": "a\x1b*\n", "a\x1b[2J\n.txt": "needle \x1b]0;title\x07 \u202e\x9b\n"})
    done = run("content", "needle")
    assert rb"needle \x1b]0;title\x07 \u202e\x9b" in done.stdout
    assert rb"a\x1b[2J\x0a.txt" in done.stdout and b"\x1b" not in done.stdout + done.stderr


def test_l_gives_bare_unpaged_paths_of_the_projects_files(tree):
    listed = {f"src/{number}": "needle" for number in range(150)}
    tree.write(
        listed | {".ignore": "deps/\n", "deps/a": "needle", ".own": "needle", "-rf": "needle", "bin": "\0needle"}
    )
    done = run("content", "-l", "needle")
    assert set(done.stdout.decode().splitlines()) == {*listed, ".own", "./-rf"}
    assert b"leaves out 2 files" in done.stderr
    assert run("content", "-l", "-0", "--all", "needle").stdout.count(b"\0") == 154


def test_c_is_as_safe_in_a_pipe_as_l(tree):
    tree.write(
        {f"{n:03}": "needle\n" * 2 for n in range(150)} | {".ignore": "deps/\n", "deps/a": "needle", ".own": "needle"}
    )
    done = run("content", "-c", "needle")
    assert done.stdout.decode().splitlines() == [".own:1", *(f"{n:03}:2" for n in range(150))]
    assert b"leaves out 1 file" in done.stderr


def test_l_never_lets_a_name_with_a_line_break_pass_for_two_paths(tree):
    tree.write({"a\nb": "needle", os.fsdecode(b"\xe9"): "needle"})
    done = run("content", "-l", "needle")
    assert (done.stdout, b"Use -0" in done.stderr) == (b"\xe9\n", True)
    assert run("content", "-l0", "needle").stdout == b"a\nb\0\xe9\0"


def test_an_error_goes_to_stderr_with_its_remedy(tree):
    done = run("content", "f(")
    assert (done.returncode, done.stdout) == (1, b"")
    assert b"BAD_PATTERN" in done.stderr and b"Try: rf content 'f(' -F\n" in done.stderr


def test_a_page_that_leaves_something_out_says_so_on_stderr_in_one_line(tree):
    tree.write(dict.fromkeys("ab", "needle"))
    assert run("content", "needle", "--limit", "1", "--json").stderr.count(b"\n") == 1
    assert run("content", "needle", "--json").stderr == b""


def test_a_long_search_shows_progress_on_a_terminal_only(tree):
    for number in range(40):
        with open(f"{number}.dat", "wb") as file:
            file.truncate(1 << 40)
    args = ("content", "needle", "--max-filesize", "0", "--timeout", "1.5")
    assert b"searching" in on_a_terminal(*args, stream="stderr")
    assert run(*args).stderr == b"rf: incomplete, as it timed out; --timeout 0 searches on.\n"


@pytest.mark.parametrize("verb", VERBS.values(), ids=VERBS)
def test_help_has_every_flag_the_examples_and_related_commands(tree, verb):
    page = run(*verb.name.split(), "--help").stdout.decode()
    assert verb.examples and verb.related
    assert all(part in page for part in (*verb.examples, *verb.related, *(f"--{flag.name}" for flag in verb.flags)))
