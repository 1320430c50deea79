"""What a bare name stands for, through scopes, imports and re-exports."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.javascript import definitions, library, scopes, syntax
from rf.symbols.resolvers.javascript.exports import WHOLE, exports_of, wrapped_by
from rf.symbols.resolvers.javascript.modules import Modules
from rf.symbols.resolvers.javascript.scopes import Space
from rf.symbols.resolvers.javascript.types import Type
from rf.symbols.resolvers.project import Project
from rf.symbols.resolvers.resolver import Resolver
from rf.symbols.resolvers.tree import File, Node
from rf.symbols.resolvers.values import Definition, Foreign, Module, Value, either

_DECLARING = rb"\b(?:function|class|interface|type|enum|namespace|const|let|var)\s+"
_SCRIPTS = (".ts", ".tsx", ".js", ".jsx")


class Names(Resolver, ABC):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.modules = Modules(project)

    @abstractmethod
    def type_of(self, node: Node | None) -> Type: ...

    @abstractmethod
    def type_of_meaning(self, meant: Value) -> Type: ...

    @abstractmethod
    def member_named(self, type_: Type, word: str) -> Value: ...

    @guarded
    def named(self, name: Node, space: Space) -> Value:
        """What a name, bare or after a dot, stands for. What library.d.ts declares is a Definition here."""
        if holder := syntax.object_of(name):
            return self._after_dot(holder, name.text, space)
        if name.parent_kind == "export_specifier" and (source := _source_of(name)):
            return self.imported(self.module_at(name, source), syntax.key_text(name), space)
        if name.parent_kind == "namespace_export":
            return self.module_at(name, _source_of(name))
        return self.lookup(name, name.text, space)

    def _after_dot(self, holder: Node, word: str, space: Space) -> Value:
        if holder.kind in ("as_expression", "satisfies_expression"):  # the parser reads `a as b.c.D` as `(a as b.c).D`
            holder, space = holder.children[-1], "type"
        if space != "value" and (outer := syntax.name_of(holder)):
            return self.within(self.named(outer, "any"), word, space)
        type_ = self.type_of(holder)
        return self.exported(type_, word, space) if isinstance(type_, Module) else self.member_named(type_, word)

    def lookup(self, place: Node, word: str, space: Space) -> Value:
        if names := scopes.visible(place, word, space):
            return self.bound(names, space)
        if word == "React":
            return Foreign("react")
        if declared := library.declared(word, space):
            return definitions.preferred(declared)
        return Foreign(word) if library.is_global(word) else None

    def bound(self, names: list[Node], space: Space) -> Value:
        own = [name for name in names if not definitions.is_import(name)]
        if own and (module := self._module_taken_from(own[0])):
            return self.exported(module, _key_of(own[0]), space)
        return definitions.preferred(own) if own else self.through_import(names[0], space)

    def _module_taken_from(self, name: Node) -> Module | None:
        """`const { name } = module` is as good as an import."""
        element = name.parent if name.parent_kind == "pair_pattern" else name
        pattern = element.parent if element and element.parent_kind == "object_pattern" else None
        declarator = pattern.parent if pattern and pattern.parent_kind == "variable_declarator" else None
        value = declarator.field("value") if declarator else None
        meant = self.named(value, "value") if value and value.kind == "identifier" else None
        return meant if isinstance(meant, Module) else None

    def is_alias(self, name: Node) -> bool:
        """Whether it binds a name to what is defined elsewhere."""
        is_bound = scopes.scope_of(name) is not None
        return is_bound and (definitions.is_import(name) or self._module_taken_from(name) is not None)

    @guarded
    def through_import(self, name: Node, space: Space) -> Value:
        declaration = scopes.declaration_of(name)
        if declaration.kind == "import_alias":
            last = syntax.name_of(declaration.children[-1])
            return self.named(last, "any") if last and last != name else None
        if declaration.kind == "variable_declarator":
            return self._required(name, declaration, space)
        module = self.module_at(name, _source_of(name))
        if declaration.kind == "import_specifier":
            return self.imported(module, syntax.key_text(declaration.children[0]), space)
        return self.imported(module, "default", space) if declaration.kind == "import_clause" else self.whole(module)

    def _required(self, name: Node, declarator: Node, space: Space) -> Value:
        keys: list[str] = []
        node = name
        while node.parent and node.parent != declarator:
            if node.parent_kind in ("array_pattern", "rest_pattern"):
                return None
            if node.parent_kind == "object_pattern":
                keys.insert(0, syntax.key_text(node.first or node))
            node = node.parent
        value = syntax.bare(declarator.field("value"))
        while value and value.kind == "member_expression":
            keys.insert(0, value.field_text("property"))
            value = syntax.bare(value.first)
        meant: Value = self.module_at(name, syntax.loaded_by(value))
        for key in keys:
            meant = self.within(meant, key, space)
        return meant if keys or (value and value.kind == "await_expression") else self.whole(meant)

    def module_at(self, node: Node, specifier: str | None) -> Module | Foreign | None:
        return self.modules.find(node.file.path, specifier) if specifier else None

    def whole(self, module: Value) -> Value:
        """What `require` gives: the module, or what it has put in its place."""
        if isinstance(module, Module) and (block := self._block(module)) and WHOLE in exports_of(block).named:
            return self._own_export(module, WHOLE, "any")
        return module

    def imported(self, module: Value, word: str, space: Space) -> Value:
        found = self.within(module, word, space)
        if word != "default" or isinstance(found, Definition | Module):
            return found
        block = self._block(module) if isinstance(module, Module) else None
        is_whole = block and (exports_of(block).is_commonjs or WHOLE in exports_of(block).named)
        return self.whole(module) if is_whole or isinstance(module, Foreign) else found

    def within(self, holder: Value, word: str, space: Space) -> Value:
        """A member of a module, of a namespace, or of a value."""
        if isinstance(holder, Module):
            return self.exported(holder, word, space)
        if isinstance(holder, Foreign):
            return definitions.preferred(library.declared(word, space, holder.name)) or Foreign(f"{holder.name}.{word}")
        if not isinstance(holder, Definition):
            return None
        return self.in_namespace(holder.node, word, space) or self.member_named(self.type_of_meaning(holder), word)

    def in_namespace(self, declaration: Node, word: str, space: Space) -> Value:
        """A namespace may be declared several times, and beside a class, a function or a type."""
        bodies = [each.field("body") for each in scopes.merged_with(declaration) if each.kind in syntax.NAMESPACES]
        return self._chosen([name for body in bodies if body for name in exports_of(body).named.get(word, ())], space)

    def _block(self, module: Module) -> Node | None:
        file = self.project.file(module.path)
        if file and module.inner:
            declared = (each.child("module") for each in file.root.children if each.kind == "ambient_declaration")
            named = (each for each in declared if each and syntax.string_in(each.field("name")) == module.inner)
            return next((each.field("body") for each in named), None)
        return file.root if file else None

    @guarded
    def exported(self, module: Module, word: str, space: Space) -> Value:
        block = self._block(module)
        if block is None:
            return None
        exports = exports_of(block)
        if word in exports.named:
            return self._own_export(module, word, space)
        sources = [self._star(star) for star in exports.stars if word != "default" or exports.is_commonjs]
        own = (each for each in sources if isinstance(each, Module) and self._may_export(each.path, word))
        for source in own:
            if found := self.exported(source, word, space):
                return found
        if WHOLE in exports.named and (whole := self.whole(module)) != module:
            return self.within(whole, word, space)
        libraries = [source for source in sources if isinstance(source, Foreign)]
        # Only of a file that passes on nothing else is it sure that the name comes from the library.
        return self.within(libraries[0], word, space) if libraries and libraries == sources else None

    def _star(self, node: Node) -> Value:
        specifier = syntax.string_in(node) or syntax.loaded_by(node)
        return self.module_at(node, specifier) if specifier else self.named(node, "value")

    def _may_export(self, path: str, word: str) -> bool:
        """It spares the parsing of most files behind an index."""
        data = self.project.read(path) or b""
        return any(sign in data for sign in (word.encode(), b"export *", b"export*", b"export type *", b"require("))

    @guarded
    def _own_export(self, module: Module, word: str, space: Space) -> Value:
        block = self._block(module)
        return self._chosen(exports_of(block).named[word], space) if block else None

    def _chosen(self, names: list[Node], space: Space) -> Value:
        """What these exports of one word stand for."""
        declared = [name for name in names if scopes.scope_of(name)]
        if fitting := scopes.in_space(declared, space):
            return self.bound(fitting, space)
        for name in names:
            if name in declared:
                continue
            if specifier := syntax.loaded_by(name):
                return self.whole(self.module_at(name, specifier))
            own = None if name.kind == "shorthand_property_identifier" else definitions.definition_at(name)
            wrapped = wrapped_by(own.node) if own else None
            if wrapped and isinstance(inner := self.named(wrapped, space), Definition):
                return either([own, inner], undecided=True)
            if found := own or self.named(name, space):
                return found
        return self.bound(declared, "any") if declared else None

    @guarded
    def global_named(self, word: str, space: Space) -> Definition | None:
        """What a script or `declare global` declares, if just one does. It costs a search."""
        found = [name for scope in self._scopes_with(word) for name in scopes.bindings(scope).get(word, ())]
        found = scopes.in_space(found, space)
        symbols = {definitions.definition_at(name) for name in found}
        return definitions.preferred(found) if len(symbols) == 1 else None

    def _scopes_with(self, word: str) -> Iterator[Node]:
        """The global ones that may declare it."""
        declaration = re.compile(_DECLARING + re.escape(word.encode()) + rb"\b")
        for path in self.project.files_with(word):
            data = self.project.read(path) if path.endswith(_SCRIPTS) else None
            is_global = data and (b"declare global" in data or not scopes.is_module(data))
            if is_global and (file := self.project.file(path)) and declaration.search(file.data):
                yield from _global_scopes(file)


def _global_scopes(file: File) -> list[Node]:
    if not scopes.is_module(file.data):
        return [file.root]
    ambient = [each for each in file.root.children if each.kind == "ambient_declaration"]
    return [block for each in ambient if (block := each.child("statement_block"))]


def _source_of(name: Node) -> str | None:
    statement = name.around(("import_require_clause", "import_statement", "export_statement"))
    return syntax.string_in(statement.field("source")) if statement else None


def _key_of(name: Node) -> str:
    pair = name.parent
    return syntax.key_text(pair.children[0]) if pair and pair.kind == "pair_pattern" else name.text
