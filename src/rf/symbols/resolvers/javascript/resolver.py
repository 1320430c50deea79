"""What each occurrence of a name in JavaScript or TypeScript is: a definition, or a use with its meaning and role."""

from collections.abc import Iterator

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.javascript import definitions, library, preparing, scopes, shapes, syntax
from rf.symbols.resolvers.javascript.aliases import Aliases
from rf.symbols.resolvers.javascript.exports import exported_as
from rf.symbols.resolvers.javascript.types import Shape, alternatives
from rf.symbols.resolvers.resolver import is_same
from rf.symbols.resolvers.tree import File, Node
from rf.symbols.resolvers.values import Definition, Either, Foreign, Module, Value, either, options_of
from rf.symbols.resolvers.verdict import DEFINITION, OTHER, STRING, Role, Verdict

_IMPORTING = ("import_statement", "import_alias", "export_clause", "namespace_export")
_STORING = ("pair", "public_field_definition", "variable_declarator", "assignment_expression")
_DATA = ("string", "template_string", "number", "true", "false", "object", "array")
_KEYED = ("pair", "shorthand_property_identifier", "assignment_expression", "public_field_definition")
_LOADERS = ("import", "require")
_HERITAGE = ("extends_clause", "implements_clause", "extends_type_clause")
_ASSIGNMENTS = ("assignment_expression", "augmented_assignment_expression")
_SHORTHAND, _SHORTHAND_PATTERN = "shorthand_property_identifier", "shorthand_property_identifier_pattern"


