"""What a name in C or C++ declares, as far as its own file tells."""

import re
from dataclasses import dataclass
from typing import Literal

from rf.symbols.resolvers.c.layout import NAMES, layout_of
from rf.symbols.resolvers.texts import places_of
from rf.symbols.resolvers.tree import File, Node, table

What = Literal["function", "variable", "local", "tag", "alias", "enumerator", "macro", "namespace", "using"]
CLASSES = frozenset(("struct_specifier", "class_specifier", "union_specifier"))
TAGS = CLASSES | {"enum_specifier"}
MACROS = frozenset(("preproc_def", "preproc_function_def"))
PARAMETERS = frozenset(("parameter_declaration", "optional_parameter_declaration", "variadic_parameter_declaration"))
TYPE_PARAMETERS = frozenset(f"{each}type_parameter_declaration" for each in ("", "optional_", "variadic_"))
_NAMED_WRAPPERS = frozenset(("qualified_identifier", "template_function", "template_method", "template_type"))
NAME_WRAPPERS = _NAMED_WRAPPERS | {"destructor_name", "dependent_name"}
_HOLDERS = PARAMETERS | {"function_definition", "declaration", "field_declaration", "type_definition", "for_range_loop"}
_BY_PARENT: dict[str, What] = {"enumerator": "enumerator", "alias_declaration": "alias", "concept_definition": "alias"}
_BY_PARENT |= {"namespace_definition": "namespace", "namespace_alias_definition": "namespace"}
_BY_PARENT |= dict.fromkeys(MACROS, "macro")
_SPECIFIERS = ("storage_class_specifier", "virtual")
_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".c++", ".cu", ".ino")


@dataclass(frozen=True, slots=True)
class Declared:
    what: What
    name: Node
    node: Node  # the whole declaration
    written: Node  # the name with its qualifiers
    function: Node | None = None  # the declarator that has a function's parameters

    @property
    def qualifiers(self) -> list[Node]:
        return [] if self.what == "using" else qualifiers(self.written)

    @property
    def is_destructor(self) -> bool:
        return self.name.parent_kind == "destructor_name"

    @property
    def is_made_by_macro(self) -> bool:
        """The parser is shown `SYSCALL_DEFINE1(close, ...)` as `T close()`, and `TEST(A, b)` as `T A::b()`."""
        return self.node.text.startswith("T  ") and not self.name.file.text.startswith("T ", self.node.start)

    @property
    def is_test(self) -> bool:
        return self.is_made_by_macro and bool(self.qualifiers)

    @property
    def is_static(self) -> bool:
        """So is a function that a macro makes, since its real name is another."""
        if self.is_made_by_macro:
            return self.what == "function" or self.name.file.text.startswith("static", self.node.start)
        return self.has("static")

    def has(self, specifier: str) -> bool:
        return any(each.text == specifier for each in self.node.all_children if each.kind in _SPECIFIERS)


def is_source(path: str) -> bool:
    """And no header."""
    return path.endswith(_SOURCES)


@table
def declared_by(name: Node) -> Declared | None:
    written = whole_name(name)
    parent = written.parent
    if parent is None:
        return None
    if parent.kind in _BY_PARENT:
        return Declared(_BY_PARENT[parent.kind], name, parent, written) if parent.field("name") == written else None
    if parent.kind in TAGS:
        is_defined = parent.field("body") and parent.field("name") == written and name.parent_kind != "template_type"
        return Declared("tag", name, parent, written) if is_defined else None
    if parent.kind == "nested_namespace_specifier" and (space := name.around(("namespace_definition",))):
        is_named = (own := space.field("name")) is not None and own.holds(name)
        return Declared("namespace", name, space, written) if is_named else None
    if parent.kind == "using_declaration":
        return None if parent.child("namespace") else Declared("using", name, parent, written)
    is_captured = name.is_field("left", "lambda_capture_initializer")
    if is_captured or parent.kind in ("preproc_params", "structured_binding_declarator"):
        return Declared("local", name, parent, written)
    return _through_declarators(name, written)


def _through_declarators(name: Node, written: Node) -> Declared | None:
    inner, nearest = written, None
    for outer in written.ancestors():
        if outer.kind in _HOLDERS:
            return _declared_in(outer, name, written, nearest) if inner in outer.fields("declarator") else None
        if not outer.kind.endswith("_declarator") or (outer.field("declarator") or inner) != inner:
            return None
        if outer.kind not in ("parenthesized_declarator", "attributed_declarator"):
            nearest = nearest or outer
        inner = outer
    return None


def _declared_in(holder: Node, name: Node, written: Node, nearest: Node | None) -> Declared | None:
    type_ = holder.field("type")
    if type_ and type_.kind == "macro_type_specifier" and "typeof" not in type_.text and is_in_body(holder):
        return None  # as in `for_each(a) f(a);`
    if holder.kind == "type_definition":
        return Declared("alias", name, holder, written)
    if holder.kind in PARAMETERS:
        # In a body, the parser takes `A a(b(c));` for a prototype.
        outer = holder.around(("declaration", "function_definition", "lambda_expression", "catch_clause"))
        is_argument = outer and outer.kind == "declaration" and is_in_body(outer) and layout_of(name.file).is_cpp
        return None if is_argument else Declared("local", name, holder, written)
    function = nearest if nearest and nearest.kind == "function_declarator" else None
    if not is_in_body(holder):
        return Declared("function" if function else "variable", name, holder, written, function)
    if function and (holder.kind == "function_definition" or not layout_of(name.file).is_cpp):
        return None
    return None if holder.text.startswith("extern") else Declared("local", name, holder, written)


