"""`rf content`: which files hold a pattern, and which of them rg would have missed."""

from collections.abc import Iterator
from functools import partial

from rf.app.cli import dashed
from rf.core.call import Call, Result
from rf.core.failure import Failure, quoted
from rf.core.findings import Span
from rf.core.request import STDIN, Query
from rf.core.wording import counted
from rf.match.pattern import Pattern, compile_query
from rf.match.regex import Engine, engine_for
from rf.match.regex.tree import PatternError
from rf.output import commands
from rf.output.envelope import warning
from rf.output.plain import is_piped
from rf.output.respond import respond
from rf.search import order
from rf.search.definitions import with_best_confirmed
from rf.search.hints import hints
from rf.search.hints.repairs import DROPPED, repairs, spelling_literals
from rf.search.matchers import matcher_for
from rf.search.pipeline import Search, searching
from rf.symbols.guesses import name_in
from rf.verbs.request import build, patterns
from rf.verbs.request.paths import check_paths


def run(call: Call) -> Result:
    split = 0 if call.has("regexp") or call.has("file") else 1
    typed, paths = call.args[:split], call.args[split:]
    request = build.from_flags(call, paths)
    query, pattern_words = patterns.settle(call, request.query, typed)
    if split > len(call.args):
        raise Failure("MISSING_ARGUMENT", "PATTERN is missing.", f"Usage: {call.verb.usage}")
    if request.has_labels and len(query.patterns) == 1 and not query.invert and not query.without_match:
        query = query._replace(defined_name=name_in(query.patterns[0], query.fixed) or "")
    if request.lines.replace is not None and query.multiline and request.detail == "matches" and not is_piped(call):
        remedy = "Add --no-heading, without --json: a page shows each line under its own number."
        raise Failure("INVALID_INPUT", "With -U, --replace can join lines, which only a pipe can show.", remedy)
    request = build.finish(call, request, query)
    query, engine = request.query, engine_for(call.environment)
    gets_hints = not query.negated and request.lines.max_lines > 0
    # With -f, a hint would print what the file holds.
    plain = query._replace(pcre=False)  # most patterns for -P mean the same without it
    repairable = gets_hints and not call.has("file") and _is_plain(plain, engine)
    mended, spelled = (repairs(plain), spelling_literals(plain)) if repairable else ([], ())
    with searching(request, call.host) as search:
        findings = search.run(tuple(dict.fromkeys([*(each for one in mended for each in one.literals), *spelled])))
        if request.limits.history:
            unmet = [path for path in request.scope.paths if path not in (STDIN, *search.paths_in_history)]
            check_paths(call, unmet, may_be_gone=False)
        if query.defined_name and not findings.timed_out:
            findings = findings._replace(hits=with_best_confirmed(search, findings.hits))
        rows, found_hints, warnings = order.arrange(findings.hits), [], []
        if not findings.timed_out:
            found_hints = _for_dashed_pattern(call, search)  # -verbose has a -v that wasn't meant
        if gets_hints and not findings.timed_out:
            if not rows.in_project:
                found_hints = found_hints or hints.for_pattern(call, search, rows, mended, respell=bool(spelled))
                found_hints += hints.for_scope(call, search, rows)
            found_hints += hints.for_exclusions(call, search, rows)
        if not paths and call.host.stdin_waiting():
            message = "Bytes were waiting on stdin, but the folder was searched. To search them, add - as the PATH."
            warnings.append(warning("STDIN_IGNORED", message, count=1, command=call.command(args=[*typed, STDIN])))
        write = partial(commands.rg, pattern_words)
        result = respond(call, search, findings, rows, write, hints=found_hints, warnings=warnings)
    return result._replace(marks=partial(_marks, compile_query(query, engine))) if _is_plain(query, engine) else result


def _is_plain(query: Query, engine: Engine) -> bool:
    """Whether it is one quick regex, which this process can parse and run."""
    try:
        return not query.may_stall and isinstance(matcher_for(query, engine), Pattern)
    except PatternError:
        return False


def _for_dashed_pattern(call: Call, search: Search) -> list[hints.Hint]:
    meant = dashed.meant(call)
    if meant is None:
        return []
    meant.config = call.config
    try:
        request = build.from_flags(meant, meant.args)
        request = build.finish(meant, request, patterns.settle(meant, request.query, ())[0])
    except Failure:
        return []
    hits = hints.added_by(search, order.arrange([]), request)
    word, files = quoted(meant.value("regexp")), counted(len(hits), "file")
    message = f"{word} was read as flags. As the pattern, it matches {files}."
    return [hints.verified("PATTERN_HINT", message, meant.command(drop=DROPPED), request, hits)] if hits else []


def _marks(pattern: Pattern, text: str) -> Iterator[Span]:
    data = text.encode()
    finder = next((each for each in pattern.forms.values() if each.find(data)), None)
    for start, end in finder.occurrences(data, 0, len(data)) if finder else ():
        if end > start:
            yield len(data[:start].decode(errors="ignore")), len(data[:end].decode(errors="ignore"))
