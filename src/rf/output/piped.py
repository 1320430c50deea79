"""Plain -l and -c: stdout for a program, and stderr with all else."""

import os
from base64 import b64decode
from typing import NamedTuple

from rf.core.request import NO_LIMIT
from rf.core.result import Json, View
from rf.output.plain import lead, notes
from rf.output.style import Style, safe


class Form(NamedTuple):
    null: bool
    terminal: bool
    paths: bool  # beside counts
    max_count: int | None


def paths(envelope: Json, view: View, form: Form) -> tuple[bytes, str]:
    null, terminal = form.null, form.terminal
    lines, unsafe = [], []
    for row in envelope["data"]:
        path = b64decode(row["file_base64"]) if "file_base64" in row else row["file"].encode()
        if path.startswith(b"-"):
            path = b"./" + path
        if terminal:
            path = safe(os.fsdecode(path)).encode()
        if b"\n" in path and not null:  # a reader would take it for two paths, and act on the wrong files
            unsafe.append(path)
        elif "count" in row:
            label = path + (b"\0" if null else b":") if form.paths else b""
            count = row.get("occurrences", min(row["count"], NO_LIMIT if form.max_count is None else form.max_count))
            lines.append(b"%s%d\n" % (label, count))
        else:
            lines.append(path + (b"\0" if null else b"\n"))
    remarks = notes(envelope, Style(), view)
    if unsafe:
        remarks += f"Left out, as a line break is in the name: {safe(os.fsdecode(b', '.join(unsafe)))}. Use -0.\n"
    if remarks or view.is_news:
        remarks = f"rf: {safe(view.summary or envelope['meta']['headline'])}\n{remarks}"
    return b"".join(lines), lead(envelope, Style()) + remarks
