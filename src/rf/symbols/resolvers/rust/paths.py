"""What a path in Rust names: through blocks, modules, imports and crates."""

import re
from abc import ABC, abstractmethod

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.project import Project, join
from rf.symbols.resolvers.resolver import Resolver
from rf.symbols.resolvers.rust import items, library
from rf.symbols.resolvers.rust.crates import Crates
from rf.symbols.resolvers.rust.items import SCOPED, Space, last_name, scope_of
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import Definition, Foreign, Module, Value, either, options_of

_SPACES: tuple[Space, ...] = ("type", "value", "macro")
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
        parent, word = name.parent, name.text
        is_last = parent is not None and parent.kind in SCOPED and parent.field("name") == name
        qualifier = (
            parent.field("path")
            if parent and is_last
            else items.use_prefix(name)
            if name.around(("use_list",))
            else None
        )
        if qualifier is None:
            return self._crate(name, word) if is_last else self._first_name(name, word, space)
        outer = self.resolve(last_name(qualifier) or qualifier, "type") if qualifier.kind != "bracketed_type" else None
        if word == "self":
            return outer
        found = [self._within(each, qualifier, name, space) for each in options_of(outer)]
        return either(found) if len(found) == 1 else either(filter(None, found))

    def _within(self, outer: Value, qualifier: Node, name: Node, space: Space) -> Value:
        word = name.text
        if body := self.body_of(outer):
            if word == "super":
                return self._above(body)
            found = self.in_scope(body, word, space)
            return found or (self._macro(body, word) if space == "macro" else None)
        if isinstance(outer, Foreign) and not outer.name.rpartition(":")[2][:1].isupper():
            is_standard = outer.name.partition(":")[0] in library.CRATES and (
                word[0].isupper() or outer.name.endswith(("mem", "cmp"))
            )
            return (library.named(word) if is_standard else None) or Foreign(f"{outer.name}::{word}")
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
        is_crate = (
            space == "type" and word[0].islower() and (name.parent_kind in SCOPED or name.around(("use_declaration",)))
        )
        return self._crate(name, word) if is_crate else doubt

    def _crate(self, place: Node, word: str) -> Value:
        if word in library.CRATES:
            return Foreign(word)
        if root := self.crates.library(place.file.path, word):
            return Module(root)
        # In the edition of 2015 a path starts at the crate's root. `extern crate a as b` is seen everywhere.
        body = self.body_of(Module(self.crates.root(place.file.path)))
        is_declared = body and word in scope_of(body).names and place.parent_kind != "extern_crate_declaration"
        found = self.in_scope(body, word, "type") if is_declared else None
        return found or (None if place.around(("macro_definition",)) else Foreign(word))

    @guarded
    def in_scope(self, body: Node, word: str, space: Space) -> Value:
        """What a module or a block declares or imports by that name."""
        scope = scope_of(body)
        found = [each for name in scope.names.get(word, ()) if (each := self._declared(name, space))]
        # An import from a library is in an unknown namespace, so it gives way to the project's own.
        if found:
            return either([each for each in found if not isinstance(each, Foreign)] or found)
        doubt = None
        for glob in scope.globs:
            path = last_name(glob.first or items.use_prefix(glob))
            for outer in options_of(self.resolve(path, "type") if path else None):
                is_enum = isinstance(outer, Definition) and outer.node.kind == "enum_item"
                inner = outer.node.field("body") if isinstance(outer, Definition) and is_enum else self.body_of(outer)
                value = (
                    self.in_scope(inner, word, space)
                    if inner
                    else _FROM_FOREIGN_GLOB
                    if isinstance(outer, Foreign)
                    else None
                )
                if value == _FROM_FOREIGN_GLOB:
                    doubt = value
                elif value and inner and _is_visible(inner, word, body):
                    found.append(value)
        return either(found) or doubt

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
        if isinstance(module, Module):
            path: str | None = module.path
        elif not isinstance(module, Definition) or module.kind != "module":
            return None
        elif body := module.node.field("body"):
            return body
        else:
            inline = [each.field_text("name") for each in module.node.ancestors() if each.kind == "mod_item"][::-1]
            written = _path_attribute(module.node)
            path = (
                join(module.file.folder, *inline, written)
                if written
                else self.crates.child(module.file.path, inline, module.word.removeprefix("r#"))
            )
        file = self.project.file(path) if path else None
        return file.root if file else None

    def _above(self, body: Node) -> Value:
        if body.parent:
            return _module_with(_module_around(body.parent))
        path = self.crates.parent(body.file.path)
        file = self.project.file(path) if path else None
        if file is None or body.file.folder.count("/") - file.folder.count("/") < 1:
            return Module(file.path) if file else None
        declaring = (
            each
            for each in file.root.find("mod_item")
            if not each.field("body")
            and (name := each.field("name"))
            and self.body_of(items.definition_at(name)) == body
        )
        return next((_module_with(_module_around(each)) for each in declaring), Module(file.path))


_FROM_FOREIGN_GLOB = Foreign("*")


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
    if not names or body.kind == "enum_variant_list":
        return True
    declarations = (name.around(("use_declaration",)) or name.parent or name for name in names)
    if any(each.child("visibility_modifier") or each.kind == "macro_definition" for each in declarations):
        return True
    if importer.file is body.file:
        return body.holds(importer) or body.parent is None
    folder = body.file.path.removesuffix(".rs")
    return importer.file.path.startswith(
        (folder + "/", body.file.folder + "/" if folder.endswith(("/mod", "/lib", "/main")) else "\0")
    )


def _path_attribute(item: Node) -> str:
    while (previous := item.previous) and previous.kind.endswith(("attribute_item", "comment")):
        if found := _PATH_ATTRIBUTE.match(previous.text):
            return found[1]
        item = previous
    return ""
