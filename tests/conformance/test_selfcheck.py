"""rf conformance, as someone who has just installed rf meets it."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest
from support import RF, VERBS, call, error, run

import rf
from rf.app.cli.process import environment
from rf.conformance.selfcheck import lab, runner
from rf.core.codes import ERRORS, EXITS, WARNINGS
from rf.core.filters import FILTERS


def program(folder, name, script):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(script)
    (folder / name).chmod(0o755)
    return folder / name


def verdicts(answer):
    return {row["id"]: (row["verdict"], row["reason"]) for row in answer["data"]}


def test_every_check_passes_whatever_the_users_settings_and_nothing_is_left(tree, tmp_path, ripgrep):
    home, scratch = tmp_path / "home", tmp_path / "it's temporary é"
    scratch.mkdir()
    program(home, "ignore", "*\n")
    program(home, ".gitconfig", f"[core]\nexcludesfile = {home}/ignore\n[commit]\ngpgsign = true\n")
    program(home, "rf.toml", 'skip = ["ignore"]\n')
    program(home, "rg.rc", "--hidden\n")
    program(home / "bin", "rf", "#!/bin/sh\nexit 9\n")
    before = sorted(home.rglob("*"))
    settings = {
        "HOME": home,
        "TMPDIR": scratch,
        "PATH": f"{home}/bin:{os.environ['PATH']}",
        "RF_CONFIG": home / "rf.toml",
        "RF_FAULT": "files",
        "RF_ROOT": tree.root,
        "RIPGREP_CONFIG_PATH": home / "rg.rc",
        "GIT_DIR": home / "repository",
        "NO_COLOR": 1,
        "TERM": "dumb",
        "SOURCE_DATE_EPOCH": 5,
    }
    done = run("conformance", "--json", "--require", "", env={name: str(value) for name, value in settings.items()})
    answer = json.loads(done.stdout)
    assert [row for row in answer["data"] if row["verdict"] != "pass"] == []
    assert (done.returncode, done.stderr) == (0, b"")
    assert answer["meta"]["counts"] == {"pass": len(runner.CHECKS), "fail": 0, "not_applicable": 0}
    assert b"rf-conformance-" not in done.stdout
    assert (list(scratch.iterdir()), list(tree.root.iterdir()), sorted(home.rglob("*"))) == ([], [], before)


def test_the_program_and_the_python_call_give_the_same_answer():
    words = ["conformance", "--only", "filter.history.", "--only", "exit.0."]
    assert json.loads(run(*words, "--json").stdout) == call(*words)


def test_every_verb_error_code_exit_code_and_filter_has_a_check():
    wanted = [f"envelope.verb.{verb.replace(' ', '.')}" for verb in VERBS]
    wanted += [f"exit.{row.exit_code}.{code.lower().replace('_', '-')}" for code, row in ERRORS.items()]
    wanted += [f"filter.{name}.{part}" for name in FILTERS for part in ("row", "command")]
    assert set(wanted) <= set(runner.CHECKS)
    assert {int(name.split(".")[1]) for name in runner.CHECKS if name.startswith("exit.")} == set(EXITS)


def test_every_warning_that_makes_an_answer_incomplete_has_a_check(monkeypatch):
    demanded, warning = set(), lab.warning
    monkeypatch.setattr(lab, "warning", lambda answer, code: demanded.add(code) or warning(answer, code))
    call("conformance", "--only", "envelope.incomplete.", "--only", "oracle.git.", "--only", "oracle.ast-grep.absent")
    assert {code for code, row in WARNINGS.items() if row.incomplete} <= demanded


def test_it_checks_the_executable_that_is_running(tmp_path):
    script = "from rf import __main__\nfrom rf.output import envelope\n"
    script += "envelope.digest = lambda _: '0' * 16\n__main__.main()\n"
    patched = program(tmp_path, "patched", f"#!{sys.executable}\n{script}")
    done = subprocess.run(
        ["./patched", "conformance", "--only", "envelope.data-hash"], cwd=patched.parent, capture_output=True
    )
    assert done.returncode == 1
    assert done.stdout.startswith(b'FAIL  envelope.data-hash  data_hash: got "0000000000000000"')
    assert b"CONFORMANCE_FAIL" in done.stderr


def test_the_engine_that_the_installation_is_set_to_is_the_one_checked(monkeypatch):
    monkeypatch.setenv("RF_ENGINE", "none-such")
    verdict, reason = verdicts(rf.call(["conformance", "--only", "exit.0.match"]))["exit.0.match"]
    assert verdict == "fail" and "RF_ENGINE" in reason


def test_a_check_without_its_oracle_does_not_apply_and_says_why(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    only = ["filter.crlf.", "filter.history.row", "oracle.ast-grep.command"]
    answer = call("conformance", *(f"--only={prefix}" for prefix in only))
    assert verdicts(answer) == {
        "filter.crlf.row": ("pass", "crlf.txt is recovered, hidden by crlf alone."),
        "filter.crlf.command": ("not_applicable", "rg is not on PATH."),
        "filter.history.row": ("not_applicable", "git is not on PATH."),
        "oracle.ast-grep.command": ("not_applicable", "ast-grep is not on PATH."),
    }
    assert answer["meta"]["headline"] == "1 of 4 checks passed, 3 not applicable."


@pytest.mark.parametrize(
    ("script", "reason"), [("echo ripgrep 13.0.0", "rg 13.0 is too old"), ("exit 1", "doesn't give its version")]
)
def test_an_old_or_broken_rg_is_no_oracle(script, reason, tmp_path, monkeypatch):
    program(tmp_path, "rg", f"#!/bin/sh\n{script}\n")
    monkeypatch.setenv("PATH", str(tmp_path))
    (row,) = call("conformance", "--only", "oracle.rg.files")["data"]
    assert row["verdict"] == "not_applicable" and reason in row["reason"]


def test_require_fails_on_a_check_that_does_not_apply_and_keeps_the_rows(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    answer = rf.call(["conformance", "--only", "filter.crlf.", "--require", "filter.crlf.row", "--require", "filter."])
    (failure,) = answer["errors"]
    assert (failure["code"], failure["exit_code"], len(answer["data"])) == ("CONFORMANCE_FAIL", 1, 2)
    assert "filter.crlf.command" in failure["message"] and "rg is not on PATH" in failure["remediation"]


def test_require_fails_on_a_prefix_that_nothing_has():
    failure = error("conformance", "--only", "exit.0.match", "--require", "filters.")
    assert (failure["code"], failure["remediation"]) == ("CONFORMANCE_FAIL", "Use 'filter.'.")


def test_only_refuses_a_prefix_that_nothing_has():
    assert error("conformance", "--only", "zzz")["code"] == "INVALID_INPUT"


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("echo '[1]'", "no envelope"),
        ("""echo '{"ok": true}'""", "another shape"),
        ("kill -SEGV $$", "died of SIGSEGV"),
        ('echo "$PWD"', '"FIXTURES/project'),
    ],
)
def test_an_rf_that_talks_nonsense_gets_a_verdict(script, reason):
    (outcome,) = runner.run(["envelope.totals"], ["/bin/sh", "-c", script], environment())
    assert outcome.verdict == "fail" and reason in outcome.reason


def test_no_check_passes_on_a_program_that_does_nothing(ripgrep):
    assert {outcome.verdict for outcome in runner.run(list(runner.CHECKS), ["/bin/true"], environment())} == {"fail"}


def test_an_rf_that_hangs_is_not_waited_for_again_and_again(monkeypatch):
    monkeypatch.setattr(lab, "RUN_SECONDS", 0.2)
    outcomes = runner.run(
        [name for name in runner.CHECKS if name.startswith("exit.1.")], ["/bin/sh", "-c", "sleep 60"], environment()
    )
    assert "timed out" in outcomes[0].reason
    assert outcomes[-1][1:] == ("fail", "not run, as an earlier run hung.")


def test_an_interrupt_leaves_nothing_behind(tmp_path):
    started = subprocess.Popen([RF, "conformance"], env=os.environ | {"TMPDIR": str(tmp_path)}, stderr=subprocess.PIPE)
    while started.poll() is None and not list(tmp_path.glob("*/project/src")):
        time.sleep(0.01)
    started.send_signal(signal.SIGTERM)
    assert (started.communicate()[1], started.returncode) == (b"", -signal.SIGTERM)
    assert list(tmp_path.iterdir()) == []
