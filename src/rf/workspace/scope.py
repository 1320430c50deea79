"""Where a search looks, and how rg would treat each entry that it meets there."""

import os
from functools import cache
from typing import NamedTuple

from rf.system.disk import is_marked_hidden
from rf.workspace.globs import GlobSet, read_glob
from rf.workspace.ignore import InForce, Rule, Rules


class Scope(NamedTuple):
    paths: tuple[str, ...] = (".",)
    globs: tuple[str, ...] = ()
    caseless_globs: tuple[str, ...] = ()
    types: tuple[tuple[str, bool], ...] = ()  # each name, and whether it is wanted
    max_depth: int | None = None
    follow: bool = False
    no_ignore: bool = False
    hidden: bool = False
    skip: frozenset[str] = frozenset()
    fence: str | None = None  # a resolved folder that no link may lead out of

    def widened(self) -> "Scope":
        """Without the globs and types that select files, and with those that exclude them."""
        return self._replace(
            globs=tuple(glob for glob in self.globs if glob.startswith("!")),
            caseless_globs=tuple(glob for glob in self.caseless_globs if glob.startswith("!")),
            types=tuple(entry for entry in self.types if not entry[1]),
        )


class Veil(NamedTuple):
    """What keeps rg's walk from an entry."""

    rule: Rule | None = None  # the topmost rule that ignores it
    ignored_folder: str | None = None
    dot: str | None = None  # the topmost hidden name
    unhidden: bool = False  # a `!` rule lets a dot name through, which --no-ignore would undo

    @property
    def filters(self) -> tuple[str, ...]:
        return ("ignore",) * bool(self.rule) + ("hidden",) * bool(self.dot)


CLEAR = Veil()


@cache
def file_types() -> dict[str, list[str]]:
    with open(os.path.join(os.path.dirname(__file__), "file_types.txt"), encoding="utf-8") as table:
        rows = [line.rstrip("\n").split(": ", 1) for line in table if not line.startswith("#")]
    types = {name: globs.split(", ") for name, globs in rows}
    return types | {"all": [glob for globs in types.values() for glob in globs]}


class Judge:
    """Applies rg's tests in rg's order: globs, ignore files, types, dots."""

    def __init__(self, scope: Scope) -> None:
        """Raises GlobError."""
        self.scope = scope
        self.rules = Rules()
        globs = [read_glob(text) for text in scope.globs] + [
            read_glob(text, fold=True) for text in scope.caseless_globs
        ]
        self.globs = GlobSet([glob for glob in globs if glob])
        self.globs_select = any(not glob.negated for glob in self.globs.globs)
        types = [read_glob("!" * (not wanted) + glob) for name, wanted in scope.types for glob in file_types()[name]]
        self.types = GlobSet([glob for glob in types if glob])
        self.types_select = any(wanted for _, wanted in scope.types)
        self.narrows = bool(self.globs.globs or scope.types)

    def by_glob(self, path: str, name: str, is_folder: bool) -> bool | None:
        """The globs' final word on an entry, if they have one."""
        if not self.globs.globs:
            return None
        index = self.globs.last_match(path.removeprefix(self.rules.cwd), name, is_folder)
        if index >= 0:
            return not self.globs.globs[index].negated
        return False if self.globs_select and not is_folder else None

    def by_type(self, name: str) -> bool | None:
        index = self.types.last_match(name, name, False)
        if index >= 0:
            return not self.types.globs[index].negated
        return False if self.types_select else None

    def has_file(self, path: str, name: str) -> bool:
        """Whether the file is in scope, hidden or not."""
        verdict = self.by_glob(path, name, False)
        return self.by_type(name) is not False if verdict is None else verdict

    def veil(self, outer: Veil, in_force: InForce, path: str, name: str, is_folder: bool) -> Veil | None:
        """The entry's veil, given that of its folder. None if it is out of scope, or behind a skipped filter."""
        by_type = None
        if self.narrows:
            by_glob = self.by_glob(path, name, is_folder)
            if by_glob is not None:
                return outer if by_glob else None
            by_type = None if is_folder else self.by_type(name)
            if by_type is False:
                return None
        dotted = (name[0] == "." or is_marked_hidden(path)) and not (self.scope.hidden or by_type)
        rule = None
        if not self.scope.no_ignore and (dotted or not outer.rule):
            rule = self.rules.rule_for(in_force, path, name, is_folder)
        if not rule and not dotted:
            return outer
        veil = outer
        if rule and not rule.negated and not outer.rule:
            veil = veil._replace(rule=rule, ignored_folder=path if is_folder else None)
        if dotted:
            veil = veil._replace(unhidden=True) if rule and rule.negated else veil._replace(dot=veil.dot or name)
        return None if self.scope.skip.intersection(veil.filters) else veil
