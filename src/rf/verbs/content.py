"""`rf content`: which files hold a pattern, and which of them rg would have missed."""

from collections.abc import Iterator
from functools import partial

from rf.answer import commands
from rf.answer.envelope import warning
from rf.answer.respond import respond
from rf.matchers.pattern import Pattern, compile_query
from rf.model.call import Call, Result
from rf.model.failure import Failure
from rf.model.findings import Span
from rf.request import build, patterns
from rf.request.paths import check_paths
from rf.search import hints, order
from rf.search.definitions import with_best_confirmed
from rf.search.pipeline import searching
from rf.search.repairs import repairs
from rf.symbols.guesses import name_in


def run(call: Call) -> Result:
    split = 0 if call.has("regexp") or call.has("file") else 1
    typed, paths = call.args[:split], call.args[split:]
    request = build.from_flags(call, paths)
    query, pattern_words = patterns.settle(call, request.query, typed)
    if split > len(call.args):
        raise Failure("MISSING_ARGUMENT", "PATTERN is missing.", f"Usage: {call.verb.usage}")
    if request.has_labels and len(query.patterns) == 1:
        query = query._replace(defined_name=name_in(query.patterns[0], query.fixed) or "")
    request = build.finish(call, request, query)
    mended = [] if call.has("file") else repairs(query)  # a hint would print what the file holds
    with searching(request, call.host) as search:
        findings = search.run(tuple(dict.fromkeys(literal for repair in mended for literal in repair.literals)))
        if request.limits.history:
            check_paths(call, [path for path in paths if path not in search.paths_in_history], may_be_gone=False)
        if query.defined_name and not findings.timed_out:
            findings = findings._replace(hits=with_best_confirmed(request, findings.hits))
        rows, found_hints, warnings = order.arrange(findings.hits), [], []
        if not rows.in_project and not findings.timed_out:
            found_hints = hints.for_pattern(call, search, rows, mended, paths) + hints.for_scope(call, search, rows)
        if not paths and call.host.stdin_waiting():
            message = "Bytes were waiting on stdin, but rf searches files only. To filter a pipe, use rg."
            warnings.append(warning("STDIN_IGNORED", message, count=1))
        write = partial(commands.rg, pattern_words)
        result = respond(call, search, findings, rows, write, hints=found_hints, warnings=warnings)
    return result._replace(marks=partial(_marks, compile_query(query)))


def _marks(pattern: Pattern, text: str) -> Iterator[Span]:
    data = text.encode()
    finder = next((each for each in pattern.forms.values() if each.find(data)), None)
    for start, end in finder.occurrences(data, 0, len(data)) if finder else ():
        if end > start:
            yield len(data[:start].decode(errors="ignore")), len(data[:end].decode(errors="ignore"))
