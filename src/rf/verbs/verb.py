"""A verb, which says all about itself, and a call of one as it was typed."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rf.core import flags, habits
from rf.core.follow_up import FollowUp
from rf.core.result import Json, Result
from rf.core.schemas import Schema
from rf.core.session import Session
from rf.core.shapes import Flag
from rf.output.style import Style


class Arg(NamedTuple):
    name: str
    help: str
    required: bool = True
    repeat: bool = False
    choices: tuple[str, ...] = ()  # for a word that names the action, as in `plugin export`

    @property
    def usage(self) -> str:
        word = self.name.upper()
        if self.choices:
            word = "|".join(self.choices)
        elif self.repeat:
            word = word.removesuffix("S") + "..."
        return word if self.required else f"[{word}]"


PATHS = Arg("paths", "Files or folders; default: the current folder.", required=False, repeat=True)
SEARCH_FLAGS = flags.SCOPE + flags.ROWS + habits.GREP_GLOBS + habits.WITHOUT_EFFECT
LINE_SEARCH_FLAGS = flags.LINES + SEARCH_FLAGS + flags.LAYOUT + habits.WITHOUT_EFFECT_ON_LINES


class AsTool(NamedTuple):
    """How a verb is offered over MCP."""

    # Every conversation pays for the list of tools. With names here, only those flags are listed; all are taken.
    listed: tuple[str, ...] | None = None
    brief: tuple[str, ...] | None = None  # the same under --text, for a model, where it is fewer
    advice: str = ""  # when to use it, after the verb's summary


@dataclass(frozen=True, kw_only=True, eq=False)
class Verb:
    name: str
    summary: str
    run: Callable[["Call"], Result]
    plain: Callable[[Json, Style], str]  # draws the rows of its envelope; the notes follow them
    row: Schema  # of one element of `data`
    args: tuple[Arg, ...] = ()
    flags: tuple[Flag, ...] = ()
    examples: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    limits: Mapping[str, tuple[int, str]] = field(default_factory=dict)  # its own, each with its meaning
    mutates: bool = False
    fails_silently: bool = False  # without --json, since an error would disturb the program that runs it
    tool: AsTool | None = None
    warm: bool = False  # a watcher may answer it
    scans: bool = False  # it reads every file, so the MCP server starts a watcher for it
    unlike_content: str = ""  # why it lacks a flag that `content` has

    @property
    def usage(self) -> str:
        required = [f"--{flag.name} {flag.value}" for flag in self.flags if flag.required]
        return " ".join(["rf", self.name, *(arg.usage for arg in self.args), *required])


class Given(NamedTuple):
    flag: Flag
    value: Any
    text: str | None  # the value as it was typed


class Call:
    """A verb settles this into a Request. The layers below get that and the session, and never the call."""

    def __init__(self, verb: Verb, given: list[Given], args: list[str], session: Session) -> None:
        self.verb = verb
        self.given = given  # in the caller's order
        self.args = args
        self.session = session
        self.host = session.host
        self.environment = session.host.environment
        self.words: Sequence[str] = ()  # all that followed the verb, before it was parsed
        self.if_dashed: Call | None = None  # the call that it is if a word that was read as flags is the pattern
        self.request_id: str | None = None  # set once the Request is settled

    def values(self, name: str) -> list[Any]:
        return [each.value for each in self.given if each.flag.name == name]

    def has(self, name: str) -> bool:
        return bool(self.values(name))

    def value(self, name: str, default: Any = None) -> Any:
        """The last value of a flag."""
        values = self.values(name)
        return values[-1] if values else default

    @property
    def has_pattern_flag(self) -> bool:
        """As with rg, -e and -f stand in for the pattern."""
        return self.has("regexp") or self.has("file")

    @property
    def paths(self) -> list[str]:
        """The arguments that follow the pattern or the name."""
        leading = sum(not arg.repeat for arg in self.verb.args)
        return self.args if self.has_pattern_flag else self.args[leading:]

    def in_full(self, drop: Collection[str] = ()) -> FollowUp:
        """This call, as the follow-up of any other call of its verb."""
        kept = [each for each in self.given if each.flag.name not in drop]
        add = [flag.name if text is None else (flag.name, text) for flag, _, text in kept]
        return FollowUp(keep=(), add=add, args=self.args)
