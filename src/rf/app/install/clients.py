"""The clients, a row each: where they keep their settings, and what rf's entries look like there."""

import os
import sys
from typing import NamedTuple

from rf.core import shell
from rf.core.environment import Environment
from rf.core.result import Json

SKILL_NAME = "rf-search"  # among a user's skills, the plugin's `search` would say too little
SERVER_ARGS = ["mcp", "--text"]
HOOK_SECONDS = 10  # rf hook ends itself much sooner


class File(NamedTuple):
    project: str  # below the project's folder
    user: str  # below the folder that its first word names, which is one of `user_folders`


class Hook(NamedTuple):
    file: File
    event: str
    matcher: str
    timeout: int

    def entry(self, program: str) -> Json:
        command = {"type": "command", "command": shell.join([program, "hook"]), "timeout": self.timeout}
        return {"matcher": self.matcher, "hooks": [command]}


SHARED_SKILLS = File(".agents/skills", "HOME/.agents/skills")


class Client(NamedTuple):
    name: str
    file: File
    key: str
    marks: tuple[str, ...]  # in a project that uses it, beside its file
    user_mark: str
    traits: Json  # of the server's entry, beside the command
    skills: File = SHARED_SKILLS
    hook: Hook | None = None
    one_command_list: bool = False  # the program and its arguments are one list
    also_jsonc: bool = False  # its file may end in .jsonc
    project_approval: str = ""  # what the user must do before it starts a project's server
    hook_approval: str = ""
    advice: str = ""  # on its server, in either scope

    def server(self, program: str) -> Json:
        if self.one_command_list:
            return self.traits | {"command": [program, *SERVER_ARGS]}
        return self.traits | {"command": program, "args": SERVER_ARGS}


_GEMINI_SETTINGS = File(".gemini/settings.json", "GEMINI/settings.json")
CLIENTS = {
    client.name: client
    for client in (
        Client(
            "claude",
            File(".mcp.json", "CLAUDE_STATE/.claude.json"),
            "mcpServers",
            marks=(".claude", "CLAUDE.md"),
            user_mark="CLAUDE/",
            traits={"type": "stdio", "alwaysLoad": True},  # or a model must search for the tools first
            skills=File(".claude/skills", "CLAUDE/skills"),
            hook=Hook(File(".claude/settings.json", "CLAUDE/settings.json"), "PostToolUse", "Grep|Bash", HOOK_SECONDS),
            project_approval="Approve the server rf when Claude Code asks.",
        ),
        Client(
            "codex",
            File(".codex/config.toml", "CODEX/config.toml"),
            "mcp_servers",
            marks=(".codex",),
            user_mark="CODEX/",
            traits={},
            hook=Hook(File(".codex/hooks.json", "CODEX/hooks.json"), "PostToolUse", "Bash", HOOK_SECONDS),
            project_approval="Trust this project when Codex asks.",
            hook_approval="Trust the hook in Codex, under /hooks.",
            advice="Codex waits one second for a server. Set mcp_optional_startup_grace_ms = 5000 in its config.toml,"
            " or a first request may lack rf.",
        ),
        Client(
            "gemini",
            _GEMINI_SETTINGS,
            "mcpServers",
            marks=(".gemini", "GEMINI.md"),
            user_mark="GEMINI/",
            traits={},
            hook=Hook(_GEMINI_SETTINGS, "AfterTool", "grep_search|run_shell_command", HOOK_SECONDS * 1000),
            advice="Gemini CLI starts servers only in a folder that you trust.",
        ),
        Client(
            "opencode",
            File("opencode.json", "XDG/opencode/opencode.json"),
            "mcp",
            marks=(".opencode", "opencode.jsonc"),
            user_mark="XDG/opencode",
            traits={"type": "local"},
            one_command_list=True,
            also_jsonc=True,
        ),
        Client(
            "cursor",
            File(".cursor/mcp.json", "HOME/.cursor/mcp.json"),
            "mcpServers",
            marks=(".cursor", ".cursorrules"),
            user_mark="HOME/.cursor",
            traits={"type": "stdio"},
            project_approval="Enable the server rf in Cursor's MCP settings.",
        ),
        Client(
            "vscode",
            File(".vscode/mcp.json", "APPS/Code/User/mcp.json"),
            "servers",
            marks=(".vscode",),
            user_mark="APPS/Code/User",
            traits={"type": "stdio"},
            project_approval="Trust the server rf when VS Code asks.",
        ),
    )
}


def user_folders(environment: Environment) -> dict[str, str]:
    home = environment.home

    def named(variable: str, *default: str) -> str:
        return os.path.join(environment.folder, environment.get(variable) or os.path.join(home, *default))

    xdg = named("XDG_CONFIG_HOME", ".config")
    apps = {
        "darwin": os.path.join(home, "Library", "Application Support"),
        "win32": named("APPDATA", "AppData", "Roaming"),
    }
    return {
        "HOME": home,
        "XDG": xdg,
        "APPS": apps.get(sys.platform, xdg),
        "CLAUDE": named("CLAUDE_CONFIG_DIR", ".claude"),
        "CLAUDE_STATE": named("CLAUDE_CONFIG_DIR"),
        "CODEX": named("CODEX_HOME", ".codex"),
        "GEMINI": os.path.join(named("GEMINI_CLI_HOME"), ".gemini"),
    }
