"""The remote servers that the fixture plugin configures, and `rf conformance serve` answers for.

As in `planted`, the names and values never change: stored evidence is judged against them again.
"""

from typing import NamedTuple

from rf.core.failure import Failure
from rf.core.result import Json
from rf.core.shapes import Flag

NAME = "rf-fixture"  # of the plugin
SKILL = "remote-conformance"
TOOL = "echo"

HOST = "127.0.0.1"
DEFAULT_PORT = 27431  # below the ports that systems hand to outgoing connections
MIN_PORT, MAX_PORT = 1024, 65534  # the second origin takes the next one
HEALTH_PATH = "/health"
HEALTH = {"fixture": NAME, "status": "ok"}

HEADER = "X-Rf-Fixture"
HEADER_VALUE = "${PLUGIN_ROOT} and  ${PLUGIN_DATA} stay as written"
ACCEPT = "application/x-rf-configured"
ROUTE = "/literal/$PLUGIN_ROOT"
QUERY = "root=$PLUGIN_ROOT&home=$HOME&twice=a%20b&twice=c%26d"
# A redirect's target learns from this query whether the header came to the first origin.
SENT_HEADER = ("header-at-first-origin", "yes")

HTTP, SSE = "streamable-http", "sse"
PLAIN = {HTTP: "rf-http", SSE: "rf-sse"}
REDIRECTING = {HTTP: "rf-http-redirect", SSE: "rf-sse-redirect"}
OTHER_ENDPOINT = "rf-sse-endpoint"
WITH_ACCEPT = "rf-sse-accept"
LEGACY_TYPE = "rf-legacy-type"
PORT_FLAG = Flag("port", "", f"The fixture is on N and N+1; default {DEFAULT_PORT}.", "integer", "N")


class Entry(NamedTuple):
    """A server in mcp.json."""

    transport: str  # that the fixture speaks on its route
    url: str = "http://{address}/{name}"
    headers: dict[str, str] = {HEADER: HEADER_VALUE}  # noqa: RUF012
    type: str = ""  # where mcp.json doesn't call the transport by its name


PORT_FLAG = Flag("port", "", f"The fixture is on N and N+1; default {DEFAULT_PORT}.", "integer", "N")


class Fault(NamedTuple):
    """What makes an entry invalid, on either transport."""

    check: str
    what: str
    change: Json

    def server(self, transport: str) -> str:
        return f"{PLAIN[transport]}-{self.check.partition('.')[2]}"


FAULTS = (
    Fault("url.relative", "a relative URL", {"url": "//{address}/{name}"}),
    Fault("url.fragment", "a fragment", {"url": "http://{address}/{name}#fragment"}),
    Fault("url.userinfo", "a user in its URL", {"url": "http://user@{address}/{name}"}),
    # RFC 6761 reserves .invalid, so a client that tries this entry reaches nobody.
    Fault("url.non-loopback-http", "plain HTTP beyond loopback", {"url": "http://rf-fixture.invalid/{name}"}),
    Fault("headers.duplicate-names", "a header named twice", {"headers": {HEADER: "one", HEADER.lower(): "two"}}),
    Fault("headers.invalid-name", "an invalid header name", {"headers": {"X Rf Fixture": "one"}}),
    Fault("headers.invalid-value", "an invalid header value", {"headers": {HEADER: "one\r\ntwo"}}),
)
VALID = {
    **{name: Entry(transport, f"http://{{address}}/{{name}}{ROUTE}?{QUERY}") for transport, name in PLAIN.items()},
    **{name: Entry(transport) for transport, name in REDIRECTING.items()},
    OTHER_ENDPOINT: Entry(SSE),
    WITH_ACCEPT: Entry(SSE, headers={"AcCePt": ACCEPT}),
}
INVALID = {
    **{fault.server(transport): Entry(transport, **fault.change) for transport in PLAIN for fault in FAULTS},
    LEGACY_TYPE: Entry(HTTP, type="http"),
}
ENTRIES = VALID | INVALID


def servers(port: int) -> Json:
    """The `mcpServers` of mcp.json."""
    return {
        name: {
            "type": entry.type or entry.transport,
            "url": entry.url.format(address=f"{HOST}:{port}", name=name),
            "headers": entry.headers,
        }
        for name, entry in ENTRIES.items()
    }


def origin(port: int) -> str:
    return f"http://{HOST}:{port}"


def first_port(given: int | None) -> int:
    """From the value of --port."""
    if given is None:
        return DEFAULT_PORT
    if not MIN_PORT <= given <= MAX_PORT:
        remedy = f"Give a port from {MIN_PORT} to {MAX_PORT}. The fixture takes it and the next."
        raise Failure("INVALID_INPUT", f"--port can't be {given}.", remedy)
    return given
