"""The server as real clients use it: with their roots, their habits and their budgets."""

import json
import subprocess
from pathlib import Path

import pytest
from mcp import types
from mcp_support import STYLES, child_output, session
from support import RF, call

from rf.app.mcp import folders
from rf.core.failure import Failure


@pytest.mark.filterwarnings("ignore:.*deprecated")
@pytest.mark.parametrize("mode", STYLES)
def test_a_call_without_cwd_runs_in_the_clients_root(tree, mode):
    tree.write({"my app/a.py": "used()\n", "my app/sub/b.py": "used()\n", "other/c.py": "used()\n"})

    async def roots(context):
        return types.ListRootsResult(roots=[types.Root(uri=(tree.root / "my app").as_uri())])

    async def scenario(client):
        async def text(tool, **arguments):
            return (await client.call_tool(tool, arguments)).content[0].text

        assert (await text("files")).split() == ["a.py", "sub/b.py"]
        assert (await text("files", cwd="sub")).split() == ["b.py"]
        assert (await text("files", cwd=str(tree.root / "other"))).split() == ["c.py"]
        assert "cwd" not in await text("def", name="used")
        assert f'"cwd":"{tree.root}/my app/sub"' in await text("def", name="used", cwd="sub")

    env = {"CLAUDE_PROJECT_DIR": str(tree.root / "other")}
    session(scenario, "--text", mode=mode, env=env, list_roots_callback=roots)


def test_without_roots_it_is_the_named_project_and_then_the_servers_own(tree, monkeypatch):
    tree.write({"named": None, "own/go.mod": "", "own/inner": None, "loose": None})
    named = {"CLAUDE_PROJECT_DIR": str(tree.root / "named")}
    monkeypatch.chdir("own/inner")
    assert folders.open_project(["https://example.com/x", "file:///gone"], named) == str(tree.root / "named")
    assert folders.open_project([], {}) == str(tree.root / "own/inner")
    assert folders.open_project([], {"PLUGIN_ROOT": str(tree.root / "own")}) is None
    monkeypatch.chdir(tree.root / "loose")
    assert folders.open_project([], {}) is None
    (Path.home() / ".git").mkdir()
    monkeypatch.chdir(Path.home())
    assert folders.open_project([], {}) is None


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"path": "src", "-i": True, "-n": True, "-A": 1, "output_mode": "content"}, "src -i -A1"),
        ({"dir_path": "src", "include": "*.py", "-B": 1}, "src -g *.py -B1"),
        ({"-C": 1, "head_limit": 1, "-i": None}, "-C1 --limit 1"),
        ({"output_mode": "files_with_matches", "head_limit": 0}, "-l"),
        ({"-i": "true", "-A": "1", "offset": 0, "type_not": '["txt"]'}, "-i -A1 -T txt"),
        ({"include_pattern": "*.py", "names_only": True, "total_max_matches": 1}, "-g *.py -l --limit 1"),
        ({"output_mode": "count", "path": "docs", "paths": ["src"]}, "src -c"),
    ],
)
def test_the_arguments_of_a_grep_tool_mean_what_the_flags_do(tree, given, words):
    tree.write(dict.fromkeys(["src/a.py", "src/b.txt", "docs/c.py"], "one\nneedle\ntwo\nNEEDLE\n"))
    answer = json.loads(child_output("content", {"pattern": "needle", **given}, {}, json=True).stdout)
    assert answer["data"] == call("content", "needle", *words.split())["data"]


def test_an_unknown_output_mode_is_refused():
    with pytest.raises(Failure, match="files_with_matches"):
        child_output("content", {"pattern": "needle", "output_mode": "paths"}, {})


def test_the_list_for_a_model_is_short():
    listed = call("mcp", "--text")["data"]
    assert len(json.dumps(listed, separators=(",", ":"))) <= 9000
    assert max(len(tool["inputSchema"]["properties"]) for tool in listed) <= 12
    assert "main search" in listed[0]["description"]


def test_a_line_that_is_no_json_gets_a_parse_error_and_the_server_goes_on():
    client = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    hello = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client})
    with subprocess.Popen([RF, "mcp", "--text"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        server.stdin.write(f"\n{{broken\n{hello}\n")
        server.stdin.flush()
        refused, greeted = json.loads(server.stdout.readline()), json.loads(server.stdout.readline())
    assert (refused["id"], refused["error"]["code"]) == (None, -32700)
    assert "refs" in greeted["result"]["instructions"]
