"""The resident process: it keeps the tree fresh, and hands each call to an answerer."""

import contextlib
import fcntl
import gc
import os
import select
import signal
import socket
import subprocess
import sys
import time
from typing import Any

from rf.app.watcher import client, control, peers, watches, wire
from rf.app.watcher.candidates import Candidates, Question
from rf.app.watcher.tree import Tree, TreeGone
from rf.core.limits import IDLE_SECONDS

MOST_ANSWERERS = 4  # further calls at one time are searched cold
WORK_SECONDS = 0.002  # between looks at the sockets
TICK = 5.0
SLOW_PEER_SECONDS = 0.5


class Answerer:
    """A process that runs one call at a time. It is started afresh, since a fork would copy the index."""

    def __init__(self, root: str) -> None:
        self.channel, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen(control.command("answerer", root), stdin=theirs.fileno(), process_group=0)
        self.channel.settimeout(client.PATIENCE)
        self.busy = False

    def end(self) -> None:
        """With its workers."""
        self.channel.close()
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


class Watcher:
    def __init__(self, tree: Tree, listener: socket.socket, owner: int | None) -> None:
        """It ends when the pipe `owner` is closed."""
        self.tree = tree
        self.candidates = Candidates(tree)
        self.listener = listener
        self.owner = owner
        self.view = peers.view_of(os.getpid())
        self.answerers: list[Answerer] = []
        self.callers: list[socket.socket] = []  # who have yet to say what they want
        self.built = False
        self.last_call = time.monotonic()
        self.running = True

    def run(self) -> None:
        try:
            while self.running and time.monotonic() < self.last_call + IDLE_SECONDS:
                if not self.answerers:
                    self.answerers.append(Answerer(self.tree.path))
                self._turn()
        except TreeGone:
            pass
        finally:
            for answerer in self.answerers:
                answerer.end()

    def _turn(self) -> None:
        # The calls come first: what changed is a candidate for them anyway.
        paused = self.built and any(answerer.busy for answerer in self.answerers)
        sources: list[Any] = [self.listener, self.tree.watches.inotify, *self.callers]
        sources += [answerer.channel for answerer in self.answerers]
        if self.owner is not None:
            sources.append(self.owner)
        ready = select.select(sources, [], [], TICK if paused else min(self.tree.seconds_to_work(), TICK))[0]
        if self.owner in ready:
            self.running = False
        if not ready or self.tree.watches.inotify in ready:
            self.tree.catch_up()
        for answerer in [each for each in self.answerers if each.channel in ready]:
            self._hear(answerer)
        for caller in [each for each in self.callers if each in ready]:
            self.callers.remove(caller)
            with caller, contextlib.suppress(OSError):
                self._serve(caller)
        if self.listener in ready:
            self._accept()
        if not paused and all(source is self.tree.watches.inotify for source in ready):
            self._work()

    def _work(self) -> None:
        stop = time.monotonic() + WORK_SECONDS
        while self.tree.seconds_to_work() == 0:
            if time.monotonic() > stop:
                return
            self.tree.work()
        if not self.built:
            self.built, self.last_call = True, time.monotonic()
            gc.freeze()

    def _accept(self) -> None:
        caller, _ = self.listener.accept()
        caller.settimeout(SLOW_PEER_SECONDS)
        if peers.is_own_user(caller) and len(self.callers) < socket.SOMAXCONN // 32:
            self.callers.append(caller)
        else:
            caller.close()

    def _serve(self, caller: socket.socket) -> None:
        """To hang up without a reply is to send the caller off to search cold."""
        kind, *call = wire.receive(caller)
        if kind == "search":
            self.last_call = time.monotonic()
            if self.built and peers.has_view(caller, self.view) and (answerer := self._idle_answerer()):
                answerer.busy = True
                socket.send_fds(answerer.channel, [b"!"], [caller.fileno()])
                wire.send(answerer.channel, call)
            return
        if kind == "keep":
            self.owner, self.last_call = None, time.monotonic()
        elif kind == "stop":
            self.running = False
        wire.send(caller, self._status(serves_caller=peers.has_view(caller, self.view)))

    def _idle_answerer(self) -> Answerer | None:
        """The first, whose caches are the warmest."""
        idle = next((answerer for answerer in self.answerers if not answerer.busy), None)
        if idle is None and len(self.answerers) < MOST_ANSWERERS:
            self.answerers.append(idle := Answerer(self.tree.path))
        return idle

    def _hear(self, answerer: Answerer) -> None:
        try:
            question = wire.receive(answerer.channel)
            if question is None:
                answerer.busy, self.last_call = False, time.monotonic()
                return
            self.tree.catch_up()
            wire.send(answerer.channel, None if self.tree.to_sweep else self.candidates.of(Question(*question)))
        except OSError:
            self.answerers.remove(answerer)
            answerer.end()
            if answerer.process.returncode > 0:  # it can't start, as after an uninstall, and nor could another
                self.running = False

    def _status(self, serves_caller: bool) -> dict[str, Any]:
        tree = self.tree
        tree.catch_up()
        settling = tree.seconds_to_work() < 1
        return {
            "folder": tree.path,
            "state": "building" if not self.built else "updating" if settling else "ready",
            "files": tree.files,
            "indexed_files": tree.files - len(tree.unsigned),
            "index_bytes": tree.texts.bytes + tree.binaries.bytes,
            "watches": len(tree.watches.owners),
            "full": tree.full,
            "serves_caller": serves_caller,
        }


def _listen(folder: int, name: str) -> socket.socket | None:
    """None if the tree has a watcher. Sockets that killed watchers left behind are cleared away."""
    fcntl.flock(folder, fcntl.LOCK_EX)
    try:
        for each in os.listdir(folder):
            with socket.socket(socket.AF_UNIX) as probe:
                probe.setblocking(False)
                try:
                    probe.connect(wire.address(folder, each))
                except ConnectionRefusedError:
                    os.unlink(each, dir_fd=folder)
                except OSError:
                    continue
        if name in os.listdir(folder):
            return None
        listener = socket.socket(socket.AF_UNIX)
        listener.bind(wire.address(folder, name))
        listener.listen()
        return listener
    finally:
        fcntl.flock(folder, fcntl.LOCK_UN)


def _watches_of_others(folder: int, own: str) -> int:
    total = 0
    for name in os.listdir(folder):
        if name != own and (connection := client.dial(folder, name)):
            total += (client.ask(connection, ("status",)) or {}).get("watches", 0)
            connection.close()
    return total


def main(root: str, owned: bool) -> None:
    """An owned watcher ends when its stdin is closed. stderr says why it couldn't start, and is closed once it has."""
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(number, lambda *_: sys.exit())
    try:
        place = wire.socket_folder(os.environ)
        with contextlib.suppress(FileExistsError):
            os.mkdir(place, 0o700)
        folder = wire.open_private(place)
        name = wire.installation() + wire.tree_key(os.stat(root))
        # Half the user's watches are left to editors and the like.
        tree = Tree(root, watches.quota() // 2 - _watches_of_others(folder, name))
        listener = _listen(folder, name)
    except OSError as error:
        sys.exit(f"{error.filename or 'inotify'}: {error.strerror}")
    if listener is None:
        return
    try:
        os.dup2(1, 2)
        Watcher(tree, listener, 0 if owned else None).run()
    finally:
        with contextlib.suppress(OSError):
            os.unlink(name, dir_fd=folder)


if __name__ == "__main__":
    if os.fork() == 0:  # so that whoever started it has no child to wait for
        main(sys.argv[1], owned="--owned" in sys.argv[2:])
    os._exit(0)
