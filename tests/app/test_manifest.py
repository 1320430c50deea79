"""rf's own manifest, and rf's own score."""

import json
import os

from support import call, run

from rf.app.manifest import manifest


def test_rf_passes_every_rule_that_applies_to_it_under_strict(tree):
    tree.write({"a/config.py": "DB_DSN\n", "b/config.py": "", ".env": "DB_DSN=x\n"})
    fixtures = ["--read", "content DB_DSN .", "--mutate", "plugin export out", "--ambiguous", "why config.py"]
    done = run("conformance", "score", "rf", *fixtures, "--manifest", "required", "--strict", "--json")
    score = json.loads(done.stdout)["data"][0]
    assert [row for row in score["rules"] if row["result"] == "fail"] == []
    assert (done.returncode, score["overall"], score["passed"], score["applicable"]) == (0, 1, 12, 12)
    assert (score["manifest"]["status"], score["manifest"]["used_rule_count"]) == ("present", 11)
    assert sorted(os.listdir()) == [".env", "a", "b"]


def test_the_manifest_is_printed_bare():
    done = run("__rungrad_manifest")
    assert (done.returncode, done.stderr, json.loads(done.stdout)) == (0, b"", manifest())


def test_the_root_comes_first_then_the_tree_by_name_with_every_parent():
    paths = [command["path"] for command in manifest()["commands"]]
    assert paths[0] == [] and paths == sorted(paths)
    assert all(path[:-1] in paths for path in paths)


def test_each_verb_is_there_with_the_flags_and_examples_of_its_capabilities():
    contract, found = call("capabilities")["data"][0], manifest()
    commands = {" ".join(command["path"]): command for command in found["commands"]}
    assert [f"--{flag['name']}" for flag in found["global_flags"]] == sorted(contract["global_flags"])
    for name, verb in contract["verbs"].items():
        actions = verb["args"][0].get("choices", []) if verb["args"] else []
        for command in [commands[f"{name} {action}"] for action in actions] or [commands[name]]:
            assert [f"--{flag['name']}" for flag in command["local_flags"]] == sorted(verb["flags"])
            assert command["examples"] == verb["examples"]


def test_every_example_and_related_command_stands_verbatim_in_help():
    for command in manifest()["commands"]:
        page = call(*command["path"], "--help")["meta"]["help"]
        assert bool(command["examples"]) == bool(command["related"]) == bool(command["output_modes"])
        assert [entry for entry in command["examples"] + command["related"] if entry not in page] == []


def test_only_the_full_path_of_an_action_mutates():
    commands = {" ".join(command["path"]): command for command in manifest()["commands"]}
    traits = {name: (commands[name]["mutates"], commands[name]["supports_dry_run"]) for name in commands}
    assert (traits["plugin export"], traits["plugin"], traits["content"]) == (
        (True, True),
        (False, False),
        (False, False),
    )
    assert commands["plugin export"]["use"] == "export DIR"
