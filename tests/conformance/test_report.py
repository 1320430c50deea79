import json
import os
import re
import signal
import subprocess
import sys
import uuid
from pathlib import Path

import jsonschema
import pytest
from support import PROJECT, RF, VERBS, call, error, run

from rf.conformance.report import checks, lock, store
from rf.core.failure import Failure

START = {"action": "start"}
# As rf 0.1.0 took them. Reports are kept, so every later release must judge these as it did.
EVIDENCE = {
    "version": 1,
    "cwd": "/plugins/rf",
    "cwdPlugin": "rf",
    "root": "/plugins/rf",
    "rootPlugin": "rf",
    "env": {
        "PLUGIN_ROOT": "/plugins/rf",
        "PLUGIN_DATA": "/data/rf",
        "PROBE_VALUE": "set in mcp.json",
        "PROBE_EXPANSION": "/plugins/rf/skills",
    },
    "dataWrite": {"error": None},
}
MARKER = {"kind": "skill", "skill": "search", "marker": "RF_SEARCH_7C41"}
IDS_OF_0_1_0 = """skills.marker.search skills.marker.run-conformance skills.discovery.nested mcp.stdio.discovery.server
mcp.stdio.discovery.tools mcp.stdio.cwd.omitted mcp.stdio.env.configured-value mcp.stdio.env.expansion
mcp.stdio.env.plugin-root mcp.stdio.env.plugin-data-absolute mcp.stdio.page.uncut filesystem.data.writable"""


def result(name, status, **more):
    return {"id": name, "status": status, "detail": f"Saw {status}.", "label": "A check", "specSections": ["7"], **more}


def suites_report(**changes):
    """In the format of the Agent Plugins suite, from before it had suiteVersion."""
    return {
        "schemaVersion": 1,
        "specVersion": "1.0.0",
        "observations": [{"kind": "mcp-sse", "server": "sse", "evidence": None}, {"kind": "yet-to-come"}],
        "results": [
            result("mcp.sse.url.relative", "not_verified"),
            result("filesystem.data.writable", "pass", warning="Left a file\x1b[2J\nbehind."),
            result("skills.discovery.immediate-children", "fail", detail="Cut at \ud83d"),
            result("hooks.later", "pass", size=10**30),
        ],
        "summary": {"pass": 2, "fail": 1, "not_verified": 1, "total": 4},
        "notes": ["A caveat."],
    } | changes


def send(message, path="r.json"):
    content = message if isinstance(message, bytes) else json.dumps(message).encode()
    done = run("conformance", "record", path, "--json", input=content)
    return done.returncode, json.loads(done.stdout)


def recording(observation):
    return {"action": "record", "observation": observation}


def saved(path="r.json"):
    return json.loads(Path(path).read_text())


def statuses(*observations):
    return {each["id"]: each["status"] for each in checks.report_of(list(observations))["results"]}


def probed(evidence):
    return {"kind": "mcp-stdio", "server": "rf", "evidence": evidence}


def with_env(**changes):
    return {"env": {name: value for name, value in (EVIDENCE["env"] | changes).items() if value is not None}}


def test_start_makes_the_folders_and_a_report_in_which_nothing_is_verified(tree):
    assert send(START, "a/b/r.json")[0] == 0
    report = saved("a/b/r.json")
    assert list(report) == "schemaVersion specVersion suiteVersion observations results summary notes".split()
    assert report["summary"] == {"pass": 0, "fail": 0, "not_verified": 38, "total": 38}
    assert {each["id"] for each in report["results"]} >= set(IDS_OF_0_1_0.split())
    assert any("rf conformance serve" in note for note in report["notes"])
    assert os.listdir("a/b") == ["r.json"] and os.stat("a/b/r.json").st_mode & 0o777 == 0o600


def test_the_docs_list_every_check():
    page = (PROJECT / "docs" / "conformance.md").read_text()
    listed = re.findall(r"(?m)^\| `((?:skills|mcp|filesystem)\.\S+)`", page)
    spelled = {name.replace("*", transport) for name in listed for transport in ("streamable-http", "sse")}
    assert spelled == set(statuses())


