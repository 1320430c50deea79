"""Every published code and variable can be met."""

import gzip
import json
import os
import shlex

import pytest
from support import run

from rf.conformance.selfcheck.fixtures import zipped
from rf.core import codes
from rf.core.filters import FILTERS
from rf.search.relations.limits import MOST_TARGETS

# For each code: the call, and the variables, that bring it about.
CAUSES = {
    "USAGE": "doctor a b",
    "UNKNOWN_COMMAND": "contnet",
    "UNKNOWN_FLAG": "content x --no-such-flag",
    "MISSING_ARGUMENT": "content",
    "INVALID_INPUT": "content x -C many",
    "BAD_PATTERN": "content (",
    "PATH_NOT_FOUND": "content x absent",
    "AMBIGUOUS_NAME": "why twin",
    "CONFORMANCE_FAIL": "conformance --only exit.1.usage --require absent",
    "NO_MATCH": "content absent -q one",
    "INCOMPLETE": "content absent -q fifo",
    "ENVIRONMENT": "plugin export /proc/rf",
    "CONFLICT": "content twin --cursor STALE",
    "INTERNAL": "RF_FAULT=content content x",
    "TIMEOUT": "content x --timeout 0.000001",
    "UNREADABLE": "content x fifo",
    "SYMLINK_SKIPPED": "content x linked",
    "NOT_CHECKED_OUT": "content x module",
    "GIT_ABSENT": "PATH=/absent content x --history",
    "GIT_HISTORY_PARTIAL": "content x --history --max-commits 1",
    "GIT_HISTORY_ERROR": "content x --history damaged",
    "AST_GREP_ABSENT": "PYTHONPATH=broken syntax f() --lang python",
    "LARGE_SKIPPED": "content x --max-filesize 1",
    "DAMAGED_SKIPPED": "content twin . ../packed",
    "NOT_DECODED": "content x ../packed/a.pdf",
    "GIT_NOT_WORK_TREE": "content x --history ../outside",
    "STDIN_IGNORED": "content waiting",
    "PATTERN_HINT": "content max_retry",
    "SCOPE_HINT": "content maxRetry -t c",
    "VERB_HINT": "content 'several plain words'",
    "UNPARSED_MENTION": "def twice",
    "LIMIT_REACHED": "refs often",
    "GLOB_UNUSED": "content twin -g !./one",
    **{row.warning: "content clé$ --history" for row in FILTERS.values()},
    "TRUNCATED": "content twin --limit 1",
    "ENTRY_KEPT": "install cursor --dry-run",
    "STEP_NEEDED": "install claude --dry-run",
    "CONFIG_MISSING": "RF_CONFIG=absent doctor",
    "IGNORE_MODE": "doctor ../outside",
}
# For each variable: a value, and a call whose output it changes.
VARIABLES = {
    "SOURCE_DATE_EPOCH": ("5", "content twin --json"),
    "RF_CONFIG": ("absent", "content twin --json"),
    "RF_ENGINE": ("re2", "doctor --json"),
    "RF_START_METHOD": ("neither", "content twin --history --json"),
    "RF_ROOT": ("one", "content twin --json"),
    "RF_TOKEN": ("two words", "mcp --http 0 --root . --json"),
    "RF_FAULT": ("content", "content twin --json"),
}


@pytest.fixture
def project(tree):
    tree.init().commit("Add", {"history": "clé\n", ".gitignore": "ignore\n"})
    tree.commit("Remove", {"history": "", ".gitmodules": '[submodule "m"]\n\tpath = module\n', "module": None})
    tree.write({"ignore": "clé\n", ".hidden": "clé\n", "binary": "\0\nclé\n", "case": "CLÉ\n", "crlf": "clé\r\n"})
    tree.write({"nfd": "cle\u0301\n", "latin": "clé\n".encode("cp1252"), "a.gz": gzip.compress("clé\n".encode() * 50)})
    tree.write({"one/twin": "twin", "two/twin": "twin", "a.js": "maxRetry", "../outside/.gitignore": "x\n"})
    tree.write({"broken/ast_grep_py.py": "raise ImportError", "damaged/.git/HEAD": "", "linked": None})
    tree.write({"a.zip": zipped("a", "clé\n" * 50), "a.docx": zipped("word/document.xml", "<p><t>clé</t></p>")})
    tree.write({"../packed/a.pdf": "%PDF-1.7", "../packed/cut.gz": gzip.compress(b"text")[:12]})
    tree.write({".cursor/mcp.json": '{"mcpServers": {"rf": {}}}'})
    tree.write({"a.py": "def twice(): 'words, plain and several'", "a.unknown": "function twice() {\n}\n"})
    tree.write({f"many/m{number}.py": "def often(): ..." for number in range(MOST_TARGETS + 1)})
    os.symlink("../../outside", "linked/out")
    os.mkfifo("fifo")
    return tree


def test_each_code_has_a_cause_here():
    assert set(CAUSES) == {*codes.ERRORS, *codes.WARNINGS}
    assert {*VARIABLES, "NO_COLOR", "RF_WARM"} == set(codes.ENV_VARS)  # test_plain.py and test_watch.py have those


@pytest.mark.parametrize("cause", sorted(set(CAUSES.values())))
def test_the_call_gives_the_code(project, cause):
    words = shlex.split(cause)
    env = dict([words.pop(0).split("=")] if "=" in words[0] else [])
    if "STALE" in words:
        words[-1] = json.loads(run("content", "twin", "--limit", "1", "--json").stdout)["meta"]["pagination"]["cursor"]
        project.write({"another": "twin"})
    envelope = json.loads(run(*words, "--json", env=env, input=b"waiting").stdout)
    met = {entry["code"] for entry in envelope["errors"] + envelope["warnings"]}
    assert {code for code in CAUSES if CAUSES[code] == cause} <= met


@pytest.mark.parametrize("name", VARIABLES)
def test_the_variable_has_an_effect(project, name):
    value, words = VARIABLES[name]
    assert run(*words.split(), env={name: value}).stdout != run(*words.split()).stdout
