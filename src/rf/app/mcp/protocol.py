"""What the server does on the wire beyond what the SDK does for it."""

import contextlib
from collections.abc import AsyncIterator
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage
from pydantic import ValidationError

ROOTS = "roots"  # the key of the request for them
ROOTS_SECONDS = 5
FIRST_STATELESS_VERSION = "2026-07-28"


class RootsNeeded(Exception):
    """In the stateless protocol the server can't ask in the middle of a call, so the client must repeat it."""

    result = types.InputRequiredResult(input_requests={ROOTS: types.ListRootsRequest()})


async def root_uris(context: ServerRequestContext[Any], params: types.CallToolRequestParams) -> list[str]:
    """The folders that the client has open. Raises RootsNeeded."""
    session = context.session
    if not session.client_capabilities or session.client_capabilities.roots is None:
        return []
    answer: object = None
    if session.protocol_version >= FIRST_STATELESS_VERSION:
        if params.input_responses is None:
            raise RootsNeeded
        answer = params.input_responses.get(ROOTS)
    elif session.can_send_request:
        with anyio.move_on_after(ROOTS_SECONDS), contextlib.suppress(MCPError, ValidationError):
            answer = await session.send_request(types.ListRootsRequest(), types.ListRootsResult)
    return [str(root.uri) for root in answer.roots] if isinstance(answer, types.ListRootsResult) else []


@contextlib.asynccontextmanager
async def stdio() -> AsyncIterator[tuple[Any, Any]]:
    """The SDK's streams, but a line that isn't JSON gets an error, where the SDK would leave its sender waiting."""
    passing, passed = anyio.create_memory_object_stream[SessionMessage | Exception]()
    async with stdio_server() as (reading, writing), anyio.create_task_group() as tasks:

        async def pass_on() -> None:
            async with reading, passing:
                async for message in reading:
                    if _is_no_json(message):
                        error = types.ErrorData(code=types.PARSE_ERROR, message="The line isn't JSON.")
                        await writing.send(SessionMessage(types.JSONRPCError(jsonrpc="2.0", id=None, error=error)))
                    else:
                        await passing.send(message)

        tasks.start_soon(pass_on)
        yield passed, writing


def _is_no_json(message: object) -> bool:
    """A blank line is no message at all."""
    errors = message.errors() if isinstance(message, ValidationError) else []
    return any(error["type"] == "json_invalid" and str(error["input"]).strip() for error in errors)
