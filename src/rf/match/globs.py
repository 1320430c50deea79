"""Globs as ripgrep reads them, and many of them matched at once.

pathspec translates the wildcards. It has no braces, and writes classes that only Python's `re` takes, so those are
read here.
"""

import os
import re
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from rf.match.regex import Engine
from rf.match.regex.tree import PatternError

GLOBS_PER_SET = 400  # keeps each set's automaton small enough to stay in its cache
MAX_SPELLINGS = 256
MAX_NESTING = 32
STAND_IN = 0xF0000  # private-use characters hold the place of the parts that are already a regex
LAST_SEGMENT = "/\0"  # no path has it


class GlobError(Exception):
    """The glob is malformed. The message says how."""


class Glob(NamedTuple):
    """One line in the syntax of an ignore file."""

    regex: str
    negated: bool
    folders_only: bool
    anchored: bool  # matched against the path, and not the name alone


def read_glob(line: str, *, fold: bool = False, lenient: bool = False) -> Glob | None:
    """None for a comment or a blank. `lenient` takes an unclosed `[` for itself, as ignore files do."""
    text = line if line.endswith("\\ ") else line.rstrip()
    if not text or text.startswith("#"):
        return None
    negated = text.startswith("!")
    text = text.removeprefix("!")
    anchored = text.startswith("/")
    text = text.removeprefix("/")
    folders_only = text.endswith("/")
    if folders_only:
        text = text[:-1].removesuffix("\\")
    anchored = anchored or "/" in text
    if not text and not anchored:  # to rg, a lone `!` covers everything
        text = "*"
    # A character stands for a byte, since rg's `?` is one byte.
    regex = translate(os.fsencode(text).decode("latin-1"), lenient=lenient)
    regex = re.sub(r"[^\0-\x7f]", lambda found: f"\\x{ord(found[0]):02x}", regex)
    return Glob(f"(?i:{regex})" if fold else regex, negated, folders_only, anchored)


def translate(glob: str, *, lenient: bool = False) -> str:
    """The regex, without anchors, for the paths that `glob` matches."""
    reader = _Reader(glob, lenient)
    spellings = reader.spellings() if re.search(r"[\\\[{}]", glob) else [glob]
    regex = "|".join(map(_with_wildcards, spellings))
    # Python escapes a blank with a backslash, and a NUL not at all. The engines take neither.
    regex = re.sub(r"\\?([\0- \x7f])", lambda found: f"\\x{ord(found[1]):02x}", regex)
    return regex.translate(reader.stand_ins)


def _with_wildcards(glob: str) -> str:
    """To git, a rule also matches all that lies below its match. To rg it matches the entry alone.

    So pathspec gets the rule with one more segment, and its regex is cut where that begins.
    """
    if glob.rpartition("/")[2] == "**":  # all that is inside, at any depth
        glob += "/*"
    regex, _ = GitIgnoreSpecPattern.pattern_to_regex("/" + glob + LAST_SEGMENT)
    assert regex is not None  # it is None for a comment, a blank or a bad class, and the glob has none left
    return str(regex).removeprefix("^").rpartition(LAST_SEGMENT)[0]


