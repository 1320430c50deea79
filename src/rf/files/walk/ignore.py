"""Ignore files: which are in force in a folder, and which rule of theirs covers an entry."""

import os
import re
from collections.abc import Container
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from rf.core.environment import Environment, slashed
from rf.core.findings import Rule
from rf.core.request import Scope
from rf.files.disk import read_small
from rf.files.formats.encodings import UTF8_MARK
from rf.files.git.checkout import common_dir
from rf.match.globs import GlobError, GlobSet, read_glob
from rf.match.regex import Engine, engine_for

IGNORE_FILES = (".rgignore", ".ignore", ".gitignore")  # the earlier kind wins, at any depth
RGIGNORE, IGNORE, GITIGNORE, EXCLUDE, GLOBAL = range(5)
REPOSITORY_MARKS = (".git", ".jj")
NOTABLE = frozenset(IGNORE_FILES + REPOSITORY_MARKS)


class PlacedFile(NamedTuple):
    """An ignore file. Its rules see an entry as `lead + entry[cut:]`."""

    kind: int
    path: str
    cut: int
    lead: str


class InForce(NamedTuple):
    files: tuple[PlacedFile, ...] = ()  # in the order in which they are asked
    repository: str | None = None  # the nearest repository's root, as a path with its last slash
    without_git: bool = False  # git's files count outside a repository too, and across the root of one


def entering(
    environment: Environment, outer: InForce, folder: str, names: Container[str], cut: int, lead: str = ""
) -> InForce:
    """What is in force inside `folder`, which holds `names`."""
    files, repository = list(outer.files), outer.repository
    if any(mark in names and os.path.exists(environment.path(folder + mark)) for mark in REPOSITORY_MARKS):
        repository = folder
        files = [file for file in files if file.kind < GITIGNORE or outer.without_git]
        if git := common_dir(environment.path(folder or "./")):
            files.append(PlacedFile(EXCLUDE, f"{git}/info/exclude", cut, lead))
    kinds = IGNORE_FILES if repository is not None or outer.without_git else IGNORE_FILES[:GITIGNORE]
    own = [PlacedFile(kind, folder + name, cut, lead) for kind, name in enumerate(kinds) if name in names]
    return InForce(tuple(sorted(own + files, key=lambda file: file.kind)), repository, outer.without_git)


def looking_into(environment: Environment, outer: InForce, folder: str, cut: int, lead: str = "") -> InForce:
    """As `entering`, for a folder that hasn't been listed."""
    place = environment.path(folder or "./")
    names = [name for name in NOTABLE if os.access(place + name, os.F_OK)]
    return entering(environment, outer, folder, names, cut, lead)


def above(environment: Environment, folder: str, without_git: bool = False) -> InForce:
    """What the folders above `folder` put in force, counted from where it really is."""
    real = slashed(os.path.realpath(environment.path(folder))).rstrip("/") + "/"
    in_force = InForce(without_git=without_git)
    for slash in re.finditer("/(?=.)", real, re.DOTALL):
        in_force = looking_into(environment, in_force, real[: slash.end()], len(folder), real[slash.end() :])
    return in_force


def global_file(environment: Environment) -> str:
    """git's global excludes file, looked for as rg looks for it."""
    home = environment.home
    xdg = environment.get("XDG_CONFIG_HOME") or f"{home}/.config"
    system = environment.get("GIT_CONFIG_SYSTEM") or "/etc/gitconfig"
    for config in (environment.get("GIT_CONFIG_GLOBAL"), f"{home}/.gitconfig", f"{xdg}/git/config", system):
        text = read_small(environment.path(config)) if config else b""
        if b"excludesfile" in text.lower() and (
            found := re.search(rb'(?im)^\s*excludesfile\s*=\s*"?\s*(\S+?)\s*"?\s*$', text)
        ):
            return os.fsdecode(found[1]).replace("~", home)
    return f"{xdg}/git/ignore"


