"""Symbols in the plain view: their headers, their bodies, and outlines."""

from collections.abc import Iterator
from itertools import groupby

from rf.core.result import Json
from rf.core.wording import counted
from rf.output.style import Style, safe

TITLED_KINDS = ("heading", "test")  # their names are prose, in which a dot qualifies nothing


def body_line(symbol: Json) -> int:
    return int(symbol["body_line" if "body_line" in symbol else "line"])


def header(symbol: Json, defines: bool) -> str:
    remarks = [f"inherited from {symbol['inherited_from']}"] if "inherited_from" in symbol else []
    if "alias" in symbol:
        remarks.append(f"as {symbol['alias']}")
    if symbol.get("cut"):
        remarks.append("cut")
    title = f"@ {'def ' if defines else ''}{symbol['name']} {symbol['line']}-{symbol['end_line']}"
    return f"{title} ({'; '.join(remarks)})" if remarks else title


def body(symbol: Json) -> Iterator[tuple[int, str, int]]:
    """Each line's number and text, and how many lines are left out after it."""
    number, left_out = body_line(symbol), dict(symbol.get("left_out", ()))
    for text in symbol.get("body", ()):
        yield number, text, left_out.get(number, 0)
        number += 1 + left_out.get(number, 0)


def gap(lines: int, style: Style) -> str:
    return style.paint("note", f"[{counted(lines, 'more line')}]")


def symbol_lines(row: Json, style: Style) -> Iterator[str]:
    """A definition with its body, or else one line a symbol, indented below the one that holds it."""
    for member, symbols in groupby(row.get("symbols", ()), lambda each: each.get("member")):
        if member is not None:
            yield style.paint("path", f"!{member}")
        # The names in `a, b = 1, 2` have one line between them.
        yield from (line for line, _ in groupby(_lines_of_text(list(symbols), style)))


def _lines_of_text(symbols: list[Json], style: Style) -> Iterator[str]:
    fields, around = _fields_by_owner(symbols), list[Json]()
    folded = {id(field) for each in fields.values() for field in each}
    for symbol in symbols:
        if id(symbol) in folded:
            continue
        if "body" in symbol:
            yield from _with_body(symbol, style)
            around.clear()
        else:
            while around and not _holds(around[-1], symbol):
                around.pop()
            yield " " * len(around) + _outline_line(symbol, bool(around), style)
        around.append(symbol)
        if own := fields.get(id(symbol)):
            yield " " * len(around) + "fields: " + safe(", ".join(each["name"].rpartition(".")[2] for each in own))


def _fields_by_owner(symbols: list[Json]) -> dict[int, list[Json]]:
    """By the id of the symbol that they follow and lie in. A field that has fields itself keeps its line."""
    owners = {each["name"].rpartition(".")[0] for each in symbols}
    latest: dict[str, Json] = {}
    fields: dict[int, list[Json]] = {}
    for symbol in symbols:
        owner = latest.get(symbol["name"].rpartition(".")[0])
        is_leaf_field = symbol["kind"] == "field" and "body" not in symbol and symbol["name"] not in owners
        if is_leaf_field and owner and _holds(owner, symbol):
            fields.setdefault(id(owner), []).append(symbol)
        else:
            latest[symbol["name"]] = symbol
    return fields


def _with_body(symbol: Json, style: Style) -> Iterator[str]:
    yield style.paint("symbol", header(symbol, defines=True))
    for number, text, left_out in body(symbol):
        yield f"{style.paint('number', str(number))}:{safe(text)}"
        if left_out:
            yield gap(left_out, style)


def _outline_line(symbol: Json, is_below_owner: bool, style: Style) -> str:
    owner, _, name = symbol["name"].rpartition(".")
    text = symbol["signature"]
    before_name = text.partition(f"{name}(")[0].partition(f"{name}<")[0]  # Go has a receiver there
    if not (is_below_owner or symbol["kind"] in TITLED_KINDS or owner.rpartition(".")[2] in before_name):
        text = f"{owner}: {text}"
    lines = f"{symbol['line']}-{symbol['end_line']}" if symbol["end_line"] > symbol["line"] else str(symbol["line"])
    return f"{style.paint('number', lines)} {safe(text)}"


def _holds(outer: Json, inner: Json) -> bool:
    """Symbols that share their lines may be siblings."""
    if (outer["line"], outer["end_line"]) == (inner["line"], inner["end_line"]):
        return bool(inner["name"].startswith(outer["name"] + "."))
    return bool(outer["line"] <= inner["line"] <= inner["end_line"] <= outer["end_line"])
