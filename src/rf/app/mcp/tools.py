"""The tools, generated from the tables of verbs and flags."""

from typing import NamedTuple

from rf.app.registry import SEARCHES, verb_named
from rf.app.tool_calls import argument_name
from rf.core import schemas
from rf.core.result import Json
from rf.core.schemas import BOOLEAN, INTEGER, STRING, Schema, array
from rf.core.shapes import Flag, Kind
from rf.verbs.verb import Arg, Verb

PROBE = "probe"
PURPOSE = (
    "rf lists what ripgrep finds, and what it would miss and why. Conclude that something is absent only from a"
    " complete answer."
)
TYPES: dict[Kind, Schema] = {
    "switch": BOOLEAN,
    "count": INTEGER | {"minimum": 0, "maximum": 3},
    "text": STRING,
    "integer": INTEGER,
    "seconds": {"type": "number"},
    "size": {"type": ["integer", "string"]},
}


class Http(NamedTuple):
    port: int
    token: str | None


class Settings(NamedTuple):
    root: str | None = None  # resolved
    allow_reveal: bool = False
    probe: bool = False
    text: bool = False  # results are the plain view alone
    http: Http | None = None  # in place of stdio

    @property
    def instructions(self) -> str:
        if self.text:
            return f"{PURPOSE} Where an answer says 'this call with', repeat the call with those arguments changed."
        return f"{PURPOSE} In the rf commands that answers suggest, --a-flag is the argument a_flag."


class Tool(NamedTuple):
    name: str
    description: str
    input_schema: Schema  # as it is listed
    accepted: dict[str, Schema]  # what arguments are checked against, which is more than is listed
    verb: Verb | None = None  # the probe has none

    def listed(self, settings: Settings) -> Json:
        """As MCP lists it."""
        # The probe writes a file and removes it.
        hints = {"readOnlyHint": bool(self.verb), "destructiveHint": False, "idempotentHint": True}
        listed = {"name": self.name, "description": self.description, "inputSchema": self.input_schema}
        if not settings.text:
            row = self.verb.row if self.verb else schemas.OBJECT
            properties = schemas.ENVELOPE["properties"] | {"data": schemas.nullable(array(row))}
            listed["outputSchema"] = schemas.ENVELOPE | {"properties": properties}
        return listed | {"annotations": hints | {"openWorldHint": False}}


def offered(settings: Settings) -> dict[str, Tool]:
    tools = {verb.name: _tool(verb, settings) for verb in map(verb_named, SEARCHES) if verb.tool}
    if settings.probe:
        description = "How this server was started. Only for the run-conformance skill."
        tools[PROBE] = Tool(PROBE, description, _object({}, []), {})
    return tools


def _tool(verb: Verb, settings: Settings) -> Tool:
    rows: dict[str, Arg | Flag] = {arg.name: arg for arg in verb.args}
    for flag in verb.flags:
        if flag.role in ("question", "paging") and (flag.name != "reveal" or settings.allow_reveal):
            rows[argument_name(flag)] = flag
    cwd = STRING | {"description": "Absolute; default: the root." if settings.root else "The project's absolute path."}
    accepted = {"cwd": cwd} | {name: _values(row) | {"description": row.help} for name, row in rows.items()}
    required = [name for name, row in rows.items() if row.required]
    if "pattern" in rows and "regexp" in rows:
        # Some model APIs refuse anyOf at the top of a schema, so `arguments` checks that one of the two is there.
        required.remove("pattern")
        accepted["pattern"] = STRING | {"description": "A regex in ripgrep's dialect; needed unless regexp is given."}

    # What the first tool has too is described there alone.
    first = verb_named("content")
    said = [*first.args, *first.flags] if verb is not first else []
    properties = {"cwd": _as_listed(cwd, in_full=not said)}
    listed = verb.tool.listed if verb.tool else None
    for name, row in rows.items():
        if isinstance(row, Arg) or listed is None or row.name in listed:
            properties[name] = _as_listed(accepted[name], in_full=row not in said)
    description = verb.summary + (f" Shared arguments as in {first.name}." if said else "")
    schema = _object(properties, required if settings.root else ["cwd", *required])
    return Tool(verb.name, description, schema, accepted, verb)


def _values(row: Arg | Flag) -> Schema:
    schema = TYPES[row.kind] if isinstance(row, Flag) else STRING
    if row.choices:
        schema = schema | {"enum": list(row.choices)}
    return array(schema) if row.repeat else schema


def _as_listed(schema: Schema, in_full: bool) -> Schema:
    listed = dict(schema) if in_full else {"type": schema["type"]}
    if "items" in schema:
        listed["items"] = _as_listed(schema["items"], in_full)
    if isinstance(schema["type"], list):  # Gemini takes one type only
        listed["type"] = schema["type"][0]
    return listed


def _object(properties: dict[str, Schema], required: list[str]) -> Schema:
    """Without `additionalProperties: false`, on which google-genai crashes. The server refuses them all the same."""
    schema = {"type": "object", "properties": properties}
    return schema | {"required": required} if required else schema
