"""For each self-check, a defect that it must catch. `install` plants one in a starting rf, from sitecustomize."""

import os
import sys
from collections.abc import Callable
from typing import NamedTuple

from rf.app import totality
from rf.conformance.selfcheck.filters import READINGS


class Fault(NamedTuple):
    clue: str  # in the reason, to show that the check failed for this defect and no other
    plant: Callable[[], None]


def wrap(name, wrapper):
    real = getattr(totality, name)
    setattr(totality, name, lambda *args: wrapper(real, *args))


def edits(clue, edit, verb="content"):
    """Changes the envelope of one verb, or with None of a call whose verb is unknown."""

    def output(real, answer, *rest):
        if answer["meta"]["verb"] == verb:
            edit(answer)
        return real(answer, *rest)

    return Fault(clue, lambda: wrap("_output", output))


def rewords(clue, reword):
    return Fault(clue, lambda: wrap("respond", lambda real, argv, host: real(reword(list(argv)), host)))


def adds(clue, *words):
    return rewords(clue, lambda argv: [*argv, *words] if argv[0] == "content" else argv)


def ignores(clue, flag, values=0):
    def reword(argv):
        at = argv.index(flag) if flag in argv else len(argv)
        return argv[:at] + argv[at + 1 + values :]

    return rewords(clue, reword)


def emits(clue, change):
    return Fault(clue, lambda: wrap("respond", lambda real, argv, host: change(real(argv, host))))


def hosts(clue, **changes):
    return Fault(clue, lambda: wrap("respond", lambda real, argv, host: real(argv, host._replace(**changes))))


def exits(wrong, right):
    return emits(f"got {wrong}", lambda out: out._replace(exit_code=wrong) if out.exit_code == right else out)


def sets(clue, key, value):
    return edits(clue, lambda answer: answer["meta"].update({key: value()}))


def limits(clue, name, value):
    def plant():
        for module in ("rf.core.limits", "rf.search.order", "rf.output.page", "rf.output.envelope"):
            if hasattr(sys.modules.get(module), name):
                setattr(sys.modules[module], name, value)

    return Fault(clue, plant)


def each_match(clue, edit):
    return edits(clue, lambda answer: [edit(match) for row in answer["data"] for match in row["matches"]])


def loses_key(verb, key):
    return edits(f"'{key}' is a required property", lambda answer: [row.pop(key, None) for row in answer["data"]], verb)


def loses_warning(code):
    def edit(answer):
        answer["warnings"] = [entry for entry in answer["warnings"] if entry["code"] != code]

    return edits(f"0 warnings {code}", edit)


def claims_complete(code, verb="content"):
    return edits(f"though {code} is due", lambda answer: answer["meta"].update(complete=True), verb)


def miscodes(code, verb="content"):
    return edits(code, lambda answer: answer["errors"][0].update(code="OTHER"), verb)


def commands_lack(clue, text, instead="", verb="content"):
    def edit(answer):
        answer["commands"] = [command.replace(text, instead) for command in answer["commands"]]

    return edits(clue, edit, verb)


def skips_a_row_after_a_cursor(answer):
    if "--cursor" in sys.argv:
        del answer["data"][0]


def needs_rg(answer):
    if not any(os.path.exists(f"{folder}/sh") for folder in os.get_exec_path()):
        answer["data"] = []


def reads_stdin(answer):
    if sys.stdin.read():
        answer["data"] = [{"file": "<stdin>"}]


def prints_when_called(real, argv, host):
    if host.json:
        print("searching")
    return real(argv, host)


def hides_the_default_rows(answer):
    for row in answer["data"]:
        row["hidden_by"] = row["hidden_by"] or [{"filter": "ignore"}]


REQUIRED_KEYS = {
    "content": "surfaced_by",
    "about": "hidden_by",
    "map": "role",
    "def": "hidden_by",
    "refs": "hidden_by",
    "calls": "hidden_by",
    "diff": "status",
    "log": "commits",
    "outline": "hidden_by",
    "show": "hidden_by",
    "syntax": "hidden_by",
    "files": "hidden_by",
    "why": "tracked",
    "install": "action",
    "hook": "additionalContext",
    "doctor": "versions",
    "watch": "folder",
    "capabilities": "contract_version",
    "robot-docs": "text",
    "conformance": "verdict",
    "conformance grade": "results",
    "conformance score": "overall",
    "conformance record": "status",
    "conformance summarize": "status",
    "conformance serve": "url",
    "plugin": "action",
    "mcp": "name",
}
RG_FLAGS = {
    "ignore": "--no-ignore",
    "hidden": "--hidden",
    "binary": " -a",
    "case": " -i",
    "crlf": "--crlf",
    "normalization": "\u0301",
    "encoding": "-E utf-16le",
    "compressed": " -z",
}

