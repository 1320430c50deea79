"""Trees made to break a searcher. Each must get a true envelope within 1 GiB of address space."""

import contextlib
import gzip
import json
import os
import random
import resource
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from support import call, filters, processes_in, run, texts, warnings

from rf.files.formats import streams
from rf.search import scanner
from rf.search.excerpts import excerpts

MIB = 1 << 20


def confined(*args, **options):
    done = run(
        "content",
        *args,
        "--json",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1024 * MIB,) * 2),
        **options,
    )
    return json.loads(done.stdout)


def test_a_700_mb_file_that_is_one_line(tree):
    with open("line.txt", "wb") as file:
        file.writelines([b"x" * MIB] * 668)
        file.write(b" needle " + b"y" * MIB)
    envelope = confined("-w", "needle", "--timeout", "0")
    (match,) = envelope["data"][0]["matches"]
    assert (match["line"], match["column"], " needle " in match["text"]) == (1, 668 * MIB + 2, True)
    assert (envelope["data"][0]["count"], envelope["meta"]["complete"]) == (1, True)
    absent = confined("abs.*ent", "--timeout", "0")
    os.remove("line.txt")
    assert (absent["data"], absent["meta"]["complete"]) == ([], True)


def test_the_pieces_of_a_long_line_are_still_one_line(tree, monkeypatch):
    monkeypatch.setattr(streams, "LINE_BYTES", 100_000)
    tree.write({"a.txt": "first\n" + "start" + "é" * 200_000 + "mid" + "é" * 200_000 + "end\nmid\n"})
    row = call("content", "mid")["data"][0]
    assert [(match["line"], match["column"]) for match in row["matches"]] == [(2, 200_006), (3, 1)]
    assert call("content", "-c", "é")["data"][0]["count"] == 1
    assert call("content", "^é|é$")["data"] == []
    undecided = call("content", "start.*end")
    assert (undecided["data"], list(warnings(undecided)), undecided["meta"]["complete"]) == ([], ["UNREADABLE"], False)


def test_five_million_matching_lines(tree):
    tree.write({"many.txt": b"needle\n" * 5_000_000})
    for flags, engine in (([], "rurex"), (["-o"], "rurex"), (["-U"], "rurex"), ([], "re2")):
        envelope = confined("needle", *flags, env={"RF_ENGINE": engine})
        assert (envelope["data"][0]["count"], envelope["meta"]["complete"]) == (5_000_000, True)
        assert envelope["meta"]["pagination"]["lines_omitted"] == 5_000_000 - len(texts(envelope))


def test_the_count_stands_when_time_runs_out_for_all_the_lines(tree):
    tree.write({"many.txt": b"needle\n" * 700_000})
    envelope = confined("needle", "--all", "--timeout", "0.5")
    assert (envelope["data"][0]["count"], "TIMEOUT" in warnings(envelope)) == (700_000, True)


def test_an_archive_that_expands_past_a_gigabyte(tree):
    tree.write({"bomb.gz": gzip.compress(b"padding\n" * (2 * MIB)) * 70 + gzip.compress(b"needle\n")})
    envelope = confined("needle")
    assert (envelope["data"], list(warnings(envelope)), envelope["meta"]["complete"]) == ([], ["LARGE_SKIPPED"], False)
    assert filters(confined("needle", "-l", "--max-filesize", "0", "--timeout", "0")) == {"bomb.gz": ["compressed"]}


@pytest.mark.parametrize("name", ["d", "folder"])
def test_folders_1200_deep(tree, name):
    for _ in range(1200):
        os.mkdir(name)
        os.chdir(name)
    Path("a.txt").write_text("needle\n")
    os.chdir(tree.root)
    envelope = confined("needle")
    subprocess.run(["rm", "-rf", name], check=True)
    assert (filters(envelope), texts(envelope)) == ({f"{name}/" * 1200 + "a.txt": []}, ["needle"])


def test_a_loop_of_links(tree):
    tree.write({"a/b/c.txt": "needle"})
    for name, target in {"a/b/up": "../..", "self": "self", "ping": "pong", "pong": "ping"}.items():
        os.symlink(target, name)
    envelope = confined("-L", "needle")
    assert (filters(envelope), envelope["meta"]["complete"]) == ({"a/b/c.txt": []}, True)


def test_a_file_that_changes_between_the_two_passes_is_no_row(tree, monkeypatch):
    tree.write(dict.fromkeys(["gone", "edited", "stays"], "needle"))
    begin = excerpts.Excerpter.__init__

    def after_the_scan(*args):
        (tree.root / "gone").unlink(missing_ok=True)
        (tree.root / "edited").write_text("other")
        begin(*args)

    monkeypatch.setattr(excerpts.Excerpter, "__init__", after_the_scan)
    envelope = call("content", "needle")
    assert (list(filters(envelope)), envelope["meta"]["matched_files"]) == (["stays"], 1)
    assert warnings(envelope)["UNREADABLE"]["files"] == ["edited", "gone"]


def test_a_file_that_vanishes_after_its_folder_was_listed_is_simply_gone(tree, monkeypatch):
    tree.write(dict.fromkeys(["gone", "sub/a", "stays"], "needle"))
    search = scanner.Scanner.search

    def after_the_listing(*args):
        (tree.root / "gone").unlink(missing_ok=True)
        shutil.rmtree(tree.root / "sub", ignore_errors=True)
        search(*args)

    monkeypatch.setattr(scanner.Scanner, "search", after_the_listing)
    envelope = call("content", "needle")
    assert (list(filters(envelope)), envelope["meta"]["complete"]) == (["stays"], True)


