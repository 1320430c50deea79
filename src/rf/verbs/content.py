"""`rf content`: which files hold a pattern, and which of them rg would have missed."""

from collections.abc import Iterator
from functools import partial

from rf.core import flags, habits
from rf.core.failure import Failure, quoted
from rf.core.filters import FILTERS
from rf.core.findings import Findings, Span
from rf.core.follow_up import FollowUp
from rf.core.request import STDIN, Query, Request
from rf.core.result import Json, Result
from rf.core.schemas import COMMIT, INTEGER, STRING, array, file_row, hidden_by, record, with_matches
from rf.core.wording import counted
from rf.match.pattern import Pattern, compile_query
from rf.match.regex import Engine, engine_for
from rf.match.regex.tree import PatternError
from rf.output import commands, plain_matches
from rf.output.envelope import warning
from rf.output.respond import Found, respond
from rf.search import order
from rf.search.definitions import with_best_confirmed
from rf.search.hints import hints
from rf.search.hints.repairs import DROPPED, Repair, repairs, spelling_literals
from rf.search.matchers import matcher_for
from rf.search.pipeline import Search, searching
from rf.symbols.guesses import name_in
from rf.verbs import offers
from rf.verbs.request import build, patterns
from rf.verbs.request.paths import check_paths
from rf.verbs.verb import LINE_SEARCH_FLAGS, PATHS, Arg, AsTool, Call, Verb


def run(call: Call) -> Result:
    request, pattern_words = _request(call)
    engine = engine_for(call.environment)
    mended, spelled = _repairs(call, request, engine)
    literals = [*(each for repair in mended for each in repair.literals), *spelled]
    with searching(request, call.host) as search:
        findings = _search(call, search, tuple(dict.fromkeys(literals)))
        rows = order.arrange(findings.hits)
        found_hints = [] if findings.timed_out else _hints(call, search, rows, mended, respell=bool(spelled))
        warnings = _stdin_warnings(call) + ([] if rows.hits or found_hints else offers.about(search))
        found = Found(findings, rows, partial(commands.rg, pattern_words), found_hints, warnings)
        result = respond(call.session, search, found)
    if _is_plain(request.query, engine):
        return result._replace(marks=partial(_marks, compile_query(request.query, engine)))
    return result


def _request(call: Call) -> tuple[Request, list[str]]:
    """Also the words that give its patterns to rg."""
    request = build.from_flags(call, call.paths)
    query, pattern_words = patterns.settle(call, request.query, [] if call.has_pattern_flag else call.args[:1])
    if request.has_labels and len(query.patterns) == 1 and not query.negated:
        query = query._replace(defined_name=name_in(query.patterns[0], query.fixed) or "")
    joins_lines = request.lines.replace is not None and query.multiline
    if joins_lines and request.detail == "matches" and not call.session.piped:
        remedy = "Add --no-heading, without --json: a page shows each line under its own number."
        raise Failure("INVALID_INPUT", "With -U, --replace can join lines, which only a pipe can show.", remedy)
    return build.finish(call, request, query), pattern_words


def _gets_hints(request: Request) -> bool:
    return not request.query.negated and request.lines.max_lines > 0


def _repairs(call: Call, request: Request, engine: Engine) -> tuple[list[Repair], tuple[str, ...]]:
    """Those that an empty answer would try, and the literals of the pattern's other spellings."""
    query = request.query._replace(pcre=False)  # most patterns for -P mean the same without it
    would_quote_a_file = call.has("file")
    if not _gets_hints(request) or would_quote_a_file or not _is_plain(query, engine):
        return [], ()
    return repairs(query), spelling_literals(query)


def _search(call: Call, search: Search, hint_literals: tuple[str, ...]) -> Findings:
    request, findings = search.request, search.run(hint_literals)
    if request.limits.history:
        unmet = [path for path in request.scope.paths if path not in (STDIN, *search.paths_in_history)]
        check_paths(call, unmet, may_be_gone=False)
    if request.query.defined_name and not findings.timed_out:
        return findings._replace(hits=with_best_confirmed(search, findings.hits))
    return findings


def _hints(call: Call, search: Search, rows: order.Rows, mended: list[Repair], respell: bool) -> list[hints.Hint]:
    found = _for_dashed_pattern(call, search)  # -verbose has a -v that wasn't meant
    if not _gets_hints(search.request):
        return found
    if not rows.in_project:
        found = found or hints.for_pattern(search, rows, mended, respell)
        found += hints.for_scope(search, rows)
        if not found and not call.has("file"):
            found = hints.for_message(search, rows)
    return found + hints.for_exclusions(search, rows)


def _stdin_warnings(call: Call) -> list[Json]:
    if call.paths or not call.host.stdin_waiting():
        return []
    message = "Bytes were waiting on stdin, but the folder was searched. To search them, add - as the PATH."
    return [warning("STDIN_IGNORED", message, count=1, command=FollowUp(args=[*call.args, STDIN]))]


def _is_plain(query: Query, engine: Engine) -> bool:
    """Whether it is one quick regex, which this process can parse and run."""
    try:
        return not query.may_stall and isinstance(matcher_for(query, engine), Pattern)
    except PatternError:
        return False


def _for_dashed_pattern(call: Call, search: Search) -> list[hints.Hint]:
    meant = call.if_dashed
    if meant is None:
        return []
    meant.session = call.session
    try:
        request = build.from_flags(meant, meant.args)
        request = build.finish(meant, request, patterns.settle(meant, request.query, ())[0])
    except Failure:
        return []
    hits = hints.added_by(search, order.arrange([]), request)
    word, files = quoted(meant.value("regexp")), counted(len(hits), "file")
    message = f"{word} was read as flags. As the pattern, it matches {files}."
    return [hints.verified("PATTERN_HINT", message, meant.in_full(DROPPED), request, hits)] if hits else []


def _marks(pattern: Pattern, text: str) -> Iterator[Span]:
    data = text.encode()
    finder = next((each for each in pattern.forms.values() if each.find(data)), None)
    for start, end in finder.occurrences(data, 0, len(data)) if finder else ():
        if end > start:
            yield len(data[:start].decode(errors="ignore")), len(data[:end].decode(errors="ignore"))


VERB = Verb(
    name="content",
    summary="Which files hold this regex, and which of them would rg have missed?",
    args=(Arg("pattern", "A regex in ripgrep's dialect, unless -e or -f gives one."), PATHS),
    flags=habits.with_opposites(*flags.CONTENT, *LINE_SEARCH_FLAGS, *habits.WITHOUT_EFFECT_ON_PATTERNS),
    examples=("rf content DB_DSN . --json", "rf content -F 'connect(' -t py -C 2", "rf content --history legacy_flag"),
    related=("rf why", "rf files", "rf syntax"),
    row=file_row(
        hidden_by(*FILTERS),
        occurrences=INTEGER,
        introduced=record(COMMIT),
        **with_matches(before=array(STRING), after=array(STRING)),
    ),
    run=run,
    plain=plain_matches.draw,
    tool=AsTool(
        brief=(
            "ignore-case",
            "fixed-strings",
            "type",
            "glob",
            "context",
            "function-context",
            "files-with-matches",
            "history",
            "cursor",
        ),
        advice="The main search: use it in place of grep.",
    ),
    warm=True,
    scans=True,
)
