"""Flags and commands in the words of an MCP tool's arguments, for a caller that has no shell."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rf.core.shapes import Flag, Verb
from rf.verbs.table import VERBS

# Internal: `rf mcp --text` sets it for each call, to one of the two values below.
VARIABLE = "RF_TOOL_CALL"
MASKED, MAY_REVEAL = "masked", "may-reveal"
# Internal: `rf mcp` sets it to the most bytes of a page that one message can carry.
CEILING = "RF_PAGE_CEILING"

Arguments = dict[str, Any]


def argument_name(flag: Flag) -> str:
    return flag.name.replace("-", "_")


def spell(flag: Flag, value: str | None = None) -> str:
    name = argument_name(flag)
    if value is not None:
        return f"{name}: {_json(_value(flag, value))}"
    return f"{name}: true" if flag.kind == "switch" else name


def arguments(verb: Verb, flag_words: Iterable[str], args: Sequence[str]) -> Arguments:
    """What a tool is given, to run the verb with these flags and positional arguments."""
    found: Arguments = {}
    for flag, text in _flags(verb, flag_words):
        name = argument_name(flag)
        if text is None:
            found[name] = found.get(name, 0) + 1 if flag.kind == "count" else True
        elif flag.repeat:
            found.setdefault(name, []).append(text)
        else:
            found[name] = _value(flag, text)
    rest = list(args)
    for arg in verb.args:
        if not rest or (arg.name == "pattern" and "regexp" in found):
            continue
        found[arg.name] = rest if arg.repeat else rest.pop(0)
    return found


def repeated(old: Arguments, new: Arguments) -> str:
    """Only what changes, which is short and needs no `cwd`. null takes an argument away."""
    changes = {name: new.get(name) for name in new | old if new.get(name) != old.get(name)}
    if changes.get("regexp"):  # the server may have folded the caller's `pattern` into the old list
        changes.setdefault("pattern", None)
    return f"this call with {_json(changes)}" if changes else "this call again"


def of_tool(name: str, given: Arguments, cwd: str) -> str:
    return f"the tool {name} with {_json(given | {'cwd': cwd} if cwd else given)}"


def reworded(prose: str, verb: Verb) -> str:
    """A message with its flags as arguments. What it quotes, and the flags of other programs, stay as they are."""
    flags = _by_spelling(verb)

    def replacement(found: re.Match[str]) -> str:
        if found["flag"] in flags:
            flag, number = flags[found["flag"]], found["number"]
            return spell(flag, number.strip()) if number and flag.takes_value else spell(flag) + (number or "")
        return f"the tool {found['verb']}" if found["verb"] in VERBS else found[0]

    kept = r"(?<!\w)'.*'(?!\w)|\b(?:rg|grep's|git \w+|ast-grep)(?: -[\w-]+)+|\b(?:run|Run:?) rf \w+"
    flag = r"(?<![^ (])(?P<flag>--?[A-Za-z][\w-]*)(?P<number> \d+)?(?=[,.;:)]*(?: |$))"
    return re.sub(rf"(?s){kept}|{flag}|(?<=[a-z] )rf (?P<verb>[a-z]+)", replacement, prose)


def _by_spelling(verb: Verb) -> dict[str, Flag]:
    return {spelling: flag for flag in verb.flags for spelling in flag.spellings}


def _flags(verb: Verb, words: Iterable[str]) -> Iterator[tuple[Flag, str | None]]:
    """rf wrote these words itself: a flag and its value, or a cluster of switches."""
    flags, rest = _by_spelling(verb), iter(words)
    for word in rest:
        spelling, joined, text = word.partition("=")
        if spelling not in flags:
            if not word.startswith("--"):
                yield from ((flags[f"-{letter}"], None) for letter in word[1:])
        elif not flags[spelling].takes_value:
            yield flags[spelling], None
        else:
            yield flags[spelling], text if joined else next(rest)


def _value(flag: Flag, text: str) -> object:
    if flag.kind == "seconds" and not text.isdecimal():
        return float(text)
    return int(text) if flag.kind != "text" and text.isdecimal() else text


def _json(value: object) -> str:
    """The stand-ins for the bytes of a name that isn't UTF-8 become JSON's escapes."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace").decode()
