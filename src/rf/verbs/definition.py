"""`rf def`: where a name is defined, and what it does."""

import os
from functools import partial

from rf.core import flags, habits
from rf.core.failure import quoted
from rf.core.findings import Hit, Unread
from rf.core.follow_up import FollowUp
from rf.core.limits import HINT_LINES
from rf.core.result import Json, Result
from rf.core.schemas import BODY, STRING, array, file_row, hidden_by, with_symbols
from rf.core.wording import counted
from rf.output import commands, envelope, kinds
from rf.output.respond import Found, respond, without_ast_grep
from rf.search import definitions, order
from rf.search.codebase import is_data
from rf.search.definers import query_for
from rf.search.excerpts import excerpts
from rf.search.excerpts.outlines import Outliner
from rf.search.file_kinds import SOURCE, TEST
from rf.search.hints import definition_hints, hints
from rf.search.lookup import Lookup, Meaning
from rf.search.mentions import mention_in
from rf.search.pipeline import Search, searching
from rf.symbols import has_parser, spelling
from rf.symbols.languages import language_of
from rf.verbs.request import build, names
from rf.verbs.verb import PATHS, SEARCH_FLAGS, Arg, AsTool, Call, Verb


def run(call: Call) -> Result:
    typed, *paths = call.args
    name = names.checked(typed)
    request = build.from_flags(call, paths)
    request = request._replace(rows=request.rows._replace(shape="definitions"))
    with searching(build.finish(call, request, query_for(request.query, name)), call.host) as search:
        if not has_parser():
            return without_ast_grep(call.session, search)
        meaning = Lookup(search).meaning_of(typed)
        occurrences, hits = meaning.occurrences, meaning.hits
        # Beside a definition, a minified copy of it is no news.
        unread = _may_be_code(call, occurrences.unread) + ([] if hits else meaning.confirmed.unread)
        findings = occurrences._replace(hits=hits, unread=unread, timed_out=search.progress.timed_out)
        rows = order.arrange(hits, occurrences.hits)
        warnings = _mentions(search, meaning) + _left_out(meaning)
        has_lead = rows.hits or warnings or findings.timed_out
        found_hints = [] if has_lead else definition_hints.for_name(search, meaning)
        found_hints += hints.for_exclusions(search, rows)
        write = partial(commands.rg, ["-e", spelling.word_of(meaning.name)])
        read = partial(excerpts.read, search, search.request, job=partial(Outliner, wanted=meaning.wanted))
        return respond(call.session, search, Found(findings, rows, write, found_hints, warnings, read))


def _may_be_code(call: Call, unread: list[Unread]) -> list[Unread]:
    """A damaged archive or a PDF takes nothing from an answer about definitions."""
    return [each for each in unread if language_of(each.path) or not os.path.isfile(call.environment.path(each.path))]


def _mentions(search: Search, meaning: Meaning) -> list[Json]:
    """Beside a definition, only the project's code is worth naming, and not its prose or what was built from it."""
    hits = [hit for hit in meaning.confirmed.mentions if not meaning.hits or _is_own_code(hit)]
    hits, word = definitions.by_promise(hits, hits), spelling.word_of(meaning.name)
    lines = list(filter(None, (mention_in(search.request, hit, word) for hit in hits[:HINT_LINES])))
    if not lines:
        return []
    files = counted(len(hits), "file that has", "files that have")
    message = f"{quoted(word)} seems to be defined in {files} no symbols there."
    command = FollowUp("show", keep=("json", "reveal"), args=[f"{lines[0].file}:{lines[0].line}"])
    code = "UNPARSED_MENTION" if meaning.hits else "PATTERN_HINT"
    warning = envelope.warning(code, message, (hit.name for hit in hits), command=command)
    return [warning | {"matches": [each._asdict() for each in lines]}]


def _is_own_code(hit: Hit) -> bool:
    return hit.owner == "project" and hit.kind in (SOURCE, TEST) and not is_data(hit)


def _left_out(meaning: Meaning) -> list[Json]:
    hits = [hit for hit in meaning.confirmed.left_out if not hit.is_third_party or not meaning.hits]
    if not hits:
        return []
    message = f"{counted(len(hits), 'file')} may have more fields, keys or tests of this name. Add an owner, or --all."
    files = sorted(hit.name for hit in hits)
    return [envelope.warning("UNPARSED_MENTION", message, files, command=FollowUp(drop=("cursor",), add=["all"]))]


VERB = Verb(
    name="def",
    summary="Where is this name defined, and what is its body?",
    args=(Arg("name", "A name as its language writes it, such as Outer.name, or a test's title."), PATHS),
    flags=habits.with_opposites(*flags.READING, *SEARCH_FLAGS),
    examples=("rf def Crawler.crawl", "rf def parse src -t py"),
    related=("rf show", "rf outline", "rf content"),
    row=file_row(
        hidden_by("ignore"),
        **with_symbols(
            signature=STRING, member=STRING, bases=array(STRING), inherited_from=STRING, alias=STRING, **BODY
        ),
    ),
    run=run,
    plain=kinds.DEFINITIONS.listing,
    unlike_content="It is for patterns and their lines, and rf def looks up a name.",
    tool=AsTool(
        listed=("type", "glob", "reveal", "missed", "all", "cursor"), advice="Start here when you know a name."
    ),
    warm=True,
    scans=True,
)
