"""`rf conformance grade`: whether an agent's transcript meets a list of assertions."""

from rf.conformance.grade import assertions, judge, rules
from rf.conformance.grade.inputs import read_text
from rf.conformance.grade.transcript import Transcript
from rf.core.failure import Failure, quoted
from rf.core.result import Json, Result
from rf.core.schemas import BOOLEAN, STRING, array, record
from rf.core.shapes import Flag
from rf.core.wording import counted
from rf.output.style import Style, safe
from rf.verbs.verb import Arg, Call, Verb


def run(call: Call) -> Result:
    wanted = assertions.load(call.environment.operand(call.value("assertions")))
    command = judge.words_of(call.value("judge")) if call.has("judge") else []
    if not command and (open_ended := next((each for each in wanted if each.needs_judge), None)):
        keys = {"standard": "match", "hard-gate": "gate and proceeds", "contract": "match or schema"}[open_ended.type]
        message = f"{open_ended.entry}: only a judge can decide it."
        raise Failure("MISSING_ARGUMENT", message, f"Give --judge COMMAND, or give the entry {keys}.")
    transcript = Transcript(read_text(call.environment.operand(call.args[0]), "transcript"))
    timeout = call.value("timeout", judge.TIMEOUT_SECONDS)
    # The rules go first, so that no judge has been paid when a schema turns out to be unusable.
    ruled = [None if each.needs_judge else rules.decide(each, transcript) for each in wanted]
    results: list[Json] = []
    for each, verdict in zip(wanted, ruled, strict=True):
        passed, reasoning = verdict or judge.ask(command, call.environment, timeout, each, transcript)
        results.append({"assertion": each.check, "pass": passed, "reasoning": reasoning})

    failed = [each["assertion"] for each in results if not each["pass"]]
    headline = f"{len(results) - len(failed)} of {counted(len(results), 'assertion')} passed"
    if not any(map(str.strip, transcript.file_lines)):
        headline += "; the transcript is empty."
    else:
        headline += f"; the first to fail is {quoted(failed[0])}." if failed else "."
    failure = None
    if failed and call.has("strict"):
        failure = Failure("CONFORMANCE_FAIL", f"{counted(len(failed), 'assertion')} failed.", "Read their reasoning.")
    counts = {"pass": len(results) - len(failed), "fail": len(failed)}
    return Result([{"results": results}], headline, {"counts": counts}, failure=failure)


def plain(envelope: Json, style: Style) -> str:
    lines = []
    for each in envelope["data"][0]["results"]:
        mark = style.paint("good", "pass") if each["pass"] else style.paint("bad", "FAIL")
        lines += [f"{mark}  {safe(each['assertion'])}", f"      {safe(each['reasoning'])}"]
    return "\n".join([*lines, safe(envelope["meta"]["headline"]), ""])


VERB = Verb(
    name="conformance grade",
    summary="Does an agent's transcript meet these assertions?",
    args=(Arg("transcript", "Plain text or JSON Lines."),),
    flags=(
        Flag("assertions", "", "A JSON list of {type, check}.", "text", "FILE", required=True),
        Flag("judge", "", "Decides those with no pattern: prompt on stdin.", "text", "COMMAND"),
        Flag("timeout", "", "For each judge call; default 120, 0 for none.", "seconds", "SECONDS"),
        Flag("strict", "", "Exit 1 if any fails."),
    ),
    examples=("rf conformance grade run.jsonl --assertions checks.json",),
    related=("rf conformance",),
    row=record({"results": array(record({"assertion": STRING, "pass": BOOLEAN, "reasoning": STRING}))}),
    run=run,
    plain=plain,
)
