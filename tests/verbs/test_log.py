"""Which commits `rf log` names, and which one `content --history` credits with a match."""

import json
import subprocess

import pytest
from changes_support import committed, plain, subjects
from support import call, error

FEE = "def fee(price):\n    rate = 1\n    base = 2\n    extra = 3\n    return price * rate + base + extra\n"
OTHER = "def other():\n    return 0\n"
BOTH = f"{FEE}\n\n{OTHER}"


def commits(*args):
    return call("log", *args)["data"][0]["commits"]


@pytest.mark.parametrize("name", ["fee", "a.py:fee", "a.py:4"])
def test_only_the_commits_that_changed_its_own_lines_are_listed(tree, name):
    committed(tree, {"a.py": OTHER}).commit("born", {"a.py": BOTH})
    tree.commit("neighbour", {"a.py": BOTH.replace("0", "9")})
    tree.commit("reordered", {"a.py": f"{OTHER}\n\n{FEE}"})
    last = tree.commit("raised", {"a.py": "import os\n" + BOTH.replace("= 1", "= 5")}, GIT_AUTHOR_NAME="Zoë")
    assert subjects(name) == ["raised", "born"]
    told = {"commit": last, "date": "2024-01-01T00:00:00Z", "author": "Zoë", "subject": "raised", "change": "body"}
    assert (commits(name)[0], commits(name)[1]["change"]) == (told, "added")


def test_it_is_followed_through_moves_of_its_file_committed_or_not(tree):
    committed(tree, {"a.py": BOTH}).git("mv", "a.py", "b.py")
    tree.commit("moved")
    tree.git("mv", "b.py", "c.py")
    tree.commit("moved and raised", {"c.py": BOTH.replace("= 1", "= 5")})
    (tree.root / "c.py").rename("d.py")
    told = [(each["subject"], each["file"], each.get("old_file")) for each in commits("fee")]
    assert told == [("moved and raised", "c.py", "b.py"), ("one", "a.py", None)]


def test_it_is_followed_through_a_new_name_and_that_of_its_class(tree):
    cart = "class Cart:\n    limit = 1\n\n    def fee(self):\n        return self.rate * self.price\n\n\nX = 1\n"
    committed(tree, {"a.py": cart}).commit("class", {"a.py": cart.replace("Cart", "Basket")})
    tree.commit("method", {"a.py": cart.replace("Cart", "Basket").replace("fee", "charge")})
    assert [(each["subject"], each.get("old_name")) for each in commits("charge")] == [
        ("method", "Basket.fee"),
        ("one", None),
    ]


def test_another_function_that_stood_in_its_place_is_not_its_past(tree):
    committed(tree, {"a.py": OTHER}).commit("replaced", {"a.py": FEE})
    assert subjects("fee") == ["replaced"]


def test_the_commit_that_took_it_from_another_file_names_that_file(tree):
    committed(tree, {"a.py": BOTH, "b.py": "X = 1\n"}).commit("split", {"a.py": OTHER, "b.py": "X = 1\n" + FEE})
    assert [(each["change"], each["old_file"]) for each in commits("fee")] == [("moved", "a.py")]


def test_a_merge_counts_only_if_neither_side_had_that_text(tree):
    committed(tree, {"a.py": BOTH}).git("checkout", "-qb", "topic")
    tree.commit("on topic", {"a.py": BOTH.replace("= 1", "= 5")})
    tree.git("checkout", "-q", "main")
    tree.commit("on main", {"a.py": BOTH.replace("= 3", "= 7").replace("0", "9")})
    tree.git("merge", "-q", "-m", "merged", "topic")
    assert (sorted(subjects("fee")), subjects("other")) == (
        ["merged", "on main", "on topic", "one"],
        ["on main", "one"],
    )


def test_an_overload_has_its_own_commits(tree):
    one = "class A {\n  void f(int a) {\n    one();\n  }\n}\n"
    two = one.replace("{\n", "{\n  void f(String s) {\n    two();\n  }\n", 1)
    committed(tree, {"A.java": one}).commit("second", {"A.java": two})
    assert (subjects("A.java:2"), subjects("A.java:5")) == (["second"], ["one"])


def test_each_definition_of_a_name_has_a_row_and_a_glob_picks_among_them(tree):
    committed(tree, {"a.py": FEE}).commit("two", {"b.py": FEE})
    assert [row["file"] for row in call("log", "fee")["data"]] == ["a.py", "b.py"]
    assert subjects("fee", "-g", "b.py") == ["two"]
    assert call("log", "absent")["meta"]["headline"] == "No definition was found."


