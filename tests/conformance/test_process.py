"""Foreign programs end on time, and take their children with them."""

import os
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import processes_in

from rf.conformance import process


def sh(script, **options):
    return process.run(["sh", "-c", script], **{"timeout": 60} | options)


def test_a_program_gets_its_input_folder_and_environment_and_gives_both_streams(tree):
    tree.write({"sub/file": "in sub\n"})
    env = {"PATH": os.environ["PATH"], "WORD": "$(text)"}
    done = sh('cat - file; echo "$WORD" >&2; exit 7', stdin=b"fed\n", cwd="sub", env=env)
    assert done == process.Finished(7, b"fed\nin sub\n", b"$(text)\n", None)


def test_more_input_than_a_pipe_holds_arrives_whole_and_need_not_be_read():
    data = bytes(range(256)) * 8000
    assert sh("cat", stdin=data).stdout == data
    assert sh("exit 0", stdin=data).exit_code == 0


def test_stdin_is_an_empty_pipe_unless_it_is_held_open():
    assert sh("test -p /dev/stdin && cat") == process.Finished(0, b"", b"")
    assert sh("cat", stdin=None, timeout=0.2).problem == "timed out after 0.2 s"


@pytest.mark.parametrize(
    "script",
    [
        "sleep 300 & sleep 300",
        "trap '' TERM INT HUP; sleep 300",
        "exec >&- 2>&-; sleep 300",
        "timeout 300 sleep 300; :",
    ],
)
def test_a_timeout_ends_the_program_and_its_children(tree, script):
    done = sh(script, timeout=0.2)
    assert (done.exit_code, done.problem) == (-1, "timed out after 0.2 s")
    assert processes_in(tree.root) == []


@pytest.mark.parametrize("child", ["sleep 300 &", "sleep 300 >/dev/null 2>&1 &"])
def test_a_background_child_is_ended_and_the_exit_code_stands(tree, child):
    assert sh(f"{child} echo done; exit 3", timeout=0) == process.Finished(3, b"done\n", b"")
    assert processes_in(tree.root) == []


@pytest.mark.parametrize(("script", "stream"), [("yes", "stdout"), ("yes >&2; sleep 300", "stderr")])
def test_a_flood_is_cut_off(tree, script, stream):
    done = sh(script, max_output=1000)
    assert (done.exit_code, done.problem) == (-1, f"wrote more than 1,000 bytes to {stream}")
    assert getattr(done, stream) == b"y\n" * 500
    assert processes_in(tree.root) == []


def test_output_of_exactly_the_cap_is_no_flood():
    assert sh("printf 1234", max_output=4) == process.Finished(0, b"1234", b"")
    assert sh("printf 12345", max_output=4).exit_code == -1


def test_death_by_a_signal_is_named():
    assert sh("kill -TERM $$") == process.Finished(-1, b"", b"", "died of SIGTERM")


def test_a_program_that_cannot_be_started_says_why(tree):
    done = process.run(["./absent"], timeout=60)
    assert done == process.Finished(-1, b"", b"", "could not be started: No such file or directory", started=False)


def test_one_event_stops_the_programs_of_many_threads(tree):
    stop = threading.Event()
    with ThreadPoolExecutor(3) as pool:
        runs = [pool.submit(sh, f"touch {n}; sleep 300", stop=stop) for n in range(4)]
        while len(os.listdir()) < 3 and not runs[0].done():
            time.sleep(0.01)
        stop.set()
    assert [each.result().problem for each in runs] == ["was stopped"] * 4
    assert sorted(os.listdir()) == ["0", "1", "2"]
    assert processes_in(tree.root) == []


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_a_daemon_is_found_by_the_variable_it_inherited_and_no_other_is_touched(tree):
    marks = [str(tree.root), f"{tree.root}-other"]
    for mark in marks:
        sh("setsid -f sh -c 'exec sleep 300 >&- 2>&-' | cat", env=os.environ | {"M": mark})
    try:
        assert len(processes_in(tree.root)) == 2
        process.end_daemons("M", marks[0])
        assert len(processes_in(tree.root)) == 1
    finally:
        process.end_daemons("M", marks[1])
    assert processes_in(tree.root) == []
