"""The rows of the plain view, grouped as rg groups them."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from rf.core.result import Json
from rf.core.wording import counted, reasons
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


def _body_line(symbol: Json) -> int:
    return int(symbol["body_line" if "body_line" in symbol else "line"])


def _header(symbol: Json, defines: bool) -> str:
    remarks = [f"inherited from {symbol['inherited_from']}"] if "inherited_from" in symbol else []
    if symbol.get("cut"):
        remarks.append("cut")
    header = f"@ {'def ' if defines else ''}{symbol['name']} {symbol['line']}-{symbol['end_line']}"
    return f"{header} ({'; '.join(remarks)})" if remarks else header


def _body(symbol: Json) -> Iterator[tuple[int, str, int]]:
    """Each line's number and text, and how many lines are left out after it."""
    number, left_out = _body_line(symbol), dict(symbol.get("left_out", ()))
    for text in symbol.get("body", ()):
        yield number, text, left_out.get(number, 0)
        number += 1 + left_out.get(number, 0)


def _gap(lines: int, style: Style) -> str:
    return style.paint("note", f"[{counted(lines, 'more line')}]")


def _holds(outer: Json, inner: Json) -> bool:
    """Symbols that share their lines may be siblings."""
    if (outer["line"], outer["end_line"]) == (inner["line"], inner["end_line"]):
        return bool(inner["name"].startswith(outer["name"] + "."))
    return bool(outer["line"] <= inner["line"] <= inner["end_line"] <= outer["end_line"])


def symbol_lines(row: Json, style: Style) -> Iterator[str]:
    """A definition with its body, or else one line a symbol, indented below the one that holds it."""
    around: list[Json] = []
    for symbol in row.get("symbols", ()):
        if "body" in symbol:
            yield style.paint("symbol", _header(symbol, defines=True))
            for number, text, left_out in _body(symbol):
                yield f"{style.paint('number', str(number))}:{safe(text)}"
                if left_out:
                    yield _gap(left_out, style)
            around = [symbol]
            continue
        while around and not _holds(around[-1], symbol):
            around.pop()
        owner, _, name = symbol["name"].rpartition(".")
        before_name = symbol["signature"].partition(f"{name}(")[0].partition(f"{name}<")[0]  # Go has a receiver there
        is_plain = around or symbol["kind"] == "heading" or owner.rpartition(".")[2] in before_name
        lines = f"{symbol['line']}-{symbol['end_line']}" if symbol["end_line"] > symbol["line"] else str(symbol["line"])
        text = symbol["signature"] if is_plain else f"{owner}: {symbol['signature']}"
        yield f"{' ' * len(around)}{style.paint('number', lines)} {safe(text)}"
        around.append(symbol)


def match_lines(row: Json, style: Style) -> Iterator[str]:
    """None under -l and -c."""
    by_member = [(member, list(each)) for member, each in groupby(row.get("matches", ()), _member)]
    for member, matches in by_member or [(None, [])]:
        if member is not None:
            yield style.paint("path", f"!{member}")
        yield from _lines_of_text(
            matches, [each for each in row.get("symbols", ()) if each.get("member") == member], style
        )


def _member(match: Json) -> str | None:
    return match.get("member")


def _lines_of_text(matches: list[Json], symbols: list[Json], style: Style) -> Iterator[str]:
    """Each line once, be it a match, context or part of a body."""
    others: dict[int, str] = {}
    gaps: dict[int, int] = {}
    by_line: dict[int, list[Json]] = {}
    for match in matches:
        by_line.setdefault(match["line"], []).append(match)
        others.update(enumerate(match.get("before", ()), match["line"] - len(match.get("before", ()))))
        others.update(enumerate(match.get("after", ()), match["line"] + 1))
    has_context, headers = bool(others), _headers(matches, symbols)
    for symbol in symbols:
        for number, text, left_out in _body(symbol):
            others[number], gaps[number] = text, left_out
    last = None
    for number in sorted(by_line.keys() | others.keys()):
        if number in headers:
            yield style.paint("symbol", headers[number])
        elif has_context and last is not None and number > last + 1 + gaps.get(last, 0):
            yield "--"
        last = number
        if number not in by_line:
            yield style.numbered(str(number), "-") + safe(style.trimmed(others[number]))
        for match in by_line.get(number, ()):
            where = f"{number}..{match['end_line']}" if match.get("end_line", number) != number else str(number)
            clipped = " [clipped]" if "clipped" in match else ""
            yield style.numbered(where, ":") + style.marked(style.trimmed(match["text"])) + clipped
        if gaps.get(number):
            yield _gap(gaps[number], style)


def _headers(matches: list[Json], symbols: list[Json]) -> dict[int, str]:
    """By the line that each stands above: one for each run of matches in a symbol."""
    by_name: dict[str, list[Json]] = {}
    for symbol in sorted(symbols, key=lambda each: (each["line"], -each["end_line"])):
        by_name.setdefault(symbol["name"], []).append(symbol)

    def symbol_of(match: Json) -> Json | None:
        namesakes = by_name.get(match.get("symbol", ""), [])
        begun = bisect_right(namesakes, match["line"], key=lambda each: each["line"])
        latest_first = (namesakes[at] for at in reversed(range(begun)))
        symbol = next((each for each in latest_first if match["line"] <= each["end_line"]), None)
        # Its one line says all that a header would.
        is_one_line = symbol and symbol["line"] == symbol["end_line"] and "." not in symbol["name"]
        return None if is_one_line else symbol

    headers: dict[int, str] = {}
    bodies = [each for each in symbols if "body" in each]
    defined = {each["symbol"] for each in matches if each.get("role") == "definition"}
    for symbol in bodies:
        headers.setdefault(_body_line(symbol), _header(symbol, symbol["name"] in defined))
    in_bodies = {number for symbol in bodies for number, _, _ in _body(symbol)}
    inside, last = False, 0
    for found, group in groupby(matches, symbol_of):
        run = list(group)
        first = max(last + 1, run[0]["line"] - len(run[0].get("before", ())))
        if found and run[0]["line"] not in in_bodies:
            headers[min(first, run[0]["line"])] = _header(found, any(each.get("role") == "definition" for each in run))
        elif inside and not found:
            headers.setdefault(min(first, run[0]["line"]), "@")
        inside, last = found is not None, run[-1]["line"]
    return headers
