"""The server on stdio: a tool call in, an envelope and its plain view out."""

import signal
from typing import Any

import anyio
import orjson
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from rf.answer import envelope
from rf.answer import plain as render
from rf.cli.process import environment
from rf.contract import TOOL_VERSION
from rf.contract.verbs import GUESSES
from rf.model.call import Json, Result
from rf.model.digests import fingerprint
from rf.model.failure import Failure, as_failure, closest, quoted
from rf.server import arguments, child, probe, tools

SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def serve(settings: tools.Settings, config: str | None) -> None:
    """Returns when the client hangs up."""
    try:
        anyio.run(lambda: Session(settings, config).run())
    except* BrokenPipeError:
        pass


class Session:
    def __init__(self, settings: tools.Settings, config: str | None) -> None:
        self.root = settings.root
        self.tools = tools.offered(settings)
        self.children = child.Children(child.environment(settings.root, config))

    async def run(self) -> None:
        for number in SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._die_of)
        server: Server[Any] = Server(
            "rf",
            version=TOOL_VERSION,
            instructions=tools.INSTRUCTIONS,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    def _die_of(self, number: int, _: object) -> None:
        """An exception would not do: unwinding waits for the SDK's thread, which is blocked on stdin."""
        self.children.terminate()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    async def _list_tools(self, *_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[types.Tool.model_validate(tool.listed) for tool in self.tools.values()])

    async def _call_tool(self, _: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        name, given = params.name, params.arguments or {}
        try:
            answer = await self._answer(name, given)
            text = _text(answer)
        except Exception as error:  # the SDK would hide the cause, and give no envelope
            answer = self._envelope(name, given, envelope.failed(as_failure(error)))
            text = _text(answer)
        return types.CallToolResult(
            content=[types.TextContent(text=text)], structured_content=answer, is_error=not answer["ok"]
        )

    async def _answer(self, name: str, given: Json) -> Json:
        if name not in self.tools:
            near = GUESSES[name] if GUESSES.get(name) in self.tools else closest(name, self.tools)
            remedy = f"Use {near}." if near else f"The tools are {', '.join(self.tools)}."
            raise Failure("UNKNOWN_COMMAND", f"rf has no tool {quoted(name)}.", remedy)
        tool = self.tools[name]
        arguments.check(tool, given)
        if tool.verb is None:
            return self._envelope(name, given, Result([probe.evidence()], "How this server was started."))
        return await self.children.envelope(arguments.words(tool.verb, given), arguments.folder(given, self.root))

    def _envelope(self, name: str, given: Json, result: Result) -> Json:
        """For an answer that no child gave. The round trip makes any path in it valid text."""
        request_id = fingerprint(name, sorted(given.items()))
        built = envelope.build(name if name in self.tools else None, request_id, result, environment())
        answer: Json = orjson.loads(envelope.dumps(built))
        return answer


def _text(answer: Json) -> str:
    """The plain view. Its next_command is for a shell, so a last line says the same in arguments."""
    if answer["ok"] and answer["meta"]["verb"] == tools.PROBE:
        return envelope.dumps(answer["data"][0]).decode()
    text = render.plain(answer, render.Style()) + render.errors(answer)
    pagination = answer["meta"].get("pagination", {})
    if not pagination.get("next_command"):
        return text
    timed_out = any(entry["code"] == "TIMEOUT" for entry in answer["warnings"])
    cursor = pagination["cursor"]
    more = f'"cursor": "{cursor}"' if cursor else '"timeout": 0' if timed_out else '"all": true'
    return f"{text}That is this call again, with {more}\n"
