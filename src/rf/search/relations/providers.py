"""What the project has under a word, for a call that may reach any of it: bodies, and functions that are stored."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from rf.core.progress import Progress
from rf.search.relations.files import absolute
from rf.search.relations.finder import Finder
from rf.search.relations.project import Project
from rf.search.relations.targets import Target, target_of
from rf.symbols.resolvers.resolver import Resolver
from rf.symbols.resolvers.texts import line_around, places_of, words_in
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import Definition, Linked

CALLABLE = ("function", "method", "macro", "type")
WORDS_A_SEARCH = 1500  # a compiled pattern has a limit of size


@dataclass
class Provided:
    definitions: list[Target] = field(default_factory=list)  # with bodies
    stores: list[tuple[Hashable, Target]] = field(default_factory=list)  # a field's identity or None, and a function


@dataclass(frozen=True)
class _StoredElsewhere:
    """A function that is stored in a field, and whose body another file has."""

    field_word: str
    field_identity: Hashable
    word: str
    identity: Hashable


class Providers:
    def __init__(self, project: Project, finder: Finder, progress: Progress) -> None:
        self.project = project
        self.finder = finder
        self.progress = progress
        self._known: dict[tuple[Resolver, str], Provided] = {}

    def under(self, resolver: Resolver, word: str) -> Provided:
        """Nothing, unless it was looked up."""
        return self._known.get((resolver, word)) or Provided()

    def look_up(self, resolver: Resolver, words: set[str]) -> None:
        """Raises TimeUp."""
        found = {word: Provided() for word in sorted(words) if (resolver, word) not in self._known}
        if not found:
            return
        elsewhere: list[_StoredElsewhere] = []
        for name in self._names(resolver, list(found)):
            definition = resolver.definition_at(name)
            if definition and definition.kind in CALLABLE and not definition.is_declaration:
                found[name.text].definitions.append(target_of(definition))
            elif value := resolver.stored_value(name):
                holder, stored = definition or resolver.meaning(name), resolver.meaning(value)
                if holder is not None and not isinstance(holder, Definition | Linked):
                    continue
                identity = holder.identity if holder else None
                if isinstance(stored, Linked) or (isinstance(stored, Definition) and stored.is_declaration):
                    elsewhere.append(_StoredElsewhere(name.text, identity, value.text, stored.identity))
                elif isinstance(stored, Definition) and stored.kind in CALLABLE:
                    found[name.text].stores.append((identity, target_of(stored)))
        self._known |= {(resolver, word): provided for word, provided in found.items()}
        self.look_up(resolver, {each.word for each in elsewhere})
        for each in elsewhere:
            bodies = [body for body in self.under(resolver, each.word).definitions if body.identity == each.identity]
            found[each.field_word].stores += [(each.field_identity, body) for body in bodies]

    def _names(self, resolver: Resolver, words: list[str]) -> Iterator[Node]:
        """The places where one of the words may be defined, or have a function stored in it."""
        provides, wanted = re.compile(resolver.providing("\0").encode()).search, set(words)
        for path in self._paths(resolver, words):
            self.progress.check()
            self.project.start_afresh()
            file = self.project.file(path)
            if file is None:
                continue
            spans = [span for word in words_in(file.data, wanted) for span in places_of(file.data, word)]
            for start, end in sorted(spans):
                if provides(b"\0".join(line_around(file.data, start, end))):
                    name = resolver.node_at(file, start)
                    if name.kind in resolver.name_kinds and name.text in wanted:
                        yield name

    def _paths(self, resolver: Resolver, words: list[str]) -> list[str]:
        paths = set()
        for at in range(0, len(words), WORDS_A_SEARCH):
            any_word = "(?:" + "|".join(map(re.escape, words[at : at + WORDS_A_SEARCH])) + ")"
            hits = self.finder.matching(resolver.providing(any_word))
            paths |= {absolute(self.project.environment, hit.name) for hit in hits if hit.owner == "project"}
            self.progress.check()
        return sorted(path for path in paths if self.project.resolver(path) is resolver)
