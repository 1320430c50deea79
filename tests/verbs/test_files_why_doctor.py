"""`rf files`, `rf why` and `rf doctor`."""

import json
import os

import pytest
from support import call, error, filters, follow, paths_in, run, shell, warnings

NAMES = [
    "app/[id].tsx",
    "app/i.tsx",
    "app/lib/util.js",
    "lib/util.js",
    "Makefile",
    ".ci.yml",
    "OLD.YML",
    "cafe\u0301.md",
]


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        (["[id].tsx"], {"app/[id].tsx": [], "app/i.tsx": []}),
        (["*.yml"], {".ci.yml": ["hidden"]}),
        (["*.{md,tsx}", "-g", "!app"], {"cafe\u0301.md": []}),
        (["lib/*.js"], {"lib/util.js": []}),
        (["lib/*.js", "app"], {"app/lib/util.js": []}),
        (["**/lib/*"], {"lib/util.js": [], "app/lib/util.js": []}),
        (["p/lib"], {"app/lib/util.js": []}),
        (["makef"], {"Makefile": ["case"]}),
        (["makef", "-S"], {"Makefile": []}),
        (["café"], {"cafe\u0301.md": ["normalization"]}),
        (["*.YML", "-g", "!OLD*"], {".ci.yml": ["hidden", "case"]}),
        (["*.JS", "app"], {"app/lib/util.js": ["case"]}),
        (["LIB/*"], {"lib/util.js": ["case"]}),
        (["[id"], {"app/[id].tsx": []}),
    ],
)
def test_a_name_is_a_glob_or_a_piece(tree, ripgrep, args, expected):
    tree.write(dict.fromkeys(NAMES, ""))
    envelope = call("files", *args)
    assert filters(envelope) == expected
    assert {name for name in expected if expected[name]} <= {
        path for each in envelope["commands"] for path in paths_in(shell(each))
    }


def test_a_folder_given_as_the_name_is_not_an_empty_answer(tree):
    tree.write(dict.fromkeys(NAMES, ""))
    assert len(call("files", ".")["data"]) == len(NAMES)
    assert len(follow(warnings(call("files", "app"))["PATTERN_HINT"]["command"])["data"]) == 3
    assert follow(warnings(call("files", str(tree.root / "Makefile")))["PATTERN_HINT"]["command"])["data"]


def test_a_name_that_is_not_utf8_can_be_listed_and_asked_for(tree):
    tree.write({os.fsdecode(b"caf\xe9.txt"): ""})
    assert len(call("files", "*.txt")["data"]) == len(call("files", os.fsdecode(b"f\xe9"))["data"]) == 1


def test_why_names_the_rule_that_hides_a_tracked_file(tree):
    tree.init().commit("add", {"src/lib/util.js": "needle"})
    tree.write({".gitignore": "# python\nlib/\n"})
    hidden_by = [{"filter": "ignore", "rule": "lib/", "source": ".gitignore", "line": 2}]
    row = {"file": "src/lib/util.js", "listed": False, "matched": True, "hidden_by": hidden_by, "tracked": True}
    assert call("why", "util.js", "-e", "needle")["data"] == [row]
    assert call("why", str(tree.root / "src/lib/util.js"))["data"] == [row | {"matched": None}]
    assert call("why", "src/lib")["data"][0]["hidden_by"] == hidden_by
    assert call("why", ".gitignore")["data"][0]["tracked"] is False


def test_why_says_what_else_keeps_a_search_from_a_file(tree):
    tree.write({"outside": "", "in/real/a": "", "in/.git/config": ""})
    os.chdir("in")
    os.symlink("real", "link")
    for path, cause in (("../outside", "outside"), ("link/a", "a link"), (".git/config", "never searches")):
        envelope = call("why", path)
        assert (envelope["data"][0]["listed"], cause in envelope["meta"]["headline"]) == (False, True)


def test_why_judges_the_file_that_the_system_would_open(tree):
    tree.write({"src/a/x": "", "src/b": "needle", "b": ""})
    os.symlink("src/a", "link")
    assert call("why", "link/../b", "-e", "needle")["data"][0]["file"] == "src/b"
    assert error("why", "src", "-e", "needle")["code"] == "INVALID_INPUT"


def test_a_bare_name_prefers_the_project_to_ignored_folders(tree):
    tree.write({".ignore": "deps/\n", "deps/index.js": "", "deps/only.js": "", "a/index.js": ""})
    assert [call("why", name)["data"][0]["file"] for name in ("index.js", "only.js")] == ["a/index.js", "deps/only.js"]
    tree.write({f"{name}/index.js": "" for name in "bcdefg"})
    found = error("why", "index.js")
    assert (found["code"], "7 candidates" in found["message"], found["message"].count("/index.js")) == (
        "AMBIGUOUS_NAME",
        True,
        5,
    )
    assert error("why", "absent.js")["code"] == "PATH_NOT_FOUND"


def test_doctor_lists_the_sources_in_force_and_warns_of_an_idle_gitignore(tree, monkeypatch):
    tree.write({".gitignore": "a\nb\n", "sub/.ignore": "c\n", "rgrc": "# mine\n--hidden\n"})
    envelope = call("doctor")
    assert (envelope["data"][0]["work_tree"], warnings(envelope)["IGNORE_MODE"]["files"]) == (False, [".gitignore"])
    tree.init()
    monkeypatch.setenv("RIPGREP_CONFIG_PATH", "rgrc")
    envelope = call("doctor", "sub")
    row = envelope["data"][0]
    assert row["ignore_sources"] == [{"source": "sub/.ignore", "rules": 1}, {"source": ".gitignore", "rules": 2}]
    assert (row["work_tree"], row["rg_config"], envelope["warnings"]) == (
        True,
        {"file": "rgrc", "args": ["--hidden"]},
        [],
    )


def test_without_git_and_rg_their_versions_and_tracked_are_null(tree):
    tree.init().commit("add", {"a": ""})
    bare = {"PATH": str(tree.root)}
    versions = json.loads(run("doctor", "--json", env=bare).stdout)["data"][0]["versions"]
    assert (versions["git"], versions["rg"]) == (None, None)
    assert json.loads(run("why", "a", "--json", env=bare).stdout)["data"][0]["tracked"] is None
