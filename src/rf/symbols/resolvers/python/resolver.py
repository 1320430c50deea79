"""What each occurrence of a name in Python is: a definition, or a use with its meaning and its role."""

import re
import sys
from collections.abc import Iterator

from rf.symbols.resolvers.python import library, scopes
from rf.symbols.resolvers.python.annotations import arguments_of, code_in
from rf.symbols.resolvers.python.names import BUILTINS, IMPORTS
from rf.symbols.resolvers.python.variables import Variables, takes_fixtures
from rf.symbols.resolvers.resolver import is_same
from rf.symbols.resolvers.tree import File, Node
from rf.symbols.resolvers.values import Definition, Foreign, Instance, Value, either, options_of
from rf.symbols.resolvers.verdict import COMMENT, OTHER, Lead, Role, Verdict

CONSTRUCTORS = ("__init__", "__new__")
PLAIN_DECORATORS = scopes.PROPERTIES | set("staticmethod classmethod abstractmethod overload dataclass setter".split())
_STATEMENTS = frozenset(("expression_statement", "block", "module"))


class Python(Variables):
    name_kinds = frozenset(("identifier",))
    string_kinds = frozenset(("string_content", "string", "format_specifier"))
    function_kinds = frozenset(("function_definition",))
    call_kinds = "call"
    access_kinds = "attribute"
    library_methods = library.METHODS

    def node_at(self, file: File, offset: int) -> Node:
        node = file.root.at(offset)
        string = node.parent if node.kind == "string_content" else None
        if string and (_is_annotation(string) or _is_exported(string)) and (code := code_in(string)):
            inner: Node = code.at(offset)
            return inner if inner.kind == "identifier" and inner.parent_kind != "ERROR" else node
        return node

    def definition_at(self, name: Node) -> Definition | None:
        """A variable is defined where it is first bound. Any later assignment is a use."""
        if name.is_field("attribute", "attribute"):
            class_ = name.around(("class_definition",))
            if not class_ or not any(each.name == name for each in scopes.field_bindings(class_, name.text)):
                return None
            owner = scopes.definition_of_scope(class_)
            field = self.own_member(owner, name.text) if owner else None
            return field if isinstance(field, Definition) and field.name_node == name else None
        binding = scopes.binding_at(name)
        if binding is None or binding.how in ("import", "global"):
            return None
        if binding.how in ("def", "class"):
            return scopes.definition_of(binding, scopes.scope_of(binding))
        scope = scopes.scope_of(binding)
        return scopes.definition_of(binding, scope) if scopes.bindings_in(scope, name.text)[:1] == [binding] else None

    def may_have_variants(self, function: Definition) -> bool:
        return function.node.around(("if_statement", "try_statement")) is not None

    def defined_by(self, node: Node) -> Definition | None:
        if node.kind == "decorated_definition":
            node = node.field("definition") or node
        if node.kind in scopes.NAMED_SCOPES:
            found: Definition | None = scopes.definition_of_scope(node)
            return found
        name = node.field("left") if node.kind == "assignment" else None
        variable = self.definition_at(name) if name and name.kind == "identifier" else None
        return variable if variable and variable.kind == "variable" else None

    def meaning(self, name: Node) -> Value:
        parent = name.parent
        if parent is None:
            return None
        if name.is_field("attribute", "attribute"):
            receiver = self.type_of(parent.field("object"))
            return None if self._may_hold_anything(receiver, name.text) else self.member(receiver, name.text)
        if name.is_field("name", "keyword_argument"):
            return self._keyword(name)
        if parent.kind in ("dotted_name", "aliased_import") and name.around(IMPORTS):
            return self.imported(name)
        if parent.kind == "dotted_name":  # in a `case`
            first, *rest = [each for each in parent.children if each.start <= name.start]
            value = self.lookup(first)
            for each in rest:
                value = self.member(value, each.text)
            return value
        is_attribute_in_a_case = parent.kind == "keyword_pattern" and parent.first == name
        is_attribute_in_a_type = parent.kind == "member_type" and parent.first != name
        return None if is_attribute_in_a_case or is_attribute_in_a_type else self.lookup(name)

    def _may_hold_anything(self, receiver: Value, word: str) -> bool:
        """What a library exports may be no module but an object of the project's, as Django's `settings` is."""
        if not isinstance(receiver, Foreign) or self.is_builtin(receiver) or "." not in receiver.name:
            return False
        is_class = word[:1].isupper() and not word.isupper()
        return not is_class and not library.short(receiver)[:1].isupper()

    def _keyword(self, name: Node) -> Value:
        """It names a field only where a class, such as a dataclass, has no constructor of its own."""
        call = name.around(("call", "class_definition"))
        callee = self.type_of(call.field("function")) if call else None
        if library.type_name(callee) == "type" or (isinstance(callee, Definition) and callee.is_type):
            has_constructor = isinstance(self.member(callee, "__init__"), Definition)
            field = None if has_constructor else self.member(callee, name.text)
            if isinstance(field, Definition) and field.kind == "field":
                return field
        return Foreign()

    def receiver(self, name: Node) -> Value:
        parent = name.parent
        if parent is None or not name.is_field("attribute", "attribute"):
            return None
        return either(map(_as_instance, options_of(self.type_of(parent.field("object")))))

    def role(self, name: Node) -> Role:
        whole = name.parent if name.is_field("attribute", "attribute") and name.parent else name
        string = name.around(("string",))
        if name.around(IMPORTS) or (string and _is_exported(string)):
            return "import"
        if whole.is_field("function", "call") or whole.parent_kind == "decorator":
            return "call"
        if scopes.binding_at(whole) or whole.is_field("left", "augmented_assignment"):
            return "read" if whole.parent_kind in ("global_statement", "nonlocal_statement") else "write"
        if whole.parent_kind == "delete_statement" or name.is_field("name", "keyword_argument"):
            return "write"
        base = whole.parent if whole.is_field("value", "subscript") and whole.parent else whole
        if base.parent and base.parent.is_field("superclasses", "class_definition"):
            return "extends"
        return "type" if name.around(("type",)) or (string and _is_annotation(string)) else "read"

    def called_name(self, call: Node) -> Node | None:
        function = call.field("function")
        if function and function.kind == "attribute":
            return function.field("attribute")
        return function if function and function.kind == "identifier" else None

    def calls_in(self, function: Definition) -> Iterator[Node]:
        body = function.node.field("body")
        return (name for name in super().calls_in(function) if body is None or body.holds(name))

    def may_alias(self, data: bytes, word: str) -> bool:
        return re.search(re.escape(word.encode()) + rb"[\s\\]+as\b", data) is not None

    def leads(self, target: Definition) -> list[Lead]:
        outer = target.node.around(("function_definition",))
        if outer and not target.is_member:
            return [Lead(target.word, target.file.path)]
        owner = self.owner(target)
        return [Lead(target.word), Lead(owner.word)] if owner and target.word in CONSTRUCTORS else [Lead(target.word)]

    def aliases(self, name: Node) -> list[Lead]:
        dotted = name.parent
        alias = dotted.parent.field("alias") if dotted and dotted.parent else None
        if alias is None or alias.kind != "identifier" or alias.text == name.text:
            return []
        return [Lead(alias.text, name.file.path if name.around(scopes.SCOPES) else None)]

    def judge(self, node: Node, start: int, end: int, target: Definition | None) -> Verdict:
        string = node.parent if node.kind == "string_content" else None
        is_docstring = string is not None and string.parent_kind == "expression_statement"
        return COMMENT if is_docstring else super().judge(node, start, end, target)

    def judge_name(self, name: Node, target: Definition) -> Verdict:
        if _asks_for_fixture(name) and "fixture" in scopes.decorators_of(target.node):
            fixture = self.fixture(name)
            return OTHER if fixture and fixture != target else Verdict("certain" if fixture else "possible")
        if target.word not in CONSTRUCTORS or name.text == target.word:
            verdict = super().judge_name(name, target)
            return self._judge_redeclared(name, target) if verdict is OTHER and target.is_member else verdict
        if self.definition_at(name) or self.role(name) != "call":
            return OTHER
        made = [each for each in options_of(self.meaning(name)) if isinstance(each, Definition) and each.is_type]
        is_called = any(is_same(self.member(each, target.word), target) for each in made)
        return Verdict("certain", "call") if is_called else OTHER

    def _judge_redeclared(self, name: Node, target: Definition) -> Verdict:
        """A subclass that gives a field or a property another value still has the same attribute."""
        for meant in options_of(None if self.definition_at(name) else self.meaning(name)):
            if isinstance(meant, Definition) and meant.kind == "field" and self.overrides(meant, target):
                return Verdict("possible", self.role(name), meant.name)
        return OTHER

    def can_mean(self, name: Node, target: Definition) -> bool:
        if not name.is_field("attribute", "attribute"):
            return target.is_member == (name.parent_kind == "keyword_pattern")
        # An object's attribute is no function of a module, though it may hold one.
        return target.is_member or not all(isinstance(each, Instance) for each in options_of(self.receiver(name)))

    def stored_value(self, name: Node) -> Node | None:
        whole = name.parent if name.is_field("attribute", "attribute") and name.parent else name
        holder = whole.parent
        if holder is None or holder.kind not in ("assignment", "keyword_argument"):
            return None
        value = holder.field("right") or holder.field("value")
        if value and value.kind == "attribute":
            return value.field("attribute")
        return value if value and value.kind == "identifier" and value != name else None

    def providing(self, word: str) -> str:
        return rf"(?:def|class)\s+{word}\s*[(:\[]|{word}\s*(?::[^=]*)?=[^=]"

    def constructor(self, type_: Definition) -> Definition | None:
        found = self.member(type_, "__init__")
        return found if isinstance(found, Definition) else None

    def fits(self, type_: Definition, interface: Definition) -> bool:
        """A class fits a protocol if it has all its methods."""
        if interface.kind != "interface":
            return False
        methods = [each for each in interface.node.find("function_definition") if scopes.class_of(each)]
        return all(self.member(type_, each.field_text("name")) for each in methods)

    def foreign_may_hold(self, foreign: Foreign, member: Definition) -> bool:
        owner, methods = self.owner(member), library.PROTOCOLS.get(library.short(foreign), ())
        if owner and methods:
            return self.extends_a_library(member) or any(self.member(owner, word) for word in methods)
        return super().foreign_may_hold(foreign, member)

    def unseen_caller(self, target: Definition) -> str:
        if target.word.startswith("__") and target.word.endswith("__"):
            return "Python calls it without its name"
        if target.node.kind in scopes.NAMED_SCOPES and set(scopes.decorators_of(target.node)) - PLAIN_DECORATORS:
            return "its decorator may hand it to a framework"
        owner = self.owner(target) if target.node.parent_kind == "expression_statement" else None
        if owner and scopes.decorators_of(owner.node):
            return "its class's decorator may use it, as in a constructor"
        return super().unseen_caller(target)

    def is_builtin(self, foreign: Foreign) -> bool:
        top = foreign.name.partition(".")[0]
        return not top or top in BUILTINS or top in sys.stdlib_module_names