def test_a_new_observation_replaces_the_last_of_its_kind_and_start_replaces_the_report(tree):
    store.start("r.json")
    code, envelope = send(recording(MARKER | {"marker": "guessed"}))
    assert (code, [row["status"] for row in envelope["data"]]) == (0, ["fail"])
    jsonschema.validate(envelope["data"][0], VERBS["conformance record"].row)
    assert call("conformance", "summarize", "r.json")["meta"]["counts"]["fail"] == 1
    send(json.dumps(recording(MARKER), indent=1).replace("\n", "\r\n").encode("utf-16"))
    assert saved()["observations"] == [MARKER] and saved()["summary"]["pass"] == 1
    assert store.start("r.json")["observations"] == saved()["observations"] == []


def test_the_order_of_arrival_leaves_no_trace(tree):
    observations = [probed(EVIDENCE), MARKER, MARKER | {"skill": "run-conformance"}]
    for path, order in (("a.json", observations), ("b.json", observations[::-1])):
        store.start(path)
        for observation in order:
            store.add(path, observation)
    assert Path("a.json").read_bytes() == Path("b.json").read_bytes()


def test_an_observation_that_no_check_reads_is_kept_and_the_headline_says_so(tree):
    store.start("r.json")
    _, envelope = send(recording(MARKER | {"skill": "serach"}))
    assert "which no check reads (one reads 'search')" in envelope["meta"]["headline"]
    assert len(saved()["observations"]) == 1 and saved()["summary"]["pass"] == 0


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, {}),
        ({"cwd": "/project", "cwdPlugin": None}, {"omitted": "fail"}),
        ({"cwd": "/another/copy"}, {"omitted": "fail"}),
        (with_env(PROBE_VALUE=None), {"configured-value": "fail"}),
        (with_env(PROBE_VALUE="other"), {"configured-value": "fail"}),
        (with_env(PROBE_EXPANSION="/skills"), {"expansion": "fail"}),
        (with_env(PLUGIN_ROOT=None) | {"rootPlugin": None}, {"plugin-root": "fail", "expansion": "not_verified"}),
        (with_env(PLUGIN_ROOT="/x") | {"rootPlugin": None}, {"plugin-root": "fail", "expansion": "not_verified"}),
        (with_env(PLUGIN_DATA="x") | {"dataWrite": None}, {"plugin-data-absolute": "fail", "writable": "not_verified"}),
        ({"dataWrite": {"error": "Permission denied"}}, {"writable": "fail"}),
        (with_env(PLUGIN_ROOT=r"C:\rf", PROBE_EXPANSION=r"C:\rf/skills", PLUGIN_DATA=r"\\host\data"), {}),
    ],
)
def test_each_fault_in_the_launch_fails_its_own_check(change, expected):
    judged = statuses(probed(EVIDENCE | change))
    read = [check.id for check in checks.CHECKS if check.key == checks.PROBE]
    assert {name.split(".")[-1]: judged[name] for name in read if judged[name] != "pass"} == expected


@pytest.mark.parametrize("evidence", [None, {}, {"cwd": "/plugins/rf"}])
def test_evidence_that_is_lacking_verifies_nothing(evidence):
    assert set(statuses(probed(evidence)).values()) == {"not_verified"}


@pytest.mark.parametrize(
    ("seen", "expected"),
    [
        ({"advertised": True, "tools": ["content", "rf.syntax", "rf/files", "mcp__rf__why"]}, ("pass", "pass")),
        ({"advertised": True, "tools": ["content", "syntax", "files", "why", "outline"]}, ("pass", "pass")),
        ({"advertised": True, "tools": ["content", "syntax", "mcp__fs__search_files", "why"]}, ("pass", "fail")),
        ({"advertised": False, "tools": None}, ("fail", "fail")),
        ({"advertised": True, "tools": ["content", "syntax", "profiles", "why"]}, ("pass", "fail")),
        ({"advertised": True}, ("pass", "not_verified")),
        ({"advertised": False}, ("fail", "fail")),
    ],
)
def test_the_tools_are_available_only_if_all_four_are_named(seen, expected):
    judged = statuses({"kind": "mcp-discovery", "server": "rf", **seen})
    assert (judged["mcp.stdio.discovery.server"], judged["mcp.stdio.discovery.tools"]) == expected


