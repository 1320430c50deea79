"""Opening files without ever blocking, at any depth."""

import contextlib
import errno
import os
import stat
import sys
from io import BufferedReader
from unicodedata import normalize

# A file can become a FIFO between the listing and the opening.
READ = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
HAS_FOLDER_HANDLES = os.open in os.supports_dir_fd
SAFE_PATH_CHARS = 250  # at four bytes each, within the shortest PATH_MAX


def open_path(path: str) -> int:
    """Opens a file or folder, in steps if its path is too long for the system."""
    try:
        return os.open(path, READ)
    except OSError as error:
        if error.errno != errno.ENAMETOOLONG or not HAS_FOLDER_HANDLES:
            raise
    handle = os.open(".", READ)
    while path:
        cut = path.rfind("/", 0, SAFE_PATH_CHARS) + 1 or path.find("/") + 1 or len(path)
        try:
            inner = os.open(path[:cut], READ, dir_fd=handle)
        finally:
            os.close(handle)
        handle, path = inner, path[cut:]
    return handle


def open_file(path: str) -> BufferedReader:
    handle = open_path(path)
    if not stat.S_ISREG(os.fstat(handle).st_mode):
        os.close(handle)
        raise OSError(errno.EINVAL, "Not a regular file")
    return open(handle, "rb")


def is_junction(entry: os.DirEntry[str]) -> bool:
    """To rg, a junction on Windows is a link."""
    if sys.platform == "win32":
        return entry.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
    return False


def is_marked_hidden(base: str, path: str) -> bool:
    """On Windows, rg also skips what has the hidden attribute."""
    if sys.platform == "win32":
        with contextlib.suppress(OSError):
            return bool(os.lstat(os.path.join(base, path)).st_file_attributes & stat.FILE_ATTRIBUTE_HIDDEN)
    return False


def identity_of(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino


def read_small(path: str) -> bytes:
    """A settings file's bytes. One that is missing, unreadable or not a file counts as empty, as it does for rg."""
    try:
        with open_file(path) as file:
            return file.read()
    except (OSError, ValueError):
        return b""


def resolved_but_name(path: str) -> str:
    """With its folders resolved. If the last name is a link, it stays."""
    folder, name = os.path.split(path)
    return os.path.join(os.path.realpath(folder), name)


def as_listed(folder: str, path: str) -> str:
    """A path that exists below the folder, with each name as its folder lists it.

    A disk that ignores letter case or accent form opens it by other spellings too, which ignore rules don't match.
    """
    names: list[str] = []
    for name in path.split("/"):
        try:
            listed = os.listdir(os.path.join(folder, *names))
        except OSError:
            listed = []
        if name not in listed:
            folded = normalize("NFD", name).casefold()
            name = next((each for each in listed if normalize("NFD", each).casefold() == folded), name)
        names.append(name)
    return "/".join(names)


def resolved_operand(path: str) -> str:
    """Where a PATH really is. A link to a file is a file of its own name, as it is to rg."""
    return os.path.realpath(path) if os.path.isdir(path) else resolved_but_name(path)


def is_within(path: str, folder: str) -> bool:
    """For two resolved paths."""
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)
