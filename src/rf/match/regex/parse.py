"""Reads ripgrep's regex dialect into a tree."""

from functools import lru_cache
from typing import NamedTuple, NoReturn

from rf.match.regex.tree import (
    CR,
    LF,
    CharSet,
    Choice,
    Combined,
    Group,
    Look,
    Named,
    Node,
    OneOf,
    PatternError,
    Range,
    Repeat,
    Sequence,
    Text,
    negated,
)

MAX_NESTING = 100
CONTROLS = {"a": 7, "f": 12, "t": 9, "n": 10, "r": 13, "v": 11}
HEX_DIGITS = {"x": 2, "u": 4, "U": 8}
LOOKS = {"A": r"\A", "z": r"\z", "b": r"\b", "B": r"\B", "<": r"\b{start}", ">": r"\b{end}"}
# Each pair of characters is a range.
POSIX = {
    "alnum": "09AZaz",
    "alpha": "AZaz",
    "ascii": "\0\x7f",
    "blank": "\t\t  ",
    "cntrl": "\0\x1f\x7f\x7f",
    "digit": "09",
    "graph": "!~",
    "lower": "az",
    "print": " ~",
    "punct": "!/:@[`{~",
    "space": "\t\r  ",
    "upper": "AZ",
    "word": "09AZ__az",
    "xdigit": "09AFaf",
}
ASCII_PERL = {"d": "digit", "s": "space", "w": "word"}


class Literal(NamedTuple):
    """A literal character outside any class, and where the pattern spells it."""

    char: str
    start: int
    end: int
    repeated: bool = False


class Parsed(NamedTuple):
    tree: Node
    literals: list[Literal]
    characters: str  # every literal character, those in classes too
    groups: list[str]  # the name of each capturing group, or ""


@lru_cache(maxsize=32)  # one call needs the same tree for its forms, its prefilter and its repairs
def parse(pattern: str, flags: str, *, within_line: bool, keep_groups: bool = False) -> Parsed:
    """Parses `pattern` under inline `flags`. With `within_line`, no part of the tree matches a line end."""
    parser = _Parser(pattern, flags, within_line, keep_groups)
    tree = parser.choice()
    if parser.at < len(pattern):
        parser.fail("unopened group")
    return Parsed(tree, parser.literals, "".join(parser.characters), parser.groups)


def escape(text: str) -> str:
    return "".join("\\" + char if char in r"\.+*?()|[]{}^$" else char for char in text)


def _posix(name: str) -> Combined:
    pairs = POSIX[name]
    return Combined("|", tuple(Range(ord(pairs[i]), ord(pairs[i + 1])) for i in range(0, len(pairs), 2)))


