"""The real server, driven by the SDK's client. Starting one takes seconds, so each test makes many calls."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import anyio
import jsonschema
import pytest
from mcp.types import Tool
from mcp_support import STYLES, needs_proc, session, until
from support import RF, VERBS, call, error, processes_in, run

import rf
from rf.app.mcp import tools
from rf.app.registry import SEARCHES
from rf.core.schemas import ENVELOPE

PROJECT = {
    ".gitignore": ".env\n",
    ".env": "DB_DSN=postgres://app:hunter2@db/app\n",
    "src/db.py": 'import os\nurl = os.environ["DB_DSN"]\nconnect(url)\n',
    "--help": "--reveal =x DB_DSN\n",
}


async def answer(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    envelope = result.structured_content
    jsonschema.validate(envelope, ENVELOPE)
    assert result.is_error == (not envelope["ok"])
    assert all(each["remediation"] in result.content[0].text for each in envelope["errors"])
    return envelope


async def refusal(client, tool, **arguments):
    (found,) = (await answer(client, tool, **arguments))["errors"]
    return found


def names(envelope):
    return [row["file"] for row in envelope["data"]]


def explained(tool, words):
    """With the headline, which a verb without --explain leaves out of its rows' view."""
    explain = ["--explain" for flag in VERBS[tool].flags if flag.name == "explain"]
    text, meta = run(tool, *words.split(), *explain).stdout.decode(), call(tool, *words.split())["meta"]
    lacks_headline = "pagination" in meta and meta["headline"] not in text.splitlines()
    return f"{text}\n{meta['headline']}\n" if lacks_headline else text


def listed(*flags):
    return {tool["name"]: tool for tool in call("mcp", *flags)["data"]}


@pytest.mark.parametrize("mode", STYLES)
def test_each_tool_gives_the_envelope_and_the_plain_view_of_the_cli(tree, mode):
    tree.init().write(PROJECT | {"app.py": "def start():\n    stop()\ndef stop(): ...\n"})
    cases = [
        ("content", {"pattern": "db_dsn", "ignore_case": True, "context": 1}, "db_dsn -i -C 1"),
        ("syntax", {"pattern": "connect($A)", "lang": "python", "paths": ["src"]}, "connect($A) src --lang python"),
        ("outline", {"paths": ["src"], "limit": 1}, "src --limit 1"),
        ("about", {"question": "connections", "function_context": True}, "connections -W"),
        ("map", {"path": "src"}, "src"),
        ("refs", {"name": "url"}, "url"),
        ("calls", {"name": "start", "depth": 2}, "start --depth 2"),
        ("files", {"name": "env", "hidden": False, "unrestricted": 1}, "env -u"),
        ("why", {"file": ".env", "regexp": ["DB_DSN"]}, ".env -e DB_DSN"),
    ]

    async def scenario(client):
        assert client.protocol_version == STYLES[mode]
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == list(SEARCHES)
        assert all(tool.annotations.read_only_hint for tool in tools)
        for tool, arguments, words in cases:
            result = await client.call_tool(tool, {"cwd": str(tree.root), **arguments})
            assert result.structured_content == call(tool, *words.split())
            assert result.structured_content["data"] and not result.is_error
            assert [each.text for each in result.content] == [explained(tool, words)]
        shown = await answer(client, "show", cwd=str(tree.root), targets="src/db.py:2-3")
        assert shown == call("show", "src/db.py:2-3")

    session(scenario, mode=mode)


