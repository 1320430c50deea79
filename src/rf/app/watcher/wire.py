"""Where watchers listen, and the messages on their sockets. Every call loads this, so it imports little."""

from __future__ import annotations

import marshal
import os
import sys

from rf.core import TOOL_VERSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _socket import socket
    from collections.abc import Mapping
    from typing import Any

LENGTH_BYTES = 8
BUSY = None  # the message that says "still at work"


def socket_folder(variables: Mapping[str, str]) -> str:
    runtime = variables.get("XDG_RUNTIME_DIR", "")
    return f"{runtime}/rf" if runtime.startswith("/") else f"/tmp/rf-{os.geteuid()}"


def open_private(folder: str) -> int:
    """Raises OSError unless the folder is this user's alone."""
    handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    status = os.fstat(handle)
    if status.st_uid != os.geteuid() or status.st_mode & 0o077:
        os.close(handle)
        raise PermissionError(13, "It belongs to another user, or others may enter it", folder)
    return handle


def address(folder: int, name: str) -> str:
    """Through the open folder, which can't be swapped, and whose path may be too long for a socket."""
    return f"/proc/self/fd/{folder}/{name}"


def installation() -> str:
    """Differs between versions and environments, and after a reinstall."""
    return f"{TOOL_VERSION}-{os.stat(sys.prefix).st_ino:x}-{os.stat(__file__).st_ctime_ns:x}"


def tree_key(tree: os.stat_result) -> str:
    """A socket's name is that of the installation, and then this."""
    return f"-{tree.st_dev:x}-{tree.st_ino:x}"


def send(connection: socket, message: Any) -> None:
    from _socket import MSG_NOSIGNAL

    data = marshal.dumps(message)
    connection.sendall(len(data).to_bytes(LENGTH_BYTES) + data, MSG_NOSIGNAL)


def receive(connection: socket) -> Any:
    """Raises OSError."""
    return marshal.loads(_exactly(connection, int.from_bytes(_exactly(connection, LENGTH_BYTES))))


def _exactly(connection: socket, size: int) -> bytearray:
    data = bytearray(size)
    rest = memoryview(data)
    while rest:
        count = connection.recv_into(rest)
        if not count:
            raise ConnectionResetError
        rest = rest[count:]
    return data


def peer(connection: socket) -> tuple[int, int]:
    """The process and the user at the other end."""
    from _socket import SO_PEERCRED, SOL_SOCKET

    pid, uid, _ = memoryview(connection.getsockopt(SOL_SOCKET, SO_PEERCRED, 12)).cast("I")
    return pid, uid
