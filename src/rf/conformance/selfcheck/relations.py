"""`refs` and `calls`: that a namesake is told apart, that no use is lost, and that a chain is found."""

from rf.conformance.selfcheck import fixtures, oracles
from rf.conformance.selfcheck.lab import Checks, Lab, incomplete
from rf.conformance.selfcheck.verdicts import expect
from rf.core.result import Json
from rf.search.relations.limits import MOST_TARGETS

CHECKS = Checks()
TREE = "relations"
FILES = {
    ".gitignore": "local.py\n",
    "things.py": (
        "class Door:\n    def close(self):\n        latch()\n\n\n"
        "class File:\n    def close(self):\n        pass\n\n\n"
        "def latch():\n    pass\n"
    ),
    "use.py": (
        "from things import Door, File\n\n\n"
        "def leave(door: Door, other):\n    File().close()\n    door.close()\n    other.close()\n"
    ),
    "local.py": "from things import latch as lock\n\nlock()\n",
    "cron.yml": "nightly: things.latch\n",
}


def _answer(lab: Lab, *words: str) -> Json:
    oracles.need_ast_grep_library()
    lab.once(("written", TREE), lambda: fixtures.write(lab.tree(TREE), FILES))
    return lab.answer(fixtures.call(TREE, *words))


def _uses(answer: Json) -> list[tuple[str, int, str]]:
    return sorted((row["file"], each["line"], each["certainty"]) for row in answer["data"] for each in row["matches"])


def refs(lab: Lab) -> Json:
    return _answer(lab, "refs", "Door.close")


def calls(lab: Lab) -> Json:
    return _answer(lab, "calls", "leave", "--to", "latch")


@CHECKS.add("refs.namesake")
def namesake(lab: Lab) -> str:
    expect("the uses", _uses(refs(lab)), [("use.py", 6, "certain"), ("use.py", 7, "possible")])
    return "a method's use is certain, its namesake's is left out, and one on an unknown receiver is possible"


@CHECKS.add("refs.everywhere")
def everywhere(lab: Lab) -> str:
    certain = [("local.py", 1, "certain"), ("local.py", 3, "certain"), ("things.py", 3, "certain")]
    expect("the uses", _uses(_answer(lab, "refs", "latch")), [("cron.yml", 1, "possible"), *certain])
    return "uses under an alias, in an ignored file and in a config file are all found"


@CHECKS.add("calls.chain")
def chain(lab: Lab) -> str:
    steps = [(each["depth"], each["callee"]["name"]) for row in calls(lab)["data"] for each in row["matches"]]
    expect("the chain", steps, [(1, "Door.close"), (2, "latch")])
    return "--to keeps the calls that lead to its goal, and no other"


@CHECKS.add("envelope.incomplete.limit")
def limit(lab: Lab) -> str:
    oracles.need_ast_grep_library()
    fixtures.write(lab.tree("namesakes"), {f"m{n}.py": "def often(): ...\n" for n in range(MOST_TARGETS + 1)})
    incomplete(lab.answer(fixtures.call("namesakes", "refs", "often")), "LIMIT_REACHED")
    return "a name with more definitions than rf follows is incomplete, with LIMIT_REACHED"
