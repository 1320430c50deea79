"""What rf learns from git about a checkout, on real repositories."""

import gzip
import os
from pathlib import Path

import pytest
from support import call, host, texts, warnings

from rf.core.findings import Unread
from rf.files.git.unchanged import tracked_unchanged, with_damage_on_purpose

BROKEN = gzip.compress(os.urandom(2000))[:500]
SECRET_LINE = "password: plantedword\n"


def not_checked_out(*paths):
    envelope = call("content", "needle", *paths)
    found = warnings(envelope).get("NOT_CHECKED_OUT", {}).get("files", [])
    assert envelope["meta"]["complete"] == (not found)
    return found


@pytest.mark.parametrize(
    "text",
    [
        '[submodule "a"]\n\tpath = lib/a # pinned\n',
        '[submodule "a"]\n\tpath = lib/a ; pinned\n',
        '[submodule "a"] path = lib/"a"\n',
        '[submodule "a"]\n\tpath = lib/\\\na\n',
        '\ufeff[submodule "a"]\r\n\tPath = lib/a/\r\n',
        '<<<<<<< HEAD\n[submodule "a"]\n\tpath = lib/a\n',
    ],
)
def test_an_empty_submodule_is_told_however_gitmodules_is_written(tree, text):
    tree.init().write({".gitmodules": text, "lib/a": None, "lib/empty": None})
    assert not_checked_out() == ["lib/a"]


def test_without_git_an_empty_submodule_is_still_told(tree, monkeypatch):
    tree.init().write({".gitmodules": '[submodule "a"]\n\tpath = lib/a\n', "lib/a": None, "lib/empty": None})
    monkeypatch.setenv("PATH", "")
    assert not_checked_out() == ["lib/a"]


@pytest.mark.parametrize("setting", ["sparseCheckout", 'sparseCheckout = "true"', "sparseCheckout = 2 # on"])
def test_a_sparse_checkout_is_told_however_it_is_switched_on(tree, setting):
    tree.init().commit("add", {"kept/a": "", "away/b": "needle"})
    tree.write({".git/config": f"[core]\n\t{setting}\n", ".git/info/sparse-checkout": "/kept/\n"})
    tree.git("read-tree", "-mu", "HEAD")
    assert (not_checked_out(), not_checked_out("kept")) == (["."], [])


def test_a_sparse_checkout_that_is_no_cone_is_judged_by_what_it_leaves_out(tree):
    tree.init().commit("add", {"src/a.py": "", "src/b.md": "needle", "lib/c.py": ""})
    tree.git("sparse-checkout", "set", "--no-cone", "/src/", "/lib/", "!*.md")
    assert (not_checked_out("src"), not_checked_out("lib")) == (["src"], [])


def test_only_a_file_with_the_bytes_in_the_index_is_tracked_unchanged(tree):
    names = ["same", "sub/[é]\n*", "-dash", "changed", "gone"]
    tree.init().commit("add", dict.fromkeys(names, "old"))
    tree.write({"changed": "new", "untracked": "old", "../outside": "old"})
    os.remove("gone")
    assert tracked_unchanged([*names, "untracked", "../outside", "sub"], host().environment) == set(names[:3])


def test_telling_that_runs_no_program_from_gits_config(tree):
    tree.init().commit("add", {"a.gz": BROKEN, ".gitattributes": "*.gz filter=planted\n"})
    tree.git("config", "filter.planted.clean", "touch ../filtered; cat")
    tree.git("config", "core.fsmonitor", "touch ../monitored; false")
    os.utime("a.gz", (1, 1))
    assert tracked_unchanged(["a.gz"], host().environment) == {"a.gz"}
    assert os.listdir("..") == ["tree"]
    tree.git("status")  # which does run both
    assert sorted(os.listdir("..")) == ["filtered", "monitored", "tree"]


def test_only_damage_that_was_committed_is_on_purpose(tree):
    tree.init().commit("add", {"fixture.gz": BROKEN, "large": ""})
    tree.write({"download.gz": BROKEN})
    unread = [Unread("DAMAGED_SKIPPED", "fixture.gz"), Unread("DAMAGED_SKIPPED", "download.gz")]
    marked = with_damage_on_purpose([*unread, Unread("LARGE_SKIPPED", "large")], host().environment)
    assert [each.on_purpose for each in marked] == [True, False, False]


@pytest.mark.parametrize("flags", [(), ("--history",)])
def test_a_committed_broken_archive_leaves_an_empty_answer_complete_until_it_changes(tree, flags):
    tree.init().commit("add", {"fixture.gz": BROKEN, "removed.gz": BROKEN[:-1]})
    os.remove("removed.gz")
    envelope = call("content", *flags, "needle")
    assert (list(warnings(envelope)), envelope["meta"]["complete"]) == (["DAMAGED_SKIPPED"], True)
    tree.write({"fixture.gz": BROKEN[:-9]})
    assert not call("content", *flags, "needle")["meta"]["complete"]


IGNORED_BY_GIT_ALONE = {
    "excludes file": {".git/config": "[core]\nexcludesFile = ../my rules # mine\n", "../my rules": "/sub/a1.yml\n"},
    "include": {
        ".git/config": "[include]\npath = more\n",
        ".git/more": "[core]\nexcludesFile = ../rules\n",
        "../rules": "sub/\n",
    },
    "case": {".git/config": "[core]\nignoreCase\n", ".gitignore": "A1.YML\n"},
    "overruled": {".gitignore": "*.yml\n", "sub/.ignore": "!a1.yml\n"},
    "not UTF-8": {".gitignore": b"# caf\xe9\r\na1.yml\r\n"},
    "POSIX class": {".gitignore": "a[[:digit:]].yml\n"},
}


@pytest.mark.parametrize("files", IGNORED_BY_GIT_ALONE.values(), ids=IGNORED_BY_GIT_ALONE)
def test_a_file_that_only_git_ignores_is_masked_until_it_is_tracked(tree, files):
    tree.init().write({**files, "sub/a1.yml": SECRET_LINE, "other.txt": SECRET_LINE})
    assert tree.git("check-ignore", "sub/a1.yml")
    envelope = call("content", "--sort", "path", "password")
    assert [row["surfaced_by"] for row in envelope["data"]] == ["default", "default"]
    assert texts(envelope) == ["password: plantedword", "password: [masked]"]
    os.chdir("sub")
    assert texts(call("content", "password", "a1.yml")) == ["password: [masked]"]
    tree.git("add", "-f", "sub/a1.yml")
    assert texts(call("content", "password")) == ["password: plantedword"]


@pytest.mark.parametrize("ignore_case", ["true", "false"])
def test_an_ordinary_search_does_not_run_git(tree, monkeypatch, ignore_case):
    tree.init().write({".gitignore": "*.log\n", "a.yml": SECRET_LINE, "../bin/git": "#!/bin/sh\n: > ../ran\n"})
    tree.git("config", "core.ignoreCase", ignore_case)
    os.chmod("../bin/git", 0o755)
    monkeypatch.setenv("PATH", os.path.abspath("../bin"))
    if any(
        word in Path(path).read_text().lower()
        for path in Path("/etc").glob("gitconfig")
        for word in ("include", "excludesfile")
    ):
        pytest.skip("The system's git config may name an ignore file.")
    assert texts(call("content", "password")) == ["password: plantedword"]
    assert not os.path.exists("../ran")
