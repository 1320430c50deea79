"""Each exit code, with the error that goes with it."""

from functools import partial

from rf.conformance.process import Finished
from rf.conformance.selfcheck import fixtures, verbs
from rf.conformance.selfcheck.envelopes import UNKNOWN_VERB
from rf.conformance.selfcheck.fixtures import DSN, NOTHING, Search, call
from rf.conformance.selfcheck.lab import Checks, Lab, envelope, files, succeeded
from rf.conformance.selfcheck.verdicts import demand, expect
from rf.core.result import Json

CHECKS = Checks()
GRADE = call("inputs", "conformance", "grade", "transcript.txt", "--assertions")
WRONG_CALLS = {
    "USAGE": call("project", "doctor", "src", "build"),
    "UNKNOWN_COMMAND": UNKNOWN_VERB,
    "UNKNOWN_FLAG": DSN.plus("--no-such-flag"),
    "MISSING_ARGUMENT": call("project", "content"),
    "INVALID_INPUT": DSN.plus("--cursor", "damaged"),
    "BAD_PATTERN": call("project", "content", "connect("),
    "PATH_NOT_FOUND": DSN.plus("no-such-folder"),
    "NO_MATCH": NOTHING.plus("-q"),
    "AMBIGUOUS_NAME": call("twins", "why", "a.txt"),
}


def _failed(lab: Lab, done: Finished, exit_code: int, code: str) -> Json:
    answer = envelope(done)
    expect("the exit code", done.exit_code, exit_code)
    expect("ok", answer["ok"], False)
    verbs.conform("the envelope", answer, verbs.contract(lab)["envelope_schema"])
    error = answer["errors"][0]
    expect("the error", [error["code"], error["exit_code"]], [code, exit_code])
    demand(error["message"] and error["remediation"], "the error lacks its message or its remediation")
    if code != "CONFORMANCE_FAIL":
        expect("data", answer["data"], None)
    return answer


@CHECKS.add("exit.0.match")
def match(lab: Lab) -> str:
    expect("errors", lab.answer(DSN)["errors"], [])
    return "a match is exit 0, with ok true and no error"


@CHECKS.add("exit.0.no-match")
def no_match(lab: Lab) -> str:
    answer = lab.answer(NOTHING)
    expect(
        "data, warnings and meta.complete",
        [answer["data"], answer["warnings"], answer["meta"]["complete"]],
        [[], [], True],
    )
    return "no match is exit 0, complete, with empty data and no hint"


def _wrong_call(code: str, search: Search, lab: Lab) -> str:
    _failed(lab, lab.run(search.plus("--json")), 1, code)
    return f"rf {' '.join(search.words)} is exit 1 with {code}"


for _code, _search in WRONG_CALLS.items():
    CHECKS[f"exit.1.{_code.lower().replace('_', '-')}"] = partial(_wrong_call, _code, _search)


@CHECKS.add("exit.1.conformance-fail")
def failed_check(lab: Lab) -> str:
    answer = _failed(lab, lab.run(GRADE.plus("unmet.json", "--strict", "--json")), 1, "CONFORMANCE_FAIL")
    demand(answer["data"], "a failed check has lost its rows")
    return "a failed check is exit 1 with CONFORMANCE_FAIL, and keeps its rows"


@CHECKS.add("exit.3.environment")
def environment(lab: Lab) -> str:
    _failed(lab, lab.run(GRADE.plus("open.json", "--judge", "./not-installed", "--json")), 3, "ENVIRONMENT")
    return "a program that isn't installed is exit 3 with ENVIRONMENT"


@CHECKS.add("exit.3.incomplete")
def incomplete(lab: Lab) -> str:
    _failed(lab, lab.run(call("gaps", "content", "needle", "broken", "-q", "--json")), 3, "INCOMPLETE")
    return "under -q, no match in a search that left something unread is exit 3 with INCOMPLETE"


@CHECKS.add("exit.5.conflict")
def conflict(lab: Lab) -> str:
    first = lab.answer(call("changing", "content", "needle", "--limit", "1"))
    fixtures.write(lab.tree("changing"), {"0.txt": "needle\n"})
    answer = _failed(lab, lab.follow(first["meta"]["pagination"]["next_command"], "changing"), 5, "CONFLICT")
    expect("the restart's page", files(succeeded(lab.follow(answer["commands"][0], "changing"))), ["0.txt"])
    return "a new file under a cursor is exit 5 with CONFLICT, and commands[0] restarts"


@CHECKS.add("exit.6.internal")
def internal(lab: Lab) -> str:
    done = lab.run(DSN.plus("--json"), RF_FAULT="content")
    _failed(lab, done, 6, "INTERNAL")
    demand(b"Traceback" not in done.stderr, "a traceback is printed")
    return "RF_FAULT=content is exit 6 with INTERNAL, in an envelope"
