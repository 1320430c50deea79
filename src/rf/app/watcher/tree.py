"""The watched tree in memory. What isn't known to be as it was signed is a candidate, or is walked afresh."""

import heapq
import os
import stat
import time
from itertools import count

from rf.app.watcher import signing, watches
from rf.app.watcher.signatures import Index, Slot
from rf.app.watcher.watches import Watches
from rf.core.limits import BULKY_BYTES, INDEX_BYTES, VCS_FOLDERS
from rf.files.disk import READ
from rf.files.mounts import Mounts
from rf.files.walk.walker import NOTABLE

# A file that changed is signed again after this long, so that one that is being written isn't read over and over.
SETTLE_SECONDS, SETTLE_BYTES_A_SECOND = 0.1, 1_000_000
MAPPED_SECONDS = 3600  # for so long after it changed, a binary may be one that is being written through mmap
MOST_DEPTH = 100  # a deeper tree would be too nested to send
RACY_SECONDS = 2  # a file this new could change again without its times showing it


class TreeGone(Exception):
    """The watched folder was removed, moved or covered."""


class File:
    __slots__ = ("ascii_only", "due", "folder", "name", "size", "slot", "stamp", "watch")

    def __init__(self, folder: "Folder", name: str) -> None:
        self.folder = folder
        self.name = name
        self.watch = 0
        self.slot: Slot | None = None
        self.ascii_only = False
        self.size = 0
        self.due = 0.0  # when it is to be signed again
        self.stamp: int | None = None  # of the file as it was signed, where that can be trusted


class Folder:
    __slots__ = ("files", "folders", "links", "listed", "name", "notable", "parent", "path", "watch")

    def __init__(self, parent: "Folder | None", name: str) -> None:
        self.parent = parent
        self.name = name
        self.path: str = f"{parent.path}{name}/" if parent else name.rstrip("/") + "/"
        self.watch = 0
        self.listed = False
        self.files: dict[str, File] = {}
        self.folders: dict[str, Folder] = {}
        self.links: dict[str, str] = {}  # with their targets
        self.notable: tuple[str, ...] = ()  # the entries that the walk looks for

    @property
    def is_empty(self) -> bool:
        return not (self.files or self.folders or self.links)


def _open_itself(path: str, flags: int) -> int:
    return os.open(path, flags | READ | os.O_NOFOLLOW)


def _stamp(status: os.stat_result) -> int:
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino))


