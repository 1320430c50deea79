"""What functions call: what each name resolves to, and all that an interface or a function pointer may stand for."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rf.core.progress import Progress
from rf.search.relations.files import absolute
from rf.search.relations.finder import Finder
from rf.search.relations.project import Project
from rf.search.relations.targets import Target, definition_of, target_of
from rf.symbols.resolvers.resolver import Resolver
from rf.symbols.resolvers.texts import line_around, places_of, words_in
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import Definition, Either, Linked, Value, options_of

# "named" is a guess from the name alone, since the receiver is unknown.
How = Literal["resolved", "undecided", "override", "stored", "named"]
CALLABLE = ("function", "method", "macro", "type")


class Call(NamedTuple):
    caller: Target
    line: int
    start: int
    end: int
    callee: Target
    how: How = "resolved"
    via: str = ""

    @property
    def is_certain(self) -> bool:
        return self.how == "resolved"


@dataclass
class _Providers:
    """What the project has under one word."""

    definitions: list[Target] = field(default_factory=list)  # with bodies
    stores: list[tuple[object, Target]] = field(default_factory=list)  # a field's identity or None, and a function


class Callees:
    def __init__(self, project: Project, finder: Finder, progress: Progress) -> None:
        self.project = project
        self.finder = finder
        self.progress = progress
        self.unread: set[Target] = set()  # functions whose calls no resolver could list
        self._providers: dict[tuple[Resolver, str], _Providers] = {}

    def of(self, functions: list[Target]) -> dict[Target, list[Call]]:
        """All at once, so that one search serves them. Raises TimeUp."""
        wanted: dict[Resolver, set[str]] = defaultdict(set)
        for function in functions:
            for resolver, name in self._names(function):
                wanted[resolver] |= _open_words(resolver, name)
        for resolver, words in wanted.items():
            self._look_up(resolver, words)
        return {function: list(self._calls(function)) for function in functions}

    def _names(self, function: Target) -> Iterator[tuple[Resolver, Node]]:
        self.progress.check()
        self.project.start_afresh()
        resolver, definition = self.project.resolver(function.path), definition_of(self.project, function)
        if not resolver or not definition:
            self.unread.add(function)
        elif body := resolver.constructor(definition) if definition.is_type else definition:
            yield from ((resolver, name) for name in resolver.calls_in(body))

    def _calls(self, function: Target) -> Iterator[Call]:
        for resolver, name in self._names(function):
            meaning, seen = resolver.meaning(name), set()
            for option in options_of(meaning):
                for callee, how, via in self._callees(resolver, name, option):
                    if how == "resolved" and isinstance(meaning, Either):
                        how = "undecided"
                    if (callee.path, callee.start) not in seen:
                        seen.add((callee.path, callee.start))
                        yield Call(function, name.line, name.start, name.end, callee, how, via)

    def _callees(self, resolver: Resolver, name: Node, meant: Value) -> Iterator[tuple[Target, How, str]]:
        word = meant.word if isinstance(meant, Definition) else name.text
        providers = self._providers.get((resolver, word), _Providers())
        if meant is None:
            for target in providers.definitions:
                if (definition := definition_of(self.project, target)) and resolver.can_mean(name, definition):
                    yield target, "named", ""
            yield from ((target, "named", "") for _, target in providers.stores)
        if not isinstance(meant, Definition | Linked):
            return
        for identity, target in providers.stores:
            if isinstance(meant, Definition) and meant.kind not in CALLABLE and identity in (meant.identity, None):
                yield target, "stored", meant.name
        if isinstance(meant, Linked) or meant.is_declaration:
            bodies = self._reachable(
                resolver, name, [each for each in providers.definitions if each.identity == meant.identity]
            )
            yield from ((body, "resolved" if len(bodies) == 1 else "undecided", "") for body in bodies)
        else:
            bodies = [target_of(resolver.constructor(meant) or meant if meant.is_type else meant)]
            yield from ((body, "resolved", "") for body in bodies if meant.kind in CALLABLE)
        if isinstance(meant, Definition) and meant.is_member:
            overrides = list(self._overrides(resolver, name, meant, providers))
            yield from ((target, "override", meant.name) for target in overrides)
            if not bodies and not overrides and meant.kind == "method":
                yield target_of(meant), "resolved", ""

    def _reachable(self, resolver: Resolver, name: Node, bodies: list[Target]) -> list[Target]:
        """Of several with one identity, such as each architecture's, those that the resolver doesn't rule out."""
        if len(bodies) < 2:
            return bodies
        definitions = [(body, definition_of(self.project, body)) for body in bodies]
        return [body for body, each in definitions if each and resolver.judge_name(name, each).is_use]

    def _overrides(self, resolver: Resolver, name: Node, meant: Definition, providers: _Providers) -> Iterator[Target]:
        for target in providers.definitions:
            self.progress.check()
            other = definition_of(self.project, target) if target.kind == "method" else None
            if other and resolver.may_override(other, meant) and resolver.may_dispatch(name, other):
                yield target

    def _look_up(self, resolver: Resolver, words: set[str]) -> None:
        words = {word for word in words if (resolver, word) not in self._providers}
        if not words:
            return
        found = {word: _Providers() for word in words}
        linked: list[tuple[str, object, str, Linked]] = []
        for name in self._providing_names(resolver, words):
            definition = resolver.definition_at(name)
            if definition and definition.kind in CALLABLE and not definition.is_declaration:
                found[name.text].definitions.append(target_of(definition))
            elif value := resolver.stored_value(name):
                holder = definition or resolver.meaning(name)
                identity = holder.identity if isinstance(holder, Definition | Linked) else None
                stored = resolver.meaning(value) if identity is not None or holder is None else None
                if isinstance(stored, Definition) and stored.kind in CALLABLE and not stored.is_declaration:
                    found[name.text].stores.append((identity, target_of(stored)))
                elif isinstance(stored, Linked) or (isinstance(stored, Definition) and stored.is_declaration):
                    linked.append((name.text, identity, value.text, Linked(stored.identity)))
        self._providers |= {(resolver, word): providers for word, providers in found.items()}
        self._look_up(resolver, {stored_word for _, _, stored_word, _ in linked})
        for word, identity, stored_word, link in linked:
            bodies = self._providers[resolver, stored_word].definitions
            found[word].stores += [(identity, body) for body in bodies if body.identity == link.identity]

    def _providing_names(self, resolver: Resolver, words: set[str]) -> Iterator[Node]:
        """The places where one of the words may be defined, or have a function stored in it."""
        pattern = resolver.providing("(?:" + "|".join(map(re.escape, sorted(words))) + ")")
        provides = re.compile(resolver.providing("\0").encode()).search
        for path in sorted(absolute(self.project.environment, hit.name) for hit in self.finder.matching(pattern)):
            self.progress.check()
            self.project.start_afresh()
            file = self.project.file(path) if self.project.resolver(path) is resolver else None
            if file is None:
                continue
            for start, end in sorted(
                span for word in words_in(file.data, words) for span in places_of(file.data, word)
            ):
                if provides(b"\0".join(line_around(file.data, start, end))):
                    name = resolver.node_at(file, start)
                    if name.kind in resolver.name_kinds and name.text in words:
                        yield name


def _open_words(resolver: Resolver, name: Node) -> set[str]:
    """The words under which other files may hold what this name calls."""
    words = set()
    for meant in options_of(resolver.meaning(name)):
        if meant is None or isinstance(meant, Linked):
            words.add(name.text)
        elif isinstance(meant, Definition) and (meant.is_declaration or meant.is_member or meant.kind == "variable"):
            words.add(meant.word)
    return words
