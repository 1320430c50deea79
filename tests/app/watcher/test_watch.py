"""`rf watch`, and what a watcher's failure costs: a cold search, and nothing else."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import PROJECT, RF, call, error, filters, run
from warm_support import cold, needs_linux, processes_of, settle, status, wait_until, warm, watching

from rf.app.watcher import client, control, wire

pytestmark = needs_linux
SEARCH = ["content", "needle_one"]
SLOW = ["syntax", "f($A)", "--lang", "python", "-l"]


@pytest.fixture
def project(tree):
    tree.init().write({".gitignore": "build/\n", "src/a.py": "needle_one = 1\n", "build/b.py": "needle_one\n"})
    tree.write({f"other/{number}.txt": f"hay {number}\n" for number in range(50)})
    yield tree
    for pid in processes_of(tree.root):
        os.kill(pid, signal.SIGKILL)


@pytest.fixture
def watched(project):
    with watching(project.root) as pid:
        yield pid


def was_warm(*words, **options):
    """Of a call of the executable, which must find both files."""
    envelope = json.loads(run(*SEARCH, *words, "--stats", "--json", **options).stdout)
    assert sorted(Path(name).name for name in filters(envelope)) == ["a.py", "b.py"]
    return envelope["meta"]["stats"]["warm"]


def test_searches_are_warm_from_watch_until_stop(project):
    assert not was_warm() and not was_warm() and not processes_of(project.root)
    assert call("doctor")["data"][0]["watcher"] is None
    (row,) = call("watch")["data"]
    assert (row["folder"], row["state"], row["files"], row["indexed_files"]) == (str(project.root), "ready", 53, 53)
    assert call("watch", ".")["data"] == [row] == [call("doctor", "src")["data"][0]["watcher"]]
    assert f"watcher  {project.root} (ready" in run("doctor").stdout.decode()
    assert was_warm() and was_warm("..", cwd="src") and was_warm(str(project.root), cwd="/")
    assert not was_warm(env={"RF_WARM": "0"}) and not was_warm("..")
    stats = call(*SEARCH, "--stats")["meta"]["stats"]
    assert stats["warm"] and stats["files_read"] < 6
    assert run("watch", "--stop").stdout.decode() == f"Stopped watching {project.root}.\n"
    assert not processes_of(project.root) and not was_warm() and call("watch", "--stop")["data"] == []
    assert not os.listdir(wire.socket_folder(os.environ))


def test_what_cannot_be_watched_is_said(project):
    assert error("watch", "absent")["code"] == "PATH_NOT_FOUND"
    assert error("watch", "src/a.py")["code"] == "INVALID_INPUT"
    assert "is on proc" in error("watch", "/proc")["message"]
    os.mkdir(wire.socket_folder(os.environ), 0o755)
    assert error("watch")["code"] == "ENVIRONMENT" and "others may enter" in error("watch")["message"]


def test_without_the_extra_watch_says_what_to_install(project, monkeypatch):
    monkeypatch.setitem(sys.modules, "inotify_simple", None)
    assert error("watch")["code"] == "ENVIRONMENT" and "-m pip install 'inotify-simple" in error("watch")["remediation"]


def test_the_callers_streams_variables_and_files_count(project, watched):
    def both(script):
        outputs = [
            subprocess.run(["bash", "-c", script], capture_output=True, env=os.environ | {"RF_WARM": value}, input=b"")
            for value in ("1", "0")
        ]
        first, second = [(each.returncode, each.stdout, each.stderr) for each in outputs]
        assert first == second
        return first[1]

    assert b"out.txt" not in both(
        "echo needle_one > out.txt; rf content needle_one >> out.txt; cat out.txt; rm out.txt"
    )
    assert b"a.py" in both("rf content -f <(echo needle_one)")
    assert b"b.py" not in both("RF_CONFIG=<(echo \"skip = 'ignore'\") rf content needle_one --json")
    assert b"1970" in both("SOURCE_DATE_EPOCH=5 rf content needle_one --json")
    assert b"outside the root" in both("RF_ROOT=src rf content needle_one --json")
    assert b"STDIN_IGNORED" in both("rf content needle_one --json < src/a.py")
    assert b"a.py" in both("rf content needle_one /proc/self/cwd/src")
    for rules, wanted in (("", True), ("skip = 'ignore'", False)):
        project.write({"../rf.toml": rules})
        assert (b"b.py" in both("rf content needle_one --json --config ../rf.toml")) == wanted


@pytest.mark.parametrize(
    "flags",
    [
        "-L",
        "-z",
        "-E utf-16le",
        "--history",
        "--max-filesize 5",
        "-P",
        "-v",
        "--files-without-match",
        "--ignore-file .gitignore",
    ],
)
def test_what_the_index_cannot_vouch_for_is_searched_cold(project, watched, flags):
    assert not call(*SEARCH, *flags.split(), "--stats")["meta"]["stats"]["warm"]


@pytest.mark.parametrize(("codec", "word"), [("cp1252", "Müller"), ("shift_jis", "表示する"), ("cp1251", "Привет")])
def test_a_file_in_a_code_page_is_ruled_out_by_its_ascii_and_found_by_all_its_words(project, codec, word):
    project.write({f"old/{number}.txt": f"{word} {word} part_{number}_of\n".encode(codec) * 9 for number in range(20)})
    with watching(project.root):
        assert call("content", "part_7_of", "--stats")["meta"]["stats"]["files_read"] < 6
        for pattern in (word, f"{word} part_7", r"\w part_7", "PART_7_OF", "part-7-of"):
            answer = warm(["content", pattern], project.root)
            assert answer == cold(["content", pattern], project.root) and b"old/7.txt" in answer[0]


def test_large_files_are_reported_as_in_a_cold_search(project):
    project.write({"build/big.txt": "hay\n" * 600_000, "big.bin": bytes(2_000_000)})
    os.utime("big.bin", (0, 0))
    with watching(project.root):
        for words in (SEARCH, [*SEARCH, "--max-filesize", "2M"]):
            answer = warm(words, project.root)
            assert answer == cold(words, project.root) and b"big.bin" in answer[0]
        assert b"big.txt" in answer[0]


def test_a_tree_of_any_depth_is_searched_to_the_bottom(project):
    folder = project.root
    for _ in range(700):
        (folder := folder / "d").mkdir()
    (folder / "deep").write_text("needle_deep\n")
    with watching(project.root):
        assert len(json.loads(warm(["content", "needle_deep"], project.root)[0])["data"]) == 1
    subprocess.run(["rm", "-r", "d"], check=True)  # shutil recurses


def test_a_binary_that_is_written_through_an_open_mapping_is_never_ruled_out(project):
    import mmap

    project.write({"lately.bin": bytes(100), "old.db": bytes(100)})
    os.utime("old.db", (0, 0))
    with open("lately.bin", "r+b") as one, open("old.db", "r+b") as two, watching(project.root):
        maps = [mmap.mmap(file.fileno(), 0) for file in (one, two)]
        for each in maps:
            each[50:62] = b"mapped_value"
        assert len(json.loads(warm(["content", "mapped_value"], project.root)[0])["data"]) == 2


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP])
def test_a_watcher_that_is_killed_or_stopped_costs_a_cold_search(project, watched, blow):
    os.kill(watched, blow)
    assert not was_warm()
    assert call("watch")["data"][0]["pid"] != watched and was_warm()


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP])
def test_so_does_an_answerer(project, watched, blow):
    (answerer,) = set(processes_of(project.root)) - {watched}
    os.kill(answerer, blow)
    assert not was_warm() or blow == signal.SIGKILL  # then the next may be ready in time
    wait_until(was_warm)


def test_an_answerer_that_has_grown_answers_and_then_makes_way(project, watched):
    (answerer,) = set(processes_of(project.root)) - {watched}
    assert was_warm() and answerer in processes_of(project.root)
    project.write(
        {f"big/{number}.py": "def hay(): pass\n" + "a = [1, 2]\n" * 20_000 + "hay()\n" for number in range(4)}
    )
    assert json.loads(warm(["refs", "big/0.py:hay", "-j", "2"], project.root)[0])["data"]
    wait_until(lambda: answerer not in processes_of(project.root))
    assert was_warm()


def test_a_watcher_that_is_still_building_costs_a_cold_search(project):
    for number in range(100):  # links, so that there is much to read and little to write
        os.link(project.write({"hay": "hay " * 2_000_000} if not number else {}).root / "hay", f"other/{number}")
    control.launch(str(project.root), os.environ)
    assert warm(SEARCH, project.root) is None
    assert status(project.root)["state"] == "building"
    assert call("watch", "--stop")["data"][0]["state"] == "stopped"


def test_a_watcher_of_another_installation_is_not_asked_but_can_be_stopped(project, watched, tmp_path):
    shutil.copytree(PROJECT / "src/rf", tmp_path / "other/rf")
    other = {"PYTHONPATH": str(tmp_path / "other")}
    assert was_warm() and not was_warm(env=other)
    run("watch", "--stop", env=other)
    assert not processes_of(project.root)


def test_stop_ends_the_watchers_of_every_installation(project, watched, tmp_path):
    shutil.copytree(PROJECT / "src/rf", tmp_path / "other/rf")
    assert run("watch", env={"PYTHONPATH": str(tmp_path / "other")}).returncode == 0
    run("watch", "--stop")
    assert not processes_of(project.root)


@pytest.mark.parametrize("limit", ["watches.quota = lambda: 40", "tree.INDEX_BYTES = 500"])
def test_past_its_watches_or_its_memory_a_watcher_reads_the_rest(project, limit):
    code = f"import sys; from rf.app.watcher import tree, watcher, watches; {limit}; watcher.main(sys.argv[1], True)"
    with subprocess.Popen([sys.executable, "-c", code, project.root], stdin=subprocess.PIPE):
        wait_until(lambda: (status(project.root) or {}).get("state") == "ready")
        assert status(project.root)["full"] and 0 < status(project.root)["indexed_files"] < 25
        for number, path in enumerate(project.root.glob("[sbo]*/*")):
            path.write_text(f"written_{number}_now")
            answer = warm(["content", f"written_{number}_now"], project.root)
            assert list(filters(json.loads(answer[0]))) == [str(path.relative_to(project.root))]


def test_a_watcher_ends_when_it_is_idle(project):
    code = (
        "import sys; from rf.app.watcher import watcher as w; w.IDLE_SECONDS = w.TICK = 0.2; w.main(sys.argv[1], False)"
    )
    assert subprocess.run([sys.executable, "-c", code, project.root], timeout=60).returncode == 0
    assert not processes_of(project.root)


def test_a_watcher_ends_when_its_folder_is_moved(project, watched):
    project.root.rename(project.root.with_name("moved"))
    assert not was_warm()
    wait_until(lambda: not processes_of(project.root))


def unshared(script):
    command = ["unshare", "--mount", *(["--map-root-user"] if os.geteuid() else []), "sh", "-c"]
    if not shutil.which("unshare") or subprocess.run([*command, "mount -t tmpfs none other"]).returncode:
        pytest.skip("needs a mount namespace of its own")
    return subprocess.run([*command, script], capture_output=True, timeout=60, stdin=subprocess.DEVNULL).stdout


def test_a_caller_with_other_mounts_is_not_served(project, watched):
    envelope = json.loads(unshared("mount -t tmpfs none build; rf content needle_one --stats --json"))
    assert list(filters(envelope)) == ["src/a.py"] and not envelope["meta"]["stats"]["warm"]


def test_a_new_mount_is_noticed(project):
    script = "mount -t tmpfs none build; echo needle_one > build/c; rf content needle_one --stats --json"
    envelope = json.loads(unshared(f"rf watch >&2; {script}; rf watch --stop >&2"))
    assert sorted(filters(envelope)) == ["build/c", "src/a.py"] and envelope["meta"]["stats"]["warm"]


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() != 0, reason="only root can be another user")
@pytest.mark.parametrize("change", [os.seteuid, os.setegid])
def test_another_user_or_group_is_not_served_even_if_it_reaches_the_socket(project, watched, change):
    folder = wire.open_private(wire.socket_folder(os.environ))
    (name,) = os.listdir(folder)
    os.chmod(folder, 0o777)
    os.chmod(name, 0o777, dir_fd=folder)
    change(65534)
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(wire.address(folder, name))
            answer = client.search(connection, SEARCH, str(project.root), os.environ)
    finally:
        change(0)
        os.chmod(folder, 0o700)
        os.close(folder)
    assert answer is None and was_warm()


@pytest.fixture
def slow(project):
    """Files that take minutes to parse."""
    project.write({"slow/0.py": "f(1)\n" * 100_000})
    for number in range(1, 300):
        os.link("slow/0.py", f"slow/{number}.py")
    with watching(project.root) as pid:
        yield pid


def test_a_long_call_runs_beside_others_and_ends_when_its_caller_does(project, slow):
    with subprocess.Popen([RF, *SLOW, "--timeout", "0"], stdin=subprocess.DEVNULL) as caller:
        wait_until(lambda: len(processes_of(project.root)) > 2)
        busy = set(processes_of(project.root)) - {slow}
        assert was_warm()
        caller.kill()
    wait_until(lambda: busy.isdisjoint(processes_of(project.root)))
    assert was_warm()


def test_a_warm_call_keeps_its_deadline(project, slow):
    envelope = call(*SLOW, "--timeout", "0.3", "--stats")
    assert envelope["meta"]["stats"]["warm"] and not envelope["meta"]["complete"]
    assert was_warm()


@pytest.mark.parametrize("as_json", [True, False])
def test_a_quiet_call_that_runs_out_of_time_is_not_run_again_cold(project, slow, as_json):
    words = ["content", "-q", r"\w+\(2", "slow", "--timeout", "0.001"]
    assert warm(words, project.root, as_json)[2] == 3


def test_calls_at_one_time_each_get_their_own_answer(project, watched):
    settle(project.root)
    with ThreadPoolExecutor(8) as threads:
        found = threads.map(lambda n: json.loads(run("content", "-x", f"hay {n}", "--json").stdout), range(16))
    assert [list(filters(each)) for each in found] == [[f"other/{number}.txt"] for number in range(16)]
