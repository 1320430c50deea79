"""The cells of Jupyter notebooks."""

import json
from collections.abc import Iterator
from typing import IO, Any

from rf.files.formats.shapes import Part, in_memory


def parts(file: IO[bytes], limit: int) -> Iterator[Part]:
    """None for a file that isn't a notebook after all, whose raw text is all that there is."""
    file.seek(0)
    try:
        notebook = json.loads(file.read().decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return
    sheets = [notebook, *_listed(notebook, "worksheets")]  # format 3 has the latter
    for number, cell in enumerate((cell for sheet in sheets for cell in _listed(sheet, "cells")), 1):
        if source := _text(cell, "source") or _text(cell, "input"):
            yield in_memory(f"cell {number}", source.encode(errors="replace"))
        if printed := "".join(map(_printed, _listed(cell, "outputs"))):
            yield in_memory(f"cell {number} output", printed.encode(errors="replace"))


def _get(holder: Any, key: str) -> Any:
    return holder.get(key) if isinstance(holder, dict) else None


def _listed(holder: Any, key: str) -> list[Any]:
    value = _get(holder, key)
    return value if isinstance(value, list) else [value] if value else []


def _text(holder: Any, key: str, between: str = "") -> str:
    return between.join(piece for piece in _listed(holder, key) if isinstance(piece, str))


def _printed(output: Any) -> str:
    text = _text(output, "text") or _text(_get(output, "data"), "text/plain") or _text(output, "traceback", "\n")
    return text and text.removesuffix("\n") + "\n"
