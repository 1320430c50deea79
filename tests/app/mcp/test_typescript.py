"""The official TypeScript SDK, in both its major versions, over both transports."""

import contextlib
import fcntl
import json
import os
import shutil
import subprocess
import warnings
from pathlib import Path

import pytest
from mcp_support import http_server
from oracle import TOOLS
from support import RF, call

PACKAGES = {"@modelcontextprotocol/sdk": "1.32.3", "@modelcontextprotocol/client": "2.6.0"}
HOW_TO_GET_IT = "The TypeScript SDK needs Node.js 20 or later, and an npm that reaches a registry."
USERS_VARIABLES = dict(os.environ)  # before HOME is replaced, since npm's settings are there


def installed(folder):
    manifests = {name: folder / "node_modules" / name / "package.json" for name in PACKAGES}
    return {name: json.loads(path.read_text())["version"] for name, path in manifests.items() if path.exists()}


@pytest.fixture(scope="module")
def modules():
    """The folder of the SDKs, fetched from npm into .tools."""
    folder, has_node = TOOLS / "typescript-sdk", shutil.which("node") and shutil.which("npm")
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if has_node and installed(folder) != PACKAGES:
            options = ["--prefix", folder, "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund"]
            wanted = [f"{name}@{version}" for name, version in PACKAGES.items()]
            subprocess.run(["npm", "install", *options, *wanted], env=USERS_VARIABLES, check=False)
    if not has_node or installed(folder) != PACKAGES:
        if os.environ.get("CI"):
            pytest.fail(HOW_TO_GET_IT)
        warnings.warn(f"The tests with the TypeScript SDK DID NOT RUN. {HOW_TO_GET_IT}", stacklevel=1)
        pytest.skip(HOW_TO_GET_IT)
    return folder


def seen(modules, major, transport, root, flags, calls):
    plan = {"modules": str(modules), "major": major, "calls": calls}
    with contextlib.ExitStack() as stack:
        if transport == "http":
            _, plan["url"], plan["token"] = stack.enter_context(http_server(root, *flags))
        else:
            plan |= {"command": RF, "args": ["mcp", "--root", str(root), *flags]}
        client = ["node", Path(__file__).with_name("typescript_client.mjs")]
        done = subprocess.run(client, input=json.dumps(plan).encode(), capture_output=True, timeout=300)
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    ("major", "transport", "flags"),
    [(1, "stdio", []), (1, "http", ["--text"]), (2, "stdio", ["--text"]), (2, "http", [])],
)
def test_it_lists_the_tools_and_gets_answers_and_errors(tree, modules, major, transport, flags):
    tree.write({"a.py": "needle(1)\n"})
    calls = [
        ["content", {"pattern": "needle("}],
        ["grep", {}],
        ["content", {"pattern": "needle", "paths": "a.py", "cursor": None}],
        ["syntax", {"pattern": "needle($A)", "lang": "python"}],
        ["files", {}],
        ["why", {"file": "a.py"}],
    ]
    found = seen(modules, major, transport, tree.root, flags, calls)
    bad, unknown, *answers = found["results"]
    assert found["tools"] == [tool["name"] for tool in call("mcp")["data"]]
    assert bad["isError"] and "BAD_PATTERN" in bad["content"][0]["text"]
    if flags or transport == "http":
        assert unknown == {"code": -32602}
    else:
        assert unknown["structuredContent"]["errors"][0]["code"] == "UNKNOWN_COMMAND"
    assert all("a.py" in each["content"][0]["text"] and not each.get("isError") for each in answers)
    assert answers[0].get("structuredContent") == (None if flags else call("content", "needle", "a.py"))


def test_it_keeps_the_connection_after_an_answer_that_would_pass_10_mib(tree, modules):
    tree.write({"a.txt": f"needle {'x' * 190}\n" * 30_000})
    calls = [["content", {"pattern": "needle", "all": True}], ["files", {}]]
    large, after = seen(modules, 2, "stdio", tree.root, [], calls)["results"]
    assert large["structuredContent"]["meta"]["pagination"]["has_more"]
    assert after["structuredContent"]["data"][0]["file"] == "a.txt"
