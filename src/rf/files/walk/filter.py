"""How rg would treat each entry that a walk meets."""

import os
from functools import lru_cache

from rf.core.environment import Environment
from rf.core.findings import HiddenBy
from rf.core.request import Scope
from rf.files.disk import is_marked_hidden
from rf.files.walk.ignore import InForce, Rules
from rf.files.walk.third_party import TOOL_FOLDERS
from rf.match.globs import GlobSet, read_glob


@lru_cache(maxsize=8)
def file_types(changes: tuple[str, ...] = ()) -> dict[str, list[str]]:
    """rg's types, after the `type_changes` of a scope. Raises KeyError if one includes a type that doesn't exist."""
    with open(os.path.join(os.path.dirname(__file__), "file_types.txt"), encoding="utf-8") as table:
        rows = [line.rstrip("\n").split(": ", 1) for line in table if not line.startswith("#")]
    types = {name: globs.split(", ") for name, globs in rows}
    for change in changes:
        if change.startswith("!"):
            types.pop(change[1:], None)
            continue
        name, *include, value = change.split(":")
        added = [glob for other in value.split(",") for glob in types[other]] if include else [value]
        types[name] = types.get(name, []) + added
    return types | {"all": [glob for globs in types.values() for glob in globs]}


def _globs_of_type(name: str, scope: Scope) -> list[str]:
    types = file_types(scope.type_changes)
    if name.startswith("!"):
        return ["!" + glob for glob in types[name[1:]]]
    return types[name]


class PathFilter:
    """Applies rg's tests in rg's order: globs, ignore files, types, dots."""

    def __init__(self, environment: Environment, scope: Scope) -> None:
        """Raises GlobError."""
        self.scope = scope
        self.environment = environment
        self.rules = Rules(environment, scope)
        globs = [read_glob(text, fold=scope.glob_case_insensitive) for text in scope.globs] + [
            read_glob(text, fold=True) for text in scope.caseless_globs
        ]
        self.globs = GlobSet([glob for glob in globs if glob], self.rules.engine)
        self.globs_select = any(not glob.negated for glob in self.globs.globs)
        types = [read_glob(glob) for name in scope.types for glob in _globs_of_type(name, scope)]
        self.types = GlobSet([glob for glob in types if glob], self.rules.engine)
        self.types_select = any(not name.startswith("!") for name in scope.types)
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

    def hidden_by(self, outer: HiddenBy, in_force: InForce, path: str, name: str, is_folder: bool) -> HiddenBy | None:
        """What hides the entry, given what hides its folder. None if it is out of scope, or behind a skipped filter."""
        by_type = None
        if self.narrows:
            by_glob = self.by_glob(path, name, is_folder)
            if by_glob is not None:
                return outer if by_glob else None
            by_type = None if is_folder else self.by_type(name)
            if by_type is False:
                return None
        shows_hidden = self.scope.hidden or by_type  # -t lets a hidden file in
        dotted = not shows_hidden and (name[0] == "." or is_marked_hidden(self.environment.base, path))
        rule = None
        if self.rules.apply and (dotted or not outer.rule):
            rule = self.rules.rule_for(in_force, path, name, is_folder)
        hidden_by = outer
        if is_folder and name in TOOL_FOLDERS and not outer.tool_folder and (outer.rule or (rule and not rule.negated)):
            hidden_by = hidden_by._replace(tool_folder=path)
        if not rule and not dotted:
            return hidden_by
        if rule and not rule.negated and not outer.rule:
            hidden_by = hidden_by._replace(rule=rule, ignored_folder=path if is_folder else None)
        if dotted and rule and rule.negated:
            hidden_by = hidden_by._replace(unhidden=True)
        elif dotted:
            hidden_by = hidden_by._replace(dot=hidden_by.dot or name)
        return None if any(name in self.scope.skip for name in hidden_by.filters) else hidden_by
