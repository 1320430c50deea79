"""The clients themselves, in a fresh home folder. Run only if TEST_CLIENTS names a folder with their programs."""

import json
import os
import re
import subprocess
from pathlib import Path

import mock_model
import pytest
from mock_model import NEXT_PAGE
from support import Tree, call

# No telemetry, updates or downloads: a client talks to the mock model alone.
VARIABLES = {
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
    "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
    "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
    "npm_config_offline": "true",
    "ANTHROPIC_API_KEY": "mock",
    "GEMINI_API_KEY": "mock",
}
GEMINI_SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
}
CODEX_SETTINGS = """
check_for_update_on_startup = false
mcp_optional_startup_grace_ms = 30000
model = "mock"
model_provider = "mock"
model_providers.mock = {{ name = "mock", base_url = "{url}" }}
analytics.enabled = false
otel.metrics_exporter = "none"
features = {{ apps = false, plugins = false, remote_plugin = false, daemon_auto_start = false, daemon_updates = false }}
projects."{project}".trust_level = "trusted"
"""
SEARCH = {"pattern": "needle", "head_limit": 2}
CONVERSATIONS = {
    "claude": (
        mock_model.anthropic,
        [
            ("mcp__rf__content", SEARCH),
            NEXT_PAGE,
            ("Grep", {"pattern": "DB_DSN"}),
            ("Bash", {"command": "cd src && rg -n API_URL"}),
            ("Bash", {"command": "cd src && grep -r api_url . | head"}),
        ],
        ["-p", "Search.", "--allowedTools", "mcp__rf,Grep,Bash(rg *),Bash(grep *)", "--permission-mode", "default"],
    ),
    "gemini": (
        mock_model.google,
        [
            ("mcp_rf_content", SEARCH),
            NEXT_PAGE,
            ("grep_search", {"pattern": "DB_DSN"}),
            ("run_shell_command", {"command": "rg -n API_URL", "dir_path": "src"}),
        ],
        ["-p", "Search.", "-m", "gemini-2.5-pro", "--allowed-tools", "mcp_rf_content,run_shell_command"],
    ),
    "codex": (
        mock_model.openai,
        [
            ("mcp__rf.content", SEARCH),
            NEXT_PAGE,
            ("exec_command", {"cmd": "rg DB_DSN"}),
            ("exec_command", {"cmd": "cd src && rg -n API_URL"}),
        ],
        ["exec", "--dangerously-bypass-hook-trust", "Search."],  # the one hook is the test's own
    ),
}


def set_up(tree, name, url, *flags):
    """With the trust that a user would grant. Returns a function that runs the client."""
    folder = os.environ.get("TEST_CLIENTS")
    if not folder or not Path(folder, name).exists():
        pytest.skip(f"TEST_CLIENTS names no folder that holds {name}")
    tree.init().write({".gitignore": "*.local\n", "db.local": "\nDB_DSN=hunter2\n", "src/api.local": "API_URL=x\n"})
    tree.write({f"src/{letter}.txt": f"needle in {letter}\n" for letter in "abc"})
    trusted = {"hasTrustDialogAccepted": True, "enabledMcpjsonServers": ["rf"]}
    settings = {
        ".claude.json": json.dumps({"projects": {str(tree.root): trusted}}),
        ".codex/config.toml": CODEX_SETTINGS.format(url=url, project=tree.root),
        ".gemini/settings.json": json.dumps(GEMINI_SETTINGS),
        ".gemini/trustedFolders.json": json.dumps({str(tree.root): "TRUST_FOLDER"}),
    }
    Tree(Path.home()).write(settings)
    for row in call("install", name, *flags)["data"]:
        if row["part"] == "hook":  # on a busy machine its two seconds may not do
            Path(row["file"]).write_text(Path(row["file"]).read_text().replace("rf hook", "rf hook --timeout 0"))
    env = {key: os.environ[key] for key in ("HOME", "PATH")} | VARIABLES
    env |= {"ANTHROPIC_BASE_URL": url, "GOOGLE_GEMINI_BASE_URL": url}

    def client(*words):
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.run([Path(folder, name), *words], env=env, text=True, timeout=300, **streams).stdout

    return client


@pytest.mark.parametrize("scope", ["project", "user"])
@pytest.mark.parametrize("name", ["claude", "codex", "gemini", "opencode"])
def test_the_client_lists_the_server(tree, name, scope):
    with mock_model.serving(mock_model.anthropic, []) as (url, _):
        listing = set_up(tree, name, url, "--scope", scope)("mcp", "list")
    assert re.search(r"rf +mcp --text", listing) and re.search(r"(?i)(?<!dis)(connected|enabled)", listing), listing


@pytest.mark.parametrize("name", CONVERSATIONS)
def test_a_model_calls_a_tool_follows_its_next_and_hears_from_the_hook(tree, name):
    wire, calls, words = CONVERSATIONS[name]
    with mock_model.serving(wire, calls) as (url, requests):
        printed = set_up(tree, name, url, "--hook")(*words)
    assert requests, printed
    heard = mock_model.texts_in(requests[-1])
    assert "rf-search" in heard and "hunter2" not in heard
    assert re.findall(r"needle in (\w)", heard) == ["a", "b", "c"], printed
    assert re.findall(r"skipped (\S+) \(ignored\)", heard) == ["db.local:2", "src/api.local:1"], printed
    if name == "claude":  # whose shell has stayed in src
        assert "grep skipped api.local:1 (ignored, other case)" in heard


def test_claude_code_takes_the_server_from_the_lean_plugin(tree):
    with mock_model.serving(mock_model.anthropic, []) as (url, _):
        claude = set_up(tree, "claude", url, "--dry-run")
        call("plugin", "export", "../plugin", "--lean")
        listing = claude("--plugin-dir", "../plugin", "mcp", "list")
    assert re.search(r"plugin:rf:rf.* Connected", listing), listing
