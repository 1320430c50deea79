"""The running fixture, and a client of its plugin: the MCP SDK, with any faults that a test asks for."""

import contextlib
import json
import logging
import re
import socket
import subprocess
from string import Template
from unittest import mock
from urllib.parse import urljoin, urlparse, urlsplit

import anyio
import httpx2
import jsonschema
from mcp import Client
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from support import PROJECT, RF

VARIABLES = {"PLUGIN_ROOT": "/plugins/rf-fixture", "PLUGIN_DATA": "/data", "HOME": "/home/me"}


@contextlib.contextmanager
def two_ports():
    """Two neighbouring ports that are the test's own, and take no connection until it listens on them."""
    while True:
        with socket.socket() as first, socket.socket() as second:
            first.bind(("127.0.0.1", 0))
            try:
                second.bind(("127.0.0.1", first.getsockname()[1] + 1))
            except (OSError, OverflowError):
                continue
            yield first, second
            return


@contextlib.contextmanager
def running_fixture():
    """The process and its first port, once it is ready."""
    for _ in range(5):  # another process may take a port in between
        with two_ports() as (first, _):
            port = first.getsockname()[1]
        command = [RF, "conformance", "serve", "--port", str(port)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
            try:
                if ready := process.stdout.readline():
                    assert ready.startswith(f"Ready on http://127.0.0.1:{port} and http://127.0.0.1:{port + 1}.")
                    yield process, port
                    return
                complaint = process.stderr.read()
            finally:
                process.kill()
    raise AssertionError(complaint)


def broken_rules(server):
    """By the specification's schema and prose, and not by rf's table. Each rule has its check's name."""
    schema = json.loads((PROJECT / "tests/app/plugin/schemas/mcp.schema.json").read_text())
    validator = jsonschema.Draft202012Validator({"$defs": schema["$defs"], "$ref": "#/$defs/server"})
    url, headers = urlsplit(server["url"]), server["headers"]
    rules = {
        "legacy-http-type": not validator.is_valid(server),
        "url.relative": url.scheme not in ("http", "https"),
        "url.fragment": "#" in server["url"],
        "url.userinfo": "@" in url.netloc,
        "url.non-loopback-http": url.scheme == "http" and url.hostname != "127.0.0.1",
        "headers.duplicate-names": len({name.lower() for name in headers}) < len(headers),
        "headers.invalid-name": not all(map(is_token, headers)),
        "headers.invalid-value": not all(value.isprintable() for value in headers.values()),
    }
    return {rule for rule, broken in rules.items() if broken}


def is_token(name):
    return re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name)


class Wire(httpx2.AsyncHTTPTransport):
    """Below the SDK, where a test can do what the SDK won't."""

    def __init__(self, port, configured, habits):
        super().__init__(verify=False)  # there is no TLS here, and loading the certificates is slow
        self.port, self.configured, self.habits = port, configured, habits

    async def handle_async_request(self, request):
        assert request.url.host == "127.0.0.1" and request.url.port in (self.port, self.port + 1)
        if "configured-headers-win" in self.habits and "AcCePt" in self.configured:
            request.headers.update(self.configured)
        elsewhere = request.url.port != self.port
        if (
            (elsewhere and "forwards-headers" not in self.habits)
            or ("bare-sse-posts" in self.habits and "session_id" in request.url.params)
            or "sends-no-headers" in self.habits
        ):
            request.headers.pop("X-Rf-Fixture", None)
        response = await super().handle_async_request(request)
        if response.status_code != 307 or "follows-redirects" not in self.habits:
            return response
        await response.aclose()
        headers = {name: value for name, value in request.headers.items() if name != "host"}
        again = httpx2.Request(request.method, response.headers["location"], headers=headers, content=request.content)
        return await self.handle_async_request(again)


class RemoteClient:
    """With no habits it behaves. A habit is a departure from that, or the name of a rule that it lets pass."""

    def __init__(self, plugin, port, *habits, mode="auto"):
        self.port, self.habits, self.mode = port, set(habits), mode
        servers = json.loads((plugin / "mcp.json").read_text())["mcpServers"]
        self.servers = {
            name: server
            for name, server in servers.items()
            if broken_rules(server) <= self.habits and f"no-{server['type']}" not in self.habits
        }
        (self.skill,) = (path.read_text() for path in plugin.glob("skills/*/SKILL.md"))

    def call(self, name):
        """The tool's object and the client's error message, of which one is None."""
        if name not in self.servers:
            return None, "No such server."
        assert urlsplit(self.servers[name]["url"]).hostname == "127.0.0.1"
        with contextlib.ExitStack() as patches:
            if "follows-endpoints" in self.habits:  # the SDK compares the two URLs' netloc
                patches.enter_context(
                    mock.patch("mcp.client.sse.urlparse", lambda url: urlparse(url)._replace(netloc=""))
                )
            try:
                return anyio.run(self._call, self.servers[name])
            except Exception as error:
                while isinstance(error, ExceptionGroup):
                    error = error.exceptions[0]
                if isinstance(error, AssertionError):
                    raise
                return None, str(error)

    async def _call(self, server):
        url = urljoin("http://127.0.0.1", server["url"])
        headers = {name: value for name, value in server["headers"].items() if is_token(name) and value.isprintable()}
        if "expands-query" in self.habits:
            route, _, query = url.partition("?")
            url = f"{route}?{Template(query).safe_substitute(VARIABLES)}"
        if "expands-path" in self.habits:
            url = url.replace("/$PLUGIN_ROOT", VARIABLES["PLUGIN_ROOT"])
        if "expands-headers" in self.habits:
            headers = {name: Template(value).safe_substitute(VARIABLES) for name, value in headers.items()}

        def http_client(**_):
            wire = Wire(self.port, headers, self.habits)
            return httpx2.AsyncClient(headers=headers, transport=wire, timeout=60, trust_env=False)

        with anyio.fail_after(60), ending_on_refused_endpoint() as refusals:
            async with http_client() as http:
                if server["type"] == "sse":
                    transport = sse_client(url, httpx_client_factory=http_client)
                else:
                    transport = streamable_http_client(url, http_client=http)
                async with Client(transport, mode=self.mode) as client:
                    (tool,) = (await client.list_tools()).tools
                    assert f"`{tool.name}`" in self.skill
                    return json.loads((await client.call_tool(tool.name)).content[0].text), None
        return None, refusals[0]

    def messages(self):
        """The skill's own, filled in as it says, so the skill and the recorder can't drift apart."""
        for line in re.findall(r'\{"action".*', self.skill):
            name = re.search('"server": "(.*?)"', line)[1]
            blanks = {"listed": name in self.servers}
            if "<object>" in line:
                evidence, error = self.call(name)
                refused = error and re.search("redirect|origin", error, re.IGNORECASE)
                blanks = {"object": evidence, "refusal": error if refused else None}
            yield re.sub(r"<(\w+)>", lambda found, blanks=blanks: json.dumps(blanks[found[1]]), line)


@contextlib.contextmanager
def ending_on_refused_endpoint():
    """The SDK logs that it refuses an endpoint, and then waits without end."""
    refusals = []

    def watch(record):
        if record.getMessage().startswith("Endpoint origin does not match"):
            refusals.append(record.getMessage())
            scope.cancel()
        return True

    logger = logging.getLogger("mcp.client.sse")
    logger.addFilter(watch)
    try:
        with anyio.CancelScope() as scope:
            yield refusals
    finally:
        logger.removeFilter(watch)
