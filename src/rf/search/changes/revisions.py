"""Reads REV, as git does, into the two versions that `diff` compares."""

from typing import Literal, NamedTuple

from rf.core.failure import Failure, quoted
from rf.files.git.repository import Commit, GitError
from rf.search.changes.project import GitProject

STAGED: Literal["staged"] = "staged"
ON_DISK: Literal["working tree"] = "working tree"


class Sides(NamedTuple):
    old: str | None  # a commit; None where there is none, and so no file
    new: str  # a commit, STAGED or ON_DISK


class UnknownRevision(Exception):
    def __init__(self, name: str) -> None:
        self.name = name


def sides_of(project: GitProject, revision: str, staged: bool) -> Sides:
    """`revision` may be empty. Raises UnknownRevision."""
    if revision.endswith("^!"):
        commit = _commit(project, revision.removesuffix("^!"))
        if project.is_shallow and not commit.parents:
            raise UnknownRevision(revision.removesuffix("!"))
        return Sides(next(iter(commit.parents), None), commit.id)
    if ".." not in revision:
        is_first = revision in ("", "HEAD", "@") and project.git.id_of("HEAD") is None
        has_none = is_first or revision == project.git.empty_tree
        return Sides(None if has_none else _commit(project, revision or "HEAD").id, STAGED if staged else ON_DISK)
    first, dots, second = revision.partition("..." if "..." in revision else "..")
    if not first and not second:  # the folder above
        raise UnknownRevision(revision)
    new = _commit(project, second or "HEAD").id
    if first == project.git.empty_tree:
        return Sides(None, new)
    old = _commit(project, first or "HEAD").id
    base = project.git.merge_base(old, new) if dots == "..." else old
    if base is None:
        remedy = "git fetch --unshallow gets the older commits." if project.is_shallow else "Compare them with A..B."
        raise Failure("INVALID_INPUT", f"The two sides of {quoted(revision)} have no commit in common.", remedy)
    return Sides(base, new)


def is_commit(project: GitProject, name: str) -> bool:
    try:
        return bool(_commit(project, name))
    except UnknownRevision:
        return False


def _commit(project: GitProject, name: str) -> Commit:
    try:
        id = project.git.id_of(name)
        commit = project.git.commit_named(id) if id else None
    except GitError:  # as for a blob, or for @{upstream} on a branch that has none
        project.git.state()  # fails too, if the repository is at fault
        commit = None
    if commit is None:
        raise UnknownRevision(name)
    return commit
