"""What each occurrence of a name in Go is: a definition, or a use with its meaning and its role."""

import re
from collections.abc import Iterator

from rf.symbols.resolvers.go import declarations
from rf.symbols.resolvers.go.expressions import callee_of, name_of
from rf.symbols.resolvers.go.interfaces import Interfaces
from rf.symbols.resolvers.go.library import METHODS, form_of
from rf.symbols.resolvers.go.types import literal_of
from rf.symbols.resolvers.tree import File, Node
from rf.symbols.resolvers.values import Definition, Foreign, Instance, Module, Value, either
from rf.symbols.resolvers.verdict import OTHER, Lead, Role, Verdict

_SELECTORS = ("selector_expression", "qualified_type")
_CALLS = ("call_expression", "type_conversion_expression")
_LISTED = ("function_declaration", "method_declaration", *declarations.TYPE_SPECS, *declarations.VALUE_SPECS)
_AROUND_A_NAME = ("generic_type", "index_expression", "type_instantiation_expression", "parenthesized_expression")
# The parser knows `new` of a type alone. Since pointers don't count, `new(value)` is as good as `(value)`.
_TYPE_FOLLOWS = r"[A-Za-z_*\[][\w.*\[\]]*\)|[*\[\]]*(?:struct|interface|chan|func|map)\b"
_NEW_OF_A_VALUE = re.compile(rf"new\((?<![\w.]new\()(?<!func new\()(?<!\) new\()(?!{_TYPE_FOLLOWS})")


