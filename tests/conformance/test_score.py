"""rf conformance score: its arithmetic, its report, and what it does with a target that misbehaves."""

import json
import os
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import jsonschema
import pytest
from support import RF, call, error, follow, processes_in, run

import rf
from rf.conformance import process
from rf.conformance.score.tally import percent

SCORE = ("conformance", "score")
EVERY_FIXTURE = [
    word
    for name in "read mutate destructive ambiguous auth not-found api-error forbidden rate-limited secret".split()
    for word in (f"--{name}", name)
] + ["--secret-env", "TOKEN", "--update"]


def tool(script, first_line="#!/bin/sh"):
    Path("tool").write_text(f"{first_line}\n{script}\n")
    Path("tool").chmod(0o755)
    return "./tool"


def score(script, *flags):
    return call(*SCORE, tool(script), *flags)["data"][0]


def rows(score):
    return {row["id"]: row for row in score["rules"]}


def test_required_rules_weigh_two_and_counts_are_unweighted(tree):
    found = score('[ "$1" = this-subcommand-does-not-exist ] && exit 1; exit 4', *EVERY_FIXTURE)
    assert (found["overall"], found["passed"], found["applicable"], found["total"]) == (3 / 35, 2, 22, 22)
    assert [(each["section"], each["passed"], each["applicable"], each["score"]) for each in found["sections"]] == [
        ("output-contract", 0, 2, 0),
        ("exit-codes", 2, 7, 0.3),
        ("dry-run", 0, 4, 0),
        ("determinism", 0, 2, 0),
        ("name-resolution", 0, 1, 0),
        ("self-describing-help", 0, 2, 0),
        ("self-update", 0, 2, 0),
        ("auth-and-config", 0, 2, 0),
    ]
    assert [row["id"] for row in found["rules"] if row["severity"] == "recommended"] == [
        *("output.dual-form", "exit.not-found", "exit.api-error", "exit.forbidden", "exit.rate-limited"),
        *("determinism.stable-sort", "help.related", "update.check-json", "auth.config-flag"),
    ]


def test_omitted_fixtures_cost_nothing_and_the_headline_says_how_few_rules_applied(tree):
    stdout = run(*SCORE, tool("exit 1"), "--read", " \t", "--secret", "whoami", "--strict", "--json").stdout
    assert b'"overall":1,"passed":1,"applicable":1,"total":22,' in stdout
    assert stdout.count(b'"score":1}') == 8
    assert json.loads(stdout)["meta"]["headline"] == "100% on rungrad-spec/1: 1 of 22 rules applied, and 1 passed."
    assert b'"overall":0,' in run(*SCORE, tool("exit 0"), "--secret-env", "TOKEN", "--json").stdout


def test_the_score_has_rungrads_keys_keeps_its_schema_and_is_the_same_each_time(tree):
    args = (*SCORE, tool('echo $$ "$HOME" | tee /dev/stderr; [ "$2" != --config ]'), *EVERY_FIXTURE)
    envelope = call(*args)
    found = envelope["data"][0]
    assert list(found) == ["spec_version", "overall", "passed", "applicable", "total", "manifest", "sections", "rules"]
    assert list(found["sections"][0]) == ["section", "passed", "applicable", "score"]
    assert list(found["rules"][0]) == ["id", "section", "severity", "result", "reason"]
    jsonschema.validate(found, call("capabilities")["data"][0]["verbs"]["conformance score"]["output_schema"])
    assert call(*args) == envelope


def test_percentages_are_whole_with_ties_to_even():
    assert [percent(each) for each in (0, 1 / 8, 3 / 8, 5 / 8, 21 / 24, 2 / 3, 1)] == [
        *("0%", "12%", "38%", "62%", "88%", "67%", "100%")
    ]


def test_strict_fails_only_for_a_required_rule_and_keeps_the_score(tree):
    assert call(*SCORE, tool("exit 1"), "--not-found", "x", "--strict")["data"][0]["overall"] == 2 / 3
    lenient = call(*SCORE, "./tool", "--auth", "x")
    strict = rf.call([*SCORE, "./tool", "--auth", "x", "--strict"])
    assert strict["data"] == lenient["data"] and not strict["ok"]
    assert strict["errors"][0]["code"] == "CONFORMANCE_FAIL"
    assert "exit.missing-credential-auth" in strict["errors"][0]["message"]


