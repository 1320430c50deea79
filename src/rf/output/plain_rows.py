"""The rows of the plain view, grouped as rg groups them."""

from collections.abc import Callable, Iterable, Iterator

from rf.core.result import Json
from rf.core.wording import reasons
from rf.output.style import Style, as_text, safe

DrawLines = Callable[[Json, Style], Iterable[str]]


def listing(rows: list[Json], lines: DrawLines, style: Style) -> str:
    """The rows that rg lists, then those that it misses, then those from history under their commits."""
    between = "\n" if any(key in row for row in rows for key in ("matches", "symbols", "lines")) else ""
    groups: dict[str, list[Json]] = {"": []}
    for row in rows:
        groups.setdefault(_group(row), []).append(row)
    return "\n".join(
        as_text([style.paint("note", title)] if title else []) + between.join(_row(row, lines, style) for row in each)
        for title, each in groups.items()
        if each
    )


def _group(row: Json) -> str:
    if not row["hidden_by"]:
        return ""
    last = row["hidden_by"][-1]
    if last["filter"] != "history":
        return "Missed by plain rg:"
    (reason,) = reasons([last | {"moved_to": None}])
    return f"{reason[0].upper()}{reason[1:]}:"


def _row(row: Json, lines: DrawLines, style: Style) -> str:
    name = f"{row['file']}!{row['member']}" if "member" in row else row["file"]
    heading = style.paint("path", name) + (
        f":{row.get('occurrences', row['count'])}" if "count" in row and "matches" not in row else ""
    )
    if remarks := _remarks(row):
        heading += "  " + style.paint("note", f"({'; '.join(remarks)})")
    return as_text([heading, *lines(row, style)])


def no_lines(row: Json, style: Style) -> Iterable[str]:
    return ()


def text_lines(row: Json, style: Style) -> Iterable[str]:
    return _numbered(row["lines"], row["line"], ":", style)


def _remarks(row: Json) -> list[str]:
    remarks = reasons([step for step in row["hidden_by"] if step["filter"] != "history"])
    remarks += [f"moved to {step['moved_to']}" for step in row["hidden_by"] if step.get("moved_to")]
    if first := row.get("introduced"):
        remarks.append(f"introduced in {first['commit'][:12]} by {first['author']}, {first['date'][:10]}")
    if "symbol" in row:
        remarks.append(row["symbol"])
    if row.get("continued"):
        remarks.append("continued")
    elif matches := row.get("matches"):
        shown = len(matches) if "end_line" in matches[0] else len({(m.get("member"), m["line"]) for m in matches})
        if shown < row["count"]:
            remarks.append(f"{shown} of {row['count']} lines shown")
    if "unparsed" in row:
        remarks.append(f"not parsed: {row['unparsed']}")
    if row.get("clipped"):
        remarks.append("long lines are clipped")
    return remarks


def _numbered(texts: list[str], first: int, mark: str, style: Style) -> Iterator[str]:
    return (f"{style.paint('number', str(number))}{mark}{safe(text)}" for number, text in enumerate(texts, first))
