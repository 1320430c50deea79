"""The usual mistakes in the NAME of `rf files`, and the NAME and PATHs that mend each."""

import os
import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from rf.core.environment import Environment, printed, slashed
from rf.core.request import Request
from rf.files.disk import is_within
from rf.match.pattern import escape
from rf.match.regex.parse import parse
from rf.match.regex.tree import (
    CharSet,
    Choice,
    Combined,
    Look,
    Named,
    Node,
    PatternError,
    Range,
    Repeat,
    Sequence,
    Text,
)
from rf.search.hints import glob_repairs

MAX_ALTERNATIVES = 32
START, END = "\0^", "\0$"  # stand for a regex's anchors; no name has a NUL


class NameRepair(NamedTuple):
    how: str  # completes "2 files match ..."
    name: str
    paths: tuple[str, ...] | None = None  # where they aren't the caller's


def repairs(request: Request, name: str) -> list[NameRepair]:
    """The likeliest first."""
    found = list(_of_a_path(request, name)) if set("/\\,|").intersection(name) else []
    if glob := _regex_as_glob(name):
        found.append(NameRepair("if NAME, a regex, is written as a glob", glob))
    folder = printed(name).strip("/")
    if folder and not folder.endswith("**"):
        found.append(NameRepair("in a folder of that name", f"**/{folder.removeprefix('**/').removesuffix('/*')}/**"))
    if folder and set("*?/\\").isdisjoint(folder):
        found.append(NameRepair("in a folder whose name holds NAME", f"**/*{folder}*/**"))
    return [each for each in found if (each.name, each.paths) != (name, None)]


def hint_literals(repair: NameRepair) -> tuple[str, ...]:
    """Regexes of which a file's path must hold one for the repair to match it. Empty if none can be named."""
    text = repair.name
    is_list = text.startswith("{") and re.fullmatch(r"\{[^{}\[\\]*\}", text)
    alternatives = text[1:-1].split(",") if is_list else [text]
    literals = []
    for each in alternatives:
        outside = re.sub(r"(?s)\\.|[\[{].*[\]}]", "*", each) if set("\\[{").intersection(each) else each
        literals.append(max(re.findall(r"[\w .-]+", outside, re.ASCII), key=len, default=""))
    return tuple(map(escape, literals)) if all(literals) and repair.paths is None else ()


def _of_a_path(request: Request, name: str) -> Iterator[NameRepair]:
    environment = request.environment
    if len(parts := glob_repairs.parts(name)) > 1:
        yield NameRepair("if the list is written with braces", _in_braces([_as_glob(part) for part in parts]))
    yield from _from_its_folder(request, name)
    for spelling in glob_repairs.spellings(name):
        yield NameRepair("if NAME is spelled otherwise", spelling)
        bare = printed(spelling).lstrip("/")
        for rest in glob_repairs.without_own_folder(environment, bare):
            yield NameRepair("without the caller's own folder in NAME", "/" + rest if _is_glob(rest) else rest)
        if "/" in bare and not bare.startswith("**/"):
            yield NameRepair("with **/ before NAME, which is matched from the top of PATH", "**/" + bare)


def _from_its_folder(request: Request, name: str) -> Iterator[NameRepair]:
    """For a NAME that spells the way from the caller's folder, or from the top of the disk."""
    environment, scope = request.environment, request.scope
    exists = os.path.exists(environment.path(name))
    path, rest = (name, "") if exists else glob_repairs.split_at_folder(environment, name)
    if "/" not in name or not path.strip("/"):
        return
    real = os.path.realpath(environment.path(path))
    if scope.confined_to and not is_within(real, scope.confined_to):
        return
    in_scope = any(is_within(real, os.path.realpath(environment.path(each))) for each in scope.paths)
    leads_out = os.path.isabs(name) or name.startswith("../")
    if leads_out or ((exists or in_scope) and scope.paths != (".",)):
        how = "with NAME's folder as PATH, since NAME is matched against the path below PATH"
        for spelling in glob_repairs.spellings(rest):
            yield NameRepair(how, "/" + spelling if _is_glob(rest) else spelling, (_shortest(environment, path, real),))


def _shortest(environment: Environment, path: str, real: str) -> str:
    if os.path.isdir(real) and is_within(real, environment.folder):
        return environment.relative(real)
    return slashed(path).rstrip("/")


def _is_glob(text: str) -> bool:
    return bool(set("*?[{").intersection(text))


def _as_glob(part: str) -> str:
    if _is_glob(part):
        return part
    return f"**/*{part}*" if "/" in part else f"*{part}*"


def _in_braces(globs: list[str]) -> str:
    if len(globs) == 1:
        return globs[0]
    if any("/" in glob for glob in globs):  # then all are matched against the path
        globs = [glob if "/" in glob else f"**/{glob}" for glob in globs]
    return "{" + ",".join(globs) + "}"


def _regex_as_glob(name: str) -> str | None:
    """The nearest glob, which may match more. None unless NAME has what only a regex would have."""
    # config.* and .*rc are ordinary globs.
    signs = ("\\", "^", "$", "|", ".+", "]+", ")+")
    if not (any(sign in name for sign in signs) or ".*" in name[:-1]) or re.fullmatch(r"\.\*\w+", name):
        return None
    try:
        spelled = _spelled(parse(re.sub(r"(?<!\\)\.(?=\w)", r"\\.", name), "u", within_line=False).tree)
    except PatternError:
        return None
    globs = []
    for each in spelled:
        glob = re.sub(r"(?<!\\)\*+", "*", f"*{each}*".replace("*" + START, "").replace(END + "*", ""))
        if "/" in glob:
            glob = re.sub(r"(?<![^/])\*", "**/*", glob).replace("**/*/", "**/")
        globs.append(glob)
    if any("\0" in glob or not glob.strip("*?/") for glob in globs):
        return None
    glob = _in_braces(list(dict.fromkeys(globs)))
    return glob if _is_glob(glob) else f"**/{glob}"


def _spelled(node: Node) -> list[str]:
    """Globs that together match what the node does. Raises PatternError if that takes too many."""
    if isinstance(node, Text):
        return [re.sub(r"[\\*?\[\]{},]", r"\\\g<0>", node.text)]
    if isinstance(node, Look):
        return [{r"\A": START, r"\z": END}.get(node.kind, "")]
    if isinstance(node, Choice):
        return [glob for each in node.nodes for glob in _spelled(each)]
    if isinstance(node, Repeat):
        if node.least > MAX_ALTERNATIVES:
            raise PatternError("too long for a glob")
        required = _spelled(Sequence((node.node,) * node.least))
        if node.most == node.least:
            return required
        return ["", *_spelled(node.node)] if node.most == 1 else [glob + "*" for glob in required]
    if isinstance(node, Sequence):
        globs = [""]
        for each in node.nodes:
            globs = [start + end for start, end in product(globs, _spelled(each))]
            if len(globs) > MAX_ALTERNATIVES:
                raise PatternError("too many alternatives for a glob")
        return globs
    members = _class_members(node.members)
    return [f"[{members}]" if members else "?"]


def _class_members(members: CharSet) -> str | None:
    if isinstance(members, Named):
        return "0-9" if members.kind == "d" else None
    if isinstance(members, Range):
        low, high = chr(members.low), chr(members.high)
        return (low if low == high else f"{low}-{high}") if re.fullmatch(r"[\w.]+", low + high, re.ASCII) else None
    if isinstance(members, Combined) and members.operator == "|":
        parts = [_class_members(each) for each in members.members]
        return "".join(filter(None, parts)) if all(parts) else None
    return None
