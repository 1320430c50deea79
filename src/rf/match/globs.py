"""Globs as ripgrep reads them, which is not quite as git or any library does, and many of them matched at once."""

import os
import re
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from rf.match.regex import Engine
from rf.match.regex.tree import PatternError

GLOBS_PER_SET = 400  # keeps each set's automaton small enough to stay in its cache
MAX_SPELLINGS = 256
MAX_NESTING = 32
STAND_IN = 0xF0000  # private-use characters hold the place of the parts that are already a regex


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
    regex = translate(os.fsencode(text if text or anchored else "*").decode("latin-1"), lenient=lenient)
    regex = re.sub(r"[^\0-\x7f]", lambda found: f"\\x{ord(found[0]):02x}", regex)
    return Glob(f"(?i:{regex})" if fold else regex, negated, folders_only, anchored)


def translate(glob: str, *, lenient: bool = False) -> str:
    """The regex, without anchors, for the paths that `glob` matches."""
    reader = _Reader(glob, lenient)
    regexes = map(_with_wildcards, reader.spellings() if re.search(r"[\\\[{}]", glob) else [glob])
    plain = re.sub(r"\\?([\0- \x7f])", lambda found: f"\\x{ord(found[1]):02x}", "|".join(regexes))
    return plain.translate(reader.stand_ins)


def _with_wildcards(glob: str) -> str:
    *folders, name = glob.split("/")
    if name == "**":  # all that is inside, at any depth
        folders, name = [*folders, name], "*"
    return "".join("(?:.+/)?" if each == "**" else _one_name(each) + "/" for each in folders) + _one_name(name)


def _one_name(glob: str) -> str:
    if glob == "*":
        return "[^/]+"
    pieces = re.split(r"\*+", glob)
    return "[^/]*".join("[^/]".join(map(re.escape, piece.split("?"))) for piece in pieces)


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


class GlobSet:
    """Finds the last of some globs that matches an entry."""

    def __init__(self, globs: list[Glob], engine: Engine) -> None:
        self.engine = engine
        self.globs = globs
        self.sets: dict[bool, list[tuple[bool, list[int], Callable[[bytes], int]]]] = {}

    def last_match(self, path: str, name: str, is_folder: bool) -> int:
        """The glob's index, or -1."""
        sets = self.sets.get(is_folder)
        if sets is None:
            sets = self.sets[is_folder] = self._compile(is_folder)
        best = -1
        for anchored, indexes, last in sets:
            if indexes[-1] > best and (found := last(os.fsencode(path if anchored else name))) >= 0:
                best = max(best, indexes[found])
        return best

    def _compile(self, is_folder: bool) -> list[tuple[bool, list[int], Callable[[bytes], int]]]:
        pending = []
        for anchored in (False, True):
            indexes = [
                index
                for index, glob in enumerate(self.globs)
                if glob.anchored == anchored and (is_folder or not glob.folders_only)
            ]
            pending += [(anchored, indexes[at : at + GLOBS_PER_SET]) for at in range(0, len(indexes), GLOBS_PER_SET)]
        sets = []
        while pending:
            anchored, indexes = pending.pop()
            try:
                sets.append((anchored, indexes, self.engine.compile_set([self.globs[i].regex for i in indexes])))
            except PatternError:  # too big: halve it, until the one glob at fault is dropped alone
                if half := len(indexes) // 2:
                    pending += [(anchored, indexes[:half]), (anchored, indexes[half:])]
        return sets