class Go(Interfaces):
    name_kinds = frozenset(("identifier", "type_identifier", "field_identifier", "package_identifier", "label_name"))
    string_kinds = frozenset(("interpreted_string_literal", "raw_string_literal", "rune_literal"))
    function_kinds = declarations.FUNCTIONS
    call_kinds = ", ".join(_CALLS)
    library_methods = METHODS

    def prepare(self, file: File, text: str) -> str:
        return _NEW_OF_A_VALUE.sub("   (", text) if "new(" in text else text

    def definition_at(self, name: Node) -> Definition | None:
        found: Definition | None = declarations.definition_at(name)
        return found

    def may_have_variants(self, function: Definition) -> bool:
        """A build constraint is a comment, or the end of the file's name."""
        file = function.file
        return b"//go:build " in file.data or "_" in file.path.rpartition("/")[2].removesuffix("_test.go")

    def defined_by(self, node: Node) -> Definition | None:
        name = node.field("name") if node.kind in _LISTED else None
        found = self.definition_at(name) if name else None
        return found if found and found.kind != "local" else None

    def meaning(self, name: Node) -> Value:
        if name.kind == "label_name" or name.parent_kind in ("package_clause", "import_spec"):
            return Foreign()
        if operand := _operand_of(name):
            return self.member(self.type_of(operand), name.text)
        if _is_key(name):
            return self._key(name)
        return self.lookup(name)

    def _key(self, name: Node) -> Value:
        """A field in a struct's literal, and an expression in any other."""
        braces = name.around(("literal_value",))
        type_ = self.underlying(self.type_of_literal(braces)) if braces else None
        if literal_of(type_):
            return self.member(type_, name.text)
        if form_of(type_) in ("map", "slice"):
            return self.lookup(name)
        field = Foreign() if form_of(type_) else None
        constant = self.lookup(name)
        is_value = isinstance(constant, Definition) and constant.kind in ("variable", "local")
        return either([field, constant], undecided=True) if is_value else field

    def receiver(self, name: Node) -> Value:
        type_ = self.type_of(_operand_of(name))
        if isinstance(type_, Module | Foreign):
            return None
        member, holder = self.select(type_, name.text)
        return holder if isinstance(member, Foreign) else type_

    def judge_name(self, name: Node, target: Definition) -> Verdict:
        if not self.definition_at(name) and not self.can_mean(name, target):
            return OTHER
        return super().judge_name(name, target)

    def can_mean(self, name: Node, target: Definition) -> bool:
        is_at_home = name.file.folder == target.file.folder
        if not is_at_home and not target.word[:1].isupper():
            return False
        operand = _operand_of(name)
        if target.is_member:
            return name.kind == "field_identifier" or (target.kind == "field" and _is_key(name))
        if operand:
            is_package = operand.kind in ("identifier", "package_identifier") and not declarations.local(operand)
            return is_package and not isinstance(self.type_of(operand), Instance)
        if _is_key(name) and target.kind not in ("variable", "local"):
            return False
        return is_at_home or any(stated == "." for _, stated in declarations.imports_of(name.file))

    def role(self, name: Node) -> Role:
        whole = _whole(name)
        meant = self.meaning(name)
        is_type = meant.is_type if isinstance(meant, Definition) else name.kind == "type_identifier"
        if is_type:
            return "extends" if _is_embedded(whole) else "type"
        if (call := whole.parent) and call.kind in _CALLS and callee_of(call) == whole:
            return "call"
        if whole.parent_kind in ("inc_statement", "dec_statement"):
            return "write"
        if _is_key(name):
            return "read" if isinstance(meant, Definition) and meant.kind != "field" else "write"
        statement = declarations.declaration_of(whole)
        return "write" if whole.parent_kind == "expression_list" and statement.field("left") == whole.parent else "read"

    def called_name(self, call: Node) -> Node | None:
        return name_of(callee_of(call))

    def calls_in(self, function: Definition) -> Iterator[Node]:
        """A conversion is no call."""
        for name in super().calls_in(function):
            meant = self.meaning(name)
            if not isinstance(meant, Definition) or not meant.is_type:
                yield name

    def leads(self, target: Definition) -> list[Lead]:
        is_local = target.kind == "local" or target.node.around(declarations.FUNCTIONS) is not None
        return [Lead(target.word, target.file.path if is_local and not target.is_member else None)]

    def stored_value(self, name: Node) -> Node | None:
        if _is_key(name):
            element = name.around(("keyed_element",))
            return name_of(element.field("value")) if element else None
        whole = _whole(name)
        statement = declarations.declaration_of(whole)
        if statement.kind not in ("assignment_statement", "var_spec"):
            return None
        left, right = statement.field("left"), statement.field("right") or statement.field("value")
        holders = left.children if left else declarations.names_of(statement)
        pairs = zip(holders, right.children if right else (), strict=False)
        return next((name_of(value) for holder, value in pairs if holder == whole), None)

    def providing(self, word: str) -> str:
        return rf"func\s*(?:\([^)]*\))?\s*{word}\s*[(\[]|{word}(?::|(?:\s[^=:]*)?=)\s*(?:func\b|[\w.]+\s*(?:[,}}/]|$))"

    def unseen_caller(self, target: Definition) -> str:
        is_exported = target.word[:1].isupper()
        if target.name == "init":
            return "Go calls it without its name"
        if target.node.kind == "method_declaration" and is_exported:
            return "a library may call it through an interface"
        return "an encoder may use it by reflection" if target.kind == "field" and is_exported else ""

    def is_builtin(self, foreign: Foreign) -> bool:
        return not foreign.name.startswith("C.")


def _operand_of(name: Node) -> Node | None:
    """`a` in `a.name`."""
    parent = name.parent
    operand = parent.first if parent and parent.kind in _SELECTORS else None
    return operand if operand != name else None


def _is_key(name: Node) -> bool:
    parent = name.parent
    return parent is not None and parent.kind == "literal_element" and parent.is_field("key", "keyed_element")


def _whole(name: Node) -> Node:
    """With its qualifier and its type arguments."""
    whole = name.parent if name.parent and _operand_of(name) else name
    while (parent := whole.parent) and parent.kind in _AROUND_A_NAME and parent.first == whole:
        whole = parent
    return whole


def _is_embedded(type_: Node) -> bool:
    parent = type_.parent
    if parent is None:
        return False
    return not parent.field("name") if parent.kind == "field_declaration" else parent.parent_kind == "interface_type"
