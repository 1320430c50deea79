"""The shapes of a message, an observation and a report, and what is said of a value that lacks its shape."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from jsonschema import Draft202012Validator, ValidationError

from rf.conformance.remote import MAX_PORT, MIN_PORT
from rf.core.failure import closest, quoted
from rf.core.result import Json
from rf.core.schemas import BOOLEAN, INTEGER, OBJECT, STRING, Schema, array, nullable, record

SCHEMA_VERSION = 1
STATUSES = ("pass", "fail", "not_verified")
TEXT = STRING | {"pattern": r"\S"}
HTTP_KIND, SSE_KIND = "mcp-streamable-http", "mcp-sse"
HEALTH_KEY = "serverHealthCheck"


class Kind(NamedTuple):
    subject: str  # the key that, with the kind, says which observation a new one replaces
    payload: dict[str, Schema]
    optional: dict[str, Schema] = {}  # noqa: RUF012
    added: dict[str, Schema] = {}  # noqa: RUF012  # by the reporter, so no message may have them


# Any key may be absent, which leaves its checks not verified.
_PROBED = record(
    {},
    cwd=STRING,
    cwdPlugin=nullable(STRING),
    root=nullable(STRING),
    rootPlugin=nullable(STRING),
    env=OBJECT | {"additionalProperties": STRING},
    dataWrite=nullable(record({"error": {"type": ["string", "object", "null"]}})),
)
# What the fixture's tool gives. Evidence of another shape is stored all the same, as rf 0.1.0 took any object.
_ARRIVAL = {"origin": {"enum": ["first", "second"]}, "header": nullable(STRING)}
_POSTS = array(record(_ARRIVAL)) | {"minItems": 1}
_REQUEST = {
    "server": STRING,
    "path": STRING,
    "query": array(array(STRING) | {"minItems": 2, "maxItems": 2}),
    **_ARRIVAL,
}
_ECHOED = {HTTP_KIND: record(_REQUEST, posts=_POSTS), SSE_KIND: record(_REQUEST | {"accept": STRING, "posts": _POSTS})}
# In the order of a report. All are the suite's but mcp-page.
KINDS = {
    "skill": Kind("skill", {"marker": nullable(STRING)}),
    "skill-discovery": Kind("skill", {"advertised": BOOLEAN}),
    "mcp-discovery": Kind("server", {"advertised": BOOLEAN}, {"tools": nullable(array(STRING))}),
    "mcp-stdio": Kind("server", {"evidence": nullable(_PROBED)}),
    "mcp-page": Kind("server", {"marks": array(STRING)}),
    HTTP_KIND: Kind(
        "server",
        {"evidence": nullable(OBJECT)},
        optional={"refusal": nullable(TEXT), "port": INTEGER | {"minimum": MIN_PORT, "maximum": MAX_PORT}},
        added={HEALTH_KEY: {"enum": ["passed", "failed"]}},  # which reports of rf 0.1.0 lack
    ),
    SSE_KIND: Kind("server", {"evidence": nullable(OBJECT)}, optional={"refusal": nullable(TEXT)}),
}
ACTIONS = {"start": {}, "record": {"observation": OBJECT}}

# Open, and blind to what the observations hold: those differ between reporters and their releases.
_RESULT = record(
    {"id": TEXT, "status": {"enum": list(STATUSES)}, "label": TEXT, "detail": STRING, "specSections": array(STRING)},
    warning=TEXT,
)
_REPORT = record(
    {
        "schemaVersion": {"const": SCHEMA_VERSION},
        "specVersion": TEXT,
        "observations": {"type": "array"},
        "results": array(_RESULT),
        "summary": record({name: {"type": "integer"} for name in (*STATUSES, "total")}),
        "notes": array(STRING),
    },
    suiteVersion=TEXT,
)


class Malformed(Exception):
    """Its text names the place and the fault."""


def key_of(observation: Json) -> tuple[str, str]:
    return observation["kind"], observation[KINDS[observation["kind"]].subject]


def echoed(observation: Json) -> Json | None:
    """The evidence of a remote observation, if it is what that server of the fixture gives."""
    evidence: Json = observation["evidence"]
    fits = Draft202012Validator(_ECHOED[observation["kind"]]).is_valid(evidence)
    return evidence if fits and evidence["server"] == observation["server"] else None


def gave_evidence(observation: Json) -> bool:
    return bool(echoed(observation) if observation["kind"] in _ECHOED else observation["evidence"])


def tally(results: Iterable[Json]) -> dict[str, int]:
    counts = Counter(result["status"] for result in results)
    return {status: counts[status] for status in STATUSES} | {"total": counts.total()}


def check_message(message: Any) -> None:
    _check(record({"action": {"enum": list(ACTIONS)}}), message, "message")
    _check(_closed({"action": STRING, **ACTIONS[message["action"]]}), message, "message")
    if "observation" in message:
        check_observation(message["observation"], "observation")


def check_observation(observation: Any, name: str, *, stored: bool = False) -> None:
    _check(record({"kind": {"enum": list(KINDS)}}), observation, name)
    kind = KINDS[observation["kind"]]
    optional = kind.optional | kind.added if stored else kind.optional
    _check(_closed({"kind": STRING, kind.subject: TEXT, **kind.payload}, **optional), observation, name)


def check_report(report: Any) -> None:
    _check(_REPORT, report, "report")
    for name, count in Counter(result["id"] for result in report["results"]).items():
        if count > 1:
            raise Malformed(f"{count} results have the id {quoted(name)}")
    for name, count in tally(report["results"]).items():
        if report["summary"][name] != count:
            raise Malformed(f"report.summary.{name} is {report['summary'][name]}, but the results give {count}")


def _closed(required: dict[str, Schema], **optional: Schema) -> Schema:
    return {"additionalProperties": False} | record(required, **optional)


def _check(schema: Schema, value: Any, name: str) -> None:
    if error := next(Draft202012Validator(schema).iter_errors(value), None):
        raise Malformed(f"{name}{error.json_path[1:120]} {_fault(error)}")


def _fault(error: ValidationError) -> str:
    """In our own words, since the library's repeat the whole value, in Python's syntax."""
    rule: Any = error.validator_value
    value: Any = error.instance
    schema: Any = error.schema
    match error.validator:
        case "required":
            return f"lacks {quoted(next(key for key in rule if key not in value))}"
        case "additionalProperties":
            stray = next(key for key in value if key not in schema["properties"])
            near = closest(stray, schema["properties"])
            if near:
                return f"has the unknown key {quoted(stray)}, perhaps for {quoted(near)}"
            return f"has the unknown key {quoted(stray)}"
        case "enum":
            return f"must be one of {', '.join(rule)}"
        case "type":
            return f"must be of type {rule if isinstance(rule, str) else ' or '.join(rule)}"
        case "minimum" | "maximum":
            return f"must be from {schema['minimum']} to {schema['maximum']}"
        case "const":
            return f"must be {rule}"
    return "must not be blank"
