"""`rf content --history`, on real repositories."""

import gzip
import io
import json
import os
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import FUZZ, call, error, filters, run, shell, texts, warnings


def past(envelope):
    return {row["file"]: row["hidden_by"][-1] for row in envelope["data"] if row["surfaced_by"] == "history"}


def search(*args):
    return call("content", "--history", "needle", *args)


def on(day):
    return {"GIT_COMMITTER_DATE": f"2024-01-{day:02}T00:00:00Z"}


commits = st.lists(
    st.tuples(
        st.lists(st.integers(0, 99), max_size=2),
        st.dictionaries(
            st.sampled_from(["a", "b c", "d/é", "d/e/f"]),
            st.sampled_from(["needle\n", "x\nneedle 2\n", "other\n", None]),
            max_size=2,
        ),
        st.booleans(),
    ),
    min_size=1,
    max_size=9,
)


@settings(max_examples=40 * FUZZ)
@given(commits)
def test_random_histories_give_the_paths_that_git_grep_finds(tree, history):
    script, day = io.StringIO(), 0
    for number, (parents, changes, later) in enumerate(history):
        day += later
        script.write(
            f"commit refs/heads/b{number}\nmark :{number + 1}\ncommitter t <t@example.com> {day * 86400} +0000\n"
        )
        script.write(f"data 2\nc{number}\n")
        for word, parent in zip(
            ("from", "merge"), dict.fromkeys(each % number for each in parents if number), strict=False
        ):
            script.write(f"{word} :{parent + 1}\n")
        for path, text in changes.items():
            script.write(f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" if text else f"D {path}\n")
    tree.clear().init()
    subprocess.run(["git", "fast-import", "--quiet"], input=script.getvalue().encode(), check=True)
    family = {line.split()[0]: line.split()[1:] for line in tree.git("rev-list", "--all", "--parents").splitlines()}
    grep = subprocess.run(["git", "grep", "-lz", "needle", *family], capture_output=True, text=True).stdout
    holds = {tuple(entry.split(":", 1)) for entry in grep.split("\0") if entry}
    times = dict(line.split() for line in tree.git("log", "--all", "--format=%H %ct").splitlines())

    envelope = search()
    assert set(past(envelope)) == {path for _, path in holds} and envelope["meta"]["complete"]
    for path, step in past(envelope).items():
        holders = [commit for commit, each in holds if each == path]
        assert int(times[step["commit"]]) == max(int(times[commit]) for commit in holders)
        children = [commit for commit, parents in family.items() if step["commit"] in parents]
        assert step["commit"] in holders and not set(children) & set(holders)
        assert (step["removed_in"] is None) == (not children)
        if removed_in := step["removed_in"]:
            assert removed_in not in holders and set(family[removed_in]) & set(holders)
    assert len(envelope["commands"]) == len(envelope["data"])
    assert all(command.startswith("git show ") and b"needle" in shell(command) for command in envelope["commands"])


def test_a_row_has_the_last_version_and_the_commit_that_removed_it_newest_first(tree):
    tree.init().commit("add", {"old.py": "needle 1\n", "new.py": "needle\n", "stays.py": "needle\n"}, **on(1))
    last = tree.commit("edit", {"old.py": "\nneedle 2\n"}, **on(2))
    removal = tree.commit("drop it", {"old.py": "clean\n"}, **on(3))
    tree.git("mv", "new.py", "renamed.py")
    tree.commit("rename", **on(4))
    envelope = search()
    assert list(filters(envelope)) == ["renamed.py", "stays.py", "old.py", "new.py"]
    assert envelope["data"][2]["matches"] == [{"line": 2, "column": 1, "text": "needle 2"}]
    assert envelope["data"][2]["hidden_by"] == [
        {
            "filter": "history",
            "commit": last,
            "removed_in": removal,
            "date": "2024-01-03T00:00:00Z",
            "subject": "drop it",
        }
    ]


def test_a_removal_on_a_branch_is_credited_to_its_commit_and_not_to_the_merge(tree):
    tree.init().commit("add", {"a": "needle\n"}, **on(1))
    tree.git("switch", "-qc", "side")
    removal = tree.commit("remove", {"a": ""}, **on(2))
    tree.git("switch", "-q", "main")
    holder = tree.commit("other work", {"b": ""}, **on(3))
    tree.git("merge", "-q", "--no-edit", "side", **on(4))
    assert (past(search())["a"]["commit"], past(search())["a"]["removed_in"]) == (holder, removal)


def test_of_several_removals_that_a_merge_brings_in_the_last_is_credited(tree):
    tree.init().commit("add", {"a": "needle\n"}, **on(1))
    tree.git("switch", "-qc", "side")
    tree.commit("remove", {"a": ""}, **on(2))
    tree.commit("restore", {"a": "needle\n"}, **on(3))
    removal = tree.commit("remove for good", {"a": ""}, **on(4))
    tree.git("switch", "-qc", "unmerged", "main")
    tree.commit("remove elsewhere", {"a": "gone\n"}, **on(5))
    tree.git("switch", "-q", "main")
    holder = tree.commit("other work", {"b": ""}, **on(6))
    tree.git("merge", "-q", "--no-edit", "side", **on(7))
    step = past(search())["a"]
    assert (step["commit"], step["removed_in"], step["subject"]) == (holder, removal, "remove for good")


def test_of_several_removals_in_a_line_each_file_has_its_own_last(tree):
    tree.init().commit("add", {"a": "needle\n", "b": "needle\n"}, **on(1))
    both = tree.commit("remove both", {"a": "", "b": ""}, **on(2))
    tree.commit("restore one", {"a": "needle\n"}, **on(3))
    again = tree.commit("remove it again", {"a": ""}, **on(4))
    tree.commit("other work", {"a": "other\n"}, **on(5))
    assert {path: step["removed_in"] for path, step in past(search()).items()} == {"a": again, "b": both}


def test_tags_every_stash_entry_and_linked_worktrees_count(tree):
    tree.init().commit("base", {"first": "", "second": ""})
    for name in ("first", "second"):
        tree.write({name: "needle"}).git("stash", "-q")
    tree.commit("tagged", {"tagged": "needle"})
    tree.git("tag", "-a", "-m", "v1", "v1")
    tree.git("reset", "-q", "--hard", "HEAD~")
    tree.git("worktree", "add", "-q", "--detach", "../linked")
    shell("cd ../linked && echo needle > detached && git add . && git commit -qm detached")
    assert set(past(search())) == {"first", "second", "tagged", "detached"}
    os.chdir("../linked")
    assert set(past(search())) == {"first", "second", "tagged"}


def test_path_and_scope_apply_to_history_and_commands_run_from_anywhere(tree):
    tree.init().commit("add", dict.fromkeys(["top.py", "s*/a.py", "s*/b.md", "s*/d/.c.py", "sub/e.py"], "needle\n"))
    tree.git("rm", "-qr", ".")
    tree.commit("remove", {"s*/kept": ""})
    assert set(past(search("sub"))) == {"sub/e.py"}
    assert error("content", "--history", "needle", "never")["code"] == "PATH_NOT_FOUND"
    os.chdir("s*")
    assert filters(search("-t", "py")) == {"a.py": ["history"], "d/.c.py": ["history"]}
    assert set(past(search("-d", "1", "-g", "!*.md"))) == {"a.py"}
    assert shell(search("-d", "1")["commands"][0]) == b"needle\n"
    os.chdir(tree.root.parent)
    envelope = search("tree/top.py")
    assert (list(past(envelope)), shell(envelope["commands"][0])) == (["tree/top.py"], b"needle\n")


def test_no_command_prints_a_secret_or_a_binary_file_from_history(tree):
    files = {
        ".env": "needle=Zq8planted\n",
        "a.py": 'needle\npassword = "Zq8planted"\n',
        "b": "\0needle",
        "c.gz": gzip.compress(b"needle"),
    }
    tree.init().commit("add", files)
    tree.git("rm", "-qr", ".")
    tree.commit("remove")
    envelope = search("-A1")
    assert (filters(envelope)["b"], filters(envelope)["c.gz"]) == (["binary", "history"], ["compressed", "history"])
    assert "Zq8planted" not in json.dumps(envelope) and "needle=[masked]" in texts(envelope)
    assert [command[:20] for command in envelope["commands"]] == ["git log -1 --oneline"]
    assert search("-l")["commands"] == envelope["commands"]


def test_a_secret_in_a_subject_is_printed_by_neither_the_row_nor_its_command(tree):
    tree.init().commit("set DB_PASSWORD=Zq8planted", {".env": "needle=1"})
    os.remove(".env")
    envelope = search()
    assert past(envelope)[".env"]["subject"] == "set DB_PASSWORD=[masked]"
    printed = shell(envelope["commands"][0])
    assert printed.startswith(past(envelope)[".env"]["commit"].encode()) and b"Zq8" not in printed


def test_a_skipped_file_on_disk_does_not_come_back_as_history(tree):
    tree.init().commit("add", {".here": "needle", ".gone": "needle"})
    os.remove(".gone")
    tree.git("config", "i18n.logOutputEncoding", "UTF-16")
    assert filters(search("--skip", "hidden")) == {".gone": ["history"]}


def test_a_repository_with_no_commit_and_a_folder_outside_any(tree):
    tree.write({"a": "needle"})
    envelope = search()
    assert (list(warnings(envelope)), envelope["meta"]["complete"], filters(envelope)) == (
        ["GIT_NOT_WORK_TREE"],
        True,
        {"a": []},
    )
    tree.init()
    assert (search()["warnings"], filters(search())) == ([], {"a": []})


def snapshot(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


@pytest.mark.parametrize("how", ["--depth=1", "--filter=blob:none", "--filter=tree:0"])
def test_a_shallow_or_partial_clone_says_so_and_fetches_nothing(tree, how):
    tree.init().commit("one", {"gone": "needle gone\n"})
    tree.commit("two", {"gone": "", "edited": "needle\n"})
    tree.git("config", "uploadpack.allowFilter", "true")
    tree.git("clone", "-q", how, tree.root.as_uri(), "../clone")
    os.chdir("../clone")
    os.remove("edited")
    before = snapshot(tree.root.parent / "clone")
    envelope = search()
    assert (list(past(envelope)), envelope["meta"]["complete"]) == (["edited"], False)
    assert "GIT_HISTORY_PARTIAL" in warnings(envelope) and "GIT_HISTORY_ERROR" not in warnings(envelope)
    assert snapshot(tree.root.parent / "clone") == before


def test_max_commits_keeps_the_newest_and_says_so(tree):
    tree.init().commit("one", {"a": "needle", "b": "needle"})
    tree.commit("two", {"a": ""})
    tree.commit("three", {"b": ""})
    envelope = search("--max-commits", "2")
    assert (list(past(envelope)), "GIT_HISTORY_PARTIAL" in warnings(envelope)) == (["b"], True)
    assert search("--max-commits", "3")["meta"]["complete"]


@pytest.mark.parametrize("damaged", ["HEAD~:gone", "HEAD~^{tree}", "HEAD~"])
@pytest.mark.parametrize("lost", [True, False])
def test_a_damaged_repository_is_a_warning_and_the_rows_from_disk_stand(tree, damaged, lost):
    tree.init().commit("one", {"gone": "needle gone", "here": "needle"})
    tree.commit("two", {"gone": ""})
    name = tree.git("rev-parse", damaged)
    os.remove(path := f".git/objects/{name[:2]}/{name[2:]}")
    tree.write({} if lost else {path: "garbage"})
    envelope = search()
    assert (filters(envelope), list(warnings(envelope)), envelope["meta"]["complete"]) == (
        {"here": []},
        ["GIT_HISTORY_ERROR"],
        False,
    )


def test_without_git_the_rows_from_disk_stand(tree):
    tree.init().commit("one", {"a": "needle"})
    envelope = json.loads(run("content", "--history", "needle", "--json", env={"PATH": str(tree.root)}).stdout)
    assert (filters(envelope), list(warnings(envelope)), envelope["meta"]["complete"]) == (
        {"a": []},
        ["GIT_ABSENT"],
        False,
    )


def test_under_a_root_git_may_lead_out_only_to_the_repository_of_this_worktree(tree, monkeypatch):
    tree.init().commit("one", {"a": "needle"})
    tree.commit("two", {"a": ""})
    tree.git("worktree", "add", "-q", "--detach", "linked")
    tree.write({"stranger/.git": "gitdir: ../.git\n"})
    monkeypatch.setenv("RF_ROOT", ".")
    os.chdir("linked")
    assert list(past(search())) == ["a"]
    os.chdir("../stranger")
    assert (search()["data"], list(warnings(search()))) == ([], ["GIT_HISTORY_ERROR"])


def test_no_program_that_the_repository_names_is_run(tree):
    tree.init().commit("one", {"a": "needle", ".gitattributes": "* diff=x filter=x\n"})
    tree.commit("two", {"a": ""})
    (tree.root / "hook").write_text(f"#!/bin/sh\ntouch '{tree.root}/ran'\n")
    os.chmod("hook", 0o755)
    for key in ("core.fsmonitor", "core.pager", "diff.external", "diff.x.textconv", "filter.x.clean", "gpg.program"):
        tree.git("config", key, str(tree.root / "hook"))
    assert list(past(search())) == ["a"] and call("why", "a")["data"][0]["tracked"]
    assert not os.path.exists("ran")


def moves(*args):
    return {file: step.get("moved_to") for file, step in past(search(*args)).items()}


def numbered(word):
    return "".join(f"{word} {number}\n" for number in range(20))


def test_a_move_is_told_from_a_removal_and_comes_after_it(tree):
    before = {
        "gone.py": "needle gone\n",
        "same.py": "needle same\n",
        "edited.py": "needle before\n" + numbered("edited"),
        "donor.py": "def needle():\n" + numbered("donor"),
        "halved.py": "needle kept\nneedle lost\n",
        "heir.py": "needle()\n",
        "twin.py": "needle()\n",
    }
    tree.init().commit("add", before, **on(1))
    tree.git("rm", "-q", "gone.py", "same.py", "edited.py", "halved.py", "twin.py")
    after = {
        "src/same.py": before["same.py"],
        "src/other.py": "needle after\n" + numbered("edited"),
        "donor.py": numbered("donor"),
        "heir.py": "needle()\nclass A:\n    def needle():\nneedle kept\n",
        "unrelated.py": "needle new\n",
    }
    tree.commit("rearrange", after, **on(2))
    assert list(moves().items()) == [
        ("gone.py", None),
        ("halved.py", None),
        ("twin.py", None),
        ("donor.py", "heir.py"),
        ("edited.py", "src/other.py"),
        ("same.py", "src/same.py"),
    ]
    assert b"moved to src/same.py" in run("content", "--history", "needle", "--all").stdout


def test_of_files_that_are_alike_each_moves_to_its_own_name(tree):
    tree.init().commit("add", {"old/a/x": "needle", "old/b/x": "needle"})
    tree.git("mv", "old", "new")
    tree.commit("move")
    assert moves() == {"old/a/x": "new/a/x", "old/b/x": "new/b/x"}


def test_a_move_out_of_scope_is_a_move_but_nothing_outside_the_root_is_named(tree, monkeypatch):
    tree.init().commit("add", {"src/a.js": "needle\n" + numbered("a"), "src/kept": ""})
    os.remove("src/a.js")
    tree.commit("port", {"lib/a.ts": "needle\n" + numbered("a") + "more\n"})
    assert moves("src") == moves("-t", "js") == {"src/a.js": "lib/a.ts"}
    os.chdir("src")
    assert moves() == {"a.js": "../lib/a.ts"}
    monkeypatch.setenv("RF_ROOT", ".")
    assert moves() == {"a.js": None}


def removed(tree, name="old"):
    """Makes a repository from which a match was removed."""
    tree.init().commit("add", {name: f"needle {name}\n"}, **on(1))
    tree.git("rm", "-q", name)
    return tree.commit("remove", {"kept": ""}, **on(2))


def other_tree(tree, name):
    (tree.root.parent / name).mkdir()
    return type(tree)(tree.root.parent / name)


def shown(envelope):
    """What the commands print, all of which are git's."""
    assert envelope["meta"]["complete"]
    return sorted(shell(command).decode().strip() for command in envelope["commands"])


@pytest.mark.parametrize("how", ["replace", "grafts"])
def test_a_graft_hides_neither_the_history_that_it_cuts_off_nor_that_which_it_adds(tree, how):
    ancient = removed(tree, "ancient")
    tree.git("switch", "-q", "--orphan", "second")
    tree.git("branch", "-qD", "main")
    tree.commit("add", {"cut": "needle cut\n"}, **on(3))
    head = tree.commit("remove", {"cut": ""}, **on(4))
    if how == "replace":
        tree.git("replace", "--graft", head, ancient)
    else:
        tree.write({".git/info/grafts": f"{head} {ancient}\n"})
    envelope = search()
    assert {file: step["removed_in"] for file, step in past(envelope).items()} == {"cut": head, "ancient": ancient}
    assert shown(envelope) == ["needle ancient", "needle cut"]


def test_a_replaced_blob_is_searched_both_ways(tree):
    tree.init().commit("add", {"a": "needle original\n", "b": "clean\n"})
    tree.commit("remove", {"a": "", "b": ""})
    for path, text in (("a", "redacted\n"), ("b", "needle substitute\n")):
        tree.write({"../blob": text})
        tree.git("replace", tree.git("rev-parse", f"HEAD~:{path}"), tree.git("hash-object", "-w", "../blob"))
    assert shown(search()) == sorted(texts(search())) == ["needle original", "needle substitute"]


def test_a_bare_repository_is_searched_from_inside_and_outside(tree):
    removed(tree)
    tree.commit("more", {"src/now": "needle now\n"})
    tree.git("clone", "-q", "--bare", ".", "../bare.git")
    os.chdir("..")
    envelope = search("bare.git")
    assert (set(past(envelope)), shown(envelope)) == (
        {"bare.git/old", "bare.git/src/now"},
        ["needle now", "needle old"],
    )
    commit = past(envelope)["bare.git/old"]["commit"]
    assert b"needle old" in run("show", "--rev", commit, "bare.git/old:1").stdout
    os.chdir("bare.git")
    assert (list(past(search("src"))), shown(search("src"))) == (["src/now"], ["needle now"])


def test_git_dir_gives_a_history_to_a_folder_without_one_and_to_no_other(tree, monkeypatch):
    removed(tree)
    removed(other_tree(tree, "own"), "its")
    other_tree(tree, "plain").write({"sub/a": "", "../beside/a": ""})
    monkeypatch.setenv("GIT_DIR", str(tree.root / ".git"))
    os.chdir("../plain")
    assert (list(past(search())), shown(search())) == (["old"], ["needle old"])
    assert list(warnings(search("../beside"))) == ["GIT_NOT_WORK_TREE"]
    assert (list(past(search("../own"))), shown(search("../own"))) == (["../own/its"], ["needle its"])
    os.chdir("../own")
    assert shown(search()) == ["needle its"]
    monkeypatch.setenv("GIT_WORK_TREE", str(tree.root.parent / "plain"))
    assert (shown(search()), list(past(search("../plain")))) == (["needle its"], ["../plain/old"])
    monkeypatch.setenv("GIT_DIR", "absent")
    assert list(warnings(search("../plain"))) == ["GIT_HISTORY_ERROR"]


def test_under_a_root_neither_git_dir_nor_a_bare_repository_leads_out(tree, monkeypatch):
    removed(tree)
    files = {"bare/HEAD": "ref: refs/heads/main\n", "bare/objects": None, "bare/refs": None}
    other_tree(tree, "root").write(files | {"bare/commondir": str(tree.root / ".git")})
    os.chdir("../root")
    assert list(past(search("bare"))) == ["bare/old"]
    monkeypatch.setenv("RF_ROOT", ".")
    monkeypatch.setenv("GIT_DIR", str(tree.root / ".git"))
    for path in (".", "bare"):
        assert (search(path)["data"], list(warnings(search(path)))) == ([], ["GIT_HISTORY_ERROR"])


def test_submodules_that_are_checked_out_are_searched_within_the_scope(tree):
    add = ("-c", "protocol.file.allow=always", "submodule")
    removed(other_tree(tree, "inner"), "deep.py")
    removed(outer := other_tree(tree, "outer"), "old.md")
    outer.git(*add, "add", "-q", "../inner", "in")
    outer.commit("nest")
    tree.init().git(*add, "add", "-q", "../outer", "lib/out")
    tree.git(*add, "update", "-q", "--init", "--recursive")
    tree.commit("nest")
    assert set(past(search())) == set(past(search("lib"))) == {"lib/out/old.md", "lib/out/in/deep.py"}
    assert shown(search()) == ["needle deep.py", "needle old.md"]
    assert set(past(search("-d", "3"))) == set(past(search("-g", "!in"))) == {"lib/out/old.md"}
    assert set(past(search("-t", "py"))) == set(past(search("lib/out/in"))) == {"lib/out/in/deep.py"}
    tree.git("submodule", "deinit", "-q", "-f", "--all")
    assert (search()["data"], list(warnings(search()))) == ([], ["NOT_CHECKED_OUT"])


def test_a_submodule_is_searched_however_gitmodules_is_written(tree):
    removed(other_tree(tree, "inner"), "deep.py")
    tree.init().git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "../inner", "in")
    tree.commit("nest", {".gitmodules": '[submodule "in"] path = "in" # pinned\n'})
    assert set(past(search())) == {"in/deep.py"}


def test_gitmodules_cannot_lead_the_search_out_of_its_repository(tree):
    removed(other_tree(tree, "beside"))
    paths = ("../beside", "link", str(tree.root.parent / "beside"), ".", "a\0b")
    tree.init().commit("add", {".gitmodules": "".join(f'[submodule "m"]\npath = {path}\n' for path in paths)})
    os.symlink("../beside", "link")
    assert search()["data"] == []
