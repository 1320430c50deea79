"""What a path in Rust names: through blocks, modules, imports and crates."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.project import Project, join
from rf.symbols.resolvers.resolver import Resolver
from rf.symbols.resolvers.rust import items, library
from rf.symbols.resolvers.rust.crates import Crates
from rf.symbols.resolvers.rust.items import SCOPED, Space, last_name, scope_of
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import Definition, Foreign, Module, Value, either, options_of

_SPACES: tuple[Space, ...] = ("type", "value", "macro")
_FROM_FOREIGN_GLOB = Foreign("*")  # unless the project has the name after all
_PATH_ATTRIBUTE = re.compile(r'#\[path\s*=\s*"([^"]+)"')


class Paths(Resolver, ABC):
    """A module is the Definition of its `mod` item. A Module is a crate's root, or a file reached from within."""

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.crates = Crates(project)

    @abstractmethod
    def associated(self, qualifier: Node, name: Node) -> Value:
        """For `Type::name`."""

    @abstractmethod
    def type_variable(self, place: Node, word: str) -> Value:
        """Or the type that `Self` is."""

    @guarded
    def resolve(self, name: Node, space: Space) -> Value:
        """For one name of a path, with all that stands before it."""
        is_qualified = name.is_field("name", *SCOPED)
        qualifier = name.parent.field("path") if name.parent and is_qualified else items.use_prefix(name)
        if qualifier is None:
            return self._crate(name, name.text) if is_qualified else self._first_name(name, name.text, space)
        last = last_name(qualifier)
        outer = self.resolve(last, "type") if last and last.kind != "bracketed_type" else None
        if name.text == "self":
            return outer
        found = [self._within(each, qualifier, name, space) for each in options_of(outer)]
        return found[0] if len(found) == 1 else either(filter(None, found))

    def _within(self, outer: Value, qualifier: Node, name: Node, space: Space) -> Value:
        word = name.text
        if body := self.body_of(outer):
            if word == "super":
                return self._above(body)
            found = self.in_scope(body, word, space)
            return found or (self._macro(body, word) if space == "macro" else None)
        if isinstance(outer, Foreign) and not outer.name.rpartition(":")[2][:1].isupper():
            return library.in_module(outer.name, word) or Foreign(f"{outer.name}::{word}")
        return self.associated(qualifier, name)

    def _first_name(self, name: Node, word: str, space: Space) -> Value:
        if word == "crate":
            return Module(self.crates.root(name.file.path))
        if word in ("self", "super"):
            body = _module_around(name)
            return self._above(body) if word == "super" else _module_with(body)
        if space == "value" and (local := items.local_named(name, word)):
            return items.definition_at(local)
        if (space == "type" or word == "Self") and (variable := self.type_variable(name, word)):
            return variable
        if word == "Self":
            return None
        module, doubt = _module_around(name), None
        for scope in (*(each for each in name.ancestors() if each.kind == "block" and module.holds(each)), module):
            found = self.in_scope(scope, word, space)
            if found and found != _FROM_FOREIGN_GLOB:
                return found
            doubt = doubt or found
        if space == "macro":
            return Foreign(f"std::{word}") if word in library.MACROS else self._macro(name, word) or doubt
        if word in library.PRELUDE or name.file is library.source():
            return library.named(word) or Foreign(f"std::{word}")
        starts_path = name.parent_kind in SCOPED or name.around(("use_declaration",))
        return self._crate(name, word) if starts_path and space == "type" and word[0].islower() else doubt

    def _crate(self, place: Node, word: str) -> Value:
        if word in library.CRATES:
            return Foreign(word)
        if root := self.crates.library(place.file.path, word):
            return Module(root)
        # In the edition of 2015 a path starts at the crate's root. `extern crate a as b` is seen everywhere.
        body = self.body_of(Module(self.crates.root(place.file.path)))
        is_declared = body and word in scope_of(body).names and place.parent_kind != "extern_crate_declaration"
        found = self.in_scope(body, word, "type") if body and is_declared else None
        return found or (None if place.around(("macro_definition",)) else Foreign(word))

    @guarded
    def in_scope(self, body: Node, word: str, space: Space) -> Value:
        """What a module or a block declares or imports by that name."""
        scope = scope_of(body)
        found: list[Value] = [each for name in scope.names.get(word, ()) if (each := self._declared(name, space))]
        # An import from a library is in an unknown namespace, so it gives way to the project's own.
        if found:
            return either([each for each in found if not isinstance(each, Foreign)] or found)
        found = [each for glob in scope.globs for each in self._from_glob(glob, body, word, space)]
        return either([each for each in found if each != _FROM_FOREIGN_GLOB] or found)

    def _from_glob(self, glob: Node, importer: Node, word: str, space: Space) -> Iterator[Value]:
        path = last_name(glob.first or items.use_prefix(glob))
        for outer in options_of(self.resolve(path, "type") if path else None):
            if isinstance(outer, Foreign):
                yield _FROM_FOREIGN_GLOB
            elif isinstance(outer, Definition) and outer.node.kind == "enum_item":
                yield from items.named_in(outer.node, word)
            elif (body := self.body_of(outer)) and _is_visible(body, word, importer):
                yield from filter(None, [self.in_scope(body, word, space)])

    def _declared(self, name: Node, space: Space) -> Value:
        if definition := items.definition_at(name):
            return definition if items.is_in_space(definition, space) else None
        if name.parent_kind == "extern_crate_declaration":
            return self._crate(name, name.text) if space == "type" else None
        return self.resolve(name, space) if name.kind != "self" or space == "type" else None

    def imported(self, name: Node) -> Value:
        """An import brings the name in every namespace."""
        found = list(filter(None, (self.resolve(name, space) for space in _SPACES)))
        return either(found)

    def _macro(self, place: Node, word: str) -> Value:
        """A macro is seen in all the text that follows it, and so in much of its crate."""
        pattern = rf"macro_rules!\s*{re.escape(word)}\b"
        paths = self.crates.files_with(place.file.path, pattern, word)
        if not paths and (own := self.crates.own_library(place.file.path)):
            paths = self.crates.files_with(own, pattern, word)
        files = filter(None, map(self.project.file, [place.file.path] if place.file.path in paths else paths))
        names = [each.field("name") for file in files for each in file.root.find("macro_definition")]
        return either((items.definition_at(each) for each in names if each and each.text == word), undecided=True)

    @guarded
    def body_of(self, module: Value) -> Node | None:
        if isinstance(module, Definition) and module.kind == "module":
            return module.node.field("body") or self._root_of(self._file_of(module))
        return self._root_of(module.path) if isinstance(module, Module) else None

    def _file_of(self, module: Definition) -> str | None:
        inline = [each.field_text("name") for each in module.node.ancestors() if each.kind == "mod_item"][::-1]
        if written := _path_attribute(module.node):
            return join(module.file.folder, *inline, written)
        return self.crates.child(module.file.path, inline, module.word.removeprefix("r#"))

    def _root_of(self, path: str | None) -> Node | None:
        file = self.project.file(path) if path else None
        return file.root if file else None

    def _above(self, body: Node) -> Value:
        if body.parent:
            return _module_with(_module_around(body.parent))
        root = self._root_of(self.crates.parent(body.file.path))
        for item in root.find("mod_item") if root else ():
            name = item.field("name") if item.around(("mod_item",)) and not item.field("body") else None
            if name and self.body_of(items.definition_at(name)) == body:
                return _module_with(_module_around(item))
        return Module(root.file.path) if root else None


def _module_around(node: Node) -> Node:
    """Its body."""
    module = node.around(("mod_item",))
    return (module and module.field("body")) or node.file.root


def _module_with(body: Node) -> Value:
    name = body.parent.field("name") if body.parent else None
    return items.definition_at(name) if name else Module(body.file.path)


def _is_visible(body: Node, word: str, importer: Node) -> bool:
    """A glob brings what is private only into the modules within."""
    names = scope_of(body).names.get(word)
    if not names:
        return True
    declarations = (name.around(("use_declaration",)) or name.parent or name for name in names)
    if any(each.child("visibility_modifier") or each.kind == "macro_definition" for each in declarations):
        return True
    if importer.file is body.file:
        return body.holds(importer) or body.parent is None
    is_in_folder = importer.file.path.startswith(body.file.folder + "/")
    return is_in_folder and body.parent is None and not importer.file.path.endswith(("/lib.rs", "/main.rs"))


def _path_attribute(item: Node) -> str:
    while (previous := item.previous) and previous.kind.endswith(("attribute_item", "comment")):
        if found := _PATH_ATTRIBUTE.match(previous.text):
            return found[1]
        item = previous
    return ""
