"""Real ripgrep is the judge: of which files are listed, of what matches in them, and of every command."""

import json
import os
import shlex
import subprocess
from itertools import permutations
from pathlib import Path

import pytest
import strategies
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import FUZZ, call, filters, paths_in, rg, shell, warnings

import rf
from rf.files.walk.filter import file_types
from rf.search.workers import pool as workers
from rf.search.workers import sharing

pytestmark = pytest.mark.usefixtures("ripgrep")
FLAG_OF = {
    "ignore": "--no-ignore",
    "hidden": "--hidden",
    "binary": "-a",
    "case": "-i",
    "crlf": "--crlf",
    "compressed": "-z",
}


@pytest.fixture(params=["rurex", "re2"])
def engine(request, monkeypatch):
    monkeypatch.setenv("RF_ENGINE", request.param)


def defaults(envelope):
    return {row["file"] for row in envelope["data"] if row["surfaced_by"] == "default"}


def outside_git(paths):
    return {path for path in paths if ".git" not in path.split("/")[:-1]}


def assert_commands_show_the_recovered_rows(envelope):
    shown = set().union(*(paths_in(shell(command)) for command in envelope["commands"]))
    assert set(filters(envelope)) - defaults(envelope) <= shown
    assert outside_git(shown) == shown
    if "MISSED_CASE" in warnings(envelope):
        assert set(warnings(envelope)["MISSED_CASE"]["files"]) <= shown


def plant(tree, files, data):
    """Writes a tree, moves into a folder of it, and picks PATHs there."""
    tree.clear().write(files)
    folders = sorted({str(Path(path).parent) for path in files if ".git" not in path.split("/")})
    os.chdir(data.draw(st.sampled_from([".", ".", *folders])))
    below = sorted(f"./{name}" for name in os.listdir() if name != ".git")
    return data.draw(st.sampled_from([["."], ["."], [os.getcwd()], *([name] for name in below[:3])]))


def check_content(tree, files, flags, global_rules, data):
    paths = plant(tree, files, data)
    excludes = Path.home() / ".config/git/ignore"
    excludes.parent.mkdir(parents=True, exist_ok=True)
    excludes.write_text(global_rules)
    envelope = call("content", "--all", *flags, "needle", *paths)
    assert defaults(envelope) == outside_git(rg("-l", *flags, "needle", *paths))
    assert outside_git(rg("-l", *flags, "--no-ignore", "--hidden", "-a", "needle", *paths)) <= set(filters(envelope))
    assert_commands_show_the_recovered_rows(envelope)
    for step in (step for row in envelope["data"] for step in row["hidden_by"] if step["filter"] == "ignore"):
        assert Path(step["source"]).expanduser().read_text().splitlines()[step["line"] - 1] == step["rule"]


searches = given(
    strategies.trees(),
    st.builds(list.__add__, strategies.scope_flags, strategies.match_flags),
    st.just("") | strategies.ignore_files,
    st.data(),
)


@settings(max_examples=200 * FUZZ)
@searches
def test_default_rows_are_rgs_and_nothing_is_lost(tree, engine, files, flags, global_rules, data):
    check_content(tree, files, flags, global_rules, data)


@settings(max_examples=12 * FUZZ)
@searches
def test_the_same_holds_on_re2_with_workers_that_are_not_forked(tree, monkeypatch, files, flags, global_rules, data):
    monkeypatch.setenv("RF_ENGINE", "re2")
    monkeypatch.setenv("RF_START_METHOD", "spawn")
    monkeypatch.setattr(workers, "SMALL_WORK", 0)
    monkeypatch.setattr(sharing, "FEW_CORES", 0)
    check_content(tree, files, [*flags, "-j", "2"], global_rules, data)


def rg_lines(*args):
    """The matching and context lines that rg prints, as (file, number, is a match)."""
    done = subprocess.run(["rg", "--no-config", "--json", *args], stdin=subprocess.DEVNULL, capture_output=True)
    events = [event for event in map(json.loads, done.stdout.splitlines()) if event["type"] in ("match", "context")]
    return {(e["data"]["path"]["text"][2:], e["data"]["line_number"], e["type"] == "match") for e in events}


