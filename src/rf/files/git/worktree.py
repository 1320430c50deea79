"""The working tree as git would commit it. `git status` won't do: it runs the clean filters that the config names."""

import contextlib
import hashlib
import os
import re
import stat
import time
from functools import cache

from rf.core.limits import MIB
from rf.core.progress import TimeUp
from rf.files.disk import is_within, open_file
from rf.files.git.locate import Location, leaves
from rf.files.git.versions import LINK, SUBMODULE, Entry, Indexed, Listing, Versions

HELD_BYTES = 32 * MIB  # a larger file is hashed as it stands, and only if it may be unchanged
CONVERSIONS = ("text", "eol", "ident", "working-tree-encoding", "filter")


class WorkTree:
    def __init__(self, versions: Versions, root: str | None) -> None:
        """Nothing outside `root` is looked at."""
        self.versions = versions
        self.root = root
        self._is_reached = cache(lambda folder: os.path.realpath(folder) == folder)  # and not through a link

    def listing(self, with_ignored: bool = False) -> Listing:
        """With the untracked files."""
        versions, listing = self.versions, Listing()
        index = {each.path: each for each in versions.index()}
        index_time, trusts_modes = versions.index_time(), versions.switch("core.filemode", True)
        doubtful: dict[str, os.stat_result] = {}
        for path in [*index, *(each.rstrip("/") for each in versions.untracked(with_ignored))]:
            known, status = index.get(path), self._status(path)
            if known and (known.is_trusted or (status and _is_untouched(known, status, index_time))):
                listing[path] = known.entry
            elif status and not stat.S_ISDIR(status.st_mode):
                doubtful[path] = status
            elif status and (not known or known.entry.mode == SUBMODULE):
                listing[path] = self._submodule(path, known.entry if known else Entry(SUBMODULE, ""))
        attributes = versions.attributes(list(doubtful), CONVERSIONS)
        default = {"text": "auto"} if doubtful and versions.switch("core.autocrlf", False) else {}
        for path, status in doubtful.items():
            if time.monotonic() > versions.deadline:
                raise TimeUp
            known, conversions = index.get(path), default | attributes[path]
            entry = Entry(_mode(known, status, trusts_modes), self._id(path, known, status, conversions), on_disk=True)
            if known and known.entry.state:
                entry = entry._replace(state="conflict")
            elif known and known.entry.id == entry.id and not known.is_only_announced:
                entry = entry._replace(on_disk=False)
            elif conversions.get("filter", "unset") != "unset":
                entry = entry._replace(state="filtered")
            listing[path] = entry
        return listing

    def _status(self, path: str) -> os.stat_result | None:
        """None unless a file, a link or a folder is there."""
        place = os.path.normpath(os.path.join(self.versions.top, path))
        if (self.root and not is_within(place, self.root)) or not self._is_reached(os.path.dirname(place)):
            return None
        try:
            status = os.lstat(place)
        except PermissionError:  # it is taken for a changed file, which then proves unreadable
            return os.stat_result((stat.S_IFREG, *[0] * 9))
        except OSError:
            return None
        return status if stat.S_IFMT(status.st_mode) in (stat.S_IFREG, stat.S_IFLNK, stat.S_IFDIR) else None

    def _id(self, path: str, known: Indexed | None, status: os.stat_result, conversions: dict[str, str]) -> str:
        """For a file that isn't read, one that changes with the file."""
        place, digest = (
            os.path.join(self.versions.top, path),
            "sha1" if len(self.versions.empty_tree) == 40 else "sha256",
        )
        with contextlib.suppress(OSError):
            if status.st_size <= HELD_BYTES:
                data = content_of(place)
                id = _blob_id(digest, data)
                is_as_stored = stat.S_ISLNK(status.st_mode) or (known is not None and known.entry.id == id)
                return id if is_as_stored or not conversions else _blob_id(digest, _converted(data, conversions))
            if known and _has_its_size(known, status):
                return self.versions.ids_on_disk([path])[path]
        return f"{path} {status.st_size} {status.st_mtime_ns}"

    def _submodule(self, path: str, indexed: Entry) -> Entry:
        """One that isn't checked out is as the index has it."""
        outer, top = self.versions, os.path.join(self.versions.top, path)
        is_there = os.path.lexists(os.path.join(top, ".git"))
        if not is_there or (self.root and leaves(Location(top), self.root, outer.environment)):
            return indexed
        inner = Versions(top, outer.environment, outer.deadline)
        head = inner.id_of("HEAD")
        if head is None or not indexed.id:
            return indexed._replace(id=head or indexed.id)
        old, new = inner.tree(head), WorkTree(inner, self.root).listing()
        is_clean = len(old) == len(new) and all(entry.is_same_as(old.get(path)) for path, entry in new.items())
        return Entry(SUBMODULE, head, state=indexed.state or ("" if is_clean else "dirty"))


def content_of(place: str, most: int = -1) -> bytes:
    """That of a link is where it leads. Raises OSError."""
    if os.path.islink(place):
        return os.fsencode(os.readlink(place))
    with open_file(place) as file:
        return file.read(most)


def _is_untouched(known: Indexed, status: os.stat_result, index_time: int) -> bool:
    """A file that is as new as the index may have been written again within the same tick of the clock."""
    if known.entry.state or known.entry.mode == SUBMODULE or not _has_its_size(known, status):
        return False
    changed, modified = divmod(status.st_ctime_ns or 0, 10**9), divmod(status.st_mtime_ns or 0, 10**9)
    times = "  ctime: {}:{}\n  mtime: {}:{}\n".format(*changed, *modified)
    return known.cached.startswith(times) and status.st_mtime_ns < index_time


def _has_its_size(known: Indexed, status: os.stat_result) -> bool:
    return f"  size: {status.st_size % 2**32}\t" in known.cached


def _mode(known: Indexed | None, status: os.stat_result, trusts_modes: bool) -> str:
    if stat.S_ISLNK(status.st_mode):
        return LINK
    if not trusts_modes:
        return known.entry.mode if known and known.entry.mode != SUBMODULE else "100644"
    return "100755" if status.st_mode & stat.S_IXUSR else "100644"


def _blob_id(digest: str, data: bytes) -> str:
    return hashlib.new(digest, b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest()


def _converted(data: bytes, attributes: dict[str, str]) -> bytes:
    """What git would store, but for a filter."""
    if encoding := attributes.get("working-tree-encoding"):
        with contextlib.suppress(LookupError, UnicodeError):
            data = data.decode(encoding.removesuffix("-BOM")).removeprefix("\ufeff").encode()
    if attributes.get("text", "set" if "eol" in attributes else "unset") != "unset" and 0 not in data:
        data = data.replace(b"\r\n", b"\n")
    return re.sub(rb"\$Id:[^$\n]*\$", b"$Id$", data) if attributes.get("ident") == "set" else data
