"""The user's JSON Schemas: checked when they are read, never fetched, and with patterns that seldom backtrack."""

import contextlib
import re
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from typing import Any

import jsonschema
from jsonschema import FormatChecker, SchemaError, ValidationError, validators
from jsonschema.exceptions import best_match
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import specification_with

from rf.conformance.grade.patterns import compiled, encoded, excerpt
from rf.core.failure import quoted
from rf.core.result import Json
from rf.core.schemas import DIALECT
from rf.match.regex.tree import PatternError

DRAFTS = [getattr(jsonschema, f"Draft{name}Validator") for name in ("202012", "201909", "7", "6", "4")]
# Named one by one, since jsonschema checks other formats only where optional packages happen to be installed.
FORMATS = FormatChecker(("date", "email", "ipv4", "ipv6", "uuid"))
DATE_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d:\d\d)", re.ASCII)
ARRAY_KEYWORDS = frozenset(("items", "prefixItems", "contains", "minItems", "maxItems", "uniqueItems"))


class UnusableSchema(Exception):
    """The message says why."""


@FORMATS.checks("date-time", raises=ValueError)
def _is_date_time(value: object) -> bool:
    if not isinstance(value, str):
        return True
    return bool(DATE_TIME.fullmatch(value.upper()) and datetime.fromisoformat(value.upper()))


def _draft(source: Json) -> Any:
    named = source.get("$schema", DIALECT)
    for draft in DRAFTS:
        if isinstance(named, str) and _bare(named) == _bare(draft.META_SCHEMA["$schema"]):
            return draft
    raise UnusableSchema(f"its $schema {quoted(str(named))} is no draft from 4 to 2020-12")


def _bare(address: str) -> str:
    return address.partition("//")[2].rstrip("#")


class Schema:
    def __init__(self, source: Json) -> None:
        self._regex = cache(compiled)
        draft = _draft(source)
        try:
            draft.check_schema(source, format_checker=None)
        except SchemaError as error:
            raise UnusableSchema(f"at {error.json_path}, {excerpt(error.message)}") from None
        resource = specification_with(draft.META_SCHEMA["$schema"]).create_resource(source)
        registry: Registry[Any] = Registry()  # an empty one has no way to fetch
        keywords = set(self._vet(resource, registry.resolver_with_root(resource)))
        if {"patternProperties", "unevaluatedProperties"} <= keywords:  # jsonschema would match those with `re`
            raise UnusableSchema("patternProperties goes with additionalProperties here, not unevaluatedProperties")
        if not keywords & (draft.VALIDATORS.keys() - {"format"}):
            raise UnusableSchema("it has no keyword that a value could fail")
        own = {
            "pattern": self._pattern,
            "patternProperties": self._pattern_properties,
            "additionalProperties": self._additional_properties,
        }
        self._validator = validators.extend(draft, own)(source, registry=registry, format_checker=FORMATS)  # type: ignore[no-untyped-call]
        top = {} if "$ref" in source else source  # in older drafts, a $ref hides its neighbours
        self._required = frozenset(top.get("required", ()))
        self._kind: type = {"object": dict, "array": list}.get(str(top.get("type")), object)
        # With no `type`, a schema about objects holds of every number and string, which would be no evidence.
        if all(map(self._validator.is_valid, (None, 0, ""))):
            self._kind = list if ARRAY_KEYWORDS & source.keys() else dict

    def _vet(self, resource: Any, resolver: Any) -> Iterator[str]:
        """The keywords in use, once each reference and pattern is known to work."""
        node = resource.contents
        if not isinstance(node, dict):
            return
        node.pop("$schema", None)  # at which jsonschema would go back to its own keywords
        yield from node
        for reference in filter(None, map(node.get, ("$ref", "$dynamicRef"))):
            if not isinstance(reference, str):
                raise UnusableSchema("a $ref must be a string")
            try:
                resolver.lookup(reference)
            except (Unresolvable, ValueError):
                raise UnusableSchema(f"the $ref {quoted(reference)} isn't in it, and nothing is fetched") from None
        for pattern in [*filter(None, [node.get("pattern")]), *node.get("patternProperties", ())]:
            self._matches(pattern, "")
        for inner in resource.subresources():
            yield from self._vet(inner, resolver.in_subresource(inner))

    def _matches(self, pattern: str, text: str) -> bool:
        try:
            return self._regex(pattern).is_match(encoded(text))
        except PatternError as error:
            if "not supported" in str(error):  # JSON Schema allows look-around, which only a backtracking engine has
                with contextlib.suppress(re.error):
                    return re.search(pattern, text) is not None
            raise UnusableSchema(f"in the pattern {quoted(pattern)}, {error}") from None

    def _pattern(self, _: Any, pattern: str, value: Any, __: Json) -> Iterator[ValidationError]:
        if isinstance(value, str) and not self._matches(pattern, value):
            yield ValidationError(f"{value!r} does not match {pattern!r}")

    def _pattern_properties(self, validator: Any, patterns: Json, value: Any, _: Json) -> Iterator[ValidationError]:
        for key in value if isinstance(value, dict) else ():
            for pattern, schema in patterns.items():
                if self._matches(pattern, key):
                    yield from validator.descend(value[key], schema, path=key, schema_path=pattern)

    def _additional_properties(self, validator: Any, rule: Any, value: Any, schema: Json) -> Iterator[ValidationError]:
        if isinstance(value, dict):
            patterns, named = schema.get("patternProperties", ()), schema.get("properties", ())
            rest = [key for key in value if key not in named and not any(self._matches(each, key) for each in patterns)]
            for key in rest:
                if rule is False:
                    yield ValidationError(f"{key!r} is not an allowed property")
                else:
                    yield from validator.descend(value[key], rule, path=key)

    def accepts(self, value: Any) -> bool:
        if not isinstance(value, self._kind) or (isinstance(value, dict) and not self._required <= value.keys()):
            return False  # as the validator would say, at many times the cost
        return bool(self._validator.is_valid(value))

    def nearness(self, value: Any) -> int:
        """How many of the expected keys it has, or items for an array. 0 for a value that is nothing like it."""
        schema = self._validator.schema
        if isinstance(value, dict):
            return len(value.keys() & {*schema.get("properties", ()), *schema.get("required", ())})
        return len(value) if isinstance(value, list) and ARRAY_KEYWORDS & schema.keys() else 0

    def fault(self, value: Any) -> str:
        error = best_match(self._validator.iter_errors(value))
        return f"at {error.json_path}, {excerpt(error.message)}" if error else "it is of another type"
