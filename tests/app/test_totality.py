"""Whatever happens, a call ends in one envelope or a quiet death, and leaves nothing behind."""

import contextlib
import glob
import hashlib
import json
import os
import resource
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import FUZZ, RF, VERBS, call, error, filters, host, processes_in, run, warnings

import rf
from rf.app.cli import refusals
from rf.app.totality import respond
from rf.core import flags

CONTRACT = rf.call(["capabilities"])["data"][0]
ENVELOPE = jsonschema.Draft202012Validator(CONTRACT["envelope_schema"])
SEARCHES = ["content", "content", "content", "syntax", "files", "why", "doctor", "capabilities", "robot-docs"]
VALUES = [
    "needle",
    ".",
    "src",
    "a.py",
    "0",
    "1",
    "2",
    "py",
    "python",
    "hidden",
    "guide",
    "f($A)",
    "*.py",
    "",
    "-",
    "--",
    "(",
    "\udce9",
]
SPELLINGS = sorted(
    {each for name in SEARCHES for flag in flags.GLOBAL + VERBS[name].flags for each in flag.spellings} - {"--no-json"}
)
# Random text can't name a path outside the tree, which could be anything.
values = st.sampled_from(VALUES) | st.text(st.characters(codec="utf-8", exclude_characters="/.\0"), max_size=6)
spellings = st.sampled_from(SPELLINGS) | st.sampled_from([each for row in refusals.FOREIGN for each in row[0].split()])
chunks = st.one_of(st.tuples(values), st.tuples(spellings), st.tuples(st.sampled_from(SPELLINGS), values))


@settings(max_examples=1000 * FUZZ)
@given(st.sampled_from([*SEARCHES, "", "grep", "-x"]), st.lists(chunks, max_size=4))
def test_any_argv_gives_one_envelope_that_fits_the_published_schema(tree, verb, rest):
    tree.write({"a.py": "f(needle)\n", "src/.b": "needle\n"})
    words = [verb, *(word for chunk in rest for word in chunk)]
    output = respond(["--json", *words], host(json=False))
    envelope = json.loads(output.stdout)
    ENVELOPE.validate(envelope)
    assert output.stdout.count(b"\n") == 1 and list(envelope) == CONTRACT["envelope_schema"]["required"]
    assert output.exit_code in (0, 1) and envelope["ok"] == (output.exit_code == 0) == (envelope["data"] is not None)
    assert all(CONTRACT["error_codes"][each["code"]]["exit_code"] == output.exit_code for each in envelope["errors"])
    assert set(warnings(envelope)) <= set(CONTRACT["warning_codes"])
    for row in envelope["data"] or ():
        jsonschema.Draft202012Validator(CONTRACT["verbs"][envelope["meta"]["verb"]]["output_schema"]).validate(row)
    canonical = json.dumps(envelope["data"], sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    assert envelope["meta"]["data_hash"] == hashlib.sha256(canonical.encode()).hexdigest()[:16]
    assert respond(words, host(json=False)).exit_code == output.exit_code


@pytest.mark.parametrize("argv", [None, "content x", [1], ["content", "a\0"], ["content", "\ud800"], []])
def test_call_never_raises_or_prints(argv, capfd):
    assert rf.call(argv)["errors"][0]["code"] == "USAGE"
    assert capfd.readouterr() == ("", "")


def test_call_is_the_only_public_name():
    assert rf.__all__ == ["call"]


def test_call_works_beside_other_threads(tree):
    tree.write({f"{number}/{name}": "needle" for number in range(40) for name in "abcdefghij"})
    answers = []
    thread = threading.Thread(target=lambda: answers.append(call("content", "needle", "-j2")))
    thread.start()
    thread.join()
    assert answers == [call("content", "needle")]
    assert processes_in(tree.root) == []


def test_two_threads_search_two_folders_at_once(tree, tmp_path):
    for name in ("one", "two"):
        tree.write({f"{name}/.ignore": f"{name}-*\n"} | {f"{name}/{name}-{n}": "needle" for n in range(50)})
    with ThreadPoolExecutor(2) as threads:
        folders = ["one", tree.root / "two"] * 10
        answers = list(threads.map(lambda folder: rf.call(["content", "needle"], cwd=folder), folders))
    for name, answer in zip(["one", "two"] * 10, answers, strict=True):
        assert filters(answer) == {f"{name}-{n}": ["ignore"] for n in range(50)}
    assert os.getcwd() == str(tree.root)


@pytest.mark.parametrize("cwd", ["absent", "a.txt", 3, "a\0"])
def test_a_cwd_that_is_no_folder_is_an_error(tree, cwd):
    tree.write({"a.txt": "x"})
    assert rf.call(["content", "x"], cwd=cwd)["errors"][0]["code"] == "PATH_NOT_FOUND"


def test_request_id_names_the_question_and_not_how_it_is_paged_or_typed(tree):
    def request_id(*args):
        return call("content", *args)["meta"]["request_id"]

    same = [["x", "-uu"], ["-e", "x", ".", "--hidden", "--no-ignore", "-j2", "--limit", "3", "--stats", "--all", "-n"]]
    assert len({request_id(*args) for args in same}) == 1
    assert len({request_id(*args) for args in (["x"], ["y"], ["x", "-i"], ["x", "./"], ["x", "--missed"])}) == 5


def test_the_time_is_null_unless_fixed_or_asked_for(tree, monkeypatch):
    assert call("content", "x")["meta"]["ts_iso"] is None
    meta = call("content", "x", "--stats")["meta"]
    assert meta["ts_iso"].endswith("Z") and meta["stats"]["workers"] == 0
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    assert call("content", "x")["meta"]["ts_iso"] == "1970-01-01T00:00:00Z"
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "soon")
    assert error("content", "x")["code"] == "INVALID_INPUT"


