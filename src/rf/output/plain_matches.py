"""Matches in the plain view, with their context, under the headers of their symbols."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby

from rf.core.result import Json
from rf.output import plain_rows
from rf.output.plain_symbols import body, body_line, gap, header
from rf.output.style import Style, safe


def draw(envelope: Json, style: Style) -> str:
    """Beside matches in code, those in prose are seldom the answer, so their headings are left out."""
    rows = envelope["data"]
    has_code = any(symbol["kind"] != "heading" for row in rows for symbol in row.get("symbols", ()))
    return plain_rows.listing(list(map(_without_headings, rows)) if has_code else rows, match_lines, style)


def _without_headings(row: Json) -> Json:
    """Under -W a heading brings its section, and stays."""
    kept = [symbol for symbol in row.get("symbols", ()) if symbol["kind"] != "heading" or "body" in symbol]
    return row | {"symbols": kept} if "symbols" in row else row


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
        for number, text, left_out in body(symbol):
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
            yield gap(gaps[number], style)


def _headers(matches: list[Json], symbols: list[Json]) -> dict[int, str]:
    """By the line that each stands above: one for each run of matches in a symbol."""
    by_name: dict[str, list[Json]] = {}
    for symbol in sorted(symbols, key=lambda each: (each["line"], -each["end_line"])):
        by_name.setdefault(symbol["name"], []).append(symbol)

    def around(name: str, line: int) -> Json | None:
        namesakes = by_name.get(name, [])
        begun = bisect_right(namesakes, line, key=lambda each: each["line"])
        latest_first = (namesakes[at] for at in reversed(range(begun)))
        return next((each for each in latest_first if line <= each["end_line"]), None)

    def owner_of(symbol: Json) -> Json | None:
        """Of a field, or of a key of one line."""
        if symbol["kind"] != "field" and not (symbol["kind"] == "key" and _is_one_line(symbol)):
            return None
        parts = symbol["name"].split(".")
        owners = (around(".".join(parts[:cut]), symbol["line"]) for cut in reversed(range(1, len(parts))))
        return next(filter(None, owners), None)

    def symbol_of(match: Json) -> Json | None:
        symbol = around(match.get("symbol", ""), match["line"])
        symbol = symbol and (owner_of(symbol) or symbol)
        return None if symbol and _speaks_for_itself(symbol) else symbol

    headers: dict[int, str] = {}
    bodies = [each for each in symbols if "body" in each and not owner_of(each)]
    defined = {each["symbol"] for each in matches if each.get("role") == "definition"}
    for symbol in bodies:
        headers.setdefault(body_line(symbol), header(symbol, symbol["name"] in defined))
    in_bodies = {number for symbol in bodies for number, _, _ in body(symbol)}
    inside, last = False, 0
    for found, group in groupby(matches, symbol_of):
        run = list(group)
        first = max(last + 1, run[0]["line"] - len(run[0].get("before", ())))
        if found and run[0]["line"] not in in_bodies:
            defines = any(each.get("role") == "definition" and each["symbol"] == found["name"] for each in run)
            headers[min(first, run[0]["line"])] = header(found, defines)
        elif inside and not found:
            headers.setdefault(min(first, run[0]["line"]), "@")
        inside, last = found is not None, run[-1]["line"]
    return headers


def _is_one_line(symbol: Json) -> bool:
    return bool(symbol["line"] == symbol["end_line"])


def _speaks_for_itself(symbol: Json) -> bool:
    """Whether its one line says all that a header would."""
    return _is_one_line(symbol) and ("." not in symbol["name"] or symbol["kind"] in ("field", "key", "test"))
