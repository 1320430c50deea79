"""Nix: the attributes of sets and of `let`."""

from collections.abc import Iterator

from rf.symbols.grammar import Grammar, Named, Node
from rf.symbols.language import BODY, LOOSE, Language
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import TRAILING_HASH
from rf.symbols.slices import Uncut


class Nix(Grammar):
    name = "nix"
    nodes = {"variable": "binding"}
    slicer = Uncut  # a file is one expression

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        path, value = node.field("attrpath"), node.field("expression")
        parts = path.named_children() if path else []
        if not parts or not value:
            return
        if value.kind() == "function_expression":
            body = value
            while body.kind() == "function_expression" and (inner := body.field("body")):
                body = inner
            yield Named(parts[-1], "function", tuple(parts[:-1]), body)
        else:
            yield Named(parts[-1], kind, tuple(parts[:-1]))


LANGUAGE = Language(
    name="nix",
    extractor=parsed_by(Nix()),
    guesses=(
        (BODY, r"[ \t]*(?:let +)?(?:[\w-]+\.)*§ *=\s*(?:\w+|\{[^;{}]*\})(?: *@ *\w+)?:\s"),
        (LOOSE, r"""[^\n§]*§["']? *=(?!=)"""),
    ),
    comment_line=r"#|/\*",
    trailing_comment=TRAILING_HASH,
)
