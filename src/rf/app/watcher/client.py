"""Hands a call to the watcher of its folder. Whatever goes wrong, the caller is left to search cold."""

from __future__ import annotations

import os
import sys

from rf.app.registry import SEARCHES
from rf.app.watcher import wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _socket import socket
    from collections.abc import Iterator, Mapping, Sequence
    from typing import Any

    from rf.core.session import Host

    Answer = tuple[bytes, str, int]  # stdout, stderr and the exit code

GLANCE, PATIENCE = 0.05, 2.0  # seconds of silence: before a look at the watcher's state, and before it counts as hung
MOST_WORDS = 64  # that are tried as folders


def find(words: Sequence[str], cwd: str, variables: Mapping[str, str]) -> socket | None:
    """A connection to a watcher that may cover the call. The words aren't parsed: the watcher will do that."""
    if sys.platform != "linux" or variables.get("RF_WARM") == "0" or SEARCHES.keys().isdisjoint(words):
        return None
    if sys.getfilesystemencoding() != "utf-8":  # the watcher would take the words for other bytes
        return None
    return connect(_places(words, cwd), variables)


def _places(words: Sequence[str], cwd: str) -> Iterator[str]:
    for word in reversed(words[-MOST_WORDS:]):
        if word and os.path.isdir(path := os.path.join(cwd, word)):
            yield path
    yield cwd


def connect(
    places: Iterator[str], variables: Mapping[str, str], *, upwards: bool = True, any_version: bool = False
) -> socket | None:
    """To the nearest watcher of the first of these folders that has one."""
    try:
        folder = wire.open_private(wire.socket_folder(variables))
    except (OSError, ValueError):
        return None
    try:
        installed = "" if any_version else wire.installation()
        names = [name for name in os.listdir(folder) if name.startswith(installed)]
        for place in places if names else ():
            for status in _upwards(place) if upwards else [os.stat(place)]:
                for name in names:
                    if name.endswith(wire.tree_key(status)) and (connection := dial(folder, name)):
                        return connection
    except (OSError, ValueError):
        pass
    finally:
        os.close(folder)
    return None


def _upwards(folder: str) -> Iterator[os.stat_result]:
    status = os.stat(folder)
    while True:
        yield status
        folder += "/.."
        below, status = status, os.stat(folder)
        if os.path.samestat(below, status):
            return


def dial(folder: int, name: str) -> socket | None:
    import _socket  # the socket module takes longer to load than a warm search does to run

    connection = _socket.socket(_socket.AF_UNIX)
    try:
        connection.settimeout(PATIENCE)
        connection.connect(wire.address(folder, name))
        if wire.peer(connection)[1] == os.geteuid():
            return connection
    except OSError:
        pass
    connection.close()
    return None


def ask(connection: socket, message: Any) -> Any:
    """The reply, or None if the watcher declines, dies, hangs or is stopped."""
    try:
        wire.send(connection, message)
        while _speaks(connection):
            if (reply := wire.receive(connection)) is not wire.BUSY:
                return reply
    except OSError:
        pass
    return None


def _speaks(connection: socket) -> bool:
    from _socket import MSG_PEEK

    for seconds in (GLANCE, PATIENCE):
        connection.settimeout(seconds)
        try:
            connection.recv(1, MSG_PEEK)
        except TimeoutError:
            if _is_stopped(wire.peer(connection)[0]):
                return False
        else:
            connection.settimeout(PATIENCE)
            return True
    return False


def _is_stopped(pid: int) -> bool:
    try:
        with open(f"/proc/{pid}/stat", "rb") as status:
            return status.read().rpartition(b") ")[2].startswith((b"T", b"t"))
    except OSError:
        return False


def search(
    connection: socket,
    words: Sequence[str],
    folder: str,
    variables: Mapping[str, str],
    *,
    json: bool = False,
    terminal: bool = False,
    stdout_file: tuple[int, int] | None = None,
) -> Answer | None:
    streams = {"json": json, "terminal": terminal, "stdout_file": stdout_file}
    home = os.path.expanduser("~")
    answer: Answer | None = ask(connection, ("search", list(words), folder, home, dict(variables), streams))
    return answer


def for_process(words: list[str]) -> Answer | None:
    """For the call that this process was started with."""
    connection = find(words, ".", os.environ)
    if connection is None:
        return None
    from rf.app.cli import stdio

    try:
        if stdio.stdin_waiting():
            return None
        return search(
            connection, words, os.getcwd(), os.environ, terminal=os.isatty(1), stdout_file=stdio.stdout_file()
        )
    except OSError:
        return None
    finally:
        connection.close()


def for_host(words: Sequence[str], host: Host) -> Answer | None:
    """For `rf.call`, whose words may be anything."""
    folder, variables = host.environment.folder, host.environment.variables
    if not folder or not isinstance(words, list | tuple) or any(type(word) is not str for word in words):
        return None
    connection = find(words, folder, variables)
    if connection is None:
        return None
    try:
        return search(connection, words, folder, variables, json=True)
    finally:
        connection.close()
