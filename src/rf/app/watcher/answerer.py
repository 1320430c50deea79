"""A process of the watcher's that runs whole calls, one at a time, through the same code as a cold call."""

import contextlib
import gc
import os
import signal
import socket
import sys
from importlib import import_module
from typing import Any

from rf.app import totality
from rf.app.cli.commands import RF
from rf.app.cli.parse import parse
from rf.app.watcher import client, wire
from rf.app.watcher.workspace import Declined, WarmWorkspace, is_shared
from rf.core.codes import ERRORS
from rf.core.environment import Environment
from rf.core.failure import Failure
from rf.core.limits import MAX_WORKERS, MIB
from rf.core.request import Request
from rf.core.session import Host
from rf.files.disk import read_small
from rf.files.formats import code_pages, encodings
from rf.search.workers.pool import WorkerPool, cores

HEARTBEAT_SECONDS = 0.1
# A large parse seldom gives its memory back, so processes that have grown by this much make way for fresh ones.
MOST_GROWTH, MOST_GROWTH_A_WORKER = 80 * MIB, 15 * MIB
MOST_STREAMED_BYTES = 8 * MIB  # a cold call prints more as it goes, and holds none of it
OWN_FAULTS = (ERRORS["ENVIRONMENT"].exit_code, ERRORS["INTERNAL"].exit_code)  # a declined call is the latter
PRELOADED = ("rf.verbs.content", "rf.search.scanner", "rf.output.plain", "rf.search.workers.processes")


class Answerer:
    def __init__(self, root: str, watcher: socket.socket) -> None:
        self.root = root
        self.watcher = watcher
        self.parent = os.getppid()
        self.pool = WorkerPool(min(cores(), MAX_WORKERS))
        self.caller: socket.socket | None = None
        self.bytes_at_start = _own_bytes(os.getpid())

    def run(self) -> None:
        """Until the watcher is gone, a caller hangs up in the middle of a call, or it has grown too large."""
        signal.signal(signal.SIGALRM, self._beat)
        goes_on = True
        while goes_on:
            self.watcher.settimeout(None)
            _, handles, _, _ = socket.recv_fds(self.watcher, 1, 1)
            if not handles:
                return
            self.watcher.settimeout(client.PATIENCE)
            with socket.socket(fileno=handles[0]) as caller:
                caller.settimeout(client.PATIENCE)
                answer = self._attend(caller, wire.receive(self.watcher))
                if goes_on := not self._has_grown():
                    # The watcher hears first, so that the caller's next call finds this process idle.
                    wire.send(self.watcher, None)
                with contextlib.suppress(OSError):
                    if answer:
                        wire.send(caller, answer)
                    caller.shutdown(socket.SHUT_RDWR)  # a worker that was just forked holds it too
            if goes_on and gc.get_count()[0] > 20_000:
                gc.collect()

    def _has_grown(self) -> bool:
        growth = sum(_own_bytes(pid) - self.bytes_at_start for pid in (os.getpid(), *self.pool.pids))
        return growth > MOST_GROWTH + MOST_GROWTH_A_WORKER * len(self.pool.pids)

    def _attend(self, caller: socket.socket, call: list[Any]) -> tuple[bytes, str, int] | None:
        self.caller = caller
        signal.setitimer(signal.ITIMER_REAL, HEARTBEAT_SECONDS, HEARTBEAT_SECONDS)
        try:
            return self._answer(*call)
        finally:
            self.caller = None
            signal.setitimer(signal.ITIMER_REAL, 0)

    def _beat(self, *_: object) -> None:
        """Tells the caller that the call is going on, and learns whether it is still wanted."""
        if os.getppid() != self.parent:
            raise KeyboardInterrupt
        try:
            if self.caller:
                wire.send(self.caller, wire.BUSY)
        except OSError:
            raise KeyboardInterrupt from None

    def _answer(
        self, words: list[str], folder: str, home: str, variables: dict[str, str], streams: dict[str, Any]
    ) -> tuple[bytes, str, int] | None:
        """None also for a failure that may be this process's own."""
        streamed = bytearray()

        def write_stdout(data: bytes) -> None:
            streamed.extend(data)
            if len(streamed) > MOST_STREAMED_BYTES:
                raise Declined

        environment = Environment(folder, folder, home, variables)
        host = Host(environment, **streams, write_stdout=write_stdout, workspace=self._workspace)
        if not _is_repeatable(words, host):
            return None
        stdout, stderr, code = totality.respond(words, host)
        is_incomplete = (
            stderr.startswith("rf: INCOMPLETE") or b'"code":"INCOMPLETE"' in stdout
        )  # it shares an exit code
        return None if code in OWN_FAULTS and not is_incomplete else (bytes(streamed) + stdout, stderr, code)

    def _workspace(self, request: Request) -> WarmWorkspace:
        if request.environment.get("RF_START_METHOD"):
            raise Declined
        size = min(request.run.threads or cores(), MAX_WORKERS)
        if size != self.pool.size:
            self.pool.stop()
            self.pool = WorkerPool(size)
        return WarmWorkspace(request, self.pool, self.root, self.watcher)


def _own_bytes(pid: int) -> int:
    """Those that are resident, and in no file."""
    _, resident, in_files, *_ = map(int, read_small(f"/proc/{pid}/statm").split())
    return (resident - in_files) * os.sysconf("SC_PAGE_SIZE")


def _is_repeatable(words: list[str], host: Host) -> bool:
    """Whether the call is a search, and reads nothing that only its caller could, or that can be read only once."""
    try:
        call = parse(*RF.find_verb(words), host)
    except Failure:
        return False
    named = [
        *call.values("file"),
        *call.values("ignore-file"),
        *call.values("config"),
        host.environment.get("RF_CONFIG"),
    ]
    places = [host.environment.path(path) for path in named if path]
    if "-" in named or not all(is_shared(place) and os.path.isfile(place) for place in places):
        return False
    return call.verb.warm and all(path != "-" and is_shared(host.environment.path(path)) for path in call.paths)


def _preload() -> None:
    """Each worker would else load these for itself, in the middle of a call."""
    for name in PRELOADED:
        import_module(name)
    for name in code_pages.NAMES + code_pages.RARE:
        encodings.decoder(name)


def main(root: str) -> None:
    watcher = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    _preload()
    gc.freeze()
    gc.set_threshold(200_000)
    answerer = Answerer(root, watcher)
    try:
        answerer.run()
    except (KeyboardInterrupt, OSError):
        pass
    finally:
        answerer.pool.stop()


if __name__ == "__main__":
    main(sys.argv[1])
