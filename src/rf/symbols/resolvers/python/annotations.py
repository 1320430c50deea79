"""The types that Python's annotations and class statements declare."""

from abc import abstractmethod

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.python import library, scopes
from rf.symbols.resolvers.python.names import Names
from rf.symbols.resolvers.tree import Node, table
from rf.symbols.resolvers.values import Definition, Either, Foreign, Instance, TypeVariable, Value, either, options_of

SELF = "Self"


class Annotations(Names):
    @abstractmethod
    def type_of(self, expression: Node | None) -> Value: ...

    def named(self, node: Node | None) -> Value:
        """What a name or a dotted name refers to."""
        if node and node.kind == "identifier":
            return self.lookup(node)
        if node and node.kind == "attribute":
            return self.member(self.type_of(node.field("object")), node.field_text("attribute"))
        return None

    @guarded
    def annotated(self, node: Node | None) -> Value:
        """The type of a value that has this annotation. None as a type is left out of a union."""
        if node is None:
            return None
        if node.kind in ("type", "parenthesized_expression", "expression_statement", "module"):
            return self.annotated(node.first)
        if node.kind == "string":
            return self.annotated(code_in(node))
        if node.kind in ("union_type", "binary_operator"):
            return self._union(node.children)
        if node.kind == "member_type":  # only after a subscript, which the grammar takes for a generic type
            return None
        if node.kind == "generic_type":
            head, parameters = node.children[0], node.children[-1]
            return self._applied(head, parameters.children)
        if node.kind == "subscript" and (value := node.field("value")):
            return self._applied(value, node.fields("subscript"))
        return self._applied(node, []) if node.kind in ("identifier", "attribute") else None

    def _union(self, nodes: list[Node]) -> Value:
        return either(self.annotated(node) for node in nodes if node.text != "None")

    def _applied(self, head: Node, arguments: list[Node]) -> Value:
        if variable := self._declared_parameter(head):
            return variable
        options = options_of(self.named(head))
        known = [each for each in options if isinstance(each, Definition) and each.is_type] or options
        return either(self._instance(option, head, arguments) for option in known)

    def _instance(self, type_: Value, head: Node, arguments: list[Node]) -> Value:
        if isinstance(type_, Foreign):
            return self._foreign_instance(type_, head, arguments)
        if not isinstance(type_, Definition):
            return None
        if type_.is_type:
            return Instance(type_, tuple(map(self.annotated, arguments)))
        return self._aliased(type_) if type_.kind in ("variable", "field", "local") else None

    def _foreign_instance(self, type_: Foreign, head: Node, arguments: list[Node]) -> Value:
        name = library.short(type_)
        if name == "Union":
            return self._union(arguments)
        if name in library.WRAPPERS:
            return self._union(arguments[:1])
        if name == SELF:
            class_ = head.around(("class_definition",))
            owner = class_ and scopes.definition_of_scope(class_)
            return TypeVariable(SELF, Instance(owner) if owner else None)
        if name == "Callable" and arguments:
            return library.builtin("Callable", self.annotated(arguments[-1]))
        if name in library.OPEN_TYPES or (name in ("type", "Type") and not arguments):
            return None
        if name == "Literal":
            return library.builtin("str")
        if name in ("tuple", "Tuple"):
            if arguments and arguments[-1].text == "...":
                return library.builtin("list", self.annotated(arguments[0]))
            return library.builtin("tuple", *map(self.annotated, arguments))
        return Instance(Foreign("type") if name == "Type" else type_, tuple(map(self.annotated, arguments)))

    def _aliased(self, variable: Definition) -> Value:
        statement = variable.node
        value = statement.children[-1] if statement.kind == "type_alias_statement" else statement.field("right")
        if value is None or value.kind != "call":
            return self.annotated(value)
        function, arguments = value.field_text("function").rpartition(".")[2], arguments_of(value)
        if function == "NewType":
            return self._union(arguments[1:2])
        if function != "TypeVar":
            return None
        bounds = [each.field("value") for each in arguments if each.field_text("name") == "bound"]
        choices = [each for each in arguments[1:] if each.kind != "keyword_argument"]
        return TypeVariable(variable.word, self._union([*filter(None, bounds), *choices]))

    def _declared_parameter(self, name: Node) -> TypeVariable | None:
        """One in brackets after the name of a function or a class."""
        if name.kind != "identifier" or not _has_bracketed_parameters(name.file.root):
            return None
        for scope in name.ancestors():
            for parameter, bound in _bracketed_parameters(scope) if scope.kind in scopes.NAMED_SCOPES else ():
                if parameter == name.text:
                    return TypeVariable(parameter, self.annotated(bound))
        return None

    def bases(self, type_: Definition) -> list[Value]:
        found: list[Value] = []
        for node in _base_nodes(type_.node):
            if _head_of(node) not in ("object", "Generic", "Protocol"):
                base = self.annotated(node)
                found += base.options if isinstance(base, Either) else [base]
        return found

    def type_parameters(self, type_: Definition) -> list[str]:
        return self._type_parameters(type_) or []

    @guarded
    def _type_parameters(self, type_: Definition) -> list[str] | None:
        if bracketed := _bracketed_parameters(type_.node):
            return [name for name, _ in bracketed]
        bases = [node for node in _base_nodes(type_.node) if node.kind == "subscript"]
        listed = [node for node in bases if _head_of(node) in ("Generic", "Protocol")] or bases
        arguments = [self.annotated(argument) for node in listed for argument in node.fields("subscript")]
        return list(dict.fromkeys(each.name for each in arguments if isinstance(each, TypeVariable)))


def arguments_of(call: Node) -> list[Node]:
    arguments = call.field("arguments")
    if arguments is None:
        return []
    return arguments.children if arguments.kind == "argument_list" else [arguments]


@table
def code_in(string: Node) -> Node | None:
    """A string's text, parsed in the scope where it stands."""
    content = string.child("string_content")
    if content is None:
        return None
    return string.file.parse(string.file.text[content.start : content.end], content.start, string)


def _base_nodes(class_: Node) -> list[Node]:
    bases = class_.field("superclasses")
    return [node for node in bases.children if node.kind != "keyword_argument"] if bases else []


def _head_of(base: Node) -> str:
    return base.text.partition("[")[0].rpartition(".")[2]


@table
def _has_bracketed_parameters(root: Node) -> bool:
    return bool(root.find("function_definition > type_parameter, class_definition > type_parameter"))


def _bracketed_parameters(scope: Node) -> list[tuple[str, Node | None]]:
    """Each with its bound."""
    parameters = scope.field("type_parameters")
    inner = [each.first for each in parameters.children] if parameters else []
    return [
        (each.children[0].text, each.children[-1]) if each.kind == "constrained_type" else (each.text, None)
        for each in filter(None, inner)
    ]