def _asks_for_fixture(name: Node) -> bool:
    binding = scopes.binding_at(name)
    return binding is not None and binding.how == "parameter" and takes_fixtures(scopes.scope_of(binding))


def _as_instance(receiver: Value) -> Value:
    name = library.type_name(receiver)
    if name in ("type", "super"):
        receiver = library.argument(receiver, 0)
    receiver = getattr(receiver, "bound", receiver)
    if isinstance(receiver, Definition) and receiver.is_type:
        return Instance(receiver, exact=True)
    return Instance(receiver.type, exact=True) if name == "super" and isinstance(receiver, Instance) else receiver


def _is_annotation(string: Node) -> bool:
    """Or the first argument of `cast`, or a TypeVar's bound."""
    for ancestor in string.ancestors():
        if ancestor.kind in ("generic_type", "subscript") and ancestor.text.partition("[")[0].endswith("Literal"):
            return False
        if ancestor.kind == "type":
            return not any(each.text.startswith("Literal[") for each in ancestor.ancestors() if each.kind == "type")
        if ancestor.kind == "call":
            function = ancestor.field_text("function").rpartition(".")[2]
            first = arguments_of(ancestor)[:1] == [string]
            return (function == "cast" and first) or (function == "TypeVar" and not first)
        if ancestor.kind in _STATEMENTS:
            break
    return False


def _is_exported(string: Node) -> bool:
    holder = string.parent and string.parent.parent
    return holder is not None and holder.field_text("left") == "__all__"
