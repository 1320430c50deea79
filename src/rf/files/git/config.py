"""git's settings, as git itself reads them."""

import os
import time

from rf.core.environment import Environment
from rf.core.progress import TimeUp
from rf.files.git.repository import Repository

SECONDS = 10  # for a question that isn't the search itself. A config can include a FIFO, on which git would wait.


def to_ask(top: str, environment: Environment) -> Repository:
    """The repository, for one short question."""
    return Repository(os.path.realpath(top), environment, time.monotonic() + SECONDS)


def values_in(file: str, names: str, environment: Environment) -> list[str] | None:
    """Of the settings in one file whose names match this regex. None if git is missing or can't read the file."""
    try:
        return to_ask(os.path.dirname(file), environment).settings(names, "--file", os.path.abspath(file))
    except (OSError, TimeUp):
        return None
