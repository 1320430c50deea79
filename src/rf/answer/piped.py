"""Plain -l and -c: stdout for a program, and stderr with all else."""

import os
from base64 import b64decode

from rf.answer.plain import notes
from rf.answer.style import Style, safe
from rf.model.call import Json, View


def paths(envelope: Json, view: View, null: bool, terminal: bool) -> tuple[bytes, str]:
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
            lines.append(b"%s%s%d\n" % (path, b"\0" if null else b":", row["count"]))
        else:
            lines.append(path + (b"\0" if null else b"\n"))
    remarks = notes(envelope, Style(), view)
    if unsafe:
        remarks += f"Left out, as a line break is in the name: {safe(os.fsdecode(b', '.join(unsafe)))}. Use -0.\n"
    if remarks or view.is_news:
        remarks = f"rf: {safe(view.summary or envelope['meta']['headline'])}\n{remarks}"
    return b"".join(lines), remarks
