"""The language of a notebook's cell, which IPython's magics may change or interrupt."""

import re
from dataclasses import replace
from functools import cache

from rf.symbols.catalog import module_called
from rf.symbols.language import Language, Reading
from rf.symbols.languages import language_in
from rf.symbols.symbol import Meter

_CELL_MAGIC = rb"\s*%%(?:script +)?(\w+)"
_MAGIC_LINE = rb"(?m)^([ \t]*+)((?:%%?[A-Za-z]|!(?!=)|\?)[^\r\n]*+)"


def language_of_cell(declared: str, source: bytes) -> Language | None:
    """`declared` is the notebook's word for the cell's language, if it has one."""
    module = module_called(declared or "python")
    if module != "python":
        return language_in(module) if module else None
    magic = re.match(_CELL_MAGIC, source)
    return _with_magics(language_in((magic and module_called(magic[1].decode())) or module))


@cache
def _with_magics(language: Language) -> Language:
    def extractor(data: bytes, meter: Meter) -> Reading:
        return language.extractor(re.sub(_MAGIC_LINE, _as_a_name, data), meter)

    return replace(language, extractor=extractor)


def _as_a_name(magic: re.Match[bytes]) -> bytes:
    """Which is a statement, as a comment would not be."""
    return magic[1] + b"_" * len(magic[2])
