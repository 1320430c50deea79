"""The server: a tool call in, and out its plain view, with or without the envelope."""

import json
import os
import signal
from dataclasses import replace
from typing import Any

import anyio
import orjson
from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp.server.lowlevel import Server
from starlette.requests import Request

from rf.app import tool_calls
from rf.app.calls import call_of
from rf.app.cli.commands import ROOT
from rf.app.cli.corrections import GUESSES
from rf.app.cli.process import environment
from rf.app.mcp import arguments, child, folders, probe, protocol, tools
from rf.app.registry import MODULES, verb_named
from rf.core import TOOL_VERSION
from rf.core.digests import fingerprint
from rf.core.failure import Failure, as_failure, closest, quoted
from rf.core.limits import KIB, MESSAGE_BYTES, MIB
from rf.core.result import Json, Result
from rf.core.session import PAGE_CEILING, Host
from rf.output import envelope
from rf.output import plain as render
from rf.output.style import Style

RESULT_BYTES = MESSAGE_BYTES - 4 * KIB  # the rest is for the JSON-RPC around it
# Sizes of a page, tried in turn. On the wire most text about doubles, and none grows more than elevenfold.
# The first lets an answer that fits come whole, and is skipped once paging has begun.
CEILINGS = (RESULT_BYTES, 4 * MIB, 768 * KIB)
SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def serve(settings: tools.Settings, config: str | None) -> None:
    """Returns when the client hangs up."""
    try:
        anyio.run(lambda: Session(settings, config).run())
    except* BrokenPipeError:
        pass


