"""`rf conformance serve`: the remote servers that the fixture plugin names."""

from rf.app.cli import stdio
from rf.app.mcp import extra
from rf.conformance import remote
from rf.core.result import Json, Result
from rf.core.schemas import BOOLEAN, STRING, record
from rf.core.wording import series
from rf.output.style import Style
from rf.verbs.verb import Call, Verb


def run(call: Call) -> Result:
    port = remote.first_port(call.value("port"))
    with extra.needed_by(call.verb.name):
        from rf.app.mcp.fixture import serve
    origins = [remote.origin(port), remote.origin(port + 1)]
    health = origins[0] + remote.HEALTH_PATH
    if call.session.json:  # an envelope comes when a call ends, and serving doesn't end
        rows = [
            {"name": name, **server, "valid": name in remote.VALID} for name, server in remote.servers(port).items()
        ]
        headline = f"Not serving: run rf conformance serve without --json to serve these {len(rows)} entries."
        return Result(rows, headline, {"origins": origins, "health": health})
    line = f"Ready on {series(origins)}. Health: {health}\n"
    serve(port, lambda: stdio.write_whole(1, line.encode()))
    return Result([], "The fixture stopped.")


def plain(envelope: Json, style: Style) -> str:
    """Nothing: the ready line is out already."""
    return ""


VERB = Verb(
    name="conformance serve",
    summary="Run the report's HTTP and SSE fixture. With --json, only list its servers.",
    flags=(remote.PORT_FLAG,),
    examples=("rf conformance serve",),
    related=("rf plugin export",),
    row=record({"name": STRING, "type": STRING, "url": STRING, "valid": BOOLEAN}),
    run=run,
    plain=plain,
)
