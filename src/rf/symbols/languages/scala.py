"""Scala."""

from collections.abc import Iterator

from rf.symbols import bases
from rf.symbols.grammar import Grammar, Named, Node, by_name_field, children, keywords
from rf.symbols.language import BODY, LIKELY, LOOSE, METHOD, Language
from rf.symbols.parser import parsed_by
from rf.symbols.slices import Uncut


class Scala(Grammar):
    name = "scala"
    nodes = {
        "function": "function_definition function_declaration",
        "class": "class_definition object_definition package_object",
        "type": "trait_definition enum_definition type_definition",
        "constant": "simple_enum_case full_enum_case",
        "variable": "val_definition var_definition val_declaration var_declaration given_definition",
        "field": "class_parameter",
    }
    anonymous = "block lambda_expression case_block"
    comments = "comment block_comment"
    decorators = "annotation"
    imports = "import_declaration export_declaration"
    slicer = Uncut  # blocks may be closed by braces, by `end` or by indentation alone

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        if kind == "field":
            owner = node.ancestors()[1]
            is_case = keywords(owner, "case") or owner.kind() == "full_enum_case"
            if is_case or keywords(node, "val", "var"):
                yield from by_name_field(node, kind)
        elif kind == "variable" and (pattern := node.field("pattern") or node.field("name")):
            names = [pattern] if pattern.kind() == "identifier" else children(pattern, "identifier")
            is_field = any(each.kind() in ("class_definition", "trait_definition") for each in node.ancestors()[1:2])
            yield from (Named(name, "field" if is_field else kind) for name in names)
        else:
            yield from by_name_field(node, kind)


def _bases(text: str) -> list[str]:
    """The last one wins."""
    return bases.after_words(text.partition(" derives ")[0], "extends with", "[] ()")[::-1]


LANGUAGE = Language(
    name="scala",
    extractor=parsed_by(Scala()),
    bases=_bases,
    package=r"^package +(?P<package>[\w.]+)",
    guesses=(
        (BODY, r"[^\n§=/*]*\b(?:class|object|trait|enum|type) +§"),
        (METHOD, r"[^\n§/*]*\bdef +`?§"),
        (LIKELY, r"[^\n§/*]*\b(?:va[lr] +[(`]?(?:\w+, *)*|given +)§"),
        (LOOSE, r"[ \t]*case +(?:\w+, *)*§(?![^\n]*=>)|(?:[ \t]*|[^\n§]*\b(?:class|case) [^\n§]*)§ *:"),
    ),
)