def test_the_report_for_people_is_printed_under_strict_too(tree):
    done = run(*SCORE, tool("exit 1"), "--auth", "who\x1bami", "--strict")
    lines = done.stdout.decode().splitlines()
    assert done.returncode == 1 and b"CONFORMANCE_FAIL" in done.stderr and b"\x1b" not in done.stdout
    assert lines[:3] == [
        "50% on rungrad-spec/1: 2 of 22 rules applied, and 1 passed; 1 required rule fails.",
        "Manifest missing: `__rungrad_manifest` exited 1.",
        "output-contract: no rule applied",
    ]
    assert lines[5:8] == [
        "exit-codes: 50% (1 of 2)",
        "  n/a  exit.success-zero: needs --read",
        "  pass exit.unknown-usage",
    ]
    assert lines[8].startswith("  FAIL exit.missing-credential-auth (required): ") and "exited 1, not 3" in lines[8]
    assert len(lines) == 2 + 8 + 22


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--auth", "--version"], ["--version"]),
        (["--auth", "--json"], ["--json"]),
        (["--auth", "--"], ["--"]),
        (["--auth=-x --strict"], ["-x", "--strict"]),
        (["--auth", " 'a b'\t$HOME\n* ;x\\ y"], ["'a", "b'", "$HOME", "*", ";x\\", "y"]),
    ],
)
def test_a_fixture_is_split_on_whitespace_and_otherwise_stays_text(tree, flags, words):
    assert (
        rows(score("printf '%s\\n' \"$@\" > words; exit 3", *flags))["exit.missing-credential-auth"]["result"] == "pass"
    )
    assert Path("words").read_text().splitlines() == words


def test_the_target_gets_a_bare_environment_and_one_empty_home_that_is_then_removed(tree, monkeypatch):
    monkeypatch.setenv("TOKEN", "real")
    script = 'echo $(ls -A "$HOME") >> seen; mkdir "$HOME/a"; chmod 0 "$HOME/a"\n'
    script += 'tr "\\0" "\\n" < /proc/$$/environ > env'
    score(script, "--secret", "x", "--secret-env", "TOKEN", "--not-found", "x", "--read", "x")
    env = dict(line.split("=", 1) for line in Path("env").read_text().splitlines())
    home = env["HOME"]
    assert env == {"PATH": os.environ["PATH"], "HOME": home, "XDG_CONFIG_HOME": home} | dict.fromkeys(
        ("TMPDIR", "TEMP", "TMP"), tempfile.gettempdir()
    )
    assert home != os.environ["HOME"] and not os.path.exists(home)
    first, *later = Path("seen").read_text().splitlines()
    assert (first, later) == ("", ["a"] * 15)


def test_stdin_is_an_empty_pipe_but_blocks_a_prompt_for_confirmation(tree):
    script = "[ -p /dev/stdin ] || exit 9; read answer; echo '{\"exit_code\": 1}' >&2; exit 1"
    found = rows(score(script, "--destructive", "drop", "--timeout", "2"))
    assert found["exit.unknown-usage"]["result"] == "pass"
    assert found["dryrun.destructive-confirm-required"]["reason"] == "`drop` timed out after 2 s, with stdin held open"
    assert processes_in(tree.root) == []


@pytest.mark.parametrize(
    ("script", "timeout", "reason"),
    [
        ("trap '' TERM; sleep 300 & sleep 300", "0.2", "timed out after 0.2 s"),
        ("sleep 300 & yes", "60", "wrote more than 67,108,864 bytes to stdout"),
    ],
)
def test_a_target_that_hangs_or_floods_fails_and_leaves_no_process(tree, script, timeout, reason):
    found = score(script, "--timeout", timeout)
    assert found["manifest"]["status"] == "invalid" and reason in found["manifest"]["reason"]
    assert found["overall"] == 0 and reason in rows(found)["exit.unknown-usage"]["reason"]
    assert processes_in(tree.root) == []