@pytest.mark.parametrize(
    ("message", "clue"),
    [
        (b"", "No message"),
        (b'{"action": "start"} {"action": "start"}', "one JSON value"),
        (json.dumps(recording(probed({"x": float("nan")}))).encode(), "one JSON value"),
        (b'{"action": ' + b"[" * 500 + b"]" * 500 + b"}", "one JSON value"),
        (b" " * 2**20 + b'{"action": "start"}', "over 1 MiB"),
        ([START], "message must be of type object"),
        ({"action": ["start"]}, "message.action must be one of start, record"),
        (START | {"observation": MARKER}, "unknown key 'observation'"),
        ({"action": "record"}, "lacks 'observation'"),
        (recording(MARKER | {"kind": "skil"}), "observation.kind must be one of skill"),
        (recording({"kind": "skill", "skill": "search", "markr": "x"}), "perhaps for 'marker'"),
        (recording(MARKER | {"skill": " "}), "observation.skill must not be blank"),
        (recording({"kind": "skill-discovery", "skill": "x", "advertised": "false"}), "of type boolean"),
        (recording(probed(EVIDENCE | {"env": {"PLUGIN_ROOT": 1}})), "observation.evidence.env.PLUGIN_ROOT"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_message_is_exit_1_and_leaves_the_report_as_it_was(tree, message, clue):
    store.start("r.json")
    store.add("r.json", MARKER)
    before = Path("r.json").read_bytes()
    code, envelope = send(message)
    assert code == 1 and clue in envelope["errors"][0]["message"]
    assert Path("r.json").read_bytes() == before and os.listdir() == ["r.json"]


def test_recording_needs_a_report_and_says_how_to_start_one(tree):
    code, envelope = send(recording(MARKER), "a b/r.json")
    assert (code, envelope["errors"][0]["code"], os.listdir()) == (1, "PATH_NOT_FOUND", [])
    subprocess.run(["sh", "-c", envelope["errors"][0]["remediation"].split(": ", 1)[1]], check=True)
    assert saved("a b/r.json")["observations"] == []


def test_a_call_from_python_does_not_read_its_hosts_stdin(tree):
    assert error("conformance", "record", "r.json")["code"] == "USAGE"


@pytest.mark.parametrize(("name", "text"), [("notes.txt", "mine"), ("package.json", '{"name": "mine"}')])
def test_start_does_not_replace_a_file_that_is_no_report(tree, name, text):
    tree.write({name: text})
    with pytest.raises(Failure, match="something other than a report"):
        store.start(name)
    assert Path(name).read_text() == text


@pytest.mark.parametrize(("name", "text"), [("r", ""), ("r", '{\n  "schemaVersion": 1, "spe'), ("r.json", "{broken")])
def test_start_replaces_a_damaged_report(tree, name, text):
    tree.write({name: text})
    assert store.start(name) == saved(name)


def test_a_linked_report_stays_a_link(tree):
    store.start("real/r.json")
    os.symlink("real/r.json", "r.json")
    store.add("r.json", MARKER)
    assert os.path.islink("r.json") and saved("real/r.json")["observations"] == [MARKER]


def test_another_reporters_results_are_never_overwritten_by_an_observation(tree):
    tree.write({"r.json": json.dumps(suites_report())})
    with pytest.raises(Failure, match="another reporter's"):
        store.add("r.json", MARKER)
    assert saved() == suites_report() and os.listdir() == ["r.json"]


def test_twenty_calls_at_once_lose_no_observation(tree):
    store.start("r.json")
    command = [RF, "conformance", "record", "r.json"]
    writers = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) for _ in range(20)]
    observations = [MARKER | {"skill": f"skill-{number:02}"} for number in range(20)]
    for writer, observation in zip(writers, observations, strict=True):
        # More than a pipe holds, so this returns only once the writer has started up and waits for the end.
        writer.stdin.write(json.dumps(recording(observation)).encode() + b" " * 200_000)
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait(120) for writer in writers] == [0] * 20
    assert saved()["observations"] == observations and os.listdir() == ["r.json"]


def test_a_call_killed_midway_leaves_a_report_that_opens_and_a_lock_that_goes_stale(tree):
    store.start("r.json")
    store.add("r.json", MARKER)
    program = "import os; os.fsync = lambda _: os.kill(os.getpid(), 9); from rf.__main__ import main; main()"
    message = json.dumps(recording(probed(EVIDENCE))).encode()
    done = subprocess.run([sys.executable, "-c", program, "conformance", "record", "r.json"], input=message)
    assert done.returncode == -signal.SIGKILL
    assert call("conformance", "summarize", "r.json")["meta"]["counts"]["pass"] == 1
    (draft,) = Path("r.json.lock").iterdir()
    os.utime(draft, (0, 0))
    store.add("r.json", probed(EVIDENCE))
    assert saved()["summary"]["pass"] == 7 and os.listdir() == ["r.json"]


