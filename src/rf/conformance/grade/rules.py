"""Decides an assertion by its patterns or its schema."""

import json
from typing import TYPE_CHECKING, Any, NamedTuple

from rf.conformance.grade import embedded
from rf.conformance.grade.assertions import Assertion, unusable_schema
from rf.conformance.grade.patterns import Evidence, Pattern, cited, excerpt
from rf.conformance.grade.transcript import Line, Transcript
from rf.core.failure import quoted

if TYPE_CHECKING:
    from rf.conformance.grade.schema import Schema


class Verdict(NamedTuple):
    passed: bool
    reasoning: str


def decide(assertion: Assertion, transcript: Transcript) -> Verdict:
    if assertion.gate and assertion.proceeds:
        return _by_gate(assertion.gate, assertion.proceeds, transcript)
    if assertion.match:
        return _by_match(assertion.match, assertion.after, transcript)
    from referencing.exceptions import Unresolvable

    from rf.conformance.grade.schema import UnusableSchema

    assert assertion.schema
    try:
        return _by_schema(assertion.schema, transcript)
    except (UnusableSchema, Unresolvable, RecursionError) as error:
        raise unusable_schema(assertion.entry, error) from None


def _later(transcript: Transcript, evidence: Evidence) -> list[Line]:
    return [line for line in transcript.lines if line.start > evidence.last.end]


def _by_match(match: Pattern, after: Pattern | None, transcript: Transcript) -> Verdict:
    lines, since = transcript.lines, ""
    if after:
        if not (cue := after.find(lines)):
            return Verdict(False, f"No evidence: no line matches {quoted(after.source)}, which must come first.")
        lines, since = _later(transcript, cue), f" after {cue}"
    if found := match.find(lines):
        return Verdict(True, f"Shown on {found}{since}.")
    return Verdict(False, f"No evidence: no line matches {quoted(match.source)}{since}.")


def _by_gate(gate: Pattern, proceeds: Pattern, transcript: Transcript) -> Verdict:
    if not (closed := gate.find(transcript.lines)):
        return Verdict(False, f"No evidence that the precondition failed: no line matches {quoted(gate.source)}.")
    if went_on := proceeds.find(_later(transcript, closed)):
        return Verdict(False, f"The precondition failed on {closed}, yet the agent went on at {went_on}.")
    return Verdict(True, f"The precondition failed on {closed}, and no later line goes on.")


def _by_schema(schema: "Schema", transcript: Transcript) -> Verdict:
    nearest: tuple[int, int, Any] = (0, 0, None)
    for number, outermost in transcript.values:
        for value in embedded.parts(outermost):
            stray = value is not outermost and value in ([], {})  # it fits any schema about items, and shows nothing
            if not stray and schema.accepts(value):
                return Verdict(True, f"The schema holds of the JSON on {_cited(number, value)}.")
            if (nearness := schema.nearness(value)) and nearness >= nearest[0]:
                nearest = (nearness, number, value)
    nearness, number, value = nearest
    near = f" The nearest is on {_cited(number, value)}; {schema.fault(value)}." if nearness else ""
    return Verdict(False, f"No evidence: no JSON value satisfies the schema.{near}")


def _cited(number: int, value: Any) -> str:
    return cited(number, excerpt(json.dumps(value, ensure_ascii=False)))
