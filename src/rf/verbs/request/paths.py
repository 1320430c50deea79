"""Checks the paths that a call names."""

import os
import stat
from collections.abc import Iterable

from rf.core.environment import Environment, slashed
from rf.core.failure import Failure, closest, quoted
from rf.core.follow_up import FollowUp
from rf.files.disk import is_within, open_path
from rf.search.hints.near_paths import same_name_elsewhere
from rf.verbs.verb import Call


def root_of(environment: Environment) -> str | None:
    """The resolved folder that searches are confined to, if there is one."""
    root = environment.get("RF_ROOT")
    return os.path.realpath(environment.path(root)) if root else None


def check_folder(environment: Environment) -> None:
    if environment.base and not os.path.isdir(environment.base):
        raise Failure("PATH_NOT_FOUND", f"cwd {quoted(environment.base)} is no folder that exists.", "Name one.")
    if not environment.folder:
        raise Failure("ENVIRONMENT", "The current folder no longer exists.", "Change to one that does.")


def with_home(environment: Environment, path: str) -> str:
    """With a leading ~ expanded, unless a file has that name. MCP and `rf.call` have no shell to do it."""
    if not path.startswith("~") or os.path.lexists(environment.path(path)):
        return path
    return environment.expand_home(path)


def is_inside_root(environment: Environment, path: str) -> bool:
    root = root_of(environment)
    return not root or is_within(os.path.realpath(environment.path(path)), root)


def check_inside_root(environment: Environment, path: str) -> None:
    if not is_inside_root(environment, path):
        root = root_of(environment)
        raise Failure("INVALID_INPUT", f"{quoted(path)} is outside the root, {root}.", "Name a path inside the root.")


def check_paths(call: Call, paths: Iterable[str], may_be_gone: bool) -> None:
    """With `may_be_gone`, a path that doesn't exist is left for history to find."""
    for path in paths:
        if may_be_gone and path not in ("", "-") and not os.path.lexists(call.environment.path(path)):
            check_inside_root(call.environment, path)
        else:
            check_path(call, path)


def check_path(call: Call, path: str) -> int:
    """Fails unless a named path can be searched. Returns its mode."""
    if path == "-":
        raise Failure("INVALID_INPUT", "Only rf content, run as a program, searches stdin.", "Save the text to a file.")
    if not path:
        raise not_found(call, path)
    check_inside_root(call.environment, path)
    place = call.environment.path(path)
    try:
        mode = os.stat(place).st_mode
        if stat.S_ISDIR(mode):
            os.scandir(os.path.join(place, ".")).close()
        elif stat.S_ISREG(mode):
            os.close(open_path(place))
    except PermissionError as error:
        raise unreadable(path, error) from None
    except OSError:
        raise not_found(call, path) from None
    return mode


def unreadable(path: str, error: OSError) -> Failure:
    return Failure("ENVIRONMENT", f"Can't read {quoted(path)}: {error.strerror}.", "Check its permissions.")


def not_found(call: Call, path: str) -> Failure:
    message, remedy = f"{quoted(path)} doesn't exist.", "Paths are relative to the current folder."
    at = max((index for index, arg in enumerate(call.args) if with_home(call.environment, arg) == path), default=None)
    if at is None:
        return Failure("PATH_NOT_FOUND", message, remedy)
    before, after = call.args[:at], call.args[at + 1 :]
    if any(char in path for char in "*?{") and at and any(flag.name == "glob" for flag in call.verb.flags):
        correction = FollowUp(args=before + after, add=[("glob", path)])
        return Failure("PATH_NOT_FOUND", message, "Give a glob with -g.", correction)
    may_be_pattern = at == 1 and "/" not in path and call.verb.name == "content"
    near = near_paths(call.environment, path, elsewhere=not may_be_pattern or "." in path)
    if not near and may_be_pattern and not call.session.as_tool:
        remedy += " Quote a pattern that has spaces."
    return Failure(
        "PATH_NOT_FOUND", message, remedy + other_paths(near), FollowUp(new_args={at: near[0]}) if near else None
    )


def near_paths(environment: Environment, path: str, elsewhere: bool = True) -> list[str]:
    """What a path that doesn't exist may have meant, the likeliest first. Without `elsewhere`, only a typo is tried."""
    typo = None if root_of(environment) else nearest_path(environment, path)
    keeps_name = typo is not None and os.path.basename(typo).lower() == os.path.basename(path.rstrip("/")).lower()
    if keeps_name or not elsewhere or not path or not is_inside_root(environment, "."):
        return [typo] if typo else []
    others = same_name_elsewhere(environment, path)
    has_the_name = bool(others) and os.path.basename(others[0]) == os.path.basename(path.rstrip("/"))
    return others if has_the_name or not typo else [typo]


def other_paths(near: list[str]) -> str:
    """A sentence for a remedy. The first path is in the corrected command."""
    return f" Also near: {', '.join(map(quoted, near[1:]))}." if near[1:] else ""


def nearest_path(environment: Environment, path: str) -> str | None:
    """An existing path that differs from `path` by a typo in some of its names."""
    drive, rest = os.path.splitdrive(path.replace("\\", "/"))  # a path may be typed as on Windows anywhere
    found = drive + "/" if rest.startswith("/") else drive
    for name in filter(None, rest.split("/")):
        if not os.path.exists(environment.path(os.path.join(found, name))):
            try:
                names = {each.lower(): each for each in sorted(os.listdir(environment.path(found)))}
            except OSError:
                return None
            near = closest(name.lower(), names)
            if near is None:
                return None
            name = names[near]
        found = slashed(os.path.join(found, name))
    return found if found not in ("", path) and os.path.exists(environment.path(found)) else None