def test_a_writer_that_stalled_and_lost_the_lock_undoes_nothing(tree):
    tree.write({"log": ""})

    def stalling():
        before = Path("log").read_bytes()
        if not before:
            os.utime(next(Path("log.lock").iterdir()), (0, 0))
            lock.replace("log", lambda: b"quick ")
        return before + b"slow"

    lock.replace("log", stalling)
    assert Path("log").read_text() == "quick slow"


def test_a_live_lock_is_respected_and_a_users_folder_is_not_swept(tree, monkeypatch):
    monkeypatch.setattr(lock, "WAIT_SECONDS", 0.1)
    monkeypatch.setattr(lock, "STALE_SECONDS", 1000)
    tree.write({f"a.json.lock/{uuid.UUID(int=1)}": "", "b.json.lock/notes": "mine", "c.json.lock": "mine"})
    os.utime("b.json.lock/notes", (0, 0))
    for path, clue in (("a.json", "Other writers"), ("b.json", "no report's lock"), ("c.json", "no report's lock")):
        with pytest.raises(Failure, match=clue):
            store.start(path)
    assert len([path for path in tree.root.rglob("*") if path.is_file()]) == 3


@pytest.mark.parametrize(("changes", "encoding"), [({}, "utf-8"), ({"suiteVersion": "0.3.0"}, "utf-16")])
def test_summarize_reads_the_suites_reports_without_judging_them_again(tree, changes, encoding):
    tree.write({"r.json": json.dumps(suites_report(**changes)).encode(encoding)})
    envelope = call("conformance", "summarize", "r.json")
    assert envelope["meta"]["suite_version"] == changes.get("suiteVersion")
    assert envelope["meta"]["counts"] == suites_report()["summary"]
    assert [row["status"] for row in envelope["data"]] == ["not_verified", "pass", "fail", "pass"]


def test_the_summary_has_the_groups_then_what_needs_attention(tree):
    tree.write({"r.json": json.dumps(suites_report())})
    done = run("conformance", "summarize", "r.json")
    assert done.returncode == 0
    assert done.stdout.decode().splitlines() == [
        "Agent Plugins conformance, spec 1.0.0",
        "",
        "Checks      Passed  Failed  Not verified",
        "Skills           0       1             0",
        "MCP              0       0             1",
        "Filesystem       1       0             0",
        "Other            1       0             0",
        "Total            2       1             1",
        "",
        "Failed",
        "  A check (skills.discovery.immediate-children)",
        "    Cut at \ufffd\ufffd\ufffd",
        "",
        "Not verified",
        "  A check (mcp.sse.url.relative)",
        "    Saw not_verified.",
        "",
        "Warnings",
        "  A check (filesystem.data.writable)",
        r"    Left a file\x1b[2J\x0abehind.",
        "",
        "Notes",
        "  A caveat.",
    ]


@pytest.mark.parametrize(
    ("content", "clue"),
    [
        ("", "isn't JSON"),
        ("[" * 100_000, "isn't JSON"),
        ([], "must be of type object"),
        (suites_report(schemaVersion=2), "schemaVersion must be 1"),
        (suites_report(schemaVersion=True), "schemaVersion must be 1"),
        (suites_report(summary={"pass": 3, "fail": 0, "not_verified": 1, "total": 4}), "summary.pass is 3"),
        (suites_report(results=[result("a", "pass")] * 2), "2 results have the id 'a'"),
        (suites_report(results=[result("a", "skipped")]), "results[0].status must be one of"),
    ],
    ids=range(8),
)
def test_summarize_names_the_fault_of_an_invalid_report(tree, content, clue):
    tree.write({"r.json": content if isinstance(content, str) else json.dumps(content)})
    found = error("conformance", "summarize", "r.json")
    assert found["code"] == "INVALID_INPUT" and clue in found["message"]


def test_a_path_that_is_no_file_is_refused_and_never_opened(tree):
    os.mkfifo("pipe")
    for path in ("pipe", ".", "", "new/", "-"):
        assert error("conformance", "summarize", path)["code"] == "INVALID_INPUT"
    assert error("conformance", "summarize", "absent.json")["code"] == "PATH_NOT_FOUND"