class _Parser:
    def __init__(self, pattern: str, flags: str, within_line: bool, keep_groups: bool) -> None:
        self.keep_groups = keep_groups
        self.groups: list[str] = []
        self.pattern = pattern
        self.at = 0
        self.depth = 0
        self.flags = frozenset(flags)
        self.line_ends = ((LF, CR) if "R" in flags else (LF,)) if within_line else ()
        self.literals: list[Literal] = []
        self.characters: list[str] = []

    def fail(self, cause: str) -> NoReturn:
        raise PatternError(f"{cause} at character {min(self.at + 1, len(self.pattern))}")

    def peek(self) -> str:
        """The next character, past the blanks and comments that the `x` flag allows."""
        while "x" in self.flags and self.at < len(self.pattern):
            if self.pattern[self.at] == "#":
                self.at = self.pattern.find("\n", self.at) + 1 or len(self.pattern)
            elif self.pattern[self.at].isspace():
                self.at += 1
            else:
                break
        return self.pattern[self.at : self.at + 1]

    def take(self, text: str) -> bool:
        self.peek()
        found = self.pattern.startswith(text, self.at)
        if found:
            self.at += len(text)
        return found

    def until(self, close: str, cause: str) -> str:
        end = self.pattern.find(close, self.at)
        if end < 0:
            self.fail(cause)
        text, self.at = self.pattern[self.at : end], end + 1
        return text

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            self.fail(f"more than {MAX_NESTING} levels of nesting")

    def choice(self) -> Node:
        branches = [self.sequence()]
        while self.take("|"):
            branches.append(self.sequence())
        return branches[0] if len(branches) == 1 else Choice(tuple(branches))

    def sequence(self) -> Node:
        nodes: list[Node] = []
        while self.peek() not in ("", "|", ")"):
            node = self.atom()
            if node is None:
                continue
            if self.peek() in ("*", "+", "?", "{"):
                node = self.repeats(node)
            last = nodes[-1] if nodes else None
            if isinstance(node, Text) and isinstance(last, Text) and last[1:] == node[1:]:
                nodes[-1] = Text(last.text + node.text, last.fold, last.unicode)
            else:
                nodes.append(node)
        return nodes[0] if len(nodes) == 1 else Sequence(tuple(nodes))

    def repeats(self, node: Node) -> Node:
        if self.literals and self.literals[-1].end == self.at:
            self.literals[-1] = self.literals[-1]._replace(repeated=True)
        depth = self.depth
        while (char := self.peek()) in ("*", "+", "?", "{"):
            self.descend()
            self.at += 1
            least, most = self.counts() if char == "{" else {"*": (0, None), "+": (1, None), "?": (0, 1)}[char]
            node = Repeat(node, least, most, self.take("?") == ("U" in self.flags))
        self.depth = depth
        return node

    def counts(self) -> tuple[int, int | None]:
        least, comma, most = (part.strip() for part in self.until("}", "unclosed repetition count").partition(","))
        if not all(part.isascii() and part.isdigit() and len(part) < 10 for part in (least, most or "0")):
            self.fail("a repetition count must be a number")
        if most and int(most) < int(least):
            self.fail("a repetition count runs backwards")
        return int(least), int(most) if most else None if comma else int(least)

    def atom(self) -> Node | None:
        start, char = self.at, self.pattern[self.at]
        if char in "*+?{":
            self.fail(f"nothing for '{char}' to repeat")
        self.at += 1
        if char == "(":
            return self.group()
        if char == "[":
            return self.one_of(self.bracket())
        if char == ".":
            everything = Range(0, 0x10FFFF if "u" in self.flags else 0xFF)
            ends = (LF, CR) if "R" in self.flags else (LF,)
            return self.one_of(everything if "s" in self.flags else negated(*ends))
        if char in "^$":
            return self.look(char if "m" in self.flags else {"^": r"\A", "$": r"\z"}[char])
        item = self.escape() if char == "\\" else ord(char)
        if isinstance(item, Look):
            return item
        if not isinstance(item, int):
            return self.one_of(item)
        if Range(item, item) in self.line_ends:
            self.fail("a line break can't match without -U")
        self.literals.append(Literal(chr(item), start, self.at))
        self.characters.append(chr(item))
        return Text(chr(item), "i" in self.flags, "u" in self.flags)

    def look(self, kind: str) -> Look:
        if self.line_ends and kind == r"\A":  # rg matches each line on its own
            return Look("^")
        if self.line_ends and kind == r"\z":
            kind = "$"
        return Look(kind, "u" in self.flags, "R" in self.flags and kind in "^$")

    def one_of(self, members: CharSet) -> OneOf:
        if self.line_ends and members not in (Named("w"), Named("d")):
            if members == Combined("|", (LF,)):
                self.fail("a line break can't match without -U")
            members = Combined("--", (members, Combined("|", self.line_ends)))
        return OneOf(members, "i" in self.flags and not isinstance(members, Named), "u" in self.flags)

    def group(self) -> Node | None:
        outer, name, captures = self.flags, "", True
        if self.take("?"):
            if self.pattern.startswith(("=", "!", "<=", "<!"), self.at):
                self.fail("look-around is not supported")
            if self.take("P<") or self.take("<"):
                name = self.until(">", "unclosed group name")
                if not name.replace(".", "_").replace("[", "_").replace("]", "_").isidentifier():
                    self.fail("invalid group name")
            elif self.inline_flags() == ")":
                return None
            else:
                captures = False
        if captures:
            self.groups.append(name)
        self.descend()
        node = self.choice()
        if not self.take(")"):
            self.fail("unclosed group")
        self.flags = outer
        self.depth -= 1
        return Group((node,)) if captures and self.keep_groups else node

    def inline_flags(self) -> str:
        seen = ""
        while (char := self.pattern[self.at : self.at + 1]) not in (":", ")"):
            if not char or char not in "imsUuxR-" or char in seen:
                self.fail("unknown or repeated flag")
            seen += char
            self.at += 1
        if seen.endswith("-") or (not seen and char == ")"):
            self.fail("a flag is missing")
        self.at += 1
        on, _, off = seen.partition("-")
        self.flags = self.flags.union(on).difference(off)
        return char

    def escape(self) -> int | CharSet | Look:
        char = self.pattern[self.at : self.at + 1]
        if not char:
            self.fail("a backslash ends the pattern")
        self.at += 1
        if char in CONTROLS:
            return CONTROLS[char]
        if char in HEX_DIGITS:
            return self.code_point(char)
        if char in "dDsSwWpP":
            members = self.named(char.lower())
            return negated(members) if char.isupper() else members
        if char == "b":
            for name in ("{start}", "{end}", "{start-half}", "{end-half}"):
                if self.take(name):
                    return self.look(r"\b" + name)
        if char in LOOKS:
            return self.look(LOOKS[char])
        if char.isdigit():
            self.fail("backreferences are not supported")
        if char.isalpha() or not char.isascii():
            self.fail(f"unknown escape '\\{char}'")
        return ord(char)

    def named(self, kind: str) -> CharSet:
        if kind != "p":
            return Named(kind) if "u" in self.flags else _posix(ASCII_PERL[kind])
        if self.take("{"):
            name = self.until("}", "unclosed Unicode class")
        else:
            name, self.at = self.peek(), self.at + 1
        if not name or "u" not in self.flags:
            self.fail("a Unicode class needs a name, and the u flag")
        # In a set of its own, so that it keeps its case folding: (?i)\p{Lu} matches 'a'.
        return Combined("|", (Named("p", name),))

    def code_point(self, kind: str) -> int | Range:
        braced = self.take("{")
        if braced:
            digits = self.until("}", "unclosed hex escape")
        else:
            digits = self.pattern[self.at : self.at + HEX_DIGITS[kind]].ljust(HEX_DIGITS[kind], "?")
            self.at += len(digits)
        value = int(digits, 16) if digits and not digits.strip("0123456789abcdefABCDEF") else -1
        if not 0 <= value <= 0x10FFFF or 0xD800 <= value <= 0xDFFF:
            self.fail("invalid hex escape")
        is_byte = value > 0x7F and kind == "x" and not braced and "u" not in self.flags
        return Range(value, value) if is_byte else value

    def bracket(self) -> CharSet:
        depth = self.depth
        self.descend()
        negate = self.take("^")
        members: list[CharSet] = []
        while self.take("-"):
            members.append(Range(45, 45))
        if not members and self.take("]"):
            members.append(Range(93, 93))
        result = self.union(members)
        while not self.take("]"):
            self.descend()
            operator, self.at = self.pattern[self.at : self.at + 2], self.at + 2
            result = Combined(operator, (result, self.union([])))
        self.depth = depth
        return negated(result) if negate else result

    def union(self, members: list[CharSet]) -> Combined:
        while self.peek() != "]" and not self.pattern.startswith(("&&", "--", "~~"), self.at):
            members.append(self.nested() if self.take("[") else self.range())
        return Combined("|", tuple(members))

    def nested(self) -> CharSet:
        for name in POSIX:
            if self.take(f":{name}:]"):
                return _posix(name)
            if self.take(f":^{name}:]"):
                return negated(_posix(name))
        return self.bracket()

    def range(self) -> CharSet:
        low = self.member()
        if self.peek() != "-" or self.pattern.startswith(("-]", "--"), self.at):
            return low
        self.at += 1
        high = self.member()
        if not isinstance(low, Range) or not isinstance(high, Range) or high.low < low.low:
            self.fail("invalid range in a character class")
        return Range(low.low, high.low)

    def member(self) -> CharSet:
        char = self.peek()
        if not char:
            self.fail("unclosed character class")
        self.at += 1
        item = self.escape() if char == "\\" else ord(char)
        if isinstance(item, Look):
            self.fail("an assertion can't stand in a character class")
        if not isinstance(item, int):
            return item
        if item > 0x7F and "u" not in self.flags:
            self.fail("a class of bytes can't hold a non-ASCII character")
        self.characters.append(chr(item))
        return Range(item, item)
