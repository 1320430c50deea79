"""A file that matches, and how."""

from typing import NamedTuple

from rf.readings.reader import PLAIN, Reading
from rf.workspace.scope import CLEAR, Veil


class Past(NamedTuple):
    """Where in git's history a version of a file is."""

    repository: str
    reached_by: str  # the repository's path from the caller's folder; empty if that folder is in it
    path: str  # from the repository's root
    blob: str
    commit: str
    removed_in: str | None
    time: int
    subject: str
    secret_subject: bool = False  # that of `commit` has something to mask


class Hit(NamedTuple):
    path: str
    root: int
    veil: Veil = CLEAR
    reading: Reading = PLAIN
    past: Past | None = None

    @property
    def filters(self) -> tuple[str, ...]:
        if self.veil == CLEAR and not self.past:
            return self.reading.filters
        return self.veil.filters + self.reading.filters + ("history",) * bool(self.past)
