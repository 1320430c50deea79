"""The program being scored, and the bare surroundings that it runs in."""

import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from rf.conformance import process
from rf.core.environment import Environment
from rf.files import programs


class Target(NamedTuple):
    path: str
    home: str
    timeout: float
    environment: Environment

    def run(
        self, args: Sequence[str], *, hold_stdin: bool = False, env: Mapping[str, str] | None = None
    ) -> process.Finished:
        return process.run(
            [self.path, *args],
            env={**self._environment(), **(env or {})},
            cwd=self.environment.base or None,
            stdin=None if hold_stdin else b"",
            timeout=self.timeout,
        )

    def _environment(self) -> dict[str, str]:
        homes, inherited = ["HOME", "XDG_CONFIG_HOME"], ["PATH"]
        if sys.platform == "win32":
            homes += ["APPDATA", "LOCALAPPDATA"]
            inherited += ["SystemRoot"]
        return (
            {name: self.environment.get(name) for name in inherited}
            | dict.fromkeys(homes, self.home)
            | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), tempfile.gettempdir())
        )

    def digest(self) -> bytes:
        with open(self.path, "rb") as file:
            return hashlib.file_digest(file, "sha256").digest()


def find(environment: Environment, name: str) -> str | None:
    """The executable file with this path, or with this bare name on PATH. A link stays a link: its name may matter."""
    if not os.path.dirname(name):
        return programs.find(name, environment, scripts=True)
    found = shutil.which(environment.path(name))
    return os.path.join(environment.folder, found) if found and os.path.isfile(found) else None


@contextmanager
def isolated(environment: Environment, path: str, timeout: float) -> Iterator[Target]:
    """With one empty home for all the rules."""
    home = tempfile.TemporaryDirectory(prefix="rf-score-", ignore_cleanup_errors=True)

    def clear_away() -> None:
        process.end_daemons("XDG_CONFIG_HOME", home.name)
        home.cleanup()

    try:
        yield Target(path, home.name, timeout, environment)
    finally:
        try:
            clear_away()
        except KeyboardInterrupt:  # it came in the middle
            clear_away()
            raise
