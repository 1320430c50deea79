"""The files of the plugin, and of the fixture plugin."""

from importlib import resources
from string import Template

import orjson

from rf.conformance import planted, remote
from rf.core import TOOL_VERSION
from rf.core.limits import TEXT_CHARS

SCHEMAS = f"https://agent-plugins.org/schemas/{planted.SPEC_VERSION}"
MANIFEST = {
    "$schema": f"{SCHEMAS}/plugin.schema.json",
    "name": planted.NAME,
    "version": TOOL_VERSION,
    "description": "Code search that also finds what ripgrep would miss, and says why.",
    "license": "MIT",
    "keywords": ["search", "grep", "ripgrep", "ast-grep"],
}
# No --root: the format has no placeholder for the user's project.
SERVER = {"type": "stdio", "command": "rf", "args": ["mcp", "--text", "--probe"], "env": planted.SERVER_ENV}
LEAN_SERVER = {"type": "stdio", "command": "rf", "args": ["mcp", "--text"]}
MARKER_LINE = "\nMarker for the client report: `{}`\n"
FILLER = " result = search(pattern, folder);"


def files(short_guide: str) -> dict[str, bytes]:
    """By path below the plugin's folder. The search skill takes in the short guide, so the two can't drift apart."""
    texts = {
        "plugin.json": _json(MANIFEST),
        "mcp.json": _json({"$schema": f"{SCHEMAS}/mcp.schema.json", "mcpServers": {planted.NAME: SERVER}}),
        "skills/search/SKILL.md": search_skill(short_guide) + MARKER_LINE.format(planted.MARKERS["search"]),
        "skills/run-conformance/SKILL.md": _skill("run-conformance", marker=planted.MARKERS["run-conformance"]),
        f"skills/run-conformance/{planted.NESTED_SKILL}/SKILL.md": _skill("nested"),
        "skills/run-conformance/page.txt": "".join(map(_page_line, planted.PAGE_MARKS)),
    }
    return {path: text.encode() for path, text in texts.items()}


def lean_files(short_guide: str) -> dict[str, bytes]:
    """For work, and not for the client report. Claude Code reads a manifest and a list of servers of its own."""
    texts = {
        "plugin.json": _json(MANIFEST),
        "mcp.json": _json({"$schema": f"{SCHEMAS}/mcp.schema.json", "mcpServers": {planted.NAME: LEAN_SERVER}}),
        ".claude-plugin/plugin.json": _json({key: value for key, value in MANIFEST.items() if key != "$schema"}),
        ".mcp.json": _json({"mcpServers": {planted.NAME: LEAN_SERVER | {"alwaysLoad": True}}}),
        "skills/search/SKILL.md": search_skill(short_guide),
    }
    return {path: text.encode() for path, text in texts.items()}


def search_skill(short_guide: str) -> str:
    return _skill("search", guide=short_guide.strip())


def fixture_files(port: int) -> dict[str, bytes]:
    """A plugin of its own, as its invalid entries would make rf's invalid."""
    manifest = {
        "$schema": MANIFEST["$schema"],
        "name": remote.NAME,
        "version": TOOL_VERSION,
        "description": "Remote servers, valid and invalid, for rf's client report. Remove it afterwards.",
        "license": MANIFEST["license"],
    }
    skill = _skill(
        remote.SKILL,
        port=str(port),
        tool=remote.TOOL,
        calls="\n".join(_call_message(name, port) for name in remote.VALID),
        listings="\n".join(_message("mcp-discovery", name, '"advertised": <listed>') for name in remote.INVALID),
    )
    texts = {
        "plugin.json": _json(manifest),
        "mcp.json": _json({"$schema": f"{SCHEMAS}/mcp.schema.json", "mcpServers": remote.servers(port)}),
        f"skills/{remote.SKILL}/SKILL.md": skill,
    }
    return {path: text.encode() for path, text in texts.items()}


def _call_message(server: str, port: int) -> str:
    transport, payload = remote.VALID[server].transport, '"evidence": <object>'
    if server in (*remote.REDIRECTING.values(), remote.OTHER_ENDPOINT):
        payload += ', "refusal": <refusal>'
    if transport == remote.HTTP:
        payload += f', "port": {port}'
    return _message(f"mcp-{transport}", server, payload)


def _message(kind: str, server: str, payload: str) -> str:
    """A line of the skill, with blanks that keep it from being JSON."""
    return f'   {{"action": "record", "observation": {{"kind": "{kind}", "server": "{server}", {payload}}}}}'


def _json(value: object) -> str:
    return orjson.dumps(value, option=orjson.OPT_INDENT_2).decode() + "\n"


def _skill(name: str, **values: str) -> str:
    template = resources.files("rf.app.plugin").joinpath(f"{name}.md").read_text(encoding="utf-8")
    return Template(template).substitute(
        values, nested=planted.NESTED_SKILL, server=planted.NAME, fixture=remote.NAME, remote_skill=remote.SKILL
    )


def _page_line(mark: str) -> str:
    """As long as a line can be and not be clipped. The mark is last, so it arrives only if the line does."""
    ending = f" mark={mark}"
    return (FILLER * TEXT_CHARS).lstrip()[: TEXT_CHARS - len(ending)] + ending + "\n"
