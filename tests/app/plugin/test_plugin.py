import hashlib
import json
import os
import re
import sys
from pathlib import Path
from urllib.parse import urlsplit

import jsonschema
import pytest
from remote_client import broken_rules
from support import VERBS, call, error, run

SCHEMAS = Path(__file__).parent / "schemas"


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def actions(envelope):
    return {row["file"]: row["action"] for row in envelope["data"]}


@pytest.mark.parametrize("name", ["plugin", "mcp"])
def test_the_manifests_pass_the_official_schemas(tree, name):
    call("plugin", "export", "out")
    schema = (SCHEMAS / f"{name}.schema.json").read_bytes()
    assert hashlib.sha256(schema).hexdigest() in (SCHEMAS / "SOURCE.md").read_text()
    jsonschema.validate(json.loads(Path(f"out/{name}.json").read_text()), json.loads(schema))


def test_the_fixture_plugin_is_valid_but_for_entries_that_each_break_one_rule(tree):
    call("plugin", "export", "out", "--fixture", "--port", "5000")
    manifest, config = (json.loads(Path(f"out/{name}.json").read_text()) for name in ("plugin", "mcp"))
    jsonschema.validate(manifest, json.loads((SCHEMAS / "plugin.schema.json").read_text()))
    jsonschema.validate(config | {"mcpServers": {}}, json.loads((SCHEMAS / "mcp.schema.json").read_text()))
    assert manifest["name"] == "rf-fixture"
    valid = {row["name"]: row["valid"] for row in call("conformance", "serve")["data"]}
    for name, server in config["mcpServers"].items():
        assert len(broken_rules(server)) == (0 if valid[name] else 1), name
    hosts = {urlsplit(server["url"]).netloc.removeprefix("user@") for server in config["mcpServers"].values()}
    assert hosts == {"127.0.0.1:5000", "rf-fixture.invalid"}


def test_the_fixture_plugin_does_not_replace_the_real_one_unasked(tree):
    call("plugin", "export", "out")
    before = contents(tree.root)
    assert error("plugin", "export", "out", "--fixture")["code"] == "INVALID_INPUT"
    assert contents(tree.root) == before


def test_a_port_without_the_fixture_is_refused(tree):
    assert "--fixture" in error("plugin", "export", "out", "--port", "5000")["remediation"]
    assert os.listdir() == []


@pytest.mark.parametrize(
    ("flags", "skills"), [((), ["run-conformance", "search"]), (("--fixture",), ["remote-conformance"])]
)
def test_each_skill_has_the_front_matter_that_the_format_asks_for(tree, flags, skills):
    call("plugin", "export", "out", *flags)
    assert sorted(os.listdir("out/skills")) == skills
    for path in Path("out").rglob("SKILL.md"):
        name, description = re.match(r"---\nname: (.+)\ndescription: (.+)\n---\n", path.read_text()).groups()
        assert name == path.parent.name
        assert len(description) <= 1024
        assert not re.search(r": | #|^\W", description), "YAML would not read this as plain text"


def test_the_search_skill_holds_the_short_guide_and_says_how_to_use_the_tools(tree):
    call("plugin", "export", "out")
    skill = Path("out/skills/search/SKILL.md").read_text()
    assert call("robot-docs", "guide", "--compact")["data"][0]["text"] in skill
    assert all(f"`{word}`" in skill for word in ("cwd", "complete", "hidden_by", "cursor"))


def test_a_dry_run_lists_what_an_export_writes_and_writes_nothing(tree):
    dry = call("plugin", "export", "a/b", "--dry-run")
    assert os.listdir() == []
    assert call("plugin", "export", "a/b")["data"] == dry["data"]
    assert actions(dry) == dict.fromkeys(contents(tree.root), "create")
    jsonschema.validate(dry["data"][0], VERBS["plugin"].row)


def test_a_dry_run_reads_as_a_preview(tree):
    text = run("plugin", "export", "out", "--dry-run").stdout.decode().lower()
    assert "would write" in text and "out/plugin.json" in text
    assert not re.search("created |updated |deleted |removed |successfully", text)


