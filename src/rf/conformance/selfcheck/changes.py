"""`diff` and `log`: that the caller left behind is named, and that a symbol is followed through a move."""

from rf.conformance.selfcheck import fixtures, history, oracles
from rf.conformance.selfcheck.lab import Checks, Lab, incomplete
from rf.conformance.selfcheck.verdicts import NotApplicable, demand, expect
from rf.core.result import Json
from rf.files.git.checkout import top_of

CHECKS = Checks()
TREE = "changes"
MAIL = "def send(to):\n    return 1\n\n\ndef other():\n    return 0\n"
JOBS = "from mail import send\n\nsend(1)\nsend(2)\n"
SECRET = "plantedword"


def _answer(lab: Lab, *words: str) -> Json:
    def commit(subject: str, files: dict[str, str]) -> None:
        fixtures.write(lab.tree(TREE), files)
        history.git(lab, TREE, "add", "-A")
        history.git(lab, TREE, "commit", "-m", subject)

    def make() -> None:
        history.git(lab, TREE, "init")
        commit("Bring", {"post.py": MAIL, "jobs.py": JOBS, ".env": "TOKEN=old\n"})
        commit("Change the other", {"post.py": MAIL.replace("0", "9")})
        history.git(lab, TREE, "mv", "post.py", "mail.py")
        commit("Move", {})
        commit("Change it", {"mail.py": MAIL.replace("1", "2")})
        edited = {"mail.py": MAIL.replace("1", "2").replace("to", "to, body"), "jobs.py": JOBS.replace("1", "1, 2")}
        fixtures.write(lab.tree(TREE), edited | {".env": f"TOKEN={SECRET}\n"})

    oracles.need_ast_grep_library()
    lab.once(("written", TREE), make)
    return lab.answer(fixtures.call(TREE, *words))


def diff(lab: Lab) -> Json:
    return _answer(lab, "diff", "-p")


def log(lab: Lab) -> Json:
    return _answer(lab, "log", "send")


@CHECKS.add("diff.callers")
def callers(lab: Lab) -> str:
    symbols = [symbol for row in diff(lab)["data"] for symbol in row["symbols"]]
    expect("the symbols", [(each["name"], each["change"]) for each in symbols], [("send", "signature")])
    expect("the callers", [(each["file"], each["line"]) for each in symbols[0]["callers"]], [("jobs.py", 4)])
    return "a new signature is named with the call that wasn't updated, and without the one that was"


@CHECKS.add("diff.masks")
def masks(lab: Lab) -> str:
    lines = [line for hunk in diff(lab)["data"][0]["outside"]["hunks"] for line in hunk["lines"]]
    demand(lines and not any(SECRET in line for line in lines), "a value of .env is printed")
    return "the hunks of a .env have its keys, and not its values"


@CHECKS.add("log.move")
def move(lab: Lab) -> str:
    expect("the commits", [each["subject"] for each in log(lab)["data"][0]["commits"]], ["Change it", "Bring"])
    return "a symbol's commits go back through a move of its file, without those of its neighbour"


@CHECKS.add("envelope.incomplete.no-repository")
def no_repository(lab: Lab) -> str:
    lab.program("git")
    if top_of(str(lab.root)):
        raise NotApplicable("the temporary folder lies in a repository")
    incomplete(lab.answer(fixtures.call("project", "diff", "../empty")), "GIT_NOT_WORK_TREE")
    return "outside a repository, diff is incomplete with GIT_NOT_WORK_TREE"
