"""A file on disk."""

from typing import IO, NamedTuple

from rf.core.environment import Environment
from rf.files.disk import open_file


class File(NamedTuple):
    name: str

    @property
    def version(self) -> None:
        return None

    @property
    def path(self) -> str:
        return self.name

    def open(self, environment: Environment) -> IO[bytes]:
        return open_file(environment.path(self.name))

    def command(self, printable: bool) -> None:
        return None
