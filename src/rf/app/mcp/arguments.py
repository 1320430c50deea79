"""A tool's arguments, checked against its schema and turned into the words of a command."""

from functools import cache
from typing import Any

import orjson
from jsonschema import Draft202012Validator

from rf.app.mcp.grep_arguments import translated
from rf.app.mcp.tools import Tool
from rf.app.tool_calls import argument_name
from rf.core.failure import Failure, closest, quoted
from rf.core.result import Json
from rf.core.schemas import Schema
from rf.core.shapes import Flag
from rf.output.envelope import dumps
from rf.verbs.verb import Verb

NOUNS = {"string": "a string", "boolean": "true or false", "integer": "a whole number", "number": "a number"}
# What callers will guess, and what they mean: the first of these that the tool has.
GUESSES = {
    **dict.fromkeys(("pattern", "query"), ("pattern", "regexp", "name")),
    **dict.fromkeys(("dir", "directory", "root"), ("cwd",)),
    **dict.fromkeys(("file", "paths"), ("targets",)),
    "symbol": ("name",),
    "language": ("lang", "type"),
}


def checked(tool: Tool, given: Json) -> Json:
    """Models send null for what they leave out, and a string for a list of one, so both are taken."""
    properties, arguments = tool.accepted, {}
    for name, value in translated(given, properties).items():
        if name not in properties:  # dropping a misspelt one would answer another question than the one asked
            raise _unknown(tool, name)
        if value is None:
            continue
        if name not in given or name not in tool.input_schema["properties"]:
            value = _unquoted(value, properties[name])
        if properties[name]["type"] == "array" and isinstance(value, str):
            value = [value]
        arguments[name] = value
        if not Draft202012Validator(properties[name]).is_valid(value):
            shown = quoted(dumps(value).decode())[1:-1]
            raise Failure("INVALID_INPUT", f"{name} can't be {shown}.", f"Give {_expected(properties[name])}.")
        if any(isinstance(each, str) and "\0" in each for each in _each(value)):
            raise Failure("INVALID_INPUT", f"{name} holds a NUL.", r"Leave it out. In a regex, write \x00.")
    if "-" in arguments.get("paths", ()):
        raise Failure("INVALID_INPUT", "A tool has no stdin to search.", "Name a file or a folder.")
    required = list(tool.input_schema.get("required", ()))
    if "pattern" in properties and not arguments.get("regexp"):
        required.append("pattern")
    for name in required:
        if name not in arguments:
            remedy = f"Give {name}. {properties[name]['description']}"
            raise Failure("MISSING_ARGUMENT", f"{name} is missing.", remedy)
    return arguments


def _unquoted(value: Any, schema: Schema) -> Any:
    """No listed schema tells a client the type of this argument, so it may send `true` or `3` as a string."""
    if not isinstance(value, str) or "string" in _each(schema["type"]):
        return value
    try:
        parsed = orjson.loads(value)
    except orjson.JSONDecodeError:
        return value
    return parsed if Draft202012Validator(schema).is_valid(parsed) else value


def _unknown(tool: Tool, name: str) -> Failure:
    known, listed = tool.accepted, tool.input_schema["properties"]
    flags = tool.verb.flags if tool.verb else ()
    meant = [argument_name(flag) for flag in flags if {name, f"-{name}", f"--{name}"} & set(flag.spellings)]
    near = next((each for each in (*meant, *GUESSES.get(name, ())) if each in known), None)
    near = near or closest(name.lower(), known, 0.75)
    if "reveal" in meant and "reveal" not in known:
        remedy = "Drop it. Only the user can allow it, by starting the server with --allow-reveal."
    else:
        remedy = f"Use {near}." if near else f"Drop it. The listed arguments are: {', '.join(listed) or 'none'}."
    return Failure("UNKNOWN_FLAG", f"The tool {tool.name} has no argument {quoted(name)}.", remedy)


def _expected(schema: Schema) -> str:
    if "enum" in schema:
        return f"one of {', '.join(schema['enum'])}"
    if schema["type"] == "array":
        return f"a list, each item {_expected(schema['items'])}"
    bounds = f" from {schema['minimum']} to {schema['maximum']}" if "maximum" in schema else ""
    return " or ".join(NOUNS[name] for name in _each(schema["type"])) + bounds


def _each(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def words(verb: Verb, arguments: Json) -> list[str]:
    """Values are joined to their flags and the rest follows `--`, so that no text is read as a flag."""
    if "pattern" in arguments and arguments.get("regexp"):  # beside -e, a bare pattern would be taken for a PATH
        arguments = dict(arguments)
        arguments["regexp"] = [arguments.pop("pattern"), *arguments["regexp"]]
    flags = _flags_of(verb)
    given = [word for name, value in arguments.items() if name in flags for word in _flag_words(flags[name], value)]
    args = [word for arg in verb.args for word in _each(arguments.get(arg.name, []))]
    if verb.name in ("files", "diff") and args and verb.args[0].name not in arguments:
        args.insert(0, "")  # or the first path would be taken for NAME, or for REV
    return [verb.name, *given, "--", *args]


@cache
def _flags_of(verb: Verb) -> dict[str, Flag]:
    return {argument_name(flag): flag for flag in verb.flags}


def _flag_words(flag: Flag, value: Any) -> list[str]:
    if not flag.takes_value:
        return [f"--{flag.name}" for _ in range(int(value))]
    # To JSON Schema, 2.0 is a whole number.
    values = (int(each) if isinstance(each, float) and each.is_integer() else each for each in _each(value))
    return [f"--{flag.name}={each}" for each in values]