def test_an_export_has_the_same_bytes_wherever_it_goes_and_a_second_one_changes_nothing(tree):
    call("plugin", "export", "one")
    call("plugin", "export", "--", "-two words")
    assert contents(tree.root / "one") == contents(tree.root / "-two words")
    before = os.stat("one/plugin.json").st_ino
    assert set(actions(call("plugin", "export", "one")).values()) == {"keep"}
    assert os.stat("one/plugin.json").st_ino == before


@pytest.mark.parametrize("flags", [(), ("--dry-run",)])
def test_a_file_that_differs_stops_the_whole_export(tree, flags):
    tree.write({"out/skills/search/SKILL.md": "mine"})
    found = error("plugin", "export", "out", *flags)
    assert (found["exit_code"], found["did_you_mean"]) == (1, None)
    assert "skills/search/SKILL.md" in found["message"] and "--force" in found["remediation"]
    assert contents(tree.root) == {"out/skills/search/SKILL.md": b"mine"}


def test_force_overwrites_only_the_plugins_own_files(tree):
    tree.write({"out/mcp.json": "mine", "out/notes.txt": "mine"})
    assert actions(call("plugin", "export", "out", "--force", "--dry-run"))["out/mcp.json"] == "overwrite"
    assert Path("out/mcp.json").read_text() == "mine"
    call("plugin", "export", "out", "--force")
    assert "mcpServers" in Path("out/mcp.json").read_text()
    assert Path("out/notes.txt").read_text() == "mine"


def test_force_replaces_a_link_and_leaves_its_target(tree):
    tree.write({"precious": "mine", "out": None})
    os.symlink("../precious", "out/plugin.json")
    assert error("plugin", "export", "out")["code"] == "INVALID_INPUT"
    call("plugin", "export", "out", "--force")
    assert Path("precious").read_text() == "mine" and not os.path.islink("out/plugin.json")


def test_nothing_is_written_through_a_linked_folder(tree):
    tree.write({"elsewhere": None, "out": None})
    os.symlink("../elsewhere", "out/skills")
    assert "link" in error("plugin", "export", "out", "--force")["message"]
    assert contents(tree.root) == {}


@pytest.mark.parametrize("obstacle", ["a", "a/out", "a/out/skills", "a/out/mcp.json/kept"])
@pytest.mark.parametrize("flag", ["--force", "--dry-run"])
def test_a_file_for_a_folder_or_a_folder_for_a_file_is_refused(tree, obstacle, flag):
    tree.write({obstacle: "mine"})
    (found,) = json.loads(run("plugin", "export", "a/out", flag, "--json").stdout)["errors"]
    assert found["code"] == "INVALID_INPUT" and f"'{obstacle.removesuffix('/kept')}'" in found["message"]
    assert contents(tree.root) == {obstacle: b"mine"}


def test_an_empty_dir_is_not_taken_for_the_current_folder(tree):
    assert error("plugin", "export", "")["code"] == "INVALID_INPUT"
    assert os.listdir() == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_write_that_fails_leaves_the_old_files_as_they_were(tree):
    import resource

    tree.write({"out/plugin.json": "old"})

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))

    done = run("plugin", "export", "out", "--force", preexec_fn=small_disk, env={"PYTHONDONTWRITEBYTECODE": "1"})
    assert done.returncode == 3 and b"page.txt" in done.stderr
    assert contents(tree.root) == {"out/plugin.json": b"old"}


def test_the_lean_plugin_has_nothing_of_the_client_report(tree):
    written = actions(call("plugin", "export", "out", "--lean"))
    own = ["plugin.json", "mcp.json", ".claude-plugin/plugin.json", ".mcp.json", "skills/search/SKILL.md"]
    assert list(written) == [f"out/{name}" for name in own]
    assert not re.search("(?i)probe|marker|decoy", "".join(Path(name).read_text() for name in written))
    for name in ("plugin", "mcp"):
        schema = json.loads((SCHEMAS / f"{name}.schema.json").read_text())
        jsonschema.validate(json.loads(Path(f"out/{name}.json").read_text()), schema)
    assert json.loads(Path("out/.mcp.json").read_text())["mcpServers"]["rf"]["args"] == ["mcp", "--text"]
    assert error("plugin", "export", "other", "--lean", "--fixture")["code"] == "USAGE"
