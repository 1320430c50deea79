"""What each occurrence of a name in Rust is: a definition, or a use with its meaning and its role."""

import re
from collections.abc import Iterator

from rf.symbols.languages import rust
from rf.symbols.resolvers.rust import items, library, macros
from rf.symbols.resolvers.rust.items import FUNCTIONS, KINDS, SCOPED, Space, last_name
from rf.symbols.resolvers.rust.patterns import Patterns
from rf.symbols.resolvers.rust.types import bounds_of, is_for_trait, is_in_impl, is_in_trait
from rf.symbols.resolvers.tree import File, Node
from rf.symbols.resolvers.values import Definition, Either, Foreign, Instance, Value, either, options_of
from rf.symbols.resolvers.verdict import OTHER, Lead, Role, Verdict

_FIELDS = ("field_identifier", "shorthand_field_identifier")
_UNPARSED = ("ERROR", "token_tree")
_MACRO_WITH_BRACES = re.compile(rb"(\w+)! *\{")
_WRAPPERS = SCOPED | {"generic_function", "generic_type", "field_expression"}


class Rust(Patterns):
    name_kinds = frozenset(("identifier", "type_identifier", *_FIELDS))
    string_kinds = frozenset(("string_content", "string_literal", "raw_string_literal", "char_literal"))
    function_kinds = frozenset(("function_item",))
    call_kinds = "call_expression, macro_invocation"
    library_methods = library.METHODS

    def prepare(self, file: File, text: str) -> str:
        return rust.Rust().prepare(text).text

    def node_at(self, file: File, offset: int) -> Node:
        hidden = _MACRO_WITH_BRACES.match(file.data, offset)
        if hidden and not file.text.startswith(hidden[1].decode() + "!", offset):  # by `prepare`
            return file.parse(hidden[0].decode() + "}", offset, file.root.at(offset)).at(offset)
        return macros.code_at(file.root, offset)

    def is_damaged(self, name: Node) -> bool:
        """A macro's arguments often are no code, so there only the name's own place counts."""
        if name.around(("macro_invocation", "macro_definition")):
            parent = name.parent
            is_misread = parent is None or parent.kind in _UNPARSED or parent.child("ERROR") is not None
            return is_misread and _is_qualified(name)
        return super().is_damaged(name)

    def definition_at(self, name: Node) -> Definition | None:
        return items.definition_at(name)

    def may_have_variants(self, function: Definition) -> bool:
        above = function.node.previous
        while above and above.kind in ("attribute_item", "line_comment") and not above.text.startswith("#[cfg("):
            above = above.previous
        return above is not None and above.kind == "attribute_item"

    def defined_by(self, node: Node) -> Definition | None:
        name = node.field("name") if node.kind in KINDS and node.kind != "field_declaration" else None
        return items.definition_at(name) if name else None

    def meaning(self, name: Node) -> Value:
        meant = self._meaning(name)
        return either(map(library.as_foreign, options_of(meant)), isinstance(meant, Either) and meant.undecided)

    def _meaning(self, name: Node) -> Value:
        parent = name.parent
        if parent is None or name.is_field("name", "type_binding"):
            return None
        if parent.kind in ("lifetime", "label", "attribute", "extern_crate_declaration"):
            return Foreign()
        if name.kind in _FIELDS:
            return self._member(name, parent)
        if name.is_field("alias", "use_as_clause"):
            return self.imported(last_name(parent.field("path")) or name)
        path = parent if name.is_field("name", *SCOPED) else name
        if name.around(("use_declaration",)):
            is_prefix = path.parent_kind in (*SCOPED, "scoped_use_list", "use_wildcard")
            return self.resolve(name, "type") if is_prefix else self.imported(name)
        if parent.kind in _UNPARSED:
            return None if _is_qualified(name) else self.imported(name)
        if parent.kind == "shorthand_field_initializer":
            return either([self.resolve(name, "value"), self._member(name, parent)])
        found = self.resolve(name, _space_of(name, path))
        if found is None and name.around(("macro_invocation",)):  # it may take a type where a value was expected
            return self.resolve(name, "type")
        return found

    def _member(self, name: Node, parent: Node) -> Value:
        if parent.kind == "field_expression":
            receiver = self.type_of(parent.field("value"))
            found = self.method(receiver, name) if _call_of(name) else self.field_of(receiver, name.text, name.file)
            return found.meant
        holder = name.around(("struct_expression", "struct_pattern"))
        made = self.constructor_named(holder.field("name") or holder.field("type")) if holder else None
        return either(items.named_in(made.node, name.text)) if made else None

    def _receivers(self, name: Node) -> list[Value]:
        """The types in which a method or an associated item is looked for."""
        parent = name.parent
        if parent and name.is_field("field", "field_expression"):
            return self.derefs(self.type_of(parent.field("value")), name.file) or [None]
        return [self.written_type(parent.field("path")) if parent and parent.kind in SCOPED else None]

    def receiver(self, name: Node) -> Value:
        """Only what is generic, or a trait, may stand for another type."""
        last = self._receivers(name)[-1]
        is_concrete = not _is_open(last) and not library.name_of(last)
        return Instance(last.type, exact=True) if isinstance(last, Instance) and is_concrete else None

    def judge(self, node: Node, start: int, end: int, target: Definition | None) -> Verdict:
        before, after = node.file.data[start - 1 : start], node.file.data[end : end + 1]
        if before == b"$":
            return OTHER
        is_formatted = node.kind == "string_content" and before == b"{" and after in (b"}", b":")
        if is_formatted and target and target.kind in ("variable", "local"):
            return Verdict("possible")  # as in println!("{LIMIT}")
        return super().judge(node, start, end, target)

    def judge_name(self, name: Node, target: Definition) -> Verdict:
        if name.kind == "shorthand_field_identifier" and target.kind == "field" and name.parent:
            meant = self._member(name, name.parent)
            return OTHER if meant and meant != target else Verdict("certain" if meant else "possible")
        if target.is_member and self._is_loose_in_a_macro(name):
            return Verdict("possible")
        return super().judge_name(name, target) if items.definition_at(name) or _may_stand_for(name, target) else OTHER

    def _is_loose_in_a_macro(self, name: Node) -> bool:
        """As in `check!(is_set)`: it means nothing where it stands, but the macro may put a dot before it."""
        invocation = name.around(("macro_invocation",))
        if invocation is None or name.kind != "identifier" or name.parent == invocation or _is_qualified(name):
            return False
        return not items.definition_at(name) and not isinstance(self.meaning(name), Definition | Either)

    def can_mean(self, name: Node, target: Definition) -> bool:
        container = items.container_of(target.node)
        if target.kind == "local" or not _may_stand_for(name, target):
            return False
        if not container or container.kind != "impl_item":
            return True
        own = self.self_type(container)
        if not isinstance(own, Instance) or bounds_of(own) is not None:
            return True
        for type_ in self._receivers(name):
            if type_ is None or (isinstance(type_, Instance) and type_.type == own.type):
                return True
            if is_for_trait(target) and (_is_open(type_) or (library.name_of(type_) and library.name_of(own))):
                return True
        return False

    def role(self, name: Node) -> Role:
        whole = _whole(name)
        if name.around(("use_declaration", "extern_crate_declaration")):
            return "import"
        if _call_of(name) or whole.parent_kind == "macro_invocation":
            return "call"
        if whole.is_field("trait", "impl_item") or (whole.parent and whole.parent.is_field("bounds", "trait_item")):
            return "extends"
        if name.is_field("field", "field_initializer") or name.parent_kind == "shorthand_field_initializer":
            return "write"
        if whole.is_field("left", "assignment_expression", "compound_assignment_expr"):
            return "write"
        return "type" if name.kind == "type_identifier" else "read"

    def called_name(self, call: Node) -> Node | None:
        name = last_name(call.field("function") or call.field("macro"))
        return name if name and name.kind in self.name_kinds else None

    def calls_in(self, function: Definition) -> Iterator[Node]:
        rules = [each.field("right") for each in function.node.children if each.kind == "macro_rule"]
        bodies = [macros.code_in(each) for each in rules if each] or [function.node]
        names = [self.called_name(call) for body in bodies for call in macros.calls_within(body, self.call_kinds)]
        yield from sorted(filter(None, names), key=lambda name: name.start)

    def aliases(self, name: Node) -> list[Lead]:
        clause = _whole(name).parent
        alias = clause.field_text("alias") if clause and clause.kind == "use_as_clause" else "_"
        return [] if alias in ("_", name.text) else [Lead(alias)]

    def may_alias(self, data: bytes, word: str) -> bool:
        return re.search(re.escape(word.encode()) + rb"\s+as\s", data) is not None

    def stored_value(self, name: Node) -> Node | None:
        value = name.parent.field("value") if name.parent and name.is_field("field", "field_initializer") else None
        return last_name(value) if value and value.kind in ("identifier", "scoped_identifier") else None

    def providing(self, word: str) -> str:
        return rf"(?:fn|macro_rules!)\s+{word}(?:\W|$)|^\s*{word}:\s*[a-z_][\w:]*,"

    def unseen_caller(self, target: Definition) -> str:
        trait = self.trait_of(target)
        if is_for_trait(target) and (trait is None or library.is_library(trait)):
            return "Rust may call it through its trait"
        return super().unseen_caller(target)

    def is_builtin(self, foreign: Foreign) -> bool:
        return foreign.name.partition(":")[0] in ("", *library.CRATES)


