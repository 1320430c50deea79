"""What is done with a name in C or C++ where it stands: whether it is selected, called, assigned or constructed."""

import re

from rf.symbols.resolvers.c.declarations import MACROS, TAGS, is_in_body, last_name, whole_name
from rf.symbols.resolvers.c.layout import is_tag_name, layout_of, macro_body, token_after, token_before
from rf.symbols.resolvers.tree import File, Node, table
from rf.symbols.resolvers.verdict import Role

_CONSTRUCTIONS = ("new_expression", "compound_literal_expression", "field_initializer")
_MACRO_AND_ARGUMENT = re.compile(r"\b([A-Z][A-Z\d_]+)\(\s*(\w+)\s*[,)]")
_OPEN_MACRO = re.compile(r"\b[A-Z][A-Z\d_]+\([^()]*\Z")
# gMock's two forms, up to the method's name.
_MOCK = re.compile(r"MOCK_(?:(?:CONST_)?METHOD\d+\(|METHOD\((?:[^,()]|\([^()]*\))*,)\s*\Z")


def is_selected(name: Node) -> bool:
    """Whether it follows a dot or an arrow."""
    if token_before(name) not in (".", "->") or name.parent_kind == "qualified_identifier":
        return False
    return name.around(("trailing_return_type",)) is None


def _with_receiver(name: Node) -> Node:
    whole = whole_name(name)
    return whole.parent if whole.parent and whole.is_field("field", "field_expression") else whole


def call_of(name: Node) -> Node | None:
    """The call of `name(...)`, `a.name(...)` or `(*a.name)(...)`."""
    whole = _with_receiver(name)
    while whole.parent and whole.parent_kind in ("parenthesized_expression", "pointer_expression"):
        whole = whole.parent
    return whole.parent if whole.is_field("function", "call_expression") else None


def is_called(name: Node) -> bool:
    return token_after(name) == "(" or call_of(name) is not None


def arguments_of(call: Node | None) -> list[Node] | None:
    listed = call.field("arguments") if call else None
    return listed.children if listed else None


def is_argument(name: Node) -> bool:
    return token_before(name) in ("(", ",", "&", "::") and token_after(name) in (")", ",", ".", "[")


def is_macro_argument(name: Node) -> bool:
    """Whether it is a whole argument of a name in capitals."""
    is_whole = token_before(name) in ("(", ",") and token_after(name) in (")", ",")
    return is_whole and _OPEN_MACRO.search(name.file.text, max(0, name.start - 120), name.start) is not None


def is_announcement(name: Node) -> bool:
    """As in `class Name;`."""
    is_alone = name.parent_kind in TAGS and token_after(name) == ";"
    return is_alone and not name.around(("friend_declaration", "alias_declaration"))


@table
def announcements_in(file: File, word: str) -> list[Node]:
    layout = layout_of(file)
    names = [layout.node_at(found.start()) for found in re.finditer(rf"\b{re.escape(word)}\s*;", layout.code)]
    return list(filter(is_announcement, names))


def pasting_macro(file: File, word: str) -> str:
    """One that is given the start or the end of the word, as `DEVICE_ATTR_RO(size)` is of `size_show`."""
    cuts = [found.start() for found in re.finditer("_", word)]
    parts = {word[:cut] for cut in cuts} | {word[cut + 1 :] for cut in cuts}
    for macro, argument in _MACRO_AND_ARGUMENT.findall(layout_of(file).code):
        if argument in parts:
            return str(macro)
    return ""


def assignment_to(name: Node) -> Node | None:
    whole = _with_receiver(name)
    if whole.is_field("left", "assignment_expression") or whole.is_field("declarator", "init_declarator"):
        return whole.parent
    designator = name.parent if name.parent_kind == "field_designator" else None
    return designator.parent if designator and token_after(name) == "=" else None


def construction_of(name: Node) -> list[Node] | None:
    """If the name is a class's and an object is made here: the constructor's arguments."""
    whole = whole_name(name)
    parent = whole.parent
    if parent is None or not layout_of(name.file).is_cpp or is_selected(name):
        return None
    if parent.kind in _CONSTRUCTIONS and parent.first == whole:
        listed = parent.child("argument_list", "initializer_list")
        return listed.children if listed else []
    if parent.kind == "type_descriptor":
        maker = last_name(parent.parent.parent) if parent.parent else None
        return arguments_of(call_of(maker)) if maker and maker.text in ("make_unique", "make_shared") else None
    return _initializers(parent) if whole.is_field("type", "declaration") else arguments_of(call_of(name))


def _initializers(declaration: Node) -> list[Node] | None:
    """Of `A a;`, `A a(1);` and `A a{1};`."""
    declarator = declaration.field("declarator")
    if declarator is None or declarator.kind == "identifier":
        return [] if declarator else None
    listed, inner = declarator.field("value") or declarator.field("parameters"), declarator.field("declarator")
    if not listed or not listed.kind.endswith("_list") or not inner or inner.kind != "identifier":
        return None
    return listed.children if declarator.kind == "init_declarator" or is_in_body(declaration) else None


def role_of(name: Node) -> Role:
    holder = whole_name(name).parent_kind
    if holder == "using_declaration":
        return "import"
    if token_after(name) == "," and _MOCK.search(name.file.text, max(0, name.start - 120), name.start):
        return "override"
    if holder == "base_class_clause":
        return "extends"
    if holder == "field_initializer" and not name.text[0].isupper():
        return "write"
    if holder == "new_expression" or is_called(name):
        return "call"
    if assignment_to(name) or _with_receiver(name).parent_kind == "update_expression":
        return "write"
    return "type" if name.kind in ("type_identifier", "namespace_identifier") or is_tag_name(name) else "read"


def names_in(function: Node) -> list[Node]:
    """Those in the body of a function or a macro, and in a constructor's initializers."""
    if function.kind in MACROS:
        parts = [macro_body(text)] if (text := function.field("value")) else []
    else:
        parts = [each for each in function.children if each.kind == "field_initializer_list"]
        if body := function.field("body"):
            parts.append(layout_of(function.file).body_around(body.start) or body)
    names = (name for part in parts for name in part.find("identifier, field_identifier, type_identifier"))
    return [name for name in names if function.holds(name)]
