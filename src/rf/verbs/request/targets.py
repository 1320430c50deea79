"""The targets of `rf show`, each split into its file and what is wanted of it."""

import os
import re
import stat
from collections.abc import Callable

from rf.core.environment import printed
from rf.core.failure import Failure, quoted
from rf.core.follow_up import FollowUp
from rf.core.request import Request
from rf.core.source import Source, Target
from rf.files.sources.file import File
from rf.files.sources.revision import blob_at
from rf.verbs.request.paths import (
    check_inside_root,
    check_path,
    near_paths,
    other_paths,
    with_home,
)
from rf.verbs.verb import Call


def read(call: Call, request: Request) -> list[Target]:
    if request.rows.revision is None:
        return [_target(call, at, lambda path: _on_disk(call, path)) for at in range(len(call.args))]

    def in_history(path: str) -> Source | None:
        check_inside_root(call.environment, path)
        return blob_at(request, path)

    return [_target(call, at, in_history) for at in range(len(call.args))]


def _target(call: Call, at: int, find: Callable[[str], Source | None]) -> Target:
    """A file's own name may hold `:` or `!`, so the longest start that names a file is taken for it."""
    text = call.args[at]
    ends = [len(text), *reversed([found.start() for found in re.finditer("[:!]", text)][:16])]
    for end in ends:
        if end and (source := find(path := with_home(call.environment, text[:end]))):
            return Target(at, source, path, text[end:])
    path = text[: ends[-1]]
    check_inside_root(call.environment, path)
    if call.has("rev"):
        message = f"{quoted(path)} is no file in {quoted(call.value('rev'))}."
        raise Failure("PATH_NOT_FOUND", message, "Paths are relative to the current folder.")
    near = [each for each in near_paths(call.environment, path) if os.path.isfile(call.environment.path(each))]
    correction = FollowUp(new_args={at: near[0] + text[len(path) :]}) if near else None
    remedy = "For a symbol in any file, use rf def." + other_paths(near)
    raise Failure("PATH_NOT_FOUND", f"{quoted(path)} doesn't exist.", remedy, correction)


def _on_disk(call: Call, path: str) -> Source | None:
    if not os.path.lexists(call.environment.path(path)):
        return None
    mode = check_path(call, path)
    if stat.S_ISDIR(mode):
        correction = FollowUp("outline", keep=(), args=[path])
        raise Failure("INVALID_INPUT", f"{quoted(path)} is a folder.", "Name a file, or use rf outline.", correction)
    if not stat.S_ISREG(mode):
        raise Failure("INVALID_INPUT", f"{quoted(path)} is a device, socket or FIFO.", "Name a file.")
    return File(printed(path))