def _whole(name: Node) -> Node:
    """`a::b::<T>` or `a.b` for `b`."""
    whole = name
    while (parent := whole.parent) and parent.kind in _WRAPPERS and last_name(parent) == name:
        whole = parent
    return whole


def _call_of(name: Node) -> Node | None:
    whole = _whole(name)
    return whole.parent if whole.is_field("function", "call_expression") else None


def _space_of(name: Node, path: Node) -> Space:
    if path.is_field("macro", "macro_invocation"):
        return "macro"
    is_qualifier = path.parent_kind in (*SCOPED, "generic_type", "generic_type_with_turbofish")
    return "type" if name.kind == "type_identifier" or is_qualifier else "value"


def _is_qualified(name: Node) -> bool:
    return name.file.text[max(0, name.start - 80) : name.start].rstrip().endswith((".", "::"))


def _is_open(type_: Value) -> bool:
    """Whether it may be any type with a trait. A library's name before `::` may be a trait's."""
    if not isinstance(type_, Instance) or bounds_of(type_) is not None:
        return True
    return isinstance(type_.type, Foreign) or type_.type.kind == "interface"


def _may_stand_for(name: Node, target: Definition) -> bool:
    """By its place alone."""
    if name.parent_kind in (*_UNPARSED, "shorthand_field_initializer"):
        return True
    if name.kind in _FIELDS:
        call = _call_of(name)
        if call is None or target.node.kind not in FUNCTIONS:
            return call is None and target.kind == "field"
        declared = len(items.parameters_of(target.node))
        return items.takes_self(target.node) and declared == len(items.arguments_of(call)) + 1
    if is_in_trait(target) or is_in_impl(target):
        return name.is_field("name", *SCOPED, "type_binding")
    return target.kind != "field"
