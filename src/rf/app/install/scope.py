"""Where the settings are: in the project, or in the user's own folders."""

import os
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from rf.app.install.clients import CLIENTS, Client, File, user_folders
from rf.core.environment import Environment, slashed
from rf.core.failure import Failure, quoted
from rf.core.follow_up import FollowUp
from rf.files import programs
from rf.files.disk import is_within


@dataclass(frozen=True)
class Place:
    base: str
    name: str
    shown: str
    confined: bool = False  # no link may lead out of the base

    @property
    def path(self) -> str:
        return os.path.join(self.base, self.name)

    def extended(self, ending: str) -> "Place":
        return Place(self.base, self.name + ending, self.shown + ending, self.confined)

    def resolved(self) -> str:
        real = os.path.realpath(self.path)
        if self.confined and not is_within(real, self.base):
            message = f"A link leads {quoted(self.shown)} out of the project, so nothing was written."
            raise Failure("INVALID_INPUT", message, "Name other clients, or use --scope user.")
        return real


class UserScope:
    def __init__(self, environment: Environment) -> None:
        self.environment = environment

    def place(self, file: File) -> Place:
        folder, _, name = file.user.partition("/")
        base = os.path.normpath(user_folders(self.environment)[folder])
        return Place(base, name, shown=slashed(os.path.join(base, name)))

    def shows(self, client: Client) -> bool:
        marks = (File("", client.user_mark), client.file)
        return any(os.path.exists(self.place(mark).path) for mark in marks)

    @property
    def program(self) -> str:
        """Absolute, since an editor that was started from the desktop has little on its PATH."""
        own = self.environment._replace(variables={"PATH": sysconfig.get_path("scripts")})
        return slashed(programs.find("rf", own) or programs.find("rf", self.environment) or "rf")


class ProjectScope:
    program = "rf"  # the files are shared with other people

    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.root = _project_of(environment)

    def place(self, file: File) -> Place:
        shown = self.environment.relative(os.path.join(self.root, file.project))
        return Place(self.root, file.project, shown, confined=True)

    def shows(self, client: Client) -> bool:
        marks = (client.file.project, *client.marks)
        in_project = any(os.path.lexists(os.path.join(self.root, mark)) for mark in marks)
        return in_project or UserScope(self.environment).shows(client)


Scope = UserScope | ProjectScope


def _project_of(environment: Environment) -> str:
    """The nearest folder that has a repository or a client's file, short of the home folder. Else the current one."""
    folder, home = Path(environment.folder), Path(os.path.realpath(environment.home))
    if folder == home:
        remedy = "Change to a project's folder, or use --scope user for every project."
        to_user = FollowUp(drop=("scope",), add=[("scope", "user")])
        raise Failure("INVALID_INPUT", "The home folder is no project.", remedy, to_user)
    marks = (".git", *(client.file.project for client in CLIENTS.values()))
    for above in (folder, *folder.parents[:-1]):
        if above == home:
            break
        if any(os.path.lexists(above / mark) for mark in marks):
            return str(above)
    return str(folder)
