"""One writer at a time, through the suite's lock folder, `REPORT.lock`.

A writer puts a file in the folder, and holds the lock if no other is there. That file is also its draft of the
report, so one rename both publishes and unlocks. A writer that stalled until its file was swept away can't rename it,
and so can't undo what was recorded meanwhile.
"""

import contextlib
import os
import random
import re
import time
import uuid
from collections.abc import Callable
from typing import BinaryIO

from rf.core.failure import Failure, quoted

STALE_SECONDS = 10
WAIT_SECONDS = 15
PAUSE_SECONDS = (0.025, 0.075)
OWNER = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def replace(path: str, content: Callable[[], bytes]) -> None:
    """Replaces the file with what `content` gives under the lock. It is called again if the lock was lost."""
    lock, deadline = f"{path}.lock", time.monotonic() + WAIT_SECONDS
    while not (_is_free(lock) and _attempt(path, lock, content)):
        if time.monotonic() > deadline:
            raise Failure("ENVIRONMENT", f"Other writers kept {quoted(lock)} for {WAIT_SECONDS} s.", "Send it again.")
        time.sleep(random.uniform(*PAUSE_SECONDS))


def _is_free(lock: str) -> bool:
    """Sweeps away what dead writers left."""
    try:
        owners = os.listdir(lock)
    except FileNotFoundError:
        if os.path.islink(lock):
            raise _in_the_way(lock) from None
        return True
    except NotADirectoryError:
        raise _in_the_way(lock) from None
    if not all(map(OWNER.fullmatch, owners)):
        raise _in_the_way(lock)
    for owner in (os.path.join(lock, name) for name in owners):
        with contextlib.suppress(FileNotFoundError):
            if abs(time.time() - os.lstat(owner).st_mtime) > STALE_SECONDS:  # the clock may have been set back
                os.unlink(owner)
    return not owners


def _in_the_way(lock: str) -> Failure:
    return Failure(
        "ENVIRONMENT", f"{quoted(lock)} is there, and is no report's lock.", "Move it, or name another report."
    )


def _attempt(path: str, lock: str, content: Callable[[], bytes]) -> bool:
    name = str(uuid.uuid4())
    draft = os.path.join(lock, name)
    try:
        with contextlib.suppress(FileExistsError):
            os.mkdir(lock)
        with contextlib.suppress(FileNotFoundError):  # another writer removed the empty folder, or swept the draft
            with _create(draft) as file:
                if os.listdir(lock) != [name]:
                    return False
                file.write(content())
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, path)
            return True
        return False
    finally:
        with contextlib.suppress(OSError):
            os.unlink(draft)
        with contextlib.suppress(OSError):
            os.rmdir(lock)  # which fails, as it should, once another writer is in it


def _create(path: str) -> BinaryIO:
    """For the user alone, as evidence holds paths and settings."""
    return open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600))
