"""The type that its place expects of an expression. It types a callback's parameters and an object's keys."""

from abc import ABC

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.javascript import syntax
from rf.symbols.resolvers.javascript.calls import Calls, written_result
from rf.symbols.resolvers.javascript.types import Type, alternatives, substitute, union
from rf.symbols.resolvers.tree import Node

_PASS_IT_ON = frozenset(
    """parenthesized_expression non_null_expression ternary_expression binary_expression jsx_expression
    await_expression spread_element""".split()
)


class Context(Calls, ABC):
    @guarded
    def expected(self, node: Node) -> Type:
        parent = node.parent
        if parent is None:
            return None
        if parent.kind == "spread_element" and parent.parent:
            return self.expected(parent.parent)
        if parent.kind in _PASS_IT_ON or (parent.kind == "as_expression" and parent.child("const")):
            return self.expected(parent)
        match parent.kind:
            case "as_expression" | "satisfies_expression":
                return self.written_type(parent.children[-1])
            case "variable_declarator" | "public_field_definition" | "required_parameter" | "optional_parameter":
                return self.written_type(self.annotation_of(parent))
            case "assignment_expression" | "augmented_assignment_expression":
                return self.type_of(parent.field("left"))
            case "arguments" if parent.parent:
                return self._of_argument(parent.parent, node, parent.children.index(node))
            case "pair" if parent.parent:
                return self.type_of_member(self.expected(parent.parent), syntax.key_text(parent.children[0]))
            case "object":
                return self.type_of_member(self.expected(parent), node.field_text("name"))
            case "array":
                return self.element_of(self.expected(parent), parent.children.index(node))
            case "return_statement" | "arrow_function":
                function = node.around(syntax.FUNCTIONS)
                return self._of_result(function) if function else None
            case "jsx_attribute" if parent.parent:
                return self.type_of_member(self.props_of(parent.parent), parent.children[0].text)
        return None

    def _of_argument(self, call: Node, argument: Node, index: int) -> Type:
        callee = self.type_of(syntax.callee_of(call))
        found = []
        for option in alternatives(self.apparent(callee)):
            for signature in self.chosen(option, call, call.kind == "new_expression"):
                if declared := self.parameter_type(signature.node, index):
                    bindings = self.bindings_for(signature, call, argument)
                    # Where this very argument decides a type parameter, its constraint is what is expected.
                    is_literal = argument.kind in ("object", "array")
                    known = {key: each for key, each in bindings.items() if each is not None or not is_literal}
                    found.append(substitute(declared, known))
        return union(found) if found else None

    def props_of(self, tag: Node) -> Type:
        found = self.signatures(self.type_of(tag.field("name")))
        return substitute(self.parameter_type(found[0].node, 0), found[0].bindings) if found else None

    def _of_result(self, function: Node) -> Type:
        written = written_result(function)
        type_ = self.written_type(written) if written else self.result_of(self.expected(function), None, False)
        return self.awaited(type_) if function.child("async") else type_

    def expected_parameter(self, function: Node, index: int) -> Type:
        """Of a callback that doesn't state it."""
        options = alternatives(self.apparent(self.expected(function)))
        signatures = [each for option in options for each in self.signatures(option)]
        found = [substitute(self.parameter_type(each.node, index), each.bindings) for each in signatures]
        return union(found) if found else None
