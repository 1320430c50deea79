"""Real watchers, and the same call made warm and cold."""

import contextlib
import os
import sys
import time
from pathlib import Path

import pytest

from rf.app.cli.process import environment
from rf.app.totality import respond
from rf.app.watcher import client, control
from rf.core.session import Host

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="a watcher needs inotify")


@contextlib.contextmanager
def watching(folder):
    """The watcher's process id."""
    pid = control.start(str(folder), os.environ)["pid"]
    try:
        yield pid
    finally:
        control.stop(str(folder), os.environ)
        wait_until(lambda: not processes_of(folder))


def status(folder):
    return control.ask(str(folder), os.environ)


def settle(folder):
    """Waits until all that changed has been signed again."""
    wait_until(lambda: status(folder)["state"] == "ready")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def processes_of(folder):
    """A folder's watcher, with its answerers and their workers."""
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            words = (entry / "cmdline").read_bytes().split(b"\0")
            if os.fsencode(folder) in words and any(word.startswith(b"rf.app.watcher.") for word in words):
                found.append(int(entry.name))
    return found


def warm(words, folder, json=True):
    """stdout, stderr and the exit code, or None if no watcher answers."""
    connection = client.find(words, str(folder), os.environ)
    if connection is None:
        return None
    with contextlib.closing(connection):
        return client.search(connection, words, str(folder), os.environ, json=json)


def cold(words, folder, json=True):
    return tuple(respond(words, Host(environment(folder), json=json)))