def is_in_body(node: Node) -> bool:
    """And not in a class within that."""
    around = node.around(("compound_statement", "field_declaration_list", "preproc_arg"))
    return around is not None and around.kind != "field_declaration_list"


def whole_name(name: Node) -> Node:
    """`a::b<T>` for `b`."""
    while (parent := name.parent) and parent.kind in NAME_WRAPPERS and (parent.field("name") or name) == name:
        name = parent
    return name


def last_name(node: Node | None) -> Node | None:
    """`c` in `a::c<T>`, `a.c` and `struct c`."""
    while node and node.kind not in NAMES:
        if node.kind in _NAMED_WRAPPERS or node.kind in TAGS or node.kind == "field_expression":
            node = node.field("name") or node.field("field")
        elif node.kind in ("dependent_name", "dependent_type", "nested_namespace_specifier"):
            node = node.children[-1]
        else:
            return None
    return node


def written_name(declarator: Node | None) -> Node | None:
    """`a::b` in `*a::b(int)`."""
    while declarator and declarator.kind.endswith("_declarator"):
        declarator = declarator.field("declarator") or next(reversed(declarator.children), None)
    return declarator


def declarator_name(declarator: Node | None) -> Node | None:
    name = written_name(declarator)
    while name and name.kind == "qualified_identifier":
        name = name.field("name")
    return last_name(name.first if name and name.kind == "destructor_name" else name)


def qualifiers(written: Node) -> list[Node]:
    """`a` and `b` in `a::b::c`."""
    found: list[Node] = []
    while written.kind == "qualified_identifier" and (inner := written.field("name")):
        found += filter(None, [last_name(written.field("scope"))])
        written = inner
    return found


@table
def declarations_in(file: File, word: str) -> list[Declared]:
    """Those outside the bodies of functions."""
    layout = layout_of(file)
    starts = [start for start, _ in places_of(file.data, word) if layout.skeleton[start] != " "]
    names = [layout.skeleton_around(start).at(start) for start in starts] + layout.macros(word)
    found = [declared_by(name) for name in names if name.kind in NAMES]
    return [each for each in found if each and each.what != "local" and not is_in_body(each.node)]


@table
def members_in(type_: Node, word: str) -> list[Declared]:
    kinds = "identifier, field_identifier, type_identifier" if word.isidentifier() else "operator_name"
    found = map(declared_by, type_.find(kinds, word))
    declared = [each for each in found if each and each.what != "local" and each.node != type_]
    return [each for each in declared if class_around(each) == type_ or each.node.around(TAGS) == type_]


def class_around(declared: Declared) -> Node | None:
    """The class in whose body it stands. An anonymous union is part of the class around it, and so is a plain enum."""
    if declared.what in ("tag", "enumerator") and not layout_of(declared.name.file).is_cpp:
        return None
    for node in declared.node.ancestors():
        if node.kind in ("compound_statement", "friend_declaration"):
            return None
        if node.kind == "enum_specifier" and node.child("class", "struct"):
            return node
        if node.kind in CLASSES and not _is_transparent(node):
            return node
    return None


def _is_transparent(class_: Node) -> bool:
    holder = class_.parent
    if holder is None or holder.kind != "field_declaration":
        return False
    return not class_.field("name") and not holder.field("declarator")


def name_of_class(class_: Node) -> Node | None:
    """One without a tag goes by the name that is declared with it."""
    holder = class_.parent
    return last_name(class_.field("name")) or (declarator_name(holder.field("declarator")) if holder else None)


def parameters_of(function: Node) -> list[Node]:
    listed = function.field("parameters")
    return [each for each in (listed.children if listed else ()) if each.kind in PARAMETERS and each.text != "void"]


def signature_of(declared: Declared) -> tuple[str, ...]:
    """Enough of the parameters' types to tell overloads apart, and little enough to be spelled alike each time."""
    if declared.function is None:
        return ()
    shapes = []
    for parameter in parameters_of(declared.function):
        marks = "".join(re.findall(r"[*&\[]", parameter.field_text("declarator"))).replace("[", "*")
        shapes.append(re.sub(r"\w+::|\bstruct\b|\s", "", parameter.field_text("type")) + marks)
    return (*shapes, "const") if declared.function.child("type_qualifier") else tuple(shapes)


def takes(declared: Declared, count: int) -> bool:
    if declared.function is None:
        return True
    parameters = parameters_of(declared.function)
    needed = sum(each.kind == "parameter_declaration" for each in parameters)
    return needed <= count and (count <= len(parameters) or "..." in declared.function.field_text("parameters"))


def template_parameters(template: Node | None) -> list[str]:
    listed = template.field("parameters") if template and template.kind == "template_declaration" else None
    parameters = listed.children if listed else []
    names = [each.child("type_identifier") if each.kind in TYPE_PARAMETERS else None for each in parameters]
    return [each.text if each else "" for each in names]
