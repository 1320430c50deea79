"""rf as Click has it: a Group with a Command a verb, each built from its table of flags."""

from functools import cache
from typing import Any

import click

from rf.app import registry
from rf.app.cli import corrections
from rf.core import flags
from rf.core.failure import Failure
from rf.core.result import Result
from rf.core.shapes import Flag
from rf.verbs.verb import Call, Verb


class FlagOption(click.Option):
    """Keeps every occurrence, since rg gives meaning to their order."""

    def __init__(self, flag: Flag) -> None:
        name = flag.name.replace("-", "_")
        super().__init__([*flag.spellings, name], multiple=flag.takes_value, count=not flag.takes_value, help=flag.help)
        self.flag = flag


class VerbCommand(click.Command):
    def __init__(self, verb: Verb) -> None:
        options: list[click.Parameter] = [FlagOption(flag) for flag in flags.GLOBAL + verb.flags]
        super().__init__(verb.name, params=options, help=verb.summary, add_help_option=False)
        self.verb = verb
        self.flags = {spelling: flag for flag in flags.GLOBAL + verb.flags for spelling in flag.spellings}
        self.parser = self.make_parser(click.Context(self))  # kept, since a watcher parses call after call

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Leaves the flags in the caller's order, each with its text, where Click would group them by flag."""
        values, ctx.args, order = self.parser.parse_args(args)
        texts: dict[Any, Any] = {name: iter(each) for name, each in values.items() if isinstance(each, list)}
        ctx.params["flags"] = [
            (option.flag, next(texts[option.name]) if option.flag.takes_value else None)
            for option in order
            if isinstance(option, FlagOption)
        ]
        return ctx.args

    def split(self, words: list[str]) -> tuple[list[tuple[Flag, str | None]], list[str]]:
        """The flags and the arguments."""
        try:
            context = self.make_context(self.name, list(words))
        except click.NoSuchOption as error:
            raise corrections.unknown_flag(self.verb, words, error.option_name) from None
        except click.BadOptionUsage as error:
            see = f"See: {corrections.help_command(self.verb)}"
            if self.flags[error.option_name].takes_value:
                raise Failure("MISSING_ARGUMENT", f"{error.option_name} needs a value.", see) from None
            raise Failure("USAGE", f"{error.option_name} takes no value.", see) from None
        return context.params["flags"], context.args


def _without_verb(call: Call) -> Result:
    raise Failure("USAGE", "No verb was given.", "Search with: rf content PATTERN [PATH...]", "rf --help")


ROOT = Verb(
    name="",
    summary="Code search for programs: what ripgrep finds, what it would have missed, and why.",
    run=_without_verb,
    plain=lambda envelope, style: "",
    row={},
)


@cache
def command_of(verb: Verb) -> VerbCommand:
    return VerbCommand(verb)


class VerbGroup(click.Group):
    def list_commands(self, ctx: click.Context | None = None) -> list[str]:
        return list(registry.MODULES)

    def get_command(self, ctx: click.Context | None, cmd_name: str) -> VerbCommand | None:
        return command_of(registry.verb_named(cmd_name)) if cmd_name in registry.MODULES else None

    def find_verb(self, argv: list[str]) -> tuple[Verb, list[str]]:
        """The verb, and the words without it. Flags may come before it, and it may be two words."""
        at = _next_word(argv, 0)
        if at is None:
            return ROOT, argv
        name, words = argv[at], argv[:at] + argv[at + 1 :]
        command = None if " " in name else self.get_command(None, name)
        if command is None:
            raise corrections.unknown_verb(argv, at)
        is_group = any(each.startswith(name + " ") for each in self.list_commands())
        inner = _next_word(words, at) if is_group else None
        if inner is None:
            return command.verb, words
        command = self.get_command(None, f"{name} {words[inner]}")
        if command is None:
            raise corrections.unknown_verb(argv, inner + 1, name + " ")
        return command.verb, words[:inner] + words[inner + 1 :]


def _next_word(argv: list[str], at: int) -> int | None:
    """The next that is no flag, and no flag's value."""
    while at < len(argv) and argv[at].startswith("-"):
        at += 2 if _takes_value(argv[at]) else 1
    return at if at < len(argv) else None


def _takes_value(spelling: str) -> bool:
    """In any verb, since the verb isn't known yet."""
    if flag := command_of(ROOT).flags.get(spelling):
        return flag.takes_value
    verbs = map(registry.verb_named, registry.MODULES)
    return any(flag.takes_value and spelling in flag.spellings for verb in verbs for flag in verb.flags)


RF = VerbGroup("rf", help=ROOT.summary)
