"""Hits and their lines as the JSON of `data`."""

import os
from base64 import b64encode
from bisect import bisect_left, bisect_right
from itertools import groupby

from rf.core.findings import Hit
from rf.core.lines import Entry, Excerpt, Match, ShownSymbol
from rf.core.request import Request
from rf.core.result import Json
from rf.output.envelope import iso, valid


def named(path: str) -> Json:
    if path.isascii() or (name := valid(path)) == path:
        return {"file": path}
    return {"file": name, "file_base64": b64encode(os.fsencode(path)).decode()}


def surfaced_by(hit: Hit) -> str:
    return (hit.filters or ("default",))[-1]


def hidden_by(hit: Hit) -> list[Json]:
    return [{"filter": name, **_details(hit, name)} for name in hit.filters]


def _details(hit: Hit, name: str) -> Json:
    rule, past = hit.hidden_by.rule, hit.source.version
    if name == "ignore" and rule:
        return {"rule": rule.text, "source": rule.source, "line": rule.line}
    if name == "hidden":
        return {"rule": hit.hidden_by.dot}
    if name == "encoding":
        return {"encoding": hit.read_as.encoding}
    if name == "history" and past:
        told = {"commit": past.commit, "removed_in": past.removed_in, "date": iso(past.time), "subject": past.subject}
        return told | {"moved_to": valid(past.moved_to)} if past.moved_to else told
    return {}


def heading(hit: Hit) -> Json:
    """The keys of every row that is a file."""
    result = named(hit.name) | {"surfaced_by": surfaced_by(hit), "hidden_by": hidden_by(hit)}
    if first := hit.introduced:
        result["introduced"] = commit(first.commit, first.time, first.author, first.subject)
    return result | {"third_party": True} if hit.is_third_party else result


def commit(id: str, time: int, author: str, subject: str) -> Json:
    return {"commit": id, "date": iso(time), "author": author, "subject": subject}


def of_file(excerpt: Excerpt, entries: list[Entry], request: Request) -> Json:
    return {}


def of_count(excerpt: Excerpt, entries: list[Entry], request: Request) -> Json:
    result = {"count": excerpt.lines}
    return result | {"occurrences": excerpt.occurrences} if request.lines.only else result


def of_matches(excerpt: Excerpt, entries: list[Entry], request: Request) -> Json:
    result: Json = {"count": excerpt.lines, "matches": [_match(entry, entry.match) for entry in entries if entry.match]}
    if symbols := _enclosing(entries, request.lines.bodies):
        result["symbols"] = symbols
    return result


def of_definitions(excerpt: Excerpt, entries: list[Entry], request: Request) -> Json:
    symbols = []
    for (symbol, member), lines in groupby(entries, lambda entry: (entry.symbol, entry.member)):
        if symbol:
            symbols.append(_symbol(symbol, list(lines)) | _declaration(symbol) | ({"member": member} if member else {}))
    return {"symbols": symbols}


def _declaration(symbol: ShownSymbol) -> Json:
    result: Json = {"signature": symbol.signature}
    if symbol.bases:
        result["bases"] = list(symbol.bases)
    if symbol.inherited_from:
        result["inherited_from"] = symbol.inherited_from
    if symbol.alias:
        result["alias"] = symbol.alias
    return result


def of_outline(excerpt: Excerpt, entries: list[Entry], request: Request) -> Json:
    result = of_definitions(excerpt, entries, request)
    return result | {"unparsed": excerpt.unparsed} if excerpt.unparsed else result


def of_text(excerpt: Excerpt, entries: list[Entry], request: Request) -> Json:
    result: Json = {"member": excerpt.member} if excerpt.member else {}
    if request.run.abridged and excerpt.symbol and "." in excerpt.symbol.name:
        result["symbol"] = excerpt.symbol.name
    result |= {"line": entries[0].line if entries else 1, "lines": [each.text.text for each in entries if each.text]}
    return result | {"cut": True} if len(entries) < excerpt.total else result


def marks(entries: list[Entry], continued: bool) -> Json:
    holding = {
        "continued": continued,
        "clipped": any(entry.text and entry.text.text_column for entry in entries),
        "masked": any(entry.is_masked for entry in entries),
    }
    return {key: True for key, holds in holding.items() if holds}


def _enclosing(entries: list[Entry], bodies: bool) -> list[Json]:
    """The symbols that the entries are in, and the owners of the short fields and keys among them."""
    result = []
    for member, group in groupby(entries, lambda entry: entry.member):
        lines = list(group)
        numbers = [entry.line for entry in lines]
        innermost = [entry.symbol for entry in lines if entry.symbol]
        for symbol in dict.fromkeys(each for inner in innermost for each in (inner.owner, inner) if each):
            inside = lines[bisect_left(numbers, symbol.line) : bisect_right(numbers, symbol.end_line)] if bodies else []
            result.append(_symbol(symbol, inside) | ({"member": member} if member else {}))
    return result


def _symbol(symbol: ShownSymbol, entries: list[Entry]) -> Json:
    result: Json = {"name": symbol.name, "kind": symbol.kind, "line": symbol.line, "end_line": symbol.end_line}
    if body := {entry.line: entry.text.text for entry in entries if entry.text}:
        result["body"] = list(body.values())
        left_out = {entry.line: entry.left_out for entry in entries if entry.left_out}
        if left_out:  # only for the plain view
            result["left_out"] = list(map(list, left_out.items()))
        if len(body) + sum(left_out.values()) <= symbol.end_line - symbol.line:
            result |= {"cut": True, "body_line": min(body)}
    return result


def member_of(entry: Entry) -> Json:
    return {} if entry.member is None else {"member": entry.member}


def _match(entry: Entry, match: Match) -> Json:
    result: Json = {"line": match.line, "column": match.shown.column, "text": match.shown.text}
    result |= member_of(entry)
    if entry.symbol:
        result["symbol"] = entry.symbol.name
    if entry.role:
        result["role"] = entry.role
    if match.end_line is not None:
        result["end_line"] = match.end_line
    if match.shown.text_column is not None:
        result |= {"clipped": True, "text_column": match.shown.text_column}
    if match.before:
        result["before"] = [each.text for each in match.before]
    if match.after:
        result["after"] = [each.text for each in match.after]
    return result
