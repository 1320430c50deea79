"""Draws a follow-up: as a command for a shell, or as a call of an MCP tool."""

from collections.abc import Sequence
from typing import NamedTuple

from rf.app import tool_calls
from rf.app.registry import verb_named
from rf.core import shell
from rf.core.environment import Environment
from rf.core.flags import GLOBAL
from rf.core.follow_up import FollowUp, Setting
from rf.core.shapes import Flag
from rf.verbs.verb import Given, Verb

NOT_REPEATED = ("json", "threads")  # --json comes last, and an answer is the same with any -j


class CommandLine(NamedTuple):
    verb: Verb
    flags: list[tuple[Flag, str | None]]
    args: Sequence[str]

    @classmethod
    def of(cls, verb: Verb, given: list[Given], args: Sequence[str]) -> "CommandLine":
        return cls(verb, [(each.flag, each.text) for each in given], args)

    def changed(self, change: FollowUp) -> "CommandLine":
        verb = verb_named(change.verb) if change.verb else self.verb
        args: list[str] = []
        for at, arg in enumerate(self.args if change.args is None else change.args):
            replacement = change.new_args.get(at, arg)
            args += [replacement] if isinstance(replacement, str) else replacement
        drop, add = list(change.drop), list(change.add)
        if change.patterns is not None:
            paths = args if any(flag.name == "regexp" for flag, _ in self.flags) else args[1:]
            drop.append("regexp")
            if len(change.patterns) == 1:
                args = [*change.patterns, *paths]
            else:
                args, add = paths, add + [("regexp", pattern) for pattern in change.patterns]
        flags: list[tuple[Flag, str | None]] = []
        for flag, text in self.flags:
            is_kept = flag.name not in drop and (change.keep is None or flag.name in change.keep)
            if is_kept and (verb is self.verb or flag in GLOBAL + verb.flags):
                flags += [(flag, new) for new in change.values.get((flag.name, text or ""), [text])]
        flags += [_flag_and_value(verb, setting) for setting in add]
        return CommandLine(verb, [(flag, text) for flag, text in flags if flag.name not in NOT_REPEATED], args)

    def words(self, json: bool) -> list[str]:
        """All that follows `rf`."""
        flag_words = []
        for flag, text in self.flags:
            flag_words += [flag.spellings[0]] if text is None else [flag.spellings[0], text]
        if json:
            flag_words.append("--json")
        looks_like_flag = any(arg.startswith("-") and arg != "-" for arg in self.args)
        words = [*flag_words, "--", *self.args] if looks_like_flag else [*self.args, *flag_words]
        return [*self.verb.name.split(), *words]


def _flag_and_value(verb: Verb, setting: Setting) -> tuple[Flag, str | None]:
    name, text = (setting, None) if isinstance(setting, str) else setting
    return _flag_named(verb, name), text


def _flag_named(verb: Verb, name: str) -> Flag:
    """A note may name a flag that only `content` has."""
    own = next((flag for flag in GLOBAL + verb.flags if flag.name == name), None)
    return own or next(flag for flag in verb_named("content").flags if flag.name == name)


class ForShell(NamedTuple):
    made: CommandLine
    json: bool

    def draw(self, follow_up: FollowUp) -> str:
        return shell.join(["rf", *self.made.changed(follow_up).words(self.json)])

    def spell(self, flag: str) -> str:
        short = _flag_named(self.made.verb, flag).short
        return f"-{short}" if short.isalpha() else f"--{flag}"

    def reword(self, prose: str) -> str:
        return prose


class ForTool(NamedTuple):
    made: CommandLine
    environment: Environment

    def draw(self, follow_up: FollowUp) -> str:
        new = self.made.changed(follow_up)
        arguments, folder = tool_calls.arguments(*new), self.environment.folder
        if new.verb is self.made.verb:
            changed = tool_calls.changes(tool_calls.arguments(*self.made.changed(FollowUp())), arguments)
            if changed is not None:
                return tool_calls.of_same_tool(changed)
        cwd = "" if folder == self.environment.get(tool_calls.DEFAULT_CWD) else folder
        return tool_calls.of_tool(new.verb.name, arguments, cwd)

    def spell(self, flag: str) -> str:
        if flag == "reveal" and self.environment.get(tool_calls.VARIABLE) != tool_calls.MAY_REVEAL:
            return "only a server started with --allow-reveal"
        return tool_calls.spell(_flag_named(self.made.verb, flag))

    def reword(self, prose: str) -> str:
        return tool_calls.reworded(prose, self.made.verb)