@pytest.mark.parametrize(
    "child", ["sleep 300 &", "setsid -f sh -c 'exec sleep 300 >&- 2>&-' | cat;", "setsid sleep 300 &"]
)
def test_a_child_or_daemon_left_behind_is_ended_and_changes_no_verdict(tree, child):
    assert score(f"{child} exit 1", "--manifest", "off")["overall"] == 1
    assert processes_in(tree.root) == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupted_rf_ends_quietly_and_leaves_neither_process_nor_home(tree, number):
    target = tool("trap '' INT TERM HUP; setsid sleep 300 >&- 2>&- & sleep 300 & echo $HOME > h; mv h home; wait")
    scorer = subprocess.Popen(
        [RF, *SCORE, target, "--timeout", "0"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # nohup and & pass these on as ignored
    )
    while not Path("home").exists() and scorer.poll() is None:
        time.sleep(0.01)
    scorer.send_signal(number)
    assert scorer.communicate(timeout=60) == (b"", b"") and scorer.returncode == -number
    assert processes_in(tree.root) == []
    assert not os.path.exists(Path("home").read_text().strip())


def test_an_interrupt_during_the_clearing_up_does_not_cut_it_short(tree, monkeypatch):
    def interrupted(*_):
        monkeypatch.setattr(process, "end_daemons", end_daemons)
        raise KeyboardInterrupt

    end_daemons = process.end_daemons
    monkeypatch.setattr(process, "end_daemons", interrupted)
    with pytest.raises(KeyboardInterrupt):
        score("echo $HOME > home; setsid -f sh -c 'exec sleep 300 >&- 2>&-' | cat")
    assert processes_in(tree.root) == []
    assert not os.path.exists(Path("home").read_text().strip())


@pytest.mark.parametrize("first_line", ["", "#!/no/such/shell", "#!/bin/sh\r"])
def test_a_script_that_cannot_be_started_fails_each_rule_with_the_cause(tree, first_line):
    found = call(*SCORE, tool("exit 1", first_line), *EVERY_FIXTURE)["data"][0]
    assert found["overall"] == 0
    assert all("could not be started" in row["reason"] and "#! line" in row["reason"] for row in found["rules"])


@pytest.mark.parametrize(
    ("target", "code", "cause"),
    [
        ("no-such-tool", "PATH_NOT_FOUND", "isn't on PATH"),
        ("python tool.py", "PATH_NOT_FOUND", "isn't on PATH"),
        ("", "PATH_NOT_FOUND", "isn't on PATH"),
        ("./absent", "PATH_NOT_FOUND", "doesn't exist"),
        ("./folder", "INVALID_INPUT", "no regular file"),
        ("./fifo", "INVALID_INPUT", "no regular file"),
        ("./tool.py", "INVALID_INPUT", "isn't executable"),
    ],
)
def test_an_unusable_target_is_an_error_with_exit_1(tree, target, code, cause):
    tree.write({"tool.py": "", "folder": None})
    os.mkfifo("fifo", 0o755)
    refusal = error(*SCORE, target)
    assert (refusal["code"], refusal["exit_code"]) == (code, 1) and cause in refusal["message"]


@pytest.mark.parametrize("typed", ["tool", "./tol"])
def test_a_slip_in_the_targets_path_gets_a_correction_that_runs(tree, typed):
    tool("exit 3")
    correction = error(*SCORE, typed, "--auth", "--who am")["did_you_mean"]
    assert rows(follow(correction)["data"][0])["exit.missing-credential-auth"]["result"] == "pass"


def test_a_bare_name_is_found_on_path_and_a_link_keeps_its_name(tree, monkeypatch):
    tree.write({"bin": None})
    tool('case "$0" in */alias) exit 1;; esac')
    os.symlink("../tool", "bin/alias")
    monkeypatch.setenv("PATH", f"{tree.root / 'bin'}:{os.environ['PATH']}")
    assert call(*SCORE, "alias")["data"][0]["overall"] == 1


def test_a_value_given_to_secret_env_is_refused_and_not_repeated(tree):
    envelope = rf.call([*SCORE, tool("exit 1"), "--secret", "x", "--secret-env", "TOKEN=hunter2"])
    assert envelope["errors"][0]["code"] == "INVALID_INPUT" and "hunter2" not in json.dumps(envelope)
