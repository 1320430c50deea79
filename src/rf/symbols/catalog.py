"""Tells a file's language: by its name, or else by how it starts."""

import re
from collections.abc import Mapping, Sequence

from rf.symbols.language import Language
from rf.symbols.other_names import OPENINGS, OTHER_NAMES, VAGUE_EXTENSIONS, OtherNames

HEAD_BYTES = 256  # enough to tell a language by
NOTEBOOK = ".ipynb"
# `python` in `#!/usr/bin/python3.12` and in `#!/usr/bin/env -S python -u`.
_INTERPRETER = rb"#![ \t]*(?:\S*/)?(?:env[ \t]+(?:(?:-\S+|\w+=\S*)[ \t]+)*)?([A-Za-z][A-Za-z_-]*)"


class Catalog:
    def __init__(self, languages: Sequence[Language], other_names: Mapping[str, OtherNames] = OTHER_NAMES) -> None:
        self.by_extension: dict[str, Language] = {}
        self.by_file_name: dict[str, Language] = {}
        self.by_stem: dict[str, Language] = {}
        self._by_interpreter: dict[str, Language] = {}
        self._by_name = {each.name: each for each in languages}
        for each in languages:
            other = other_names.get(each.name, OtherNames())
            self.by_extension |= dict.fromkeys(f"{each.extensions} {other.extensions}".split(), each)
            self.by_file_name |= dict.fromkeys(f"{each.file_names} {other.file_names}".split(), each)
            self.by_stem |= dict.fromkeys(other.stems.split(), each)
            self._by_interpreter |= dict.fromkeys(other.interpreters.split(), each)

    def language_of(self, path: str, head: bytes = b"") -> Language | None:
        """`head` is the start of its text, where that is at hand."""
        name = path.rpartition("/")[2]
        stem, _, extension = name.rpartition(".")
        return (
            self.by_file_name.get(name)
            or (self.by_extension.get(extension.lower()) if stem else None)
            or self.by_stem.get(name.partition(".")[0])
            or (self._by_head(head) if head and _is_vague(name) else None)
        )

    def may_have_symbols(self, path: str) -> bool:
        """Going by its name alone."""
        name = path.rpartition("/")[2]
        return bool(self.language_of(name)) or _is_vague(name) or name.lower().endswith(NOTEBOOK)

    def called(self, word: str) -> Language | None:
        """The language that a notebook's kernel or a cell's magic means."""
        word = word.lower().rstrip("0123456789")
        return self._by_name.get(word) or self._by_interpreter.get(word) or self.by_extension.get(word)

    def _by_head(self, head: bytes) -> Language | None:
        head = head[:HEAD_BYTES].removeprefix(b"\xef\xbb\xbf")
        if found := re.match(_INTERPRETER, head):
            return self._by_interpreter.get(found[1].decode())
        return next((self._by_name.get(name) for opening, name in OPENINGS.items() if head.startswith(opening)), None)


def _is_vague(name: str) -> bool:
    stem, _, extension = name.rpartition(".")
    return not stem or extension.lower() in VAGUE_EXTENSIONS or extension.isdigit()
