"""Reads the assertions file. Every entry is checked before any is decided."""

import json
from collections import Counter
from typing import TYPE_CHECKING, Any, NamedTuple

from rf.conformance.grade.inputs import read_text
from rf.conformance.grade.patterns import Pattern
from rf.core.failure import Failure, closest, quoted
from rf.core.result import Json
from rf.match.regex.tree import PatternError

if TYPE_CHECKING:
    from rf.conformance.grade.schema import Schema

# The keys that decide each type.
DECIDERS = {"standard": ("match", "after"), "hard-gate": ("gate", "proceeds"), "contract": ("match", "schema", "after")}
LABELS = ("id", "name", "comment")  # for the author's own use
SHAPE = 'Give a JSON list such as [{"type": "standard", "check": "It ran the tests.", "match": "pytest"}].'


class Assertion(NamedTuple):
    entry: str  # how an error names it
    type: str
    check: str
    match: Pattern | None = None
    after: Pattern | None = None
    gate: Pattern | None = None
    proceeds: Pattern | None = None
    schema: "Schema | None" = None

    @property
    def needs_judge(self) -> bool:
        return not (self.match or self.gate or self.schema)


class _Object(dict[str, Any]):
    """Remembers a repeated key, of which JSON would silently keep the last value."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.repeated = [key for key, times in Counter(key for key, _ in pairs).items() if times > 1]


def malformed(where: str, cause: str, remedy: str) -> Failure:
    return Failure("INVALID_INPUT", f"{where}: {cause}.", remedy)


def load(path: str) -> list[Assertion]:
    where = f"Assertions {quoted(path)}"
    try:
        entries = json.loads(read_text(path, "assertions file"), object_pairs_hook=_Object)
    except json.JSONDecodeError as error:
        cause = f"not JSON at line {error.lineno}, column {error.colno} ({error.msg.removesuffix(' at')})"
        raise malformed(where, cause, "Double each backslash." if "escape" in error.msg else SHAPE) from None
    except (ValueError, RecursionError):
        raise malformed(where, "it nests too deeply or has an endless number", SHAPE) from None
    if not isinstance(entries, list) or not entries:
        raise malformed(where, "the list is empty" if entries == [] else "it isn't a list", SHAPE)
    return [_assertion(entry, f"{where}, entry {number}") for number, entry in enumerate(entries, 1)]


def _assertion(entry: Any, where: str) -> Assertion:
    if not isinstance(entry, _Object):
        raise malformed(where, "it isn't an object", SHAPE)
    check, kind = entry.get("check"), entry.get("type")
    if not isinstance(check, str) or not check.strip():
        raise malformed(where, "check is missing, blank or no string", "Say in check what the transcript must show.")
    where += f" ({quoted(check)})"
    if not isinstance(kind, str) or kind not in DECIDERS:
        cause = "type is missing" if kind is None else f"there is no type {quoted(str(kind))}"
        raise malformed(where, cause, f"Use one of: {', '.join(DECIDERS)}.")
    if entry.repeated:
        raise malformed(where, f"{quoted(entry.repeated[0])} is given twice", "Keep one, or make two assertions.")
    _check_keys(entry, kind, where)
    deciders: Json = {
        key: _schema(entry[key], where) if key == "schema" else _pattern(key, entry[key], where)
        for key in DECIDERS[kind]
        if key in entry
    }
    return Assertion(where, kind, check, **deciders)


def _check_keys(entry: Json, kind: str, where: str) -> None:
    for key in entry:
        if key not in ("type", "check", *LABELS, *DECIDERS[kind]):
            near = closest(key, DECIDERS[kind])
            remedy = f"Use {near}." if near else f"Its keys are type, check, {', '.join(DECIDERS[kind] + LABELS)}."
            raise malformed(where, f"a {kind} assertion has no key {quoted(key)}", remedy)
    if ("gate" in entry) != ("proceeds" in entry):
        missing = "proceeds" if "gate" in entry else "gate"
        raise malformed(where, f"{missing} is missing", "Give both gate and proceeds, or neither and use --judge.")
    if "match" in entry and "schema" in entry:
        raise malformed(where, "it has both match and schema", "Keep one, or make two assertions.")
    if "after" in entry and "match" not in entry:
        raise malformed(where, "after needs match", "Add match, or drop after.")


def _pattern(key: str, source: Any, where: str) -> Pattern:
    if not isinstance(source, str) or not source:
        raise malformed(where, f"{key} is empty or no string", f"Set {key} to a regex.")
    try:
        return Pattern(source)
    except PatternError as error:
        remedy = "Write it in ripgrep's dialect, which has no look-around or backreferences."
        raise malformed(where, f"{key} doesn't compile: {error}", remedy) from None


def _schema(source: Any, where: str) -> "Schema":
    from rf.conformance.grade.schema import Schema, UnusableSchema  # jsonschema takes longer to load than rf

    if not isinstance(source, dict):
        raise malformed(where, "schema isn't an object", "Write the JSON Schema in place.")
    try:
        return Schema(source)
    except (UnusableSchema, RecursionError) as error:
        raise unusable_schema(where, error) from None


def unusable_schema(where: str, error: Exception) -> Failure:
    cause = "it refers to itself, or nests, too deeply" if isinstance(error, RecursionError) else str(error)
    return malformed(where, f"schema can't be used: {cause}", "Give a JSON Schema that stands alone.")