@pytest.mark.parametrize("mode", STYLES)
def test_every_kind_of_fault_is_an_error_envelope_and_the_server_lives_on(tree, mode):
    tree.write(PROJECT)
    good = {"cwd": str(tree.root), "pattern": "DB_DSN"}
    faults = [
        ("content", good | {"ignorecase": True}, "UNKNOWN_FLAG", "Use ignore_case."),
        ("content", good | {"paths": ["-"]}, "INVALID_INPUT", "Name a file"),
        ("content", good | {"pathes": "src"}, "UNKNOWN_FLAG", "Use paths."),
        ("content", good | {"-w": True}, "UNKNOWN_FLAG", "Use word_regexp."),
        ("why", good | {"file": ".env"}, "UNKNOWN_FLAG", "Use regexp."),
        ("content", good | {"reveal": True}, "UNKNOWN_FLAG", "--allow-reveal"),
        ("content", good | {"file": ["patterns"]}, "UNKNOWN_FLAG", "no argument 'file'"),
        ("content", good | {"paths": [1]}, "INVALID_INPUT", "a list, each item a string"),
        ("content", good | {"ignorecase": None}, "UNKNOWN_FLAG", "Use ignore_case."),
        ("content", good | {"pattern": None}, "MISSING_ARGUMENT", "pattern is missing"),
        ("content", good | {"hidden": "false"}, "INVALID_INPUT", "true or false"),
        ("content", good | {"limit": True}, "INVALID_INPUT", "a whole number"),
        ("content", good | {"limit": 0}, "INVALID_INPUT", "1 or more"),
        ("content", good | {"skip": ["hiden"]}, "INVALID_INPUT", "one of ignore, hidden"),
        ("content", good | {"unrestricted": 10**12}, "INVALID_INPUT", "from 0 to 3"),
        ("content", good | {"pattern": "a\0b"}, "INVALID_INPUT", "NUL"),
        ("content", good | {"pattern": "a" * 3_000_000}, "INVALID_INPUT", "too long"),
        ("content", {"cwd": good["cwd"], "regexp": [], "paths": ["src"]}, "MISSING_ARGUMENT", "pattern is missing"),
        ("syntax", {"cwd": good["cwd"]}, "MISSING_ARGUMENT", "pattern is missing"),
        ("content", {"pattern": "DB_DSN"}, "MISSING_ARGUMENT", "cwd is missing"),
        *(("content", good | {"cwd": cwd}, "INVALID_INPUT", "not absolute") for cwd in (".", "", "~/project")),
        ("content", good | {"cwd": f"{tree.root}/gone"}, "PATH_NOT_FOUND", "gone"),
        ("content", good | {"cwd": f"{tree.root}/.env"}, "INVALID_INPUT", "is a file"),
        ("grep", good, "UNKNOWN_COMMAND", "Use content."),
        ("probe", {}, "UNKNOWN_COMMAND", "The tools are"),
        ("plugin", {}, "UNKNOWN_COMMAND", "The tools are"),
        ("files", {"cwd": good["cwd"]}, "INTERNAL", "RF_FAULT"),
    ]

    async def scenario(client):
        for tool, arguments, code, clue in faults:
            found = await refusal(client, tool, **arguments)
            assert found["code"] == code and clue in found["message"] + found["remediation"], found
        bad = await answer(client, "content", **good | {"pattern": "connect("})
        assert bad == rf.call(["content", "connect("]) and bad["errors"][0]["code"] == "BAD_PATTERN"
        assert (await answer(client, "content", **good))["meta"]["matched_files"] == 3

    session(scenario, mode=mode, env={"RF_FAULT": "files"})


def test_text_is_never_read_as_a_flag_and_the_searched_folder_supplies_no_code_or_settings(tree):
    trap = "open('trap-ran', 'w')\n"
    tree.write(PROJECT | {"click.py": trap, "rf/__init__.py": trap, "rf.toml": "malformed"})
    (Path.home() / "rf.toml").write_text("skip = ['hidden']\n")
    cases = [
        ("content", {"pattern": "--reveal", "paths": ["--help"]}, ["--help"]),
        ("content", {"regexp": ["=x"], "glob": ["--*"], "limit": 2.0}, ["--help"]),
        ("content", {"regexp": ["--json", "--", "$(touch trap-ran)"], "fixed_strings": True}, ["--help"]),
        ("content", {"pattern": "connect", "regexp": ["--reveal"]}, ["--help", "src/db.py"]),
        ("content", {"pattern": "DB_DSN"}, ["--help", "src/db.py"]),
        (
            "content",
            {"pattern": "DB_DSN", "paths": "src", "glob": "*.py", "cursor": None, "regexp": None},
            ["src/db.py"],
        ),
        ("content", {"pattern": "connect", "max_bytes": 9000, "max_filesize": "1M"}, ["src/db.py"]),
        ("files", {"name": "--help"}, ["--help"]),
        ("files", {"paths": ["src"]}, ["src/db.py"]),
        ("why", {"file": "--help"}, ["--help"]),
    ]

    async def scenario(client):
        for tool, arguments, files in cases:
            assert names(await answer(client, tool, cwd=str(tree.root), **arguments)) == files, arguments

    session(scenario, "--config", "rf.toml", env={"PYTHONPATH": "."})
    assert not Path("trap-ran").exists()


