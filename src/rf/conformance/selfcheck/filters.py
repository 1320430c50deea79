"""Each filter: the row that it recovers, and the command that shows that row."""

from functools import partial
from typing import NamedTuple

from rf.conformance.selfcheck import history
from rf.conformance.selfcheck.fixtures import DSN, FILTERED, Search, call
from rf.conformance.selfcheck.lab import Checks, Lab, files, row, warning
from rf.conformance.selfcheck.verdicts import Broken, demand, expect, shown
from rf.core.result import Json

CHECKS = Checks()


class Case(NamedTuple):
    file: str
    keys: Json  # of its entry in hidden_by
    search: Search = FILTERED
    needs: tuple[str, ...] = ("rg",)


CASES = {
    "ignore": Case("ignore.txt", {"rule": "ignore.txt", "source": ".gitignore", "line": 2}),
    "hidden": Case(".hidden.txt", {"rule": ".hidden.txt"}),
    "binary": Case("binary.txt", {}),
    "case": Case("case.txt", {}, call("filters", "content", "upper")),
    "crlf": Case("crlf.txt", {}),
    "normalization": Case("normalization.txt", {}),
    "encoding": Case("encoding.txt", {"encoding": "utf-16le"}),
    "compressed": Case("compressed.txt.gz", {}, needs=("rg", "gzip")),  # rg -z runs gzip
    "archive": Case("archive.jar", {}, needs=()),
    "document": Case("document.docx", {}, needs=()),
}
# The further readings of a filter: the words after `content`, the row's filters, and its first line.
READINGS = {
    "compressed.renamed": (["renamed"], ["compressed"], "renamed"),
    "compressed.lzma": (["packed"], ["compressed"], "packed"),
    "encoding.utf-32": (["four"], ["encoding"], "four bytes"),
    "encoding.appended": (["appended"], ["encoding"], "appended"),
    "encoding.in-binary": (["ProxyHost"], ["binary", "encoding"], "ProxyHost"),
    "encoding.code-page": (["ошибка"], ["encoding"], "ошибка чтения файла настроек"),
    "encoding.wildcard": (["Gr.+e aus"], ["encoding"], "Grüße aus Köln"),
    "crlf.multiline": (["-U", r"try:\n +sync"], ["crlf"], "try:"),
    "archive.tar": (["tarred"], ["archive"], "tarred"),
    "document.pdf": (["in print"], ["document"], "in print"),
    "document.notebook": (["-F", 'load("a.csv")'], ["document"], 'load("a.csv")'),
}


def _recovered(answer: Json, name: str, file: str, keys: Json) -> str:
    found, wanted = row(answer, file), {"filter": name, **keys}
    expect("hidden_by", [{key: step.get(key) for key in wanted} for step in found["hidden_by"]], [wanted])
    expect("surfaced_by", found["surfaced_by"], name)
    expect("the warning's files", warning(answer, f"MISSED_{name.upper()}")["files"], [file])
    return f"{file} is recovered, hidden by {name} alone"


def _row(name: str, case: Case, lab: Lab) -> str:
    return _recovered(lab.answer(case.search), name, case.file, case.keys)


def _command(case: Case, lab: Lab) -> str:
    for program in case.needs:
        lab.program(program)
    for command in lab.answer(case.search)["commands"]:
        if command.startswith("rf show "):
            if case.file in command and "clé" in lab.follow(command, case.search.tree).stdout.decode():
                return f"{case.file} is shown by {command}"
        elif case.needs and case.file in lab.listed_by(command, case.search.tree):
            return f"{case.file} is listed by {command}"
    raise Broken(f"no command lists {case.file}")


for _name, _case in CASES.items():
    CHECKS[f"filter.{_name}.row"] = partial(_row, _name, _case)
    CHECKS[f"filter.{_name}.command"] = partial(_command, _case)


def _reading(words: list[str], filters: list[str], text: str, lab: Lab) -> str:
    rows = lab.answer(call("readings", "content", *words))["data"]
    found = [([step["filter"] for step in each["hidden_by"]], each["matches"][0]["text"]) for each in rows]
    expect("the rows' filters and lines", found, [(filters, text)])
    return f"{rows[0]['file']} is recovered, and its line is readable"


for _name, _expected in READINGS.items():
    CHECKS[f"reading.{_name}"] = partial(_reading, *_expected)


@CHECKS.add("filter.history.row")
def history_row(lab: Lab) -> str:
    removed, added = history.commits(lab)
    keys = {"commit": added, "removed_in": removed, "subject": "Remove"}
    return _recovered(lab.answer(history.SEARCH), "history", "gone.txt", keys)


@CHECKS.add("filter.history.command")
def history_command(lab: Lab) -> str:
    history.commits(lab)
    printed = [lab.follow(command, "history").stdout.decode() for command in lab.answer(history.SEARCH)["commands"]]
    demand("old needle\n" in printed, f"no command prints gone.txt; they print {shown(printed)}")
    return "git show prints the version of gone.txt that matched"


@CHECKS.add("filter.last-resort")
def last_resort(lab: Lab) -> str:
    answer = lab.answer(FILTERED)
    demand("case.txt" not in files(answer), "a match in another letter case is a row beside exact ones")
    expect("the warning's files", warning(answer, "MISSED_CASE")["files"], ["case.txt"])
    return "beside exact matches, another letter case stands in MISSED_CASE alone"


@CHECKS.add("filter.baseline")
def baseline(lab: Lab) -> str:
    expect("what hides src/db.py", row(lab.answer(DSN), "src/db.py")["hidden_by"], [])
    steps = row(lab.answer(DSN.plus("--hidden")), ".env")["hidden_by"]
    expect("what hides .env under --hidden", [step["filter"] for step in steps], ["ignore"])
    return "a default row has no filter, and --hidden lifts that filter"


@CHECKS.add("filter.missed")
def missed(lab: Lab) -> str:
    expect("the files under --missed", files(lab.answer(DSN.plus("--missed"))), [".env"])
    return "--missed gives the recovered rows alone"


@CHECKS.add("filter.skip")
def skip(lab: Lab) -> str:
    expect("the files under --skip hidden", files(lab.answer(DSN.plus("--skip", "hidden"))), ["src/db.py"])
    return "--skip hidden leaves out the hidden file"
