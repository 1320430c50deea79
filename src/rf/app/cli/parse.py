"""Words in, a Call out."""

import os
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from rf.app.cli import corrections, habits
from rf.core import flags
from rf.core.call import Call, Given, Host
from rf.core.failure import Failure, closest, quoted
from rf.core.shapes import Flag, Verb
from rf.verbs.request import config
from rf.verbs.table import ROOT, VERBS

EXPECTED = {"integer": "a whole number", "seconds": "a number of seconds", "size": "a size such as 16000 or 50M"}


def find_verb(argv: list[str]) -> tuple[Verb, list[str]]:
    """The verb, and the words without it. Flags may come before it."""
    at = _next_word(argv, 0)
    if at is None:
        return ROOT, argv
    if argv[at] not in VERBS or " " in argv[at]:
        raise corrections.unknown_verb(argv, at)
    verb, words = VERBS[argv[at]], argv[:at] + argv[at + 1 :]
    inner = _next_word(words, at)
    if inner is not None and any(name.startswith(verb.name + " ") for name in VERBS):
        if f"{verb.name} {words[inner]}" not in VERBS:
            raise corrections.unknown_verb(argv, inner + 1, verb.name + " ")
        return VERBS[f"{verb.name} {words[inner]}"], words[:inner] + words[inner + 1 :]
    return verb, words


def _next_word(argv: list[str], at: int) -> int | None:
    while at < len(argv) and argv[at].startswith("-"):
        at += 2 if argv[at] != "--json" and _takes_value(argv[at]) else 1
    return at if at < len(argv) else None


def _takes_value(spelling: str) -> bool:
    every_flag = (flag for each in (flags.GLOBAL, *(verb.flags for verb in VERBS.values())) for flag in each)
    return any(flag.takes_value and spelling in flag.spellings for flag in every_flag)


def parse(verb: Verb, words: list[str], host: Host) -> Call:
    as_for_grep, label = habits.without_greps_e(verb, words)
    call = _read(verb, as_for_grep, host)
    if label and _is_mistyped_encoding(call, label):
        call = _read(verb, words, host)
    elif _lost_its_pattern(call, words):
        call = _read(verb, habits.without_greps_e(verb, words, always=True)[0], host)
    call.words = words
    if call.has("help") or call.has("version"):
        return call
    if call.has("files"):
        return habits.as_files(call)
    _check_args(call, words)
    habits.check_replacement(call, words)
    return call


def _lost_its_pattern(call: Call, words: list[str]) -> bool:
    """As in `-rnE utf8 src`: beside grep's -r, -E took the one word that is no path."""
    if not call.has("encoding") or call.has("regexp") or call.has("file") or call.verb.name != "content":
        return False
    is_greps = any(re.fullmatch("-[a-zA-Z]*[rR][a-zA-Z]*", word) for word in words)
    return is_greps and all(os.path.lexists(call.environment.operand(path)) for path in call.args)


def _is_mistyped_encoding(call: Call, label: str) -> bool:
    """Whether it is nearly an encoding, and taking it for an argument leaves a PATH that doesn't exist."""
    from rf.files.formats.encodings import labels

    paths = call.args if call.has("regexp") or call.has("file") else call.args[1:]
    exist = all(path == "-" or os.path.lexists(call.environment.path(path)) for path in paths)
    return not exist and label in call.args and closest(label.lower(), labels(), 0.8) is not None


@cache
def rows_of(verb_name: str) -> dict[str, Flag]:
    """By each spelling."""
    return {spelling: flag for flag in flags.GLOBAL + VERBS.get(verb_name, ROOT).flags for spelling in flag.spellings}


def _split(verb: Verb, words: list[str]) -> tuple[list[tuple[Flag, str | None]], list[str]]:
    """The flags in their order, which rg gives meaning to, and the arguments.

    Importing click would be a quarter of a small search, and getopt takes any prefix of a long flag for it.
    """
    rows = rows_of(verb.name)
    see = f"See: {corrections.help_command(verb)}"
    typed: list[tuple[Flag, str | None]] = []
    args: list[str] = []
    rest = iter(words)
    for word in rest:
        if word == "--":
            args += rest
        elif word == "-" or not word.startswith("-"):
            args.append(word)
        else:
            for spelling, text in _flags_in(word, rows):
                if spelling not in rows:
                    raise corrections.unknown_flag(verb, words, spelling)
                if text is not None and not rows[spelling].takes_value:
                    raise Failure("USAGE", f"{spelling} takes no value.", see)
                if text is None and rows[spelling].takes_value and (text := next(rest, None)) is None:
                    raise Failure("MISSING_ARGUMENT", f"{spelling} needs a value.", see)
                typed.append((rows[spelling], text))
    return typed, args


