"""Types as they are written, and their fields and methods. A pointer counts as what it points to."""

from abc import ABC
from collections.abc import Iterator
from dataclasses import replace

from rf.symbols.resolvers.go import declarations
from rf.symbols.resolvers.go.library import INTERFACES, composite, form_of
from rf.symbols.resolvers.go.names import Names
from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.hierarchy import MOST_ANCESTORS
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import Definition, Foreign, Instance, Module, TypeVariable, Value, substitute

LITERALS = ("struct_type", "interface_type")
SIGNATURES = frozenset(("function_type", "method_elem", *declarations.FUNCTIONS))
_WRAPPERS = ("pointer_type", "parenthesized_type", "parenthesized_expression", "unary_expression")
_SLICES = ("slice_type", "array_type", "implicit_length_array_type")


class Types(Names, ABC):
    @guarded
    def written_type(self, node: Node | None) -> Value:
        """A value of the type that this node spells. The parser takes some types for expressions."""
        if node is None:
            return None
        if node.kind in _WRAPPERS:
            return self.written_type(node.first)
        if node.kind in ("type_elem", "type_constraint"):
            return self.written_type(node.first) if len(node.children) == 1 else None
        if node.kind in ("type_identifier", "identifier"):
            return self.instance_of(self.lookup(node))
        if node.kind in ("qualified_type", "selector_expression"):
            return self.instance_of(self.meaning(node.children[-1]))
        if node.kind in ("generic_type", "index_expression"):
            return self._instantiated(node)
        if node.kind in _SLICES:
            return composite("slice", self.written_type(node.field("element")))
        if node.kind == "map_type":
            return composite("map", self.written_type(node.field("key")), self.written_type(node.field("value")))
        if node.kind == "channel_type":
            return composite("chan", self.written_type(node.field("value")))
        if node.kind in LITERALS:
            return Instance(declarations.literal_definition(node))
        if node.kind in SIGNATURES:
            return composite("func", self.tuple_of(node.field("parameters")), self.tuple_of(node.field("result")))
        return None

    def tuple_of(self, parameters: Node | None) -> Instance:
        return composite("tuple", *map(self.written_type, declarations.types_in(parameters)))

    def type_arguments(self, node: Node) -> tuple[Value, ...]:
        written = node.field("type_arguments")
        return tuple(map(self.written_type, written.children if written else node.fields("index")))

    def _instantiated(self, node: Node) -> Value:
        generic = self.written_type(node.first)
        return replace(generic, arguments=self.type_arguments(node)) if isinstance(generic, Instance) else None

    def instance_of(self, meant: Value) -> Value:
        if isinstance(meant, Foreign):
            return Instance(meant)
        if not isinstance(meant, Definition):
            return None
        if meant.node.kind == "type_alias" and meant.node.children[-1].kind not in LITERALS:
            return self.written_type(meant.node.field("type"))
        if meant.node.kind == "type_parameter_declaration":
            return TypeVariable(meant.word, self.written_type(meant.node.field("type")))
        if meant.node.kind == "type_elem":
            return TypeVariable(meant.word, self._receivers_bound(meant.name_node))
        return Instance(meant) if meant.is_type else None

    def _receivers_bound(self, name: Node) -> Value:
        """The constraint of T in `func (l *List[T])` stands in the declaration of List."""
        method = name.around(("method_declaration",))
        owner = self._receivers_definition(method) if method else None
        if method is None or owner is None:
            return None
        pairs = zip(declarations.receiver_parameters(method), declarations.type_parameters(owner.node), strict=False)
        declared = next((declarations.declaration_of(theirs) for own, theirs in pairs if own == name), None)
        return self.written_type(declared.field("type")) if declared else None

    def _receivers_definition(self, method: Node) -> Definition | None:
        type_ = self.written_type(declarations.type_name(declarations.receiver_type(method)))
        return type_.type if isinstance(type_, Instance) and isinstance(type_.type, Definition) else None

    def owner(self, member: Definition) -> Definition | None:
        if member.node.kind == "method_declaration":
            return self._receivers_definition(member.node)
        literal = member.node.around(LITERALS)
        return declarations.literal_definition(literal) if literal else None

    def type_parameters(self, type_: Definition) -> list[str]:
        return [name.text for name in declarations.type_parameters(type_.node)]

    def arguments_of(self, value: Instance) -> dict[str, Value]:
        names = self.type_parameters(value.type) if isinstance(value.type, Definition) else []
        return dict(zip(names, value.arguments, strict=False))

    @guarded
    def underlying(self, value: Value) -> Value:
        """A composite, a library's type, or the type whose declaration holds `struct` or `interface`."""
        if isinstance(value, TypeVariable):
            return self.underlying(value.bound)
        if not isinstance(value, Instance) or not isinstance(value.type, Definition) or literal_of(value):
            return value
        return self.underlying(substitute(self.written_type(value.type.node.field("type")), self.arguments_of(value)))

    def is_interface(self, value: Value) -> bool:
        literal = literal_of(self.underlying(value))
        return literal is not None and literal.kind == "interface_type"

    def own_member(self, type_: Definition, word: str) -> Value:
        literal = literal_of(self.underlying(Instance(type_)))
        if literal and (found := declarations.members_of(literal).get(word)):
            member: Definition = found
            return member
        return self.declared(type_.file.folder, declarations.package_name(type_.file), f"{type_.name}.{word}")

    def embedding(self, value: Value) -> Iterator[Value]:
        """The type and then all that it embeds, the shallowest first."""
        queue = [value.bound if isinstance(value, TypeVariable) else value]
        for each in queue:
            yield each
            underlying = self.underlying(each)
            literal = literal_of(underlying)
            if literal and isinstance(underlying, Instance):
                arguments = self.arguments_of(underlying)
                inner = [substitute(self.written_type(node), arguments) for node in declarations.embedded_in(literal)]
            else:
                inner = [underlying]
            queue += [type_ for type_ in inner if type_ not in queue and len(queue) < MOST_ANCESTORS]

    def select(self, receiver: Value, word: str) -> tuple[Value, Value]:
        """What `receiver.word` names, and the type, embedded or not, that has it."""
        libraries: list[Instance] = []
        is_open = False
        for each in self.embedding(receiver):
            if not isinstance(each, Instance):
                is_open = True
            elif isinstance(each.type, Definition):
                if found := self.own_member(each.type, word):
                    return found, each
            elif word in INTERFACES.get(each.type.name, "").split():
                return Foreign(f"{each.type.name}.{word}"), each
            elif each == receiver or ("." in each.type.name and each.type.name not in INTERFACES):
                libraries.append(each)
        if is_open or not libraries:
            return None, None
        return Foreign(f"{form_of(libraries[0])}.{word}"), libraries[0]

    def member(self, receiver: Value, word: str) -> Value:
        if isinstance(receiver, Module | Foreign):
            return super().member(receiver, word)
        return self.select(receiver, word)[0]


def literal_of(value: Value) -> Node | None:
    """The `struct {...}` or `interface {...}` that the declaration of its type holds."""
    if not isinstance(value, Instance) or not isinstance(value.type, Definition):
        return None
    node = value.type.node.field("type") or value.type.node
    return node if node.kind in LITERALS else None
