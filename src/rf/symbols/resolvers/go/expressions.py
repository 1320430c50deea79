"""The type of an expression, and of a variable."""

from abc import ABC

from rf.symbols.resolvers.go import declarations, library
from rf.symbols.resolvers.go.imports import is_standard
from rf.symbols.resolvers.go.library import OPAQUE, composite, form_of, is_all_foreign, part
from rf.symbols.resolvers.go.types import Types, literal_of
from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import Definition, Foreign, Instance, Module, TypeVariable, Value, infer, substitute

_INDEXED = ("index_expression", "generic_type", "type_instantiation_expression")
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "&&", "||")


def name_of(expression: Node | None) -> Node | None:
    """`b` in `a.b`, `(b)` or `b[T]`."""
    while expression and expression.kind in (*_INDEXED, "parenthesized_expression", "literal_element"):
        expression = expression.first
    if expression and expression.kind in ("selector_expression", "qualified_type"):
        return expression.children[-1]
    return expression if expression and expression.kind in ("identifier", "type_identifier") else None


def callee_of(call: Node) -> Node | None:
    """The parser takes `f[T](x)` for a conversion."""
    return call.field("function") or call.field("type")


class Expressions(Types, ABC):
    @guarded
    def type_of(self, node: Node | None) -> Value:
        """A package stands for itself."""
        if node is None:
            return None
        match node.kind:
            case "identifier" | "package_identifier" | "type_identifier":
                return self._type_of_name(node)
            case "selector_expression" | "qualified_type":
                return self._selected(node)
            case "call_expression" | "type_conversion_expression":
                return self._result(node)
            case "composite_literal" | "type_assertion_expression":
                return self.written_type(node.field("type"))
            case "func_literal":
                return self.written_type(node)
            case "unary_expression" if node.field_text("operator") == "<-":
                return self._element(self.type_of(node.first))
            case "unary_expression" | "parenthesized_expression" | "slice_expression" | "variadic_argument":
                return self.type_of(node.first)
            case "index_expression" | "generic_type" | "type_instantiation_expression":
                operand = self.type_of(node.first)
                name = name_of(node)
                meant = self.meaning(name) if name else None
                if isinstance(meant, Definition) and meant.is_type:
                    return self.written_type(node)
                return operand if form_of(operand) == "func" else self._element(operand)
            case "binary_expression" if node.field_text("operator") not in _COMPARISONS:
                left = self.type_of(node.field("left"))
                is_shift = node.field_text("operator") in ("<<", ">>")
                return self.type_of(node.field("right")) if left == OPAQUE and not is_shift else left
        is_plain = node.kind.endswith("_literal") or node.kind in ("binary_expression", "true", "false", "nil", "iota")
        return OPAQUE if is_plain else None

    def _type_of_name(self, name: Node) -> Value:
        meant = self.lookup(name)
        if isinstance(meant, Definition) and meant.node.kind == "type_switch_statement":
            return self._switched(meant.node, name)
        return self.type_of_definition(meant) if isinstance(meant, Definition) else meant

    def _switched(self, switch: Node, name: Node) -> Value:
        """`v` after `switch v := x.(type)` has the type of its case, if that lists just one."""
        case = next((each for each in switch.children if each.holds(name)), switch)
        types = [each for each in case.fields("type") if each.kind != ","]
        if len(types) == 1 and types[0].text != "nil":
            return self.written_type(types[0])
        return self.type_of(switch.field("value"))

    def _selected(self, selector: Node) -> Value:
        operand, word = self.type_of(selector.first), selector.children[-1].text
        if isinstance(operand, Module | Foreign):
            member = self.member(operand, word)
            if isinstance(member, Foreign):
                return Instance(member)
            return self.type_of_definition(member) if isinstance(member, Definition) else None
        member, holder = self.select(operand, word)
        if isinstance(member, Foreign):
            if form_of(holder) == "sync/atomic.Pointer":
                return composite("func", None, composite("tuple", part(holder, 0)))
            return OPAQUE if is_all_foreign(holder) else None
        if not isinstance(member, Definition) or not isinstance(holder, Instance):
            return None
        if member.node.kind == "method_declaration":
            names = [name.text for name in declarations.receiver_parameters(member.node)]
            return substitute(self.type_of_definition(member), dict(zip(names, holder.arguments, strict=False)))
        underlying = self.underlying(holder)
        arguments = self.arguments_of(underlying) if isinstance(underlying, Instance) else {}
        return substitute(self.type_of_definition(member), arguments)

    def type_of_definition(self, definition: Definition) -> Value:
        """That of a type is the type itself, as in `T.method`."""
        return self.instance_of(definition) if definition.is_type else self._declared_type(definition.name_node)

    @guarded
    def _declared_type(self, name: Node) -> Value:
        declaration = declarations.declaration_of(name)
        if declaration.kind in ("generic_type", "qualified_type"):  # an embedded field
            declaration = name.around(("field_declaration",)) or declaration
        if declaration.kind in ("method_elem", *declarations.FUNCTIONS):
            return self.written_type(declaration)
        left = declaration.field("left")
        names = left.children if left else declarations.names_of(declaration)
        index = names.index(name) if name in names else 0
        if declaration.kind == "const_spec":
            declaration = _repeated(declaration)
        if written := declaration.field("type"):
            type_ = self.written_type(written)
            return composite("slice", type_) if declaration.kind == "variadic_parameter_declaration" else type_
        right = declaration.field("right") or declaration.field("value")
        if declaration.kind == "range_clause":
            return self._ranged(self.type_of(right), index)
        values = right.children if right and right.kind == "expression_list" else [right]
        if len(values) == len(names):
            return self.type_of(values[index])
        whole = self.type_of(values[0]) if values else None
        if form_of(whole) == "tuple":
            return part(whole, index)
        if index == 0 or whole is None:
            return whole
        return composite("error") if name.text == "err" else OPAQUE

    def _element(self, container: Value) -> Value:
        underlying = self.underlying(container)
        if form_of(underlying) in ("slice", "chan", "map"):
            return part(underlying, 1 if form_of(underlying) == "map" else 0)
        return OPAQUE if is_all_foreign(underlying) else None

    def _ranged(self, container: Value, index: int) -> Value:
        underlying = self.underlying(container)
        form = form_of(underlying)
        if form == "func":  # an iterator, which takes `yield`
            return part(part(self.underlying(part(part(underlying, 0), 0)), 0), index)
        if form in ("map", "chan", "iter.Seq", "iter.Seq2"):
            return part(underlying, index)
        return OPAQUE if form == "slice" and index == 0 else self._element(underlying)

    def _result(self, call: Node) -> Value:
        callee = callee_of(call)
        listed = call.field("arguments")
        arguments = listed.children if listed else call.fields("operand")
        name = name_of(callee)
        meant = self.meaning(name) if name else None
        if callee is None:
            return None
        if name is None or (isinstance(meant, Definition) and self._is_type(meant)):
            if callee.kind != "func_literal" and (converted := self.written_type(callee)):
                return converted
        elif isinstance(meant, Foreign) and not self._is_member_of_value(name):
            return self._foreign_result(meant.name, arguments, self.type_arguments(call) + self.type_arguments(callee))
        function = self.underlying(self.type_of(callee))
        if form_of(function) != "func":
            return OPAQUE if is_all_foreign(function) else None
        results = part(function, 1)
        if isinstance(meant, Definition) and (parameters := self.type_parameters(meant)):
            stated = dict(zip(parameters, self.type_arguments(call) or self.type_arguments(callee), strict=False))
            # One that can't be inferred is unknown: its constraint would lend it the wrong methods.
            unknown: dict[str, Value] = {each: TypeVariable("") for each in parameters}
            results = substitute(results, unknown | self._inferred(function, arguments) | stated)
        return part(results, 0) if isinstance(results, Instance) and len(results.arguments) == 1 else results

    def _is_type(self, meant: Definition) -> bool:
        return meant.is_type or meant.node.kind in ("type_parameter_declaration", "type_elem")

    def _is_member_of_value(self, name: Node) -> bool:
        selector = name.parent if name.kind == "field_identifier" else None
        return selector is not None and not isinstance(self.type_of(selector.first), Foreign)

    def _inferred(self, function: Value, arguments: list[Node]) -> dict[str, Value]:
        bindings: dict[str, Value] = {}
        for index, argument in enumerate(arguments):
            declared, given = part(part(function, 0), index), self.type_of(argument)
            if argument.kind == "variadic_argument":
                given = self._element(given)
            if len(arguments) == 1 and form_of(given) == "tuple":
                declared = part(function, 0)
            infer(declared, self.underlying(given) if form_of(declared) else given, bindings)
        return bindings

    def _foreign_result(self, function: str, arguments: list[Node], stated: tuple[Value, ...]) -> Value:
        first = next(iter(arguments), None)
        if function in ("new", "make"):
            return self.written_type(first) or self.type_of(first)
        if function in library.LIKE_FIRST_ARGUMENT:
            return self.type_of(first)
        package = function.rpartition(".")[0]
        if is_standard(package) and package not in library.GENERIC_PACKAGES and not stated:
            return OPAQUE
        # A generic function may give back a type of the project's, but only one that it was given.
        return OPAQUE if all(map(is_all_foreign, [*stated, *map(self.type_of, arguments)])) else None

    @guarded
    def type_of_literal(self, braces: Node) -> Value:
        """That of `{...}`, which within another literal needn't be written."""
        parent = braces.parent
        if parent is None or parent.kind == "composite_literal":
            return self.type_of(parent)
        outer = parent.around(("literal_value",))
        container = self.underlying(self.type_of_literal(outer)) if outer else None
        if literal_of(container):
            return None
        return part(container, 0) if parent.is_field("key", "keyed_element") else self._element(container)


def _repeated(constant: Node) -> Node:
    """A constant without a value repeats the last one that has one."""
    earlier: Node | None = constant
    while earlier and not earlier.field("value"):
        earlier = earlier.previous
    return earlier or constant
