"""Verdicts, added up into rungrad's Score object."""

from rf.conformance.score import SPEC_VERSION
from rf.conformance.score.discovery import Discovery
from rf.conformance.score.rules import SECTIONS, WEIGHTS, Verdict
from rf.core.result import Json


def score(verdicts: list[Verdict], found: Discovery) -> Json:
    used = sorted(each.rule.id for each in verdicts if each.used_manifest)
    sections = {name: [each for each in verdicts if each.rule.section == name] for name in SECTIONS.values()}
    return {
        "spec_version": SPEC_VERSION,
        "overall": _fraction(verdicts),
        **_counts(verdicts),
        "total": len(verdicts),
        "manifest": {
            "status": found.status,
            "schema_version": found.schema_version,
            "tool_name": found.tool_name,
            "tool_version": found.tool_version,
            "command_count": found.command_count,
            "reason": found.reason,
            "used_rule_count": len(used),
            "used_rules": used,
        },
        "sections": [{"section": name, **_counts(each), "score": _fraction(each)} for name, each in sections.items()],
        "rules": [
            {"id": rule.id, "section": rule.section, "severity": rule.severity, "result": result, "reason": reason}
            for rule, result, reason, _ in verdicts
        ],
    }


def _counts(verdicts: list[Verdict]) -> Json:
    results = [each.result for each in verdicts]
    return {"passed": results.count("pass"), "applicable": results.count("pass") + results.count("fail")}


def _fraction(verdicts: list[Verdict]) -> float:
    """A whole number is an int, which JSON writes as 1 and not 1.0."""
    passed, failed = (
        sum(WEIGHTS[each.rule.severity] for each in verdicts if each.result == result) for result in ("pass", "fail")
    )
    if not failed:
        return 1
    return passed / (passed + failed) if passed else 0


def percent(fraction: float) -> str:
    return f"{round(100 * fraction)}%"  # ties go to even, as the specification wants
