"""`rf mcp`: the search verbs as MCP tools, on stdio or HTTP."""

import os

from rf.app.cli import stdio
from rf.app.mcp import extra, tools
from rf.core.failure import Failure, quoted
from rf.core.follow_up import FollowUp
from rf.core.result import Json, Result
from rf.core.schemas import STRING, record
from rf.core.shapes import Flag
from rf.core.wording import counted
from rf.output.style import Style
from rf.verbs.request.paths import check_inside_root, root_of
from rf.verbs.verb import Call, Verb

LAST_PORT = 65535


def run(call: Call) -> Result:
    root = _root(call)
    settings = tools.Settings(
        root=root,
        allow_reveal=call.has("allow-reveal"),
        probe=call.has("probe"),
        text=call.has("text"),
        http=_http(call, root),
    )
    with extra.needed_by(call.verb.name):
        from rf.app.mcp.serving import serve
    if call.session.json:  # stdout can't hold both an envelope and the protocol, and rf.call has no streams to serve on
        rows = [tool.listed(settings) for tool in tools.offered(settings).values()]
        return Result(rows, f"Not serving: run rf mcp without --json to serve these {counted(len(rows), 'tool')}.")
    if os.isatty(0) and not settings.http:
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


def _http(call: Call, root: str | None) -> tools.Http | None:
    port, token = call.value("http"), call.environment.get("RF_TOKEN")
    if port is None:
        return None
    if port > LAST_PORT:
        raise Failure(
            "INVALID_INPUT", f"--http can't be {port}.", f"Give a port up to {LAST_PORT}, or 0 for a free one."
        )
    if root is None:
        remedy = "Give the folder that whoever has the token may search."
        raise Failure("MISSING_ARGUMENT", "--http needs --root.", remedy, FollowUp(add=[("root", ".")]))
    if not all("!" <= char <= "~" for char in token):
        remedy = "Use printable ASCII without spaces, or unset it to have one made."
        raise Failure("INVALID_INPUT", "RF_TOKEN can't be sent in a header.", remedy)
    return tools.Http(port, token or None)


def plain(envelope: Json, style: Style) -> str:
    """Nothing: without --json, stdout is the protocol's."""
    return ""


VERB = Verb(
    name="mcp",
    summary="Serve the search verbs over MCP. With --json, only list the tools.",
    flags=(
        Flag("root", "", "Search nothing outside DIR.", "text", "DIR"),
        Flag("text", "", "Answer with the plain view alone, for a model."),
        Flag("http", "", "Serve on 127.0.0.1, not stdio. Needs --root.", "integer", "PORT"),
        Flag("allow-reveal", "", "Offer the argument reveal."),
        Flag("probe", "", "Add a tool that reports how the server was started."),
    ),
    examples=("rf mcp --root .",),
    related=("rf plugin export",),
    row=record({"name": STRING, "description": STRING}),
    run=run,
    plain=plain,
)
