"""The arguments of `diff`, of which the first may be REV or a PATH, as with git."""

import os
from typing import NamedTuple

from rf.core.environment import printed
from rf.core.failure import Failure, quoted
from rf.core.progress import Progress
from rf.core.request import Request
from rf.files.disk import resolved_operand
from rf.search.changes.project import GitProject, location_of
from rf.search.changes.revisions import ON_DISK, STAGED, Sides, UnknownRevision, is_commit, sides_of
from rf.search.history.paths import Root
from rf.verbs.request.paths import check_inside_root, near_paths, with_home
from rf.verbs.verb import Call


class Compared(NamedTuple):
    project: GitProject
    sides: Sides
    paths: tuple[str, ...]
    roots: list[Root]


def read(call: Call, request: Request, progress: Progress) -> Compared:
    """Raises NoRepository."""
    first, *rest = [with_home(call.environment, arg) for arg in call.args] or [""]
    anchor = next((path for path in [*rest, first] if path and _exists(call, path)), ".")
    check_inside_root(call.environment, anchor)
    project = GitProject(request, location_of(request, _place(call, anchor), anchor), progress)
    if rest and first and not _exists(call, rest[0]) and is_commit(project, first) and is_commit(project, rest[0]):
        first = f"{first}..{rest.pop(0)}"
    try:
        sides = sides_of(project, first, call.has("staged"))
    except UnknownRevision as unknown:
        sides = sides_of(project, "", call.has("staged"))
        check_inside_root(call.environment, first)
        if not _exists(call, first) and not _was_committed(call, project, sides, first):
            raise _unknown(call, project, unknown.name) from None
        rest.insert(0, first)
    if call.has("staged") and sides.new != STAGED:
        raise Failure("USAGE", "--staged compares the index with one commit, and REV names two.", "Drop one of them.")
    if project.is_bare and sides.new in (STAGED, ON_DISK):
        raise Failure("INVALID_INPUT", "This repository is bare, so it has no working tree.", "Give A..B.")
    paths = tuple(rest) or (".",)
    return Compared(project, sides, paths, [_root(call, project, number, path) for number, path in enumerate(paths)])


def _exists(call: Call, path: str) -> bool:
    return os.path.lexists(call.environment.path(path))


def _place(call: Call, path: str) -> str:
    return resolved_operand(call.environment.path(path)).rstrip(os.sep) or os.sep


def _was_committed(call: Call, project: GitProject, sides: Sides, path: str) -> bool:
    """A file or a folder that has been removed since."""
    inside = project.inside(_place(call, path))
    listing = project.committed(sides.old) if sides.old else {}
    return any(each == inside or each.startswith(inside + "/") for each in listing)


def _unknown(call: Call, project: GitProject, name: str) -> Failure:
    remedy = "Give a branch, a tag or a commit's id, A..B or A...B."
    if project.is_shallow:
        remedy = "This is a shallow clone; git fetch --unshallow gets the older commits."
    elif near := near_paths(call.environment, name) if "." in name and ".." not in name else None:
        remedy += f" There is a path {quoted(near[0])}."
    return Failure("INVALID_INPUT", f"There is no commit {quoted(name)}, nor a path of that name.", remedy)


def _root(call: Call, project: GitProject, number: int, path: str) -> Root:
    check_inside_root(call.environment, path)
    place = _place(call, path)
    if location_of(project.request, place, path).top != project.top:
        raise Failure("INVALID_INPUT", f"{quoted(path)} is in another repository.", "Compare one at a time.")
    return Root(number, printed(project.inside(place)))
