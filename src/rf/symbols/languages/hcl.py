"""HCL, as in Terraform. A block is named by its type and its labels."""

from collections.abc import Iterator

from rf.symbols.grammar import Grammar, Named, Node, child, children
from rf.symbols.language import BODY, LOOSE, NEVER, Language, ends_with_name
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import HEREDOC, SLASH_COMMENT, STRING, TRAILING_HASH
from rf.symbols.slices import Layout
from rf.symbols.symbol import Symbol

_AS_REFERRED_TO = {"var": "variable", "local": "locals"}


class Hcl(Grammar):
    name = "hcl"
    nodes = {"target": "block", "variable": "attribute"}
    layout = Layout(texts=rf"#[^\n]*|{SLASH_COMMENT}|{HEREDOC}|{STRING}")

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        words = children(node, "identifier", "string_lit")
        owner = next((each for each in node.ancestors() if each.kind() == "block"), None)
        if not words:
            return
        if kind == "target" and (owner is None or len(words) > 1):
            yield Named(words[-1], kind, tuple(words[:-1]), body=child(node, "block_start"))
        elif kind == "variable" and (owner is None or owner.text().startswith("locals")):
            yield Named(words[0], kind, body=child(node, "expression"))


def _answers_to(symbol: Symbol, name: str) -> bool:
    first, dot, rest = name.partition(".")
    return ends_with_name(symbol, name) or symbol.name == _AS_REFERRED_TO.get(first, first) + dot + rest


LANGUAGE = Language(
    name="hcl",
    extractor=parsed_by(Hcl()),
    guesses=(
        (BODY, r'[ \t]*(?:[\w"-]+ +)+"?§"? *\{|§ *\{'),
        (LOOSE, r"[ \t]*§ *=(?!=)"),
    ),
    import_line=NEVER,
    comment_line=r"#|//|/\*",
    trailing_comment=TRAILING_HASH,
    answers_to=_answers_to,
)
