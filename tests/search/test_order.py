"""Whose file is whose, and which comes first."""

import os

from support import call, run


def files(*args):
    return [row["file"] for row in call("content", "needle", *args)["data"]]


def third_party(*args):
    return {row["file"] for row in call("content", "needle", "--all", *args)["data"] if row.get("third_party")}


def test_source_comes_before_tests_docs_and_generated_files(tree):
    names = ["z/app.go", "a_test.go", "tests/b.py", "CHANGES.md", "docs/conf.py", "a.min.js", "package-lock.json"]
    tree.write(dict.fromkeys(names, "x(needle)"))
    assert files() == files("--max-bytes", "1", "--limit", "9") == names
    assert files("--sort", "path") == run("content", "-l", "needle").stdout.decode().split() == sorted(names)


def test_the_searched_folder_says_nothing_of_the_files_in_it(tree):
    tree.write(dict.fromkeys(["tests/a_test.py", "tests/z.py"], "x(needle)"))
    assert files("tests") == ["tests/z.py", "tests/a_test.py"]


def test_a_folder_is_third_party_if_a_tool_fills_it_and_it_is_ignored(tree):
    theirs = ["node_modules/x/a.js", "env/lib/a.py", "cache/b", ".uv/lib/a.py", ".uv/c.py", "dist/node_modules/d.js"]
    tree.init().write(dict.fromkeys([*theirs, "vendor/committed.go", "dist/a.js", "scripts/a.sh"], "needle"))
    tree.write({".gitignore": "node_modules\nenv\ncache\ndist\nscripts\n", ".uv/.gitignore": "*\n"})
    tree.write(dict.fromkeys(["env/pyvenv.cfg", "cache/CACHEDIR.TAG", ".uv/pyvenv.cfg"], ""))
    assert third_party() == set(theirs)
    assert set(files()[-len(theirs) :]) == set(theirs)
    listed = {"vendor/committed.go", ".uv/c.py"}
    assert set(run("content", "-l", "needle").stdout.decode().split()) == listed


def test_a_vendored_definition_follows_the_projects_own(tree):
    tree.write({"vendor/a.js": "function needle() {}\n", "z/b.py": "class B:\n    def needle(self): pass\n"})
    assert files() == [row["file"] for row in call("def", "needle")["data"]] == ["z/b.py", "vendor/a.js"]


def test_a_definition_comes_first_also_in_a_third_party_folder(tree):
    theirs = {"vendor/a.py": "needle()\n", "vendor/z.py": "def needle():\n    pass\n"}
    tree.init().write({".gitignore": "vendor/\n", **theirs})
    assert files() == ["vendor/z.py", "vendor/a.py"]
    tree.git("add", "-f", *theirs)
    assert files() == ["vendor/z.py", "vendor/a.py"]


def test_a_tracked_file_is_the_projects_wherever_it_lies(tree):
    tree.init().write({".gitignore": "vendor/\n", "vendor/patched.go": "needle", "vendor/other.go": "needle"})
    tree.git("add", "-f", "vendor/patched.go")
    for version in ("2", "4"):
        tree.git("update-index", "--index-version", version)
        assert third_party() == {"vendor/other.go"}
        assert not call("content", "needle")["meta"]["headline"].startswith("No project file")


def test_a_rule_that_covers_the_searched_folder_makes_nothing_foreign(tree):
    own = [f"src/{number:02}.c" for number in range(15)]
    tree.init().write({".gitignore": "*\n", "app/.gitignore": "out/\n"})
    tree.write({f"app/{name}": "needle" for name in [*own, "src/out/a.c", "src/node_modules/a.js"]})
    os.chdir("app")
    assert files() == [*own, "src/out/a.c", "src/node_modules/a.js"]
    assert run("content", "-l", "needle").stdout.decode().split() == own


def test_a_worktree_inside_its_repository_is_a_copy_that_comes_last_and_is_masked(tree):
    tree.init().commit("one", {"z.txt": "needle\n"})
    for place in (".agents/one", "listed"):
        tree.git("worktree", "add", "-q", place)
    tree.write({".agents/one/notes": "needle Zq7mK29xPv81Kd4RtB6w\n"})
    envelope = call("content", "needle")
    assert files() == ["z.txt", "listed/z.txt", ".agents/one/notes", ".agents/one/z.txt"]
    assert (third_party(), envelope["meta"]["default_files"]) == (set(files()[1:]), 2)
    assert envelope["data"][2]["masked"]
    assert run("content", "needle").stdout == b"z.txt\n1:needle\n\n3 more in worktrees (--all).\n"


def test_a_token_is_masked_by_its_looks_in_the_projects_ignored_files_alone(tree):
    tree.write(dict.fromkeys(["node_modules/a.txt", "local/a.txt"], "needle Zq7mK29xPv81Kd4RtB6w\n"))
    tree.write({".ignore": "node_modules\nlocal\n"})
    for flags in ([], ["--no-ignore"]):
        rows = call("content", "needle", *flags)["data"]
        assert {row["file"]: "masked" in row for row in rows} == {"local/a.txt": True, "node_modules/a.txt": False}


def test_a_url_is_shown_only_in_an_env_file_that_git_tracks(tree):
    line = "needle=https://example.com/api\n"
    tree.init().commit("one", {".env.production": line})
    tree.write({".env.local": line})
    rows = call("content", "needle")["data"]
    assert {row["file"]: "masked" in row for row in rows} == {".env.local": True, ".env.production": False}