class _Reader:
    """Takes out of a glob all but its wildcards: braces, classes and escapes."""

    def __init__(self, glob: str, lenient: bool) -> None:
        self.glob = glob
        self.lenient = lenient
        self.at = 0
        self.stand_ins: dict[int, str] = {}

    def stand_in(self, regex: str) -> str:
        point = STAND_IN + len(self.stand_ins)
        if point > 0x10FFFF:
            raise GlobError("it is too long")
        self.stand_ins[point] = regex
        return chr(point)

    def spellings(self, depth: int = 0) -> list[str]:
        if depth > MAX_NESTING:
            raise GlobError("its braces nest too deeply")
        result = [""]
        while self.at < len(self.glob) and not (depth and self.glob[self.at] in ",}"):
            char = self.glob[self.at]
            self.at += 1
            options = self.braces(depth) if char == "{" else [self.single(char)]
            if len(result) * len(options) > MAX_SPELLINGS:
                raise GlobError("it has too many alternatives")
            result = [start + end for start, end in product(result, options)]
        return result

    def braces(self, depth: int) -> list[str]:
        options: list[str] = []
        while self.glob[self.at - 1] != "}" or not options:
            options += self.spellings(depth + 1)
            if self.at >= len(self.glob):
                raise GlobError("a '{' is never closed")
            self.at += 1
        options = [option for option in options if option] or [""]  # rg drops an empty alternative
        if any("**" in option for option in options):
            return options  # a '**' must be seen as a whole name
        return [self.stand_in("(?:") + self.stand_in("|").join(options) + self.stand_in(")")]

    def single(self, char: str) -> str:
        if char == "}":
            raise GlobError("a '}' is never opened")
        if char == "[":
            return self.stand_in(self.bracket())
        if char != "\\":
            return char
        if self.at == len(self.glob):
            raise GlobError("it ends in a backslash")
        self.at += 1
        return self.stand_in(_literal(self.glob[self.at - 1]))

    def bracket(self) -> str:
        negated = self.glob.startswith(("!", "^"), self.at)
        start = self.at + negated
        end = self.glob.find("]", start + 1)
        if end < 0:
            if self.lenient:
                return r"\["
            raise GlobError("a '[' is never closed")
        self.at = end + 1
        ranges: list[tuple[str, str]] = []
        for dash, char in re.findall(r"(?s)((?<=.)-)?(.)", self.glob[start:end]):
            low = ranges.pop()[0] if dash else char
            if char < low:
                raise GlobError(f"the range {low}-{char} runs backwards")
            ranges.append((low, char))
        body = "".join(_literal(low) + (f"-{_literal(high)}" if high != low else "") for low, high in ranges)
        return f"[^{body}]" if negated else f"[{body}]"


def _literal(char: str) -> str:
    return char if char.isalnum() or not char.isascii() else f"\\x{ord(char):02x}"


class _CompiledSet(NamedTuple):
    anchored: bool
    indexes: list[int]  # of its globs, ascending
    last_match: Callable[[bytes], int]  # a place in `indexes`, or -1


class GlobSet:
    """Finds the last of some globs that matches an entry."""

    def __init__(self, globs: list[Glob], engine: Engine) -> None:
        self.engine = engine
        self.globs = globs
        self.sets: dict[bool, list[_CompiledSet]] = {}  # for folders and for files

    def last_match(self, path: str, name: str, is_folder: bool) -> int:
        """The glob's index, or -1."""
        sets = self.sets.get(is_folder)
        if sets is None:
            sets = self.sets[is_folder] = self._compile(is_folder)
        best = -1
        for anchored, indexes, last_match in sets:
            if indexes[-1] > best:
                found = last_match(os.fsencode(path if anchored else name))
                if found >= 0:
                    best = max(best, indexes[found])
        return best

    def _compile(self, is_folder: bool) -> list[_CompiledSet]:
        usable = [index for index, glob in enumerate(self.globs) if is_folder or not glob.folders_only]
        sets = []
        for anchored in (True, False):
            indexes = [index for index in usable if self.globs[index].anchored == anchored]
            # The last globs come first, since a match among them spares the others.
            for start in reversed(range(0, len(indexes), GLOBS_PER_SET)):
                sets += self._sets_of(anchored, indexes[start : start + GLOBS_PER_SET])
        return sets

    def _sets_of(self, anchored: bool, indexes: list[int]) -> list[_CompiledSet]:
        """A set that is too big is halved, until the one glob at fault is dropped alone."""
        try:
            last_match = self.engine.compile_set([self.globs[index].regex for index in indexes])
        except PatternError:
            half = len(indexes) // 2
            if not half:
                return []
            return self._sets_of(anchored, indexes[half:]) + self._sets_of(anchored, indexes[:half])
        return [_CompiledSet(anchored, indexes, last_match)]