def test_files_that_come_go_and_grow_during_the_search(tree):
    tree.write({f"{number}/{name}": "needle\n" for number in range(30) for name in range(20)})
    churn = "while :; do echo needle >> grows.log; mkdir t; echo needle > t/a; rm -r t; done"
    with subprocess.Popen(["sh", "-c", churn]) as writer:
        envelopes = [confined("needle", "--all") for _ in range(3)]
        writer.kill()
    for envelope in envelopes:
        assert sum(name[0].isdigit() for name in filters(envelope)) == 600
        assert all(row["count"] == len(row["matches"]) > 0 for row in envelope["data"])


@contextlib.contextmanager
def not_root():
    """Root reads everything. Modules are loaded beforehand, since Python itself may lie in root's home."""
    was_root = os.geteuid() == 0
    if was_root:
        os.seteuid(65534)
    try:
        yield
    finally:
        if was_root:
            os.seteuid(0)


def test_what_a_user_may_not_read_is_said(tree):
    import rf

    with tempfile.TemporaryDirectory() as scratch:
        os.chmod(scratch, 0o755)
        os.chdir(scratch)
        type(tree)(Path(scratch)).write(dict.fromkeys(["open", "shut", "closed/a", "no-entry/b"], "needle"))
        call("content", "needle")
        for name, mode in {"shut": 0, "closed": 0, "no-entry": 0o444}.items():
            os.chmod(name, mode)
        with not_root():
            envelope = call("content", "needle")
            named = [rf.call(["content", "needle", name])["errors"][0] for name in ("shut", "closed")]
    assert (filters(envelope), envelope["meta"]["complete"]) == ({"open": []}, False)
    assert warnings(envelope)["UNREADABLE"]["files"] == ["closed", "no-entry/b", "shut"]
    assert [(each["code"], each["exit_code"]) for each in named] == [("ENVIRONMENT", 3)] * 2


@pytest.mark.parametrize("engine", ["rurex", "re2"])
def test_an_ignore_file_of_10000_rules(tree, engine):
    shapes = ["name{}.txt", "*.ext{}", "/top{}/", "**/gen{}/**", "a/*/b{}[0-9]"]
    tree.write({".ignore": "".join(shapes[number % 5].format(number) + "\n" for number in range(10_000))})
    tree.write(
        {f"d{number}/name{number * 5}.txt": "needle" for number in range(200)}
        | {"top9997/a": "needle", "kept": "needle"}
    )
    rows = confined("needle", "-l", "--all", env={"RF_ENGINE": engine})["data"]
    found = {row["file"]: [step["line"] for step in row["hidden_by"]] for row in rows}
    assert found == {f"d{n}/name{n * 5}.txt": [n * 5 + 1] for n in range(200)} | {"top9997/a": [9998], "kept": []}


@pytest.mark.parametrize("engine", ["rurex", "re2"])
def test_patterns_that_would_hang_a_backtracking_engine(tree, engine):
    tree.write({"a" * 250: "a" * MIB + "\n", ".ignore": "*a*a*a*a*a*a*a*b\n"})
    env = {"RF_ENGINE": engine}
    for flags in ([], ["-w"]):
        envelope = confined("(a*)*b", *flags, "-g", "!.ignore", env=env)
        assert (envelope["data"], envelope["meta"]["complete"]) == ([], True)
    tree.write({"near": "a" * 60 + "bc\n" + "foo " * 20_000 + "barx\n"})
    assert confined("-w", "-e", "(a*)*b", "-e", "foo.*bar", "near", env=env)["data"] == []
    assert confined("(?:[a-z]{1,63} ){1,127}barx", "near", "-c", env=env)["data"][0]["count"] == 1
    os.remove("near")
    assert filters(confined("aaa", env=env)) == {"a" * 250: []}


@pytest.mark.parametrize("engine", ["rurex", "re2"])
@pytest.mark.parametrize(
    "pattern", [r"\w{9000}", "(((a{999}){999}){999}){999}", "(" * 5000 + ")" * 5000, "a{99999999}"]
)
def test_a_pattern_too_big_to_compile(tree, engine, pattern):
    assert confined(pattern, env={"RF_ENGINE": engine})["errors"][0]["code"] == "BAD_PATTERN"


def test_a_timeout_holds_inside_one_endless_file_and_keeps_what_was_found(tree):
    tree.write({".ignore": "deps/\n", "a.txt": "needle", "b.txt": "needle", "deps": None})
    with open("deps/endless", "wb") as file:
        file.truncate(1 << 40)
    envelope = confined("needle", "--max-filesize", "0", "--timeout", "1", "--limit", "1", "-j1")
    pagination = envelope["meta"]["pagination"]
    assert (texts(envelope), envelope["meta"]["complete"], "TIMEOUT" in warnings(envelope)) == (["needle"], False, True)
    assert (pagination["cursor"], "--timeout 0" in pagination["next_command"]) == (None, True)
    assert "timed out" in envelope["meta"]["headline"]


def test_a_timeout_holds_inside_one_call_of_the_engine(tree):
    """This takes the engine many minutes, far past the limit that `run` sets."""
    tree.write({"slow.txt": random.Random(1).randbytes(20 * MIB).translate(b"ab" * 128)})
    assert list(warnings(confined("a[ab]{5000}[0-9]", "--timeout", "0.5"))) == ["TIMEOUT"]
    assert processes_in(tree.root) == []
