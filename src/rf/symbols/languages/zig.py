"""Zig."""

from collections.abc import Iterator

from rf.symbols.grammar import Grammar, Named, Node, by_name_field, child, children, keywords
from rf.symbols.language import BODY, LOOSE, VARIABLE, Language
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import STRING
from rf.symbols.slices import Layout
from rf.symbols.structure import Definition

_CONTAINERS = ("struct_declaration", "enum_declaration", "union_declaration", "opaque_declaration")


class Zig(Grammar):
    name = "zig"
    nodes = {
        "function": "function_declaration",
        "variable": "variable_declaration",
        "field": "container_field",
        "constant": "error_set_declaration",
        "test": "test_declaration",
    }
    layout = Layout(
        texts=rf"//[^\n]*|\\\\[^\n]*|{STRING}",
        container=r"(?:pub )?const \w+ = (?:extern |packed )?struct \{[ \t\r]*\n",
    )

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        parent = node.parent()
        if kind == "variable":
            yield from _declared(
                node, is_local=parent is not None and parent.kind() not in ("source_file", *_CONTAINERS)
            )
        elif kind == "constant":
            yield from (Named(name, kind, node=name) for name in children(node, "identifier"))
        elif kind == "test":
            yield from (
                Named(title, kind, body=child(node, "block")) for title in children(node, "string", "identifier")
            )
        elif kind == "field" and parent and parent.kind() == "enum_declaration":
            yield from by_name_field(node, "constant")
        else:
            yield from by_name_field(node, kind)

    def is_local(self, found: Definition) -> bool:
        return False  # a function may return a struct, whose constants are no locals


def _declared(node: Node, is_local: bool) -> Iterator[Named]:
    """Types and imports are values too."""
    name = child(node, "identifier")
    if name is None or not keywords(node, "const", "var"):
        return
    value = node.named_children()[-1]
    if value.text().startswith("@import("):
        yield Named(name, "import")
    elif value.kind() in (*_CONTAINERS, "error_set_declaration"):
        yield Named(name, "type")
    elif not is_local:
        yield Named(name, "constant" if keywords(node, "const") else "variable")


LANGUAGE = Language(
    name="zig",
    extractor=parsed_by(Zig()),
    guesses=(
        (0, r"[^\n§]*§ *= *@import\("),
        (
            BODY,
            r"[^\n§/]*\bfn +§|[ \t]*(?:pub +)?const +§ *= *(?:extern +|packed +)?(?:struct|enum|union|opaque|error)\b",
        ),
        (VARIABLE, r"(?:[ \t]*pub +)?(?:(?:export|extern|threadlocal) +)?(?:const|var) +§"),
        (LOOSE, r"[ \t]*(?:(?:const|var) +§|§ *[:,=]|test +\"?§)|[^\n§]*\b(?:enum|error|struct|union)\b[^\n§]*§"),
    ),
    import_line=r"(?:pub +)?const +\w+ *= *@import\(",
)
