"""Which file systems report every change, and where others are mounted."""

import os
import re
import select
import sys
from importlib.util import find_spec
from typing import NamedTuple

from rf.core.failure import Failure, quoted
from rf.core.installing import command_for_extra
from rf.files.disk import is_within

# On a network or FUSE file system, a file can change without this kernel's knowing.
LOCAL = frozenset("ext2 ext3 ext4 xfs btrfs bcachefs f2fs zfs jfs nilfs2 tmpfs ramfs rootfs overlay".split())
TABLE = "/proc/self/mountinfo"
COLD = "Search without it: the answers are the same."


class Mount(NamedTuple):
    id: int
    point: str
    type: str
    layers: tuple[str, ...]  # of an overlay, as they were given to mount

    @property
    def is_watchable(self) -> bool:
        """A write to an overlay's layer raises no event in the overlay. In a container, the layers are out of reach."""
        for layer in self.layers:
            # Where a relative path began isn't recorded. Container engines give such paths for the root.
            if os.path.isdir(layer) if os.path.isabs(layer) else self.point != "/":
                return False
        return self.type in LOCAL


def around(root: str) -> list[Mount]:
    """The mounts above, at and below a resolved folder."""
    with open(TABLE, "rb") as table:
        mounts = [read_mount(line) for line in table]
    return [mount for mount in mounts if is_within(root, mount.point) or is_within(mount.point, root)]


def read_mount(line: bytes) -> Mount:
    """One line of the table, as proc(5) describes it."""
    fields = line.rstrip(b"\n").split(b" ")
    kind, _source, options = fields[fields.index(b"-", 6) + 1 :][:3]
    folders = re.findall(rb"(?:^|,)(?:lowerdir\+?|upperdir)=([^,]*)", options) if kind == b"overlay" else []
    layers = tuple(_unescaped(layer) for each in folders for layer in each.split(b":") if layer)
    return Mount(int(fields[0]), _unescaped(fields[4]), os.fsdecode(kind), layers)


def _unescaped(point: bytes) -> str:
    return os.fsdecode(re.sub(rb"\\([0-7]{3})", lambda octal: bytes([int(octal[1], 8)]), point))


def mount_of(root: str) -> Mount | None:
    """The one that a resolved folder lies on."""
    above = [mount for mount in around(root) if is_within(root, mount.point)]
    return max(reversed(above), key=lambda mount: len(mount.point), default=None)


class Mounts:
    def __init__(self, root: str) -> None:
        self.root = root
        self.table = open(TABLE, "rb")
        self.changes = select.poll()
        self.changes.register(self.table, select.POLLPRI)
        self.mounts = around(root)

    def changed(self) -> bool:
        """Since the last time that this was asked."""
        if not self.changes.poll(0):
            return False
        before, self.mounts = self.mounts, around(self.root)
        return before != self.mounts

    def unwatchable(self) -> set[str]:
        return {mount.point for mount in self.mounts if not mount.is_watchable}


def check_watchable(root: str) -> None:
    """Fails unless this resolved folder can be watched."""
    if sys.platform != "linux":
        raise Failure("ENVIRONMENT", "rf watch needs Linux.", COLD)
    if not all(map(find_spec, ("numpy", "inotify_simple"))):
        remedy = f"Run: {command_for_extra('warm')}"
        raise Failure("ENVIRONMENT", "rf watch needs the extra [warm], which is not installed.", remedy)
    mount = mount_of(root)
    if mount is None or not mount.is_watchable:
        kind = mount.type if mount else "an unknown file system"
        raise Failure("ENVIRONMENT", f"{quoted(root)} is on {kind}, which may not report every change.", COLD)
