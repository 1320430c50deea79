"""What the tests before a use say about a variable's type: `instanceof`, type guards, and tags of unions."""

from abc import ABC
from collections.abc import Iterator

from rf.symbols.resolvers.javascript import syntax
from rf.symbols.resolvers.javascript.context import Context
from rf.symbols.resolvers.javascript.types import Shape, Text, Type, alternatives, substitute, union
from rf.symbols.resolvers.tree import Node, table

_EXITS = ("return_statement", "throw_statement", "continue_statement", "break_statement")
_BRANCHING = ("if_statement", "ternary_expression", "while_statement")


class Narrowing(Context, ABC):
    def narrowed(self, reference: Node, declared: Type) -> Type:
        text, type_ = reference.text, declared
        for test, holds in reversed(list(_tests_before(reference))):
            if text in test.text:
                type_ = self._after(test, holds, text, type_)
        return type_

    def _after(self, test: Node | None, holds: bool, text: str, type_: Type) -> Type:
        test = syntax.bare(test)
        if test is None:
            return type_
        operator, left, right = test.field_text("operator"), test.field("left"), test.field("right")
        if operator == "!":
            return self._after(test.first, not holds, text, type_)
        if operator == ("&&" if holds else "||"):
            return self._after(right, holds, text, self._after(left, holds, text, type_))
        if operator in ("&&", "||"):
            return union(self._after(each, holds, text, type_) for each in (left, right))
        if operator == "instanceof" and left and left.text == text:
            return self._to(type_, self.result_of(self.type_of(right), None, True), holds)
        if operator in ("===", "==", "!==", "!="):
            return self._by_tag(left, right, holds == operator.startswith("="), text, type_)
        if test.kind == "switch_case" and (switch := test.around(("switch_statement",))):
            return self._by_tag(syntax.bare(switch.field("value")), test.field("value"), True, text, type_)
        return self._by_guard(test, holds, text, type_) if test.kind == "call_expression" else type_

    def _by_tag(self, access: Node | None, tag: Node | None, is_equal: bool, text: str, type_: Type) -> Type:
        value = syntax.string_in(tag)
        if access is None or value is None or access.field_text("object") != text:
            return type_
        kept = []
        for option in alternatives(self.apparent(type_)):
            tags = alternatives(self.type_of_member(option, access.field_text("property")))
            is_other = all(isinstance(each, Text) for each in tags) and Text(value) not in tags
            if not (is_other if is_equal else tags == (Text(value),)):
                kept.append(option)
        return union(kept) if kept else type_

    def _by_guard(self, call: Node, holds: bool, text: str, type_: Type) -> Type:
        callee, arguments = syntax.callee_of(call), [each.text for each in syntax.arguments_of(call)]
        if callee is None or (text not in arguments and callee.field_text("object") != text):
            return type_
        if callee.text == "Array.isArray":
            arrays = [each for each in alternatives(self.apparent(type_)) if bool(self.item_of(each)) == holds]
            return union(arrays) if arrays else None
        for signature in self.chosen(self.type_of(callee), call, False)[:1]:
            written = signature.node.field("return_type")
            for predicate in written.find("type_predicate")[:1] if written else ():
                names = [each.field_text("pattern") for each in syntax.parameters_of(signature.node)]
                subjects = dict(zip(names, arguments, strict=False)) | {"this": callee.field_text("object")}
                if subjects.get(predicate.field_text("name")) == text:
                    tested = substitute(self.written_type(predicate.field("type")), self.bindings_for(signature, call))
                    return self._to(type_, tested, holds)
        return type_

    def _to(self, type_: Type, tested: Type, holds: bool) -> Type:
        options = alternatives(self.apparent(type_))
        nodes = {each.node for each in alternatives(self.apparent(tested)) if isinstance(each, Shape)}
        passing = [each for each in options if self._is_one_of(each, nodes)]
        if holds:
            return union(passing) if passing else tested
        failing = [each for each in options if each not in passing]
        return union(failing) if passing and failing else type_

    def _is_one_of(self, type_: Type, shapes: set[Node]) -> bool:
        return any(isinstance(base, Shape) and base.node in shapes for base in self.ancestry(type_))


def _tests_before(reference: Node) -> Iterator[tuple[Node, bool]]:
    """The conditions that are known where it stands, each with whether it holds, from the nearest outwards."""
    inner = reference
    for outer in reference.ancestors():
        if outer.kind in _BRANCHING and (condition := outer.field("condition")) and inner != condition:
            yield condition, inner != outer.field("alternative")
        elif outer.kind == "binary_expression" and (left := outer.field("left")) and inner != left:
            if (operator := outer.field_text("operator")) in ("&&", "||"):
                yield left, operator == "&&"
        elif outer.kind in ("statement_block", "switch_case"):
            start = inner.start
            yield from ((test, holds) for end, test, holds in reversed(_guards_in(outer)) if end <= start)
            earlier = outer.previous
            if outer.kind == "switch_case" and (not earlier or earlier.kind != outer.kind or _exits(earlier)):
                yield outer, True
        elif outer.kind in ("function_declaration", "method_definition"):
            return
        inner = outer


@table
def _guards_in(block: Node) -> list[tuple[int, Node, bool]]:
    """Each `if (test) return` and `assert(test)`, with where it ends and what is known of the test from there."""
    found = []
    for statement in block.children:
        if statement.kind == "if_statement" and _exits(statement.field("consequence")):
            found += [(statement.end, test, False) for test in statement.fields("condition")]
        elif statement.kind == "expression_statement" and statement.text.startswith(("assert", "invariant")):
            call = statement.children[0]
            found += [(statement.end, test, True) for test in [call, *syntax.arguments_of(call)[:1]]]
    return found


def _exits(statement: Node | None) -> bool:
    while statement and statement.kind in ("statement_block", "switch_case") and statement.children:
        statement = statement.children[-1]
    return statement is not None and statement.kind in _EXITS
