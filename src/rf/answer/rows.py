"""Hits and their lines as the JSON of `data`."""

import os

from rf.answer.envelope import iso, valid
from rf.model.call import Json
from rf.model.findings import Hit
from rf.model.lines import Match


def named(path: str) -> Json:
    if path.isascii() or (name := valid(path)) == path:
        return {"file": path}
    from base64 import b64encode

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


def row(hit: Hit, count: int | None = None, matches: list[Match] | None = None) -> Json:
    result = named(hit.name) | {"surfaced_by": surfaced_by(hit), "hidden_by": hidden_by(hit)}
    if count is not None:
        result["count"] = count
    if matches is not None:
        result["matches"] = [line(match) for match in matches]
        if any(map(is_masked, matches)):
            result["masked"] = True
    return result


def is_masked(match: Match) -> bool:
    return match.shown.masked or any(each.masked for each in match.before + match.after)


def line(match: Match) -> Json:
    result: Json = {"line": match.line, "column": match.shown.column, "text": match.shown.text}
    if match.member is not None:
        result["member"] = match.member
    if match.end_line is not None:
        result["end_line"] = match.end_line
    if match.shown.text_column is not None:
        result |= {"clipped": True, "text_column": match.shown.text_column}
    if match.before:
        result["before"] = [each.text for each in match.before]
    if match.after:
        result["after"] = [each.text for each in match.after]
    return result
