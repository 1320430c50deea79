"""Prints what libclang says of the project in this folder. It runs under the system's Python, which has the bindings."""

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


def listed(glob: str) -> list[str]:
    return sorted(subprocess.run(["rg", "--files", "-g", glob], capture_output=True, text=True).stdout.splitlines())


@cache
def text_of(file: str) -> bytes:
    return Path(file).read_bytes()


def place_of(cursor: Cursor, word: str) -> tuple[str, int] | None:
    """None for a name that a macro's body has brought here."""
    at = cursor.location
    file = os.path.normpath(at.file.name) if at.file else "/"
    if os.path.isabs(file) or not word:
        return None
    line = (
        text_of(file).split(b"\n", at.line)[at.line - 1]
        if not text_of(file).startswith(word.encode(), at.offset)
        else None
    )
    return (file, at.line) if line is None or re.search(rb"\b%s\b" % re.escape(word.encode()), line) else None


def symbol_of(cursor: Cursor) -> str:
    """A template's instances count as the template."""
    while (template := conf.lib.clang_getSpecializedCursorTemplate(cursor)) is not None:
        cursor = template
    return cursor.get_usr()


class Names:
    def __init__(self) -> None:
        self.definitions = {}
        self.uses = defaultdict(set)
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
            meant = cursor.referenced
            if meant is not None and meant.get_usr() and (place := place_of(cursor, meant.spelling)):
                self.uses[symbol_of(meant)].add(place)
                self.resolved[meant.spelling].add(place)
        elif kind in FUNCTIONS or kind in TYPES:
            word = cursor.spelling
            is_pure = kind == CursorKind.CXX_METHOD and cursor.is_pure_virtual_method()
            if word.isidentifier() and (place := place_of(cursor, word)):
                self.resolved[word].add(place)
                if (cursor.is_definition() or is_pure) and text_of(place[0]).startswith(
                    word.encode(), cursor.location.offset
                ):
                    is_method = kind in FUNCTIONS and cursor.semantic_parent.kind in CLASSES
                    described = {"file": place[0], "line": place[1], "name": word}
                    self.definitions.setdefault(
                        symbol_of(cursor), described | {"kind": "method" if is_method else "function"}
                    )

    def truth(self) -> dict:
        """A line on which clang met no such name is disabled, or in a macro's body, or depends on a template."""
        words, unresolved = {each["name"] for each in self.definitions.values()}, defaultdict(list)
        for file in sorted(self.files):
            for number, line in enumerate(text_of(file).decode(errors="replace").split("\n"), 1):
                for word in words.intersection(re.findall(r"\w+", line)):
                    if (file, number) not in self.resolved[word]:
                        unresolved[word].append((file, number))
        definitions = [each | {"uses": sorted(self.uses[symbol])} for symbol, each in self.definitions.items()]
        return {"files": sorted(self.files), "definitions": definitions, "unresolved": unresolved}


def main() -> None:
    folders = [folder for folder in (".", "include", "src") if os.path.isdir(folder)]
    names, index = Names(), Index.create()
    for file in listed("*.{c,cc,cpp}"):
        language = ["-D_GNU_SOURCE"] if file.endswith(".c") else ["-std=c++17"]
        flags = [
            *language,
            "-ferror-limit=0",
            *(f"-I{folder}" for folder in folders),
            *os.environ.get("CFLAGS", "").split(),
        ]
        unit = index.parse(file, flags, options=0x200)  # keep going after a missing header
        # A file for another system would be read with most of its types unknown.
        if sum(each.severity >= each.Error for each in unit.diagnostics) <= 5:
            names.read(unit)
    json.dump(names.truth(), sys.stdout)


main()
