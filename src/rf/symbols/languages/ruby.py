"""Ruby."""

import re
from collections.abc import Iterator

from rf.symbols.grammar import (
    Grammar,
    Named,
    Node,
)
from rf.symbols.language import BODY, LOOSE, METHOD, VARIABLE, Language
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import (
    HEREDOC,
    MODIFIERS,
    STRING,
    TRAILING_HASH,
)
from rf.symbols.slices import Layout

_IMPORT = r"(?:require|require_relative|load|autoload)[ (]"


class Ruby(Grammar):
    name = "ruby"
    nodes = {"function": "method singleton_method", "class": "class", "module": "module", "variable": "assignment"}
    anonymous = "block do_block"
    layout = Layout(
        texts=rf"#[^\n]*|\n=begin.*?(?:\n=end|\Z)|{HEREDOC}|{STRING}",
        container=r"(?:class|module) [^\n;]*\n",
    )
    modules_are_types = True
    empty_functions_have_bodies = False

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        if left := node.field("left"):
            if left.kind() == "constant":
                yield Named(left, "constant")
        elif name := node.field("name"):
            scope = name.field("scope")
            yield Named(name.field("name") or name, kind, (scope,)) if scope else Named(name, kind)

    def is_import_line(self, data: bytes, start: int, end: int) -> bool:
        return re.match(_IMPORT.encode(), data[start:end].lstrip()) is not None


LANGUAGE = Language(
    name="ruby",
    extractor=parsed_by(Ruby()),
    extensions="rb rake gemspec ru",
    guesses=(
        (BODY, r"[ \t]*(?:class|module) +[\w:]*§"),
        (METHOD, MODIFIERS + r"def +(?:\w+\.)?§"),
        (VARIABLE, r"§ *=[^=~>]"),
        (LOOSE, r"[ \t]+§ *=[^=~>]"),
    ),
    import_line=_IMPORT,
    comment_line="#",
    trailing_comment=TRAILING_HASH,
)
