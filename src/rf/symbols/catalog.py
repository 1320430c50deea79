"""Tells the name of a file's language: by the file's name, or else by how it starts."""

import re

from rf.symbols.file_names import FILES, OPENINGS, VAGUE_EXTENSIONS

HEAD_BYTES = 256  # enough to tell a language by
NOTEBOOK = ".ipynb"
# `python` in `#!/usr/bin/python3.12` and in `#!/usr/bin/env -S python -u`.
_PROGRAM = rb"#![ \t]*(?:\S*/)?(?:env[ \t]+(?:(?:-\S+|\w+=\S*)[ \t]+)*)?([A-Za-z][A-Za-z_-]*)"

_BY_EXTENSION = {word: module for module, files in FILES.items() for word in files.extensions.split()}
_BY_NAME = {word: module for module, files in FILES.items() for word in files.names.split()}
_BY_STEM = {word: module for module, files in FILES.items() for word in files.stems.split()}
_BY_PROGRAM = {word: module for module, files in FILES.items() for word in files.programs.split()}


def module_for(path: str, head: bytes = b"") -> str | None:
    """`head` is the start of its text, where that is at hand."""
    name = path.rpartition("/")[2].removesuffix(".in")  # a template, such as Config.cmake.in
    stem, _, extension = name.rpartition(".")
    if name in _BY_NAME:
        return _BY_NAME[name]
    if stem and extension.lower() in _BY_EXTENSION:
        return _BY_EXTENSION[extension.lower()]
    return _BY_STEM.get(name.partition(".")[0]) or (_by_head(head) if head and _is_vague(name) else None)


def may_have_symbols(path: str) -> bool:
    """Going by its name alone."""
    name = path.rpartition("/")[2]
    return bool(module_for(name)) or _is_vague(name) or name.lower().endswith(NOTEBOOK)


def module_called(word: str) -> str | None:
    """The language that a notebook's kernel or a cell's magic means."""
    word = word.lower().rstrip("0123456789")
    return word if word in FILES else _BY_PROGRAM.get(word) or _BY_EXTENSION.get(word)


def _by_head(head: bytes) -> str | None:
    head = head[:HEAD_BYTES].removeprefix(b"\xef\xbb\xbf")
    if found := re.match(_PROGRAM, head):
        return _BY_PROGRAM.get(found[1].decode())
    return next((module for opening, module in OPENINGS.items() if head.startswith(opening)), None)


def _is_vague(name: str) -> bool:
    stem, _, extension = name.rpartition(".")
    return not stem or extension.lower() in VAGUE_EXTENSIONS or extension.isdigit()
