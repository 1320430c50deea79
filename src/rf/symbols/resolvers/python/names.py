"""What a bare Python name refers to, through scopes and imports; and what a class declares."""

import builtins

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.project import Project
from rf.symbols.resolvers.python import scopes
from rf.symbols.resolvers.python.modules import Modules
from rf.symbols.resolvers.python.scopes import Binding
from rf.symbols.resolvers.resolver import Resolver
from rf.symbols.resolvers.tree import File, Node, table
from rf.symbols.resolvers.values import Definition, Foreign, Module, Value, either, options_of

BUILTINS = frozenset(dir(builtins))
IMPORTS = frozenset(("import_statement", "import_from_statement"))


class Names(Resolver):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.modules = Modules(project)

    def lookup(self, name: Node) -> Value:
        scope, bindings = scopes.visible_bindings(name)
        if bindings:
            return self._bound(scope, tuple(bindings))
        word = name.text
        starred = self._starred(name.file, word)
        if isinstance(starred, Definition | Module):
            return starred
        return Foreign(word) if word in BUILTINS else starred

    @guarded
    def _bound(self, scope: Node, bindings: tuple[Binding, ...]) -> Value:
        """An import with a fallback, as under `except ImportError`, stands for both."""
        own = [each for each in bindings if each.how != "import"]
        values = [self.imported(each.name) for each in bindings if each.how == "import"]
        if own:
            definitions = [scopes.definition_of(each, scope) for each in own]
            bodies = [
                each for each in definitions if each.kind not in ("variable", "field") and not each.is_declaration
            ]
            values.append((bodies or definitions)[0])
        return either(values)

    def imported(self, name: Node) -> Value:
        """What any name within an import statement refers to."""
        parent, statement, path = name.parent, name.around(IMPORTS), name.file.path
        if parent is None or statement is None:
            return None
        source = statement.field("module_name")
        if parent.kind == "aliased_import":
            original = parent.field_text("name")
        elif source and source.holds(name):
            return self.modules.imported(path, source.text[: name.end - source.start])
        else:
            original = parent.text[: name.end - parent.start]
        if source is None:
            return self.modules.imported(path, original)
        module = self.modules.imported(path, source.text)
        if isinstance(module, Module) and module.path == path:  # `from . import x` in __init__.py
            return self.modules.submodule(module, original)
        return self.member(module, original)

    @guarded
    def module_member(self, module: Module, word: str) -> Value:
        file = self.project.file(module.path)
        if file and word.encode() in file.data and (bindings := scopes.bindings_in(file.root, word)):
            return self._bound(file.root, tuple(bindings)) or self.modules.submodule(module, word)
        return self.modules.submodule(module, word) or (self._starred(file, word) if file else None)

    @guarded
    def _starred(self, file: File, word: str) -> Value:
        """A library's star may bring any name, so it counts only if none of the project's has it."""
        modules = [self.modules.imported(file.path, source) for source in _star_sources(file)]
        found = [self.member(module, word) for module in reversed(modules)]
        for value in found:
            if any(isinstance(option, Definition | Module) for option in options_of(value)):
                return value
        return None if None in modules else next(filter(None, found), None)

    @guarded
    def own_member(self, type_: Definition, word: str) -> Value:
        if bindings := scopes.bindings_in(type_.node, word):
            return self._bound(type_.node, tuple(bindings))
        assigned = scopes.field_bindings(type_.node, word)
        if not assigned or self.inherited(self.lineage(type_)[1:], word):
            return None
        return scopes.definition_of(assigned[0], type_.node)

    def owner(self, member: Definition) -> Definition | None:
        class_ = member.node.around(("class_definition",)) if member.is_member else None
        found: Definition | None = scopes.definition_of_scope(class_) if class_ else None
        return found


@table
def _star_sources(file: File) -> list[str]:
    if b"import *" not in file.data:
        return []
    statements = [star.parent for star in file.root.find("wildcard_import")]
    return [statement.field_text("module_name") for statement in statements if statement]
