"""Checks the paths that a call names."""

import os
import stat

from rf.cli import corrections as slips
from rf.model.call import Call
from rf.model.failure import Failure, quoted
from rf.system.disk import is_within, open_path


def fence() -> str | None:
    root = os.environ.get("RF_ROOT")
    return os.path.realpath(root) if root else None


def check_fence(path: str) -> None:
    root = fence()
    if root and not is_within(os.path.realpath(path), root):
        raise Failure("INVALID_INPUT", f"{quoted(path)} is outside the root, {root}.", "Name a path inside the root.")


def not_found(call: Call, path: str) -> Failure:
    at = max((index for index, arg in enumerate(call.args) if arg == path), default=None)
    near = slips.nearest_path(path) if at is not None and not fence() else None
    remedy = "Paths are relative to the current folder."
    correction = call.command(args=[*call.args[:at], near, *call.args[at + 1 :]]) if near and at is not None else None
    if any(char in path for char in "*?{") and at and any(flag.name == "glob" for flag in call.verb.flags):
        remedy, correction = (
            "Give a glob with -g.",
            call.command(args=call.args[:at] + call.args[at + 1 :], add=("-g", path)),
        )
    elif not near and at == 1 and "/" not in path and call.verb.name == "content":
        remedy += " Quote a pattern that has spaces."
    return Failure("PATH_NOT_FOUND", f"{quoted(path)} doesn't exist.", remedy, correction)


def check_path(call: Call, path: str) -> int:
    """Fails unless a named path can be searched. Returns its mode."""
    if path == "-":
        raise Failure("INVALID_INPUT", "rf never reads stdin.", "Save the text to a file and name that, or use rg.")
    check_fence(path)
    try:
        mode = os.stat(path).st_mode
        if stat.S_ISDIR(mode):
            os.scandir(os.path.join(path, ".")).close()
        elif stat.S_ISREG(mode):
            os.close(open_path(path))
    except PermissionError as error:
        raise Failure(
            "ENVIRONMENT", f"Can't read {quoted(path)}: {error.strerror}.", "Check its permissions."
        ) from None
    except OSError:
        raise not_found(call, path) from None
    return mode
