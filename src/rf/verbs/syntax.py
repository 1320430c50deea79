"""`rf syntax`: which files hold an ast-grep pattern."""

from rf.answer import commands
from rf.answer.envelope import valid
from rf.answer.respond import respond, without_ast_grep
from rf.matchers.languages import LANGUAGES, NAMES
from rf.model.call import Call, Result
from rf.model.failure import Failure, closest, quoted
from rf.model.request import Query
from rf.model.wording import counted
from rf.request import build
from rf.search import hints, order
from rf.search.pipeline import Search, searching

REMEDY = "Give one complete expression or statement, with $A for a node and $$$A for several. For text, use rf content."


def run(call: Call) -> Result:
    pattern, *paths = call.args
    request = build.from_flags(call, paths)
    language = _language(call, request.query.language)
    query = request.query._replace(kind="syntax", patterns=(pattern,), language=language)
    with searching(build.finish(call, request, query), call.host) as search:
        try:
            from rf.matchers import syntax
        except ImportError:
            return without_ast_grep(call, search)
        if cause := "it isn't UTF-8" if valid(pattern) != pattern else syntax.refusal(pattern, language):
            raise _bad_pattern(query, cause)
        findings = search.run()
        rows, found_hints = order.arrange(findings.hits), []
        if not rows.in_project and not findings.timed_out:
            found_hints = _with_a_semicolon(call, search, rows) + hints.for_scope(call, search, rows)
        return respond(call, search, findings, rows, commands.ast_grep, hints=found_hints)


def _language(call: Call, typed: str) -> str:
    if typed.lower() in NAMES:
        return NAMES[typed.lower()]
    near = closest(typed.lower(), NAMES)
    correction = near and call.with_flag_value(typed, NAMES[near])
    remedy = f"Use one of: {', '.join(LANGUAGES)}."
    raise Failure("INVALID_INPUT", f"There is no language {quoted(typed)}.", remedy, correction)


def _bad_pattern(query: Query, cause: str) -> Failure:
    return Failure("BAD_PATTERN", f"The pattern {quoted(query.patterns[0])} isn't {query.language}: {cause}.", REMEDY)


def _with_a_semicolon(call: Call, search: Search, rows: order.Rows) -> list[hints.Hint]:
    from rf.matchers import syntax

    query = search.request.query
    (pattern,), language = query.patterns, query.language
    # An error node proves little: ast-grep matches well with some, as with f($A) in Rust.
    alone, ended = syntax.parses(pattern, language), syntax.parses(pattern + ";", language)
    if not rows.hits and not alone and not ended:
        raise _bad_pattern(query, "it has a syntax error, and matches nothing")
    if alone or not ended or syntax.refusal(pattern + ";", language):
        return []
    request = search.request.with_query(query._replace(patterns=(pattern + ";",)))
    hits = hints.added_by(search, rows, request)
    message = f"The pattern matches {counted(len(hits), 'file')} with a ';' at its end."
    command = call.command(drop=("cursor",), args=[pattern + ";", *call.args[1:]])
    return [hints.verified("PATTERN_HINT", message, command, request, hits)] if hits else []
