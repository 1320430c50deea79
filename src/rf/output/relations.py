"""The rows of `refs` and `calls`, and their plain views."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rf.core.lines import Shown
from rf.core.result import Json
from rf.core.schemas import INTEGER, STRING, Schema, record
from rf.core.wording import counted, reasons
from rf.output import rows
from rf.output.style import Style, as_text, safe
from rf.search import file_kinds
from rf.search.relations.lines import Lines
from rf.search.relations.targets import Target

PLACE: Schema = record({"name": STRING, "file": STRING, "line": INTEGER})


def place(lines: Lines, target: Target) -> Json:
    return {"name": lines.name(target), **rows.named(lines.relations.hit_of(target.path).name), "line": target.line}


def row(lines: Lines, path: str, matches: Sequence[tuple[int, Shown, Json]]) -> Json:
    """Each match is its line's number, its text and its further keys."""
    result = rows.heading(lines.relations.hit_of(path))
    result |= {"count": len(matches), "matches": [_match(*each) for each in matches]}
    marks = {
        "clipped": any(shown.text_column for _, shown, _ in matches),
        "masked": any(shown.masked for _, shown, _ in matches),
    }
    return result | {key: True for key, holds in marks.items() if holds}


def _match(line: int, shown: Shown, keys: Json) -> Json:
    result = {"line": line, "column": shown.column, "text": shown.text}
    result |= {key: value for key, value in keys.items() if value}
    return result if shown.text_column is None else result | {"clipped": True, "text_column": shown.text_column}


def _where(target: Json, style: Style) -> str:
    return f"{style.paint('symbol', target['name'])} {style.paint('path', target['file'])}:{target['line']}"


def plain_uses(envelope: Json, style: Style) -> str:
    """Each definition, and below it its uses: the certain ones, those at each further depth, the possible ones."""
    meta, lines = envelope["meta"], []
    if "targets" not in meta or any("matches" not in each for each in envelope["data"]):  # without ast-grep, or -l
        return as_text(style.paint("path", each["file"]) for each in envelope["data"])
    by_target = {index: list(each) for index, each in groupby(envelope["data"], lambda row: row["target"])}
    for index in _on_this_page(meta, by_target):
        target, counts = meta["targets"][index], meta["uses"][index]
        heading = _where(target, style) + (f" ({_counted_uses(counts)})" if len(meta["targets"]) > 1 else "")
        lines += [heading, *_use_lines(by_target.get(index, []), target, style)]
    return as_text(lines)


def _counted_uses(counts: Json) -> str:
    said = ", ".join(f"{counts[name]} {name}" for name in ("certain", "possible") if counts[name]) or "no uses"
    return f"{said}; {safe(counts['unseen'])}" if "unseen" in counts else said


def _on_this_page(meta: Json, by_target: dict[int, list[Json]]) -> range:
    """One without rows goes with the rows that follow it."""
    if not by_target:
        return range(len(meta["targets"]))
    first = min(by_target)
    while first and not meta["listed"][first - 1]:
        first -= 1
    return range(first, max(by_target) + 1 if meta["pagination"]["has_more"] else len(meta["targets"]))


def _use_lines(target_rows: list[Json], target: Json, style: Style) -> Iterator[str]:
    section, file = "", target["file"]
    for each in target_rows:
        if (title := _section(each["matches"][0])) != section:
            section = title
            yield style.paint("note", title)
        remarks = reasons(each["hidden_by"])
        if each["file"] != file or remarks:  # the first lines may be those of the definition's own file
            yield style.paint("path", each["file"]) + (f"  ({safe('; '.join(remarks))})" if remarks else "")
        # The name of a test is long, and says less than its line.
        file, symbol, is_test = each["file"], None, file_kinds.kind_of(each["file"]) == file_kinds.TEST
        for match in each["matches"]:
            is_override = match["role"] == "override"
            around = match.get("symbol") if is_override or match["depth"] > 1 or not is_test else None
            if around != symbol:
                symbol = around
                yield style.paint("symbol", f"@ {symbol}" if symbol else "@")
            yield _use_line(match, style)


def _use_line(match: Json, style: Style) -> str:
    notes = []
    if "via" in match:
        notes.append(f"via {match['via']}")
    elif match["role"] == "override":
        notes.append("override")
    if "clipped" in match:
        notes.append("clipped")
    return f"{style.paint('number', str(match['line']))}:{safe(match['text'].strip())}{_bracketed(notes, style)}"


def _bracketed(notes: list[str], style: Style) -> str:
    return style.paint("note", f"  [{', '.join(notes)}]") if notes else ""


def _section(match: Json) -> str:
    if match["depth"] > 1:
        return f"Depth {match['depth']}:"
    return "Possible:" if match["certainty"] == "possible" else ""


def plain_calls(envelope: Json, style: Style) -> str:
    """A tree. A line has the number of the calling line, the callee and where that is, without the caller's file."""
    meta, lines = envelope["meta"], []
    if "targets" not in meta:
        return ""
    by_target = {index: list(each) for index, each in groupby(envelope["data"], lambda row: row["target"])}
    for index in _on_this_page(meta, by_target):
        lines.append(_where(meta["targets"][index], style))
        lines += _call_lines(by_target.get(index, []), style)
    if meta.get("reached") and not meta["pagination"]["has_more"]:
        lines += envelope["commands"]
    return as_text(lines)


def _call_lines(target_rows: list[Json], style: Style) -> Iterator[str]:
    """What a call goes through is named once, as a callee or in a note."""
    named = set()
    for each in target_rows:
        for match in each["matches"]:
            site = each["file"], match["line"]
            via = match.get("via")
            yield _call_line(each, match, via is not None and (site, via) not in named, style)
            named.add((site, via or match["callee"]["name"]))


def _call_line(caller_row: Json, match: Json, says_via: bool, style: Style) -> str:
    callee = match["callee"]
    file = "" if callee["file"] == caller_row["file"] else style.paint("path", callee["file"])
    notes = [f"via {match['via']}"] if says_via else []
    if match["role"] == "read":
        notes.append("passed")
    if "others" in match:
        notes.append(counted(match["others"], "other"))
    mark = "?" if match["certainty"] == "possible" else ""
    number, name = style.paint("number", str(match["line"])), style.paint("symbol", callee["name"])
    return f"{' ' * match['depth']}{number} {name}{mark} {file}:{callee['line']}{_bracketed(notes, style)}"
