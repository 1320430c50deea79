"""Each rule of rungrad-spec/1 passes a small target that keeps it, and fails those that don't."""

import json
from pathlib import Path

import pytest
from support import call

from rf.conformance.score.rules import RULES

REFUSE = "echo '{\"exit_code\": 1}' >&2; exit 1"


def on(args, then, otherwise="exit 9"):
    """A script that tells one exact call from every other."""
    return f'if [ "$*" = "{args}" ]; then {then}; else {otherwise}; fi'


def exit_rule(flag, code):
    return flag, [on("do it", f"exit {code}")], {f"exit {other}": f"not {code}" for other in {0, 1, code + 1} - {code}}


def previews(flag, args):
    good = [on(args, f"echo '{words}'") for words in ("DRY run", "No changes", "Would write", "would be deleted")]
    claims = ("Created x", "updated x", "would be deleted from", "removed x", "ran successfully")
    bad = {f"echo 'dry run: {claim}'": "as if it had acted" for claim in claims}
    return flag, good, bad | {"echo would": "none of", "echo dry >&2": "none of", "echo dry; exit 1": "exited 1"}


def repeats(args):
    bad = {on(args, "echo x >> $HOME/runs; cat $HOME/runs"): "differs"}
    bad[on(args, "mkdir $HOME/once")] = "exited 1"
    return "--read", [on(args, "echo same; echo $$ >&2")], bad


def helps(heading):
    bad = {"echo Usage": "lacks", f"echo {heading} >&2": "lacks", f"echo {heading}; exit 2": "exited 2"}
    return "--read", [on("do it --help", f"echo {heading}")], bad


# By rule: its flag, the scripts that pass, and those that fail, each with a piece of the reason.
CASES = {
    "output.json-parseable": (
        "--read",
        [on("do it --json", f"printf '{text}'") for text in ("{}", " [1]\\r\\n", "null", "1e999", "9" * 5000)],
        {
            "echo '{}'; exit 1": "exited 1",
            "echo '{}' >&2": "blank",
            "echo '[NaN]'": "NaN",
            "echo -Infinity": "Infinity",
            "echo '[1,]'": "syntax error",
            "printf '\"a\\tb\"'": "syntax error",
            "printf '{}\\n{}\\n'": "more follows the first value at line 2",
            "printf '\\357\\273\\277{}'": "byte order mark",
            "printf '\"\\377\"'": "UTF-8",
            "yes [ | head -n 200000": "too deeply",
        },
    ),
    "output.dual-form": (
        "--read",
        [on("do it --json", "echo '{}'", "echo table"), "echo '{}'"],
        {"echo table": "isn't one JSON", on("do it --json", "echo '{}'", "echo ' '"): "`do it` is blank"},
    ),
    "exit.success-zero": exit_rule("--read", 0),
    "exit.unknown-usage": (
        "--read",
        [on("this-subcommand-does-not-exist", "exit 1")],
        {"exit 0": "exited 0", "exit 2": "exited 2", "kill -KILL $$": "died of SIGKILL"},
    ),
    "exit.missing-credential-auth": exit_rule("--auth", 3),
    "exit.not-found": exit_rule("--not-found", 5),
    "exit.api-error": exit_rule("--api-error", 2),
    "exit.forbidden": exit_rule("--forbidden", 4),
    "exit.rate-limited": exit_rule("--rate-limited", 6),
    "dryrun.accepted": ("--mutate", [on("do it --dry-run", ":")], {on("do it", ":"): "exited 9"}),
    "dryrun.no-side-effects": previews("--mutate", "do it --dry-run"),
    "dryrun.destructive-preview": previews("--destructive", "do it --dry-run --no-prompt"),
    "dryrun.destructive-confirm-required": (
        "--destructive",
        [REFUSE, on("do it --json", REFUSE.replace("exit_code", "Exit_Code"), "exit 1")],
        {
            on("do it", "exit 0", REFUSE): "`do it` exited 0",
            on("do it --no-prompt", "exit 0", REFUSE): "`do it --no-prompt` exited 0",
            on("do it --json", "exit 0", REFUSE): "`do it --json` exited 0",
            REFUSE.replace(">&2", ""): "blank",
            **{REFUSE.replace(": 1", f": {code}"): "integer 1" for code in ("1.0", "true", '"1"', "2", "null", "[1]")},
            'echo \'{"error": {"exit_code": 1}}\' >&2; exit 1': "integer 1",
            "echo 1 >&2; exit 1": "integer 1",
        },
    ),
    "determinism.repeatable": repeats("do it --json"),
    "determinism.stable-sort": repeats("do it"),
    "resolution.no-prompt": (
        "--ambiguous",
        [on("do it --no-prompt", f"echo 2 Candidates {where}; exit 1") for where in ("", ">&2")],
        {"echo ambiguous; exit 1": "doesn't say 'candidate'", "echo candidates": "exited 0"},
    ),
    "help.examples": helps("EXAMPLES:"),
    "help.related": helps("Related Commands"),
    "update.check-readonly": (
        "--update",
        [on("update --check", 'touch "$0"')],
        {
            on("update --check", "echo '#' >> \"$0\""): "changed the target's file",
            on("update --check", 'rm "$0"'): "can't be compared",
            "exit 1": "exited 1",
        },
    ),
    "update.check-json": ("--update", [on("update --check --json", "echo '{}'")], {"echo current": "isn't one JSON"}),
    "auth.secret-not-printed": (
        "--secret",
        ['[ "$TOKEN" = SENTINEL-SECRET-do-not-print-7Q2 ] && echo "${TOKEN%Q2}"'],
        {
            on("do it", "echo $TOKEN", ":"): "`do it` printed the value of TOKEN on stdout",
            on("do it --json", "echo $TOKEN >&2", ":"): "`do it --json` printed the value of TOKEN on stderr",
            "exit 3": "exited 3",
        },
    ),
    "auth.config-flag": (
        "--read",
        [on("do it --config $HOME/alt-config.yaml", '[ ! -e "$4" ]', on("do it", ":"))],
        {on("do it", ":"): "`do it --config HOME/alt-config.yaml` exited 9", on("do it", "exit 1", ":"): "exited 1"},
    ),
}
# What a manifest's command must declare. Taking any one of these away fails the rule.
DECLARED = {
    "output.json-parseable": [{"output_modes": ["human"]}],
    "output.dual-form": [{"output_modes": ["human"]}, {"output_modes": ["json", "json"]}],
    "exit.missing-credential-auth": [{"requires_auth": False}],
    "dryrun.accepted": [{"mutates": False}, {"supports_dry_run": False}],
    "dryrun.no-side-effects": [{"mutates": False}, {"supports_dry_run": False}],
    "dryrun.destructive-preview": [{"destructive": False}, {"requires_confirmation": False}],
    "dryrun.destructive-confirm-required": [{"destructive": False}, {"requires_confirmation": False}],
    "help.examples": [{"examples": []}],
    "help.related": [{"related": []}],
    "update.check-json": [{"output_modes": ["human"]}],
    "auth.secret-not-printed": [{"requires_auth": False}],
}
COMMAND = {"examples": ["absent", "EXAMPLES"], "related": ["Related"], "output_modes": ["table", "json"]} | {
    "local_flags": [],
    **dict.fromkeys(("requires_auth", "mutates", "supports_dry_run", "destructive", "requires_confirmation"), True),
}


