"""The plain view, drawn from an envelope."""

from collections.abc import Callable, Iterator
from itertools import groupby

from rf.core import shell
from rf.core.follow_up import FollowUp
from rf.core.result import Json, View
from rf.core.wording import series
from rf.output.envelope import valid
from rf.output.style import Style, as_text, safe
from rf.output.unread import why_incomplete

EXPLAINED = View()
LIFTED_BY = {"TIMEOUT": "--timeout 0", "SYMLINK_SKIPPED": "-L", "LARGE_SKIPPED": "--max-filesize 0"}
DrawRows = Callable[[Json, Style], str]


def printed(envelope: Json, draw_rows: DrawRows, style: Style, view: View | None = None) -> bytes:
    return valid(plain(envelope, draw_rows, style, view)).encode()


def plain(envelope: Json, draw_rows: DrawRows, style: Style, view: View | None = None) -> str:
    """What goes to stdout: the verb's rows, then the notes. Nothing for a failure without rows."""
    if envelope["data"] is None:
        return ""
    meta, view = envelope["meta"], view or EXPLAINED
    rows, below = draw_rows(envelope, style), notes(envelope, style, view)
    if "pagination" not in meta:
        return rows + below
    if not view.silent:
        below = safe(view.summary or meta["headline"]) + "\n" + below
    return "\n".join(filter(None, [lead(envelope, style), rows, below]))


def lead(envelope: Json, style: Style) -> str:
    """The note that comes before all else, since the rows may answer a question that wasn't meant."""
    waiting = (entry for entry in envelope["warnings"] if entry["code"] == "STDIN_IGNORED")
    return as_text(line for entry in waiting for line in _warning(entry, set(), style))


def aside(envelope: Json, view: View | None) -> str:
    """For stderr, where a filter such as grep may eat the notes of a cut or incomplete answer."""
    meta, codes = envelope["meta"], {entry["code"] for entry in envelope["warnings"]}
    if meta.get("complete") is False:
        remedy = next((f"; {flag} searches on" for code, flag in LIFTED_BY.items() if code in codes), "")
        return f"rf: incomplete, as {series(why_incomplete(envelope['warnings'], not envelope['data']))}{remedy}.\n"
    return f"rf: {view.lacks}; --all gives everything.\n" if view and view.lacks else ""


def errors(envelope: Json) -> str:
    lines = []
    for error in envelope["errors"]:
        lines += [f"rf: {error['code']}: {safe(error['message'])}", safe(error["remediation"])]
        if error["did_you_mean"]:
            lines.append(f"Try: {error['did_you_mean']}")
    return as_text(lines)


def notes(envelope: Json, style: Style, view: View) -> str:
    """What the rows and the summary haven't said."""
    meta, rows, lines = envelope["meta"], envelope["data"], []
    if view.summary is None and envelope["commands"]:
        lines += ["To see what rg misses:", *(f"  {command}" for command in envelope["commands"])]
    named = set() if view.summary is None else {row.get("file") for row in rows}
    for entry in envelope["warnings"]:
        if entry["code"] not in view.quiet and entry["code"] not in ("TRUNCATED", "STDIN_IGNORED"):
            lines += _warning(entry, named, style)
    lines += _how_to_read_history(rows, view)
    if view.masks and any(row.get("masked") for row in rows):
        lines.append(view.masks)
    if "by_folder" in meta:
        lines.append("By folder: " + ", ".join(f"{safe(name)} {count}" for name, count in meta["by_folder"].items()))
    if command := meta.get("pagination", {}).get("next_command"):
        lines.append(f"Next: {command}")
    if "stats" in meta:
        lines.append("Stats: " + ", ".join(f"{name} {value}" for name, value in meta["stats"].items()))
    return as_text(lines)


def _warning(entry: Json, named: set[str], style: Style) -> Iterator[str]:
    """Adds the files that it names to `named`, and leaves out those that are there."""
    yield f"{style.paint('note', entry['code'])}: {safe(entry['msg'])}"
    for (file, member), matches in groupby(entry.get("matches", ()), lambda each: (each["file"], each.get("member"))):
        named.add(file)
        yield "  " + style.paint("path", f"{file}!{member}" if member else file)
        yield from (f"  {style.paint('number', str(each['line']))}:{safe(each['text'])}" for each in matches)
    if files := [file for file in entry["files"] if file not in named]:
        more = entry["count"] - len(entry["files"])
        yield f"  {safe(', '.join(files))}" + (f" and {more} more" if more > 0 else "")
    if "command" in entry and entry["code"] != "TIMEOUT":
        yield f"  {entry['command']}"


def _how_to_read_history(rows: list[Json], view: View) -> list[str]:
    """`git show` would print the whole file, secrets and all."""
    for row in rows:
        if row.get("surfaced_by") == "history" and row.get("matches") and "file_base64" not in row:
            match = row["matches"][0]
            member = f"!{match['member']}" if "member" in match else ""
            target = f"{'./' if row['file'].startswith('-') else ''}{row['file']}{member}:{match['line']}"
            commit = row["hidden_by"][-1]["commit"][:12]
            if view.tool:
                return ["To read one: " + view.tool.draw(FollowUp("show", (), add=[("rev", commit)], args=[target]))]
            return ["To read one: " + shell.join(["rf", "show", "--rev", commit, target])]
    return []
