"""The types of expressions in C and C++, the members that they select, and the overloads that they call."""

from abc import ABC

from rf.symbols.resolvers.c import declarations, library, scopes
from rf.symbols.resolvers.c.declarations import Declared, declared_by, last_name, whole_name
from rf.symbols.resolvers.c.layout import layout_of, token_before
from rf.symbols.resolvers.c.library import foreign, name_of, pointer_to
from rf.symbols.resolvers.c.overloads import Overloads
from rf.symbols.resolvers.c.places import arguments_of, call_of, is_selected
from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import Instance, Value, substitute, type_argument, type_definition


class Expressions(Overloads, ABC):
    @guarded
    def type_of(self, node: Node | None) -> Value:
        if node is None:
            return None
        match node.kind:
            case "identifier" | "qualified_identifier" | "field_expression":
                name = last_name(node)
                return self._value_of(name) if name else None
            case "call_expression":
                return self._result(node)
            case "this":
                return pointer_to(next(map(Instance, self.classes_around(node)), None))
            case "pointer_expression":
                inner = self.type_of(node.field("argument"))
                return pointer_to(inner) if node.text[0] == "&" else self.pointee(inner)
            case "subscript_expression":
                inner = self.type_of(node.field("argument"))
                return library.subscripted(inner) or self.result_of_method(inner, "operator[]")
            case "cast_expression" | "compound_literal_expression":
                return self.written_type(node.field("type"))
            case "new_expression":
                return pointer_to(self.written_type(node.field("type")))
            case "parenthesized_expression" | "assignment_expression" | "update_expression":
                return self.type_of(node.first)
            case "conditional_expression":
                one, other = self.type_of(node.field("consequence")), self.type_of(node.field("alternative"))
                return one if one == other else None
            case "binary_expression" if node.field_text("operator") in ("+", "-"):
                return self._sum(node)
            case "string_literal" | "concatenated_string":
                return None if node.file.data[node.start] == ord("'") else pointer_to(foreign("char"))
            case "number_literal":
                return library.number_type(node.text)
            case "true" | "false":
                return foreign("bool")
        return None

    def _sum(self, node: Node) -> Value:
        """Only that of a string, or of a pointer and a number, is of use."""
        left = self.type_of(node.field("left"))
        if name_of(left) == "*":
            return None if name_of(self.type_of(node.field("right"))) in ("*", "string") else left
        return left if name_of(left) == "string" else None

    def _value_of(self, name: Node) -> Value:
        found, receiver = self.declarations_of(name, True), self.selected_from(name) if is_selected(name) else None
        if not found:
            return library.member_type(receiver, name.text) if name_of(receiver) else None
        if found[0].what in ("macro", "namespace"):
            return None
        if receiver is None and found[0].what != "local" and layout_of(name.file).is_cpp:
            receiver = next(map(Instance, self.classes_around(name)), None)
        return self.common_type(found, receiver)

    def _result(self, call: Node) -> Value:
        name, arguments = last_name(call.field("function")), arguments_of(call) or []
        if name is None:
            return None
        if not is_selected(name):
            given = self.template_arguments(name)
            if given and name.text in library.CASTS:
                return given[0]
            if given and name.text in library.MAKERS:
                return foreign("std::unique_ptr", given[0])
            if len(arguments) == 1 and name.text in library.SAME_AS_ARGUMENT:
                return self.type_of(arguments[0])
            if len(arguments) == 3 and name.text in library.CONTAINER_MACROS:
                return pointer_to(self.written_type(arguments[1]))
        found = self.declarations_of(name, True)
        if not is_selected(name) and (not found or found[0].what in ("tag", "alias")):
            made = self.type_named(name)
            return made if found or name_of(made) in library.TYPES else None
        if found and found[0].what == "function":
            parameters = declarations.template_parameters(found[0].node.parent)
            return substitute(self._value_of(name), dict(zip(parameters, self.template_arguments(name), strict=False)))
        called = self._value_of(name)
        if not found or not layout_of(name.file).is_cpp:
            return called
        return (
            type_argument(called, 0) if name_of(called) == "function" else self.result_of_method(called, "operator()")
        )

    @guarded
    def selected_from(self, name: Node) -> Value:
        """The type of `a` in `a.name`, of `*a` in `a->name`, and of the struct in `{ .name = 1 }`."""
        parent = whole_name(name).parent
        if parent and parent.kind == "field_designator":
            return self._designated(parent.parent, parent)
        if parent is None or parent.kind != "field_expression":
            return None
        value = self.type_of(parent.field("argument"))
        if parent.field_text("operator") == ".":
            return None if name_of(value) == "*" else value
        return library.pointee(self.result_of_method(value, "operator->") or value)

    def _designated(self, pair: Node | None, until: Node | None) -> Value:
        """The type that the designators of a pair lead to, before that one."""
        type_ = self._initialized(pair.parent) if pair and pair.parent else None
        for designator in pair.fields("designator") if pair else ():
            if designator == until:
                break
            name = designator.first if designator.kind == "field_designator" else None
            type_ = self._value_of(name) if name else library.pointee(type_)
        return type_

    def _initialized(self, braces: Node) -> Value:
        parent = braces.parent
        if parent is None:
            return None
        if parent.kind == "initializer_pair":
            return self._designated(parent, None)
        if parent.kind == "initializer_list":
            return library.pointee(self._initialized(parent))
        if parent.kind == "compound_literal_expression":
            return self.type_of(parent)
        name = declarations.declarator_name(parent) if parent.kind == "init_declarator" else None
        declared = declared_by(name) if name else None
        return self.declared_type(declared) if declared else None

    def declarations_of(self, name: Node, with_public: bool) -> list[Declared]:
        """Those that a use may mean. Of overloads, only those that its arguments allow."""
        if is_selected(name):
            class_ = type_definition(self.selected_from(name))
            found = self.followed(self.in_class(class_, name.text)) if class_ else []
        else:
            found = self.find(name, with_public) or self._beside_arguments(name)
        return self.choose(found, arguments_of(call_of(name))) if layout_of(name.file).is_cpp else found

    def _beside_arguments(self, name: Node) -> list[Declared]:
        """C++ also looks for a function in the namespaces of its arguments' classes."""
        is_plain = layout_of(name.file).is_cpp and token_before(name) != "::"
        if not is_plain or not self.in_files(name.file, name.text, False):
            return []
        for argument in arguments_of(call_of(name)) or ():
            type_ = self.type_of(argument)
            class_ = type_definition(library.pointee(type_) or type_)
            if class_ and (found := self.in_scope(name.file, scopes.namespaces_around(class_.node), name.text, False)):
                return found
        return []
