"""A file as one commit has it."""

import os

from rf.core.environment import printed, slashed
from rf.core.failure import Failure, quoted
from rf.core.request import Request
from rf.core.source import Version
from rf.files.disk import resolved_but_name
from rf.files.git.locate import leaves, locate, way_to
from rf.files.git.repository import GitError, Repository
from rf.files.sources.blob import Blob


def blob_at(request: Request, path: str) -> Blob | None:
    """In the request's revision. None if that has no such file."""
    environment, revision, root = request.environment, request.rows.revision or "", request.scope.confined_to
    real = resolved_but_name(environment.path(path))
    location = locate(os.path.dirname(real), environment)
    if location is None:
        raise Failure("INVALID_INPUT", f"{quoted(path)} is in no git work tree.", "Drop --rev.")
    if root and leaves(location, root, environment):
        raise Failure("INVALID_INPUT", ".git leads out of the root.", "Drop --rev.")
    top = location.top
    repository, inside = Repository(top, environment, git_dir=location.git_dir), slashed(os.path.relpath(real, top))
    try:
        commit = repository.commit_named(revision)
        blob = commit and repository.blob_in(commit.id, inside)
    except GitError as error:
        raise Failure("ENVIRONMENT", f"git couldn't read the history: {error}.", "Check with git status.") from None
    if commit is None:
        raise Failure("INVALID_INPUT", f"There is no commit {quoted(revision)}.", "Give a commit's id, or a ref.")
    if not blob:
        return None
    reached_by, git_dir = way_to(location, environment)
    # The subject is left out: it would have to be masked, and the caller has named the commit.
    version = Version(commit.id, None, commit.time, "")
    return Blob(printed(path), version, blob, top, reached_by, inside, secret_subject=True, git_dir=git_dir)
