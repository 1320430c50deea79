"""What differs on Windows and macOS, as far as Linux can show it."""

import os
from pathlib import Path

import pytest
from mcp_support import session
from support import call, error, run

from rf.files.disk import as_listed

RELATIVE = [".", "", "bin", "./bin"]


@pytest.fixture
def planted(tree, tmp_path):
    """A repository that holds programs. Each leaves a mark if it is run."""
    tree.init().commit("Add", {"a.txt": "needle\n", "unmet.json": '[{"type": "standard", "check": "?"}]'})
    mark = tmp_path / "ran"
    programs = [f"{folder}/{name}" for folder in (".", "bin") for name in ("git", "rg", "ast-grep", "tool")]
    tree.write(dict.fromkeys(programs, f"#!/bin/sh\necho $0 >> '{mark}'\n"))
    for program in programs:
        os.chmod(program, 0o755)
    return mark, {"PATH": os.pathsep.join([*RELATIVE, os.environ["PATH"]])}


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("content needle --history", "a.txt"),
        ("why a.txt --json", '"tracked":true'),
        ("doctor", "git"),
        ("conformance --only oracle.", "pass"),
        ("conformance score tool", "'tool' isn't on PATH"),
        ("conformance grade a.txt --assertions unmet.json --judge tool", "'tool' isn't on PATH"),
    ],
)
def test_no_program_is_taken_from_a_relative_entry_of_path(planted, words, said):
    mark, env = planted
    done = run(*words.split(), env=env)
    assert said in (done.stdout + done.stderr).decode()
    assert not mark.exists()


def test_nor_by_a_server_that_was_started_in_the_searched_folder(tree, planted):
    mark, env = planted

    async def scenario(client):
        result = await client.call_tool("why", {"cwd": str(tree.root), "file": "a.txt"})
        assert result.structured_content["data"][0]["tracked"]

    session(scenario, cwd=tree.root, env=env)
    assert not mark.exists()


def test_an_absolute_entry_is_trusted_wherever_it_is(tree, planted):
    mark, _ = planted
    run("doctor", env={"PATH": str(tree.root / "bin")})
    assert str(tree.root / "bin/git") in mark.read_text()


@pytest.mark.parametrize(
    ("typed", "listed"),
    [("BUILD/out.TXT", "build/Out.txt"), ("build/CL\u00c9", "build/cle\u0301"), ("Two", "Two"), ("two", "two")],
)
def test_a_name_is_spelled_as_its_folder_lists_it(tree, typed, listed):
    tree.write(dict.fromkeys(["build/Out.txt", "build/cle\u0301", "Two", "two"], ""))
    assert as_listed(str(tree.root), typed) == listed


def test_why_asks_the_ignore_rules_about_the_name_on_disk(tree, monkeypatch):
    tree.init().write({".gitignore": "build/\n", "build/out.txt": ""})
    lstat = os.lstat  # as on a disk that ignores letter case
    monkeypatch.setattr(os, "lstat", lambda path, **more: lstat(os.fspath(path).replace("BUILD", "build"), **more))
    for typed in ("BUILD/out.txt", str(Path.cwd() / "BUILD/out.txt")):
        (row,) = call("why", typed)["data"]
        assert (row["file"], row["listed"], row["hidden_by"][0]["rule"]) == ("build/out.txt", False, "build/")


@pytest.mark.parametrize("typed", [r"src\Sbu", r"src\sub", r".\scr\sub"])
def test_a_path_with_backslashes_is_corrected_name_by_name(tree, typed):
    tree.write({"src/sub/a.txt": ""})
    assert error("content", "x", typed)["did_you_mean"].replace("./", "") == "rf content x src/sub --json"
