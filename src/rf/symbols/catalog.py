"""Tells a file's language: by its name, or else by how it starts."""

import re
from collections.abc import Sequence

from rf.symbols.language import Language

# `python` in `#!/usr/bin/python3.12` and in `#!/usr/bin/env -S python -u`.
_INTERPRETER = rb"#![ \t]*(?:\S*/)?(?:env[ \t]+(?:(?:-\S+|\w+=\S*)[ \t]+)*)?([A-Za-z][A-Za-z_-]*)"


class Catalog:
    def __init__(self, languages: Sequence[Language]) -> None:
        self._by_file_name = {name: each for each in languages for name in each.file_names.split()}
        self._by_extension = {extension: each for each in languages for extension in each.extensions.split()}
        self._by_interpreter = {program: each for each in languages for program in each.interpreters.split()}
        self._by_opening = {opening: each for each in languages for opening in each.openings}

    def language_of(self, path: str, head: bytes = b"") -> Language | None:
        """`head` is the start of its text, where that is at hand."""
        return self._by_name(path) or self._by_head(head.removeprefix(b"\xef\xbb\xbf"))

    def _by_name(self, path: str) -> Language | None:
        if language := self._by_file_name.get(path.rpartition("/")[2]):
            return language
        stem, _, extension = path.rpartition(".")
        return self._by_extension.get(extension.lower()) if stem else None

    def _by_head(self, head: bytes) -> Language | None:
        if head.startswith(b"#!") and (found := re.match(_INTERPRETER, head)):
            return self._by_interpreter.get(found[1].decode())
        return next((each for opening, each in self._by_opening.items() if head.startswith(opening)), None)
