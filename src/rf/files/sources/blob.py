"""A version of a file in git's history."""

from typing import IO, NamedTuple

from rf.core import shell
from rf.core.environment import Environment
from rf.core.source import Version
from rf.files.git.repository import Repository


class Blob(NamedTuple):
    name: str
    version: Version
    id: str
    repository: str
    reached_by: str  # the repository's path from the caller's folder; empty if that folder is in it
    inside: str  # the path from the repository's root
    secret_subject: bool = False  # that of its commit has something to mask
    git_dir: str | None = None  # where git must be told
    as_stored: bool = False  # a replace ref or a graft hides it

    @property
    def path(self) -> None:
        return None

    def open(self, environment: Environment) -> IO[bytes]:
        repository = Repository(self.repository, environment, git_dir=self.git_dir, as_stored=self.as_stored)
        return repository.open_blob(self.id)

    def command(self, printable: bool) -> str:
        git = ["git", "-C", self.reached_by] if self.reached_by else ["git"]
        if self.git_dir:
            git.append(f"--git-dir={self.git_dir}")
        if self.as_stored:
            git.append("--no-replace-objects")
        if printable:
            return shell.join([*git, "show", f"{self.version.commit}:{self.inside}"])
        brief = "--format=%H %cI" if self.secret_subject else "--oneline"
        return shell.join([*git, "log", "-1", brief, self.version.commit])
