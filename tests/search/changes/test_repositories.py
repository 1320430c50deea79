"""`rf diff` and `rf log` in every state that a repository can be in."""

import os
import subprocess

import pytest
from changes_support import JOB, MAIL, callers, changes, committed, plain, rows, snapshot, subjects
from hypothesis import given, settings
from hypothesis import strategies as st
from support import FUZZ, Tree, call, error, warnings
from warm_support import cold, needs_linux, settle, warm, watching

EDITED = MAIL.replace("pass", "return 0")
SAME = [("mail.py", "same", "body")]


def test_a_clean_tree_has_no_changes(tree):
    committed(tree, {"mail.py": MAIL, ".gitignore": "local\n"}).write({"local": "a\n", "mail.py": MAIL})
    assert (plain("diff"), list(rows("--no-ignore"))) == ("No changes.\n", ["local"])


def test_before_the_first_commit_everything_is_added(tree):
    tree.init().write({"mail.py": MAIL, "job.py": JOB}).git("add", "job.py")
    assert [row["status"] for row in rows().values()] == ["added", "added"] and list(rows("HEAD")) == list(rows())
    assert list(rows("--staged")) == ["job.py"]
    assert call("log", "send")["data"] == [
        {"name": "send", "file": "mail.py", "line": 1, "commits": [], "uncommitted": True}
    ]
    tree.commit("one")
    assert list(rows("HEAD^!")) == ["job.py", "mail.py"]


def test_three_dots_compare_with_where_the_branch_began(tree):
    committed(tree, {"mail.py": MAIL}).git("branch", "topic")
    tree.commit("on main", {"main.txt": "a\n"})
    tree.git("checkout", "-q", "topic")
    tree.commit("on topic", {"mail.py": EDITED})
    assert list(rows("main...topic")) == list(rows("main...")) == ["mail.py"]
    assert list(rows("main..topic")) == list(rows("main")) == ["mail.py", "main.txt"]


@pytest.mark.parametrize(
    "revision",
    ["absent", "HEAD~9", "absent..HEAD", "HEAD...absent", "@{upstream}", "HEAD:a", "--output=x", "HEAD\nHEAD"],
)
def test_an_unknown_revision_is_refused_and_never_read_as_a_flag(tree, revision):
    committed(tree, {"a": "1\n"})
    refusal = error("diff", "--", revision)
    assert refusal["code"] == "INVALID_INPUT" and "There is no commit" in refusal["message"]
    assert sorted(os.listdir()) == [".git", "a"]


def test_other_wrong_arguments(tree):
    committed(tree, {"a": "1\n"})
    Tree(tree.root / "inner").write({"b": ""}).init()
    assert error("diff", "HEAD", "absent")["code"] == "PATH_NOT_FOUND"
    assert error("diff", "HEAD..HEAD", "--staged")["code"] == "USAGE"
    assert "another repository" in error("diff", "a", "inner")["message"]


@pytest.mark.parametrize("words", [["diff"], ["log", "send"]])
def test_without_a_repository_or_git_the_answer_is_incomplete(tree, monkeypatch, words):
    def told():
        answer = call(*words)
        return answer["meta"]["complete"], list(warnings(answer))

    tree.write({"mail.py": MAIL})
    assert told() == (False, ["GIT_NOT_WORK_TREE"])
    tree.write({".git/HEAD": ""})
    assert told() == (False, ["GIT_HISTORY_ERROR"])
    monkeypatch.setenv("PATH", "")
    assert told() == (False, ["GIT_ABSENT"])


def test_a_repository_outside_the_root_is_not_read(tree, monkeypatch):
    committed(tree, {"mail.py": MAIL})
    Tree(tree.root / "../inner").write({".git": f"gitdir: {tree.root}/.git\n", "mail.py": EDITED})
    monkeypatch.chdir("../inner")
    monkeypatch.setenv("RF_ROOT", ".")
    for answer in (call("diff"), call("log", "send")):
        assert (answer["data"], list(warnings(answer))) == ([], ["GIT_HISTORY_ERROR"])


def test_a_link_is_compared_by_where_it_leads_and_never_followed(tree):
    committed(tree, {"folder/a.py": "A = 1\n"})
    tree.write({"../outside/a.py": "PLANTED = 1\n"}).git("rm", "-rq", "--cached", "folder")
    tree.git("reset", "-q")
    os.rename("folder", "../old")
    os.symlink("../outside", "folder")
    os.symlink("../outside/a.py", "link.py")
    os.mkfifo("fifo")
    told = {file: (row["status"], row.get("notes")) for file, row in rows().items()}
    assert told == {"folder": ("added", ["link"]), "folder/a.py": ("removed", None), "link.py": ("added", ["link"])}
    assert "PLANTED" not in plain("diff", "-p")


