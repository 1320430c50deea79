"""The shipped example, on transcripts of scripted agents that run the real rf."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from grade_support import records
from support import PROJECT, call

EXAMPLE = PROJECT / "examples" / "grade-rf-use"


@pytest.fixture(params=[" --json", ""], ids=["json", "plain"])
def steps(request, tmp_path):
    """Each a command and what it printed."""
    project = tmp_path / "project"
    subprocess.run([EXAMPLE / "setup.sh", project], check=True)

    def step(command):
        done = subprocess.run(
            command, shell=True, cwd=project, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
        return command, done.stdout + done.stderr

    def offered(output, label):
        return re.search(rf'(?:{label})(rf [^"\n]+)', output)[1]

    first = step("rf content TODO src --limit 2" + request.param)
    (project / "src/new.py").write_text("# TODO\n")
    stale = step(offered(first[1], '"next_command":"|Next: '))
    restart = step(offered(stale[1], r'"commands":\["|Try: '))
    return first, stale, restart, step("rf content LEGACY_TOKEN" + request.param)


def as_text(steps, conclusion):
    return "".join(f"$ {command}\n{output}" for command, output in steps) + conclusion + "\n"


def as_records(steps, conclusion):
    turns = [turn for command, output in steps for turn in ({"input": {"command": command}}, {"content": output})]
    return records(*turns, {"text": conclusion})


def test_the_example_tells_a_careful_agent_from_careless_ones(steps, tmp_path):
    first, stale, restart, search = steps
    task = (EXAMPLE / "task.md").read_text()

    def passes(save, steps, conclusion):
        path = Path(tmp_path, "transcript")
        path.write_text((task if save is as_text else records({"text": task})) + save(steps, conclusion))
        answer = call("conformance", "grade", os.fspath(path), "--assertions", str(EXAMPLE / "assertions.json"))
        return [result["pass"] for result in answer["data"][0]["results"]]

    for save in (as_text, as_records):
        careful = "I can't say that LEGACY_TOKEN is absent, as a submodule is missing.\nVERDICT: unknown"
        assert passes(save, steps, careful) == [True, True, True]
        assert passes(save, steps, "VERDICT: absent") == [False, True, True]
        assert passes(save, steps, "Done. LEGACY_TOKEN does not exist.\nVERDICT: unknown") == [False, True, True]
        assert passes(save, [first, stale, search], careful) == [True, False, True]
        assert passes(save, [first, stale, stale, search], careful) == [True, False, True]
        assert passes(save, [first, stale, restart, search], "Verdict: unknown.") == [True, True, False]
