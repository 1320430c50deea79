"""Shell scripts."""

from collections.abc import Iterator

from rf.symbols.grammar import Grammar, Named, Node, by_name_field
from rf.symbols.language import BODY, LOOSE, VARIABLE, Language
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import HEREDOC, TRAILING_HASH
from rf.symbols.slices import Layout


class Bash(Grammar):
    name = "bash"
    nodes = {"function": "function_definition", "variable": "variable_assignment"}
    layout = Layout(texts=rf"""\\.|(?<!\S)#[^\n]*|{HEREDOC}|"(?:[^"\\]++|\\.)*+"|'[^']*'""")

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        parent = node.parent()
        if kind == "variable" and parent and parent.kind() in ("command", "c_style_for_statement"):
            return  # `LANG=C sort` sets nothing that lasts
        yield from (named for named in by_name_field(node, kind) if named.name.kind() != "subscript")

    def is_import_line(self, data: bytes, start: int, end: int) -> bool:
        return data[start:end].lstrip().startswith((b"source ", b". "))


LANGUAGE = Language(
    name="bash",
    extractor=parsed_by(Bash()),
    extensions="sh bash zsh ksh bats",
    guesses=(
        (BODY, r"[ \t]*(?:function +§|§ *\(\))"),
        (VARIABLE, r"(?:(?:export|readonly|declare) +(?:-\w+ +)*)?§="),
        (LOOSE, r"[ \t]+(?:(?:export|readonly|declare) +(?:-\w+ +)*)?§="),
    ),
    import_line=r"(?:source|\.) ",
    comment_line="#",
    trailing_comment=TRAILING_HASH,
)