class IgnoreFile:
    def __init__(self, content: bytes, source: str, fold: bool, engine: Engine) -> None:
        self.source = source
        self.lines: list[tuple[int, str]] = []
        globs = []
        for number, raw in enumerate(content.removeprefix(UTF8_MARK).split(b"\n"), 1):
            try:
                line = raw.removesuffix(b"\r").decode()
                glob = read_glob(line, lenient=True, fold=fold)
            except UnicodeDecodeError:  # rg stops reading here
                break
            except GlobError:
                continue
            if glob:
                globs.append(glob)
                self.lines.append((number, line if line.endswith("\\ ") else line.rstrip()))
        self.globs = GlobSet(globs, engine)

    def rule_for(self, path: str, name: str, is_folder: bool) -> Rule | None:
        index = self.globs.last_match(path, name, is_folder)
        if index < 0:
            return None
        number, text = self.lines[index]
        return Rule(text, self.source, number, self.globs.globs[index].negated)


@lru_cache(maxsize=1024)
def _compiled(content: bytes, source: str, fold: bool, engine: Engine) -> IgnoreFile:
    """By content, so that it is never stale: the scan, the masks and later calls all need the same files."""
    return IgnoreFile(content, source, fold, engine)


def _kinds_in(scope: Scope) -> set[int]:
    """The kinds of ignore file that the flags leave in force."""
    off = {
        RGIGNORE: scope.no_ignore_dot,
        IGNORE: scope.no_ignore_dot,
        GITIGNORE: scope.no_ignore_vcs,
        EXCLUDE: scope.no_ignore_vcs or scope.no_ignore_exclude,
        GLOBAL: scope.no_ignore_vcs or scope.no_ignore_global,
    }
    return {kind for kind in off if not off[kind] and not scope.no_ignore}


class Rules:
    """Reads each ignore file once, when a rule of its might first be needed."""

    def __init__(self, environment: Environment, scope: Scope) -> None:
        self.environment = environment
        self.scope = scope
        self.engine = engine_for(environment)
        self.kinds = _kinds_in(scope)
        named = () if scope.no_ignore_files else scope.ignore_files[::-1]  # the last one wins
        self.named = [self._read(path, self._shown(path), fold=False) for path in named]
        self.apply = bool(self.kinds or self.named)
        self.files: dict[str, IgnoreFile] = {}
        self._asked_under = cache(self._files_under)
        self.cwd = slashed(environment.folder).rstrip("/") + "/"

    @cached_property
    def global_rules(self) -> IgnoreFile:
        path, home = slashed(global_file(self.environment)), slashed(self.environment.home).rstrip("/") + "/"
        shown = "~/" + path.removeprefix(home) if path.startswith(home) else self._shown(path)
        return self._read(path, shown, self.scope.ignore_file_case_insensitive)

    def file(self, path: str) -> IgnoreFile:
        if path not in self.files:
            self.files[path] = self._read(path, self._shown(path), self.scope.ignore_file_case_insensitive)
        return self.files[path]

    def _read(self, path: str, shown: str, fold: bool) -> IgnoreFile:
        return _compiled(read_small(self.environment.path(path)), shown, fold, self.engine)

    def rule_for(self, in_force: InForce, path: str, name: str, is_folder: bool) -> Rule | None:
        placed, unplaced = self._asked_under(in_force)
        for rules, cut, lead in placed:
            if rule := rules.rule_for(lead + path[cut:], name, is_folder):
                return rule
        for rules in unplaced:
            if rule := rules.rule_for(path.removeprefix(self.cwd), name, is_folder):
                return rule
        return None

    def _files_under(self, in_force: InForce) -> tuple[list[tuple[IgnoreFile, int, str]], list[IgnoreFile]]:
        """The files to ask, in order: those that have a place in the tree, and the others. Empty ones are left out."""
        placed = [
            (self.file(path), cut, lead)
            for kind, path, cut, lead in in_force.files
            if kind in self.kinds and not (lead and self.scope.no_ignore_parent)  # only a file above PATH has a lead
        ]
        has_git = in_force.repository is not None or in_force.without_git
        unplaced = [self.global_rules, *self.named] if has_git and GLOBAL in self.kinds else self.named
        return [each for each in placed if each[0].lines], [each for each in unplaced if each.lines]

    def _shown(self, path: str) -> str:
        try:
            return self.environment.relative(path)
        except ValueError:  # on another drive
            return path
