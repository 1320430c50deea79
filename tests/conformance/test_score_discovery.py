"""What a target prints for __rungrad_manifest decides which of the five statuses it gets."""

import json
from pathlib import Path

import pytest
from support import call, error

ROOT = {"path": [], "examples": [], "related": [], "output_modes": [], "local_flags": []}
TOP = {"schema_version": "rungrad-manifest/1", "tool_name": "tool", "global_flags": [], "commands": [ROOT]}


def top(**changes):
    return json.dumps(TOP | changes)


def root(**changes):
    return top(commands=[ROOT | changes])


def without(fields, name):
    return {key: value for key, value in fields.items() if key != name}


def write_tool(output, then="exit 0"):
    Path("output").write_text(output)
    Path("tool").write_text(f'#!/bin/sh\necho "$*" >> calls\ncat output\n{then}\n')
    Path("tool").chmod(0o755)


def discovered(output, then="exit 0", *flags):
    write_tool(output, then)
    return call("conformance", "score", "./tool", *flags)["data"][0]["manifest"]


def test_a_present_manifest_is_asked_for_once_first_and_summed_up(tree):
    assert discovered(top(tool_version="v2", commands=[ROOT | {"path": ["a"]}, ROOT])) == {
        "status": "present",
        "schema_version": "rungrad-manifest/1",
        "tool_name": "tool",
        "tool_version": "v2",
        "command_count": 2,
        "reason": "",
        "used_rule_count": 0,
        "used_rules": [],
    }
    assert Path("calls").read_text() == "__rungrad_manifest\nthis-subcommand-does-not-exist\n"


def test_off_never_asks(tree):
    found = discovered(top(), "exit 0", "--manifest", "off")
    assert (found["status"], found["tool_name"], found["command_count"]) == ("disabled", "", 0)
    assert "__rungrad_manifest" not in Path("calls").read_text()


@pytest.mark.parametrize(
    "output",
    [
        top(unknown=[1, None], tool_version=None, spec_version="any"),
        top().replace("tool_name", "Tool_NAME").replace("path", "PATH"),
        top()[:-1] + ', "TOOL_NAME": null}',
        top(schema_version="other")[:-1] + ', "schema_version": "rungrad-manifest/1"}',
        top(global_flags=[{}, None, {"name": "x", "default": None, "required": True}]),
        root(examples=[None], mutates=None),
        root(extensions={}),
        root(extensions={"example.com/my_tool": {"a": [{"path": 1.5}]}, "rungrads/x": {}}),
    ],
)
def test_decoding_is_lenient_about_unknown_keys_letter_case_and_null_scalars(tree, output):
    assert discovered(output)["status"] == "present"


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        ("", "blank"),
        ("Usage: tool", "syntax error"),
        (top() * 2, "more follows"),
        ("[]", "manifest isn't an object"),
        ("null", "schema_version is empty"),
        (top(schema_version=""), "schema_version is empty"),
        (top(schema_version=1), "schema_version isn't a string"),
        (top(schema_version="other/2", commands={}), "commands isn't an array"),
        (top(tool_name=None), "tool_name is empty"),
        ('{"Tool_Name": 1, ' + top()[1:], "tool_name isn't a string"),
        (top(global_flags=[{"default": False}]), "global_flags[0].default isn't a string"),
        (root(local_flags=[{"required": "yes"}]), "local_flags[0].required isn't a boolean"),
        (root(mutates=1), "mutates isn't a boolean"),
        (root(examples=[1]), "examples[0] isn't a string"),
        *((json.dumps(without(TOP, name)), f"{name} is absent") for name in ("global_flags", "commands")),
        *((top(commands=[without(ROOT, name)]), f"{name} is absent") for name in ROOT),
        (root(related=None), "related is absent or null"),
        (top(commands=[ROOT, None]), "commands[1].path is absent"),
        (root(path=["a"]), "no root"),
        (top(commands=[ROOT, ROOT]), "earlier command"),
        *((top(commands=[ROOT, ROOT | {"path": [bad]}]), "segment") for bad in ("", "a b", "a\u00a0", None)),
        (root(extensions=None), "null"),
        (root(extensions={"a/b": None}), "null"),
        (root(extensions={"a/b": {"c": [{"d": None}]}}), "null"),
        (root(extensions=[]), "isn't an object"),
        (root(extensions={"a/b": "c"}), "isn't an object"),
        (root(extensions={"a/b": {"c": [{"d": 1, "e": 1}]}}).replace('"e"', '"d"'), "repeats a key"),
        (root(extensions={"a/b": {}, "a/c": {}}).replace("a/c", "a/b"), "repeats a key"),
        (root(extensions={"a/b": {"mutates": True}}), "name of a command's field"),
        *(
            (root(extensions={name: {}}), "owner/product")
            for name in ("a", "A/b", "a_a/b", "-a/b", "a/_b", "a/b/c", "a/b\n", "rungrad/b", "rungrad.io/b")
        ),
    ],
    ids=lambda value: value[-30:],
)
def test_an_invalid_manifest_says_what_is_wrong(tree, output, reason):
    found = discovered(output)
    assert found["status"] == "invalid" and reason in found["reason"]


@pytest.mark.parametrize(
    ("output", "then", "status"),
    [
        ("", "exit 1", "missing"),
        ("unknown command {x}", "exit 2", "missing"),
        ("", "echo '{}' >&2; exit 1", "missing"),
        ("\n  {oops", "exit 1", "invalid"),
        (top(), "exit 1", "invalid"),
        ("", "kill -TERM $$", "invalid"),
        ('{"schema_version": "rungrad-manifest/2"}', "exit 0", "unsupported"),
    ],
)
def test_without_a_usable_manifest_auto_scores_the_black_box_and_required_gives_no_score(tree, output, then, status):
    found = discovered(output, then, "--read", "list")
    assert (found["status"], found["used_rules"]) == (status, [])
    assert "list --json" in Path("calls").read_text()
    Path("calls").unlink()
    refusal = error("conformance", "score", "./tool", "--read", "list", "--manifest", "required")
    assert (refusal["code"], refusal["exit_code"]) == ("CONFORMANCE_FAIL", 1) and status in refusal["message"]
    assert Path("calls").read_text() == "__rungrad_manifest\n"
