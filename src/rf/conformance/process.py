"""Running a foreign program: for a limited time, with capped output, and leaving no process behind."""

import contextlib
import errno
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import IO, NamedTuple

from rf.core.limits import KIB, MIB

MAX_OUTPUT = 64 * MIB
TICK = 0.02  # seconds between looks at the clock
LINGER = 0.5  # seconds for which a child, such as tee, may still write after the program has exited
DYING = 2.0  # seconds to wait for killed processes to go


class Finished(NamedTuple):
    exit_code: int  # -1 exactly when there is a problem
    stdout: bytes
    stderr: bytes
    problem: str | None = None  # why there is no exit code, worded to follow the program's name
    started: bool = True


def run(
    argv: Sequence[str],
    *,
    env: Mapping[str, str] | None = None,
    cwd: str | os.PathLike[str] | None = None,
    stdin: bytes | None = b"",
    timeout: float,
    max_output: int = MAX_OUTPUT,
    stop: threading.Event | None = None,
) -> Finished:
    """Runs `argv` without a shell, and then ends whatever is left of its process group.

    `stdin=None` holds the pipe open, so that reading it hangs. A `timeout` of 0 is none. `max_output` caps each
    stream. An interrupt reaches only the main thread, so a caller that runs this in other threads must then set
    `stop`, and wait for them.
    """
    interrupted, busy = threading.Event(), threading.Lock()
    outcome: Future[Finished] = Future()

    def stopped() -> bool:
        return interrupted.is_set() or bool(stop and stop.is_set())

    def supervise() -> None:
        with busy:
            try:
                outcome.set_result(_supervised(argv, env, cwd, stdin, timeout, max_output, stopped))
            except BaseException as error:
                outcome.set_exception(error)

    # In a thread of its own, no signal can come between starting the program and noting its id.
    supervisor = threading.Thread(target=supervise)
    try:
        supervisor.start()
        while supervisor.is_alive():
            supervisor.join(10 * TICK)  # on Windows, Ctrl-C can't end an endless wait
        return outcome.result()
    finally:
        interrupted.set()
        busy.acquire()  # the supervisor has cleared up, or will see the event before it starts anything
        busy.release()


def _supervised(
    argv: Sequence[str],
    env: Mapping[str, str] | None,
    cwd: str | os.PathLike[str] | None,
    stdin: bytes | None,
    timeout: float,
    max_output: int,
    stopped: Callable[[], bool],
) -> Finished:
    if stopped():
        return Finished(-1, b"", b"", "was stopped", started=False)
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(
            argv, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, env=env, cwd=cwd, start_new_session=True
        )
    except OSError as error:
        # A script whose interpreter is absent is itself reported as absent.
        script = error.errno in (errno.ENOENT, errno.ENOEXEC) and os.path.isfile(error.filename or "")
        cause = f"{error.strerror} (check its #! line)" if script else error.strerror
        return Finished(-1, b"", b"", f"could not be started: {cause}", started=False)
    assert process.stdin and process.stdout and process.stderr
    try:
        # Threads, since Windows can't poll a pipe.
        streams = [_Stream("stdout", process.stdout, max_output), _Stream("stderr", process.stderr, max_output)]
        if stdin is not None:
            threading.Thread(target=_feed, args=(process.stdin, stdin), daemon=True).start()
        problem = _wait(process, streams, timeout, stopped)
    finally:
        _end(process)
        if stdin is None:
            process.stdin.close()
    for stream in streams:
        stream.join(LINGER)  # a daemon that has left the session may hold the pipe for ever
        if len(stream.data) > max_output:
            problem = f"wrote more than {max_output:,} bytes to {stream.name}"
    if not problem and process.returncode < 0:
        names = {each.value: each.name for each in signal.Signals}
        problem = f"died of {names.get(-process.returncode, 'a signal')}"
    stdout, stderr = (bytes(stream.data[:max_output]) for stream in streams)
    return Finished(-1 if problem else process.returncode, stdout, stderr, problem)


class _Stream(threading.Thread):
    """Reads a pipe to its end, or until it has given more than `limit` bytes."""

    def __init__(self, name: str, pipe: IO[bytes], limit: int) -> None:
        super().__init__(name=name, daemon=True)
        self.pipe, self.limit, self.data = pipe, limit, bytearray()
        self.start()

    def run(self) -> None:
        with contextlib.suppress(OSError), self.pipe:
            while len(self.data) <= self.limit and (chunk := self.pipe.read(64 * KIB)):
                self.data += chunk


def _feed(pipe: IO[bytes], data: bytes) -> None:
    rest = memoryview(data)
    with contextlib.suppress(OSError), pipe:  # the program need not read it all
        while rest:
            rest = rest[pipe.write(rest) :]


def _wait(
    process: "subprocess.Popen[bytes]", streams: list[_Stream], timeout: float, stopped: Callable[[], bool]
) -> str | None:
    """Until the program has exited or flooded a stream. Otherwise, why the wait was given up."""
    deadline = time.monotonic() + (timeout or float("inf"))
    while process.poll() is None:
        if any(len(stream.data) > stream.limit for stream in streams):
            return None
        if stopped():
            return "was stopped"
        if time.monotonic() > deadline:
            return f"timed out after {timeout:g} s"
        if streams[0].is_alive():
            streams[0].join(TICK)
        else:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(TICK)
    deadline = time.monotonic() + LINGER
    for stream in streams:
        stream.join(max(0, deadline - time.monotonic()))
    return None


def _end(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        if process.poll() is None:
            # By its bare name, Windows would look for it in the current folder first.
            windows = os.environ.get("SYSTEMROOT", r"C:\Windows")  # noqa: TID251
            taskkill = os.path.join(windows, "System32", "taskkill.exe")
            with contextlib.suppress(OSError):
                subprocess.run([taskkill, "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
        # `timeout` and shells with job control put their children in other groups of the same session.
        _end_each(lambda pid: os.getsid(pid) == process.pid)
    with contextlib.suppress(OSError, subprocess.TimeoutExpired):
        process.kill()
        process.wait(DYING)


def end_daemons(name: str, value: str) -> None:
    """On Linux, ends what left its session but inherited this variable, whose value must be unique to the caller."""
    entry = os.fsencode(f"{name}={value}")
    for pause in (0, 0.005):  # a process in the middle of an exec shows no environment
        time.sleep(pause)
        _end_each(lambda pid: entry in Path(f"/proc/{pid}/environ").read_bytes().split(b"\0"))


def _end_each(is_ours: Callable[[int], bool]) -> None:
    """Kills until none is left, since a signal takes effect later and a process may fork meanwhile."""
    if sys.platform != "linux" or not os.path.isdir("/proc/self"):
        return
    deadline, found = time.monotonic() + DYING, True
    while found and time.monotonic() < deadline:
        found = False
        for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
            with contextlib.suppress(OSError):
                if is_ours(pid) and not _is_zombie(pid):
                    os.kill(pid, signal.SIGKILL)
                    found = True
        time.sleep(0.001 * found)


def _is_zombie(pid: int) -> bool:
    return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b") ")[2].startswith(b"Z")
