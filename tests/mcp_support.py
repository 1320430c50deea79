"""Real MCP servers, and the Python SDK's client."""

import contextlib
import os
import re
import subprocess
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters
from support import RF, host

from rf.app.mcp import arguments, tools
from rf.app.totality import respond

STYLES = {"auto": "2026-07-28", "legacy": "2025-11-25"}
needs_proc = pytest.mark.skipif(not Path("/proc/self/cwd").exists(), reason="finds processes through /proc")


def session(scenario, *flags, mode="auto", cwd=None, env=None, **client_options):
    """Unless told otherwise, the server starts in the home folder, far from the files."""

    async def connected():
        parameters = StdioServerParameters(
            command=RF, args=["mcp", *flags], cwd=cwd or Path.home(), env=dict(os.environ) | (env or {})
        )
        with anyio.fail_after(120):
            async with Client(parameters, mode=mode, **client_options) as client:
                await scenario(client)

    anyio.run(connected)


def child_output(tool, given, variables, json=False):
    """What the server's child prints for a call, without the seconds that a server takes to start."""
    offered = tools.offered(tools.Settings(root="/", text=True))[tool]
    surroundings = host(json=json)
    surroundings.environment.variables.update(variables)
    return respond(arguments.words(offered.verb, arguments.checked(offered, given)), surroundings)


async def until(condition):
    with anyio.fail_after(60):
        while not condition():
            await anyio.sleep(0.02)


@contextlib.contextmanager
def http_server(root, *flags, env=None):
    """The process, its URL and its token."""
    env = os.environ | (env or {})
    command = [RF, "mcp", "--http", "0", "--root", root, *flags]
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, env=env, cwd="/"
    ) as server:
        try:
            url = re.fullmatch(r"rf: serving (\S+)\n", server.stderr.readline())[1]
            yield server, url, env.get("RF_TOKEN") or server.stderr.readline().split()[-1]
        finally:
            server.terminate()
