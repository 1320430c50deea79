"""The plain views of `diff` and `log`."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from rf.core.result import Json
from rf.core.wording import counted, series
from rf.output.style import Style, as_text, safe
from rf.search.changes.edits import same_at_start

SHORT_SIGNATURE = 60  # characters; of longer ones, what both begin and end with is left out
NAMES_FOLDED = 20  # of the members of a symbol that came or went as a whole
PAINTS = {"+": "good", "-": "bad"}
WHOLE = ("added", "removed", "moved")


class _Listed(NamedTuple):
    symbol: Json
    members: list[str]  # those that only share its fate


def plain_diff(envelope: Json, style: Style) -> str:
    return as_text(line for row in envelope["data"] for line in _file(row, style))


def _file(row: Json, style: Style) -> Iterator[str]:
    remarks = [f"was {row['old_file']}"] if "old_file" in row else [row["status"]] * (row["status"] != "modified")
    remarks += [*row.get("notes", ()), *["continued"] * ("continued" in row)]
    heading = style.paint("path", row["file"]) + (style.paint("note", f" ({'; '.join(remarks)})") if remarks else "")
    outside = row.get("outside")
    if outside and not row["symbols"] and "moved_out" not in row:
        yield heading + _counts(outside)
    else:
        yield heading
        if outside:
            yield f" outside symbols{_counts(outside)}"
    yield from _hunks(outside or {}, style)
    for _, run in groupby(_folded(row), lambda each: _line_key(each.symbol)):
        yield from _symbols(row, list(run), style)
    for move in row.get("moved_out", ()):
        yield f" moved to {style.paint('path', move['file'])}: {safe(_some(move['names'], move['count']))}"


def _has_details(symbol: Json) -> bool:
    return bool(symbol.get("callers")) or any(key in symbol for key in ("hunks", "more_callers", "old_signature"))


def _line_key(symbol: Json) -> object:
    """Neighbours with the same key share a line."""
    return id(symbol) if _has_details(symbol) else (symbol["change"], symbol.get("old_file"))


def _folded(row: Json) -> list[_Listed]:
    listed: list[_Listed] = []
    for symbol in row["symbols"]:
        went_along = symbol["change"] == "moved" and symbol["old_file"] == row.get("old_file")
        is_only_around = symbol["change"] == "body" and not symbol["added"] and not symbol["removed"]
        if _has_details(symbol):
            listed.append(_Listed(symbol, []))
        elif listed and _shares_fate(symbol, listed[-1].symbol) and not went_along:
            owner, members = listed[-1]
            member = symbol["name"].removeprefix(owner["name"] + ".")
            if _is_worth_naming(symbol, member, owner) and _name(member) not in members:
                members.append(_name(member))
        elif not went_along and not is_only_around:
            listed.append(_Listed(symbol, []))
    return listed


def _is_worth_naming(symbol: Json, member: str, owner: Json) -> bool:
    """Not the keys below a key, the fields of a field, nor what a test defines for itself."""
    if symbol["kind"] in ("function", "method", "test", "heading"):
        return bool(owner["kind"] != "test" or symbol["kind"] == "test")
    return owner["kind"] not in ("test", "key") and "." not in member


def _name(name: str) -> str:
    return f'"{name}"' if " " in name else name


def _shares_fate(symbol: Json, owner: Json) -> bool:
    is_inside = owner["line"] <= symbol["line"] <= symbol["end_line"] <= owner["end_line"]
    is_member = owner["line"] < owner["end_line"] or symbol["name"].startswith(owner["name"] + ".")
    return is_inside and is_member and symbol["change"] == owner["change"] and owner["change"] in WHOLE


def _symbols(row: Json, run: list[_Listed], style: Style) -> Iterator[str]:
    """One that has details is alone in its run."""
    symbol, old_file = run[0].symbol, run[0].symbol.get("old_file")
    source = "" if old_file in (None, row.get("old_file")) else f", from {style.paint('path', old_file)}"
    mentions = [_mention(each, run[at - 1].symbol["name"] if at else "", style) for at, each in enumerate(run)]
    yield f" {symbol['change']} {', '.join(mentions)}{source}"
    if "old_signature" in symbol and "hunks" not in symbol:
        old, new = _where_they_differ(symbol["old_signature"], symbol["signature"])
        yield from (f"  {style.paint('bad', '- ' + old)}", f"  {style.paint('good', '+ ' + new)}")
    yield from _hunks(symbol, style)
    yield from _callers(symbol, style)


def _mention(listed: _Listed, previous: str, style: Style) -> str:
    """A name that begins with a dot has the owner of the previous one."""
    symbol, members = listed
    name, first, last = symbol["name"], symbol["line"], symbol["end_line"]
    owner = name.rpartition(".")[0]
    if owner and " " not in name and previous.rpartition(".")[0] == owner:
        name = name.removeprefix(owner)
    text = style.paint("symbol", _name(name))
    if symbol["change"] != "removed":
        text += " " + style.paint("number", f"{first}-{last}" if last > first else str(first))
    if symbol["change"] in ("body", "signature") and "hunks" not in symbol:
        text += _counts(symbol)
    return text + (f" ({safe(_some(members, len(members)))})" if members else "")


def _callers(symbol: Json, style: Style) -> Iterator[str]:
    callers, more = symbol.get("callers", []), symbol.get("more_callers", {})
    for caller in callers:
        label = ("override" if caller["role"] == "override" else "caller") + "?" * (caller["certainty"] != "certain")
        place = f"{style.paint('path', caller['file'])}:{caller['line']}"
        yield f"  {style.paint('note', label)} {place}:{safe(caller['text'])}"
    if symbol.get("compatible") and (callers or more):
        yield "  " + style.paint("note", f"calls still fit ({counted(len(callers) + sum(more.values()), 'use')})")
    elif symbol.get("compatible") and "callers" not in symbol and "hunks" not in symbol:
        yield "  " + style.paint("note", "calls still fit")
    elif more:
        counts = series([f"{count} {certainty}" for certainty, count in more.items() if count])
        yield "  " + style.paint("note", f"{'more callers' if callers else 'callers'}: {counts}")


def _some(names: list[str], total: int) -> str:
    more = total - len(names[:NAMES_FOLDED])
    return ", ".join(names[:NAMES_FOLDED]) + (f" and {more} more" if more else "")


def _counts(told: Json) -> str:
    return "".join(f" {mark}{told[key]}" for mark, key in (("+", "added"), ("-", "removed")) if told[key])


def _where_they_differ(old: str, new: str) -> tuple[str, str]:
    """With one parameter on either side."""
    if max(len(old), len(new)) <= SHORT_SIGNATURE:
        return old, new
    before, after = (re.split(r"(?=, )|(?<=\()|(?=\))", each) for each in (old, new))
    start = max(0, same_at_start(before, after) - 1)
    end = max(0, same_at_start(before[start:][::-1], after[start:][::-1]) - 1)
    old, new = (
        "…" * bool(start) + "".join(each[start : len(each) - end]) + "…" * bool(end) for each in (before, after)
    )
    return old, new


def _hunks(told: Json, style: Style) -> Iterator[str]:
    for hunk in told.get("hunks", ()):
        yield style.paint("number", f"@@ {hunk['line']}")
        yield from (style.paint(PAINTS[line[0]], line) if line[0] in PAINTS else safe(line) for line in hunk["lines"])


def plain_log(envelope: Json, style: Style) -> str:
    return as_text(line for row in envelope["data"] for line in _commits(row, style))


def _commits(row: Json, style: Style) -> Iterator[str]:
    remarks = ["continued"] if "continued" in row else []
    if row.get("uncommitted"):
        remarks.append("has uncommitted changes" if row["commits"] else "in no commit yet")
    said = style.paint("note", f" ({'; '.join(remarks)})") if remarks else ""
    yield f"{style.paint('symbol', row['name'])} {style.paint('path', row['file'])}:{row['line']}{said}"
    file = row["file"]
    for commit in row["commits"]:
        remarks = [] if commit["change"] == "body" else [commit["change"]]
        remarks += [f"was {commit['old_name']}"] if "old_name" in commit else []
        remarks += [f"from {commit['old_file']}"] if "old_file" in commit else []
        if commit.get("file", row["file"]) != file:
            file = commit.get("file", row["file"])
            remarks.append(f"in {file}")
        said = style.paint("note", f" [{', '.join(remarks)}]") if remarks else ""
        id = style.paint("number", commit["commit"][:12])
        yield f"{id} {commit['date'][:10]} {safe(commit['author'])}: {safe(commit['subject'])}{said}"
        yield from _hunks(commit, style)
