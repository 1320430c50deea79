"""`rf def`: where a name is defined, and what it does."""

import os
import re
from functools import partial

from rf.core import flags, habits
from rf.core.failure import Failure, quoted
from rf.core.findings import Hit, Unread
from rf.core.follow_up import FollowUp
from rf.core.limits import CONFIRMED_FILES, PARSE_BYTES
from rf.core.result import Result
from rf.core.schemas import BODY, STRING, file_row, hidden_by, with_symbols
from rf.core.wording import counted
from rf.output import commands, kinds
from rf.output.respond import Found, respond, without_ast_grep
from rf.search import definitions, order, texts
from rf.search.excerpts import excerpts
from rf.search.excerpts.outlines import Outliner
from rf.search.hints import hints
from rf.search.pipeline import Search, searching
from rf.symbols import guesses, has_parser
from rf.symbols.languages import language_of
from rf.symbols.symbol import Budget, Rank
from rf.verbs.request import build
from rf.verbs.verb import PATHS, SEARCH_FLAGS, Arg, AsTool, Call, Verb

NAME = r"[^\s.:()*|\\]+(?:(?:\.|::)[^\s.:()*|\\]+)*"


def run(call: Call) -> Result:
    typed, *paths = call.args
    name = _name(call, typed)
    request = build.from_flags(call, paths)
    request = request._replace(rows=request.rows._replace(shape="definitions"))
    query = request.query._replace(patterns=(definitions.bare(name),), fixed=True, boundary="word", defined_name=name)
    with searching(build.finish(call, request, query), call.host) as search:
        if not has_parser():
            return without_ast_grep(call.session, search)
        occurrences = search.run()
        found = _defining(search, occurrences.hits)
        hits = [each for each in found if isinstance(each, Hit)]
        # Beside a definition, a minified copy of it is no news.
        unparsed = [] if hits else [each for each in found if isinstance(each, Unread)]
        findings = occurrences._replace(hits=hits, unread=_may_be_code(call, occurrences.unread) + unparsed)
        rows = order.arrange(findings.hits)
        found_hints = [] if rows.hits or findings.timed_out else _hints(search, occurrences.hits)
        found_hints += hints.for_exclusions(search, rows)
        write = partial(commands.rg, ["-e", *query.patterns])
        read = partial(excerpts.read, search, search.request, job=Outliner)
        return respond(call.session, search, Found(findings, rows, write, found_hints, read=read))


def _name(call: Call, typed: str) -> str:
    name = guesses.name_in(typed, fixed=True) or typed.removesuffix("()")
    if not re.fullmatch(NAME, name) or re.search("[\ud800-\udfff]", name):
        remedy = "Give a name, Outer.name or Outer::name. For a regex or a phrase, use rf content."
        raise Failure("INVALID_INPUT", f"{quoted(typed)} is no name.", remedy)
    return name


def _may_be_code(call: Call, unread: list[Unread]) -> list[Unread]:
    """A damaged archive or a PDF takes nothing from an answer about definitions."""
    return [each for each in unread if language_of(each.path) or not os.path.isfile(call.environment.path(each.path))]


def _defining(search: Search, hits: list[Hit]) -> list[Hit | Unread]:
    """The project's definitions, and a dependency's only if it has none."""
    hits = [hit for hit in hits if not hit.read_as.variant.case]
    own, others = [hit for hit in hits if not hit.is_third_party], [hit for hit in hits if hit.is_third_party]
    found = _confirmed(search, own)
    is_settled = any(map(_is_the_projects_code, found)) and not search.request.rows.missed_only
    return found if is_settled else found + _confirmed(search, others)


def _is_the_projects_code(found: Hit | Unread) -> bool:
    """A heading, or a bundle in dist/, may well be about a dependency's function."""
    return isinstance(found, Hit) and found.owner == "project" and found.definition_rank != Rank.HEADING


def _confirmed(search: Search, hits: list[Hit]) -> list[Hit | Unread]:
    """A definition in a form that no guess knows is still found, if it is the only one."""
    hits = definitions.with_late_guesses(search, hits)
    guessed = definitions.confirmed(search, [hit for hit in hits if hit.guess])
    if _has_hit(guessed):
        return guessed
    return guessed + definitions.confirmed(search, _likeliest([hit for hit in hits if not hit.guess]))


def _has_hit(found: list[Hit | Unread]) -> bool:
    return any(isinstance(each, Hit) for each in found)


def _likeliest(hits: list[Hit]) -> list[Hit]:
    return order.arrange(hits).hits[:CONFIRMED_FILES]


def _hints(search: Search, occurrences: list[Hit]) -> list[hints.Hint]:
    request, rows = search.request, order.arrange(occurrences)
    name = definitions.bare(request.query.defined_name)
    candidates = rows.other_case + rows.hits
    if name != request.query.defined_name:  # the outer name is the likelier mistake
        candidates = sorted(definitions.with_late_guesses(search, candidates), key=definitions.promise)
    if other := _defined_otherwise(search, candidates[:CONFIRMED_FILES]):
        spelling, hit = other
        command = FollowUp(drop=("cursor",), new_args={0: spelling})
        tried = request.with_query(request.query._replace(patterns=(definitions.bare(spelling),)))
        hit = hit._replace(read_as=hit.read_as._replace(variant=hit.read_as.variant._replace(case=False)))
        return [hints.verified("PATTERN_HINT", f"{quoted(spelling)} is defined.", command, tried, [hit])]
    if not rows.hits:
        return hints.for_scope(search, rows)
    message = f"{quoted(name)} occurs in {counted(len(rows.hits), 'file')}."
    command = FollowUp("content", drop=("cursor",), add=["word-regexp", "fixed-strings"], new_args={0: name})
    return [hints.verified("PATTERN_HINT", message, command, request, rows.hits)]


def _defined_otherwise(search: Search, hits: list[Hit]) -> tuple[str, Hit] | None:
    """A definition in another letter case, or under another outer name."""
    name, budget = definitions.bare(search.request.query.defined_name), Budget(PARSE_BYTES)
    for hit in hits:
        code = texts.code_of(search.request, hit, budget=budget)
        spellings = (
            re.findall(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", code.data.decode(errors="replace")) if code else []
        )
        for spelling in sorted(dict.fromkeys(spellings), key=lambda each: each != name):
            if code and (found := code.definitions(spelling)) and found[0].kind != "heading":
                return found[0].name, hit
    return None


VERB = Verb(
    name="def",
    summary="Where is this name defined, and what is its body?",
    args=(Arg("name", "A name, Outer.name or Outer::name."), PATHS),
    flags=habits.with_opposites(*flags.READING, *SEARCH_FLAGS),
    examples=("rf def Crawler.crawl", "rf def parse src -t py"),
    related=("rf show", "rf outline", "rf content"),
    row=file_row(hidden_by("ignore"), **with_symbols(signature=STRING, **BODY)),
    run=run,
    plain=kinds.DEFINITIONS.listing,
    unlike_content="It is for patterns and their lines, and rf def looks up a name.",
    tool=AsTool(listed=("type", "glob", "reveal", "missed", "all", "cursor")),
    warm=True,
    scans=True,
)
