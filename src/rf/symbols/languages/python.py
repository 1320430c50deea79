"""Python."""

import re
from collections.abc import Iterator

from rf.symbols.bases import HEADER_CHARS, flattened, names_in
from rf.symbols.grammar import Grammar, Named, Node, Prepared, by_name_field
from rf.symbols.language import BODY, LOOSE, METHOD, MINOR, VARIABLE, Language
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import STRING, TRAILING_HASH, TRIPLE_QUOTED
from rf.symbols.slices import Layout
from rf.symbols.structure import VALUES, Definition, trimmed

LONG_COMMENT_LINES = 200
# A line with three quotes may end a string, in which it only looks like a comment.
_REST_OF_COMMENT = r"""(?:[^\n'"]++|(?!"{3}|'{3})['"])*+(?=\n|\Z)"""
_LONG_COMMENT = rf"(?m)^([ \t]*+#){_REST_OF_COMMENT}(?:\s++#{_REST_OF_COMMENT}){{{LONG_COMMENT_LINES},}}+"


class Python(Grammar):
    name = "python"
    nodes = {
        "function": "function_definition",
        "class": "class_definition",
        "type": "type_alias_statement",
        "variable": "assignment",
    }
    decorators = "decorator"
    imports = "import_statement import_from_statement future_import_statement"
    lone_import = r"(?:from [\w.]+ )?import [\w.*, ]+"
    layout = Layout(
        texts=rf"#[^\n]*|{TRIPLE_QUOTED}|'''(?:[^'\\]++|\\.|'(?!''))*+'''|{STRING}",
        container=r"class [^:]{0,600}:[ \t\r]*\n",
        blocks_are_closed=False,
    )
    comments_are_docs = False  # the documentation is inside the body

    def prepare(self, text: str) -> Prepared:
        if text.count("#") > LONG_COMMENT_LINES:
            # At each line of a comment, the parser looks ahead over all the rest.
            text = re.sub(_LONG_COMMENT, lambda found: found[1].ljust(len(found[0])), text)
        return Prepared(text)

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        left = node.field("left")
        if left is None:
            yield from by_name_field(node, kind)
        elif kind == "type":
            yield from (Named(name, kind) for name in left.find_all(kind="identifier")[:1])
        else:
            for target in left.named_children() if left.kind() in ("pattern_list", "tuple_pattern") else [left]:
                if target.kind() == "identifier":
                    yield Named(target, kind)
                elif attribute := _own_attribute(target):
                    yield Named(attribute, "attribute")

    def is_scope(self, found: Definition) -> bool:
        return found.kind not in VALUES  # in `a = b = 1`, one assignment is inside the other

    def is_stub(self, data: bytes, found: Definition, decorators: bytes) -> bool:
        return data[found.body : found.span[1]] == b"..." or bool(re.search(rb"@(?:\w+\.)?overload\b", decorators))

    def end_of(self, data: bytes, found: Definition) -> int:
        """The grammar counts the comments after a block as part of it."""
        start, end = found.span[0], super().end_of(data, found)
        while (line := data.rfind(b"\n", start, end)) >= 0:
            text = data[line:end].lstrip()
            if not text.startswith(b"#") or text.endswith((b'"""', b"'''")):
                break
            end = trimmed(data, start, line)
        return end


def _own_attribute(target: Node) -> Node | None:
    owner = target.field("object")
    return target.field("attribute") if owner and owner.text() in ("self", "cls") else None


def _bases(text: str) -> list[str]:
    header = flattened(re.sub(rf"{STRING}|#[^\n]*", "", text[:HEADER_CHARS]), "[]").lstrip()
    if not header.startswith("("):
        return []
    arguments = flattened(header[1:], "()").partition(")")[0].split(",")
    return [name for argument in arguments if "=" not in argument for name in names_in(argument)]


LANGUAGE = Language(
    name="python",
    extractor=parsed_by(Python()),
    guesses=(
        (BODY, r"(?:async +)?def +§|[ \t]*class +§|type +§"),
        (METHOD, r"[ \t]+(?:async +)?def +§"),
        (VARIABLE, r"(?:\w+ *[,=] *)*§ *(?:, *\w+ *)*(?:=(?!=)|:)"),
        (LOOSE, r"[ \t]+(?:\w+ *[,=] +)*§(?:, *\w+)*(?: +=(?!=)|: |=)(?![^\n]*,\r?\n)"),
        (MINOR, r"[^\n§#]*\b(?:self|cls)\.§(?:, *[\w.]+)*\)? *(?:=(?!=)|:[^\n]*\S)"),
    ),
    import_line=r"import\b|from\s+\S+\s+import\b",
    comment_line="#",
    trailing_comment=TRAILING_HASH,
    bindings=(
        r"^[ \t]*from +(?P<module>[\w.]+) +import +(?P<names>\([^)]*\)|(?:[^\n\\#]|\\\r?\n)*)",
        r"^[ \t]*import +(?P<module>(?:\w+\.)*)(?P<old>\w+) +as +(?P<new>\w+)",
    ),
    bases=_bases,
)
