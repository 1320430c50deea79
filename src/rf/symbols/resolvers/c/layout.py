"""A C or C++ file in pieces that are parsed apart: its skeleton, each function's body, and each macro.

Without a preprocessor much doesn't parse. This way an error stays in its piece, and most bodies are never read.
"""

import re
from bisect import bisect_right
from functools import cached_property

from rf.symbols import c_text
from rf.symbols.resolvers.c.macros import without_macros
from rf.symbols.resolvers.tree import File, Node, table

NAMES = frozenset(
    ("identifier", "field_identifier", "type_identifier", "namespace_identifier", "primitive_type", "operator_name")
)
_TEXTS = re.compile(rf"(?=[/\"'R])(?:{c_text.TEXTS})", re.DOTALL)
_DIRECTIVE = re.compile(c_text.DIRECTIVE, re.DOTALL)
_KNOWN_ATTRIBUTE = re.compile(c_text.KNOWN_ATTRIBUTE)
_BODY = re.compile(r"\)(?:\s*+(?:const|noexcept|override|final)\b)*+\s*+(?:-> [^;{}=]*+)?\{")
_BETWEEN_DECLARATIONS = re.compile(r'(?:[;}]|extern "\.+" \{)\s*\n(?=[A-Za-z_])')
_TAG_ARGUMENT = re.compile(r", *((?:const )?(?:struct|union) )(?=\w+[,)])")
_LAST_TOKEN = re.compile(r"(?:\.\.\.|-->|->|::|\w+|\S)\Z")
_TOKEN_AFTER = re.compile(r"[\s\\]*(->|::|==|\S?)")


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _blank_text(found: re.Match[str]) -> str:
    return _blank(found) if found[0][0] == "/" else '"' + "." * (len(found[0]) - 2) + '"'


def without_texts(text: str) -> str:
    """With spaces for a comment, and dots for a literal's text."""
    return _TEXTS.sub(_blank_text, text)


def _with_one_opening_branch(text: str, directives: list[re.Match[str]]) -> str:
    """Where several branches of an #if each open a brace, or close one, only the first of them is kept."""
    starts: list[int] = []  # of each #if that is open
    branches: list[int] = []  # where the current branch of each starts
    for directive in directives:
        word, end = directive[1], directive.start()
        if word.startswith("if"):
            starts.append(directive.end())
            branches.append(directive.end())
        elif starts and word in ("elif", "else", "endif"):
            start = branches[-1]
            if _opened(text, starts[-1], start) and _opened(text, start, end):
                text = text[:start] + " " * (end - start) + text[end:]
            branches[-1] = directive.end()
            if word == "endif":
                del starts[-1], branches[-1]
    return text


def _opened(text: str, start: int, end: int) -> int:
    return text.count("{", start, end) - text.count("}", start, end)


