"""The language of a notebook's cell, which IPython's magics may change or interrupt."""

import re
from dataclasses import replace
from functools import cache

from rf.symbols.language import Language, Reading
from rf.symbols.languages import CATALOG, python
from rf.symbols.symbol import Meter

_CELL_MAGIC = rb"\s*%%(?:script +)?(\w+)"
_MAGIC_LINE = rb"(?m)^([ \t]*+)((?:%%?[A-Za-z]|!(?!=)|\?)[^\r\n]*+)"


def language_of_cell(declared: str, source: bytes) -> Language | None:
    """`declared` is the notebook's word for the cell's language, if it has one."""
    language = CATALOG.called(declared or "python")
    if language is not python.LANGUAGE:
        return language
    magic = re.match(_CELL_MAGIC, source)
    return _with_magics((magic and CATALOG.called(magic[1].decode())) or language)


@cache
def _with_magics(language: Language) -> Language:
    def extractor(data: bytes, meter: Meter) -> Reading:
        return language.extractor(re.sub(_MAGIC_LINE, _as_a_name, data), meter)

    return replace(language, extractor=extractor)


def _as_a_name(magic: re.Match[bytes]) -> bytes:
    """Which is a statement, as a comment would not be."""
    return magic[1] + b"_" * len(magic[2])
