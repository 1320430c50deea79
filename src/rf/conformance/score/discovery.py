"""Asking a target for its manifest, and deciding whether that can be used."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from rf.conformance.score import MANIFEST_VERSION, strict_json
from rf.conformance.score.strict_json import Object
from rf.conformance.score.target import Target
from rf.core.failure import quoted
from rf.core.result import Json

ENDPOINT = "__rungrad_manifest"
NAMESPACE = re.compile(r"(?!rungrad[/.])[a-z0-9][a-z0-9.-]*/[a-z0-9][a-z0-9._-]*")

# The format: a dict is an object, and a list of one shape is an array of that.
FLAG = dict.fromkeys(("name", "shorthand", "usage", "default", "type"), str) | {"required": bool}
TRAITS = ("requires_auth", "mutates", "supports_dry_run", "destructive", "requires_confirmation", "supports_meta")
COMMAND: dict[str, Any] = {
    **dict.fromkeys(("use", "short"), str),
    **{name: [str] for name in ("path", "examples", "related", "output_modes")},
    "local_flags": [FLAG],
    **dict.fromkeys(TRAITS, bool),
}
TOP: dict[str, Any] = {
    **dict.fromkeys(("schema_version", "spec_version", "tool_name", "tool_version"), str),
    "global_flags": [FLAG],
    "commands": [COMMAND],
}


class Command(NamedTuple):
    path: tuple[str, ...]
    examples: list[str]
    related: list[str]
    output_modes: list[str]
    traits: frozenset[str]  # the boolean fields that are true


class Manifest(NamedTuple):
    global_flags: list[str]
    commands: list[Command]

    def command_for(self, args: Sequence[str]) -> Command | None:
        """The one with the longest path that begins these arguments. The root never counts."""
        fitting = [each for each in self.commands if each.path and each.path == tuple(args[: len(each.path)])]
        return max(fitting, key=lambda each: len(each.path), default=None)


class Discovery(NamedTuple):
    status: str
    reason: str = ""
    schema_version: str = ""
    tool_name: str = ""
    tool_version: str = ""
    command_count: int = 0
    manifest: Manifest | None = None  # only if it is present


DISABLED = Discovery("disabled", "--manifest is off")


def discover(target: Target) -> Discovery:
    done = target.run([ENDPOINT])
    if done.problem:
        return Discovery("invalid", f"`{ENDPOINT}` {done.problem}")
    if done.exit_code == 0:
        return read(done.stdout)
    if done.stdout.decode(errors="replace").lstrip().startswith("{"):
        return Discovery("invalid", f"`{ENDPOINT}` exited {done.exit_code} with an object on stdout")
    return Discovery("missing", f"`{ENDPOINT}` exited {done.exit_code}")


def read(stdout: bytes) -> Discovery:
    try:
        top = _decoded(strict_json.parse(stdout), TOP, "manifest")
    except ValueError as error:
        return Discovery("invalid", f"the output can't be decoded: {error}")
    version = top["schema_version"]
    found = Discovery("present", "", version, top["tool_name"], top["tool_version"], len(top["commands"] or ()))
    if version and version != MANIFEST_VERSION:
        return found._replace(status="unsupported", reason=f"{quoted(version)} isn't {MANIFEST_VERSION}")
    try:
        return found._replace(manifest=_validated(top))
    except ValueError as error:
        return found._replace(status="invalid", reason=str(error))


def _decoded(value: Any, shape: Any, where: str) -> Any:
    """The value in that shape, with a null scalar as empty or false, and a null array as None."""
    if isinstance(shape, dict):
        value = Object([]) if value is None else _expect(value, Object, where)
        fields = {name: _field(value.values(name), inner, f"{where}.{name}") for name, inner in shape.items()}
        return fields | {"extensions": value.values("extensions")}
    if isinstance(shape, list):
        if value is None:
            return None
        return [_decoded(each, shape[0], f"{where}[{at}]") for at, each in enumerate(_expect(value, list, where))]
    return shape() if value is None else _expect(value, shape, where)


def _field(values: list[Any], shape: Any, where: str) -> Any:
    """Of a repeated key every value must have the right type, and the last counts. Null doesn't undo a scalar."""
    counting = [value for value in values if value is not None or isinstance(shape, list)]
    return [_decoded(value, shape, where) for value in counting or [None]][-1]


def _expect(value: Any, kind: type, where: str) -> Any:
    if not isinstance(value, kind):
        names = {Object: "an object", list: "an array", str: "a string", bool: "a boolean"}
        raise ValueError(f"{where} isn't {names[kind]}")
    return value


def _validated(top: Json) -> Manifest:
    for name in ("schema_version", "tool_name"):
        if not top[name]:
            raise ValueError(f"manifest.{name} is empty")
    _check_arrays(top, TOP, "manifest")
    commands: dict[tuple[str, ...], Command] = {}
    for at, each in enumerate(top["commands"]):
        where = f"manifest.commands[{at}]"
        _check_arrays(each, COMMAND, where)
        path = tuple(each["path"])
        if any(segment.split() != [segment] for segment in path):
            raise ValueError(f"{where}.path has a segment that is empty or holds whitespace")
        if path in commands:
            raise ValueError(f"{where}.path is that of an earlier command")
        for extensions in each["extensions"]:
            _check_extensions(extensions, f"{where}.extensions")
        traits = frozenset(name for name in TRAITS if each[name])
        commands[path] = Command(path, each["examples"], each["related"], each["output_modes"], traits)
    if () not in commands:
        raise ValueError("manifest.commands has no root, with the path []")
    return Manifest([flag["name"] for flag in top["global_flags"]], list(commands.values()))


def _check_arrays(fields: Json, shape: dict[str, Any], where: str) -> None:
    for name in shape:
        if fields[name] is None:
            raise ValueError(f"{where}.{name} is absent or null")


def _check_extensions(extensions: Any, where: str) -> None:
    pending = [extensions]
    while pending:
        value = pending.pop()
        if value is None:
            raise ValueError(f"{where} is or holds null")
        if isinstance(value, Object):
            if len(dict(value.pairs)) < len(value.pairs):
                raise ValueError(f"{where} repeats a key")
            pending += dict(value.pairs).values()
        elif isinstance(value, list):
            pending += value
    for namespace, fields in _expect(extensions, Object, where).pairs:
        if not NAMESPACE.fullmatch(namespace):
            raise ValueError(f"{where} has {quoted(namespace)}, which is reserved or isn't owner/product in lower case")
        for name, _ in _expect(fields, Object, f"{where}[{quoted(namespace)}]").pairs:
            if name in COMMAND:
                raise ValueError(f"{where}[{quoted(namespace)}] has {name}, which is the name of a command's field")
