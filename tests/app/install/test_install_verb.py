"""`rf install`, over settings as people keep them."""

import json
import os
import stat
import tomllib
from pathlib import Path

import pytest
from support import RF, Tree, call, error, run, warnings

from rf.core import jsonc

SERVER = {"command": "rf", "args": ["mcp", "--text"]}
CLIENTS = {
    "claude": (".mcp.json", ".claude.json", "mcpServers", SERVER | {"type": "stdio", "alwaysLoad": True}),
    "codex": (".codex/config.toml", ".codex/config.toml", "mcp_servers", SERVER),
    "gemini": (".gemini/settings.json", ".gemini/settings.json", "mcpServers", SERVER),
    "opencode": (
        "opencode.json",
        ".config/opencode/opencode.json",
        "mcp",
        {"type": "local", "command": ["rf", "mcp", "--text"]},
    ),
    "cursor": (".cursor/mcp.json", ".cursor/mcp.json", "mcpServers", SERVER | {"type": "stdio"}),
    "vscode": (".vscode/mcp.json", ".config/Code/User/mcp.json", "servers", SERVER | {"type": "stdio"}),
}
SKILL = ".agents/skills/rf-search/SKILL.md"
JSON_LAYOUTS = [
    '// mine é😀\n{\n\t"mcpServers": {\n\t\t/* a */ "db": {"url": "http://x//y,}"} // last\n\t},\n\t"z": 1\n}\n',
    '{\n    "mcpServers": {\n        "db": {"args": [1,],}, // why\n        // "old": {}\n    },\n}',
    '{\n  "theme": "dark" /* , */\n}\n// the end\n',
    '{\n  "mcpServers": {},\n  "hooks": {\n    "AfterTool": [\n      {"hooks": [{"command": "lint"}]}\n    ]\n  }\n}\n',
    '{\n  "mcpServers": {\n    // none yet\n  }\n}\n',
    '{"mcpServers":{"db":{}},"hooks":{"BeforeTool":[]}}',
    '{ "a": 1,\n  "b": 2 }',
    "{}\n",
    "// nothing yet\n",
]
TOML_LAYOUTS = [
    '# mine é\nmodel = "x"  # why\n\n[mcp_servers.db]\ncommand = "db"\n\n# On the screen\n[tui]\ntheme = "dark"\n',
    '[mcp_servers]\ndb = { command = "db" }\n# the end',
    'mcp_servers.db.command = "db"\n',
    'mcp_servers = {db = {command = "db"}}  # inline\n',
]
SAVED_AS = {
    "plain": str.encode,
    "CR LF": lambda text: text.replace("\n", "\r\n").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
}


