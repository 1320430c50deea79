"""The types of Python's variables: from annotations, assignments and `isinstance`."""

from collections.abc import Iterator
from dataclasses import replace

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.project import folders_above, join
from rf.symbols.resolvers.python import library, scopes
from rf.symbols.resolvers.python.annotations import SELF, arguments_of
from rf.symbols.resolvers.python.expressions import Expressions
from rf.symbols.resolvers.python.scopes import Binding
from rf.symbols.resolvers.tree import File, Node, table
from rf.symbols.resolvers.values import Definition, Either, Instance, Module, TypeVariable, Value, either, options_of

_LOOPS = frozenset(("for_statement", "while_statement"))
_LEAVES = frozenset(("return_statement", "raise_statement", "continue_statement", "break_statement"))
_CLASS_METHODS = ("__new__", "__init_subclass__", "__class_getitem__")
MOST_ASSIGNMENTS = 8


class Variables(Expressions):
    def type_of_name(self, name: Node) -> Value:
        scope, bindings = scopes.visible_bindings(name)
        if not bindings or any(each.how in ("def", "class", "import") for each in bindings):
            return either(map(self.value_of, options_of(self.lookup(name))))
        if narrowed := self.narrowed(name):
            return narrowed
        is_own = scope == next(each for each in scopes.scopes_around(name) if each.kind not in scopes.COMPREHENSIONS)
        reaching = _reaching(bindings, name) if is_own else bindings
        declared = self._declared(bindings)
        if declared and not any(each.how == "assignment" and not _annotation(each) for each in reaching):
            return self._less_ruled_out(declared, name)
        return self._less_ruled_out(self._assigned(reaching) or declared, name)

    def _less_ruled_out(self, union: Value, name: Node) -> Value:
        """Without the types for which an `isinstance` test has failed on the way to this place."""
        if not isinstance(union, Either):
            return union
        tested = (self._instance_of(arguments_of(test)[1]) for test in _tests_before(name, held=False))
        ruled_out = {each.type for types in tested for each in options_of(types) if isinstance(each, Instance)}
        left = (each for each in union.options if not (isinstance(each, Instance) and each.type in ruled_out))
        return either(left, union.undecided)

    @guarded
    def type_of_variable(self, variable: Definition) -> Value:
        owner, word = self.owner(variable), variable.word
        if owner:
            bindings = scopes.bindings_in(owner.node, word) + scopes.field_bindings(owner.node, word)
        else:
            bindings = scopes.visible_bindings(variable.name_node)[1]
        if any(map(_annotation, bindings)):
            return self._declared(bindings)
        # Any other code may assign a subclass to it.
        options = options_of(self._assigned(bindings))
        if owner:
            options = tuple(_or_subclass(each) for each in options)
        return either(options)

    def _declared(self, bindings: list[Binding]) -> Value:
        for binding in bindings:
            if annotation := _annotation(binding):
                is_bare = annotation.text.rpartition(".")[2] in ("Final", "ClassVar", "TypeAlias")
                return self.type_of(binding.node.field("right")) if is_bare else self.annotated(annotation)
        return None

    def _assigned(self, bindings: list[Binding]) -> Value:
        if len(bindings) > MOST_ASSIGNMENTS:
            return None
        return either(self._bound_type(each) for each in bindings if not _assigns_none(each))

    @guarded
    def _bound_type(self, binding: Binding) -> Value:
        node = binding.node
        if annotation := _annotation(binding):
            return self.annotated(annotation)
        if binding.how == "parameter":
            return self._parameter(binding)
        if binding.how == "assignment":
            value = self.type_of(node.field("right") or node.field("value"))
        elif binding.how == "for":
            value = either(map(self.element, options_of(self.type_of(node.field("right")))))
        elif binding.how == "with":
            value = either(map(self._entered, options_of(self.type_of(node.first))))
        elif binding.how == "except":
            value = self._instance_of(node.first)
        else:
            return None
        for index in binding.indexes:
            value = either(library.item(self.library_base(each), index) for each in options_of(value))
        return value

    def _entered(self, manager: Value) -> Value:
        name = library.type_name(manager)
        if name in library.CONTEXTS:
            return library.argument(manager, 0)
        if name:
            return manager if name == "IO" else None
        return self.special(manager, "__enter__") or library.awaited(self.special(manager, "__aenter__"))

    def _instance_of(self, classes: Node | None) -> Value:
        if classes and classes.kind == "tuple":
            return either(map(self.annotated, classes.children))
        return self.annotated(classes)

    def _parameter(self, binding: Binding) -> Value:
        function = scopes.scope_of(binding)
        class_, decorators = scopes.class_of(function), scopes.decorators_of(function)
        owner = scopes.definition_of_scope(class_) if class_ else None
        if owner and scopes.parameters_of(function)[0] == binding and "staticmethod" not in decorators:
            own = TypeVariable(SELF, Instance(owner))
            is_class = "classmethod" in decorators or function.field_text("name") in _CLASS_METHODS
            return library.builtin("type", own) if is_class else own
        fixture = self.fixture(binding.name) if takes_fixtures(function) else None
        if fixture is None:
            return None
        result = self._returned(fixture.node)
        return library.element(result) if fixture.node.find("yield") else result

    def fixture(self, parameter: Node) -> Definition | None:
        """pytest passes each parameter the result of the nearest fixture that has its name."""
        word, path, class_ = parameter.text, parameter.file.path, parameter.around(("class_definition",))
        owner = scopes.definition_of_scope(class_) if class_ else None
        conftests = [Module(join(folder, "conftest.py")) for folder in folders_above(path)]
        holders: list[Value] = [Instance(owner) if owner else None, Module(path), *conftests]
        for holder in holders:
            found = self.member(holder, word)
            is_fixture = isinstance(found, Definition) and "fixture" in scopes.decorators_of(found.node)
            # One that overrides another may ask for that one.
            if isinstance(found, Definition) and is_fixture and found.node != parameter.around(scopes.SCOPES):
                return found
        return None

    def narrowed(self, expression: Node) -> Value:
        """The type that an `isinstance` test, on the way to this place, gives a name or an attribute."""
        test = next(_tests_before(expression, held=True), None)
        return self._instance_of(arguments_of(test)[1]) if test else None


