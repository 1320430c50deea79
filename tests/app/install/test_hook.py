"""`rf hook`, given events as the clients send them."""

import gzip
import json
import os
from pathlib import Path

import pytest
from support import host, run

from rf.app.totality import respond

ENV = "skipped .env:2 (ignored, hidden), where the pattern matches."
LOCAL = "skipped src/api.local:1 (ignored), where the pattern matches."


@pytest.fixture(autouse=True)
def project(tree):
    tree.init().write({".gitignore": ".env\n*.local\nnode_modules/\n", ".env": "# local\nDB_DSN=hunter2\n"})
    tree.write({"src/api.local": "get(API_URL) $5\n", "src/a.py": "visible = MaxRetry\n", "../outside/.a": "far\n"})
    tree.write({"node_modules/a.js": "theirs\n", "a.gz": gzip.compress(b"packed\n" * 50)})
    tree.write({".agents/skills/rf-search/SKILL.md": "rf content DB_DSN\n"})
    os.symlink("../outside", "door")
    return tree


def event(tool, given, response, name="PostToolUse", cwd="."):
    return {
        "hook_event_name": name,
        "cwd": os.path.abspath(cwd),
        "tool_name": tool,
        "tool_input": given,
        "tool_response": response,
    }


def shell(command):
    """As Codex sends it."""
    return event("Bash", {"command": command}, "")


def told(sent, timeout="0"):
    chunks = iter([sent if isinstance(sent, bytes) else json.dumps(sent).encode(), b""])
    output = respond(["hook", "--timeout", timeout], host(json=False, read_stdin=lambda seconds: next(chunks)))
    assert (output.exit_code, output.stderr) == (0, "")
    return output.stdout and json.loads(output.stdout)["hookSpecificOutput"]["additionalContext"]


def test_the_answer_is_context_alone_and_quotes_no_text():
    done = run("hook", "--timeout", "0", input=json.dumps(shell("rg -n DB_DSN")).encode())
    context = {"hookEventName": "PostToolUse", "additionalContext": f"rf: rg {ENV}"}
    assert (json.loads(done.stdout), done.stderr, done.returncode) == ({"hookSpecificOutput": context}, b"", 0)


@pytest.mark.parametrize(
    ("command", "note"),
    [
        ("rg -in -C2 db_dsn . 2>/dev/null | sort | head -20 || true", f"rg {ENV}"),
        ("cd src && rg -F 'get(API' --glob='*.py' -g '!x' -g '*.local' --max-depth 0 -l", None),
        ("cd src && rg --color=never -F 'get(API'", f"rg {LOCAL}"),
        (r'rg -e absent -e "\\) \\\$5" src', f"rg {LOCAL}"),
        ("rg API_URL -t py", None),
        (r"grep -rhs 'absent\|get(API' --include=*.local .", None),
        (r"grep -rhs 'absent\|get(API' --exclude=*.py .", f"grep {LOCAL}"),
        ("egrep -r 'absent|API_URL' src", f"grep {LOCAL}"),
        ("grep maxretry src/a.py", "grep skipped src/a.py:1 (other case), where the pattern matches."),
    ],
)
def test_a_command_is_repeated_with_its_pattern_flags_and_paths(command, note):
    assert told(shell(command)) == (f"rf: {note}" if note else b"")


def test_each_clients_own_tools_are_understood(monkeypatch, project):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project.root))
    nothing, quiet = {"mode": "files_with_matches", "numFiles": 0}, {"stdout": "", "stderr": "", "interrupted": False}
    assert told(event("Grep", {"pattern": "db_dsn", "-i": True}, nothing)).startswith(
        "rf: Grep skipped .env:2 (ignored)"
    )
    moved = event("Bash", {"command": "cd src && rg API_URL"}, quiet, cwd="src")
    assert told(moved).startswith("rf: rg skipped api.local:1")
    assert told(moved | {"cwd": str(project.root)}).endswith(LOCAL)
    none = {"llmContent": 'No matches found for pattern "api_url" in path "src".'}
    assert told(event("grep_search", {"pattern": "api_url", "dir_path": "src"}, none, "AfterTool")).endswith(LOCAL)
    empty = {"llmContent": "<untrusted_context>\nOutput: (empty)\nExit Code: 1\n</untrusted_context>"}
    in_src = {"command": "rg API_URL", "dir_path": "src"}
    assert told(event("run_shell_command", in_src, empty, "AfterTool")).endswith(LOCAL)


@pytest.mark.parametrize(
    "command",
    [
        *("rg absent", "rg theirs", "rg packed", "rg visible", "rg 'a('", "rg"),
        *("rg far ../outside", "rg far door", "cd .. && rg far", "rg DB_DSN ~", "rg DB_DSN -L", "rg DB_DSN -"),
        *("rg -q DB_DSN", "rg -v DB_DSN", "rg DB_DSN > out", "rg DB_DSN | grep x", "cat a | rg DB_DSN", "grep DB_DSN"),
        *("rg DB_DSN; touch ran", "rg DB_DSN$(touch ran)", 'rg "DB_DSN`touch ran`"', "rg --pre ./ran DB_DSN"),
        *('rg "DB_DSN$x"', "rg DB_DSN *", "A=1 rg DB_DSN", "rg 'DB_DSN", "rg DB_DSN &", "cargo DB_DSN"),
    ],
)
def test_it_is_silent_about_any_other_command_and_never_runs_one(command):
    assert told(shell(command)) == b"" and not Path("ran").exists()


def test_it_is_silent_unless_the_search_has_ended_with_nothing():
    grep, command = {"pattern": "DB_DSN"}, {"command": "rg DB_DSN"}
    for sent in (
        event("Grep", grep, {"numFiles": 1}),
        event("Grep", grep, {"numFiles": 0, "content": "a:1:DB_DSN"}),
        event("Grep", grep | {"offset": 5}, {"numFiles": 0}),
        event("Bash", command, "a:DB_DSN"),
        event("Bash", command, {"stdout": "", "stderr": "rg: not found"}),
        event("Bash", command, {"stdout": "", "stderr": "", "backgroundTaskId": "1"}),
        event("Bash", command, "", "PreToolUse"),
        event("grep_search", grep, {"llmContent": "Found 1 match"}, "AfterTool"),
    ):
        assert told(sent) == b""


def test_it_is_silent_on_any_fault_and_when_time_is_up(monkeypatch):
    for sent in (b"", b"{broken", b"[]", b"{}", b" " * 2_000_000, event("Grep", "x", {"numFiles": 0})):
        assert told(sent) == b""
    assert told(shell("rg DB_DSN"), timeout="0.001") == b""
    for fault in ("hook", "content"):
        monkeypatch.setenv("RF_FAULT", fault)
        assert told(shell("rg DB_DSN")) == b""


def test_it_does_not_wait_for_an_event_that_never_ends():
    reading, writing = os.pipe()
    with open(reading), open(writing, "w"):
        done = run("hook", "--timeout", "0.1", stdin=reading)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_it_names_five_files_at_most(project):
    project.write({f"{number}.local": "many\n" for number in range(9)})
    assert told(shell("rg many")).endswith(
        "3.local:1 (ignored), 4.local:1 (ignored) and more, where the pattern matches."
    )
