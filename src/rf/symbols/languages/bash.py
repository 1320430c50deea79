"""Shell scripts."""

import re
from collections.abc import Iterator

from rf.symbols.grammar import Grammar, Named, Node, Prepared, by_name_field
from rf.symbols.language import BODY, LOOSE, MACRO, VARIABLE, Language
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import HEREDOC, TITLE, TRAILING_HASH, titled
from rf.symbols.slices import Layout
from rf.symbols.structure import Definition, Places

_BATS_TEST = rf"(?ms)^@test +{TITLE} *\{{(?:[^\n]*\}}[ \t\r]*$|.*?^\}})"


class Bash(Grammar):
    name = "bash"
    nodes = {"function": "function_definition", "variable": "variable_assignment"}
    layout = Layout(texts=rf"""\\.|(?<!\S)#[^\n]*|{HEREDOC}|"(?:[^"\\]++|\\.)*+"|'[^']*'""")
    calls = "command"
    definers = "alias "

    def prepare(self, text: str) -> Prepared:
        tests = [Definition(test.span(), "test", test.span("title")) for test in re.finditer(_BATS_TEST, text)]
        return Prepared(text, Places(tests, [], [], []))

    def read_call(self, node: Node) -> Iterator[Named]:
        if alias := re.match(r"alias +([\w.:-]+)=", node.text()):
            yield Named(node, "macro", part=alias.span(1))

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
    guesses=(
        (BODY, r"[ \t]*(?:function +§|§ *\(\))"),
        (VARIABLE, r"(?:(?:export|readonly|declare) +(?:-\w+ +)*)?§="),
        (LOOSE, r"[ \t]+(?:(?:export|readonly|declare) +(?:-\w+ +)*)?§="),
        (MACRO, r"[ \t]*alias +§="),
        titled("@test"),
    ),
    import_line=r"(?:source|\.) ",
    comment_line="#",
    trailing_comment=TRAILING_HASH,
)