def takes_fixtures(function: Node) -> bool:
    return function.field_text("name").startswith("test") or "fixture" in scopes.decorators_of(function)


def _or_subclass(value: Value) -> Value:
    if isinstance(value, Definition) and value.is_type:
        return library.builtin("type", Instance(value))
    return replace(value, exact=False) if isinstance(value, Instance) else value


def _annotation(binding: Binding) -> Node | None:
    return binding.node.field("type") if binding.how in ("parameter", "assignment") else None


def _assigns_none(binding: Binding) -> bool:
    return binding.how == "assignment" and not _annotation(binding) and binding.node.field_text("right") == "None"


def _reaching(bindings: list[Binding], use: Node) -> list[Binding]:
    """Those whose value the use may see: back to the last one that every path to it passes."""
    found, start = [], use.start
    for binding in reversed(bindings):
        node = binding.node
        if binding.how in ("for", "with", "except"):
            is_before = binding.name.end <= start or node.kind == "for_in_clause"
            block = node.around(("with_statement", "except_clause")) if binding.how != "for" else node
        else:
            is_before, block = node.end <= start, node.around(("block", "module"))
        if is_before:
            found.append(binding)
            if block and block.holds(use):
                return found
        elif (loop := node.around(_LOOPS)) and loop.holds(use) and not node.holds(use):
            found.append(binding)
    return found or bindings


@table
def _instance_tests(file: File) -> dict[str, list[Node]]:
    """The calls of `isinstance`, by the text of what they test."""
    found: dict[str, list[Node]] = {}
    for name in scopes.identifiers(file, "isinstance"):
        call = name.parent
        if call and call.kind == "call" and len(arguments := arguments_of(call)) == 2:
            found.setdefault(arguments[0].text, []).append(call)
    return found


def _tests_before(use: Node, held: bool) -> Iterator[Node]:
    """The `isinstance` tests of it that must have held, or else failed, for it to be reached. The nearest first."""
    for test in reversed(_instance_tests(use.file).get(use.text, [])):
        if test.end <= use.start and _guards(test, use, held) and not _is_rebound(test, use):
            yield test


def _guards(test: Node, use: Node, held: bool) -> bool:
    has_not = test.parent_kind == "not_operator"
    condition = test.parent if has_not and test.parent else test
    is_negated = has_not == held  # the condition must have been false
    while (parent := condition.parent) and parent.kind in ("boolean_operator", "parenthesized_expression"):
        if parent.field_text("operator") == ("and" if is_negated else "or"):
            return False
        if parent.holds(use):
            return True
        condition = parent
    if parent is None:
        return False
    branch, block = parent.field("consequence") or parent.field("body"), parent.parent
    if parent.kind == "assert_statement":
        return not is_negated and block is not None and block.holds(use)
    if branch is None or parent.kind not in ("if_statement", "elif_clause", "while_statement"):
        return False
    if not is_negated:
        return branch.holds(use)
    if parent.kind == "elif_clause":
        return use.start >= branch.end and block is not None and block.holds(use)
    leaves = bool(branch.children) and branch.children[-1].kind in _LEAVES
    return use.start >= branch.end and (parent.holds(use) or (leaves and block is not None and block.holds(use)))


def _is_rebound(test: Node, use: Node) -> bool:
    bindings = scopes.visible_bindings(use)[1] if use.kind == "identifier" else []
    return any(test.end <= each.name.start and each.node.end <= use.start for each in bindings)