@settings(max_examples=400 * FUZZ)
@given(
    strategies.regexes,
    strategies.some("-i", "-S", "-w", "-x", "--crlf", "-A 1", "-B 2"),
    st.lists(strategies.lines_of_text, min_size=6, max_size=6),
)
def test_a_regex_matches_the_lines_that_rg_prints(tree, engine, pattern, flags, contents):
    tree.write(
        {
            f"{number}.txt": b"-\n" + content + (b"\n", b"\r\n", b"")[number % 3]
            for number, content in enumerate(contents)
        }
    )
    listed, envelope = rg("-l", *flags, "-e", pattern, "."), rf.call(["content", "--all", *flags, "-e", pattern])
    assume(listed is not None)
    assert defaults(envelope) == listed
    lines = set()
    for row in (row for row in envelope["data"] if not row["hidden_by"]):
        assert row["count"] == len(row["matches"])
        for match in row["matches"]:
            around = range(
                match["line"] - len(match.get("before", ())), match["line"] + len(match.get("after", ())) + 1
            )
            lines |= {(row["file"], number, number == match["line"]) for number in around}
    assert lines == rg_lines(*flags, "-e", pattern, ".")
    counts = {row["file"]: row["count"] for row in call("content", "-c", *flags, "-e", pattern)["data"]}
    assert counts == {row["file"]: row["count"] for row in envelope["data"]}


@settings(max_examples=100 * FUZZ)
@given(
    st.lists(strategies.regexes | st.just(r"\n"), min_size=1, max_size=3),
    st.lists(strategies.lines_of_text, min_size=6, max_size=6),
    strategies.some("--multiline-dotall", most=1),
)
def test_a_multiline_regex_lists_the_files_that_rg_lists(tree, engine, parts, contents, flags):
    tree.write({f"{number}.txt": b"-\n" + content for number, content in enumerate(contents)})
    listed = rg("-l", "-U", *flags, "-e", "".join(parts), ".")
    assume(listed is not None)
    envelope = call("content", "-U", *flags, "--all", "-e", "".join(parts))
    assert defaults(envelope) == listed
    assert envelope["meta"]["complete"]


@settings(max_examples=300 * FUZZ)
@given(st.text(r"ab1()[]{}|*+?^$\.-,:<>=!#&~ Ppxiw", min_size=1, max_size=7))
def test_a_pattern_compiles_exactly_when_rg_takes_it(tree, pattern):
    tree.write({"a.txt": "ab 1\n", "b.txt": "(a)-[b]{1},\n"})
    # rg wraps a pattern in a group, which lets one such as `a)|(b` through. In two groups as well, it must be whole.
    listed = rg("-l", "-e", pattern, ".")
    envelope = rf.call(["content", "-e", pattern])
    assume(envelope["ok"] or "unopened" not in envelope["errors"][0]["message"])
    assert (defaults(envelope) if envelope["ok"] else None) == listed


@settings(max_examples=60 * FUZZ)
@given(
    st.sampled_from(sorted(strategies.WORDS)),
    st.sampled_from(["", "$"]),
    strategies.some("-z", "-a", "--crlf", "-E utf-16le", "-E none", "-E latin1", most=1),
    st.data(),
)
def test_each_filter_is_needed_and_its_command_lists_the_file(tree, engine, word, anchor, flags, data):
    name, content = data.draw(strategies.saved_files(word))
    tree.clear().write({name: content, ".ignore": "ignored-*\n"})
    envelope = call("content", *flags, word + anchor)
    assert defaults(envelope) == rg("-l", *flags, word + anchor, ".")
    assert envelope["meta"]["complete"]
    assert_commands_show_the_recovered_rows(envelope)
    for step in (step for row in envelope["data"] for step in row["hidden_by"]):
        words = shlex.split(envelope["commands"][0])[2:]
        if step["filter"] == "encoding":
            words[words.index("-E") : words.index("-E") + 2] = flags if "-E" in flags else []
        elif step["filter"] == "normalization":
            words[words.index("-e") + 1] = word + anchor
        else:
            words.remove(FLAG_OF[step["filter"]])
        assert name not in rg(*words)


