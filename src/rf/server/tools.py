"""The tools, generated from the tables of verbs and flags."""

from typing import NamedTuple

from rf.contract import schemas
from rf.contract.schemas import BOOLEAN, INTEGER, STRING, Schema, array
from rf.contract.shapes import Arg, Flag, Kind, Verb
from rf.contract.verbs import VERBS
from rf.model.call import Json

SEARCH_VERBS = ("content", "syntax", "files", "why")
PROBE = "probe"
INSTRUCTIONS = (
    "rf lists what ripgrep finds, and what it would miss and why. Conclude that something is absent only from a"
    " complete answer. In the rf commands that answers suggest, --a-flag is the argument a_flag."
)
TYPES: dict[Kind, Schema] = {
    "switch": BOOLEAN,
    "count": INTEGER | {"minimum": 0, "maximum": 3},
    "text": STRING,
    "integer": INTEGER,
    "seconds": {"type": "number"},
    "size": {"type": ["integer", "string"]},
}


class Settings(NamedTuple):
    root: str | None = None  # resolved
    allow_reveal: bool = False
    probe: bool = False


class Tool(NamedTuple):
    name: str
    description: str
    input_schema: Schema
    verb: Verb | None = None  # the probe has none

    @property
    def listed(self) -> Json:
        """As MCP lists it."""
        row = schemas.OUTPUTS[self.name] if self.verb else schemas.OBJECT
        properties = schemas.ENVELOPE["properties"] | {"data": schemas.nullable(array(row))}
        # The probe writes a file and removes it.
        hints = {"readOnlyHint": bool(self.verb), "destructiveHint": False, "idempotentHint": True}
        return {
            "name": self.name,
            "description": self.description,
            "inputSchema": self.input_schema,
            "outputSchema": schemas.ENVELOPE | {"properties": properties},
            "annotations": hints | {"openWorldHint": False},
        }


def argument_name(flag: Flag) -> str:
    return flag.name.replace("-", "_")


def offered(settings: Settings) -> dict[str, Tool]:
    tools = {name: _tool(VERBS[name], settings) for name in SEARCH_VERBS}
    if settings.probe:
        description = "How this server was started. Only for the run-conformance skill."
        tools[PROBE] = Tool(PROBE, description, _closed({}, []))
    return tools


def _tool(verb: Verb, settings: Settings) -> Tool:
    # Every conversation pays for the list, so what the first tool has too is described there alone.
    first = VERBS[SEARCH_VERBS[0]]
    said: list[Arg | Flag] = [*first.args, *first.flags] if verb is not first else []
    flags = [
        flag
        for flag in verb.flags
        if flag.role in ("question", "paging") and (flag.name != "reveal" or settings.allow_reveal)
    ]
    where = "Absolute; default: the root." if settings.root else "The project's absolute path."
    properties = {"cwd": STRING | {"description": where}}
    for arg in verb.args:
        properties[arg.name] = _described(array(STRING) if arg.repeat else STRING, arg, said)
    properties |= {argument_name(flag): _described(_values(flag), flag, said) for flag in flags}
    required = [arg.name for arg in verb.args if arg.required] + [
        argument_name(each) for each in flags if each.required
    ]
    if "pattern" in properties and "regexp" in properties:
        # Some model APIs refuse anyOf at the top of a schema, so `arguments` checks that one of the two is there.
        required.remove("pattern")
        properties["pattern"] = STRING | {"description": "A regex in ripgrep's dialect; needed unless regexp is given."}
    description = verb.summary + (f" Other arguments as in {first.name}." if said else "")
    return Tool(verb.name, description, _closed(properties, required if settings.root else ["cwd", *required]), verb)


def _values(flag: Flag) -> Schema:
    schema = TYPES[flag.kind] | ({"enum": list(flag.choices)} if flag.choices else {})
    return array(schema) if flag.repeat else schema


def _described(schema: Schema, row: Arg | Flag, said: list[Arg | Flag]) -> Schema:
    return schema if row in said else schema | {"description": row.help}


def _closed(properties: dict[str, Schema], required: list[str]) -> Schema:
    """A misspelt argument that was dropped would answer another question than the one asked."""
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return schema | {"required": required} if required else schema
