"""The scopes of one C or C++ file: its namespaces, classes, templates and blocks."""

import re

from rf.symbols.resolvers.c import declarations
from rf.symbols.resolvers.c.declarations import MACROS, PARAMETERS, TAGS, Declared, class_around, declared_by
from rf.symbols.resolvers.c.layout import layout_of, token_after, token_before
from rf.symbols.resolvers.c.places import is_selected
from rf.symbols.resolvers.tree import File, Node, table

Scope = tuple[str, ...]  # the names of namespaces and classes
_BLOCKS = MACROS | {
    *("compound_statement", "for_statement", "for_range_loop", "if_statement", "while_statement", "switch_statement"),
    *("catch_clause", "lambda_expression", "function_definition", "declaration_list", "field_declaration_list"),
}
_USED_NAMESPACE = re.compile(r"using\s+namespace\s+(?:::)?([\w:]+)")


def namespaces_around(node: Node) -> Scope:
    """An anonymous or inline one is part of that around it."""
    spaces = [each for each in node.ancestors() if each.kind == "namespace_definition" and not each.child("inline")]
    return tuple(word for each in reversed(spaces) for word in re.findall(r"\w+", each.field_text("name")))


def is_in_anonymous_namespace(node: Node) -> bool:
    return any(each.kind == "namespace_definition" and not each.field("name") for each in node.ancestors())


@table
def used_namespaces(file: File) -> list[Scope]:
    return [tuple(each.split("::")) for each in _USED_NAMESPACE.findall(layout_of(file).clean)]


def scope_of(declared: Declared) -> Scope:
    if declared.what == "macro":
        return ()
    class_ = class_around(declared)
    outer = scope_in(class_) if class_ else namespaces_around(declared.node)
    if declared.what == "namespace" and (own := declared.node.field("name")):  # it may be `a::b`
        return (*outer, *re.findall(r"\w+", own.text[: declared.name.start - own.start]))
    return (*outer, *(each.text for each in declared.qualifiers))


def scope_in(class_: Node) -> Scope:
    name = declarations.name_of_class(class_)
    declared = declared_by(name) if name else None
    if declared is None or declared.what not in ("tag", "alias", "variable"):
        return (*namespaces_around(class_), f"@{class_.start}")
    return (*scope_of(declared), declared.name.text)


def scope_around(node: Node) -> Scope:
    class_ = node.around(("field_declaration_list",))
    return scope_in(class_.parent) if class_ and class_.parent else namespaces_around(node)


def outline_name(declared: Declared) -> str:
    names = [each.text for each in declared.qualifiers]
    is_in_type = class_around(declared) is not None or declared.what == "enumerator"
    for node in declared.node.ancestors():
        if node.kind == "namespace_definition":
            names[:0] = re.findall(r"\w+", node.field_text("name"))
        elif node.kind in TAGS and is_in_type and (name := declarations.name_of_class(node)):
            names[:0] = [each.text for each in (*declarations.qualifiers(node.field("name") or node), name)]
    own = declared.name.text
    return ".".join([*names, f"~{own}" if declared.is_destructor else own])


def is_template_parameter(name: Node) -> bool:
    if not layout_of(name.file).is_cpp or token_before(name) == "::" or is_selected(name):
        return False
    return any(name.text in declarations.template_parameters(each) for each in name.ancestors())


def local_named(name: Node, is_tag: bool) -> Declared | None:
    for piece in filter(_has_locals, name.ancestors()):
        for declared in reversed(_locals_in(piece, name.text)):
            if _may_name(name, is_tag, declared) and _is_seen_from(declared, name):
                return declared
    return None


def _may_name(name: Node, is_tag: bool, local: Declared) -> bool:
    if is_tag or not layout_of(name.file).is_cpp:
        return is_tag == (local.what == "tag")
    return local.what != "local" or token_after(name) != "::"


def _has_locals(node: Node) -> bool:
    """A body is a piece of its own, so the parameters are in another."""
    if node.kind == "compound_statement":
        return node.parent_kind == "translation_unit"
    return node.kind in MACROS or node.kind in ("function_definition", "lambda_expression")


@table
def _locals_in(piece: Node, word: str) -> list[Declared]:
    found = filter(None, map(declared_by, piece.find("identifier, type_identifier", word)))
    return [each for each in found if each.what == "local" or declarations.is_in_body(each.node)]


def _is_seen_from(local: Declared, name: Node) -> bool:
    if local.node.kind in PARAMETERS and local.node.around(PARAMETERS):
        return False  # that of a parameter that points to a function
    block = local.node if local.node.kind == "for_range_loop" else local.node.around(_BLOCKS)
    return local.name.start < name.start and block is not None and block.holds(name)
