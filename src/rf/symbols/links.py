"""Where a file gets a name from, going by the text of its imports."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rf.symbols.language import Language

DEFAULT = "default"  # the name of what a JavaScript module exports without one


class Origin(NamedTuple):
    name: str  # as the module calls it
    module: str = ""  # as the import writes it; empty for the file itself, or where nothing is said


def origin_of(data: bytes, language: Language, word: str) -> Origin | None:
    """None unless an import or a re-export binds the word."""
    return next(_origins(data.decode(errors="replace"), language, word), None)


def _origins(text: str, language: Language, word: str) -> Iterator[Origin]:
    name = rf"(?<![\w$]){re.escape(word)}(?![\w$])"
    renamed = rf"(?P<old>[\w$]+)(?:\s+as\s+|\s*:(?!:)\s*){name}"
    kept = rf"(?<!as ){name}(?!\s+as\b|\s*:)"
    for regex in language.bindings:
        for found in re.finditer(regex, text, re.MULTILINE):
            parts = found.groupdict("")
            module, names = parts.get("module", ""), parts.get("names", "")
            if parts.get("new") == word:
                yield Origin(parts.get("old") or DEFAULT, module)
            elif word in names and (each := re.search(renamed, names)):
                yield Origin(each["old"], module)
            elif word in names and re.search(kept, names):
                yield Origin(word, module)


def module_words(module: str) -> list[str]:
    """The parts of an import's path that may be names of folders or of the file."""
    words = re.findall(r"\w+", re.sub(r"\.[cm]?[jt]sx?$", "", module).replace("-", "_"))
    return [word for word in words if word not in ("crate", "self", "super", "index")]


def is_relative(module: str) -> bool:
    """Whether it is surely of the importer's own project."""
    return not module or module.startswith((".", "@/", "~/", "crate::", "self::", "super::"))
