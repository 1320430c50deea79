"""rf beside rg, git and ast-grep, and rf without them."""

import os
import shutil
from importlib.util import find_spec

from rf.conformance.selfcheck import fixtures, history
from rf.conformance.selfcheck.fixtures import DSN, FILTERED, SYNTAX, call
from rf.conformance.selfcheck.lab import Checks, Lab, files, incomplete
from rf.conformance.selfcheck.verdicts import NotApplicable, demand, expect
from rf.core import shell
from rf.core.result import Json

CHECKS = Checks()


def need_ast_grep_library() -> None:
    if not find_spec("ast_grep_py"):
        raise NotApplicable("ast-grep-py is not installed")


def _default_rows(answer: Json) -> set[str]:
    return {row["file"] for row in answer["data"] if not row["hidden_by"]}


@CHECKS.add("oracle.rg.content")
def rg_content(lab: Lab) -> str:
    lab.program("rg")
    for search in (FILTERED, FILTERED.plus("-i", "--no-ignore", "--crlf")):
        listed = lab.listed_by(shell.join(["rg", "--no-config", "-l", *search.words[1:]]), search.tree)
        demand(listed, "rg lists nothing")
        expect("the default rows", _default_rows(lab.answer(search)), listed)
    return "the default rows are the files that rg lists, with and without flags"


@CHECKS.add("oracle.rg.files")
def rg_files(lab: Lab) -> str:
    lab.program("rg")
    listed = lab.listed_by("rg --no-config --files", "project")
    expect("the default rows", _default_rows(lab.answer(call("project", "files"))), listed)
    return "the default rows of rf files are those of rg --files"


@CHECKS.add("oracle.rg.absent")
def rg_absent(lab: Lab) -> str:
    expect("the rows", lab.answer(DSN, PATH=str(lab.root / "empty"))["data"], lab.answer(DSN)["data"])
    return "with no program on PATH, a search gives the same rows"


@CHECKS.add("oracle.git.absent")
def git_absent(lab: Lab) -> str:
    answer = lab.answer(DSN.plus("--history"), PATH=str(lab.root / "empty"))
    incomplete(answer, "GIT_ABSENT")
    expect("the rows from disk", files(answer), [".env", "src/db.py"])
    return "without git, --history is incomplete with GIT_ABSENT, and the rows from disk stand"


@CHECKS.add("oracle.git.partial")
def git_partial(lab: Lab) -> str:
    newest, _ = history.commits(lab)
    shallow = lab.tree("shallow")
    shutil.copytree(lab.tree("history"), shallow, dirs_exist_ok=True)
    fixtures.write(shallow, {".git/shallow": newest + "\n"})
    answer = lab.answer(history.SEARCH._replace(tree="shallow"))
    incomplete(answer, "GIT_HISTORY_PARTIAL")
    expect("the rows from disk", files(answer), ["kept.txt"])
    return "a shallow clone is incomplete with GIT_HISTORY_PARTIAL, and the rows from disk stand"


@CHECKS.add("oracle.git.damaged")
def git_damaged(lab: Lab) -> str:
    lab.program("git")
    answer = lab.answer(DSN.plus("--history"))  # that tree's .git is empty
    incomplete(answer, "GIT_HISTORY_ERROR")
    expect("the rows from disk", files(answer), [".env", "src/db.py"])
    return "a damaged repository is incomplete with GIT_HISTORY_ERROR, and the rows from disk stand"


@CHECKS.add("oracle.ast-grep.command")
def ast_grep_command(lab: Lab) -> str:
    need_ast_grep_library()
    lab.program("ast-grep")
    answer = lab.answer(SYNTAX)
    expect("the files that ast-grep lists", lab.listed_by(answer["commands"][0], SYNTAX.tree), set(files(answer)))
    return "the command of rf syntax makes ast-grep list the same files"


@CHECKS.add("oracle.ast-grep.absent")
def ast_grep_absent(lab: Lab) -> str:
    fixtures.write(lab.root / "without", {"ast_grep_py.py": "raise ImportError\n"})
    modules = os.pathsep.join(filter(None, [str(lab.root / "without"), lab.env["PYTHONPATH"]]))
    answer = lab.answer(SYNTAX, PYTHONPATH=modules)
    incomplete(answer, "AST_GREP_ABSENT")
    expect("the rows", answer["data"], [])
    return "without ast-grep, rf syntax is incomplete with AST_GREP_ABSENT, and exit 0"
