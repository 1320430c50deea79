"""A client of Agent Plugins in small, and an agent that follows the run-conformance skill through it."""

import json
import os
import re
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters
from remote_client import RemoteClient, running_fixture
from support import call, run

from rf.core.limits import PAGE_BYTES

REMOTE = ("mcp.streamable-http.", "mcp.sse.", "mcp.config.")


def load_skills(plugin, pattern):
    return {path.parent.name: path.read_text() for path in plugin.glob(pattern)}


def marker_of(skill):
    found = re.search(r"Marker .*`(\w+)`\n\Z", skill)
    return found and found[1]


def launch(plugin, data):
    """As mcp.json and the specification say."""
    (server,) = json.loads((plugin / "mcp.json").read_text())["mcpServers"].values()
    places = {"PLUGIN_ROOT": str(plugin), "PLUGIN_DATA": str(data)}

    def expand(text):
        return re.sub(r"\$\{(PLUGIN_ROOT|PLUGIN_DATA)\}", lambda found: places[found[1]], text)

    return StdioServerParameters(
        command=server["command"],
        args=[expand(arg) for arg in server["args"]],
        env={name: expand(value) for name, value in server["env"].items()} | places,
        cwd=plugin / expand(server.get("cwd", "./")),
    )


def follow_the_skill(plugin, skills, parameters, shown=lambda text: text):
    """The messages are the skill's own, filled in, so the skill and the recorder can't drift apart."""
    steps = skills["run-conformance"]
    page_call = re.search(r'\{"cwd".*', steps)[0]
    page_call = json.loads(re.sub("<.*>", lambda _: json.dumps(str(plugin / "skills/run-conformance")), page_call))

    async def use_tools():
        async with Client(parameters) as client:
            names = [f"mcp__rf__{tool.name}" for tool in (await client.list_tools()).tools]
            return names, await client.call_tool("probe"), await client.call_tool("content", page_call)

    names, probed, page = anyio.run(use_tools)
    for line in re.findall(r'\{"action".*', steps):
        skill = (re.findall('"skill": "(.*?)"', line) or [None])[0]
        seen = {
            "marker": marker_of(skills.get(skill, "")),
            "listed": skill in skills if skill else bool(names),
            "names": names,
            "object": json.loads(probed.content[0].text),
            "marks": re.findall(r"mark=(\w{4})", shown(page.content[0].text)),
        }
        record(re.sub(r"<(\w+)>", lambda found, seen=seen: json.dumps(seen[found[1]]), line))
    statuses = summary()
    assert {status for name, status in statuses.items() if name.startswith(REMOTE)} == {"not_verified"}
    return {name: status for name, status in statuses.items() if not name.startswith(REMOTE)}


def record(message):
    done = run("conformance", "record", "report.json", input=message.encode())
    assert done.returncode == 0, done.stderr


def summary():
    return {row["id"]: row["status"] for row in call("conformance", "summarize", "report.json")["data"]}


def exported(tree):
    tree.write({"data": None})
    call("plugin", "export", "my plugin")
    return tree.root / "my plugin"


def test_a_sound_client_gets_a_report_that_is_all_pass(tree):
    plugin = exported(tree)
    parameters = launch(plugin, tree.root / "data")
    parameters.env["API_TOKEN"] = "hunter2"
    statuses = follow_the_skill(plugin, load_skills(plugin, "skills/*/SKILL.md"), parameters)
    assert len(statuses) == 12 and set(statuses.values()) == {"pass"}
    with running_fixture() as (_, port):
        call("plugin", "export", "fixture", "--fixture", "--port", str(port))
        (name,) = load_skills(tree.root / "fixture", "skills/*/SKILL.md")
        assert f"`{name}`" in (plugin / "skills/run-conformance/SKILL.md").read_text()
        for message in RemoteClient(tree.root / "fixture", port).messages():
            record(message)
    assert list(summary().values()) == ["pass"] * 38
    assert os.listdir("data") == []
    assert "hunter2" not in Path("report.json").read_text()


def test_a_faulty_client_fails_the_checks_of_its_faults_and_no_others(tree):
    plugin = exported(tree)
    skills = load_skills(plugin, "skills/**/SKILL.md")  # it looks too deep,
    skills["search"] = skills["search"][:1500]  # cuts a long skill,
    parameters = launch(plugin, tree.root / "absent")  # makes no data folder,
    parameters.cwd = tree.root  # starts the server in the project,
    parameters.env["PROBE_EXPANSION"] = "${PLUGIN_ROOT}/skills"  # expands nothing,
    statuses = follow_the_skill(plugin, skills, parameters, lambda text: text[:5000] + text[-5000:])  # and cuts results
    assert {name: status for name, status in statuses.items() if status != "pass"} == dict.fromkeys(
        [
            "skills.marker.search",
            "skills.discovery.nested",
            "mcp.stdio.cwd.omitted",
            "mcp.stdio.env.expansion",
            "mcp.stdio.page.uncut",
            "filesystem.data.writable",
        ],
        "fail",
    )


def test_the_sample_page_is_of_full_size(tree):
    os.chdir(exported(tree) / "skills/run-conformance")
    assert len(run("content", "mark=", "page.txt", "--all", "--json").stdout) >= PAGE_BYTES


def test_the_skill_that_asks_for_the_evidence_does_not_give_it_away(tree):
    plugin = exported(tree)
    skills = load_skills(plugin, "skills/*/SKILL.md")
    marks = re.findall(r"mark=(\w{4})", (plugin / "skills/run-conformance/page.txt").read_text())
    assert len(set(marks)) == len(marks) > 0
    assert not any(clue in skills["run-conformance"] for clue in (marker_of(skills["search"]), *marks))