class JavaScript(Aliases):
    name_kinds = syntax.NAMES | {"default"}
    string_kinds = frozenset(("string", "template_string", "regex", "jsx_text", "template_literal_type"))
    function_kinds = syntax.FUNCTIONS
    call_kinds = "call_expression, new_expression"
    access_kinds = "member_expression"
    library_methods = library.COMMON_MEMBERS

    def prepare(self, file: File, text: str) -> str:
        return preparing.prepared(file.path, text)

    def definition_at(self, name: Node) -> Definition | None:
        if name.kind == "default" and not _exports_a_value(name):
            return None
        found: Definition | None = definitions.definition_at(name)
        if found is None or self.is_alias(name):
            return None
        if not found.is_member or found.node.kind != "assignment_expression":
            return found
        # An assignment defines a member only where no type declares it.
        if holder := shapes.holder_of(name):
            return found if self.own(*holder, name.text) == found else None
        return None if any(isinstance(each, Definition) for each in options_of(self.meaning(name))) else found

    def defined_by(self, node: Node) -> Definition | None:
        return definitions.defined_by(node)

    @guarded
    def meaning(self, name: Node) -> Value:
        meant = self._meaning(name)
        options = [_outside(each) for each in options_of(meant)]
        return either(options, isinstance(meant, Either))

    def _meaning(self, name: Node) -> Value:
        parent = name.parent
        if parent is None or name.kind in ("statement_identifier", "default") or _is_label(name, parent):
            return Foreign()
        if name.kind == "super":
            return self._class_of(self.type_of(name))
        if parent.kind == "import_specifier":
            return self.through_import(parent.children[-1], "any")
        if parent.kind == "export_specifier":
            return self.named(parent.children[0], "any")
        if self.is_alias(name):
            return self.bound([name], "any")
        if parent.kind == "jsx_attribute" and parent.parent:
            is_element = parent.parent.field_text("name").islower()
            return Foreign() if is_element else self.member_named(self.props_of(parent.parent), name.text)
        if pattern := _pattern_keyed_by(name):
            return self.member_named(self.type_of_pattern(pattern), name.text)
        if name.kind == "property_identifier" and not syntax.object_of(name):
            return None
        meant = self.named(name, scopes.space_of(name))
        if meant is None and _is_unbound(name):
            return self.global_named(name.text, scopes.space_of(name))
        return meant

    def _class_of(self, type_: object) -> Value:
        return definitions.shape_definition(type_.node) if isinstance(type_, Shape) else Foreign()

    def judge(self, node: Node, start: int, end: int, target: Definition | None) -> Verdict:
        if target and node.kind in ("import", "identifier") and node.text in _LOADERS and target.word != node.text:
            return self._judge_loading(node, target)
        string = node.parent if node.kind == "string_fragment" else None
        if string and string.is_field("source", "import_statement", "export_statement"):
            return STRING
        return super().judge(node, start, end, target)

    def _judge_loading(self, loader: Node, target: Definition) -> Verdict:
        """`lazy(() => import("./a"))` and `require("./a")()` use a default export without naming it."""
        call = loader.around(("call_expression",))
        if call is None or call.field_text("function") != loader.text:
            return OTHER
        module = self.module_at(call, syntax.string_in(next(iter(syntax.arguments_of(call)), None)))
        if not isinstance(module, Module) or not self.is_default(module, target):
            return OTHER
        if loader.text == "require" and is_same(self.whole(module), target):
            is_named = call.parent_kind == "variable_declarator"
            return OTHER if is_named else Verdict("certain", "call" if _is_called(call) else "import")
        return Verdict("possible", "import", "default")

    def judge_name(self, name: Node, target: Definition) -> Verdict:
        if target.word == "constructor" and name.text != target.word:
            return self._judge_construction(name, target)
        defined = self.definition_at(name)
        if defined == target:
            return DEFINITION
        is_key = name.kind == _SHORTHAND or (name.parent is not None and name.parent.parent_kind == "object")
        if defined and is_key and defined.is_member and target.is_member:
            return self._judge_key(defined, target)
        is_also_use = name.kind == _SHORTHAND or (name.kind == _SHORTHAND_PATTERN and target.kind != "local")
        if defined and not is_also_use and not definitions.is_patch(defined):
            return self._judge_definition(defined, target)
        return self._judge_use(name, target)

    def _judge_key(self, key: Definition, target: Definition) -> Verdict:
        """An object gives a value to a member of the type that its place expects."""
        literal = key.name_node.around(("object",))
        value = syntax.bare(key.node.field("value"))
        if literal is None or (target.kind == "method" and value and value.kind in _DATA):
            return OTHER
        role: Role = "override" if "method" in (key.kind, target.kind) else "write"
        expected = self.member_named(self.expected(literal), key.word)
        if any(is_same(each, target) for each in options_of(expected)):
            return Verdict("possible" if isinstance(expected, Either) else "certain", role)
        is_free = None in options_of(expected) or role == "override"
        return Verdict("possible", role) if is_free and self.may_override(key, target) else OTHER

    def _judge_use(self, name: Node, target: Definition) -> Verdict:
        meaning = self.meaning(name)
        if name.kind == _SHORTHAND_PATTERN and not target.is_member and not scopes.scope_of(name):
            meaning = self.named(name, "value")  # `({ name } = a)` writes to a variable
        elif isinstance(meaning, Definition) and meaning != target and self._is_taken_from_a_module(meaning):
            meaning = self.meaning(meaning.name_node)
        options = options_of(meaning)
        if any(is_same(option, target) for option in options):
            if not isinstance(meaning, Either):
                return Verdict("certain", self.role(name))
            return Verdict("possible", self.role(name), "default" if _has_default(options) else "")
        for option in options:
            if via := self._via(name, option, target):
                return Verdict("possible", self.role(name), via)
        is_open = None in options or (_adds_to_a_library(target) and any(isinstance(o, Foreign) for o in options))
        return Verdict("possible", self.role(name)) if is_open and self.can_mean(name, target) else OTHER

    def _is_taken_from_a_module(self, variable: Definition) -> bool:
        """As `a` is in `const { a } = await load()`, where that gives a module."""
        name = variable.name_node
        pattern = _pattern_keyed_by(name) if name.kind == _SHORTHAND_PATTERN else None
        return pattern is not None and isinstance(self.type_of_pattern(pattern), Module)

    def _via(self, name: Node, meant: Value, target: Definition) -> str:
        if isinstance(meant, Definition) and (_may_declare(meant, target) or self._holds(meant, target)):
            return meant.name
        return super()._via(name, meant, target) if target.is_member else ""

    def _holds(self, field: Definition, target: Definition) -> bool:
        """As `api.save` does after `const api = { save }`."""
        value = self.stored_value(field.name_node) if field.node.kind in _KEYED and not target.is_member else None
        return value is not None and is_same(self.meaning(value), target)

    def _judge_construction(self, name: Node, target: Definition) -> Verdict:
        meant = None if self.definition_at(name) else self.meaning(name)
        if not isinstance(meant, Definition) or not meant.is_type or self.constructor(meant) != target:
            return OTHER
        role = self.role(name)
        return Verdict("certain", role) if role in ("call", "extends", "import") else OTHER

    def can_mean(self, name: Node, target: Definition) -> bool:
        holder = syntax.object_of(name)
        if target.is_member:
            return holder is not None or name.parent_kind == "jsx_attribute" or _pattern_keyed_by(name) is not None
        if target.kind == "local":
            return False
        if holder is None:
            return name.parent_kind != "jsx_attribute"
        # An object's member is no function of a module, unless one was put there.
        is_object = all(isinstance(each, Shape) for each in alternatives(self.apparent(self.type_of(holder))))
        return not is_object or not target.file.path.endswith(("ts", "tsx"))

    def role(self, name: Node) -> Role:
        whole = syntax.outermost(syntax.whole_of(name))
        if name.around(_IMPORTING) or exported_as(name) or self._is_required(name):
            return "import"
        if _is_called(whole) or whole.parent_kind == "decorator":
            return "call"
        base = whole.parent if whole.parent and whole.parent.kind == "generic_type" else whole
        if base.parent_kind in _HERITAGE:
            return "extends"
        if whole.is_field("left", *_ASSIGNMENTS) or whole.parent_kind in ("update_expression", "jsx_attribute"):
            return "write"
        is_type = name.kind == "type_identifier" or whole.parent_kind in ("type_query", "nested_type_identifier")
        return "type" if is_type else "read"

    def _is_required(self, name: Node) -> bool:
        declarator = name.around(("variable_declarator",))
        first = next(scopes.names_in(declarator.field("name")), None) if declarator else None
        return first is not None and self.is_alias(first)

    def called_name(self, call: Node) -> Node | None:
        callee = syntax.callee_of(call)
        if callee and callee.kind == "super":
            return callee
        name = syntax.name_of(callee)
        if name and name.text in ("call", "apply") and (function := syntax.name_of(syntax.object_of(name))):
            return name if isinstance(self.meaning(name), Definition) else function
        return name

    def calls_in(self, function: Definition) -> Iterator[Node]:
        """A component's tag is a call too."""
        tags = ", jsx_opening_element, jsx_self_closing_element" if function.file.grammar == "tsx" else ""
        calls = definitions.with_body(function).node.find(self.call_kinds + tags)
        return iter(sorted(filter(None, map(self.called_name, calls)), key=lambda name: name.start))

    def stored_value(self, name: Node) -> Node | None:
        if name.kind == _SHORTHAND:
            return name
        whole = syntax.whole_of(name)
        holder = whole.parent
        if holder is None or holder.kind not in _STORING:
            return None
        if whole != (holder.field("name") or holder.field("key") or holder.field("left")):
            return None
        value = syntax.assigned(holder.field("value") or holder.field("right"))
        if value and value.kind == "call_expression" and value.field_text("function").endswith(".bind"):
            value = value.children[0].first
        return syntax.name_of(value)

    def providing(self, word: str) -> str:
        opening = r"(?:^|[{,])\s*"
        declared = rf"(?:function\s*\*?|class)\s*{word}"
        method = rf"{opening}(?:[\w@]+\s+)*[*#]?{word}\s*(?:<.*$|\((?:.*\).*\{{.*|[^)]*)$)"
        assigned = rf"{word}\s*(?::[^=]*)?=[^=>]"
        keyed = rf"{word}\s*:\s*(?:async\b|function\b|[(<]|[\w$.]+\s*(?:=>|[,}}]|$))"
        shorthand = rf"{opening}{word}\s*(?:[,}}]|$)"
        return "|".join((declared, method, assigned, keyed, shorthand))


