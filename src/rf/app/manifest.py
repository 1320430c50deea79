"""rf's own rungrad manifest, generated from the tables that it runs on."""

from dataclasses import replace

from rf.app.cli.commands import ROOT
from rf.app.registry import all_verbs
from rf.conformance.score import MANIFEST_VERSION, SPEC_VERSION
from rf.core import TOOL_VERSION, flags
from rf.core.result import Json
from rf.core.shapes import Flag
from rf.verbs.verb import Verb

# The format uses the type names of Go's pflag. A value with a unit, such as 30s or 50M, is a string.
TYPES = {"switch": "bool", "count": "count", "integer": "int"}


def manifest() -> Json:
    commands: dict[tuple[str, ...], Json] = {(): _group((), ROOT.summary)}
    for verb in all_verbs():
        name = tuple(verb.name.split())
        actions = verb.args[0].choices if verb.args else ()
        for path in [(*name, action) for action in actions] or [name]:
            commands[path] = _command(path, verb)
            for length in range(1, len(path)):
                commands.setdefault(path[:length], _group(path[:length], verb.summary))
    return {
        "schema_version": MANIFEST_VERSION,
        "spec_version": SPEC_VERSION,
        "tool_name": "rf",
        "tool_version": TOOL_VERSION,
        "global_flags": _flags(flags.GLOBAL),
        "commands": [commands[path] for path in sorted(commands)],
    }


def _group(path: tuple[str, ...], summary: str) -> Json:
    """The root, or a word that does nothing until another follows."""
    return _command(path, replace(ROOT, name=" ".join(path), summary=summary)) | {"output_modes": []}


def _command(path: tuple[str, ...], verb: Verb) -> Json:
    return {
        "path": list(path),
        "use": " ".join(["rf", *path][-1:] + verb.usage.split()[len(path) + 1 :]),
        "short": verb.summary,
        "examples": list(verb.examples),
        "related": list(verb.related),
        "output_modes": ["human", "json"],
        "requires_auth": False,
        "mutates": verb.mutates,
        "supports_dry_run": any(flag.name == "dry-run" for flag in verb.flags),
        "destructive": False,
        "requires_confirmation": False,
        "supports_meta": False,
        "local_flags": _flags(verb.flags),
    }


def _flags(rows: tuple[Flag, ...]) -> list[Json]:
    return [
        {
            "name": flag.name,
            "shorthand": flag.short,
            "usage": flag.help,
            "default": {"switch": "false", "count": "0"}.get(flag.kind, ""),
            "type": TYPES.get(flag.kind, "stringArray" if flag.repeat else "string"),
            "required": flag.required,
        }
        for flag in sorted(rows, key=lambda flag: flag.name)
    ]
