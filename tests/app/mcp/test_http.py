"""`rf mcp --http`, on ports that these tests open themselves."""

import signal
import socket
from pathlib import Path

import anyio
import httpx2
import pytest
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client
from mcp_support import STYLES, http_server, needs_proc, until
from support import call, error, processes_in, run

from rf.core.limits import MIB

ACCEPT = {"Accept": "application/json, text/event-stream"}
LIST = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


def over_http(scenario, url, token, mode="auto"):
    async def connected():
        headers = {"Authorization": f"Bearer {token}"}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False) as http,
            Client(streamable_http_client(url, http_client=http), mode=mode) as client,
        ):
            await scenario(client)

    anyio.run(connected)


def test_it_serves_the_root_in_both_styles_to_the_token_that_it_printed(tree):
    tree.write({"a.txt": "needle\n"})

    async def scenario(client):
        versions.append(client.protocol_version)
        result = await client.call_tool("content", {"pattern": "needle"})
        assert result.structured_content == call("content", "needle")
        outside = await client.call_tool("content", {"pattern": "needle", "paths": ".."})
        assert outside.is_error and "outside the root" in outside.content[0].text
        with pytest.raises(MCPError, match="no tool 'grep'"):
            await client.call_tool("grep", {})

    versions = []
    with http_server(tree.root) as (_, url, token):
        assert url.startswith("http://127.0.0.1:") and url.endswith("/mcp") and len(token) >= 32
        for mode in STYLES:
            over_http(scenario, url, token, mode)
    assert versions == list(STYLES.values())


def test_it_refuses_a_missing_token_a_foreign_origin_and_a_large_body(tree):
    with (
        http_server(tree.root, env={"RF_TOKEN": "sesame"}) as (server, url, _),
        httpx2.Client(headers=ACCEPT, timeout=60, trust_env=False) as http,
    ):
        bearer, port = {"Authorization": "Bearer sesame"}, httpx2.URL(url).port

        def status(headers, padding=0):
            return http.post(url, headers=headers, json=LIST | {"params": {"pad": "x" * padding}}).status_code

        assert status(bearer) == status(bearer | {"Origin": f"http://localhost:{port}"}) == 200
        for wrong in ("Bearer sesam", "Bearer sesame2", "Basic sesame", "sesame", "Bearer", "Bearer é".encode()):
            assert status({"Authorization": wrong}) == 401
        assert status({}) == 401 and http.post(url).headers["WWW-Authenticate"] == "Bearer"
        for origin in ("http://example.test", "null", f"http://localhost.example.test:{port}"):
            assert status(bearer | {"Origin": origin}) == status({"Origin": origin}) == 403
        assert status(bearer | {"Host": "example.test"}) == 421
        assert (status(bearer, MIB - 200), status(bearer, MIB)) == (200, 413)
        assert http.post(url, headers=bearer, content=iter([b" " * MIB, b"{}"])).status_code == 413
        assert http.get(url, headers=bearer).status_code == 405
        assert http.post(url + "/other", headers=bearer, json=LIST).status_code == 404
        server.terminate()
        assert "sesame" not in server.stderr.read()


@needs_proc
def test_a_closed_request_or_an_ended_server_leaves_no_process(tree, stuck):
    arguments, env = stuck

    async def cancelled(client):
        Path("stuck").unlink(missing_ok=True)
        async with anyio.create_task_group() as calls:
            calls.start_soon(client.call_tool, "content", arguments)
            await until(Path("stuck").exists)
            calls.cancel_scope.cancel()

    with http_server(tree.root, env=env) as (server, url, token):
        for mode in STYLES:
            over_http(cancelled, url, token, mode)
            anyio.run(until, lambda: not processes_in(tree.root))
        Path("stuck").unlink()
        message = LIST | {"method": "tools/call", "params": {"name": "content", "arguments": arguments}}

        async def ended():
            async def end():
                await until(Path("stuck").exists)
                server.terminate()

            async with httpx2.AsyncClient(timeout=60, trust_env=False) as http, anyio.create_task_group() as tasks:
                tasks.start_soon(end)
                with pytest.raises(httpx2.TransportError):
                    await http.post(url, headers=ACCEPT | {"Authorization": f"Bearer {token}"}, json=message)

        anyio.run(ended)
        assert server.wait(60) == -signal.SIGTERM
        anyio.run(until, lambda: not processes_in(tree.root))


def test_a_port_in_use_is_an_environment_error(tree):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = run("mcp", "--http", str(port), "--root", ".")
    assert done.returncode == 3 and f"ENVIRONMENT: Can't listen on 127.0.0.1:{port}" in done.stderr.decode()


def test_it_needs_a_root_a_port_and_a_token_that_can_be_sent(tree, monkeypatch):
    found = error("mcp", "--http", "0")
    assert (found["code"], found["did_you_mean"]) == ("MISSING_ARGUMENT", "rf mcp --http 0 --root . --json")
    assert error("mcp", "--http", "65536", "--root", ".")["code"] == "INVALID_INPUT"
    monkeypatch.setenv("RF_TOKEN", "hunter2\n")
    assert error("mcp", "--http", "0", "--root", ".")["message"] == "RF_TOKEN can't be sent in a header."