def test_an_agent_can_page_from_the_text_alone_and_reveal_where_that_is_allowed(tree):
    tree.write({f"{number}.txt": "needle\n" * 20 for number in range(3)} | {".env": "KEY=hunter2\n"})

    async def scenario(client):
        arguments, texts = {"cwd": str(tree.root), "pattern": "needle", "limit": 2, "max_bytes": 1500}, []
        while arguments:
            texts.append((await client.call_tool("content", arguments)).content[0].text)
            more = re.search(r"this call again, with (.+?)( and no cursor)?\n\Z", texts[-1])
            if more and more[2]:
                del arguments["cursor"]
            arguments = more and arguments | json.loads(f"{{{more[1]}}}")
        assert [re.findall(r"(?m)^\d\.txt", text) for text in texts[:2]] == [["0.txt", "1.txt"], ["2.txt"]]
        assert '"every_line": true' in texts[1]
        assert re.findall(r"(?m)^(\d+):needle", "".join(texts[2:])) == [str(line) for line in range(1, 21)] * 3
        for reveal in (False, True):
            envelope = await answer(client, "content", cwd=str(tree.root), pattern="KEY", reveal=reveal)
            assert ("hunter2" in json.dumps(envelope)) == reveal

    session(scenario, "--allow-reveal")


@pytest.mark.parametrize("mode", STYLES)
def test_under_root_no_tool_reaches_outside(tree, mode):
    tree.init().commit("Outside", {"root-2/old.py": "leak(CLASSIFIED)\n", "root/old.py": "leak(before)\n"})
    tree.git("rm", "-q", "root-2/old.py", "root/old.py")
    tree.commit("Move on", {"root-2/far.py": "leak(CLASSIFIED)\n", "root/sub/near.py": "leak(inside)\n"})
    root, outside = tree.root / "root", tree.root / "root-2"
    (root / "door").symlink_to(outside)
    (root / "link.py").symlink_to(outside / "far.py")
    searches = {"content": {"pattern": "leak"}, "syntax": {"pattern": "leak($A)", "lang": "python"}, "files": {}}
    ways_out = ["..", "sub/../../root-2", str(outside), "door", "door/far.py", "link.py"]

    async def refused(client, tool, **arguments):
        found = await refusal(client, tool, **arguments)
        assert found["code"] == "INVALID_INPUT" and "outside the root" in found["message"], (tool, arguments)

    async def scenario(client):
        for tool, question in searches.items():
            for path in ways_out:
                await refused(client, tool, paths=[path], **question)
            for cwd in (tree.root, outside, root / "..", root / "door", outside / "gone"):
                await refused(client, tool, cwd=str(cwd), **question)
            followed = await answer(client, tool, follow=True, **question)
            assert names(followed) == ["sub/near.py"] and not followed["meta"]["complete"]
        for path in ways_out:
            await refused(client, "show", targets=[path])
            await refused(client, "why", file=path, regexp=["CLASSIFIED"])
        assert (await refusal(client, "why", file="far.py"))["code"] == "PATH_NOT_FOUND"
        past = await answer(client, "content", pattern="leak", history=True)
        assert sorted(names(past)) == ["old.py", "sub/near.py"] and "CLASSIFIED" not in json.dumps(past)
        assert names(await answer(client, "files", cwd=str(root / "sub"))) == ["near.py"]

    session(scenario, "--root", "root", mode=mode, cwd=tree.root)


@needs_proc
@pytest.mark.parametrize("mode", STYLES)
def test_a_call_runs_beside_others_and_cancelling_it_leaves_no_process(tree, stuck, mode):
    arguments, env = stuck

    async def scenario(client):
        async with anyio.create_task_group() as calls:
            calls.start_soon(client.call_tool, "content", arguments)
            await until(Path("stuck").exists)
            assert names(await answer(client, "files", cwd=str(tree.root))) == ["a.txt"]
            assert len(processes_in(tree.root)) >= 2
            calls.cancel_scope.cancel()
        await until(lambda: not processes_in(tree.root))
        assert names(await answer(client, "files", cwd=str(tree.root))) == ["a.txt"]

    session(scenario, mode=mode, env=env)


def start_call(arguments, env, *flags):
    """A server with a call under way, on bare pipes: the SDK's client would clear up after it."""
    server = subprocess.Popen(
        [RF, "mcp", *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=os.environ | env
    )
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "0"}}
    for message in (
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "content", "arguments": arguments}},
    ):
        server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
    server.stdin.flush()
    anyio.run(until, Path("stuck").exists)
    return server


