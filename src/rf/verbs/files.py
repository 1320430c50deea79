"""`rf files`: which files have a name, hidden and ignored ones included."""

import os
from functools import partial

from rf.answer import commands
from rf.answer.envelope import valid, warning
from rf.matchers.names import Name, NameScanner, for_utf8
from rf.matchers.pattern import Query, compile_query, escape
from rf.matchers.regex.tree import PatternError
from rf.model.call import Call, Json, Result
from rf.model.failure import Failure, quoted
from rf.request import build as requests
from rf.request import patterns as queries
from rf.search import hints
from rf.search.pipeline import Listing
from rf.workers.pool import Plan
from rf.workspace.scope import Scope
from rf.workspace.walk import printed


def run(call: Call) -> Result:
    text, *paths = call.args or [""]
    if text in (".", "./", "..", "../"):  # as in `rg --files .`
        text, paths = "", call.args
    name, case = Name.read(text), call.last_of(*queries.CASE_FLAGS)
    if case == "-S":  # settled here, since the regex has letters that the caller didn't type
        case = "" if any(char.isupper() for char in text) else "-i"
    request = requests.settle(call, paths, (text, case))
    scope = request.scope
    query = name_query(name.regex(r"\A", r"\A", r"\z"), text, case, scope.skip)
    with requests.pool_for(call) as pool:
        listing = Listing(call, request, pool)
        listing.found += pool.run(Plan(NameScanner, (scope, request.own, query, name.on_path)), listing.starts())
        rows = listing.arrange()
        if not rows.in_project and not pool.timed_out:
            widened = Plan(NameScanner, (scope.widened(), request.own, query, name.on_path))
            listing.warnings += hints.for_scope(listing, rows, widened)
        if not rows.hits and text and not scope.fence and os.path.exists(text):
            listing.warnings += _names_a_path(call, text, bool(paths))
        regex = name.regex(_after_path(scope), "(?:^|/)", "$")
        if all(valid(hit.path) == hit.path for hit in rows.recovered + rows.other_case):
            regex = for_utf8(regex)
        piped = Query((regex,), case=case) if text else None
        return listing.answer(partial(commands.rg_files, listing.on_disk, piped, listing.vcs_folders), None, rows)


def _names_a_path(call: Call, text: str, has_paths: bool) -> list[Json]:
    if os.path.isdir(text) and not has_paths:
        msg = f"{quoted(text)} is a folder, and NAME is matched against the names of files."
        return [warning("PATTERN_HINT", msg, [text], command=call.command(args=["", text]))]
    if os.path.isfile(text) and "/" in text:
        msg = f"{quoted(text)} exists, but NAME is matched against the path below PATH."
        return [warning("PATTERN_HINT", msg, [text], command=call.command(given=(), args=["", text]))]
    return []


def name_query(regex: str, text: str, case: str, skip: frozenset[str]) -> Query:
    # A name that isn't UTF-8 comes as stand-ins, which are matched as the bytes that they stand for.
    regex = "".join(f"(?-u:\\x{ord(char) - 0xDC00:02x})" if "\udc80" <= char <= "\udcff" else char for char in regex)
    query = Query((regex,), case=case, multiline=True, skip=skip | {"crlf"})
    try:
        compile_query(query)
    except PatternError as error:
        raise Failure("BAD_PATTERN", f"The name {quoted(text)} can't be matched: {error}.", "Simplify it.") from None
    return query


def _after_path(scope: Scope) -> str:
    prefixes = sorted({escape(printed(path).rstrip("/")) for path in scope.paths})
    return r"^(?:\./+)*" + (f"(?:{'|'.join(prefixes)})/*" if prefixes != [""] else "/*")
