"""A command line as it was typed, and what a verb answers to it."""

import time
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

from rf.core import limits, shell, tool_calls
from rf.core.environment import Environment
from rf.core.failure import Failure
from rf.core.flags import GLOBAL
from rf.core.shapes import Flag, Verb
from rf.verbs.table import VERBS

Json = dict[str, Any]


class Host(NamedTuple):
    """What surrounds a call. The defaults are those of `rf.call`, which has no terminal and no pipes."""

    environment: Environment
    json: bool = True  # whether the envelope is wanted even without --json
    terminal: bool = False  # stdout is one
    stdout_file: tuple[int, int] | None = None  # device and inode
    stdin_waiting: Callable[[], bool] = bool
    progress: Callable[[int], None] | None = None
    workspace: Callable[[Any], Any] | None = None  # in a warm call: gives a Request its Workspace
    write_stdout: Callable[[bytes], None] | None = None  # for what is too long to hold
    read_stdin: Callable[[float], bytes | None] | None = None  # waits that long for more; None if none came


class Config(NamedTuple):
    timeout: float = limits.TIMEOUT_SECONDS
    max_bytes: int = limits.PAGE_BYTES
    max_filesize: int = limits.MAX_FILESIZE
    skip: tuple[str, ...] = ()
    sensitive: tuple[str, ...] = ()
    missing: str | None = None  # the file that was named, if it doesn't exist


class Given(NamedTuple):
    flag: Flag
    value: Any
    text: str | None  # the value as it was typed


class Call:
    """A search reads its Request, and needs this only to word the commands that follow it up."""

    def __init__(self, verb: Verb, given: list[Given], args: list[str], host: Host) -> None:
        self.verb = verb
        self.given = given  # in the caller's order
        self.args = args
        self.words: Sequence[str] = ()  # all that followed the verb, before it was parsed
        self.host = host
        self.environment = host.environment
        self.asked = verb  # by the caller, where this call is a follow-up in another verb
        self.config = Config()
        self.started = time.monotonic()
        self.request_id: str | None = None  # a verb that builds a Request sets this

    @property
    def json(self) -> bool:
        return self.host.json or self.has("json")

    @property
    def as_tool(self) -> bool:
        """Whether the plain view is an MCP tool's whole result: no pipe reads it, and nobody can type a command."""
        return bool(self.environment.get(tool_calls.VARIABLE))

    @property
    def tool_cwd(self) -> str:
        """What a call of another tool must be given as `cwd`: nothing at the server's root."""
        return "" if self.environment.folder == self.environment.get("RF_ROOT") else self.environment.folder

    def values(self, name: str) -> list[Any]:
        return [each.value for each in self.given if each.flag.name == name]

    def has(self, name: str) -> bool:
        return bool(self.values(name))

    def value(self, name: str, default: Any = None) -> Any:
        """The last value of a flag."""
        values = self.values(name)
        return values[-1] if values else default

    def spell(self, name: str, value: str | None = None) -> str:
        """A flag as the caller would give it: `--missed` or `-i`, or to a tool `missed: true`."""
        flag = next(each for verb in (self.verb, *VERBS.values()) for each in verb.flags if each.name == name)
        if not self.as_tool:
            spelling = f"-{flag.short}" if flag.short.isalpha() else f"--{name}"
            return spelling if value is None else f"{spelling} {shell.quote(value)}"
        if name == "reveal" and self.environment.get(tool_calls.VARIABLE) != tool_calls.MAY_REVEAL:
            return "only a server started with --allow-reveal"
        return tool_calls.spell(flag, value)

    def command(
        self,
        *,
        drop: Collection[str] = (),
        add: Iterable[str] = (),
        args: Sequence[str] | None = None,
        given: Iterable[Given] | None = None,
    ) -> str:
        """This call as a command or a tool call, without the flags named in `drop` and with the words in `add`."""
        flags = [*_flag_words(self.given if given is None else given, drop), *add]
        args = self.args if args is None else args
        if self.as_tool:
            new = tool_calls.arguments(self.verb, flags, args)
            if self.verb is not self.asked:
                return tool_calls.of_tool(self.verb.name, new, self.tool_cwd)
            return tool_calls.repeated(tool_calls.arguments(self.verb, _flag_words(self.given), self.args), new)
        if self.json:
            flags.append("--json")
        words = [*flags, "--", *args] if any(arg.startswith("-") and arg != "-" for arg in args) else [*args, *flags]
        return shell.join(["rf", *self.verb.name.split(), *words])

    def as_verb(self, name: str) -> "Call":
        """The same call of another verb, with those of its flags which that has too."""
        verb = VERBS[name]
        call = Call(verb, [each for each in self.given if each.flag in GLOBAL + verb.flags], self.args, self.host)
        call.asked = self.asked
        return call

    def with_flag_value(self, old: str, new: str) -> str:
        """This call as a command, with a flag's value corrected."""
        given = [
            each._replace(text=new) if each.text == old and each.flag.name != "regexp" else each for each in self.given
        ]
        return self.command(given=given)


def _flag_words(given: Iterable[Given], drop: Collection[str] = ()) -> list[str]:
    words: list[str] = []
    for flag, _, text in given:
        if flag.name not in drop and flag.name not in ("json", "threads"):
            words += [flag.spellings[0]] if text is None else [flag.spellings[0], text]
    return words


class View(NamedTuple):
    """What the plain view says below the rows. By default, all that the envelope has."""

    summary: str | None = None  # in place of the headline and the commands
    quiet: frozenset[str] = frozenset()  # the codes of the warnings to leave out
    masks: str = "Credentials are masked; --reveal shows them."
    as_tool: bool = False
    is_news: bool = True  # whether the summary says more than the rows do
    tool_cwd: str = ""


class Result(NamedTuple):
    data: list[Json] | None
    headline: str
    meta: Json | None = None
    warnings: Sequence[Json] = ()
    commands: Sequence[str] = ()
    failure: Failure | None = None  # with `data`, a failed check
    stats: Json | None = None
    view: View | None = None
    stdout: bytes | None = None  # in place of the rows, where their lines went to a pipe
    marks: Callable[[str], Iterable[tuple[int, int]]] | None = None  # where a line's text matches, for colour


class Output(NamedTuple):
    stdout: bytes
    stderr: str
    exit_code: int