class Tree:
    def __init__(self, path: str, budget: int) -> None:
        self.path = path
        self.identity = os.stat(path)
        self.watches: Watches[File | Folder] = Watches(budget)
        self.mounts = Mounts(path)
        self.unwatchable = self.mounts.unwatchable()
        self.texts: Index[File] = Index()
        self.binaries: Index[File] = Index()  # and the texts in code pages
        self.files = 0
        self.unsigned: set[File] = set()
        self.large: set[File] = set()  # signed files that a search's limit may make it report
        self.walked: set[Folder] = set()  # those that every search lists itself: unlisted or empty
        self.with_links: set[Folder] = set()
        self.marked: set[Folder] = set()  # those with a repository of their own
        self.shape = 0  # goes up when a folder or a link comes or goes
        self.to_list: list[Folder] = []
        self.to_sign: list[File] = []
        self.to_sweep: list[Folder] = []
        self.later: list[tuple[float, int, File]] = []
        self.serial = count()
        self.root = self._add_folder(None, path)

    @property
    def full(self) -> bool:
        return self.watches.full or self.texts.bytes + self.binaries.bytes >= INDEX_BYTES

    def seconds_to_work(self) -> float:
        """How long until `work` has something to do."""
        if self.to_sweep or (not self.full and (self.to_sign or self.to_list)):
            return 0
        return max(0, self.later[0][0] - time.monotonic()) if self.later else float("inf")

    def work(self) -> None:
        """One small step. A folder's files come before further folders, so that a full index wastes no listing."""
        if self.to_sweep:
            self._sweep(self.to_sweep.pop())
        elif self.later and self.later[0][0] <= time.monotonic():
            due, _, file = heapq.heappop(self.later)
            if due == file.due:
                self.to_sign.append(file)
        elif self.to_sign and not self.full:
            self._sign(self.to_sign.pop())
        elif self.to_list and not self.full:
            self._list(self.to_list.pop())

    def catch_up(self) -> None:
        """Takes in every change that was made before now. Raises TreeGone."""
        renamed: set[tuple[Folder, str]] = set()
        overflowed = False
        for owner, mask, name in self.watches.events():
            if owner is None:
                overflowed = True
            elif isinstance(owner, File):
                self._changed(owner)
            elif mask & watches.RENAMED:
                renamed.add((owner, name))
            elif mask & watches.GONE and owner is self.root:
                raise TreeGone
            elif not name and not os.access(owner.path, os.R_OK | os.X_OK):
                self._forget(owner)
            elif name in owner.folders and not owner.folders[name].listed:  # it may have become readable
                self.to_list.append(owner.folders[name])
            elif name in owner.files and not owner.files[name].watch:
                self.to_sign.append(owner.files[name])
        for folder, name in renamed:
            if folder.listed:
                self._look_again(folder, name)
        self._check_root()
        if overflowed:
            self.to_sweep = [self.root]

    def _check_root(self) -> None:
        try:
            if not os.path.samestat(os.stat(self.path), self.identity):
                raise TreeGone
        except OSError:
            raise TreeGone from None
        if self.mounts.changed():
            self.unwatchable = self.mounts.unwatchable()
            self._forget(self.root)
        if not self.root.listed and not self.to_list and os.access(self.path, os.R_OK | os.X_OK):
            self.to_list.append(self.root)

    def _look_again(self, folder: Folder, name: str) -> None:
        """Whatever had this name is forgotten, even if it seems to be there still: it may have been away."""
        self._remove(folder, name)
        try:
            status = os.lstat(folder.path + name)
            self._add(folder, name, stat.S_IFMT(status.st_mode))
        except FileNotFoundError:
            pass
        except OSError:
            self._forget(folder)
            return
        if name in folder.files:
            self._sign_later(folder.files[name], SETTLE_SECONDS)
        self._classify(folder)

    def _add(self, folder: Folder, name: str, kind: int) -> None:
        if kind == stat.S_IFREG:
            folder.files[name] = file = File(folder, name)
            self.unsigned.add(file)
            self.files += 1
        elif kind == stat.S_IFDIR:
            folder.folders[name] = self._add_folder(folder, name)
        elif kind == stat.S_IFLNK:
            folder.links[name] = os.readlink(folder.path + name)
            self.shape += 1
        if name in NOTABLE:
            folder.notable += (name,)

    def _add_folder(self, parent: Folder | None, name: str) -> Folder:
        folder = Folder(parent, name)
        self.walked.add(folder)
        self.to_list.append(folder)
        self.shape += 1
        return folder

    def _remove(self, folder: Folder, name: str) -> None:
        if name in folder.files:
            self._drop(folder.files.pop(name))
        elif name in folder.folders:
            inner = folder.folders.pop(name)
            self._forget(inner)
            self.walked.discard(inner)
        elif folder.links.pop(name, None):
            self.shape += 1
        if name in folder.notable:
            folder.notable = tuple(each for each in folder.notable if each != name)

    def _drop(self, file: File) -> None:
        self._unsign(file)
        self._unwatch(file)
        self.unsigned.discard(file)
        self.files -= 1

    def _forget(self, top: Folder) -> None:
        """Makes it a folder that hasn't been listed."""
        pending = [top]
        while pending:
            folder = pending.pop()
            self._unwatch(folder)
            for file in folder.files.values():
                self._drop(file)
            pending += folder.folders.values()
            folder.files, folder.folders, folder.links, folder.notable, folder.listed = {}, {}, {}, (), False
            for group in (self.walked, self.with_links, self.marked):
                group.discard(folder)
        self.walked.add(top)
        self.to_list.append(top)
        self.shape += 1

    def _classify(self, folder: Folder) -> None:
        has_repository = any(name in folder.folders or name in folder.notable for name in VCS_FOLDERS)
        for group, belongs in (
            (self.walked, folder.is_empty),
            (self.with_links, folder.links),
            (self.marked, has_repository),
        ):
            if belongs:
                group.add(folder)
            else:
                group.discard(folder)

    def _entries(self, folder: Folder) -> dict[str, int]:
        """Each name with its kind. Raises OSError."""
        if not os.access(folder.path, os.X_OK):
            raise PermissionError
        with os.scandir(folder.path) as entries:
            return {
                entry.name: stat.S_IFREG
                if entry.is_file(follow_symlinks=False)
                else stat.S_IFMT(entry.stat(follow_symlinks=False).st_mode)
                for entry in entries
            }

    def _list(self, folder: Folder) -> None:
        if folder.listed or folder not in self.walked or folder.path[:-1] in self.unwatchable:
            return
        if folder.parent and (folder.name in VCS_FOLDERS or folder.path.count("/") > MOST_DEPTH):
            return
        try:
            # Watched first, so that nothing can come between the listing and the watch.
            folder.watch = self.watches.add(folder, folder.path[:-1] or "/", watches.FOLDER)
            for name, kind in self._entries(folder).items():
                self._add(folder, name, kind)
        except OSError as error:
            self._forget(folder)
            if not (isinstance(error, FileNotFoundError) and os.path.isdir(folder.path)):  # else an entry just went
                self.to_list.pop()
            return
        folder.listed = True
        self.shape += 1
        self.to_sign += folder.files.values()
        self._classify(folder)

    def _sweep(self, folder: Folder) -> None:
        """After events were lost: compares a folder with the disk."""
        if not folder.listed:
            self.to_list.append(folder)
            return
        try:
            # The same folder has the same watch, whereas a new one may have been given the old inode number.
            watch, folder.watch = folder.watch, self.watches.add(folder, folder.path[:-1] or "/", watches.FOLDER)
            self.watches.remove(folder, watch)
            if watch != folder.watch:
                raise FileNotFoundError
            entries = self._entries(folder)
        except OSError:
            self._forget(folder)
            return
        for name in {*entries, *folder.files, *folder.folders, *folder.links, *folder.notable}:
            kind = entries.get(name)
            if kind == stat.S_IFDIR and name in folder.folders:
                self.to_sweep.append(folder.folders[name])
            elif folder.listed and not (kind == stat.S_IFREG and self._is_unchanged(folder.files.get(name))):
                self._look_again(folder, name)

    def _is_unchanged(self, file: File | None) -> bool:
        try:
            return file is not None and file.stamp == _stamp(os.lstat(file.folder.path + file.name))
        except OSError:
            return False

    def _changed(self, file: File) -> None:
        """The watch goes too, so that a file that is being written raises one event and not thousands."""
        if file.watch:
            self._unsign(file)
            self._unwatch(file)
            self._sign_later(file, SETTLE_SECONDS + min(file.size, signing.MOST_BYTES) / SETTLE_BYTES_A_SECOND)

    def _sign_later(self, file: File, seconds: float) -> None:
        file.due = time.monotonic() + seconds
        heapq.heappush(self.later, (file.due, next(self.serial), file))

    def _unwatch(self, owner: File | Folder) -> None:
        if owner.watch:
            self.watches.remove(owner, owner.watch)
            owner.watch = 0

    def _unsign(self, file: File) -> None:
        if file.slot:
            (self.binaries if file.ascii_only else self.texts).remove(file.slot)
            self.large.discard(file)
            self.unsigned.add(file)
        file.slot = file.stamp = None

    def _sign(self, file: File) -> None:
        path = file.folder.path + file.name
        if file not in self.unsigned or path in self.unwatchable:
            return
        self._unwatch(file)
        try:
            with open(path, "rb", buffering=0, opener=_open_itself) as content:
                # Watched before it is read, and by its handle, so that the watch is on the very file that is read.
                file.watch = self.watches.add(file, f"/proc/self/fd/{content.fileno()}", watches.FILE)
                status = os.fstat(content.fileno())
                file.size = status.st_size
                if not stat.S_ISREG(status.st_mode) or not signing.may_sign(file.name, status.st_size):
                    return
                data = content.readall()
                folded = signing.folded(data)
        except OSError:
            return
        if folded is None:
            return
        is_binary = folded.ascii_only and 0 in data
        if is_binary and (wait := status.st_mtime + MAPPED_SECONDS - time.time()) > 0:
            self._sign_later(file, wait)
            return
        file.slot = (self.binaries if folded.ascii_only else self.texts).add(file, folded.text)
        file.ascii_only = folded.ascii_only
        file.stamp = _stamp(status) if status.st_ctime + RACY_SECONDS < time.time() else None
        self.unsigned.remove(file)
        if status.st_size > BULKY_BYTES:
            self.large.add(file)
