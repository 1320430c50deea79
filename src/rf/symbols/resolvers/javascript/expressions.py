"""The type of an expression, and of what a name is declared as."""

from abc import ABC

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.javascript import jsdoc, library, scopes, shapes, syntax
from rf.symbols.resolvers.javascript.narrowing import Narrowing
from rf.symbols.resolvers.javascript.types import (
    NOTHING,
    PRIMITIVE,
    Shape,
    Text,
    Tuple,
    Type,
    Variable,
    union,
)
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import Definition, Foreign, Module, Value

_PLAIN = frozenset(
    "template_string number true false regex unary_expression update_expression binary_expression".split()
)
_LOGICAL = ("||", "??", "||=", "??=")
MOST_ELEMENTS = 12


class Expressions(Narrowing, ABC):
    @guarded
    def type_of(self, node: Node | None) -> Type:
        if node is None:
            return None
        match node.kind:
            case "identifier" | "shorthand_property_identifier":
                return self._of_name(node)
            case "member_expression" | "nested_identifier":
                return self._of_member(node)
            case "this":
                return self.narrowed(node, self._of_this(node))
            case "super":
                found = shapes.this_at(node)
                return self.parent_of(found[0], found[1] or node.parent_kind == "call_expression") if found else None
            case "call_expression" | "new_expression":
                return self._of_call(node)
            case "await_expression":
                return self.awaited(self.type_of(node.first))
            case "parenthesized_expression" if cast := jsdoc.tagged(node, "type"):
                return self.written_type(cast)
            case "as_expression" if not node.child("const"):
                return self.written_type(node.children[-1])
            case "type_assertion":
                return self.written_type(node.children[0].first)
            case "parenthesized_expression" | "sequence_expression" | "assignment_expression":
                return self.type_of(node.children[-1])
            case "non_null_expression" | "satisfies_expression" | "as_expression" | "instantiation_expression":
                return self.type_of(node.first)
            case "ternary_expression":
                return union(self.type_of(node.field(branch)) for branch in ("consequence", "alternative"))
            case "binary_expression" | "augmented_assignment_expression" if node.field_text("operator") in _LOGICAL:
                return union(map(self.type_of, node.children))
            case "binary_expression" if node.field_text("operator") == "&&":
                return self.type_of(node.field("right"))
            case "subscript_expression":
                return self._of_subscript(node)
            case "array":
                return self._of_array(node)
            case "object":
                return Shape(node)
            case "class" | "arrow_function" | "function_expression" | "generator_function":
                return Shape(node, static=True)
            case "string":
                return Text(node.text[1:-1])
            case "null" | "undefined":
                return NOTHING
        return PRIMITIVE if node.kind in _PLAIN else None

    def _of_name(self, name: Node) -> Type:
        if name.text == "exports" and not scopes.visible(name, "exports", "value"):
            return Module(name.file.path)
        meant = self.named(name, "value")
        type_ = self.type_of_meaning(meant)
        is_variable = isinstance(meant, Definition) and meant.kind in ("local", "field", "variable")
        return self.narrowed(name, type_) if is_variable else type_

    def _of_member(self, access: Node) -> Type:
        if syntax.is_module_exports(access):
            return self.type_of_meaning(self.whole(Module(access.file.path)))
        holder, word = self.type_of(access.first), access.children[-1].text
        if isinstance(holder, Foreign) and self._is_library_path(access.first):
            return self.type_of_meaning(self.within(holder, word, "value"))
        return self.narrowed(access, self.type_of_member(holder, word))

    def _is_library_path(self, node: Node | None) -> bool:
        """`fs.promises` is the library's. What hangs on one of its objects, as with `request.user`, may be ours."""
        while node and node.kind == "member_expression":
            node = node.first
        return node is not None and node.kind == "identifier" and isinstance(self.named(node, "value"), Foreign)

    def _of_this(self, this: Node) -> Type:
        function = shapes.function_of_this(this)
        listed = function.field("parameters") if function else None
        if listed and listed.first and listed.first.field_text("pattern") == "this":
            return self.written_type(listed.first.field("type"))
        if function and (tagged := jsdoc.tagged(function, "this")):
            return self.written_type(tagged)
        found = shapes.this_at(this)
        if found is None:
            return None
        shape, static = found
        if shape.kind in syntax.CLASSES and not static:
            return Variable(shapes.parts_of(shape)[0])
        return (self.expected(shape) if shape.kind == "object" else None) or Shape(shape, static=static)

    def _of_call(self, call: Node) -> Type:
        callee = syntax.callee_of(call)
        if callee is None:
            return None
        if callee.text in ("import", "require"):
            module = self.module_at(call, syntax.string_in(next(iter(syntax.arguments_of(call)), None)))
            if callee.text == "require":
                return self.type_of_meaning(self.whole(module))
            is_in_type = call.around(("type_annotation", "type_alias_declaration", "type_query", "type_arguments"))
            return module if is_in_type else library.generic("Promise", module)
        word = callee.field_text("property")
        if word in ("bind", "call", "apply") and self.signatures(function := self.type_of(callee.first)):
            return function if word == "bind" else self.result_of(function, None, False)
        if word and (self.type_of(callee.first) == PRIMITIVE or isinstance(self.type_of(callee.first), Text)):
            return library.generic("Array", PRIMITIVE) if word in ("split", "match") else PRIMITIVE
        result = self.result_of(self.type_of(callee), call, call.kind == "new_expression")
        return self.awaited(result) if callee.parent_kind == "await_expression" else result

    def _of_subscript(self, node: Node) -> Type:
        holder, index = self.type_of(node.first), node.field_text("index")
        if key := syntax.string_in(node.field("index")):
            return self.type_of_member(holder, key)
        return self.element_of(holder, int(index) if index.isdecimal() else None)

    def _of_array(self, array: Node) -> Type:
        elements = array.children
        if not elements or len(elements) > MOST_ELEMENTS:
            return library.generic("Array", None)
        if all(each.kind != "spread_element" for each in elements):
            return Tuple(tuple(map(self.type_of, elements)))
        items = (
            self.item_of(self.type_of(each.first)) if each.kind == "spread_element" else self.type_of(each)
            for each in elements
        )
        return library.generic("Array", union(items))

    def type_of_meaning(self, meant: Value) -> Type:
        if isinstance(meant, Definition):
            return self._declared(meant.name_node, meant.node)
        return meant if isinstance(meant, Module | Foreign) else None

    @guarded
    def _declared(self, name: Node, declaration: Node) -> Type:
        kind = declaration.kind
        if kind in syntax.METHODS and declaration.child("get"):
            return self.returned_by(declaration)
        if kind in syntax.METHODS and declaration.child("set"):
            return self.parameter_type(declaration, 0)
        if name.parent_kind in scopes.PATTERNS or name == declaration.field("parameter"):
            return self.type_of_pattern(name)
        if kind in syntax.SIGNATURES or kind in syntax.CLASSES or kind in syntax.NAMESPACES:
            return Shape(declaration, static=True)
        if kind == "enum_declaration":
            return Shape(declaration)
        if kind in ("enum_assignment", "property_identifier"):
            return PRIMITIVE
        if kind == "shorthand_property_identifier":
            return self.type_of(name)
        if kind == "export_statement":
            return self.type_of(declaration.children[-1])
        return self._held(declaration)

    def _held(self, declaration: Node) -> Type:
        """The type of what a variable, a field or a parameter holds."""
        if written := self.annotation_of(declaration):
            return self.written_type(written)
        value = declaration.field("value") or declaration.field("right")
        if declaration.kind == "for_in_statement":
            return self.item_of(self.type_of(value)) if declaration.child("of") else PRIMITIVE
        if declaration.kind in syntax.PARAMETERS or declaration.kind == "identifier":
            return self._of_parameter(declaration, value)
        return self._initial(declaration, value)

    def _of_parameter(self, parameter: Node, default: Node | None) -> Type:
        """One without an annotation."""
        function = parameter.around(syntax.SIGNATURES)
        parameters = syntax.parameters_of(function) if function else []
        if function is None or parameter not in parameters or syntax.is_rest(parameter):
            return None
        if expected := self.expected_parameter(function, parameters.index(parameter)):
            return expected
        return self.type_of(default) if default and default.kind != "object" and _is_typed(default) else None

    def _initial(self, declaration: Node, value: Node | None) -> Type:
        first = self.type_of(value) if value else NOTHING
        is_constant = declaration.parent is not None and declaration.parent.child("const") is not None
        if first != NOTHING and (is_constant or _is_typed(declaration)):
            return first
        # Without types, or without a first value, it may be anything that is assigned to it.
        found = union([first, *map(self.type_of, shapes.assigned_to(declaration))])
        return None if found == NOTHING else found

    @guarded
    def type_of_pattern(self, pattern: Node) -> Type:
        """That of what a pattern, or a part of one, takes apart."""
        parent = pattern.parent
        if parent is None:
            return None
        match parent.kind:
            case "object_pattern" if pattern.kind == "rest_pattern":
                return self.type_of_pattern(parent)
            case "object_pattern":
                return self.type_of_member(self.type_of_pattern(parent), syntax.key_text(pattern.first or pattern))
            case "array_pattern" if pattern.kind == "rest_pattern":
                return library.generic("Array", self.element_of(self.type_of_pattern(parent)))
            case "array_pattern":
                index = sum(each.kind == "," and each.start < pattern.start for each in parent.all_children)
                return self.element_of(self.type_of_pattern(parent), index)
            case "pair_pattern" | "assignment_pattern" | "object_assignment_pattern" | "rest_pattern":
                return self.type_of_pattern(parent)
            case "arrow_function":
                return self._held(pattern)
            case "catch_clause":
                return None
        return self._held(parent)


def _is_typed(node: Node) -> bool:
    return node.file.path.endswith(("ts", "tsx"))
