"""The plain view of a map."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import PurePosixPath

from rf.core.result import Json
from rf.core.wording import counted
from rf.output.style import Style, as_text, safe

TITLES = {
    "manifest": "Build and test:",
    "entry": "Entry points:",
    "folder": "Folders (files, lines, chief files):",
    "core": "Core files (lines, importers, names):",
}


def draw(envelope: Json, style: Style) -> str:
    blocks = [as_text(map(safe, _introduction(envelope["meta"])))] if envelope["data"] else []
    for role, rows in groupby(envelope["data"], lambda row: row["role"]):
        blocks.append(as_text([style.paint("note", TITLES[role]), *(_line(row, style) for row in rows)]))
    return "\n".join(filter(None, blocks))


def _introduction(meta: Json) -> Iterator[str]:
    if "description" in meta:
        yield meta["description"]
    if meta["languages"]:
        languages = ", ".join(f"{name} {_rounded(lines)}" for name, lines in meta["languages"].items())
        yield f"{counted(meta['source_files'], 'source file')}. Lines: {languages}."
    if meta["guides"]:
        yield f"Read: {', '.join(meta['guides'])}"


def _line(row: Json, style: Style) -> str:
    path = row["file"]
    match row["role"]:
        case "manifest":
            details = ["; ".join(row["commands"])]
        case "entry":
            details = [row["what"]]
        case "folder":
            path += "/"
            details = [f"{row['files']}, {_rounded(row['lines'])}", " ".join(row["chief"])]
        case _:
            is_namesake = row["names"] == [PurePosixPath(path).stem]  # as a Java class is
            size = _rounded(row["lines"]) + (f", {row['importers']}" if "importers" in row else "")
            details = [size, "" if is_namesake else " ".join(row["names"])]
    return "  ".join([style.paint("path", path), *map(safe, filter(None, details))])


def _rounded(lines: int) -> str:
    if lines < 10_000:
        return str(lines)
    return f"{lines / 1e3:.0f}k" if lines < 999_500 else f"{lines / 1e6:.1f}M"
