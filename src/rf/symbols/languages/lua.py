"""Lua."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from rf.symbols.grammar import Grammar, Named, Node, child
from rf.symbols.language import BODY, LOOSE, METHOD, VARIABLE, Language
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import STRING, TITLE, titled
from rf.symbols.slices import Layout

_TEST_WORDS = "describe|context|it|test"
_IMPORT = r"(?:local +\w+ *= *)?require\b"
_LONG_BRACKETS = r"\[(?P<level>=*)\[.*?\](?P=level)\]"


class Lua(Grammar):
    name = "lua"
    nodes = {"function": "function_declaration", "variable": "assignment_statement field"}
    anonymous = "function_definition do_statement for_statement while_statement repeat_statement"
    calls = "function_call"
    test_words = _TEST_WORDS
    test_title = rf"\s*\(\s*{TITLE}\s*,"
    layout = Layout(texts=rf"(?:--)?{_LONG_BRACKETS}|--[^\n]*|{STRING}", remark="--")
    empty_functions_have_bodies = False

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        if kind == "function":
            yield from _defined(node.field("name"), node)
        elif node.kind() == "field":
            value = node.field("value")
            if value and value.kind() == "function_definition":
                yield from _defined(node.field("name"), value)
        else:
            targets, values = child(node, "variable_list"), child(node, "expression_list")
            if targets and values:
                for target, value in zip_longest(targets.field_children("name"), values.field_children("value")):
                    yield from _defined(target, value)

    def is_import_line(self, data: bytes, start: int, end: int) -> bool:
        return re.match(_IMPORT.encode(), data[start:end].lstrip()) is not None


def _defined(target: Node | None, value: Node | None) -> Iterator[Named]:
    """`name`, `Table.name` or `Table:name`."""
    if target is None or (value and value.kind() == "function_call" and value.text().startswith("require")):
        return
    table = target.field("table")
    name = target.field("method") or target.field("field") if table else target
    if name is None or name.kind() != "identifier" or target.kind() == "bracket_index_expression":
        return
    owners = (table,) if table else ()
    if value and value.kind() in ("function_declaration", "function_definition"):
        yield Named(name, "function", owners, value.field("body"))
    else:
        yield Named(name, "variable", owners)


LANGUAGE = Language(
    name="lua",
    extractor=parsed_by(Lua()),
    guesses=(
        (BODY, r"[ \t]*(?:local +)?function +§ *\("),
        (METHOD, r"[ \t]*function +[\w.]+[.:]§ *\(|[^\n§]*§ *= *function\b"),
        (0, r"local +§ *= *require\b"),
        (VARIABLE, r"(?:local +)?(?:[\w.]+, *)*(?:\w+\.)*§(?: *<\w+>)?(?:, *[\w.]+)* *=(?!=)"),
        (LOOSE, r"[ \t]+(?:local +)?(?:[\w.]+, *)*(?:\w+\.)*§(?:, *[\w.]+)* *=(?!=)"),
        titled(_TEST_WORDS),
    ),
    import_line=_IMPORT,
    comment_line="--",
    trailing_comment=r"\s--",
)
