"""Ignore files: which are in force in a folder, and which rule of theirs covers an entry."""

import os
import re
from collections.abc import Container
from typing import NamedTuple

from rf.git.checkout import common_dir, read_small
from rf.readings.encodings import UTF8_MARK
from rf.workspace.globs import GlobError, GlobSet, read_glob

IGNORE_FILES = (".rgignore", ".ignore", ".gitignore")  # the earlier kind wins, at any depth
GITIGNORE, EXCLUDE = 2, 3
REPOSITORY_MARKS = (".git", ".jj")
NOTABLE = frozenset(IGNORE_FILES + REPOSITORY_MARKS)


class Rule(NamedTuple):
    text: str
    source: str
    line: int
    negated: bool


class Source(NamedTuple):
    """An ignore file. Its rules see the entry at `path` as `lead + path[cut:]`."""

    kind: int
    file: str
    cut: int
    lead: str


class InForce(NamedTuple):
    sources: tuple[Source, ...] = ()  # in the order in which they are asked
    repository: str | None = None  # the nearest repository's root, as a path with its last slash


def entering(outer: InForce, folder: str, names: Container[str], cut: int, lead: str = "") -> InForce:
    """What is in force inside `folder`, which holds `names`."""
    sources, repository = list(outer.sources), outer.repository
    if any(mark in names and os.path.exists(folder + mark) for mark in REPOSITORY_MARKS):
        repository = folder
        sources = [source for source in sources if source.kind < GITIGNORE]
        if git := common_dir(folder):
            sources.append(Source(EXCLUDE, f"{git}/info/exclude", cut, lead))
    kinds = IGNORE_FILES if repository is not None else IGNORE_FILES[:GITIGNORE]
    own = [Source(kind, folder + name, cut, lead) for kind, name in enumerate(kinds) if name in names]
    return InForce(tuple(sorted(own + sources, key=lambda source: source.kind)), repository)


def notable_in(folder: str) -> list[str]:
    return [name for name in NOTABLE if os.path.exists(folder + name)]


def above(folder: str) -> InForce:
    """What the folders above `folder` put in force, counted from where it really is."""
    real = slashed(os.path.realpath(folder or ".")).rstrip("/") + "/"
    in_force = InForce()
    for slash in re.finditer("/(?=.)", real, re.DOTALL):
        parent = real[: slash.end()]
        in_force = entering(in_force, parent, notable_in(parent), len(folder), real[slash.end() :])
    return in_force


def slashed(path: str) -> str:
    return path.replace(os.sep, "/")


def global_file() -> str:
    """git's global excludes file, looked for as rg looks for it."""
    home = os.path.expanduser("~")
    xdg = os.environ.get("XDG_CONFIG_HOME") or f"{home}/.config"
    system = os.environ.get("GIT_CONFIG_SYSTEM") or "/etc/gitconfig"
    for config in (os.environ.get("GIT_CONFIG_GLOBAL"), f"{home}/.gitconfig", f"{xdg}/git/config", system):
        text = read_small(config) if config else b""
        if b"excludesfile" in text.lower() and (
            found := re.search(rb'(?im)^\s*excludesfile\s*=\s*"?\s*(\S+?)\s*"?\s*$', text)
        ):
            return os.fsdecode(found[1]).replace("~", home)
    return f"{xdg}/git/ignore"


class IgnoreFile:
    def __init__(self, content: bytes, source: str) -> None:
        self.source = source
        self.lines: list[tuple[int, str]] = []
        globs = []
        for number, raw in enumerate(content.removeprefix(UTF8_MARK).split(b"\n"), 1):
            try:
                line = raw.removesuffix(b"\r").decode()
                glob = read_glob(line, lenient=True)
            except UnicodeDecodeError:  # rg stops reading here
                break
            except GlobError:
                continue
            if glob:
                globs.append(glob)
                self.lines.append((number, line if line.endswith("\\ ") else line.rstrip()))
        self.globs = GlobSet(globs)

    def rule_for(self, path: str, name: str, is_folder: bool) -> Rule | None:
        index = self.globs.last_match(path, name, is_folder)
        if index < 0:
            return None
        number, text = self.lines[index]
        return Rule(text, self.source, number, self.globs.globs[index].negated)


class Rules:
    """Reads each ignore file once, when a rule of its might first be needed."""

    def __init__(self) -> None:
        self.files: dict[str, IgnoreFile] = {}
        self.cwd = slashed(os.getcwd()).rstrip("/") + "/"
        path, home = slashed(global_file()), slashed(os.path.expanduser("~")).rstrip("/") + "/"
        shown = "~/" + path.removeprefix(home) if path.startswith(home) else self._shown(path)
        self.global_rules = IgnoreFile(read_small(path), shown)

    def file(self, path: str) -> IgnoreFile:
        if path not in self.files:
            self.files[path] = IgnoreFile(read_small(path), self._shown(path))
        return self.files[path]

    def rule_for(self, in_force: InForce, path: str, name: str, is_folder: bool) -> Rule | None:
        for _, file, cut, lead in in_force.sources:
            if rule := self.file(file).rule_for(lead + path[cut:], name, is_folder):
                return rule
        if in_force.repository is None or not self.global_rules.lines:
            return None
        return self.global_rules.rule_for(path.removeprefix(self.cwd), name, is_folder)

    def _shown(self, path: str) -> str:
        try:
            return slashed(os.path.relpath(path, self.cwd))
        except ValueError:  # on another drive
            return path