def test_the_locale_does_not_change_the_answer(tree):
    tree.write({"é.txt": "Müller"})
    done = run("content", "Müller", "--json", env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"})
    assert json.loads(done.stdout) == call("content", "Müller")


def test_a_fault_is_exit_6_without_a_traceback(tree):
    done = run("content", "x", "--json", env={"RF_FAULT": "content"})
    assert (done.returncode, json.loads(done.stdout)["errors"][0]["code"], done.stderr) == (6, "INTERNAL", b"")
    assert run("files", env={"RF_FAULT": "content"}).returncode == 0


def test_neither_stdout_nor_a_saved_answer_is_searched(tree):
    tree.write({"a.txt": "needle", "log": "needle\n"})
    with open("log", "ab") as log:
        run("content", "needle", "--json", stdout=log)
    saved = json.loads((tree.root / "log").read_text().splitlines()[1])
    assert list(filters(saved)) == ["a.txt"]
    tree.write({"log": json.dumps(saved, indent=4)})
    assert call("content", "needle") == saved
    assert "log" in filters(call("content", "needl"))


def test_waiting_stdin_is_pointed_out_and_not_read_unasked(tree):
    def codes(*args, **options):
        return list(warnings(json.loads(run("content", "needle", "--json", *args, **options).stdout)))

    assert (codes(input=b"needle\n"), codes(".", input=b"needle\n")) == (["STDIN_IGNORED"], [])
    ours, theirs = os.pipe()
    assert codes(stdin=ours) == []
    os.close(ours)
    os.close(theirs)


def test_a_full_disk_is_exit_3_and_leaves_no_half_envelope(tree):
    tree.write({"a.txt": "needle\n" * 100})
    with open("/dev/full", "wb") as full:
        done = run("content", "needle", "--json", stdout=full)
    assert (done.returncode, b"No space left" in done.stderr, b"Traceback" in done.stderr) == (3, True, False)
    with open("out", "wb") as out:
        done = run(
            "content",
            "needle",
            "--json",
            stdout=out,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)),
        )
    assert (done.returncode, os.path.getsize("out")) == (3, 0)


def test_a_closed_pipe_ends_rf_quietly(tree):
    ours, theirs = os.pipe()
    os.close(ours)
    done = run("capabilities", "--json", stdout=theirs)
    os.close(theirs)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, b"")


def test_a_folder_that_was_deleted_is_exit_3(tree):
    os.rmdir(tree.root)
    assert rf.call(["content", "x"])["errors"][0]["code"] == "ENVIRONMENT"


def wait_for(condition):
    for _ in range(3000):
        if result := condition():
            return result
        time.sleep(0.01)
    pytest.fail("it never happened")


@pytest.fixture(params=["fork", "spawn"])
def busy(request, tree):
    """An rf that is in the middle of an endless search, and its workers."""
    with endless_search(tree, request.param, signal.SIG_DFL) as started:
        yield started


@contextlib.contextmanager
def endless_search(tree, start_method, on_interrupt):
    def set_dispositions():  # or they would be those of whatever ran the tests
        signal.signal(signal.SIGINT, on_interrupt)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)

    for name in "ab":
        with open(name, "wb") as file:
            file.truncate(1 << 40)
    command = [RF, "content", "needle", "--json", "-j2", "--max-filesize", "0", "--timeout", "0"]
    env = os.environ | {"RF_START_METHOD": start_method}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=env, process_group=0, preexec_fn=set_dispositions
    ) as process:
        try:
            wait_for(lambda: len(processes_in(tree.root)) == 3)
            yield process, [pid for pid in processes_in(tree.root) if pid != process.pid]
        finally:
            process.kill()


@pytest.mark.parametrize(("number", "send"), [(signal.SIGINT, os.killpg), (signal.SIGTERM, os.kill)])
def test_a_signal_ends_rf_quietly_with_its_workers(tree, busy, number, send):
    process, _ = busy
    send(process.pid, number)
    assert (process.communicate(timeout=60), process.returncode) == ((b"", b""), -number)
    assert processes_in(tree.root) == []


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_an_interrupt_that_the_caller_ignores_is_ignored_by_the_workers(tree, start_method):
    def is_reading(pid):
        return any(os.path.realpath(link).startswith(str(tree.root)) for link in glob.glob(f"/proc/{pid}/fd/*"))

    with endless_search(tree, start_method, signal.SIG_IGN) as (process, workers):
        wait_for(lambda: all(map(is_reading, workers)))
        os.killpg(process.pid, signal.SIGINT)
        for name in "ab":
            os.truncate(name, 0)
        stdout, _ = process.communicate(timeout=60)
    assert (process.returncode, json.loads(stdout)["data"]) == (0, [])


def test_workers_do_not_outlive_an_rf_that_was_killed(tree, busy):
    busy[0].kill()
    assert wait_for(lambda: not processes_in(tree.root))


def test_a_worker_that_was_killed_is_exit_3(tree, busy):
    process, workers = busy
    os.kill(workers[0], signal.SIGKILL)
    stdout, stderr = process.communicate(timeout=60)
    assert (process.returncode, json.loads(stdout)["errors"][0]["code"], stderr) == (3, "ENVIRONMENT", b"")
    assert processes_in(tree.root) == []


def test_a_small_search_imports_nothing_that_it_does_not_need(tree):
    tree.init().write({"a.txt": "needle"})
    code = "import rf, sys; assert rf.call(['content', 'needle'])['data']; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    unwanted = ("ast_grep_py", "chardet", "jsonschema", "mcp", "pcre2", "ahocorasick_rs", "rf.conformance")
    assert [name for name in loaded if name.startswith(unwanted)] == []
