"""Flags and commands in the words of an MCP tool's arguments, for a caller that has no shell."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

from rf.app.registry import MODULES
from rf.core.shapes import Flag
from rf.verbs.verb import Verb

# Internal: `rf mcp --text` sets it for each call, to one of the two values below.
VARIABLE = "RF_TOOL_CALL"
MASKED, MAY_REVEAL = "masked", "may-reveal"
# Internal: the folder that a call without `cwd` runs in, if the server has one.
DEFAULT_CWD = "RF_DEFAULT_CWD"

Arguments = dict[str, Any]


def argument_name(flag: Flag) -> str:
    return flag.name.replace("-", "_")


def spell(flag: Flag, value: str | None = None) -> str:
    name = argument_name(flag)
    if value is not None:
        return f"{name}: {_json(_value(flag, value))}"
    return f"{name}: true" if flag.kind == "switch" else name


def arguments(verb: Verb, flags: Iterable[tuple[Flag, str | None]], args: Sequence[str]) -> Arguments:
    """What a tool is given, to run the verb with these flags and positional arguments."""
    found: Arguments = {}
    for flag, text in flags:
        name = argument_name(flag)
        if flag not in verb.flags:  # such as --config, which the server settles
            continue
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


def changes(old: Arguments, new: Arguments) -> Arguments | None:
    """What to set in a call to make another. None if an argument must go: a client may refuse to send null for it."""
    changed = {name: value for name, value in new.items() if old.get(name) != value}
    # The server may have folded the caller's `pattern` into the old `regexp`.
    return None if old.keys() - new.keys() or "regexp" in changed else changed


def of_same_tool(changed: Arguments) -> str:
    return f"this call with {_json(changed)}" if changed else "this call again"


def of_tool(name: str, given: Arguments, cwd: str) -> str:
    return f"the tool {name} with {_json(given | {'cwd': cwd} if cwd else given)}"


def reworded(prose: str, verb: Verb) -> str:
    """A message with its flags as arguments. What it quotes, and the flags of other programs, stay as they are."""
    flags = {spelling: flag for flag in verb.flags for spelling in flag.spellings}

    def replacement(found: re.Match[str]) -> str:
        if found["flag"] in flags:
            flag, number = flags[found["flag"]], found["number"]
            return spell(flag, number.strip()) if number and flag.takes_value else spell(flag) + (number or "")
        return f"the tool {found['verb']}" if found["verb"] in MODULES else found[0]

    kept = r"(?<!\w)'.*'(?!\w)|\b(?:rg|grep's|git \w+|ast-grep)(?: -[\w-]+)+|\b(?:run|Run:?) rf \w+"
    flag = r"(?<![^ (])(?P<flag>--?[A-Za-z][\w-]*)(?P<number> \d+)?(?=[,.;:)]*(?: |$))"
    return re.sub(rf"(?s){kept}|{flag}|(?<=[a-z] )rf (?P<verb>[a-z]+)", replacement, prose)


def _value(flag: Flag, text: str) -> object:
    if flag.kind == "seconds" and not text.isdecimal():
        return float(text)
    return int(text) if flag.kind != "text" and text.isdecimal() else text


def _json(value: object) -> str:
    """The stand-ins for the bytes of a name that isn't UTF-8 become escapes, which orjson refuses to write."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace").decode()
