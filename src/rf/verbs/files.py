"""`rf files`: which files have a name, hidden and ignored ones included."""

import os
from functools import partial

from rf.answer import commands
from rf.answer.envelope import valid
from rf.answer.respond import respond
from rf.matchers.names import Name, for_utf8, name_query
from rf.matchers.pattern import escape
from rf.model.call import Call, Result
from rf.model.environment import printed
from rf.model.failure import quoted
from rf.model.request import Scope
from rf.request import build
from rf.search import hints, order
from rf.search.hints import Hint
from rf.search.pipeline import searching


def run(call: Call) -> Result:
    text, *paths = call.args or [""]
    if text in (".", "./", "..", "../"):  # as in `rg --files .`
        text, paths = "", call.args
    request = build.from_flags(call, paths)
    name, query = Name.read(text), request.query
    if query.case == "smart":  # settled here, since the regex has letters that the caller didn't type
        query = query._replace(case="default" if any(char.isupper() for char in text) else "insensitive")
    request = build.finish(call, request, name_query(query, name.regex(r"\A", r"\A", r"\z"), name.piece))
    request = request._replace(rows=request.rows._replace(shape="file"))
    with searching(request, call.host) as search:
        findings = search.run()
        rows, found_hints = order.arrange(findings.hits), []
        if not rows.in_project and not findings.timed_out:
            found_hints = hints.for_scope(call, search, rows)
        if not rows.hits and text and not request.scope.confined_to:
            found_hints += _names_a_path(call, text, bool(paths))
        regex = name.regex(_after_path(request.scope), "(?:^|/)", "$")
        if all(valid(hit.name) == hit.name for hit in rows.recovered + rows.other_case):
            regex = for_utf8(regex)
        write = partial(commands.rg_files, regex if text else None)
        return respond(call, search, findings, rows, write, hints=found_hints)


def _names_a_path(call: Call, text: str, has_paths: bool) -> list[Hint]:
    if os.path.isdir(call.environment.path(text)) and not has_paths:
        message = f"{quoted(text)} is a folder, and NAME is matched against the names of files."
        return [Hint("PATTERN_HINT", message, [text], call.command(args=["", text]))]
    if os.path.isfile(call.environment.path(text)) and "/" in text:
        message = f"{quoted(text)} exists, but NAME is matched against the path below PATH."
        return [Hint("PATTERN_HINT", message, [text], call.command(given=(), args=["", text]))]
    return []


def _after_path(scope: Scope) -> str:
    prefixes = sorted({escape(printed(path).rstrip("/")) for path in scope.paths})
    return r"^(?:\./+)*" + (f"(?:{'|'.join(prefixes)})/*" if prefixes != [""] else "/*")
