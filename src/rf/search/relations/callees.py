"""What functions call: what each name resolves to, and all that an interface or a function pointer may stand for."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Literal, NamedTuple

from rf.core.progress import Progress
from rf.search.relations.finder import Finder
from rf.search.relations.project import Project
from rf.search.relations.providers import CALLABLE, Provided, Providers
from rf.search.relations.targets import Target, definition_of, target_of
from rf.search.relations.unresolved_calls import UnresolvedCalls
from rf.symbols.resolvers.resolver import Resolver
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import Definition, Either, Linked, Value, options_of

# "passed" is a function that is handed on, and "named" a guess from the name alone, since the receiver is unknown.
How = Literal["resolved", "undecided", "override", "stored", "passed", "named"]
MOST_ASKED = 50


class Call(NamedTuple):
    caller: Target
    line: int
    start: int
    end: int
    callee: Target
    how: How = "resolved"
    via: str = ""
    meant: Hashable = None  # the identity of what the text names: a class, say, where the callee is its constructor

    @property
    def is_certain(self) -> bool:
        return self.how == "resolved"


class _Callee(NamedTuple):
    target: Target
    how: How
    via: str = ""


class Callees:
    def __init__(self, project: Project, finder: Finder, progress: Progress) -> None:
        self.project = project
        self.progress = progress
        self.providers = Providers(project, finder, progress)
        self.unresolved = UnresolvedCalls(project, finder, progress)

    def of(self, functions: list[Target]) -> list[list[Call]]:
        """All at once, so that one search serves them. Raises TimeUp."""
        wanted: dict[Resolver, set[str]] = defaultdict(set)
        too_deep: list[Target] = []
        in_order = sorted((each for each in functions if each.kind), key=lambda each: (each.path, each.start))
        for function in in_order:
            try:
                if found := self._body(function):
                    resolver, body = found
                    wanted[resolver].update(*(_open_words(resolver, name) for name in _called_in(resolver, body)))
            except RecursionError:  # code that nests deeper than Python's stack
                too_deep.append(function)
        for resolver, words in wanted.items():
            self.providers.look_up(resolver, words)
        # Two bodies may have one identity.
        result = {id(function): self._calls(function) for function in in_order if function not in too_deep}
        unresolved = [each for each in functions if id(each) not in result]
        for function, places in zip(unresolved, self.unresolved.of(unresolved), strict=True):
            result[id(function)] = [
                Call(function, *place.where, place.callee, "resolved" if place.is_certain else "undecided")
                for place in places
            ]
        return [result[id(function)] for function in functions]

    def _body(self, function: Target) -> tuple[Resolver, Definition] | None:
        self.progress.check()
        self.project.start_afresh()
        resolver, definition = self.project.resolver(function.path), definition_of(self.project, function)
        if resolver and definition and definition.is_type:
            definition = resolver.constructor(definition)
            if definition and definition.file.path != function.path:  # an inherited one is a callee's business
                return None
        return (resolver, definition) if resolver and definition else None

    def _calls(self, function: Target) -> list[Call]:
        found = self._body(function)
        if found is None:
            return []
        resolver, body = found
        calls: dict[tuple[int, str, int], Call] = {}

        def add(name: Node, callee: _Callee, meant: Value) -> None:
            identity = meant.identity if isinstance(meant, Definition | Linked) else None
            call = Call(function, name.line, name.start, name.end, *callee, identity)
            calls.setdefault((name.start, callee.target.path, callee.target.start), call)

        for name in _called_in(resolver, body):
            meaning = resolver.meaning(name)
            for option in options_of(meaning):
                for callee in self._callees(resolver, name, option):
                    is_one_of_several = callee.how == "resolved" and isinstance(meaning, Either)
                    add(name, callee._replace(how="undecided") if is_one_of_several else callee, option)
        for name in resolver.passed_in(body):
            meant = resolver.meaning(name)
            if isinstance(meant, Definition) and _is_callback(meant, body):
                add(name, _Callee(target_of(meant), "passed"), meant)
        return sorted(calls.values(), key=lambda call: call.start)

    def _callees(self, resolver: Resolver, name: Node, meant: Value) -> Iterator[_Callee]:
        provided = self.providers.under(resolver, meant.word if isinstance(meant, Definition) else name.text)
        if meant is None:
            yield from self._by_name(resolver, name, provided)
        elif isinstance(meant, Linked):
            yield from self._bodies(resolver, name, meant, provided)
            stores = (target for key, target in provided.stores if key == meant.identity)
            yield from (_Callee(target, "stored", name.text) for target in stores)
        elif isinstance(meant, Definition) and meant.kind not in CALLABLE and not meant.is_property:
            stores = (target for key, target in provided.stores if key in (meant.identity, None))
            yield from (_Callee(target, "stored", meant.name) for target in stores if meant.kind != "local")
            yield from self._overrides(resolver, name, meant, provided)
        elif isinstance(meant, Definition) and meant.is_type:
            yield _Callee(target_of(resolver.constructor(meant) or meant), "resolved")
        elif isinstance(meant, Definition):
            own = [_Callee(target_of(meant), "resolved")]
            bodies = list(self._bodies(resolver, name, meant, provided)) if _is_open(resolver, meant) else own
            yield from [*bodies, *self._overrides(resolver, name, meant, provided)] or own

    def _by_name(self, resolver: Resolver, name: Node, provided: Provided) -> Iterator[_Callee]:
        kinds = set()  # a common name has thousands of definitions, and the first ones then speak for their kind
        for target in provided.definitions[:MOST_ASKED]:
            if (definition := definition_of(self.project, target)) and resolver.can_mean(name, definition):
                kinds.add(target.kind)
                yield _Callee(target, "named")
        others = provided.definitions[MOST_ASKED:]
        yield from (_Callee(target, "named") for target in others if target.kind in {*kinds, "method"})
        yield from (_Callee(target, "named") for _, target in provided.stores)

    def _bodies(self, resolver: Resolver, name: Node, meant: Definition | Linked, provided: Provided) -> list[_Callee]:
        """Of several with one identity, such as each architecture's, those that the resolver doesn't rule out."""
        bodies = [each for each in provided.definitions if each.identity == meant.identity]
        if len(bodies) > 1:
            definitions = ((body, definition_of(self.project, body)) for body in bodies)
            bodies = [body for body, each in definitions if each and resolver.may_reach(name, each)] or bodies
        return [_Callee(body, "resolved" if len(bodies) == 1 else "undecided") for body in bodies]

    def _overrides(self, resolver: Resolver, name: Node, meant: Definition, provided: Provided) -> Iterator[_Callee]:
        for target in provided.definitions if meant.is_member else ():
            self.progress.check()
            other = definition_of(self.project, target) if target.kind == "method" else None
            if other and resolver.may_override(other, meant) and resolver.may_dispatch(name, other):
                yield _Callee(target, "override", meant.name)


def _called_in(resolver: Resolver, function: Definition) -> list[Node]:
    return [*resolver.calls_in(function), *resolver.properties_in(function)]


def _is_callback(passed: Definition, caller: Definition) -> bool:
    """A closure is none, since its calls count as those of the function around it."""
    is_closure = passed.file.path == caller.file.path and caller.node.holds(passed.name_node)
    return passed.kind in ("function", "method") and not passed.is_property and not is_closure


def _open_words(resolver: Resolver, name: Node) -> set[str]:
    """The words under which other files may hold what this name calls."""
    words = set()
    for meant in options_of(resolver.meaning(name)):
        if meant is None or isinstance(meant, Linked):
            words.add(name.text)
        elif isinstance(meant, Definition) and (
            meant.is_member or meant.kind == "variable" or _is_open(resolver, meant)
        ):
            words.add(meant.word)
    return words


def _is_open(resolver: Resolver, function: Definition) -> bool:
    """Whether a call of it may run a body that stands elsewhere."""
    return function.is_declaration or resolver.may_have_variants(function)
