"""Whom a watcher may serve: only a process that could read the same files itself."""

import os
from socket import socket

from rf.app.watcher import wire

# A sandbox shows in the last three.
RIGHTS = (b"Uid:", b"Gid:", b"Groups:", b"CapEff:", b"NoNewPrivs:", b"Seccomp:", b"Seccomp_filters:")


def view_of(pid: int) -> list[object]:
    """All that decides which files a process sees, and may read. Raises OSError."""
    with open(f"/proc/{pid}/status", "rb") as status:
        view: list[object] = [line for line in status.read().split(b"\n") if line.startswith(RIGHTS)]
    for name in ("ns/mnt", "ns/user", "root"):
        found = os.stat(f"/proc/{pid}/{name}")
        view.append((found.st_dev, found.st_ino))
    try:
        with open(f"/proc/{pid}/attr/current", "rb") as label:  # of SELinux or AppArmor
            view.append(label.read())
    except OSError:
        pass
    return view


def is_own_user(connection: socket) -> bool:
    return wire.peer(connection)[1] == os.geteuid()


def has_view(connection: socket, view: list[object]) -> bool:
    try:
        return view_of(wire.peer(connection)[0]) == view
    except OSError:
        return False