class Layout:
    def __init__(self, file: File) -> None:
        self.file = file
        self.clean = without_texts(file.text)
        self.is_cpp = file.grammar == "cpp"
        self._declarations: dict[int, Node] = {}
        self._pieces: dict[int, Node] = {}  # bodies and directives

    @cached_property
    def directives(self) -> list[re.Match[str]]:
        """They count from one character before the file."""
        return list(_DIRECTIVE.finditer("\n" + self.clean))

    @cached_property
    def code(self) -> str:
        text = _DIRECTIVE.sub(lambda found: "\n".ljust(len(found[0])), "\n" + self.clean)
        text = _with_one_opening_branch(text, self.directives)
        return _KNOWN_ATTRIBUTE.sub(_blank, text[1:]) if "__" in text else text[1:]

    @cached_property
    def bodies(self) -> list[tuple[int, int]]:
        """The offsets of their braces."""
        found, end = [], 0
        while opener := _BODY.search(self.code, end):
            end = c_text.closing_brace(self.code, opener.end())
            if end < 0:
                break
            found.append((opener.end() - 1, end))
        return found

    @cached_property
    def skeleton(self) -> str:
        """The code without the bodies of functions."""
        parts, done = [], 0
        statement = ";" if self.is_cpp else ""  # or `f(a) {};` would be read as a variable with an initializer
        for start, end in self.bodies:
            size = end - start - 1
            parts += [self.code[done : start + 1], statement[:size].rjust(size)]
            done = end
        return "".join(parts) + self.code[done:]

    @cached_property
    def _starts(self) -> list[int]:
        """Of the declarations that are parsed apart. C++ is parsed whole, for its namespaces."""
        return [0] if self.is_cpp else [0, *(found.end() for found in _BETWEEN_DECLARATIONS.finditer(self.skeleton))]

    def skeleton_around(self, offset: int) -> Node:
        index = bisect_right(self._starts, offset)
        start, end = self._starts[index - 1], self._starts[index] if index < len(self._starts) else None
        if start not in self._declarations:
            self._declarations[start] = self.file.parse(without_macros(self.skeleton[start:end], self.is_cpp), start)
        return self._declarations[start]

    def node_at(self, offset: int) -> Node:
        if self.clean[offset] in " .":
            return self.file.parse("/**/" if self.clean[offset] == " " else '"."', offset - 1).at(offset)
        index = bisect_right(self.directives, offset, key=lambda each: each.start()) - 1
        if index >= 0 and offset < self.directives[index].end() - 1:
            return self._in_directive(self.directives[index], offset)
        node = self.body_around(offset) or self.skeleton_around(offset)
        return self._name_in(node, offset)

    def _name_in(self, piece: Node, offset: int) -> Node:
        """A word that was blanked, or that the parser dropped, gets a piece of its own."""
        node = piece.at(offset)
        if node.kind in NAMES or node.kind == "statement_identifier":
            return node
        if node.parent and node.parent_kind == "operator_name":
            return node.parent
        word = re.compile(r"\w*").match(self.clean, offset)
        return self.file.parse(f"{word[0] if word else ''};", offset, node).at(offset)

    def body_around(self, offset: int) -> Node | None:
        index = bisect_right(self.bodies, offset, key=lambda each: each[0]) - 1
        if index < 0 or offset > self.bodies[index][1]:
            return None
        start, end = self.bodies[index]
        if start not in self._pieces:
            text = _TAG_ARGUMENT.sub(c_text.blank_group, self.code[start : end + 1])
            self._pieces[start] = self.file.parse(text, start, self.skeleton_around(start).at(start))
        return self._pieces[start]

    def _in_directive(self, directive: re.Match[str], offset: int) -> Node:
        if directive[1] in ("include", "include_next", "import", "error", "warning"):
            return self.file.parse('"."', offset - 1).at(offset)
        start = directive.start()
        if start not in self._pieces:
            text = directive[0][1:] if directive[1] == "define" else ""
            self._pieces[start] = self.file.parse(re.sub(r"[\\\r\n]", " ", text) + "\n", start)
        node = self._pieces[start].at(offset)
        return self._name_in(macro_body(node) if node.kind == "preproc_arg" else self._pieces[start], offset)

    def macros(self, word: str) -> list[Node]:
        """The names in its definitions."""
        defining = [each for each in self.directives if each[2] == word and each[1] == "define"]
        return [self._in_directive(each, each.start(2) - 1) for each in defining]


@table
def layout_of(file: File) -> Layout:
    return Layout(file)


@table
def macro_body(text: Node) -> Node:
    code = layout_of(text.file).clean[text.start : text.end]
    code = _TAG_ARGUMENT.sub(c_text.blank_group, code.replace("##", "__").replace("#", " ").replace("\\", " "))
    return text.file.parse("{" + code + ";}", text.start - 1, text)


def token_before(name: Node) -> str:
    """It tells a member, a tag and a plain name apart even where the tree is damaged."""
    start = name.start
    before = layout_of(name.file).clean[max(0, start - 400) : start].rstrip(" \t\r\n\\")
    if before.endswith(("::template", ".template", "->template")):
        before = before.removesuffix("template")
    found = _LAST_TOKEN.search(before[-12:])
    return found[0] if found else ""


def is_tag_name(name: Node) -> bool:
    return token_before(name) in ("struct", "union", "enum", "class")


def token_after(name: Node) -> str:
    found = _TOKEN_AFTER.match(layout_of(name.file).clean, name.end)
    return found[1] if found else ""
