"""`rf conformance record`: one message on stdin, into a client report."""

import os

import orjson

from rf.conformance.report import checks, shapes, store, wording
from rf.core.failure import Failure, closest, quoted
from rf.core.limits import MIB
from rf.core.result import Json, Result
from rf.core.schemas import REPORT_CHECK
from rf.files.text_files import text_of
from rf.output.style import Style, safe
from rf.verbs.verb import Arg, Call, Verb

MAX_MESSAGE_BYTES = MIB
SEND = 'Send one JSON message on stdin: {"action":"start"} or {"action":"record","observation":{"kind":...}}.'


def run(call: Call) -> Result:
    path, message = call.environment.operand(call.args[0]), _message(call)
    if message["action"] == "start":
        report, affected, done = store.start(path), [], f"Started {quoted(path)}"
    else:
        report, key = store.add(path, message["observation"]), shapes.key_of(message["observation"])
        affected = [check.id for check in checks.CHECKS if check.key == key]
        done = f"Recorded {key[0]} {quoted(key[1])}"
        if not affected:
            done += _unread(*key)
    rows = [wording.row(result) for result in report["results"] if result["id"] in affected]
    return Result(rows, f"{done}; {wording.totals(report['summary'])}.", {"counts": report["summary"]})


def _unread(kind: str, subject: str) -> str:
    near = closest(subject, (check.key[1] for check in checks.CHECKS if check.key[0] == kind), 0)
    if near:
        return f", which no check reads (one reads {quoted(near)})"
    return ", which no check reads"


def _message(call: Call) -> Json:
    if call.host.json:
        raise Failure("USAGE", "rf.call has no stdin to bring the message.", "Run rf as a process. " + SEND)
    content = _stdin()
    if len(content) > MAX_MESSAGE_BYTES:
        raise Failure("INVALID_INPUT", "The message is over 1 MiB.", SEND)
    if not (text := text_of(content)).strip():
        raise Failure("MISSING_ARGUMENT", "No message came on stdin.", SEND)
    try:
        message = orjson.loads(text)
        # With sorted keys, the same evidence gives the same report. This also refuses nesting too deep to write.
        checked: Json = orjson.loads(orjson.dumps(message, option=orjson.OPT_SORT_KEYS))
        shapes.check_message(checked)
    except (orjson.JSONDecodeError, orjson.JSONEncodeError) as error:
        raise Failure("INVALID_INPUT", f"The message isn't one JSON value: {error}.", SEND) from None
    except shapes.Malformed as fault:
        raise Failure("INVALID_INPUT", f"Nothing was recorded: {fault}.", SEND) from None
    return checked


def _stdin() -> bytes:
    """Nothing if it is closed, or a terminal: rf never prompts."""
    try:
        with open(0, "rb", closefd=False) as stdin:
            return b"" if os.isatty(0) else stdin.read(MAX_MESSAGE_BYTES + 1) or b""
    except OSError:
        return b""


def plain(envelope: Json, style: Style) -> str:
    lines = [f"{row['status']:<13}{row['id']}: {row['detail']}" for row in envelope["data"]]
    return "".join(safe(line) + "\n" for line in [*lines, envelope["meta"]["headline"]])


VERB = Verb(
    name="conformance record",
    summary="Add the JSON message on stdin to a report on an agent's client.",
    args=(Arg("report", "The report's JSON file."),),
    examples=("""echo '{"action":"start"}' | rf conformance record r.json""",),
    related=("rf conformance summarize", "rf plugin export"),
    mutates=True,
    row=REPORT_CHECK,
    run=run,
    plain=plain,
)