def test_the_plain_view_has_hunks_and_tells_an_uncommitted_edit(tree):
    first = committed(tree, {"a.py": OTHER}).git("rev-parse", "HEAD")[:12]
    second = tree.commit("two", {"a.py": OTHER.replace("()", "(a)")})[:12]
    tree.write({"a.py": "\n" + OTHER.replace("0", "1")})
    assert plain("log", "other", "-p") == (
        "other a.py:2 (has uncommitted changes)\n"
        f"{second} 2024-01-01 test: two [signature]\n@@ 1\n-def other():\n+def other(a):\n     return 0\n"
        f"{first} 2024-01-01 test: one [added]\n@@ 1\n+def other():\n+    return 0\n"
    )


def test_secrets_are_masked_in_hunks_and_subjects(tree):
    code = 'def login():\n    password = "{}"\n'
    committed(tree, {"a.py": code.format("Hq7Wn2Vb6planted")})
    tree.commit("drop password=Hq7Wn2Vb6planted", {"a.py": code.format("")})
    assert "planted" not in json.dumps(call("log", "login", "-p"))
    assert plain("log", "login", "-p", "--reveal").count("planted") == 3


def test_pages_together_hold_every_commit(tree):
    tree.init()
    for number in range(12):
        tree.commit(f"c{number}", {"a.py": OTHER.replace("0", str(number))})
    seen, cursor = [], []
    while cursor != ["--cursor", None]:
        answer = call("log", "other", "--max-bytes", "1500", *cursor)
        seen.append([each["subject"] for each in answer["data"][0]["commits"]])
        cursor = ["--cursor", answer["meta"]["pagination"]["cursor"]]
    assert len(seen) > 1 and [each for page in seen for each in page] == [f"c{n}" for n in reversed(range(12))]


def introduced(*args):
    return {row["file"]: row.get("introduced") for row in call("content", "needle", "--history", *args)["data"]}


def test_history_names_the_commit_and_the_author_that_brought_a_match(tree):
    committed(tree, {"gone": "a\n", "kept": "needle\n"}).commit("dropped", {"kept": "a\n"})
    tree.git("checkout", "-qb", "topic")
    brought = tree.commit("brought", {"gone": "needle\n", "kept": "needle\n"}, GIT_AUTHOR_NAME="Ann")
    tree.git("checkout", "-q", "main")
    tree.git("merge", "-q", "--no-ff", "-m", "merged", "topic")
    tree.commit("edited", {"gone": "needle\nmore\n", "kept": "needle\nmore\n"})
    tree.commit("removed", {"gone": "more\n"})
    tree.write({"new": "needle\n"})
    told = {"commit": brought, "date": "2024-01-01T00:00:00Z", "author": "Ann", "subject": "brought"}
    assert introduced() == {"gone": told, "kept": told, "new": None}
    assert f"gone  (introduced in {brought[:12]} by Ann, 2024-01-01)" in plain("content", "needle", "--history")


def test_a_history_that_is_cut_short_credits_nobody(tree, monkeypatch):
    committed(tree, {"a": "needle\n"}).commit("two", {"b": "1\n"})
    assert introduced("--max-commits", "1") == {"a": None}
    subprocess.run(["git", "clone", "-q", "--depth=1", f"file://{tree.root}", "../clone"], check=True)
    monkeypatch.chdir("../clone")
    assert introduced() == {"a": None}


def test_a_function_that_is_assigned_to_a_field_has_its_own_past(tree):
    source = (
        "interface Kind {\n  parse(): void;\n}\nfunction check() {}\n"
        "export function init(kind: Kind) {\n  kind.parse = () => {\n    check();\n  };\n}\n"
    )
    tree.init().commit("Add", {"a.ts": source})
    tree.commit("Check twice", {"a.ts": source.replace("check();", "check(); check();")})
    assert [each["subject"] for each in call("log", "a.ts:7")["data"][0]["commits"]] == ["Check twice", "Add"]


def test_a_getter_and_its_setter_each_have_their_commits(tree):
    text = "class A:\n    @property\n    def v(self): pass\n    @v.setter\n    def v(self, x):\n        self.x = 1\n"
    committed(tree, {"a.py": text}).commit("two", {"a.py": text.replace("1", "2")})
    told = [[each["subject"] for each in row["commits"]] for row in call("log", "A.v")["data"]]
    assert told == [["one"], ["two", "one"]]


@pytest.mark.parametrize("verb", ["log", "calls"])
def test_a_function_of_a_notebook_is_refused_and_not_answered_with_nothing(tree, verb):
    cell = {"cell_type": "code", "source": ["def fee():\n", "    fee()\n"], "outputs": [], "metadata": {}}
    committed(tree, {"a.ipynb": json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4}, indent=1)})
    assert "only in a notebook" in error(verb, "fee")["message"]
