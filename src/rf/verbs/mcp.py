"""`rf mcp`: the search verbs as MCP tools, on stdio."""

import os
from collections.abc import Callable

from rf.answer.plain import Style
from rf.cli import stdio
from rf.model.call import Call, Json, Result
from rf.model.failure import Failure, quoted
from rf.model.wording import counted
from rf.request.paths import check_inside_root, root_of
from rf.server import tools

INSTALL = "In rf's own environment, run pip install 'rf-search[mcp]'; or in a clone of rf, pip install '.[mcp]'."


def run(call: Call) -> Result:
    settings = tools.Settings(_root(call), call.has("allow-reveal"), call.has("probe"))
    serve = _load_server()
    if call.json:  # stdout can't hold both an envelope and the protocol, and rf.call has no streams to serve on
        rows = [tool.listed for tool in tools.offered(settings).values()]
        return Result(rows, f"Not serving: run rf mcp without --json to serve these {counted(len(rows), 'tool')}.")
    if os.isatty(0):
        stdio.say("rf: waiting for an MCP client on stdin; Ctrl-D ends it.\n")
    serve(settings, call.value("config"))
    # What follows an answer, such as the line of --stats, is no protocol.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    return Result([], "The client hung up.")


def _root(call: Call) -> str | None:
    root = call.value("root", root_of(call.environment))
    if root is None:
        return None
    place = root and call.environment.path(root)
    if not os.path.isdir(place):
        code = "INVALID_INPUT" if not root or os.path.exists(place) else "PATH_NOT_FOUND"
        raise Failure(code, f"The root {quoted(root)} is no folder that exists.", "Give --root the project's folder.")
    check_inside_root(call.environment, root)  # --root may narrow RF_ROOT, and not widen it
    return str(os.path.realpath(place))


def _load_server() -> Callable[[tools.Settings, str | None], None]:
    from importlib import metadata

    try:
        if int((version := metadata.version("mcp")).split(".")[0]) < 2:
            raise Failure("ENVIRONMENT", f"rf mcp needs version 2 of the MCP SDK, and {version} is installed.", INSTALL)
        from rf.server.serving import serve
    except ImportError:
        raise Failure("ENVIRONMENT", "rf mcp needs the MCP SDK, which is not installed.", INSTALL) from None
    return serve


def plain(envelope: Json, style: Style) -> str:
    """Nothing: without --json, stdout is the protocol's."""
    return ""