class Session:
    def __init__(self, settings: tools.Settings, config: str | None) -> None:
        self.settings = settings
        self.tools = tools.offered(settings)
        self.children = child.Children(child.environment(settings.root, config))

    async def run(self) -> None:
        for number in SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._die_of)
        server: Server[Any] = Server(
            "rf",
            version=TOOL_VERSION,
            instructions=self.settings.instructions,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )
        if http := self.settings.http:
            from rf.app.mcp import streamable

            await streamable.serve(server, http.port, http.token)
        else:
            async with protocol.stdio() as (reading, writing):
                await server.run(reading, writing, server.create_initialization_options())

    def _die_of(self, number: int, _: object) -> None:
        """An exception would not do: unwinding waits for the SDK's thread, which is blocked on stdin."""
        self.children.terminate()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    async def _list_tools(self, *_: object) -> types.ListToolsResult:
        listed = [tool.listed(self.settings) for tool in self.tools.values()]
        return types.ListToolsResult(tools=[types.Tool.model_validate(each) for each in listed])

    async def _call_tool(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        name, given = params.name, params.arguments or {}
        if name not in self.tools:
            failure = self._unknown_tool(name)
            # The protocol asks for this. On stdio, programs that read envelopes rely on getting one.
            if self.settings.text or self.settings.http:
                raise MCPError(types.INVALID_PARAMS, f"{failure.message} {failure.remediation}")
            return self._own_result(name, given, envelope.failed(failure))
        async with anyio.create_task_group() as tasks:
            if context.request:
                tasks.start_soon(_cancel_when_closed, context.request, tasks.cancel_scope)
            try:
                return await self._result(self.tools[name], given, await self._default_folder(context, params))
            except protocol.RootsNeeded as needed:
                return needed.result
            except Exception as error:  # the SDK would hide the cause, and give no envelope
                return self._own_result(name, given, envelope.failed(as_failure(error)))
            finally:
                tasks.cancel_scope.cancel()
        raise MCPError(types.CONNECTION_CLOSED, "The client closed the request.")

    async def _default_folder(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> str | None:
        """None too where the call needs none."""
        cwd = (params.arguments or {}).get("cwd")
        if self.settings.root or params.name == tools.PROBE or (isinstance(cwd, str) and os.path.isabs(cwd)):
            return self.settings.root
        return folders.open_project(await protocol.root_uris(context, params), os.environ)

    def _unknown_tool(self, name: str) -> Failure:
        near = GUESSES[name] if GUESSES.get(name) in self.tools else closest(name, self.tools)
        remedy = f"Use {near}." if near else f"The tools are {', '.join(self.tools)}."
        return Failure("UNKNOWN_COMMAND", f"rf has no tool {quoted(name)}.", remedy)

    async def _result(self, tool: tools.Tool, given: Json, default: str | None) -> types.CallToolResult:
        given = arguments.checked(tool, given)
        if tool.verb is None:
            return self._own_result(tool.name, given, Result([probe.evidence()], "How this server was started."))
        words, folder = (
            arguments.words(tool.verb, given),
            folders.resolved(given.get("cwd"), default, self.settings.root),
        )
        run = self._plain_result if self.settings.text else self._envelope_result
        for ceiling in CEILINGS[1:] if "cursor" in given else CEILINGS:
            result = await run(words, folder, {PAGE_CEILING: str(ceiling), tool_calls.DEFAULT_CWD: default or ""})
            if _wire_bytes(result) <= RESULT_BYTES:
                return result
        raise Failure(
            "INVALID_INPUT", "Not even one line of the answer fits a message.", "Give fewer patterns or paths."
        )

    async def _envelope_result(self, words: list[str], folder: str, variables: dict[str, str]) -> types.CallToolResult:
        answer = await self.children.envelope([words[0], "--json", *words[1:]], folder, variables)
        return _tool_result(_text(answer), answer["ok"], answer)

    async def _plain_result(self, words: list[str], folder: str, variables: dict[str, str]) -> types.CallToolResult:
        reveal = tool_calls.MAY_REVEAL if self.settings.allow_reveal else tool_calls.MASKED
        stdout, stderr, code = await self.children.run(words, folder, variables | {tool_calls.VARIABLE: reveal})
        if code < 0 or (code and not stderr.startswith("rf: ")):
            raise child.no_answer(code)
        text = stdout.decode(errors="replace")
        return _tool_result(text + stderr if code else text, ok=not code)

    def _own_result(self, name: str, given: Json, result: Result) -> types.CallToolResult:
        answer = self._envelope(name, given, result)
        return _tool_result(_text(answer), answer["ok"], None if self.settings.text else answer)

    def _envelope(self, name: str, given: Json, result: Result) -> Json:
        """For an answer that no child gave. The round trip makes any path in it valid text."""
        request_id = fingerprint(name, sorted(given.items()))
        session = call_of(ROOT, [], [], Host(environment())).session
        built = envelope.build(replace(session, verb=name if name in self.tools else ""), request_id, result)
        answer: Json = orjson.loads(envelope.dumps(built))
        return answer


async def _cancel_when_closed(request: Request, scope: anyio.CancelScope) -> None:
    """With no session, nobody could collect the answer. The SDK would let a call of the older protocol run on."""
    while (await request.receive())["type"] != "http.disconnect":
        pass
    scope.cancel()


def _tool_result(text: str, ok: bool, answer: Json | None = None) -> types.CallToolResult:
    result = types.CallToolResult(content=[types.TextContent(text=text)], is_error=not ok)
    if answer is not None:
        result.structured_content = answer
    return result


def _wire_bytes(result: types.CallToolResult) -> int:
    """With all but ASCII escaped, as the SDK does on one of its transports, and orjson can't."""
    texts = [each.text for each in result.content if isinstance(each, types.TextContent)]
    return len(json.dumps([texts, result.structured_content], separators=(",", ":")))


def _text(answer: Json) -> str:
    """The plain view. Its next_command is for a shell, so a last line says the same in arguments."""
    if answer["ok"] and answer["meta"]["verb"] == tools.PROBE:
        return envelope.dumps(answer["data"][0]).decode()
    verb = verb_named(name) if (name := answer["meta"]["verb"]) in MODULES else ROOT
    pagination = answer["meta"].get("pagination", {})
    if pagination and not any(flag.name == "explain" for flag in verb.flags):
        answer = answer | {"commands": []}  # the view would say that they show what rg misses
    text = render.plain(answer, verb.plain, Style()) + render.errors(answer)
    if not pagination.get("next_command"):
        return text
    timed_out = any(entry["code"] == "TIMEOUT" for entry in answer["warnings"])
    cursor = pagination["cursor"]
    more = '"timeout": 0' if timed_out else '"every_line": true and no cursor'
    if cursor:
        more = f'"cursor": "{cursor}"'
    return f"{text}That is this call again, with {more}\n"
