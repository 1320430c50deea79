"""The types of the names that Rust's patterns bind."""

from abc import ABC

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.rust.expressions import Expressions
from rf.symbols.resolvers.rust.library import instance, name_of
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import Value, type_argument


class Patterns(Expressions, ABC):
    @guarded
    def matched_by(self, pattern: Node) -> Value:
        parent = pattern.parent
        if parent is None:
            return None
        match parent.kind:
            case "let_declaration" | "let_condition" | "parameter":
                written = self.written_type(parent.field("type"))
                if written in (None, instance("Vec", None)):
                    return self.type_of(parent.field("value")) or written
                return written
            case "for_expression":
                return self.item_of(self.type_of(parent.field("value")), parent.file)
            case "match_arm":
                match = parent.around(("match_expression",))
                return self.type_of(match.field("value")) if match else None
            case "closure_parameters" if closure := parent.parent:
                return self.closure_parameter(closure, parent.children.index(pattern))
            case "tuple_pattern":
                whole, position = self.matched_by(parent), _position(pattern, parent)
                return type_argument(whole, int(position)) if position and name_of(whole) == "()" else None
            case "tuple_struct_pattern":
                return self._field_matched(parent, _position(pattern, parent))
            case "field_pattern" if struct := parent.parent:
                return self._field_matched(struct, parent.field_text("name"))
            case "slice_pattern" if pattern.kind != "captured_pattern":  # `rest @ ..` is a slice
                return self.item_of(self.matched_by(parent), parent.file)
        return self.matched_by(parent) if parent.kind.endswith("_pattern") else None

    def _field_matched(self, pattern: Node, field: str) -> Value:
        return self.part_of(self.constructor_named(pattern.field("type")), field, self.matched_by(pattern))


def _position(pattern: Node, tuple_: Node) -> str:
    """As a field's name. Empty after `..`."""
    before = [each.kind for each in tuple_.all_children if each.start < pattern.start]
    return "" if "remaining_field_pattern" in before else str(before.count(","))
