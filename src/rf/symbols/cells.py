"""The code of a notebook: in a cell, where IPython's magics may change or interrupt it, and in the notebook's JSON."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

import orjson

from rf.files.formats.notebooks import Cell
from rf.symbols.bare_text import blanked, compiled
from rf.symbols.catalog import module_called
from rf.symbols.language import Language, Reading
from rf.symbols.languages import language_in
from rf.symbols.symbol import Meter

_CELL_MAGIC = rb"\s*%%(?:script +)?(\w+)"
_MAGIC_LINE = rb"(?m)^([ \t]*+)((?:%%?[A-Za-z]|!(?!=)|\?)[^\r\n]*+)"
# Jupyter writes each line of a cell on a line of its own.
_SOURCE_LINES = r'"(?:source|input)": \[\r?\n(?P<lines>(?: *+"[^\n]*+\n)++)'


def language_of_cell(declared: str, source: bytes) -> Language | None:
    """`declared` is the notebook's word for the cell's language, if it has one."""
    module = module_called(declared or "python")
    if module != "python":
        return language_in(module) if module else None
    magic = re.match(_CELL_MAGIC, source)
    return _with_magics(language_in((magic and module_called(magic[1].decode())) or module))


@cache
def _with_magics(language: Language) -> Language:
    return replace(language, extractor=lambda data, meter: language.extractor(_without_magics(data), meter))


def _without_magics(source: bytes) -> bytes:
    """Each becomes a name, which is a statement, as a comment would not be."""
    return re.sub(_MAGIC_LINE, lambda magic: magic[1] + b"_" * len(magic[2]), source)


def language_of_notebook(cells: Iterable[Cell]) -> Language | None:
    """For its JSON: the symbols of the cells in its kernel's language, at the lines that they have there."""
    code = [cell for cell in cells if cell.language != "markdown"]
    module = module_called(code[0].language or "python") if code else None
    if module is None:
        return None
    kernel, usual = language_in(module), language_of_cell(code[0].language, b"")
    sources = {cell.source for cell in code if language_of_cell(cell.language, cell.source) is usual}
    # Python counts indentation from a form feed.
    margin = b"\f" if module == "python" else b" "

    def extractor(data: bytes, meter: Meter) -> Reading:
        pieces, last = [], 0
        for found in compiled(_SOURCE_LINES).finditer(data):
            if unquoted := _unquoted(found["lines"], sources, margin):
                pieces += [blanked(data[last : found.start("lines")]), unquoted]
                last = found.end()
        return kernel.extractor(b"".join(pieces) + blanked(data[last:]), meter)

    return replace(kernel, extractor=extractor)


def _unquoted(written: bytes, sources: set[bytes], margin: bytes) -> bytes | None:
    """A cell's lines of code, each in the place of its JSON string. None unless it is one of the sources."""
    try:
        strings = orjson.loads(b"[%s]" % written)
    except orjson.JSONDecodeError:
        return None
    source = "".join(map(str, strings)).encode()
    quoted, lines = written.split(b"\n")[:-1], _without_magics(source).removesuffix(b"\n").split(b"\n")
    if source not in sources or len(lines) != len(quoted):
        return None
    return b"".join(
        (b" " * string.index(b'"') + margin + line)[: len(string)].ljust(len(string)) + b"\n"
        for string, line in zip(quoted, lines, strict=True)
    )
