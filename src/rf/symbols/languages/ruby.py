"""Ruby."""

import re
from collections.abc import Iterator

from rf.symbols.bases import names_in
from rf.symbols.grammar import Grammar, Named, Node, children
from rf.symbols.language import BODY, LIKELY, LOOSE, METHOD, MINOR, VARIABLE, Language, ends_with_name
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import HEREDOC, MODIFIERS, STRING, TITLE, TRAILING_HASH, titled
from rf.symbols.slices import Layout
from rf.symbols.symbol import Symbol

_ACCESSORS = r"(?:[cm]?attr_(?:accessor|reader|writer)|class_attribute)\b"
_TEST_WORDS = r"(?:RSpec\.)?[fx]?(?:describe|context|it|specify|feature|scenario|test|should|shared_examples(?:_for)?)"
_IMPORT = r"(?:require|require_relative|load|autoload)[ (]"


class Ruby(Grammar):
    name = "ruby"
    nodes = {
        "function": "method singleton_method alias",
        "class": "class",
        "module": "module",
        "variable": "assignment operator_assignment",
    }
    anonymous = "block do_block"
    calls = "call"
    definers = rf"{_ACCESSORS}|(?:alias_method|define_method)\b"
    test_words = _TEST_WORDS
    test_title = rf"[ (]\s*(?:{TITLE}|(?P<subject>:*[A-Za-z][\w:]*))(?:[^\n]*,\s*)*?[^\n]*(?:\bdo\b|\{{)"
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
            elif left.kind() == "instance_variable":
                yield _without_sigil(left, "attribute")
        elif node.kind() == "alias":
            yield from (_without_sigil(name, kind) for name in node.field_children("name"))
        elif name := node.field("name"):
            scope = name.field("scope")
            yield Named(name.field("name") or name, kind, (scope,)) if scope else Named(name, kind)

    def read_call(self, node: Node) -> Iterator[Named]:
        names = children(node.field("arguments"), "simple_symbol", "string")
        names = [name for name in names if "#" not in name.text()]
        if re.match(_ACCESSORS, node.text()):
            yield from (_without_sigil(name, "field") for name in names)
        else:
            yield from (_without_sigil(name, "wrapped") for name in names[:1])

    def is_import_line(self, data: bytes, start: int, end: int) -> bool:
        return re.match(_IMPORT.encode(), data[start:end].lstrip()) is not None


def _without_sigil(name: Node, kind: str) -> Named:
    text = name.text()
    return Named(name, kind, part=(1, len(text)) if text.startswith((":", "@")) else None)


def _bases(text: str) -> list[str]:
    """The module that is mixed in last wins, and any wins over the superclass."""
    header, _, body = text.partition("\n")
    indent = re.search(r"(?m)^[ \t]*(?=[^\s#])", body)
    mixed_in = re.findall(rf"(?m)^{indent[0]}(?:include|prepend|extend)[ (]+([A-Z:][\w:, ]*)", body) if indent else []
    superclass = re.match(r"\s*<\s*([\w:]+)", header)
    return names_in(",".join(reversed(mixed_in))) + (names_in(superclass[1]) if superclass else [])


def _answers_to(symbol: Symbol, name: str) -> bool:
    is_writer = symbol.kind == "field" and re.search(r"attr_(?:accessor|writer)", symbol.signature)
    return ends_with_name(symbol, name.removesuffix("=") if is_writer else name)


LANGUAGE = Language(
    name="ruby",
    extractor=parsed_by(Ruby()),
    guesses=(
        (BODY, r"[ \t]*(?:class|module) +[\w:]*§"),
        (METHOD, MODIFIERS + r"def +(?:\w+\.)?§"),
        (VARIABLE, r"§ *=[^=~>]"),
        (LOOSE, r"[ \t]+§ *=[^=~>]"),
        (LIKELY, r"[ \t]*(?:alias +:?|(?:alias_method|define_method)[ (]+[:'\"])§"),
        (MINOR, rf"[ \t]*(?:\w+ )?{_ACCESSORS}[^\n§]*§|[ \t]+(?::\w+, *)*:§|[^\n§#]*@§ *(?:\|\|)?=[^=~>]"),
        (MINOR, rf"[ \t]*{_TEST_WORDS}[ (][\w:]*§"),
        titled(_TEST_WORDS),
    ),
    import_line=_IMPORT,
    comment_line="#",
    trailing_comment=TRAILING_HASH,
    alias=r"(?:alias(?:_method)?[ (]+:?[\w?!=]+,? +:?|\w+ *= *(?=[A-Z]))(?P<old>[\w:?!=]+)\)?",
    bases=_bases,
    types_are_open=True,
    answers_to=_answers_to,
)
