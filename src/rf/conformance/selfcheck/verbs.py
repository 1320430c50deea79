"""The envelope of each verb, against the schemas that `rf capabilities` publishes."""

import sys
from collections.abc import Callable
from functools import partial
from importlib import metadata

import orjson

from rf.conformance.selfcheck import changes, discovery, oracles, relations
from rf.conformance.selfcheck.fixtures import DSN, SYNTAX, Search, call
from rf.conformance.selfcheck.lab import Checks, Lab, files, succeeded
from rf.conformance.selfcheck.verdicts import Broken, NotApplicable, demand, expect, shown
from rf.core.codes import EXITS
from rf.core.failure import Failure
from rf.core.filters import FILTERS
from rf.core.result import Json
from rf.files.mounts import check_watchable

CHECKS = Checks()
START = b'{"action": "start"}'
RECORD = b'{"action":"record","observation":{"kind":"skill-discovery","skill":"rf-nested-decoy","advertised":false}}'


def contract(lab: Lab) -> Json:
    published: Json = lab.answer(call("project", "capabilities"))["data"][0]
    return published


def conform(what: str, value: object, schema: Json) -> None:
    from jsonschema import Draft202012Validator

    for error in Draft202012Validator(schema).iter_errors(value):
        raise Broken(f"{what} breaks its schema at {error.json_path}: {error.message[:160]}")


def _syntax(lab: Lab) -> Json:
    oracles.need_ast_grep_library()
    answer = lab.answer(SYNTAX)
    expect("the files", files(answer), ["src/db.py", "build/db.py"])
    return answer


def _files(lab: Lab) -> Json:
    answer = lab.answer(call("project", "files", "db.p"))
    expect("the files", files(answer), ["src/db.py", "build/db.py"])
    return answer


def _def(lab: Lab) -> Json:
    oracles.need_ast_grep_library()
    answer = lab.answer(call("code", "def", "Cart.total"))
    expect("the body", answer["data"][0]["symbols"][0]["body"], ["    def total(self):", "        return tax(1)"])
    return answer


def _outline(lab: Lab) -> Json:
    oracles.need_ast_grep_library()
    answer = lab.answer(call("code", "outline", "cart.py"))
    expect("the symbols", [each["name"] for each in answer["data"][0]["symbols"]], ["Cart", "Cart.total"])
    return answer


def _show(lab: Lab) -> Json:
    answer = lab.answer(call("code", "show", "cart.py:2-3"))
    expect("the lines", answer["data"][0]["lines"], ["    def total(self):", "        return tax(1)"])
    return answer


@CHECKS.add("envelope.row.symbol")
def symbol(lab: Lab) -> str:
    oracles.need_ast_grep_library()
    rows = lab.answer(call("code", "content", "tax"))["data"]
    labels = [(row["file"], match.get("symbol"), match.get("role")) for row in rows for match in row["matches"]]
    expect("the labels", labels, [("tax.py", "tax", "definition"), ("cart.py", "Cart.total", None)])
    return "each match names its symbol, and the definition comes first"


def _why(lab: Lab) -> Json:
    answer = lab.answer(call("project", "why", ".env", "-e", "DB_DSN"))
    (row,) = answer["data"]
    expect("listed and matched", [row["listed"], row["matched"]], [False, True])
    expect("hidden_by", [step["filter"] for step in row["hidden_by"]], ["ignore", "hidden"])
    return answer


def _capabilities(lab: Lab) -> Json:
    expect("the exit codes", list(contract(lab)["exit_codes"]), list(map(str, EXITS)))
    expect("the filters", list(contract(lab)["filters"]), list(FILTERS))
    expect("the verbs", set(contract(lab)["verbs"]), set(ANSWERS))
    return lab.answer(call("project", "capabilities"))


def _record(lab: Lab) -> Json:
    search = call("report", "conformance", "record", "report.json")
    lab.answer(search, START)
    return lab.answer(search, RECORD)


def _summarize(lab: Lab) -> Json:
    _record(lab)
    return lab.answer(call("report", "conformance", "summarize", "report.json"))


