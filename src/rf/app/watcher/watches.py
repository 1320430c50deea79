"""inotify watches, within a budget, and who is waiting on each."""

import contextlib
import errno
from collections.abc import Iterator
from typing import Generic, TypeVar

from inotify_simple import INotify, flags

T = TypeVar("T")

ENTRIES = flags.CREATE | flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO
FOLDER = int(ENTRIES | flags.ATTRIB | flags.MOVE_SELF | flags.ONLYDIR | flags.DONT_FOLLOW)
# A watch on its folder would miss a write through a hard link. CLOSE_WRITE also tells when a mapping ends.
FILE = int(flags.MODIFY | flags.ATTRIB | flags.CLOSE_WRITE)
RENAMED, OVERFLOW = int(ENTRIES), int(flags.Q_OVERFLOW)
GONE = int(flags.IGNORED | flags.UNMOUNT | flags.MOVE_SELF)


def quota() -> int:
    """How many watches this user may have, over all programs."""
    with open("/proc/sys/fs/inotify/max_user_watches") as setting:
        limit = int(setting.read())
    with contextlib.suppress(OSError), open("/proc/sys/user/max_inotify_watches") as setting:
        limit = min(limit, int(setting.read()))
    return limit


class Watches(Generic[T]):
    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.inotify = INotify()
        self.owners: dict[int, tuple[T, ...]] = {}  # several, where hard links lead to one file

    @property
    def full(self) -> bool:
        return len(self.owners) >= self.budget

    def add(self, owner: T, path: str, mask: int) -> int:
        """Raises OSError."""
        try:
            watch: int = self.inotify.add_watch(path, mask)
        except OSError as error:
            if error.errno == errno.ENOSPC:  # other programs have the rest
                self.budget = len(self.owners)
            raise
        self.owners[watch] = (*self.owners.get(watch, ()), owner)
        return watch

    def remove(self, owner: T, watch: int) -> None:
        """Undoes one `add`."""
        owners = self.owners.pop(watch)
        at = owners.index(owner)
        if others := owners[:at] + owners[at + 1 :]:
            self.owners[watch] = others
        else:
            with contextlib.suppress(OSError):  # it went with its file
                self.inotify.rm_watch(watch)

    def events(self) -> Iterator[tuple[T | None, int, str]]:
        """All that has happened until now, since the kernel queues an event before the call that caused it returns."""
        for watch, mask, _, name in self.inotify.read(timeout=0):
            if mask & OVERFLOW:
                yield None, mask, ""
            for owner in self.owners.get(watch, ()):
                yield owner, mask, name
