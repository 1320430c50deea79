"""The cells of Jupyter notebooks."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

import orjson

from rf.files.formats.shapes import Format, Part, in_memory


def parts(file: IO[bytes], limit: int) -> Iterator[Part]:
    """None for a file that isn't a notebook after all, whose raw text is all that there is."""
    file.seek(0)
    for number, cell in enumerate(_cells(_parsed(file.read())), 1):
        if source := _text(cell, "source") or _text(cell, "input"):
            yield in_memory(f"cell {number}", source.encode(errors="replace"))
        if printed := "".join(map(_printed, _listed(cell, "outputs"))):
            yield in_memory(f"cell {number} output", printed.encode(errors="replace"))


FORMAT = Format("notebook", "document", parts, suffixes=(".ipynb",), has_members=True, is_text=True)


def _parsed(data: bytes) -> Any:
    with suppress(orjson.JSONDecodeError):
        return orjson.loads(data)
    # Jupyter writes with Python's json, whose NaN and lone surrogates aren't strict JSON. Editors add a BOM.
    with suppress(ValueError, RecursionError):
        return json.loads(data.decode("utf-8-sig", "replace"))
    return None


def _cells(notebook: Any) -> Iterator[Any]:
    for sheet in (notebook, *_listed(notebook, "worksheets")):  # format 3 has the latter
        yield from _listed(sheet, "cells")


def _get(holder: Any, key: str) -> Any:
    return holder.get(key) if isinstance(holder, dict) else None


def _listed(holder: Any, key: str) -> list[Any]:
    value = _get(holder, key)
    if isinstance(value, list):
        return value
    return [value] if value else []


def _text(holder: Any, key: str, between: str = "") -> str:
    return between.join(piece for piece in _listed(holder, key) if isinstance(piece, str))


def _printed(output: Any) -> str:
    text = _text(output, "text") or _text(_get(output, "data"), "text/plain") or _text(output, "traceback", "\n")
    return text and text.removesuffix("\n") + "\n"
