"""The types of Python's expressions: of attributes, calls and what containers hold."""

from abc import abstractmethod
from dataclasses import replace

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.python import library, scopes
from rf.symbols.resolvers.python.annotations import SELF, Annotations, arguments_of
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import (
    Definition,
    Foreign,
    Instance,
    TypeVariable,
    Value,
    either,
    infer,
    options_of,
    substitute,
)

MOST_ELEMENTS = 6  # of a literal, that are looked at


class Expressions(Annotations):
    """A class as a value is its Definition, or `type[...]` where it may be a subclass."""

    @abstractmethod
    def type_of_name(self, name: Node) -> Value: ...

    @abstractmethod
    def type_of_variable(self, variable: Definition) -> Value: ...

    @abstractmethod
    def narrowed(self, expression: Node) -> Value: ...

    @guarded
    def type_of(self, expression: Node | None) -> Value:
        if expression is None:
            return None
        kind = expression.kind
        if kind == "identifier":
            return self.type_of_name(expression)
        if kind == "attribute":
            if narrowed := self.narrowed(expression):
                return narrowed
            receivers, word = options_of(self.type_of(expression.field("object"))), expression.field_text("attribute")
            return either(self._attribute(receiver, word) for receiver in receivers)
        if kind == "call":
            return self._call(expression)
        if kind == "subscript":
            return either(self._item(each, expression) for each in options_of(self.type_of(expression.field("value"))))
        if kind == "await":
            return either(map(library.awaited, options_of(self.type_of(expression.first))))
        if kind == "yield":  # as Twisted's coroutines wait
            return library.awaited(self.type_of(expression.first))
        if kind in ("parenthesized_expression", "named_expression", "assignment", "keyword_argument"):
            return self.type_of(expression.children[-1]) if expression.children else None
        if kind in ("conditional_expression", "boolean_operator"):
            children = expression.children
            return self.any_of([children[0], children[-1]])
        return self._literal(expression)

    def any_of(self, expressions: list[Node]) -> Value:
        return either(self.type_of(each) for each in expressions if each.kind != "none")

    def _literal(self, expression: Node) -> Value:
        kind = expression.kind
        if kind in library.LITERALS:
            return library.builtin(library.LITERALS[kind])
        if kind in ("tuple", "expression_list"):
            return library.builtin("tuple", *map(self.type_of, expression.children[:MOST_ELEMENTS]))
        if kind in ("list", "set"):
            return library.builtin(kind, self.any_of(expression.children[:MOST_ELEMENTS]))
        if kind in scopes.COMPREHENSIONS:
            return library.builtin("list", self.type_of(expression.field("body")))
        if kind == "binary_operator":
            left = self.type_of(expression.field("left"))
            return left if library.type_name(left) in library.BUILTIN_TYPES | {"Path"} else None
        return None

    def member(self, receiver: Value, word: str) -> Value:
        if library.type_name(receiver) == "type":
            receiver = library.argument(receiver, 0)
        if isinstance(receiver, Instance) and library.type_name(receiver) == "super":
            return self._member_of_super(receiver.arguments[0], word)
        return super().member(receiver, word) or self._member_of_metaclass(receiver, word)

    def _member_of_super(self, own: Value, word: str) -> Value:
        if not isinstance(own, Instance) or not isinstance(own.type, Definition):
            return None
        bases = self.lineage(own.type)[1:]
        is_foreign = bool(bases) and all(base and isinstance(base.type, Foreign) for base in bases)
        return self.inherited(bases, word) or (Foreign(word) if is_foreign or word == "__init__" else None)

    def _member_of_metaclass(self, class_: Value, word: str) -> Value:
        if not isinstance(class_, Definition) or not class_.is_type:
            return None
        for ancestor in filter(None, self.lineage(class_)):
            bases = ancestor.type.node.field("superclasses") if isinstance(ancestor.type, Definition) else None
            for argument in bases.children if bases else ():
                if argument.field_text("name") == "metaclass":
                    metaclass = self.named(argument.field("value"))
                    return self.member(Instance(metaclass), word) if isinstance(metaclass, Definition) else None
        return None

    def _attribute(self, receiver: Value, word: str) -> Value:
        if word == "__class__":
            return library.builtin("type", receiver)
        if isinstance(receiver, Instance) and library.type_name(receiver) not in ("", "type", "super"):
            return None  # a library's object may hold anything
        return either(self.value_of(member, receiver) for member in options_of(self.member(receiver, word)))

    def value_of(self, meant: Value, receiver: Value = None) -> Value:
        """The type of what a name refers to."""
        if not isinstance(meant, Definition) or meant.is_type:
            return meant
        if meant.node.kind == "function_definition":
            return self._result(meant, receiver, []) if meant.is_property else meant
        if enum := self._enum_of(meant):
            return Instance(enum)
        value = substitute(self.type_of_variable(meant), self._seen_through(receiver, meant))
        return self._through_descriptor(value) if meant.kind == "field" else value

    def _enum_of(self, field: Definition) -> Definition | None:
        """The enum of which it is a member. A member is an instance of that, whatever value it was given."""
        owner = self.owner(field) if field.kind == "field" and not field.word.startswith("_") else None
        if owner and field.node.field("right") and field.node.around(scopes.SCOPES) == owner.node:
            return owner if self._is_enum(owner) else None
        return None

    def _is_enum(self, class_: Definition) -> bool:
        return class_.is_type and any(library.type_name(base) in library.ENUMS for base in self.lineage(class_))

    def _through_descriptor(self, value: Value) -> Value:
        """What `__get__` gives an object. To the class, it gives the descriptor itself."""
        if not isinstance(value, Instance) or not self.member(value, "__get__") or isinstance(value.type, Foreign):
            return value
        options = options_of(self.special(value, "__get__"))
        return either(each for each in options if not (isinstance(each, Instance) and each.type == value.type))

    def _seen_through(self, receiver: Value, member: Definition) -> dict[str, Value]:
        owner = self.owner(member)
        if library.type_name(receiver) in ("type", "super"):
            receiver = library.argument(receiver, 0)
        if isinstance(receiver, Definition):
            receiver = Instance(receiver)
        if not owner or not isinstance(receiver, Instance | TypeVariable):
            return {}
        return self.bindings(receiver, owner) | {SELF: receiver}

    def _call(self, call: Node) -> Value:
        function = call.field("function")
        if function is None:
            return None
        if function.kind == "subscript" and isinstance(self.named(function.field("value")), Definition):
            made = self.annotated(function)  # Box[int]()
            if isinstance(made, Instance) and made.arguments:
                return made
        if function.kind != "attribute":
            return either(self._called(each, None, call) for each in options_of(self.type_of(function)))
        results, word = [], function.field_text("attribute")
        for receiver in options_of(self.type_of(function.field("object"))):
            if library.type_name(receiver) not in ("", "type", "super"):
                results.append(library.method_result(receiver, word))
            elif callees := self._attribute(receiver, word):
                results += [self._called(callee, receiver, call) for callee in options_of(callees)]
            else:
                results.append(library.method_result(self.library_base(receiver), word))
        return either(results)

    def _called(self, callee: Value, receiver: Value, call: Node) -> Value:
        arguments = arguments_of(call)
        if isinstance(callee, Foreign):
            return self._foreign_result(callee, call)
        if isinstance(callee, Definition):
            return self._made(callee, arguments) if callee.is_type else self._result(callee, receiver, arguments)
        if library.type_name(callee) in ("type", "Callable"):
            return library.argument(callee, 0)
        return self.special(callee, "__call__")

    def _made(self, class_: Definition, arguments: list[Node]) -> Instance:
        """A generic class takes its type arguments from those of its constructor."""
        made, parameters = Instance(class_, exact=True), self.type_parameters(class_)
        constructor = self.own_member(class_, "__init__") if parameters else None
        if not isinstance(constructor, Definition) or constructor.node.kind != "function_definition":
            return made
        inferred = self._inferred(constructor, made, arguments)
        return replace(made, arguments=tuple(map(inferred.get, parameters)))

    def _foreign_result(self, function: Foreign, call: Node) -> Value:
        name, arguments = library.short(function), arguments_of(call)
        if name == "cast" and arguments:
            return self.annotated(arguments[0])
        if name == "super":
            class_ = call.around(("class_definition",))
            owner = self.named(arguments[0]) if arguments else class_ and scopes.definition_of_scope(class_)
            return library.builtin("super", Instance(owner)) if isinstance(owner, Definition) else None
        if name == "type" and len(arguments) == 1:
            return library.builtin("type", self.type_of(arguments[0]))
        if name == "import_module" and arguments and arguments[0].kind == "string":
            return self.modules.imported(call.file.path, arguments[0].text.strip("\"'"))
        plain = [each for each in arguments if each.kind != "keyword_argument"] if name.islower() else []
        return library.function_result(function, [self.type_of(each) for each in plain[:MOST_ELEMENTS]])

    def _result(self, function: Definition, receiver: Value, arguments: list[Node]) -> Value:
        if function.node.kind != "function_definition":
            return None
        if result := self._result_of_one(function, receiver, arguments):
            return result
        # Behind overloads, the body is often declared to return anything.
        overloads = [replace(function, node=node) for node in scopes.overloads_of(function)]
        return either(self._result_of_one(each, receiver, arguments) for each in overloads)

    def _result_of_one(self, function: Definition, receiver: Value, arguments: list[Node]) -> Value:
        node = function.node
        returned = self._returned(node)
        bindings = self._seen_through(receiver, function)
        if _has_variables(substitute(returned, bindings)):
            bindings = self._inferred(function, receiver, arguments) | {
                name: value for name, value in bindings.items() if not isinstance(value, TypeVariable)
            }
        result, decorators = substitute(returned, bindings), scopes.decorators_of(node)
        if "contextmanager" in decorators or "asynccontextmanager" in decorators:
            return library.builtin("ContextManager", library.element(result))
        if node.child("async") and not library.type_name(result).startswith("Async"):
            return library.builtin("Awaitable", result)
        return result

    @guarded
    def _returned(self, function: Node) -> Value:
        if annotation := function.field("return_type"):
            return self.annotated(annotation)
        own = [each for each in function.find("return_statement, yield") if each.around(scopes.SCOPES) == function]
        values = [each.first for each in own[:MOST_ELEMENTS] if each.first]
        found = self.any_of(list(filter(None, values)))
        if any(each.kind == "yield" for each in own):
            return library.builtin("Generator", found)
        # An override may return something else.
        return replace(found, exact=False) if isinstance(found, Instance) else found

    def _inferred(self, function: Definition, receiver: Value, arguments: list[Node]) -> dict[str, Value]:
        parameters = scopes.parameters_of(function.node)
        given: list[tuple[Node, Value]] = []
        if function.kind == "method" and parameters and "staticmethod" not in scopes.decorators_of(function.node):
            given.append((parameters.pop(0).node, receiver))
        by_name = {each.name.text: each for each in parameters}
        for index, argument in enumerate(arguments):
            if argument.kind == "keyword_argument":
                parameter = by_name.get(argument.field_text("name"))
            else:
                parameter = parameters[index] if index < len(parameters) else None
            if parameter and _has_variables(self.annotated(parameter.node.field("type"))):
                given.append((parameter.node, self.type_of(argument)))
        bindings: dict[str, Value] = {}
        for node, actual in given:
            if isinstance(actual, Definition) and actual.is_type:
                actual = library.builtin("type", Instance(actual))
            declared = options_of(self.annotated(node.field("type")))
            for option in sorted(declared, key=lambda each: isinstance(each, TypeVariable)):
                infer(option, actual, bindings)
        return bindings

    def special(self, value: Value, method: str) -> Value:
        """What a method such as `__enter__` returns."""
        found = self.member(value, method) if isinstance(value, Instance | TypeVariable) else None
        return self._result(found, value, []) if isinstance(found, Definition) else None

    def library_base(self, value: Value) -> Value:
        """The container that a class of the project extends, such as `list[Item]`."""
        if isinstance(value, Instance) and isinstance(value.type, Definition):
            return next((each for each in self.lineage(value.type) if library.type_name(each)), None)
        return value

    def element(self, value: Value) -> Value:
        """What a loop over it gives."""
        if library.type_name(value):
            return library.element(value)
        if isinstance(value, Definition) and self._is_enum(value):
            return Instance(value)
        iterator = self.special(value, "__iter__") or self.special(value, "__aiter__") or self.library_base(value)
        return library.element(iterator) or self.special(iterator, "__next__")

    def _item(self, value: Value, subscript: Node) -> Value:
        index = subscript.field("subscript")
        if index is None or index.kind == "slice":
            return value
        if isinstance(value, Definition):  # Box[int]
            return value if value.is_type else None
        number = int(index.text) if index.text.isdecimal() else None
        return self.special(value, "__getitem__") or library.item(self.library_base(value), number)


def _has_variables(value: Value) -> bool:
    return any(
        isinstance(each, TypeVariable) or (isinstance(each, Instance) and any(map(_has_variables, each.arguments)))
        for each in options_of(value)
    )
