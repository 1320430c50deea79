"""A parsed call, and what a verb answers to it."""

import time
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

from rf.contract.shapes import Flag, Verb
from rf.model import shell
from rf.model.failure import Failure
from rf.request.config import Config

Json = dict[str, Any]


class Host(NamedTuple):
    """The process around a call. The defaults are those of `rf.call`, which has no terminal and no pipes."""

    json: bool = True  # whether the envelope is wanted even without --json
    terminal: bool = False  # stdout is one
    stdout_file: tuple[int, int] | None = None  # device and inode
    stdin_waiting: Callable[[], bool] = bool
    progress: Callable[[int], None] | None = None


class Given(NamedTuple):
    flag: Flag
    value: Any
    text: str | None  # the value as it was typed


class Call:
    def __init__(self, verb: Verb, given: list[Given], args: list[str], host: Host) -> None:
        self.verb = verb
        self.given = given  # in the caller's order
        self.args = args
        self.host = host
        self.config = Config()
        self.started = time.monotonic()
        self.request_id: str | None = None  # a verb that resolves its arguments further sets this

    @property
    def json(self) -> bool:
        return self.host.json or self.has("json")

    def values(self, name: str) -> list[Any]:
        return [each.value for each in self.given if each.flag.name == name]

    def has(self, name: str) -> bool:
        return bool(self.values(name))

    def value(self, name: str, default: Any = None) -> Any:
        """The last value of a flag."""
        return [default, *self.values(name)][-1]

    def last_of(self, *names: str) -> str:
        """The short spelling of whichever of these flags came last, or ''."""
        return ["", *(f"-{each.flag.short}" for each in self.given if each.flag.name in names)][-1]

    def command(
        self,
        *,
        drop: Collection[str] = (),
        add: Iterable[str] = (),
        args: Sequence[str] | None = None,
        given: Iterable[Given] | None = None,
    ) -> str:
        """This call as a shell command, without the flags named in `drop` and with the words in `add`."""
        flags: list[str] = []
        for flag, _, text in self.given if given is None else given:
            if flag.name not in drop and flag.name not in ("json", "threads"):
                flags += [f"-{flag.short}" if flag.short else f"--{flag.name}", *([] if text is None else [text])]
        flags += [*add, *["--json"] * self.json]
        args = self.args if args is None else args
        words = [*flags, "--", *args] if any(arg.startswith("-") for arg in args) else [*args, *flags]
        return shell.join(["rf", *self.verb.name.split(), *words])


class Result(NamedTuple):
    data: list[Json] | None
    headline: str
    meta: Json | None = None
    warnings: Sequence[Json] = ()
    commands: Sequence[str] = ()
    failure: Failure | None = None  # with `data`, a failed check
    stats: Json | None = None
    marks: Callable[[str], Iterable[tuple[int, int]]] | None = None  # where a line's text matches, for colour
