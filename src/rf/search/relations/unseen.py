"""What may use a symbol without naming it, so that "no uses" doesn't invite a deletion that breaks something."""

import re
from collections.abc import Iterator

from rf.search.file_kinds import TEST
from rf.search.relations.session import Relations
from rf.search.relations.targets import Target, definition_of
from rf.symbols.resolvers.resolver import Resolver
from rf.symbols.resolvers.texts import places_of
from rf.symbols.resolvers.values import Definition

_FOUND_BY_A_TEST_RUNNER = re.compile(r"(?i:test|set_?up|tear_?down|pytest)|Benchmark|Example|Fuzz|\w+Tests?$")
_PREFIX = re.compile(r"_*[a-z]+(?:_|(?=[A-Z]))")  # visit_ in visit_Name, and on in onClick
_READ_BY_TOOLS = ("heading", "key", "table", "target", "rule")


def by_convention(relations: Relations, target: Target) -> str:
    """As a clause. It is empty if nothing is known to."""
    is_in_tests = relations.kind_of(target.path) == TEST
    if target.listed_as == "test" or (is_in_tests and _FOUND_BY_A_TEST_RUNNER.match(target.word)):
        return "a test runner may find it"
    if target.listed_as in _READ_BY_TOOLS:
        return "a tool or a dependency may read it"
    if target.word in ("main", "Main"):
        return "it may be an entry point"
    found = _resolved(relations, target)
    return found[0].unseen_caller(found[1]) if found else ""


def by_other_code(relations: Relations, target: Target) -> str:
    """The same for what takes a search of the project."""
    found = _resolved(relations, target)
    if not found or target.kind != "method":
        return ""
    if inherited := next(_overridden(relations, *found), None):
        return f"it implements {inherited.name}"
    if place := _where_its_name_is_built(relations, *found):
        return f"its name may be built at {place}"
    return ""


def _resolved(relations: Relations, target: Target) -> tuple[Resolver, Definition] | None:
    project = relations.project
    project.start_afresh()
    resolver, definition = project.resolver(target.path), definition_of(project, target)
    return (resolver, definition) if resolver and definition else None


def _overridden(relations: Relations, resolver: Resolver, method: Definition) -> Iterator[Definition]:
    project = relations.project
    for path in project.files_with(method.word):
        if relations.search.progress.timed_out:
            return
        project.start_afresh()
        file = project.file(path) if project.resolver(path) is resolver else None
        if file is None:
            continue
        for start, _ in places_of(file.data, method.word):
            name = resolver.node_at(file, start)
            other = resolver.definition_at(name) if name.kind in resolver.name_kinds else None
            if other and other.is_member and resolver.overrides(method, other):
                yield other


def _where_its_name_is_built(relations: Relations, resolver: Resolver, method: Definition) -> str:
    """As by `getattr(self, "visit_" + kind)`, in the file of its type or of a base."""
    prefix, owner = _PREFIX.match(method.word), resolver.owner(method)
    if not prefix or not owner:
        return ""
    building = re.compile(rb"""["'`]%b(?:["']\s*\+|\$?\{|%%s)""" % prefix[0].encode())
    types = [each.type for each in resolver.lineage(owner) if each]
    for file in [method.file, *(each.file for each in types if isinstance(each, Definition))]:
        if found := building.search(file.data):
            return f"{relations.hit_of(file.path).name}:{file.line_of(found.start())}"
    return ""
