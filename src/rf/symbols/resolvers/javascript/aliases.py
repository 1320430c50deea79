"""The words under which a symbol may be used: its own, and those that imports and exports give it."""

import re
from abc import ABC

from rf.symbols.resolvers.javascript import definitions, scopes, syntax
from rf.symbols.resolvers.javascript.exports import WHOLE, exported_as, exports_of, wrapped_by
from rf.symbols.resolvers.javascript.overrides import Overrides
from rf.symbols.resolvers.resolver import is_same
from rf.symbols.resolvers.texts import places_of
from rf.symbols.resolvers.tree import File, Node
from rf.symbols.resolvers.values import Definition, Module, options_of
from rf.symbols.resolvers.verdict import Lead

_SPECIFIER = re.compile(rb"""(?:\bfrom|\bimport\s*\(|\brequire\s*\()\s*['"`]([^'"`\n]+)['"`]""")
_PASSES_A_DEFAULT_ON = re.compile(
    rb"default\b[^;}]*\}\s*from\b|default\s+[\w$.]+\s*(?:;|$|as\b)|exports?\s*=|as default", re.MULTILINE
)
# How the specifiers end that are made of dots alone, such as "..".
_DOTS = (".'", '."', "./'", './"')
_STORING = ("export_statement", "export_specifier", "object", "pair", "assignment_expression")


class Aliases(Overrides, ABC):
    def leads(self, target: Definition) -> list[Lead]:
        owner = self.owner(target) if target.word == "constructor" else None
        if owner and owner.name:
            return self.leads(owner)
        is_private = target.word.startswith("#") or not (target.is_member or self._leaves_its_file(target))
        return [Lead(target.word, target.file.path if is_private else None)]

    def _leaves_its_file(self, target: Definition) -> bool:
        """Whether it is exported, global, or put on an object under its own name."""
        name, file = target.name_node, target.file
        scope = scopes.scope_of(name)
        if scope is None or file.path.endswith(".d.ts") or name.around(("ambient_declaration",)):
            return True
        if scope.kind == "program" and not scopes.is_module(file.data):
            return True
        if target.kind == "local":
            return False
        holder = target.node.parent if target.node.kind == "variable_declarator" else target.node
        if holder is None or holder.parent_kind in ("export_statement", "assignment_expression"):
            return True
        if b"export" not in file.data and scope.kind != "program":
            return False
        uses = (file.root.at(start) for start, _ in places_of(file.data, target.word))
        return any(use.parent_kind in _STORING for use in uses) or self.is_default(Module(file.path), target)

    def aliases(self, name: Node) -> list[Lead]:
        found = []
        for word in exported_as(name):
            found += self._importers(name.file.path) if word in ("default", WHOLE) else [Lead(word)]
        if (statement := name.around(("export_statement",))) and wrapped_by(statement) == name:
            found += self._importers(name.file.path)
        if (local := _renamed_to(name)) and local.text != name.text and self.is_alias(local):
            found.append(Lead(local.text, name.file.path))
        return found

    def may_alias(self, data: bytes, word: str) -> bool:
        name = re.escape(word.encode())
        renames = re.search(rb"%b\s*(?::|as\b)" % name, data) is not None
        return renames or any(sign in data for sign in (b"export", b"require(", b"." + word.encode()))

    def _importers(self, path: str) -> list[Lead]:
        words = [*sorted(self.modules.names_of(path)), *(_DOTS if self.modules.is_entry(path) else ())]
        return [Lead(word, picks_files=True) for word in words]

    def local_names(self, file: File, target: Definition) -> list[str]:
        specifiers = {found.decode(errors="replace") for found in _SPECIFIER.findall(file.data)}
        if not any(self._may_be_default(self.modules.find(file.path, each), target) for each in specifiers):
            return []
        words = {"default", "require", "import"}
        for holder in file.root.find("import_clause, import_require_clause, namespace_import, variable_declarator"):
            name = holder.first
            if name and name.kind == "identifier" and definitions.is_import(name):
                source = holder.field_text("value") or (holder.around(("import_statement",)) or holder).text
                wanted = (self.modules.find(file.path, each) for each in specifiers if each in source)
                if any(self._may_be_default(module, target) for module in wanted):
                    words.add(name.text)
        return sorted(words)

    def _may_be_default(self, module: object, target: Definition) -> bool:
        if not isinstance(module, Module):
            return False
        data = self.project.read(module.path) or b""
        if module.path != target.file.path and not _PASSES_A_DEFAULT_ON.search(data):
            return False
        return self.is_default(module, target)

    def is_default(self, module: Module, target: Definition) -> bool:
        file = self.project.file(module.path)
        words = exports_of(file.root).named.keys() & {"default", WHOLE} if file else ()
        return any(is_same(each, target) for word in words for each in options_of(self.exported(module, word, "any")))


def _renamed_to(name: Node) -> Node | None:
    """`b` in `import { name as b }`, `const { name: b } = ...` or `const b = require(...).name`."""
    parent = syntax.whole_of(name).parent
    if parent is None:
        return None
    if parent.kind in ("import_specifier", "pair_pattern"):
        return next(scopes.names_in(parent.children[-1]), None)
    return parent.first if parent.kind in ("variable_declarator", "import_alias") else None
