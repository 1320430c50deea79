"""`rf conformance score`: how well any command-line tool keeps rungrad-spec/1."""

import os

from rf.conformance.score import SPEC_VERSION, discovery, rules, tally, target
from rf.core.failure import Failure, quoted
from rf.core.follow_up import FollowUp
from rf.core.limits import SCORE_TIMEOUT_SECONDS
from rf.core.result import Json, Result
from rf.core.schemas import INTEGER, OBJECT, STRING, array, record
from rf.core.shapes import Flag
from rf.core.wording import counted
from rf.output.style import Style, safe
from rf.verbs.request.paths import nearest_path
from rf.verbs.verb import Arg, Call, Verb

# The flags of `conformance score` that give a command of the target, and what that command must be.
FIXTURES = {
    "read": "A command of TARGET that only reads, split on whitespace.",
    "mutate": "One that changes state.",
    "destructive": "One that needs confirming. It is run: use a stub.",
    "ambiguous": "One with an ambiguous name.",
    "auth": "One that lacks its credential.",
    "not-found": "One that names nothing.",
    "api-error": "One whose backend fails.",
    "forbidden": "One that is refused.",
    "rate-limited": "One that is throttled.",
    "secret": "One that uses a credential.",
}


def run(call: Call) -> Result:
    path, secret_env, mode = _executable(call), _secret_env(call), call.value("manifest", "auto")
    fixtures = {name: call.value(name, "").split() for name in FIXTURES} | {
        "update": ["update"] if call.has("update") else []
    }
    with target.isolated(call.environment, path, call.value("timeout", SCORE_TIMEOUT_SECONDS)) as tool:
        found = discovery.DISABLED if mode == "off" else discovery.discover(tool)
        if mode == "required" and not found.manifest:
            raise Failure(
                "CONFORMANCE_FAIL",
                f"The manifest is {found.status}: {found.reason}.",
                f"Have {discovery.ENDPOINT} print a valid one, or score without --manifest required.",
            )
        score = tally.score(
            [rules.judge(rule, tool, fixtures, secret_env, found.manifest) for rule in rules.RULES], found
        )

    broken = [row["id"] for row in score["rules"] if (row["severity"], row["result"]) == (rules.REQUIRED, "fail")]
    breach = counted(len(broken), "required rule fails", "required rules fail")
    headline = (
        f"{tally.percent(score['overall'])} on {SPEC_VERSION}: {score['applicable']} of {score['total']} rules applied,"
        f" and {score['passed']} passed{f'; {breach}' if broken else ''}."
    )
    failure = Failure("CONFORMANCE_FAIL", f"{breach}: {', '.join(broken)}.", "Each rule's reason says what to change.")
    return Result([score], headline, failure=failure if broken and call.has("strict") else None)


def _executable(call: Call) -> str:
    name = call.args[0]
    if path := target.find(call.environment, name):
        return path
    bare, here = not os.path.dirname(name), os.path.join(".", name)
    if bare and target.find(call.environment, here):
        raise Failure("PATH_NOT_FOUND", f"{quoted(name)} isn't on PATH.", f"Use {here}.", FollowUp(args=[here]))
    if os.path.isfile(call.environment.operand(name)):
        raise Failure("INVALID_INPUT", f"{quoted(name)} isn't executable.", "Run chmod +x on it, and give its path.")
    if not bare and os.path.exists(call.environment.operand(name)):
        raise Failure("INVALID_INPUT", f"{quoted(name)} is no regular file.", "Name the tool's executable file.")
    remedy = "Name one executable file. For a command of several words, write a script that runs it."
    near = None if bare else nearest_path(call.environment, name)
    correction = FollowUp(args=[near]) if near and target.find(call.environment, near) else None
    message = f"{quoted(name)} isn't on PATH." if bare else f"{quoted(name)} doesn't exist."
    raise Failure("PATH_NOT_FOUND", message, remedy, correction)


def _secret_env(call: Call) -> str:
    name: str = call.value("secret-env", "").strip()
    if "=" in name:  # not quoted, as a real secret may follow
        raise Failure(
            "INVALID_INPUT", "--secret-env has '=' in it.", "Give the variable's name alone; rf sets its value."
        )
    return name


def plain(envelope: Json, style: Style) -> str:
    score = envelope["data"][0]
    lines = [envelope["meta"]["headline"], safe(_manifest_line(score["manifest"]))]
    for section in score["sections"]:
        tallied = f"{tally.percent(section['score'])} ({section['passed']} of {section['applicable']})"
        lines.append(f"{section['section']}: {tallied if section['applicable'] else 'no rule applied'}")
        lines += [_rule_line(row, style) for row in score["rules"] if row["section"] == section["section"]]
    return "".join(line + "\n" for line in lines)


def _manifest_line(manifest: Json) -> str:
    if manifest["status"] != "present":
        return f"Manifest {manifest['status']}: {manifest['reason']}."
    tool = f"{manifest['tool_name']} {manifest['tool_version']}".strip()
    commands, users = counted(manifest["command_count"], "command"), counted(manifest["used_rule_count"], "rule")
    return f"Manifest present: {tool}, {commands}, consulted by {users}."


def _rule_line(row: Json, style: Style) -> str:
    if row["result"] == "pass":
        return f"  {style.paint('good', 'pass')} {row['id']}"
    if row["result"] == "fail":
        return f"  {style.paint('bad', 'FAIL')} {row['id']} ({row['severity']}): {safe(row['reason'])}"
    return f"  n/a  {row['id']}: {row['reason']}"


VERB = Verb(
    name="conformance score",
    summary="How well does any CLI keep rungrad-spec/1?",
    args=(Arg("target", "An executable's path, or its name on PATH."),),
    flags=(
        *(Flag(name, "", meaning, "text", "ARGS") for name, meaning in FIXTURES.items()),
        Flag("secret-env", "", "That credential's variable.", "text", "NAME"),
        Flag("update", "", "TARGET has update --check."),
        Flag("manifest", "", "Discovery; default auto.", "text", "MODE", choices=("auto", "off", "required")),
        Flag("timeout", "", f"For each run; default {SCORE_TIMEOUT_SECONDS}, 0 for none.", "seconds", "SECONDS"),
        Flag("strict", "", "Exit 1 if a required rule fails."),
    ),
    examples=("rf conformance score ./tool --read 'item list' --strict",),
    related=("rf conformance",),
    row=record(
        {
            "spec_version": STRING,
            "overall": {"type": "number"},
            **dict.fromkeys(("passed", "applicable", "total"), INTEGER),
            "manifest": record({"status": STRING}),
            "sections": array(OBJECT),
            "rules": array(record(dict.fromkeys(("id", "severity", "result", "reason"), STRING))),
        }
    ),
    run=run,
    plain=plain,
)
