"""The plain view, drawn from an envelope."""

import os
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import NamedTuple

from rf.answer.envelope import valid
from rf.contract.verbs import VERBS
from rf.model.call import Json
from rf.model.wording import reasons

# What could move a terminal's cursor, or reorder the text around it.
ESCAPES = {point: f"\\x{point:02x}" for point in (*range(9), *range(10, 32), *range(127, 160))} | {
    point: f"\\u{point:04x}" for point in (*range(0x2028, 0x202F), *range(0x2066, 0x206A))
}
COLOURS = {"path": "35", "number": "32", "match": "1;31", "note": "33", "good": "32", "bad": "31"}


class Style(NamedTuple):
    color: bool = False
    marks: Callable[[str], Iterable[tuple[int, int]]] | None = None

    def paint(self, kind: str, text: str) -> str:
        """The text, made safe, in the colour of its kind."""
        return f"\x1b[{COLOURS[kind]}m{safe(text)}\x1b[0m" if self.color else safe(text)


def safe(text: str) -> str:
    """Text from a file or a caller, with its control characters spelled out."""
    return text if text.isprintable() else valid(text).translate(ESCAPES)


def plain(envelope: Json, style: Style) -> str:
    """What goes to stdout: the verb's own view, then the notes. Nothing for a failure without rows."""
    if envelope["data"] is None:
        return ""
    meta = envelope["meta"]
    view = listing if "pagination" in meta else import_module(f"rf.verbs.{VERBS[meta['verb']].module}").plain
    return str(view(envelope, style)) + notes(envelope, style)


def errors(envelope: Json) -> str:
    lines = []
    for error in envelope["errors"]:
        lines += [f"rf: {error['code']}: {safe(error['message'])}", safe(error["remediation"])]
        lines += [f"Try: {error['did_you_mean']}"] * bool(error["did_you_mean"])
    return _text(lines)


def _text(lines: Iterable[str]) -> str:
    return "".join(line + "\n" for line in lines)


def notes(envelope: Json, style: Style, rows_explained: bool = True) -> str:
    """Commands and warnings, less what the rows and the headline have said."""
    meta, rows, lines = envelope["meta"], envelope["data"], []
    if envelope["commands"]:
        lines += ["To see what rg misses:", *(f"  {command}" for command in envelope["commands"])]
    shown = [step["filter"].upper() for row in rows for step in row.get("hidden_by", ())] if rows_explained else []
    for entry in envelope["warnings"]:
        code, files = entry["code"], entry["files"]
        if code == "TRUNCATED" or (code.startswith("MISSED_") and shown.count(code[7:]) == entry["count"]):
            continue
        more = f" and {entry['count'] - len(files)} more" if entry["count"] > len(files) else ""
        lines.append(f"{style.paint('note', code)}: {safe(entry['msg'])}")
        lines += [f"  {safe(', '.join(files))}{more}"] * bool(files)
        lines += [f"  {entry['command']}"] if "command" in entry and code != "TIMEOUT" else []
    if any(row.get("masked") for row in rows):
        lines.append("Credentials are masked; --reveal shows them.")
    if "by_folder" in meta:
        lines.append("By folder: " + ", ".join(f"{safe(name)} {count}" for name, count in meta["by_folder"].items()))
    if command := meta.get("pagination", {}).get("next_command"):
        lines.append(f"Next: {command}")
    if "stats" in meta:
        lines.append("Stats: " + ", ".join(f"{name} {value}" for name, value in meta["stats"].items()))
    return _text(lines)


def listing(envelope: Json, style: Style) -> str:
    """Rows as rg groups them, with the recovered ones set apart, then the headline."""
    rows = envelope["data"]
    between = "\n" if any("matches" in row for row in rows) else ""
    default = between.join(_row(row, style) for row in rows if not row["hidden_by"])
    missed = between.join(_row(row, style) for row in rows if row["hidden_by"])
    missed = missed and style.paint("note", "Missed by plain rg:") + "\n" + missed
    return "\n".join(filter(None, [default, missed, safe(envelope["meta"]["headline"]) + "\n"]))


def _row(row: Json, style: Style) -> str:
    matches, remarks = row.get("matches"), reasons(row["hidden_by"])
    heading = style.paint("path", row["file"]) + (f":{row['count']}" if matches is None and "count" in row else "")
    if matches is not None:
        shown = len(matches) if any("end_line" in each for each in matches) else len({each["line"] for each in matches})
        remarks += [f"{shown} of {row['count']} lines shown"] * (shown < row["count"])
    lines = [heading + (f"  {style.paint('note', '(' + '; '.join(remarks) + ')')}" if remarks else "")]
    has_context, last = any("before" in each or "after" in each for each in matches or ()), None
    for match in matches or ():
        before, after, number = match.get("before", ()), match.get("after", ()), match["line"]
        if has_context and last is not None and number - len(before) > last + 1:
            lines.append("--")
        lines += [
            f"{style.paint('number', str(n))}-{safe(text)}" for n, text in enumerate(before, number - len(before))
        ]
        where = f"{number}..{match['end_line']}" if match.get("end_line", number) != number else str(number)
        lines.append(
            f"{style.paint('number', where)}:{_marked(match['text'], style)}{' [clipped]' * ('clipped' in match)}"
        )
        lines += [f"{style.paint('number', str(n))}-{safe(text)}" for n, text in enumerate(after, number + 1)]
        last = number + len(after)
    return _text(lines)


def _marked(text: str, style: Style) -> str:
    parts, at = [], 0
    for start, end in style.marks(text) if style.color and style.marks else ():
        parts += [safe(text[at:start]), style.paint("match", text[start:end])]
        at = end
    return "".join(parts) + safe(text[at:])


def bare_paths(envelope: Json, null: bool, terminal: bool) -> tuple[bytes, str]:
    """For -l: stdout, fit for xargs, and stderr with all else."""
    from base64 import b64decode

    paths = [
        b64decode(row["file_base64"]) if "file_base64" in row else row["file"].encode() for row in envelope["data"]
    ]
    paths = [b"./" + path if path.startswith(b"-") else path for path in paths]
    meta, remarks = envelope["meta"], notes(envelope, Style(), rows_explained=False)
    if terminal:
        paths = [safe(os.fsdecode(path)).encode() for path in paths]
    elif not null and (split := [path for path in paths if b"\n" in path]):
        # A reader would take each for two paths, and act on the wrong files.
        paths = [path for path in paths if path not in split]
        remarks += f"Left out, as a line break is in the name: {safe(os.fsdecode(b', '.join(split)))}. Use -0.\n"
    headline = f"rf: {safe(meta['headline'])}\n" if remarks or not paths else ""
    return b"".join(path + (b"\0" if null else b"\n") for path in paths), headline + remarks
