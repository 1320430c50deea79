"""Prints what libclang says of the project in this folder. It runs under the system's Python, for its bindings."""

import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

from clang.cindex import Cursor, CursorKind, Index, TranslationUnit, conf

FUNCTIONS = (CursorKind.FUNCTION_DECL, CursorKind.FUNCTION_TEMPLATE, CursorKind.CXX_METHOD)
CLASSES = (CursorKind.STRUCT_DECL, CursorKind.CLASS_DECL, CursorKind.CLASS_TEMPLATE, CursorKind.UNION_DECL)
TYPES = (*CLASSES, CursorKind.ENUM_DECL, CursorKind.TYPEDEF_DECL, CursorKind.TYPE_ALIAS_DECL)
USES = (CursorKind.DECL_REF_EXPR, CursorKind.MEMBER_REF_EXPR, CursorKind.TYPE_REF, CursorKind.TEMPLATE_REF)
USES += (CursorKind.MEMBER_REF, CursorKind.MACRO_INSTANTIATION)
KEEP_GOING = 0x200  # after a missing header
MOST_ERRORS = 5  # a file for another system has more, and would be read with most of its types unknown

Place = tuple[str, int]


@cache
def text_of(file: str) -> bytes:
    return Path(file).read_bytes()


@cache
def words_by_line(file: str) -> list[set[str]]:
    return [set(re.findall(r"\w+", line)) for line in text_of(file).decode(errors="replace").split("\n")]


def place_of(cursor: Cursor, word: str) -> Place | None:
    """None outside the project, and for a name that a macro's body has brought here."""
    at = cursor.location
    if at.file is None or os.path.isabs(at.file.name):
        return None
    file = os.path.normpath(at.file.name)
    return (file, at.line) if word in words_by_line(file)[at.line - 1] else None


def template_of(cursor: Cursor) -> Cursor:
    """A template's instances count as the template."""
    while (template := conf.lib.clang_getSpecializedCursorTemplate(cursor)) is not None:
        cursor = template
    return cursor


def file_defining(symbol: Cursor) -> str | None:
    """Two programs may each define a name, and clang gives both the same identifier."""
    definition = symbol.get_definition()
    file = definition.location.file if definition is not None else None
    return os.path.normpath(file.name) if file else None


class Names:
    def __init__(self) -> None:
        self.definitions = {}
        self.uses = defaultdict(set)  # by symbol and the file that defines it, if the use sees one
        self.resolved = defaultdict(set)  # by word
        self.seen = set()
        self.files = set()

    def read(self, unit: TranslationUnit) -> None:
        for top in unit.cursor.get_children():
            at = top.location
            if at.file and not os.path.isabs(at.file.name) and (at.file.name, at.offset, top.kind) not in self.seen:
                self.seen.add((at.file.name, at.offset, top.kind))
                self.files.add(os.path.normpath(at.file.name))
                for cursor in top.walk_preorder():
                    self.note(cursor)

    def note(self, cursor: Cursor) -> None:
        try:
            kind = cursor.kind
        except ValueError:  # one that the bindings don't know
            return
        if kind in USES:
            self.note_use(cursor)
        elif kind in FUNCTIONS or kind in TYPES:
            self.note_declaration(cursor)

    def note_use(self, cursor: Cursor) -> None:
        meant = cursor.referenced
        if meant is not None and (place := place_of(cursor, meant.spelling)):
            symbol = template_of(meant)
            self.uses[symbol.get_usr(), file_defining(symbol)].add(place)
            self.resolved[meant.spelling].add(place)

    def note_declaration(self, cursor: Cursor) -> None:
        word = cursor.spelling
        place = place_of(cursor, word)
        if place is None:
            return
        self.resolved[word].add(place)
        file, line = place
        is_pure = cursor.kind == CursorKind.CXX_METHOD and cursor.is_pure_virtual_method()
        if (cursor.is_definition() or is_pure) and text_of(file).startswith(word.encode(), cursor.location.offset):
            kind = "method" if cursor.kind in FUNCTIONS and cursor.semantic_parent.kind in CLASSES else "function"
            described = {"file": file, "line": line, "name": word, "kind": kind}
            self.definitions.setdefault(template_of(cursor).get_usr(), described)

    def truth(self) -> dict:
        """A line on which clang met no such name is disabled, or in a macro's body, or depends on a template."""
        words, unresolved = {each["name"] for each in self.definitions.values()}, defaultdict(list)
        for file in sorted(self.files):
            for number, on_line in enumerate(words_by_line(file), 1):
                for word in on_line & words:
                    if (file, number) not in self.resolved[word]:
                        unresolved[word].append((file, number))
        definitions = {}  # by place, since a header's function has one identifier in C and another in C++
        for symbol, each in self.definitions.items():
            known = definitions.setdefault((each["file"], each["line"], each["name"]), each | {"uses": []})
            known["uses"] += sorted(self.uses[symbol, None] | self.uses[symbol, each["file"]])
        return {"files": sorted(self.files), "definitions": list(definitions.values()), "unresolved": unresolved}


def main() -> None:
    listed = subprocess.run(["rg", "--files", "-g", "*.{c,cc,cpp}"], capture_output=True, text=True).stdout
    flags = ["-ferror-limit=0", "-I.", "-Iinclude", "-Isrc", *os.environ.get("CFLAGS", "").split()]
    names, index = Names(), Index.create()
    for file in sorted(listed.splitlines()):
        language = "-D_GNU_SOURCE" if file.endswith(".c") else "-std=c++17"
        unit = index.parse(file, [language, *flags], options=KEEP_GOING)
        if sum(each.severity >= each.Error for each in unit.diagnostics) <= MOST_ERRORS:
            names.read(unit)
    json.dump(names.truth(), sys.stdout)


main()