FAULTS = {
    **{f"envelope.verb.{verb.replace(' ', '.')}": loses_key(verb, key) for verb, key in REQUIRED_KEYS.items()},
    "envelope.one-line": emits("lines on stdout", lambda out: out._replace(stdout=out.stdout.replace(b"{", b"{\n", 1))),
    "envelope.key-order": edits("the keys", lambda answer: answer.update(ok=answer.pop("ok"))),
    "envelope.totals": sets("the totals", "recovered_files", lambda: 0),
    "envelope.data-hash": sets("data_hash", "data_hash", lambda: "0" * 16),
    "envelope.warnings": limits("[24, 24]", "WARNING_FILES", 99),
    "envelope.did-you-mean": edits("commands", lambda answer: answer["errors"][0].update(did_you_mean=None), None),
    "envelope.quoting": commands_lack("the command's files", "$(echo run)", "'$(echo run)'", None),
    "envelope.plain": adds("colour in a pipe", "--color", "always"),
    "envelope.plain-error": emits("stdout", lambda out: out._replace(stdout=out.stderr.encode(), stderr="")),
    "envelope.bare-paths": emits("lines of -l", lambda out: out._replace(stdout=out.stdout + out.stderr.encode())),
    "envelope.no-color": Fault("colour under NO_COLOR", lambda: os.environ.pop("NO_COLOR", None)),
    "envelope.stdin": edits("<stdin>", reads_stdin),
    "envelope.python": Fault("printed or raised", lambda: wrap("respond", prints_when_called)),
    "envelope.row.position": each_match("columns", lambda match: match.update(column=match["column"] - 1)),
    "envelope.row.symbol": adds("the labels", "--no-symbols"),
    "envelope.row.clipped": each_match("misplaced", lambda match: match.update(text_column=1)),
    "envelope.row.context": each_match("context", lambda match: match.update(before=match.get("after", []))),
    "envelope.row.file-base64": edits("file_base64", lambda answer: answer["data"][0].pop("file_base64")),
    "envelope.row.masked": adds("is printed", "--reveal"),
    "envelope.row.reveal": ignores("[masked]", "--reveal"),
    "envelope.hint.pattern": loses_warning("PATTERN_HINT"),
    "envelope.hint.scope": loses_warning("SCOPE_HINT"),
    "envelope.incomplete.timeout": ignores("though TIMEOUT is due", "--timeout", 1),
    "envelope.incomplete.unreadable": claims_complete("UNREADABLE"),
    "envelope.incomplete.limit": claims_complete("LIMIT_REACHED", "refs"),
    "envelope.incomplete.damaged": loses_warning("DAMAGED_SKIPPED"),
    "envelope.incomplete.not-decoded": claims_complete("NOT_DECODED"),
    "envelope.incomplete.lfs": loses_warning("NOT_CHECKED_OUT"),
    "envelope.incomplete.ignored-link": adds("though SYMLINK_SKIPPED is due", "--skip", "ignore"),
    "envelope.incomplete.symlink": ignores("under -L", "-L"),
    "envelope.incomplete.not-checked-out": loses_warning("NOT_CHECKED_OUT"),
    "envelope.incomplete.large": claims_complete("LARGE_SKIPPED"),
    "exit.0.match": edits("ok false", lambda answer: answer.update(ok=False)),
    "exit.0.no-match": emits("exit 1", lambda out: out._replace(exit_code=int(b'"data":[]' in out.stdout))),
    "exit.1.no-match": ignores("got 0", "-q"),
    "exit.1.usage": exits(2, 1),
    "exit.1.unknown-command": miscodes("UNKNOWN_COMMAND", None),
    "exit.1.unknown-flag": ignores("got 0", "--no-such-flag"),
    "exit.1.missing-argument": edits("remediation", lambda answer: answer["errors"][0].update(remediation="")),
    "exit.1.invalid-input": ignores("got 0", "--cursor", 1),
    "exit.1.bad-pattern": adds("got 0", "-F"),
    "exit.1.path-not-found": edits("data", lambda answer: answer.update(data=[])),
    "exit.1.ambiguous-name": miscodes("AMBIGUOUS_NAME", "why"),
    "exit.1.conformance-fail": edits("lost its rows", lambda answer: answer.update(data=None), "conformance grade"),
    "exit.3.environment": exits(1, 3),
    "exit.3.incomplete": exits(1, 3),
    "exit.5.conflict": exits(1, 5),
    "exit.6.internal": Fault("no envelope", lambda: setattr(totality, "as_failure", None)),
    "determinism.repeat": sets("two runs differ", "pid", os.getpid),
    "determinism.path": sets("folders' answers differ", "cwd", os.getcwd),
    "determinism.workers": sets("-j 1 and -j 3 differ", "workers", lambda: sys.argv[-1]),
    "determinism.timestamp": Fault("86400", lambda: os.environ.pop("SOURCE_DATE_EPOCH", None)),
    "determinism.saved-answer": hosts("b.json differ", stdout_file=None),
    **{
        f"filter.{name}.row": adds("is no row", "--skip", name)
        for name in [*RG_FLAGS, "archive", "document", "history"]
    },
    "filter.archive.command": commands_lack("no command lists", ":51", ":1"),
    "filter.document.command": commands_lack("no command lists", ":1", ":9"),
    **{f"reading.{name}": adds("filters and lines", "--skip", name.partition(".")[0]) for name in READINGS},
    **{f"filter.{name}.command": commands_lack("no command lists", flag) for name, flag in RG_FLAGS.items()},
    "filter.history.command": commands_lack("no command prints", ":gone.txt", ":kept.txt"),
    "filter.last-resort": adds("beside exact ones", "-i"),
    "filter.baseline": ignores("under --hidden", "--hidden"),
    "filter.missed": ignores("under --missed", "--missed"),
    "filter.skip": ignores("under --skip", "--skip", 1),
    "paging.budget": adds("over 16000", "--max-bytes", "30000"),
    "paging.max-bytes": ignores("over 3000", "--max-bytes", 1),
    "paging.limit": ignores("under --limit", "--limit", 1),
    "paging.truncated": loses_warning("TRUNCATED"),
    "paging.joined": edits("149 rows", skips_a_row_after_a_cursor),
    "paging.lines-give-way": adds("the files on the page", "--limit", "2"),
    "paging.order": limits("the order", "OWN_ROWS_FIRST", 0),
    "paging.ignored-folders": limits("got 13", "DEPENDENCY_ROWS", 99),
    "oracle.rg.content": adds(".hidden.txt", "--hidden"),
    "refs.namesake": edits("the uses", lambda answer: answer["data"][0]["matches"].pop(), "refs"),
    "refs.everywhere": rewords("the uses", lambda argv: [*argv, "--skip", "ignore"]),
    "calls.chain": ignores("the chain", "--to", 1),
    "diff.callers": edits("the callers", lambda answer: answer["data"][-1]["symbols"][0]["callers"].pop(), "diff"),
    "diff.masks": rewords("is printed", lambda argv: [*argv, "--reveal"]),
    "log.move": edits("the commits", lambda answer: answer["data"][0]["commits"].pop(), "log"),
    "envelope.incomplete.no-repository": claims_complete("GIT_NOT_WORK_TREE", "diff"),
    "oracle.rg.files": edits("the default rows", hides_the_default_rows, "files"),
    "oracle.rg.absent": edits("the rows", needs_rg),
    "oracle.git.absent": loses_warning("GIT_ABSENT"),
    "oracle.git.partial": claims_complete("GIT_HISTORY_PARTIAL"),
    "oracle.git.damaged": loses_warning("GIT_HISTORY_ERROR"),
    "oracle.ast-grep.command": commands_lack("ast-grep lists", "--no-ignore=vcs", verb="syntax"),
    "oracle.ast-grep.absent": claims_complete("AST_GREP_ABSENT", "syntax"),
}


def install(check):
    FAULTS[check].plant()