def _exports_a_value(keyword: Node) -> bool:
    """As in `export default {...}`, where the keyword is all the name that it has."""
    statement = keyword.parent
    return statement is not None and statement.field("value") is not None and "default" in exported_as(keyword)


def _outside(meant: Value) -> Value:
    is_library = isinstance(meant, Definition) and meant.file is library.declarations()
    return Foreign(meant.name) if is_library and isinstance(meant, Definition) else meant


def _adds_to_a_library(target: Definition) -> bool:
    return definitions.is_patch(target) or target.node.around(("ambient_declaration",)) is not None


def _has_default(options: tuple[Value, ...]) -> bool:
    return any(isinstance(each, Definition) and each.name_node.kind == "default" for each in options)


def _may_declare(one: Definition, other: Definition) -> bool:
    """Nothing ties a .d.ts file to the JavaScript that it describes but the names."""
    paths = [one.file.path, other.file.path]
    is_pair = any(".d." in path for path in paths) and any(path.endswith(("js", "jsx")) for path in paths)
    return is_pair and one.word == other.word and "local" not in (one.kind, other.kind)


def _is_label(name: Node, parent: Node) -> bool:
    """An element such as <div>, or the name of a tuple's part."""
    if parent.kind in syntax.JSX_TAGS:
        return name.text[:1].islower()
    return parent.kind in syntax.PARAMETERS and parent.parent_kind == "tuple_type"


def _is_unbound(name: Node) -> bool:
    return not syntax.object_of(name) and not name.around(_IMPORTING) and not scopes.visible(name, name.text, "any")


def _is_called(expression: Node) -> bool:
    call = expression.parent
    if call and call.kind == "await_expression":
        call = call.parent
    if call and call.field_text("property") in ("call", "apply"):
        return _is_called(call)
    return call is not None and call.kind in syntax.CALLS and syntax.callee_of(call) == expression


def _pattern_keyed_by(name: Node) -> Node | None:
    """The `{...}` in which it names a member that is taken out."""
    is_key = name.kind == _SHORTHAND_PATTERN or name.is_field("key", "pair_pattern")
    return name.around(("object_pattern",)) if is_key else None
