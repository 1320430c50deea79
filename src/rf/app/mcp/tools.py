"""The tools, generated from the tables of verbs and flags."""

from typing import NamedTuple

from rf.app.registry import SEARCHES, verb_named
from rf.app.tool_calls import argument_name
from rf.core import schemas
from rf.core.result import Json
from rf.core.schemas import BOOLEAN, INTEGER, STRING, Schema, array
from rf.core.shapes import Flag, Kind
from rf.verbs.verb import Arg, AsTool, Verb

PROBE = "probe"
PURPOSE = (
    "Search code with rf, in place of grep, glob and reading whole files. It also finds what ripgrep skips. Use def for"
    " a name, refs for its uses, about if you know no name, content for text, and diff after an edit. Conclude that"
    " something is absent only from a complete answer."
)
FOR_A_MODEL = (
    "Tools also take ripgrep's other long flags, in snake case. Where an answer says 'this call with', repeat the call"
    " with those arguments changed."
)
CWD = STRING | {"description": "The project's folder, if it isn't the open one."}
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
            return f"{PURPOSE} {FOR_A_MODEL}"
        return f"{PURPOSE} In the rf commands that answers suggest, --a-flag is the argument a_flag."


class Tool(NamedTuple):
    name: str
    description: str
    input_schema: Schema  # as it is listed
    accepted: dict[str, Schema]  # what arguments are checked against, which is more than is listed
    verb: Verb | None = None  # the probe has none

    def listed(self, settings: Settings) -> Json:
        """As MCP lists it."""
        listed = {"name": self.name, "description": self.description, "inputSchema": self.input_schema}
        hints = {"readOnlyHint": bool(self.verb), "openWorldHint": False}  # the probe writes a file and removes it
        if not settings.text or not self.verb:
            hints |= {"destructiveHint": False, "idempotentHint": True}
        if not settings.text:
            row = self.verb.row if self.verb else schemas.OBJECT
            properties = schemas.ENVELOPE["properties"] | {"data": schemas.nullable(array(row))}
            listed["outputSchema"] = schemas.ENVELOPE | {"properties": properties}
        return listed | {"annotations": hints}


def offered(settings: Settings) -> dict[str, Tool]:
    tools = {verb.name: _tool(verb, verb.tool, settings) for verb in map(verb_named, SEARCHES) if verb.tool}
    if settings.probe:
        description = "How this server was started. Only for the run-conformance skill."
        tools[PROBE] = Tool(PROBE, description, _object({}, []), {})
    return tools


def _tool(verb: Verb, traits: AsTool, settings: Settings) -> Tool:
    rows: dict[str, Arg | Flag] = {arg.name: arg for arg in verb.args}
    for flag in verb.flags:
        if flag.role in ("question", "paging") and (flag.name != "reveal" or settings.allow_reveal):
            rows[argument_name(flag)] = flag
    accepted = {"cwd": CWD} | {name: _values(row) | {"description": row.help} for name, row in rows.items()}
    required = [name for name, row in rows.items() if row.required]
    if "pattern" in rows and "regexp" in rows:
        # Some model APIs refuse anyOf at the top of a schema, so `arguments` checks that one of the two is there.
        required.remove("pattern")
        accepted["pattern"] = STRING | {"description": "A regex in ripgrep's dialect; needed unless regexp is given."}
    listed = traits.brief if settings.text and traits.brief is not None else traits.listed
    # What the main search lists too is described there alone.
    said = _listed_by_content(settings) if verb.name != "content" else []
    properties = {"cwd": _as_listed(CWD, in_full=not said)}
    for name, row in rows.items():
        if isinstance(row, Arg) or listed is None or row.name in listed:
            properties[name] = _as_listed(accepted[name], in_full=row not in said)
    description = f"{verb.summary} {traits.advice}".rstrip()
    return Tool(verb.name, description, _object(properties, required), accepted, verb)


def _listed_by_content(settings: Settings) -> list[Arg | Flag]:
    content = verb_named("content")
    brief = content.tool.brief if settings.text and content.tool else None
    return [*content.args, *(flag for flag in content.flags if brief is None or flag.name in brief)]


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
