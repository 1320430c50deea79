"""rf as users get it: installed outside the checkout, on a machine with neither rg nor git."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import PROJECT, Tree, filters

PIP = [sys.executable, "-m", "pip", "--quiet"]
REAL_ENVIRONMENT = dict(os.environ)  # pip's settings may lie in the real home


def pip(*args):
    done = subprocess.run([*PIP, *map(str, args)], env=REAL_ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_rf_searches_without_rg_or_git(tree, tmp_path, source):
    copy = tmp_path / "checkout"
    shutil.copytree(PROJECT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__", "tests"))
    if source == "wheel":
        pip("wheel", "--no-deps", "--wheel-dir", tmp_path, copy)
        (package,) = tmp_path.glob("rf_search-*.whl")
    else:
        Tree(copy).init().commit("rf")
        package = f"git+{copy.as_uri()}"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    programs = tmp_path / "venv/bin"
    pip("--python", programs / "python", "install", "--no-compile", package)
    shutil.rmtree(copy)

    def rf(*args, stdin=b""):
        env = {"PATH": str(programs), "HOME": str(Path.home())}
        return subprocess.run([programs / "rf", *args], env=env, input=stdin, capture_output=True).stdout

    tree.init().write({".gitignore": "b.py\n", "a.py": "needle()", "b.py": "needle()"})
    for args in (["content", "needle", "-t", "py"], ["syntax", "needle()", "--lang", "python"]):
        assert filters(json.loads(rf(*args, "--json"))) == {"a.py": [], "b.py": ["ignore"]}
    assert rf("robot-docs", "guide") == (PROJECT / "docs/agent-guide.md").read_bytes()
    assert json.loads(rf("plugin", "export", "out", "--json"))["ok"]
    installed = json.loads(rf("install", "claude", "codex", "--hook", "--json"))
    assert [row["action"] for row in installed["data"]] == ["create"] * 6
    assert "needs the MCP SDK" in installed["warnings"][0]["msg"]
    assert "rf content" in (tree.root / ".claude/skills/rf-search/SKILL.md").read_text()
    assert json.loads((tree.root / ".mcp.json").read_text())["mcpServers"]["rf"]["command"] == "rf"
    rf("install", "cursor", "--scope", "user")
    assert json.loads((Path.home() / ".cursor/mcp.json").read_text())["mcpServers"]["rf"]["command"] == f"{programs}/rf"
    event = {"hook_event_name": "PostToolUse", "cwd": str(tree.root), "tool_name": "Bash", "tool_response": ""}
    event |= {"tool_input": {"command": "rg NEEDLE a.py"}}
    assert b"a.py:1 (other case)" in rf("hook", "--timeout", "0", stdin=json.dumps(event).encode())
    assert json.loads(rf("mcp", "--json"))["errors"][0]["exit_code"] == 3
