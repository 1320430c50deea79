"""The plain view, drawn from an envelope."""

from collections.abc import Iterator
from importlib import import_module
from itertools import groupby

from rf.core import shell, tool_calls
from rf.core.call import Call, Json, View
from rf.output.envelope import valid
from rf.output.plain_rows import listing
from rf.output.style import Style, as_text, safe
from rf.verbs.table import VERBS

EXPLAINED = View()
FOR_A_PIPE = ("files-with-matches", "files-without-match", "count", "no-heading", "vimgrep", "no-filename")
SILENT_WITHOUT_NEWS = ("def", "outline", "show")


def is_piped(call: Call) -> bool:
    """Whether stdout has bare paths, counts or lines for a program to read, and stderr all else."""
    return any(each.flag.name in FOR_A_PIPE for each in call.given) and not call.json and not call.as_tool


def printed(envelope: Json, style: Style, view: View | None = None) -> bytes:
    return valid(plain(envelope, style, view)).encode()


def plain(envelope: Json, style: Style, view: View | None = None) -> str:
    """What goes to stdout: the verb's own view, then the notes. Nothing for a failure without rows."""
    if envelope["data"] is None:
        return ""
    meta, view = envelope["meta"], view or EXPLAINED
    if "pagination" not in meta:
        own_view = import_module(f"rf.{VERBS[meta['verb']].module}").plain
        return str(own_view(envelope, style)) + notes(envelope, style, view)
    below = notes(envelope, style, view)
    if view.is_news or meta["verb"] not in SILENT_WITHOUT_NEWS:
        below = safe(view.summary or meta["headline"]) + "\n" + below
    return "\n".join(filter(None, [lead(envelope, style), listing(envelope["data"], style), below]))


def lead(envelope: Json, style: Style) -> str:
    """The note that comes before all else, since the rows may answer a question that wasn't meant."""
    waiting = (entry for entry in envelope["warnings"] if entry["code"] == "STDIN_IGNORED")
    return as_text(line for entry in waiting for line in _warning(entry, set(), style))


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
    named = set() if view.summary is None else {row["file"] for row in rows}
    for entry in envelope["warnings"]:
        if entry["code"] not in view.quiet and entry["code"] not in ("TRUNCATED", "STDIN_IGNORED"):
            lines += _warning(entry, named, style)
    if meta["verb"] == "content":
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
        if row["surfaced_by"] == "history" and row.get("matches") and "file_base64" not in row:
            match = row["matches"][0]
            member = f"!{match['member']}" if "member" in match else ""
            target = f"{'./' if row['file'].startswith('-') else ''}{row['file']}{member}:{match['line']}"
            commit = row["hidden_by"][-1]["commit"][:12]
            if view.as_tool:
                return [
                    "To read one: " + tool_calls.of_tool("show", {"targets": [target], "rev": commit}, view.tool_cwd)
                ]
            return ["To read one: " + shell.join(["rf", "show", "--rev", commit, target])]
    return []
