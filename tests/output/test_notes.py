"""The notes of the plain view say only what is news."""

import pytest
from support import call, run, warnings


def view(*args):
    return run("content", *args).stdout.decode()


@pytest.fixture
def project(tree):
    tree.init().write({".gitignore": ".venv\nnode_modules\nlocal.cfg\n", ".venv/pyvenv.cfg": "", "app.txt": "RETRY\n"})
    tree.write({f".venv/lib/module_{n}.py": "RETRY = 1\nonly_there = 2\n" for n in range(30)})
    return tree.write({".venv/lib/native.so": bytes(3 << 20), "notes.md": "retry\n", "node_modules/a.js": "RETRY\n"})


def test_dependencies_and_other_case_are_one_line(project):
    notes = "1 more with -i; 31 more in .venv/ and node_modules/ (--missed).\n"
    assert view("RETRY") == "app.txt\n1:RETRY\n\n" + notes
    envelope = call("content", "RETRY")
    assert len(envelope["data"]) == 11
    assert set(warnings(envelope)) >= {"LARGE_SKIPPED", "MISSED_CASE", "MISSED_IGNORE", "TRUNCATED"}


def test_the_notes_stay_within_200_bytes_however_many_folders_there_are(project):
    for name in ("a" * 23, "b" * 23, "c" * 90, "d"):
        project.write({f"{name}/pyvenv.cfg": "", f"{name}/.gitignore": "*\n"})
        project.write({f"{name}/lib/{n}.py": "RETRY" for n in range(40 if len(name) > 1 else 1)})
    project.write({"credentials": "RETRY=secret\n"})
    notes = view("RETRY").rpartition("\n\n")[2]
    assert "152 more in" in notes and "masked" in notes
    assert len(notes.encode()) <= 200 and notes.count("\n") == 2


@pytest.mark.parametrize("args", [["only_there"], ["RETRY", "--missed"], ["RETRY", "--all"], ["RETRY", ".venv/lib"]])
def test_dependencies_are_shown_when_they_are_the_answer_or_asked_for(project, args):
    assert "module_0.py" in view(*args)


def test_a_missed_file_of_the_project_has_its_lines_and_its_reason_and_is_named_once(project):
    project.write({"local.cfg": "RETRY here\n"})
    shown = view("RETRY")
    assert "local.cfg  (ignored by .gitignore:3 'local.cfg')\n1:RETRY here\n" in shown
    assert "plain rg misses 1" in shown and "rg --no-config" not in shown


def test_the_projects_match_in_another_case_is_named_beside_those_of_dependencies(project):
    project.write({"a.txt": "ONLY_THERE\n"})
    assert "a.txt" in view("only_there")


def test_large_files_are_mentioned_only_when_the_answer_is_empty(project):
    assert "native.so" not in view("RETRY")
    assert "native.so" in view("absent", "--max-filesize", "1M")


def test_explain_prints_the_commands_and_the_files_of_the_warnings(project):
    shown = view("RETRY", "--explain")
    assert all(part in shown for part in (*call("content", "RETRY")["commands"], "native.so", "notes.md"))


def test_a_hint_shows_a_few_masked_lines_from_several_files(tree):
    tree.write({"a.js": "maxRetry\n" * 9, ".env": "MAX_RETRY=plantedword\n"})
    matches = warnings(call("content", "max__retry"))["PATTERN_HINT"]["matches"]
    assert matches == [
        {"file": ".env", "line": 1, "text": "MAX_RETRY=[masked]"},
        *({"file": "a.js", "line": number, "text": "maxRetry"} for number in range(1, 5)),
    ]
    assert "  .env\n  1:MAX_RETRY=[masked]\n  a.js\n  1:maxRetry\n" in view("max__retry")


def test_history_is_grouped_by_commit_and_offers_the_symbol(tree):
    added = tree.init().commit("Add", {"a.py": "def f():\n    needle()\n\n\nother = 1\n", "b.txt": "needle\n"})
    tree.commit("Drop both", {"a.py": "", "b.txt": ""})
    shown = view("needle", "--history")
    assert shown.count("Drop both") == 1
    command = f"show --rev {added[:12]} a.py:2"
    assert f"rf {command}\n" in shown
    assert run(*command.split()).stdout.endswith(b"a.py\n1:def f():\n2:    needle()\n")


def test_asking_for_the_missed_files_says_when_there_are_none(tree):
    tree.write({"a": "needle\n"})
    assert run("content", "needle", "--missed").stdout == b"1 file matches; plain rg misses none.\n"
