"""Words in, a Call out."""

import os
import re
from typing import Any

from rf.app.calls import call_of, drawn
from rf.app.cli import corrections, habits
from rf.app.cli.commands import ROOT, command_of
from rf.core.failure import Failure, closest, quoted
from rf.core.follow_up import FollowUp
from rf.core.session import Host
from rf.core.shapes import Flag
from rf.core.typos import typo_for
from rf.files.formats.encodings import labels
from rf.verbs.request import config
from rf.verbs.verb import Arg, Call, Given, Verb

EXPECTED = {"integer": "a whole number", "seconds": "a number of seconds", "size": "a size such as 16000 or 50M"}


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
    _check_args(call)
    habits.check_replacement(call, words)
    return call


def _lost_its_pattern(call: Call, words: list[str]) -> bool:
    """As in `-rnE utf8 src`: beside grep's -r, -E took the one word that is no path."""
    if not call.has("encoding") or call.has_pattern_flag or call.verb.name != "content":
        return False
    is_greps = any(re.fullmatch("-[a-zA-Z]*[rR][a-zA-Z]*", word) for word in words)
    return is_greps and all(os.path.lexists(call.environment.operand(path)) for path in call.args)


def _is_mistyped_encoding(call: Call, label: str) -> bool:
    """Whether it is nearly an encoding, and taking it for an argument leaves a PATH that doesn't exist."""
    paths = call.args if call.has_pattern_flag else call.args[1:]
    exist = all(path == "-" or os.path.lexists(call.environment.path(path)) for path in paths)
    return not exist and label in call.args and closest(label.lower(), labels(), 0.8) is not None


def _read(verb: Verb, words: list[str], host: Host) -> Call:
    typed, args = command_of(verb).split(words)
    given = []
    for flag, text in typed:
        follows_short_flag = flag.short and text not in words and f"--{flag.name}={text}" not in words
        if text and text.startswith("=") and follows_short_flag:
            text = text[1:]  # rg takes -C=2 for -C 2
        given.append(_given(verb, words, flag, text))
    return call_of(verb, habits.settled(verb, given), args, host)


def _given(verb: Verb, words: list[str], flag: Flag, text: str | None) -> Given:
    if text is None:
        return Given(flag, True, None)
    if flag.choices and text not in flag.choices:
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


def _check_args(call: Call) -> None:
    verb, args = call.verb, call.args
    if verb is ROOT:
        ROOT.run(call)
    usage = f"Usage: {verb.usage}"
    wanted = [arg for arg in verb.args if not (arg.name == "pattern" and call.has_pattern_flag)]
    for at, arg in enumerate(wanted):
        if arg.choices and (at >= len(args) or args[at] not in arg.choices):
            raise _wrong_action(call, at, wanted)
        if arg.required and at >= len(args) and arg.name == "pattern" and call.has("encoding"):
            label = call.value("encoding")
            fixed = drawn(call, FollowUp(drop=("encoding",), args=[label]))
            raise Failure("MISSING_ARGUMENT", f"-E took {quoted(label)} for an encoding.", usage, fixed)
        if arg.required and at >= len(args):
            raise Failure("MISSING_ARGUMENT", f"{arg.usage} is missing.", usage)
    if len(args) > len(wanted) and not (wanted and wanted[-1].repeat):
        raise Failure("USAGE", f"{quoted(args[len(wanted)])} is one argument too many.", usage)
    for flag in verb.flags:
        if flag.required and not call.has(flag.name):
            raise Failure("MISSING_ARGUMENT", f"--{flag.name} is missing.", usage)


def _wrong_action(call: Call, at: int, wanted: list[Arg]) -> Failure:
    """For a word such as the `export` of `plugin export`, which is mistyped or left out."""
    args, choices, usage = list(call.args), wanted[at].choices, f"Usage: {call.verb.usage}"
    is_missing = at >= len(args)
    near = None if is_missing else closest(args[at], choices)
    if near:
        args[at] = near
    else:
        args.insert(at, choices[0])
    fixed = drawn(call, FollowUp(args=args[: len(wanted)]))
    if is_missing:
        return Failure("MISSING_ARGUMENT", f"{wanted[at].usage} is missing.", usage, fixed)
    return Failure("UNKNOWN_COMMAND", f"rf {call.verb.name} has no {quoted(call.args[at])}.", usage, fixed)
