"""Starting a watcher, asking after it, and stopping it."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping

from rf.app.watcher import client, wire
from rf.core.failure import Failure
from rf.core.result import Json
from rf.files.mounts import COLD, check_watchable

POLL_SECONDS = 0.05
STOP_SECONDS = 5
# A watcher outlives its caller, so it is given none of the caller's variables but these.
PASSED_ON = ("XDG_RUNTIME_DIR", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONUSERBASE", "HOME")


def command(module: str, *args: str) -> list[str]:
    return [sys.executable, "-X", "utf8", "-P", "-m", f"rf.app.watcher.{module}", *args]


def launch(root: str, variables: Mapping[str, str], owner: int | None = None) -> None:
    """Returns once the folder has a watcher. With `owner`, the reading end of a pipe, it ends when that is closed."""
    check_watchable(root)
    env = {name: variables[name] for name in PASSED_ON if name in variables}
    # It runs in /, so as to keep no folder in use. numpy would start a thread a core.
    paths = filter(None, variables.get("PYTHONPATH", "").split(os.pathsep))
    env |= {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, paths)), "OPENBLAS_NUM_THREADS": "1"}
    started = subprocess.run(
        command("watcher", root) if owner is None else command("watcher", root, "--owned"),
        stdin=subprocess.DEVNULL if owner is None else owner,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        cwd="/",
        env=env,
        start_new_session=True,
    )
    if said := started.stderr.decode(errors="replace").strip():
        remedy = "Mend that, or search without a watcher: the answers are the same."
        raise Failure("ENVIRONMENT", f"The watcher couldn't start: {said.splitlines()[-1]}.", remedy)


def ask(folder: str, variables: Mapping[str, str], order: str = "status", upwards: bool = True) -> Json | None:
    """The status of the folder's watcher, or with `upwards` of the nearest above it, after an order."""
    if sys.platform != "linux":
        return None
    connection = client.connect(iter([folder]), variables, upwards=upwards, any_version=order == "stop")
    if connection is None:
        return None
    try:
        status = client.ask(connection, (order,)) or {"folder": folder, "state": "silent"}
        return {**status, "pid": wire.peer(connection)[0]}  # as this process numbers it
    finally:
        connection.close()


def start(root: str, variables: Mapping[str, str]) -> Json:
    """Returns when the index is built."""
    status = ask(root, variables, "keep", upwards=False)
    if not status or status["state"] == "silent":
        if status:
            _end(status)
        launch(root, variables)
    while (status := ask(root, variables, "keep", upwards=False)) and status["state"] == "building":
        time.sleep(POLL_SECONDS)
    if not status or status["state"] == "silent":
        raise Failure("ENVIRONMENT", "The watcher ended or hung while it built its index.", COLD)
    if not status["serves_caller"]:
        message = "The folder's watcher was started with other rights or mounts, and won't serve this process."
        raise Failure("ENVIRONMENT", message, "End it with rf watch --stop, and start it from here.")
    return status


def stop(folder: str, variables: Mapping[str, str]) -> Json | None:
    """Ends the watcher that serves the folder, and any beside it of other installations. Returns its last status."""
    first = status = ask(folder, variables, "stop")
    ended = set()
    while status and status["pid"] not in ended:
        _end(status)
        ended.add(status["pid"])
        status = ask(status["folder"], variables, "stop", upwards=False)
    return first


def _end(status: Json) -> None:
    pid = status["pid"]  # 0 for a process that can't be seen from here
    if pid and (status["state"] == "silent" or not _ends(pid)):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
        _ends(pid)


def _ends(pid: int) -> bool:
    deadline = time.monotonic() + STOP_SECONDS
    while time.monotonic() < deadline:
        if not os.path.exists(f"/proc/{pid}/cwd"):  # which a process that has yet to be reaped lacks too
            return True
        time.sleep(POLL_SECONDS / 10)
    return False


def row(status: Json) -> Json:
    """A status as an answer shows it."""
    return {name: value for name, value in status.items() if name != "serves_caller"}
