"""What each occurrence of a name in Java is: a definition, or a use with its meaning and its role."""

import re
from collections.abc import Iterator

from rf.symbols.resolvers.java import declarations, library
from rf.symbols.resolvers.java.declarations import FIELDS, FUNCTIONS, TYPES, has_modifier
from rf.symbols.resolvers.java.expressions import Expressions
from rf.symbols.resolvers.java.members import Found, class_of
from rf.symbols.resolvers.java.types import SUPERTYPES
from rf.symbols.resolvers.tree import File, Node
from rf.symbols.resolvers.values import Definition, Foreign, Instance, Module, Value, either
from rf.symbols.resolvers.verdict import OTHER, Lead, Role, Verdict

_ANNOTATIONS = ("annotation", "marker_annotation")
_SCOPED = ("scoped_identifier", "scoped_type_identifier")
_LABELLED = ("labeled_statement", "break_statement", "continue_statement")


class Java(Expressions):
    name_kinds = frozenset(("identifier", "type_identifier", "this", "super"))
    string_kinds = frozenset(("string_fragment", "multiline_string_fragment", "string_literal", "character_literal"))
    function_kinds = FUNCTIONS
    library_methods = library.METHODS
    call_kinds = "method_invocation, object_creation_expression, explicit_constructor_invocation, method_reference"

    def definition_at(self, name: Node) -> Definition | None:
        return declarations.definition_at(name)

    def defined_by(self, node: Node) -> Definition | None:
        is_field = node.kind == "enum_constant" or (node.kind == "variable_declarator" and node.parent_kind in FIELDS)
        name = node.field("name") if is_field or node.kind in TYPES or node.kind in FUNCTIONS else None
        return self.definition_at(name) if name else None

    def meaning(self, name: Node) -> Value:
        """The name after `new` means the constructor, where there is one."""
        found = self._callees(name)
        if found and found.methods and not library.is_library(found.methods[0]):
            return either(found.methods if found.is_sure else [*found.methods, None], undecided=True)
        meant = self._without_method(name, found) if found and _names_method(name) else self._named(name)
        return Foreign(meant.name) if isinstance(meant, Definition) and library.is_library(meant) else meant

    def _callees(self, name: Node) -> Found | None:
        if call := _constructor_call(name):
            return self.referenced(call) if call.kind == "method_reference" else self.constructed(call)
        if name.parent is None or not _names_method(name):
            return None
        return self.called(name.parent) if name.parent.kind == "method_invocation" else self.referenced(name.parent)

    def _without_method(self, name: Node, found: Found) -> Value:
        """A subtype may have it, so on one of the project's types it is unknown."""
        type_ = class_of(found.receiver)
        if type_ and library.is_library(type_):
            return Foreign(f"{type_.name.rpartition('.')[2]}.{name.text}")
        component = self.field_of(type_, name.text)
        return component if component and component.node.kind == "formal_parameter" else None

    def _named(self, name: Node) -> Value:
        parent = name.parent
        if parent is None:
            return None
        if name.kind in ("this", "super") or parent.kind in (*_LABELLED, "type_parameter", "package_declaration"):
            return Foreign()
        whole = parent if parent.kind in _SCOPED and parent.first != name else name
        if holder := name.around(("import_declaration", "package_declaration", "module_declaration")):
            return self._imported(whole, holder)
        if (creation := _constructor_call(name)) and creation.kind == "object_creation_expression":
            return class_of(self.created_type(creation))
        if name.kind == "type_identifier" or parent.kind in (*_SCOPED, *_ANNOTATIONS, "record_pattern"):
            return self.named_type(whole)
        if name.is_field("field", "field_access"):
            return self.selected(parent)
        if name.is_field("key", "element_value_pair"):
            annotation = name.around(_ANNOTATIONS)
            written = annotation.field("name") if annotation else None
            type_ = self.named_type(written) if written else None
            return type_ if isinstance(type_, Foreign) else either(self.methods_of(type_, name.text))
        return self._case(name) if parent.kind == "switch_label" else self.variable(name)

    def _imported(self, whole: Node, statement: Node) -> Value:
        path = "".join(whole.text.split())
        if statement.kind == "package_declaration":
            return Module(whole.file.path, path)
        if statement.child("static") and statement.first == whole and not statement.child("asterisk"):
            holder, _, word = path.rpartition(".")
            type_ = self.qualified(whole.file, holder)
            members = [*self.methods_of(type_, word), *filter(None, [self.field_of(type_, word)])]
            if members and not library.is_library(type_):
                return either(members)
        return self.qualified(whole.file, path)

    def _case(self, name: Node) -> Value:
        switch = name.around(("switch_expression",))
        type_ = class_of(self.type_of(switch.field("condition"))) if switch else None
        if isinstance(type_, Definition) and type_.node.kind == "enum_declaration":
            return self.field_of(type_, name.text)
        return self.variable(name) if type_ else None

    def receiver(self, name: Node) -> Value:
        found = self._callees(name)
        if found is None:
            return None
        type_ = class_of(found.receiver)
        if type_ and library.is_library(type_):
            is_exact = not isinstance(found.receiver, Instance) or found.receiver.exact
            return Instance(Foreign(type_.name), exact=is_exact)
        if isinstance(found.receiver, Instance) or type_ is None:
            return found.receiver
        is_static = isinstance(found.receiver, Definition) and name.parent_kind == "method_invocation"
        return Instance(type_, exact=is_static)

    def judge_name(self, name: Node, target: Definition) -> Verdict:
        """A name's place tells whether it is a method, so most namesakes are ruled out before anything is resolved."""
        if self.definition_at(name):
            return super().judge_name(name, target)
        if not _may_stand_for(name, target):
            return OTHER
        if target.is_type:
            meant = self._named(name)
            return OTHER if meant and meant != target else Verdict("certain" if meant else "possible", self.role(name))
        if target.kind == "function" and self.meaning(name) in (self.owner(target), Foreign()):
            return OTHER
        return super().judge_name(name, target)

    def can_mean(self, name: Node, target: Definition) -> bool:
        if not _may_stand_for(name, target) or target.kind == "local":
            return False
        if has_modifier(target, "private") and name.file.path != target.file.path:
            return False
        found = self._callees(name)
        if found and found.receiver and not found.methods and class_of(found.receiver):
            return self.may_dispatch(name, target) and not has_modifier(target, "static")
        return True

    def foreign_may_hold(self, foreign: Foreign, member: Definition) -> bool:
        owner, name = self.owner(member), foreign.name.rpartition(".")[2]
        if not owner or member.kind != "method" or not has_modifier(member, "public", "protected"):
            return False
        if name == "Object":
            return member.word in library.OBJECT_METHODS
        lineage = self.lineage(owner)
        if name in map(library.name_of, lineage[1:]):
            return True
        # What a library's type extends is unknown.
        is_open = any(each is None or isinstance(each.type, Foreign) for each in lineage)
        return is_open and name not in ("String", "StringBuilder", "[]") and "@Override" in member.node.text

    def role(self, name: Node) -> Role:
        if name.around(("import_declaration",)):
            return "import"
        if _names_method(name) or _constructor_call(name):
            return "call"
        whole = name.parent if name.parent and name.is_field("field", "field_access") else name
        if whole.is_field("left", "assignment_expression") or whole.parent_kind == "update_expression":
            return "write"
        if name.is_field("key", "element_value_pair"):
            return "write"
        clause = name.around((*SUPERTYPES, "type_arguments"))
        if clause and clause.kind in SUPERTYPES:
            return "extends"
        return "type" if name.kind == "type_identifier" or name.parent_kind in _ANNOTATIONS else "read"

    def called_name(self, call: Node) -> Node | None:
        if call.kind == "method_reference":
            return declarations.last_name(call.children[-1])
        return call.field("name") or call.field("constructor") or declarations.last_name(call.field("type"))

    def calls_in(self, function: Definition) -> Iterator[Node]:
        return (name for name in super().calls_in(function) if name.kind in self.name_kinds)

    def leads(self, target: Definition) -> list[Lead]:
        leads = super().leads(target)
        return [*leads, Lead(target.word, picks_files=True)] if target.kind == "function" else leads

    def local_names(self, file: File, target: Definition) -> list[str]:
        """A constructor is also called as `this(...)` and `super(...)`."""
        return [word for word in ("this", "super") if re.search(rf"\b{word}\s*\(".encode(), file.data)]

    def providing(self, word: str) -> str:
        return rf"(?:[\w>\]]\s+|^\s*){word}\s*\((?:[^;]*$|.*\{{)"

    def unseen_caller(self, target: Definition) -> str:
        owner = self.owner(target)
        if owner and target.kind == "method":
            if target.word in library.CALLED_BY_THE_JDK:
                return "the JDK may call it"
            if self.has_unseen_base(owner) and has_modifier(target, "public", "protected"):
                return "a library's base type may call it"
        if target.kind == "function" and declarations.takes(target, 0):
            return "a subclass or reflection may call it"
        return super().unseen_caller(target)

    def is_builtin(self, foreign: Foreign) -> bool:
        """Any other may be a Kotlin class of the project, say."""
        top = foreign.name.partition(".")[0]
        return top in ("", "java") or library.type_named("java.lang", top) is not None


def _names_method(name: Node) -> bool:
    parent = name.parent
    if parent is None or name.kind != "identifier":
        return False
    return parent.first != name if parent.kind == "method_reference" else name.is_field("name", "method_invocation")


def _constructor_call(name: Node) -> Node | None:
    if name.is_field("constructor", "explicit_constructor_invocation"):
        return name.parent
    if name.parent and name.parent.kind == "method_reference":
        return name.parent if name.parent.child("new") else None
    creation = name.around(("object_creation_expression",)) if name.kind == "type_identifier" else None
    return creation if creation and declarations.last_name(creation.field("type")) == name else None


def _may_stand_for(name: Node, target: Definition) -> bool:
    if target.kind == "function":
        return _constructor_call(name) is not None
    if name.kind in ("this", "super"):
        return False
    if not _names_method(name):
        return target.kind != "method" or name.parent_kind in ("scoped_identifier", "element_value_pair")
    if target.kind != "method":
        return target.kind == "field" and target.node.kind == "formal_parameter"
    call = name.parent if name.parent_kind == "method_invocation" else None
    return call is None or declarations.takes(target, len(declarations.arguments_of(call)))