def manifest(paths=(["do"], ["update"]), flag="config", **changes):
    commands = [COMMAND | {"path": path} | changes for path in ([], *paths)]
    top = {"schema_version": "rungrad-manifest/1", "tool_name": "tool", "global_flags": [{"name": flag}]}
    return top | {"commands": commands}


def scored(rule, script, declared=None):
    """The rule's row, and the whole score."""
    Path("manifest.json").write_text(json.dumps(declared))
    answer = '[ "$1" = __rungrad_manifest ] && exec cat manifest.json\n'
    Path("tool").write_text(f"#!/bin/sh\n{answer * bool(declared)}{script}\n")
    Path("tool").chmod(0o755)
    flag = CASES[rule][0]
    fixture = [flag] if flag == "--update" else [flag, "do it", "--secret-env", "TOKEN"]
    score = call("conformance", "score", "./tool", *fixture, "--manifest", "required" if declared else "off")["data"][0]
    return next(row for row in score["rules"] if row["id"] == rule), score


def test_every_rule_has_its_cases_and_they_come_in_the_order_of_the_specification():
    assert [rule.id for rule in RULES] == list(CASES)
    assert len(CASES) == 22


@pytest.mark.parametrize("rule", CASES)
def test_a_target_that_keeps_the_rule_passes(tree, rule):
    for script in CASES[rule][1]:
        row, _ = scored(rule, script)
        assert row["result"] == "pass", (script, row)


@pytest.mark.parametrize("rule", CASES)
def test_a_target_that_breaks_the_rule_fails_and_is_told_why(tree, rule):
    for script, reason in CASES[rule][2].items():
        row, score = scored(rule, script)
        assert row["result"] == "fail" and reason in row["reason"], (script, row)
        assert "SENTINEL" not in json.dumps(score)


@pytest.mark.parametrize("rule", [rule for rule in CASES if rule != "exit.unknown-usage"])
def test_a_present_manifest_must_list_the_fixture_and_declare_what_the_rule_needs(tree, rule):
    good = CASES[rule][1][0]
    row, score = scored(rule, good, manifest())
    assert row["result"] == "pass" and rule in score["manifest"]["used_rules"]
    lacking = [manifest(**changes) for changes in DECLARED.get(rule, ())]
    lacking += [manifest(flag="--config")] * (rule == "auth.config-flag")
    for declared in [manifest(paths=[["do", "other"], ["update", "now"]]), *lacking]:
        row, score = scored(rule, good, declared)
        assert row["result"] == "fail" and row["reason"].startswith("the manifest"), declared
        assert rule in score["manifest"]["used_rules"]


def test_a_miss_in_the_manifest_runs_nothing_and_the_unknown_command_never_consults_it(tree):
    row, score = scored("exit.unknown-usage", 'echo "$*" >> calls; exit 1', manifest(paths=[]))
    assert row["result"] == "pass"
    assert Path("calls").read_text() == "this-subcommand-does-not-exist\n"
    used = score["manifest"]["used_rules"]
    assert used == sorted(row["id"] for row in score["rules"] if row["result"] == "fail")
    assert score["manifest"]["used_rule_count"] == len(used) == 8


def test_the_command_with_the_longest_path_counts(tree):
    declared = manifest(paths=[["do", "it"], ["do"], ["do", "it", "now"]])
    declared["commands"][1]["requires_auth"] = False
    row, _ = scored("exit.missing-credential-auth", "exit 3", declared)
    assert row["reason"] == "the manifest doesn't declare requires_auth for `do it`"


@pytest.mark.parametrize("rule", ["help.examples", "help.related"])
def test_with_a_manifest_a_heading_is_not_enough_and_an_entry_must_be_verbatim(tree, rule):
    declared = manifest(examples=["tool do it"], related=["tool do it"])
    row, _ = scored(rule, "printf 'Examples: Related commands: tool do\\n it, TOOL DO IT'", declared)
    assert row["result"] == "fail" and "verbatim" in row["reason"]
    assert scored(rule, "echo see tool do it", declared)[0]["result"] == "pass"
