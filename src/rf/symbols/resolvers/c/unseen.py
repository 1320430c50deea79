"""Whether a name in C or C++ may be the target, when none of the headers that were found declares it."""

from abc import ABC
from collections.abc import Hashable, Iterator

from rf.symbols.resolvers.c import declarations, places, scopes
from rf.symbols.resolvers.c.declarations import MACROS, TAGS, Declared, declared_by, is_source
from rf.symbols.resolvers.c.expressions import Expressions
from rf.symbols.resolvers.c.layout import is_tag_name, layout_of
from rf.symbols.resolvers.c.scopes import Scope
from rf.symbols.resolvers.c.symbols import is_shared
from rf.symbols.resolvers.project import Project
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import Definition
from rf.symbols.resolvers.verdict import Standing

_HEADERS = (".h", ".hpp", ".hh", ".hxx")


class Unseen(Expressions, ABC):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._known_rivals: dict[tuple[Hashable, bool], set[Scope]] = {}

    def by_announcement(self, name: Node, target: Definition) -> Standing | None:
        """For a class of C++ that the name's file knows only from `class Name;`."""
        class_ = declared_by(target.name_node)
        if class_ is None or class_.what != "tag" or not layout_of(name.file).is_cpp:
            return None
        scope = self.announced_in(name)
        if scope is None:
            return None
        if scope != scopes.scope_of(class_):
            return "other"
        if name.file.path in self.includes.seen_from(target.file.path, with_public=True):
            return "certain"
        has_twin = scope in self._rivals(target, is_tag=True)
        return "possible" if has_twin or is_source(target.file.path) else "certain"

    def by_visibility(self, name: Node, target: Definition) -> Standing:
        if target.kind == "local":
            return "other"
        is_tag = target.node.kind in TAGS
        is_included = name.file.path in self.includes.seen_from(target.file.path, with_public=is_tag)
        if self.owner(target):
            return "possible" if self._may_be_member(name, target) else "other"
        in_header, is_cpp = not is_source(name.file.path), layout_of(name.file).is_cpp
        if is_source(target.file.path) and not is_shared(target):
            return self._outside_its_file(name, target, is_included)
        if is_tag and is_included and not is_cpp:
            return "certain"  # this header announces what the target's file defines
        if self._rivals(target, is_tag_name(name)):
            return "possible" if is_cpp or is_included or in_header else "other"
        # A header may count on what was included before it, and a class may be announced before it is defined.
        is_sure = is_tag_name(name) or (in_header and (is_tag or not is_cpp))
        return "certain" if is_sure else "possible"

    def _outside_its_file(self, name: Node, target: Definition, is_included: bool) -> Standing:
        """For what a source file keeps to itself: a static function, a macro or a struct."""
        path, home = name.file.path, target.file.path
        if target.node.kind in TAGS:
            is_opaque = is_tag_name(name) and self.includes.share_announcement(path, home, target.word)
            return "certain" if is_opaque else "possible"
        in_shared_macro = not is_source(path) and name.around(MACROS) is not None
        is_reached = is_included or in_shared_macro or self.includes.are_compiled_together(home, path)
        return "possible" if is_reached else "other"

    def _may_be_member(self, name: Node, member: Definition) -> bool:
        if member.kind == "field" and places.is_argument(name):
            return True  # of a macro, such as offsetof
        if not layout_of(name.file).is_cpp:
            return False
        classes = self.classes_around(name)
        function = name.around(self.function_kinds)
        is_class_unknown = not classes and function is not None and "::" in function.field_text("declarator")
        return is_class_unknown or bool(name.around((*MACROS, "ERROR"))) or any(map(self.has_unknown_base, classes))

    def _rivals(self, target: Definition, is_tag: bool) -> set[Scope]:
        """The namespaces in which the project's headers declare something else by its name."""
        if (target.identity, is_tag) not in self._known_rivals:
            self._known_rivals[target.identity, is_tag] = set(map(scopes.scope_of, self._namesakes(target, is_tag)))
        return self._known_rivals[target.identity, is_tag]

    def _namesakes(self, target: Definition, is_tag: bool) -> Iterator[Declared]:
        headers = [path for path in self.project.files_with(target.word) if path.endswith(_HEADERS)]
        for file in self.files_declaring(headers, target.word, is_tag):
            for declared in declarations.declarations_in(file, target.word):
                is_free = declared.what != "using" and not self.class_of(declared)
                if is_free and (declared.what == "tag" or not is_tag) and self.definition(declared) != target:
                    yield declared