@needs_proc
@pytest.mark.parametrize("ending", ["hang-up", "SIGTERM"])
def test_a_server_that_is_ended_leaves_no_process_and_has_written_only_protocol(tree, stuck, ending):
    server = start_call(*stuck, "--stats")
    if ending == "SIGTERM":
        server.terminate()
        server.wait(60)
    stdout, stderr = server.communicate(timeout=60)
    assert (server.returncode, stderr) == (0 if ending == "hang-up" else -signal.SIGTERM, b"")
    assert {json.loads(line)["jsonrpc"] for line in stdout.splitlines()} == {"2.0"}
    anyio.run(until, lambda: not processes_in(tree.root))


@needs_proc
def test_a_search_does_not_outlive_a_server_that_is_killed(tree, stuck):
    server = start_call(*stuck)
    server.kill()
    server.communicate(timeout=60)
    anyio.run(until, lambda: not processes_in(tree.root))


@needs_proc
def test_a_search_that_is_killed_is_an_error_envelope(tree, stuck):
    server = start_call(*stuck)
    for process in sorted(
        processes_in(tree.root), key=lambda pid: b"sleep" in Path(f"/proc/{pid}/cmdline").read_bytes()
    ):
        os.kill(process, signal.SIGKILL)
    result = [json.loads(server.stdout.readline()) for _ in range(2)][1]["result"]
    server.communicate(timeout=60)
    assert result["isError"] and "killed by signal 9" in result["structuredContent"]["errors"][0]["message"]


def test_the_released_tools_are_under_10000_bytes_with_everything_on():
    """A program's list keeps every argument that was ever listed. For a model's, see test_clients.py."""
    tools, released = listed("--probe", "--allow-reveal"), "content def outline show syntax files why probe".split()
    paid_for = [{key: tools[name][key] for key in ("name", "description", "inputSchema")} for name in released]
    assert len(json.dumps(paid_for)) < 10_000
    for tool in tools.values():
        jsonschema.Draft202012Validator.check_schema(tool["inputSchema"])


def test_google_genai_converts_every_tool():
    from google.genai import _mcp_utils, types

    for name, tool in listed("--probe", "--allow-reveal").items():
        (converted,) = _mcp_utils.mcp_to_gemini_tool(Tool.model_validate(tool)).function_declarations
        declared = types.FunctionDeclaration(name=name, parameters=tool["inputSchema"])
        for each in (converted, declared):
            properties = each.parameters.properties or {}
            assert list(properties) == list(tool["inputSchema"]["properties"])
            assert all(schema.type for schema in properties.values())


def test_a_tool_takes_its_verbs_arguments_less_those_for_a_terminal_or_a_habit():
    for name, tool in tools.offered(tools.Settings()).items():
        flags = [flag for flag in VERBS[name].flags if flag.role not in ("terminal", "habit")]
        own = {each.name.replace("-", "_") for each in (*VERBS[name].args, *flags)}
        assert set(tool.accepted) == own - {"reveal"} | {"cwd"}
        assert set(tool.input_schema["properties"]) <= set(tool.accepted)
    assert not {"file", "null", "threads", "binary", "recursive"} & set(
        listed()["content"]["inputSchema"]["properties"]
    )
    for verb in VERBS.values():
        assert set((verb.tool and verb.tool.listed) or ()) <= {flag.name for flag in verb.flags}


def test_cwd_is_never_required_and_a_root_can_only_be_narrowed(tree, monkeypatch):
    assert listed()["why"]["inputSchema"]["required"] == ["file"]
    monkeypatch.setenv("RF_ROOT", str(tree.root))
    assert "outside the root" in error("mcp", "--root", "..")["message"]


@pytest.mark.parametrize(("root", "code"), [("", "INVALID_INPUT"), ("a", "INVALID_INPUT"), ("b", "PATH_NOT_FOUND")])
def test_a_root_that_is_no_folder_is_refused(tree, root, code):
    tree.write({"a": ""})
    assert error("mcp", "--root", root)["code"] == code


def test_without_the_extra_it_is_exit_3_with_the_install_command():
    program = "import sys; sys.modules['mcp'] = None; from rf.__main__ import main; main()"
    done = subprocess.run([sys.executable, "-c", program, "mcp"], stdin=subprocess.DEVNULL, capture_output=True)
    assert (done.returncode, done.stdout) == (3, b"")
    assert b" -m pip install " in done.stderr and b"'mcp<3,>=2.4'" in done.stderr and b"rf-search" not in done.stderr