def test_no_program_of_the_config_runs_and_nothing_is_written(tree):
    committed(tree, {"mail.py": MAIL, "job.py": JOB, ".gitattributes": "* diff=x filter=x\n"})
    tree.commit("two", {"mail.py": EDITED})
    program = tree.write({"../program": f"#!/bin/sh\ntouch {tree.root}/../ran\ncat\n"}).root / "../program"
    program.chmod(0o755)
    names = "diff.external diff.x.command diff.x.textconv filter.x.clean filter.x.process core.fsmonitor gpg.program"
    for name in [*names.split(), "core.pager"]:
        tree.git("config", name, str(program))
    tree.git("config", "log.showSignature", "true")
    tree.write({"mail.py": EDITED.replace("(to)", "(to, body)"), "job.py": JOB})
    before = snapshot(tree.root)
    assert callers("-p") == {"send": ["job.py:5"]} and list(rows()) == ["mail.py"]
    assert (changes("HEAD^!"), changes("--staged"), subjects("same", "-p")) == (SAME, [], ["two", "one"])
    assert snapshot(tree.root) == before and not os.path.exists("../ran")


def test_an_edit_within_the_tick_of_the_index_is_seen(tree):
    committed(tree, {"a": "1\n"})
    status = os.stat("a")
    tree.write({"a": "2\n"})
    os.utime("a", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert list(rows()) == ["a"]


def test_a_conflict_is_told(tree):
    committed(tree, {"mail.py": MAIL}).git("checkout", "-qb", "topic")
    tree.commit("theirs", {"mail.py": MAIL.replace("return to", "return 1")})
    tree.git("checkout", "-q", "main")
    tree.commit("ours", {"mail.py": MAIL.replace("return to", "return 2")})
    subprocess.run(["git", "merge", "topic"], capture_output=True)
    assert rows()["mail.py"]["notes"] == rows("--staged")["mail.py"]["notes"] == ["conflict"]
    assert (changes(), changes("--staged")) == ([("mail.py", "send", "body")], [])
    assert subjects("send") == ["ours", "one"]


def test_a_submodule_is_one_row_and_has_its_own_diff(tree):
    inner = committed(Tree(tree.write({"lib": None}).root / "lib"), {"mail.py": MAIL})
    first = inner.git("rev-parse", "HEAD")[:12]
    committed(tree, {".gitmodules": '[submodule "lib"]\n\tpath = lib\n'})
    assert rows() == {}
    inner.write({"mail.py": EDITED})
    assert rows()["lib"]["notes"] == [f"submodule {first}", "has uncommitted changes"]
    assert changes("lib") == [("lib/mail.py", "same", "body")]
    second = inner.commit("two")[:12]
    assert rows()["lib"]["notes"] == [f"submodule {first}..{second}"]
    assert subjects("same") == ["two", "one"]


def test_binaries_modes_and_large_files_are_listed(tree):
    committed(tree, {"a.py": b"\0\1\2", "run": "echo\n", "big": "a\n"})
    tree.write({"a.py": b"\0\1\3", "big": "a\n" * 5_000_000, "empty": ""})
    os.chmod("run", 0o755)
    assert (
        plain("diff", "-p") == "a.py (binary)\nbig (too large to compare)\nempty (added)\nrun (mode 100644 to 100755)\n"
    )


SAVED = {
    "CR LF": lambda text: text.replace("\n", "\r\n").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "no last line end": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_a_file_is_compared_by_its_text_however_it_was_saved(tree, saved):
    committed(tree, {"mail.py": MAIL, "job.py": saved(JOB)}).write({"mail.py": saved(MAIL)})
    assert plain("diff") == "mail.py (only line ends or the encoding differ)\n"
    tree.commit("saved")
    tree.write({"mail.py": saved(EDITED.replace("(to)", "(to, body)"))})
    assert (len(changes()), callers()) == (2, {"send": ["job.py:5"]})
    tree.commit("edited")
    assert (callers("HEAD^!"), subjects("send")) == ({"send": ["job.py:5"]}, ["edited", "one"])


@pytest.mark.parametrize("setting", ["[core]\n\tautocrlf = true\n", "* text=auto\n", "*.py eol=crlf\n"])
def test_line_ends_that_git_converts_are_no_change(tree, setting):
    committed(tree, {"mail.py": MAIL})
    with open(".git/config" if "core" in setting else ".git/info/attributes", "a") as file:
        file.write(setting)
    tree.write({"mail.py": MAIL.replace("\n", "\r\n")})
    assert rows() == {}


def test_what_a_sparse_checkout_leaves_out_is_not_removed(tree):
    committed(tree, {"kept/a": "1\n", "away/b": "1\n"}).git("sparse-checkout", "set", "--sparse-index", "kept")
    assert rows() == {}


def test_a_repository_of_sha_256_and_odd_names(tree):
    tree.git("init", "-q", "--object-format=sha256")
    names = ["-a", "b\nc", "d*", ":e", "é f"]
    tree.commit("one", dict.fromkeys([*names, "same"], "1\n"))
    tree.write(dict.fromkeys(names, "2\n") | {"same": "1\n"})
    assert list(rows()) == sorted(names)


def cloned(tree, monkeypatch, *how):
    committed(tree, {"mail.py": MAIL}).commit("two", {"mail.py": EDITED})
    tree.git("config", "uploadpack.allowFilter", "true")
    tree.git("clone", "-q", *how, f"file://{tree.root}", "../clone")
    monkeypatch.chdir("../clone")
    return Tree(tree.root / "../clone")


def test_a_shallow_clone_says_where_it_ends(tree, monkeypatch):
    cloned(tree, monkeypatch, "--depth=1")
    assert call("diff")["meta"]["complete"]
    assert all("shallow" in error("diff", each)["remediation"] for each in ("HEAD~1", "HEAD^!"))
    answer = call("log", "send")
    assert (answer["meta"]["complete"], list(warnings(answer))) == (False, ["GIT_HISTORY_PARTIAL"])
    assert [each["change"] for each in answer["data"][0]["commits"]] == ["oldest"]


@pytest.mark.parametrize("how", ["blob:none", "tree:0"])
def test_a_partial_clone_fetches_nothing_and_says_what_it_lacks(tree, monkeypatch, how):
    clone = cloned(tree, monkeypatch, f"--filter={how}").write({"mail.py": MAIL})
    before = snapshot(clone.root)
    assert changes() == SAME and call("diff")["meta"]["complete"]
    for answer in (call("diff", "HEAD^!"), call("log", "same")):
        assert (answer["meta"]["complete"], list(warnings(answer))) == (False, ["GIT_HISTORY_PARTIAL"])
    assert error("diff", "1" * 40)["code"] == "INVALID_INPUT"
    assert snapshot(clone.root) == before


def test_a_bare_repository_compares_commits(tree, monkeypatch):
    cloned(tree, monkeypatch, "--bare")
    assert changes("HEAD^!") == SAME and "bare" in error("diff")["message"]


def test_a_linked_worktree_has_its_own_index(tree, monkeypatch):
    committed(tree, {"mail.py": MAIL}).git("worktree", "add", "-q", "../linked")
    tree.write({"../linked/mail.py": EDITED, "only-here": ""})
    monkeypatch.chdir("../linked")
    assert (changes(), list(rows())) == (SAME, ["mail.py"])


@needs_linux
def test_a_warm_answer_is_the_cold_one(tree):
    committed(tree, {"mail.py": MAIL, "job.py": JOB}).write({"mail.py": MAIL.replace("(to)", "(to, body)")})
    with watching(tree.root):
        settle(tree.root)
        for words in (["diff"], ["log", "send", "-p"]):
            assert warm(words, tree.root) == cold(words, tree.root)


files = st.dictionaries(st.sampled_from(["a", "b", "d/e"]), st.sampled_from(["1\n", "2\n", "", None]), max_size=3)


@pytest.mark.seeded
@settings(max_examples=12 * FUZZ)
@given(files, files, files)
def test_the_changed_files_are_those_that_git_lists(tree, first, staged, on_disk):
    def write(texts):
        for name, text in texts.items():
            (tree.root / name).unlink(missing_ok=True) if text is None else tree.write({name: text})

    def ours(*words):
        return {name for row in rows(*words).values() for name in (row["file"], row.get("old_file")) if name}

    def theirs():
        return set(tree.git("diff", "--cached", "--name-only", "--no-renames").split())

    tree.clear().init()
    write(first)
    tree.commit("one")
    write(staged)
    tree.git("add", "-A")
    write(on_disk)
    assert ours("--staged") == theirs()
    found = ours()
    tree.git("add", "-A")
    assert found == theirs()
