"""A further call that an answer suggests, and the words in which a caller is told of it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

Setting = str | tuple[str, str]  # the long name of a switch, or that of a flag and its value


@dataclass(frozen=True)
class FollowUp:
    """Told by how it differs from the call that was made."""

    verb: str | None = None  # another one, which keeps the flags that it has too
    keep: Collection[str] | None = None  # only these of the call's flags
    drop: Collection[str] = ()
    add: Sequence[Setting] = ()
    values: Mapping[tuple[str, str], Sequence[str]] = field(default_factory=dict)  # what replaces a flag's value
    args: Sequence[str] | None = None  # in place of all the arguments
    new_args: Mapping[int, str | tuple[str, ...]] = field(default_factory=dict)  # in place of one, by its position
    patterns: Sequence[str] | None = None  # in place of the call's, whether it gave them with -e or not


Command = FollowUp | str  # a string runs in a shell as it stands

RESTART = FollowUp(drop=("cursor",))
WITHOUT_TIME_LIMIT = FollowUp(drop=("timeout",), add=(("timeout", "0"),))


def corrected_value(flag: str, old: str, new: str) -> FollowUp:
    return FollowUp(values={(flag, old): [new]})


class Wording(Protocol):
    """Commands and flags as the caller would give them: to a shell, or as the arguments of an MCP tool."""

    def draw(self, follow_up: FollowUp) -> str: ...

    def spell(self, flag: str) -> str:
        """By its long name: `--missed` or `-i`, or to a tool `missed: true`."""

    def reword(self, prose: str) -> str:
        """For a message that names flags as a shell has them."""
