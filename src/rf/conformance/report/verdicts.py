"""A check of the report, and what it finds."""

from collections.abc import Callable
from typing import NamedTuple

from rf.core.result import Json

Key = tuple[str, str]  # of an observation: its kind, and its skill or server


class Verdict(NamedTuple):
    status: str
    detail: str
    # It stands only if these servers gave evidence: a client that loads nothing also does nothing wrong.
    controls: tuple[Key, ...] = ()


class Check(NamedTuple):
    id: str
    label: str
    key: Key  # of the observation that it reads
    judge: Callable[[Json], Verdict]
    sections: tuple[str, ...] = ()  # of the specification


def verdict(met: bool, if_so: str, if_not: str) -> Verdict:
    return Verdict("pass", if_so) if met else Verdict("fail", if_not)
