"""`rf syntax`: which files hold an ast-grep pattern."""

import os
import re
from functools import partial

import orjson

from rf.core import flags, habits
from rf.core.failure import Failure, closest, quoted
from rf.core.findings import Findings, Hit
from rf.core.follow_up import FollowUp, corrected_value
from rf.core.request import Query
from rf.core.result import Result
from rf.core.schemas import INTEGER, file_row, hidden_by, with_matches
from rf.core.shapes import Flag
from rf.output import commands, kinds
from rf.output.envelope import valid
from rf.output.respond import Found, respond, without_ast_grep
from rf.search import order
from rf.search.hints import hints
from rf.search.pipeline import Search, searching
from rf.symbols.patterns.grammars import LANGUAGES, NAMES, suffix_of
from rf.verbs.request import build
from rf.verbs.verb import LINE_SEARCH_FLAGS, PATHS, Arg, AsTool, Call, Verb

REMEDY = "Give one complete expression or statement, with $A for a node and $$$A for several. For text, use rf content."
TAKE_ANY_TEXT = ("html", "markdown", "yaml")


def run(call: Call) -> Result:
    pattern, *paths = call.args
    request = build.from_flags(call, paths)
    query = request.query._replace(kind="syntax", patterns=(pattern,), language=_language(call))
    with searching(build.finish(call, request, query), call.host) as search:
        try:
            from rf.search.hints import syntax_hints
        except ImportError:
            return without_ast_grep(call.session, search)
        _check_pattern(query)
        findings = _search(search)
        rows, found_hints = order.arrange(findings.hits), []
        if not findings.timed_out:
            found_hints = syntax_hints.for_sisters(search, rows)
            if not rows.in_project:
                found_hints = found_hints or hints.for_scope(search, rows)
            if not rows.hits and not found_hints:
                _check_absence(query)
                found_hints = syntax_hints.for_names(search, rows, {each.path for each in findings.unread})
        found_hints += hints.for_exclusions(search, rows)
        write = partial(commands.ast_grep, _ast_grep_runs(search.request.query, rows.hits))
        return respond(call.session, search, Found(findings, rows, write, found_hints))


def _language(call: Call) -> str:
    typed = call.value("lang")
    if typed is None:
        # ast-grep spells --lang as -l, which here is rg's flag and leaves its value as a PATH.
        for path in call.args[1:] if call.has("files-with-matches") else ():
            if path in NAMES and not os.path.lexists(call.environment.path(path)):
                args = [call.args[0], *(each for each in call.args[1:] if each != path)]
                meant = FollowUp(drop=("files-with-matches",), add=[("lang", path)], args=args)
                raise Failure("MISSING_ARGUMENT", "-l lists files, and takes no language.", "Use --lang.", meant)
        return ""
    if typed.lower() in NAMES:
        return NAMES[typed.lower()]
    near = closest(typed.lower(), NAMES)
    correction = near and corrected_value("lang", typed, NAMES[near])
    remedy = f"Use one of: {', '.join(LANGUAGES)}."
    raise Failure("INVALID_INPUT", f"There is no language {quoted(typed)}.", remedy, correction)


def _check_pattern(query: Query) -> None:
    from rf.symbols.patterns.pattern import parses_of

    (pattern,) = query.patterns
    if valid(pattern) != pattern:
        raise _bad_pattern(query, "it isn't UTF-8")
    if not any(parses_of(pattern, language).usual for language in _languages(query)):
        raise _bad_pattern(query, parses_of(pattern, query.language or "c").fault)


def _check_absence(query: Query) -> None:
    """Finding nothing proves nothing, unless ast-grep would have matched the code that the pattern describes."""
    from rf.symbols.patterns.pattern import has_metavariable, parses_of

    (pattern,), languages = query.patterns, _languages(query)
    if not query.language and not has_metavariable(pattern):
        languages = [language for language in languages if language not in TAKE_ANY_TEXT]
    if all(parses_of(pattern, language).fault for language in languages):
        raise _bad_pattern(query, parses_of(pattern, query.language or "c").fault)


def _languages(query: Query) -> list[str]:
    return [query.language] if query.language else list(LANGUAGES)


def _bad_pattern(query: Query, cause: str | None) -> Failure:
    what = query.language or "code in any language"
    return Failure("BAD_PATTERN", f"The pattern {quoted(query.patterns[0])} isn't {what}: {cause}.", REMEDY)


def _search(search: Search) -> Findings:
    """If no file matches, `a=$B` may have meant an argument and not an assignment."""
    from rf.symbols.patterns.matcher import parses_for
    from rf.symbols.patterns.pattern import identifiers

    request = search.request
    fallback = request.query._replace(fallback=True)
    names = identifiers(fallback.patterns[0], fallback.language)[:1]
    findings = search.run(tuple(map(re.escape, names)))
    if findings.hits or findings.timed_out or (names and not search.near):
        return findings
    if fallback.language and not parses_for(fallback, fallback.language):
        return findings
    search.request = request.with_query(fallback)
    further = search.run()
    if not further.hits:
        search.request = request
    return further._replace(unread=list(dict.fromkeys(findings.unread + further.unread)))


def _ast_grep_runs(query: Query, hits: list[Hit]) -> list[list[str]]:
    """ast-grep's words for each way in which the pattern was read, in each language of these files."""
    from rf.symbols.patterns.matcher import grammars_of, parses_for

    grammars = grammars_of(query)
    in_use = {language for hit in hits for language in grammars.get(suffix_of(hit.name), ())}
    runs = []
    for language in [query.language] if query.language else sorted(in_use):
        for parse in parses_for(query, language):
            if parse.function:
                rules = orjson.dumps({"id": "rf", "language": language, "rule": parse.rule}).decode()
                runs.append(["scan", "--inline-rules", rules])
                continue
            words = [f"--pattern={parse.source}"] if parse.source.startswith("-") else ["-p", parse.source]
            runs.append(["run", "-l", language, *words, *(["--selector", parse.selector] if parse.selector else [])])
    return runs


VERB = Verb(
    name="syntax",
    summary="Which files hold this ast-grep pattern, hidden and ignored ones included?",
    args=(Arg("pattern", "Code with $A for one node and $$$A for any number."), PATHS),
    flags=habits.with_opposites(
        Flag("lang", "", "The pattern's language; else each file's own.", "text", "LANG", field="query.language"),
        *flags.CONTEXT,
        *LINE_SEARCH_FLAGS,
    ),
    examples=("rf syntax 'requests.get($$$A)' --lang python",),
    related=("rf content",),
    row=file_row(hidden_by("ignore"), **with_matches(end_line=INTEGER)),
    run=run,
    plain=kinds.MATCHES.listing,
    unlike_content="It is for regexes and their lines, and rf syntax matches parsed code.",
    tool=AsTool(brief=("lang", "cursor")),
    warm=True,
    scans=True,
)