def _need_mcp() -> None:
    found = next(iter(metadata.distributions(name="mcp")), None)
    if not found or found.version.startswith(("0.", "1.")):
        raise NotApplicable("the mcp extra is not installed")


def _serve(lab: Lab) -> Json:
    _need_mcp()
    return lab.answer(call("project", "conformance", "serve"))


def _mcp(lab: Lab) -> Json:
    _need_mcp()
    return lab.answer(call("project", "mcp"))


def _watch(lab: Lab) -> Json:
    runtime = lab.root / "scratch" / "sockets"
    runtime.mkdir(exist_ok=True)
    env = {"XDG_RUNTIME_DIR": str(runtime)}

    def answer(*words: str) -> Json:
        return succeeded(lab.execute([*lab.rf, *words, "--json"], "watched", b"", **env))

    try:
        check_watchable(str(lab.tree("watched")))
    except Failure:
        raise NotApplicable("a watcher needs Linux, a local file system and the warm extra") from None
    (lab.tree("watched") / "a.txt").write_text("nothing yet\n")
    try:
        started = answer("watch")
        (lab.tree("watched") / "a.txt").write_text("just written\n")
        found = answer("content", "written", "--stats")
    finally:
        answer("watch", "--stop")
    expect("the files", files(found), ["a.txt"])
    expect("meta.stats.warm", found["meta"]["stats"]["warm"], True)
    return started


def _hook(lab: Lab) -> Json:
    event = {
        "hook_event_name": "PostToolUse",
        "cwd": str(lab.tree("project")),
        "tool_name": "Grep",
        "tool_input": {"pattern": "DB_DSN="},
        "tool_response": {"numFiles": 0},
    }
    answer = lab.answer(call("project", "hook", "--timeout", "0"), orjson.dumps(event))
    demand(".env:2" in answer["meta"]["headline"], "the ignored file isn't named")
    return answer


def _asking(search: Search) -> Callable[[Lab], Json]:
    return lambda lab: lab.answer(search)


ANSWERS: dict[str, Callable[[Lab], Json]] = {
    "content": _asking(DSN),
    "about": discovery.about,
    "map": discovery.project_map,
    "def": _def,
    "refs": relations.refs,
    "calls": relations.calls,
    "diff": changes.diff,
    "log": changes.log,
    "outline": _outline,
    "show": _show,
    "syntax": _syntax,
    "files": _files,
    "why": _why,
    "install": _asking(call("export", "install", "claude", "codex", "--hook")),
    "hook": _hook,
    "doctor": _asking(call("project", "doctor")),
    "watch": _watch,
    "capabilities": _capabilities,
    "robot-docs": _asking(call("project", "robot-docs", "guide")),
    # One other check alone, so that this one doesn't start itself.
    "conformance": _asking(call("project", "conformance", "--only", "envelope.one-line")),
    "conformance grade": _asking(call("inputs", "conformance", "grade", "transcript.txt", "--assertions", "met.json")),
    # The interpreter is the one program that is sure to be there.
    "conformance score": _asking(call("inputs", "conformance", "score", sys.executable, "--manifest", "off")),
    "conformance record": _record,
    "conformance summarize": _summarize,
    "conformance serve": _serve,
    "plugin": _asking(call("export", "plugin", "export", "rf")),
    "mcp": _mcp,
}


def _keeps_its_schema(verb: str, lab: Lab) -> str:
    answer = ANSWERS[verb](lab)
    conform("the envelope", answer, contract(lab)["envelope_schema"])
    expect("meta.verb", answer["meta"]["verb"], verb)
    demand(answer["data"], f"data is {shown(answer['data'])}")
    for element in answer["data"]:
        conform("an element of data", element, contract(lab)["verbs"][verb]["output_schema"])
    return "the envelope and its data fit the published schemas"


for _verb in ANSWERS:
    CHECKS[f"envelope.verb.{_verb.replace(' ', '.')}"] = partial(_keeps_its_schema, _verb)
