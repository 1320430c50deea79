"""A symbol that is asked about, in a form that outlives a parse and can go to a worker."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from rf.search.relations.project import Project
from rf.symbols.resolvers.resolver import Resolver
from rf.symbols.resolvers.texts import places_of, start_of_line
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import Definition


@dataclass(frozen=True, slots=True)
class Target:
    identity: Hashable  # equal for a prototype and its body, and for overloads
    name: str = field(compare=False)
    path: str = field(compare=False)
    line: int = field(compare=False)  # of its name
    start: int = field(compare=False)  # the offset of its name
    word: str = field(compare=False)
    kind: str = field(compare=False, default="")  # a resolver's; empty where none reads the file
    is_property: bool = field(compare=False, default=False)
    is_third_party: bool = field(compare=False, default=False)
    listed_as: str = field(compare=False, default="")  # the outline's kind, for a symbol that was asked about

    @property
    def is_function(self) -> bool:
        """Or may be, where no resolver reads it."""
        if self.kind:
            return self.kind in ("function", "method", "macro") or self.is_property
        return self.listed_as in ("function", "method", "macro", "")

    @property
    def is_type(self) -> bool:
        return (self.kind or self.listed_as) in ("type", "interface", "class")


def target_of(definition: Definition) -> Target:
    name = definition.name_node
    place = name.file.path, name.line, name.start
    return Target(definition.identity, definition.name, *place, name.text, definition.kind, definition.is_property)


def definition_of(project: Project, target: Target) -> Definition | None:
    resolver, file = project.resolver(target.path), project.file(target.path) if target.kind else None
    return resolver.definition_at(resolver.node_at(file, target.start)) if resolver and file else None


def target_at(project: Project, path: str, line: int, name: str) -> Target:
    """The symbol of this name, which may be qualified, whose own name stands on that line."""
    word, data = name.rpartition(".")[2], project.read(path) or b""
    low = start_of_line(data, line)
    starts = [low + start for start, _ in places_of(data[low:].partition(b"\n")[0], word)]
    resolver, file = project.resolver(path), project.file(path)
    if resolver and file:
        for node in (resolver.node_at(file, start) for start in starts):
            if node.kind in resolver.name_kinds and (found := resolver.definition_at(node) or _set_at(resolver, node)):
                return target_of(found)
    return unresolved_target(path, name, line, starts[0] if starts else -1)


def _set_at(resolver: Resolver, name: Node) -> Definition | None:
    """To an outline, each assignment may define a variable or a field."""
    meant = resolver.meaning(name) if resolver.role(name) == "write" else None
    return meant if isinstance(meant, Definition) else None


def unresolved_target(path: str, name: str, line: int, start: int = -1) -> Target:
    """A symbol of the outline that no resolver knows."""
    return Target((path, name), name, path, line, start, name.rpartition(".")[2])
