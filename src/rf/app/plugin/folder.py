"""Putting files in a folder that may already hold some."""

import contextlib
import os
import stat
from functools import partial
from typing import Literal

from rf.core.failure import Failure, quoted
from rf.files.disk import is_within

Action = Literal["create", "overwrite", "keep"]
ELSEWHERE = "Move it away, or name another folder."
USUAL_MODE = 0o666  # less the umask


def plan(folder: str, files: dict[str, bytes]) -> dict[str, Action]:
    """What each file needs. Fails, having written nothing, where something is in the way that --force can't lift."""
    return {name: _action(folder, os.path.join(folder, name), content) for name, content in files.items()}


def _action(folder: str, path: str, content: bytes) -> Action:
    parent = os.path.dirname(path)
    if not is_within(os.path.realpath(parent), os.path.realpath(folder)):
        message = f"A link leads {quoted(parent)} out of the plugin's folder, where no client would load it."
        raise Failure("INVALID_INPUT", message, ELSEWHERE)
    while not os.path.lexists(parent) and parent != os.path.dirname(parent):
        parent = os.path.dirname(parent)
    if not os.path.isdir(parent or "."):
        raise Failure("INVALID_INPUT", f"{quoted(parent)} is no folder.", ELSEWHERE)
    try:
        status = os.lstat(path)
    except FileNotFoundError:
        action: Action = "create"
    else:
        if stat.S_ISDIR(status.st_mode):
            raise Failure("INVALID_INPUT", f"{quoted(path)} is a folder, where the plugin has a file.", ELSEWHERE)
        if stat.S_ISREG(status.st_mode) and _holds(path, content):
            return "keep"
        action = "overwrite"
    if not os.access(parent or ".", os.W_OK | os.X_OK):
        raise Failure("ENVIRONMENT", f"Can't write in {quoted(parent or '.')}.", "Check its permissions.")
    return action


def _holds(path: str, content: bytes) -> bool:
    with open(path, "rb") as file:
        return file.read(len(content) + 1) == content


def write(folder: str, files: dict[str, bytes], new_mode: int = USUAL_MODE) -> None:
    """No file is replaced until all are on disk, so a full disk leaves the old plugin whole. A link is replaced too."""
    drafts: dict[str, str] = {}
    path = folder
    try:
        for name, content in files.items():
            path = os.path.join(folder, name)
            os.makedirs(os.path.dirname(path), exist_ok=True)
            drafts[path] = f"{path}.{os.urandom(6).hex()}.tmp"
            with open(drafts[path], "xb", opener=partial(os.open, mode=new_mode)) as file:
                _copy_rights(path, drafts[path])
                file.write(content)
        for path, draft in drafts.items():
            os.replace(draft, path)
    except OSError as error:
        message = f"Can't write {quoted(path)}: {error.strerror}."
        raise Failure("ENVIRONMENT", message, "Check the folder's permissions and its disk.") from None
    finally:
        for draft in drafts.values():
            with contextlib.suppress(OSError):
                os.unlink(draft)


def _copy_rights(path: str, draft: str) -> None:
    if not os.path.isfile(path) or os.path.islink(path):
        return
    status = os.stat(path)
    if hasattr(os, "chown"):
        with contextlib.suppress(OSError):  # only root may give a file away
            os.chown(draft, status.st_uid, status.st_gid)
    os.chmod(draft, stat.S_IMODE(status.st_mode))
