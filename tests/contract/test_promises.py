"""Programs keep working, and stored data keeps opening. released/ holds what each release published or wrote."""

import json
import shutil
from pathlib import Path

import jsonschema
import pytest
from support import call, filters, run, texts

from rf.app.mcp import tools as mcp_tools

RELEASES = sorted((Path(__file__).parent / "released").iterdir())
PROSE = {"help", "meaning", "summary", "examples", "description", "rg"}

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def lost(old, new, place=""):
    """What `old` has and `new` lacks. Prose may change, and a list of choices or of types may grow."""
    if isinstance(old, dict):
        for key, value in old.items():
            if key == "required" and value is True:  # a flag or an argument may become optional
                continue
            if key not in new:
                yield f"{place}/{key}"
            elif key not in PROSE or isinstance(value, dict):
                yield from lost(value, new[key], f"{place}/{key}")
        if new.get("required") is True and not old.get("required"):
            yield f"{place} is required"
    elif isinstance(old, list) and old and isinstance(old[0], dict):
        for at, (before, after) in enumerate(zip(old, new[: len(old)], strict=True)):
            yield from lost(before, after, f"{place}/{at}")
    elif isinstance(old, list):
        yield from (f"{place}/{each}" for each in old if each not in new)
    elif old != new:
        yield f"{place} was {old}"


def test_every_verb_flag_key_and_code_still_exists(release):
    old, new = json.loads((release / "capabilities.json").read_text()), call("capabilities")["data"][0]
    assert set(old.pop("limits")) <= set(new["limits"])
    assert list(lost(old, new)) == []


def test_every_mcp_argument_still_exists_and_none_became_required(release):
    tools = {tool["name"]: tool["inputSchema"] for tool in call("mcp", "--allow-reveal", "--probe")["data"]}
    offered = mcp_tools.offered(mcp_tools.Settings(allow_reveal=True, probe=True))
    for tool in json.loads((release / "tools.json").read_text()):
        old, new = tool["inputSchema"], tools[tool["name"]]
        assert set(old["properties"]) <= set(new["properties"])
        assert list(lost(tool.get("accepted", {}), offered[tool["name"]].accepted)) == []  # those that aren't listed
        assert set(new.get("required", ())) <= set(old.get("required", ()))


def test_a_stored_envelope_fits_todays_schemas_and_todays_fit_the_stored_ones(release):
    old, new = json.loads((release / "capabilities.json").read_text()), call("capabilities")["data"][0]
    for stored in (release / "envelopes").iterdir():
        for path, contract in ((stored, new), (Path(__file__).parent.parent / "golden" / stored.name, old)):
            envelope = json.loads(path.read_text())
            assert envelope["meta"]["contract_version"] == new["contract_version"]
            jsonschema.validate(envelope, contract["envelope_schema"])
            rows = {"items": contract["verbs"][envelope["meta"]["verb"]]["output_schema"]}
            jsonschema.validate(envelope["data"] or [], rows)


def test_a_stored_config_still_applies(tree, release):
    tree.write({"a.vault": "NAME=value", "binary": "\0NAME"})
    envelope = call("content", "NAME", "--config", str(release / "config.toml"))
    assert (filters(envelope), texts(envelope), envelope["warnings"]) == ({"a.vault": []}, ["NAME=[masked]"], [])


def test_a_stored_assertion_file_still_grades(tree, release):
    tree.write({"run.txt": "$ ls\n"})
    (graded,) = call("conformance", "grade", "run.txt", "--assertions", str(release / "assertions.json"))["data"]
    checks = [each["check"] for each in json.loads((release / "assertions.json").read_text())]
    assert [each["assertion"] for each in graded["results"]] == checks


def test_a_stored_report_opens_whole_and_takes_observations(tree, release):
    stored = json.loads((release / "report.json").read_text())
    verdicts = {each["id"]: each["status"] for each in stored["results"]}
    rows = call("conformance", "summarize", shutil.copy(release / "report.json", "report.json"))["data"]
    assert {row["id"]: row["status"] for row in rows} == verdicts
    seen = {"kind": "skill", "skill": "run-conformance", "marker": None}
    message = json.dumps({"action": "record", "observation": seen}).encode()
    assert run("conformance", "record", "report.json", input=message).returncode == 0
    after = json.loads(Path("report.json").read_text())
    assert all(each in after["observations"] for each in [*stored["observations"], seen])
    verdicts["skills.marker.run-conformance"] = "fail"
    assert verdicts.items() <= {each["id"]: each["status"] for each in after["results"]}.items()
