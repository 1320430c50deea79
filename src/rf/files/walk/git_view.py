"""The files that git ignores and rg may not, since rg reads less of git's config, and some rules differently."""

import os
import re
from functools import cached_property
from typing import NamedTuple

from rf.core.environment import Environment, slashed
from rf.core.progress import TimeUp
from rf.files.disk import read_small
from rf.files.formats.encodings import UTF8_MARK
from rf.files.git import checkout
from rf.files.git.config import to_ask
from rf.match.globs import GlobError, GlobSet, read_glob
from rf.match.regex import Engine, engine_for

# rg takes braces for alternatives, has no [[:digit:]], and stops at a line that isn't UTF-8.
READ_OTHERWISE = "[{}\ufffd]|\\[:"
POSIX_CLASS = r"\[(?:[^\[\]]*+\[:\w+:\])++[^\[\]]*+\]"
RULE_LINE = rb"(?m)^[^#\s]"


class _Rules:
    """One ignore file, as git reads it."""

    def __init__(self, content: bytes, folder: str, fold: bool, engine: Engine) -> None:
        """`folder` is where its anchored rules begin, from the repository's root."""
        self.content, self.folder, self.fold, self.engine = content, folder, fold, engine

    @cached_property
    def globs(self) -> GlobSet:
        globs = []
        for line in self.content.removeprefix(UTF8_MARK).decode(errors="surrogateescape").split("\n"):
            # Any one character stands in for a POSIX class, since it is better to mask too much.
            line = re.sub(POSIX_CLASS, "?", re.sub(r"\\?([{}])", r"\\\1", line))
            try:
                glob = read_glob(line, fold=self.fold)
            except GlobError:
                continue
            if glob:
                globs.append(glob)
        return GlobSet(globs, self.engine)

    def ignores(self, path: str, is_folder: bool) -> bool | None:
        """None if no rule matches."""
        index = self.globs.last_match(path.removeprefix(self.folder), path.rpartition("/")[2], is_folder)
        return None if index < 0 else not self.globs.globs[index].negated


class _Folder(NamedTuple):
    rules: tuple[_Rules, ...]  # in the order in which git asks them
    differs: bool  # from what rg makes of it. Mostly it doesn't, and then no rule need be compiled.


class GitView:
    """Of one repository. git is run only if its config may bear on the answer, or a rule covers a file."""

    def __init__(self, top: str, environment: Environment) -> None:
        self.top = top.rstrip("/") + "/"
        self.environment = environment
        self.engine = engine_for(environment)
        self.own = checkout.git_dir(self.top) or self.top + ".git"
        self.common = checkout.common_dir(self.top) or self.own
        excludes_file, self.fold = self._settings()
        contents = [read_small(f"{self.common}/info/exclude"), read_small(excludes_file)]
        rules = tuple(self._rules(content, "") for content in contents if re.search(RULE_LINE, content))
        self.above = _Folder(rules, differs=self.fold or bool(rules))
        self.folders: dict[str, _Folder] = {}

    def also_ignores(self, real: str) -> bool:
        """For a resolved file that rg doesn't ignore."""
        path = real.removeprefix(self.top)
        entries = []  # each folder above the file, and the file
        folder, prefix = self.above, ""
        for name in path.split("/"):
            folder = self._entered(folder, prefix)
            entries.append((prefix + name, folder))
            prefix += name + "/"
        if not folder.differs:
            return False
        is_covered = any(_is_covered(entry, outer, is_folder=entry != path) for entry, outer in entries)
        return is_covered and path not in self.tracked

    @cached_property
    def tracked(self) -> set[str]:
        """git ignores none of these, whatever the rules say."""
        try:
            return set(to_ask(self.top, self.environment).tracked_below([]))
        except (OSError, TimeUp):
            return set()

    def _rules(self, content: bytes, folder: str) -> _Rules:
        return _Rules(content, folder, self.fold, self.engine)

    def _entered(self, outer: _Folder, prefix: str) -> _Folder:
        if prefix not in self.folders:
            place = self.top + prefix
            content = read_small(place + ".gitignore")
            own = (self._rules(content, prefix),) if content else ()
            read_otherwise = bool(re.search(READ_OTHERWISE, content.decode(errors="replace")))
            overruled = any(b"!" in read_small(place + name) for name in (".ignore", ".rgignore"))
            self.folders[prefix] = _Folder(own + outer.rules, outer.differs or read_otherwise or overruled)
        return self.folders[prefix]

    def _settings(self) -> tuple[str, bool]:
        """core.excludesFile and core.ignoreCase."""
        home = self.environment.home
        xdg = self.environment.get("XDG_CONFIG_HOME") or f"{home}/.config"
        files = [f"{self.common}/config", f"{self.own}/config.worktree", f"{home}/.gitconfig", f"{xdg}/git/config"]
        files += [
            self.environment.get("GIT_CONFIG_GLOBAL"),
            self.environment.get("GIT_CONFIG_SYSTEM"),
            "/etc/gitconfig",
        ]
        variables = [value for name, value in self.environment.variables.items() if name.startswith("GIT_CONFIG")]
        text = b"\n".join([*map(read_small, filter(None, files)), *map(os.fsencode, variables)]).lower()
        excludes_file = f"{xdg}/git/ignore"
        # Every repository made on macOS or Windows sets it, which shouldn't cost each search there a run of git.
        fold = bool(re.search(rb"ignorecase(?! = false)", text))
        if b"excludesfile" in text or b"include" in text:
            try:
                repository = to_ask(self.top, self.environment)
                if named := repository.settings(r"^core\.excludesfile$", "--type=path"):
                    excludes_file = slashed(os.path.join(self.top, named[-1]))
                if b"include" in text:
                    fold = repository.settings(r"^core\.ignorecase$", "--type=bool")[-1:] == ["true"] or fold
            except (OSError, TimeUp):
                pass  # without git, its defaults stand
        return excludes_file, fold


def _is_covered(entry: str, folder: _Folder, is_folder: bool) -> bool:
    for rules in folder.rules:
        verdict = rules.ignores(entry, is_folder)
        if verdict is not None:
            return verdict
    return False