@settings(max_examples=60 * FUZZ)
@given(st.integers(0, 140_000), st.integers(0, 140_000), st.sampled_from([7, 80, 5000]), st.sampled_from([b"", b"\n"]))
def test_a_late_nul_hides_what_it_hides_from_rg(tree, match_at, nul_at, width, start):
    content = bytearray(start + (b"x" * width + b"\n") * (150_000 // width))
    content[match_at : match_at + 6] = b"needle"
    assume(not match_at <= nul_at < match_at + 6)
    content[nul_at] = 0
    tree.write({"a.log": bytes(content)})
    assert filters(call("content", "needle")) == {"a.log": [] if rg("-l", "needle", ".") else ["binary"]}


@settings(max_examples=300 * FUZZ)
@given(st.lists(st.text(r"ab*?/!\[]{},-^# é", max_size=6), min_size=1, max_size=3))
def test_any_line_in_an_ignore_file_is_read_as_rg_reads_it(tree, lines):
    names = ["a", "b/a", "b/b/ab", "ab/a b", "ab/é", "ab/[a", "ab/{a", "ab/-", "ab/#", "ab/!", "ab/a,b", "ab/*", "ab/]"]
    tree.write(dict.fromkeys(names, "") | {".ignore": "\n".join(lines)})
    listed = subprocess.run(["rg", "--no-config", "--files", "-0"], capture_output=True).stdout
    assert defaults(call("files", "--all")) == paths_in(listed, b"\0")


@settings(max_examples=100 * FUZZ)
@given(
    strategies.trees(),
    strategies.scope_flags,
    st.sampled_from(["", "*.c", "a", "[id].ts", "src/**", "src/*", "*/*.py", "É"]),
    st.data(),
)
def test_files_agrees_with_rg_files(tree, files, flags, name, data):
    paths = plant(tree, files, data)
    assert defaults(call("files", "--all", *flags, "", *paths)) == outside_git(rg("--files", *flags, *paths))
    envelope = call("files", "--all", *flags, name, *paths)
    assert_commands_show_the_recovered_rows(envelope)
    if name in ("*.c", "a") and not any("case" in each for each in filters(envelope).values()):
        listed = outside_git(rg("--files", *flags, *paths))
        assert defaults(envelope) == {path for path in listed if Path(path).match(name if "*" in name else f"*{name}*")}


@settings(max_examples=30 * FUZZ)
@given(strategies.trees())
def test_why_agrees_with_rg(tree, files):
    tree.clear().write(files)
    listed, matching = rg("--files", "."), rg("-l", "needle", ".")
    anywhere = rg("-l", "-uu", "-a", "-i", "needle", ".")
    for path in (path for path, content in files.items() if isinstance(content, bytes)):
        assert call("why", "--", path)["data"][0]["listed"] == (path in listed)
        envelope = call("why", "-e", "needle", "--", path)
        row = envelope["data"][0]
        assert (row["listed"], row["matched"]) == (path in matching, path in anywhere)
        assert all(path in paths_in(shell(command)) for command in envelope["commands"])


@pytest.mark.parametrize("rules", [*permutations(["*.log", "!/keep.log", "*.tmp", "/keep.*"])], ids=" ".join)
def test_the_last_matching_rule_wins_across_kinds_of_glob(tree, engine, rules):
    tree.write(dict.fromkeys(["keep.log", "a.log", "keep.tmp", "sub/keep.log"], ""))
    for lines in (rules[:3], rules):
        tree.write({".ignore": "\n".join(lines)})
        assert defaults(call("files", "--all")) == rg("--files", ".")


def test_the_file_types_are_those_of_rg():
    listed = subprocess.run(["rg", "--no-config", "--type-list"], capture_output=True, text=True).stdout
    theirs = {name: globs.split(", ") for name, globs in (line.split(": ") for line in listed.splitlines())}
    assert {name: globs for name, globs in file_types().items() if name != "all"} == theirs