def _flags_in(word: str, rows: dict[str, Flag]) -> Iterator[tuple[str, str | None]]:
    """Each flag of `--name=value` or of a cluster such as `-inC2`, with the value that is joined to it."""
    if word.startswith("--"):
        spelling, equals, text = word.partition("=")
        yield spelling, text if equals else None
        return
    for end, letter in enumerate(word[1:], 2):
        if f"-{letter}" in rows and rows[f"-{letter}"].takes_value:
            yield f"-{letter}", word[end:] or None
            return
        yield f"-{letter}", None


def _read(verb: Verb, words: list[str], host: Host) -> Call:
    typed, args = _split(verb, words)
    given = []
    for flag, text in typed:
        if text and text.startswith("=") and flag.short and text not in words and f"--{flag.name}={text}" not in words:
            text = text[1:]  # rg takes -C=2 for -C 2
        given.append(_given(verb, words, flag, text))
    return Call(verb, habits.settled(verb, given), args, host)


def _given(verb: Verb, words: list[str], flag: Flag, text: str | None) -> Given:
    if text is None:
        return Given(flag, True, None)
    if flag.choices and text not in flag.choices:
        from rf.core.typos import typo_for

        near = typo_for(text, flag.choices)
        raise Failure(
            "INVALID_INPUT",
            f"--{flag.name} can't be {quoted(text)}.",
            f"Use one of: {', '.join(flag.choices)}.",
            near and corrections.with_value(verb, words, text, near),
        )
    return Given(flag, text if flag.kind == "text" else _number(flag, text), text)


def _number(flag: Flag, text: str) -> Any:
    readers: dict[str, Any] = {"integer": int, "seconds": config.seconds, "size": config.size}
    try:
        value = readers[flag.kind](text)
    except ValueError:
        value = -1
    if not flag.minimum <= value < 1 << 62:
        remedy = f"Give {EXPECTED[flag.kind]}, {flag.minimum} or more."
        raise Failure("INVALID_INPUT", f"--{flag.name} can't be {quoted(text)}.", remedy)
    return value


def _check_args(call: Call, words: list[str]) -> None:
    verb, args = call.verb, call.args
    if verb is ROOT:
        raise Failure("USAGE", "No verb was given.", "Search with: rf content PATTERN [PATH...]", "rf --help")
    usage = f"Usage: {verb.usage}"
    # As with rg, -e and -f stand in for the pattern.
    stood_in = call.has("regexp") or call.has("file")
    wanted = [arg for arg in verb.args if not (arg.name == "pattern" and stood_in)]
    for at, arg in enumerate(wanted):
        if arg.choices and (at >= len(args) or args[at] not in arg.choices):
            choice = closest(args[at], arg.choices) if at < len(args) else None
            fixed = call.command(args=[*args[:at], choice or arg.choices[0], *args[at + bool(choice) :]][: len(wanted)])
            if at < len(args):
                raise Failure("UNKNOWN_COMMAND", f"rf {verb.name} has no {quoted(args[at])}.", usage, fixed)
            raise Failure("MISSING_ARGUMENT", f"{arg.usage} is missing.", usage, fixed)
        if arg.required and at >= len(args) and arg.name == "pattern" and call.has("encoding"):
            label = call.value("encoding")
            fixed = call.command(drop=("encoding",), args=[label])
            raise Failure("MISSING_ARGUMENT", f"-E took {quoted(label)} for an encoding.", usage, fixed)
        if arg.required and at >= len(args):
            raise Failure("MISSING_ARGUMENT", f"{arg.usage} is missing.", usage)
    if len(args) > len(wanted) and not (wanted and wanted[-1].repeat):
        raise Failure("USAGE", f"{quoted(args[len(wanted)])} is one argument too many.", usage)
    for flag in verb.flags:
        if flag.required and not call.has(flag.name):
            raise Failure("MISSING_ARGUMENT", f"--{flag.name} is missing.", usage)
