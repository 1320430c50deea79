"""`rf conformance`: whether this installation keeps the contract."""

from rf.conformance.selfcheck import installation, runner
from rf.conformance.selfcheck.runner import CHECKS, Outcome
from rf.core.failure import Failure, closest, quoted
from rf.core.result import Json, Result
from rf.core.schemas import STRING, record
from rf.core.shapes import Flag
from rf.core.wording import counted, series
from rf.output.style import Style, safe
from rf.verbs.verb import Call, Verb

MARKS = {"pass": ("good", "pass"), "fail": ("bad", "FAIL"), "not_applicable": ("note", "n/a ")}
NAMED = 3  # checks, in a message


def run(call: Call) -> Result:
    only = tuple(call.values("only"))
    for prefix in only:
        if not any(name.startswith(prefix) for name in CHECKS):
            raise Failure("INVALID_INPUT", f"No check's id begins with {quoted(prefix)}.", _use_instead(prefix))
    names = [name for name in CHECKS if name.startswith(only or "")]
    outcomes = runner.run(names, installation.command(as_program=not call.host.json), call.environment)
    counts = {verdict: sum(each.verdict == verdict for each in outcomes) for verdict in MARKS}
    failure = _failure(outcomes, call.values("require"))
    tally = f"{counts['pass']} of {counted(len(outcomes), 'check')} passed"
    if counts["not_applicable"]:
        tally += f", {counts['not_applicable']} not applicable"
    headline = f"{tally}; {failure.message[0].lower()}{failure.message[1:]}" if failure else f"{tally}."
    return Result([each._asdict() for each in outcomes], headline, {"counts": counts}, failure=failure)


def _failure(outcomes: list[Outcome], required: list[str]) -> Failure | None:
    if failed := [each for each in outcomes if each.verdict == "fail"]:
        remedy = "Read each reason. Reinstall rf, and if it fails again, report it with the output of rf doctor."
        return Failure("CONFORMANCE_FAIL", f"Failed: {_named(failed)}.", remedy)
    for prefix in required:
        below = [each for each in outcomes if each.id.startswith(prefix)]
        if not below:
            left_out = any(name.startswith(prefix) for name in CHECKS)
            remedy = "Widen --only." if left_out else _use_instead(prefix)
            return Failure("CONFORMANCE_FAIL", f"No check that ran has the required prefix {quoted(prefix)}.", remedy)
        if unmet := [each for each in below if each.verdict != "pass"]:
            lacks = " ".join(dict.fromkeys(each.reason for each in unmet))
            message = f"Required, but not applicable: {_named(unmet)}."
            return Failure("CONFORMANCE_FAIL", message, f"Supply what is missing, or narrow --require: {lacks}")
    return None


def _named(outcomes: list[Outcome]) -> str:
    more = len(outcomes) - NAMED
    names = [each.id for each in outcomes[:NAMED]]
    return series([*names, f"{more} more"] if more > 0 else names)


def _use_instead(prefix: str) -> str:
    groups = list(dict.fromkeys(name.partition(".")[0] + "." for name in CHECKS))
    near = closest(prefix, [*groups, *CHECKS])
    return f"Use {quoted(near)}." if near else f"Ids begin with one of: {' '.join(groups)}"


def plain(envelope: Json, style: Style) -> str:
    """Only a check that didn't pass has its reason, which is what there is to act on."""
    lines = []
    for row in envelope["data"]:
        reason = "" if row["verdict"] == "pass" else f"  {safe(row['reason'])}"
        lines.append(f"{style.paint(*MARKS[row['verdict']])}  {row['id']}{reason}")
    return "\n".join([*lines, safe(envelope["meta"]["headline"]), ""])


VERB = Verb(
    name="conformance",
    summary="Does this installation keep the contract?",
    flags=(
        Flag("require", "", "Fail unless checks with this id prefix all pass.", "text", "PREFIX", repeat=True),
        Flag("only", "", "Run only checks with this id prefix.", "text", "PREFIX", repeat=True),
    ),
    examples=("rf conformance --require oracle.",),
    related=("rf doctor", "rf conformance score", "rf conformance grade"),
    row=record({"id": STRING, "verdict": {"enum": ["pass", "fail", "not_applicable"]}, "reason": STRING}),
    run=run,
    plain=plain,
)