def snapshot(folder="."):
    return {str(path): path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def settings(path):
    content = Path(path).read_bytes()
    text = content.decode(json.detect_encoding(content))
    return tomllib.loads(text) if str(path).endswith(".toml") else json.loads(jsonc.strict(text).strip() or "{}")


def actions(*words):
    return {(row["client"], row["part"]): row["action"] for row in call("install", *words)["data"]}


@pytest.mark.parametrize("name", CLIENTS)
def test_a_project_gets_the_server_and_the_skill_and_loses_them_again(tree, name):
    file, _, key, entry = CLIENTS[name]
    planned = call("install", name, "--dry-run")["data"]
    assert not snapshot()
    assert call("install", name)["data"] == planned
    assert [(row["client"], row["action"]) for row in planned] == [(name, "create")] * 2
    assert settings(file) == {key: {"rf": entry}}
    skill = Path(SKILL.replace(".agents", ".claude") if name == "claude" else SKILL).read_text()
    assert skill.startswith("---\nname: rf-search\n") and "rf content" in skill
    call("install", "--remove")
    assert not snapshot() and not snapshot(Path.home())


@pytest.mark.parametrize("name", CLIENTS)
def test_a_users_own_settings_name_the_program_by_its_path(tree, name):
    _, file, key, entry = CLIENTS[name]
    call("install", name, "--scope", "user", "--hook")
    assert settings(Path.home() / file)[key]["rf"] == json.loads(json.dumps(entry).replace('"rf"', f'"{RF}"'))
    assert stat.S_IMODE((Path.home() / file).stat().st_mode) == 0o600 and not snapshot()
    call("install", "--scope", "user", "--remove")
    assert not any(snapshot(Path.home()).values())


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("text", JSON_LAYOUTS + TOML_LAYOUTS)
def test_other_settings_keep_their_bytes_through_install_again_and_remove(tree, text, saved):
    name = "codex" if text in TOML_LAYOUTS else "gemini"
    file, _, key, entry = CLIENTS[name]
    tree.write({file: SAVED_AS[saved](text)})
    os.chmod(file, 0o640)
    before, old = snapshot(), settings(file)
    call("install", name, "--hook")
    installed, new = snapshot(), settings(file)
    assert new[key] == old.get(key, {}) | {"rf": entry}
    if name == "gemini":
        *others, own = new["hooks"]["AfterTool"]
        assert others == old.get("hooks", {}).get("AfterTool", []) and own["hooks"][0]["command"] == "rf hook"
    if saved == "CR LF":
        assert b"\n" not in installed[file].replace(b"\r\n", b"")
    assert set(actions(name, "--hook").values()) == {"keep"} and snapshot() == installed
    call("install", name, "--remove")
    assert snapshot() == before and stat.S_IMODE(os.stat(file).st_mode) == 0o640


def test_the_entry_is_laid_out_as_its_neighbours_are(tree):
    tree.write({".gemini/settings.json": '{\n\t"mcpServers": {\n\t\t"db": {} // mine\n\t}\n}\n'})
    call("install", "gemini")
    lines = Path(".gemini/settings.json").read_text().splitlines()
    assert lines[2:5] == ['\t\t"db": {}, // mine', '\t\t"rf": {', '\t\t\t"command": "rf",']


@pytest.mark.parametrize(
    ("name", "text", "left"),
    [
        ("gemini", '{"mcpServers": { // a\n  "rf": RF, "db": {}}}', '{"mcpServers": { // a\n   "db": {}}}'),
        ("gemini", '{"mcpServers": {\n  "rf": RF,\n  // b\n  "db": {}\n}}', '{"mcpServers": {\n  // b\n  "db": {}\n}}'),
        ("codex", '[mcp_servers."rf"]\nargs=["mcp","--text"]\ncommand="rf"\n# b\n[tui]\n', "# b\n[tui]\n"),
        ("codex", '[mcp_servers]\nrf = {command="rf", args=["mcp","--text"]}\n# b\n', "[mcp_servers]\n# b\n"),
    ],
)
def test_an_entry_that_was_moved_or_reformatted_goes_without_its_neighbours(tree, name, text, left):
    tree.write({CLIENTS[name][0]: text.replace("RF", json.dumps(SERVER))})
    call("install", name, "--remove")
    assert Path(CLIENTS[name][0]).read_text() == left


@pytest.mark.parametrize(
    ("file", "content", "clue"),
    [
        (".vscode/mcp.json", '// a\n{"servers": {"a": }}', "line 2"),
        (".vscode/mcp.json", "{} /* never closed", "doesn't parse"),
        (".vscode/mcp.json", "[]", "no object at its top"),
        (".vscode/mcp.json", '{"servers": []}', "no object at servers"),
        (".vscode/mcp.json", b'{"caf\xe9": 1}', "isn't Unicode"),
        (".gemini/settings.json", '{"hooks": {"AfterTool": {}}}', "no list at hooks.AfterTool"),
        (".codex/config.toml", "a = 1\nb = \n", "line 2"),
        (".codex/config.toml", "[a]\nb = 1\nb = 2\n", "doesn't parse"),
    ],
)
def test_a_config_that_does_not_parse_is_an_error_and_no_file_is_touched(tree, file, content, clue):
    tree.write({file: content, ".mcp.json": "{}"})
    before = snapshot()
    found = error("install", *CLIENTS, "--hook")
    assert found["code"] == "INVALID_INPUT" and file in found["message"] and clue in found["message"]
    assert snapshot() == before


def test_a_write_goes_through_a_link_but_in_a_project_never_out_of_it(tree):
    tree.write({"conf/mcp.json": "{}", "../outside/mcp.json": "{}", ".cursor": None, ".vscode": None})
    os.symlink("conf/mcp.json", ".mcp.json")
    os.symlink("../.mcp.json", ".cursor/mcp.json")
    os.symlink("../../outside/mcp.json", ".vscode/mcp.json")
    os.symlink("../outside", ".gemini")
    before = snapshot("..")
    for name in ("vscode", "gemini"):
        assert "out of the project" in error("install", "claude", name)["message"] and snapshot("..") == before
    assert actions("claude", "cursor")["cursor", "server"] == "keep"
    assert os.path.islink(".mcp.json") and "rf" in settings("conf/mcp.json")["mcpServers"]
    call("install", "claude", "cursor", "--remove")
    assert snapshot("..") == before
    (Path.home() / ".cursor").symlink_to(tree.root.parent / "outside")
    call("install", "cursor", "--scope", "user")
    assert "rf" in settings("../outside/mcp.json")["mcpServers"]


@pytest.mark.parametrize("entry", [SERVER | {"env": {"A": "1"}}, SERVER | {"command": "/opt/rf"}, None])
def test_what_rf_did_not_write_is_neither_replaced_nor_removed(tree, entry):
    hooks = {"AfterTool": [{"hooks": [{"type": "command", "command": "rf hook --timeout 5"}]}]}
    tree.write({".gemini/settings.json": json.dumps({"mcpServers": {"rf": entry}, "hooks": hooks}), SKILL: "Mine.\n"})
    before = snapshot()
    for flag in ("--hook", "--remove"):
        answer = call("install", "gemini", flag)
        assert [row["action"] for row in answer["data"]] == ["skip"] * 3 and snapshot() == before
        assert warnings(answer)["ENTRY_KEPT"]["files"] == [".gemini/settings.json", SKILL]


def test_an_older_skill_is_updated_unless_it_was_edited(tree, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr("rf.app.verbs.robot_docs.compact_guide", lambda: "An older guide.")
        call("install", "codex")
    Path(SKILL).write_bytes(Path(SKILL).read_bytes().replace(b"\n", b"\r\n"))
    assert actions("codex")["codex", "skill"] == "update" and "older guide" not in Path(SKILL).read_text()
    Path(SKILL).write_text(Path(SKILL).read_text() + "My own rule.\n")
    assert actions("codex")["codex", "skill"] == "skip"


def test_a_users_entry_is_mended_once_its_program_is_gone(tree):
    call("install", "gemini", "--scope", "user", "--hook")
    file = Path.home() / ".gemini/settings.json"
    written = file.read_text()
    file.write_text(written.replace(f"{RF} hook", "'/no where/rf' hook").replace(RF, "/no where/rf"))
    assert actions("gemini", "--scope", "user", "--hook")["gemini", "hook"] == "update"
    assert json.loads(file.read_text()) == json.loads(written)


def test_a_shared_skill_stays_while_another_client_has_the_server(tree):
    call("install", "codex", "cursor")
    assert actions("codex", "--remove") == {("codex", "server"): "remove", ("codex", "skill"): "keep"}
    call("install", "cursor", "--remove")
    assert not snapshot()


def test_without_a_name_it_takes_the_clients_that_the_project_or_the_home_shows(tree, monkeypatch):
    assert error("install")["code"] == "MISSING_ARGUMENT"
    assert error("install", "claud")["did_you_mean"] == "rf install claude --json"
    tree.init().write({"CLAUDE.md": "", "opencode.jsonc": "// mine\n{}", "src": None})
    Tree(Path.home()).write({"elsewhere/config.toml": ""})
    monkeypatch.setenv("CODEX_HOME", str(Path.home() / "elsewhere"))
    monkeypatch.chdir("src")
    servers = [row["file"] for row in call("install")["data"] if row["part"] == "server"]
    assert servers == ["../.mcp.json", "../.codex/config.toml", "../opencode.jsonc"]
    assert call("install", "--scope", "user")["data"][0]["file"] == f"{Path.home()}/elsewhere/config.toml"
    monkeypatch.chdir(Path.home())
    assert error("install")["did_you_mean"] == "rf install --scope user --json"


def test_it_grants_no_permission_and_says_what_is_left_to_do(tree):
    printed = run("install", "claude", "codex", "cursor", "--hook", env={"PATH": "/absent"}).stdout.decode()
    for step in ("Approve the server", "under /hooks", "isn't on PATH", "no hook for cursor"):
        assert step in printed
    assert list(settings(".claude/settings.json")) == ["hooks"]
    assert call("install", "claude")["warnings"] == []
