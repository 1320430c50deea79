"""The plain view of `rf about`: a file's best symbols as an outline has them, and its best lines among them."""

from collections.abc import Iterator

from rf.core.result import Json
from rf.core.wording import reasons
from rf.output.plain_symbols import symbol_lines
from rf.output.style import Style, as_text, safe

WORDS_SHOWN = 10  # a stack trace has dozens


def draw(envelope: Json, style: Style) -> str:
    rows = envelope["data"]
    between = "\n" if any("matches" in row for row in rows) else ""  # under -l there are none
    return between.join(as_text(_lines(row, style)) for row in rows)


def _lines(row: Json, style: Style) -> Iterator[str]:
    more = len(row["words"]) - WORDS_SHOWN
    words = " ".join(row["words"][:WORDS_SHOWN]) + (f" and {more} more" if more > 0 else "")
    remarks = "; ".join([words, *reasons(row["hidden_by"])])
    yield f"{style.paint('path', row['file'])}  {style.paint('note', f'({remarks})')}"
    matches = row.get("matches", [])
    for symbol in row.get("symbols", ()):
        yield from symbol_lines({"symbols": [symbol]}, style)
        inside = [match for match in matches if symbol["line"] <= match["line"] <= symbol["end_line"]]
        yield from (" " + _match(match, style) for match in inside if not _is_shown(match, symbol))
        matches = [match for match in matches if match not in inside]
    yield from (_match(match, style) for match in matches)


def _is_shown(match: Json, symbol: Json) -> bool:
    if "body" in symbol:
        first = symbol["body_line" if "body_line" in symbol else "line"]
        return match["line"] in range(first, first + len(symbol["body"]))
    return match["text"].strip(" \t{:;") in symbol["signature"]


def _match(match: Json, style: Style) -> str:
    clipped = " [clipped]" if "clipped" in match else ""
    return f"{style.paint('number', str(match['line']))}:{safe(match['text'].strip())}{clipped}"
