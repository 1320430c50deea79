"""`rf about`: which code is about these words."""

import os
from collections.abc import Sequence
from functools import cache

from rf.core import flags, habits
from rf.core.failure import Failure, quoted
from rf.core.follow_up import FollowUp
from rf.core.lines import Match, ShownSymbol
from rf.core.request import NO_LIMIT, Request
from rf.core.result import Json, Result
from rf.core.schemas import BODY, BOOLEAN, INTEGER, STRING, array, file_row, hidden_by, record, with_symbols
from rf.core.wording import counted
from rf.output import plain_about, rows
from rf.output.listing import Listing, page
from rf.search.discovery.question import Question, parse
from rf.search.discovery.ranker import Evidence, Ranker
from rf.search.discovery.tally import Tallies, Tally, tally
from rf.search.pipeline import searching
from rf.verbs.request import build
from rf.verbs.request.paths import with_home
from rf.verbs.verb import PATHS, SEARCH_FLAGS, Arg, AsTool, Call, Verb

QUESTION_CHARS = 10_000
QUESTION_TERMS = 300
PAGE_ROWS = 8
MOST_ROWS = 100
LEADING_ROWS = 3  # the answer is nearly always among them, so they show more
BODY_LINES = 80
WORDS_NAMED = 10  # in the headline; a stack trace has dozens
SIGNATURE_CHARS = 120

# Those of a search that bear on rows which aren't matches, and which have an order of their own.
NOT_TAKEN = ("missed", "files-with-matches", "null", "quiet", "sort", "sortr", "explain")
SCOPE_FLAGS = flags.READING + tuple(flag for flag in SEARCH_FLAGS if flag.name not in NOT_TAKEN)
OWN_FLAGS = tuple(flag for flag in flags.LINES + flags.ROWS if flag.name in ("function-context", "files-with-matches"))


def run(call: Call) -> Result:
    _check_quoting(call)
    question = _question(call.args[0])
    request = build.from_flags(call, call.paths)
    request = build.finish(call, request, request.query._replace(patterns=(call.args[0],), fixed=True))
    # The id now stands for the question. As a pattern, a long one would be taken for a slow one.
    request = request.with_query(request.query._replace(patterns=()))
    with searching(request, call.host) as search:
        tallies = tally(search, question)
    ranker = Ranker(request, question, tallies)
    files = ranker.best(MOST_ROWS, search.progress)
    missing = [] if search.progress.timed_out else question.as_typed(set(range(len(question.terms))) - tallies.present)

    @cache
    def row(place: int) -> Json:
        return _row(request, question, ranker, files[place], is_leading=place < LEADING_ROWS)

    listing = Listing(
        entries=range(len(files)),
        identity=lambda place: files[place].hit.name,
        row=lambda places: row(places[0]),
        row_key=int,
        verdict=_verdict(tallies),
        clauses=[f"not found: {_some(missing)}"] if missing and files else [],
        is_news=_is_news(request, tallies, files),
        is_ranked=True,
        unit="file",
        page_rows=PAGE_ROWS,
        meta={"matched_files": len(tallies.candidates), "missing_words": missing},
        unread=tallies.unread,
        timed_out=search.progress.timed_out,
    )
    return page(call.session, request, listing)


def _check_quoting(call: Call) -> None:
    """The words of a question that isn't quoted come as PATHs. Those at its end that do exist are taken for such."""
    environment, args = call.environment, call.args
    absent = [
        at for at, arg in enumerate(args) if at and not os.path.lexists(environment.path(with_home(environment, arg)))
    ]
    if not absent or call.session.as_tool or any(args[at] in ("", "-") or "*" in args[at] for at in absent):
        return
    if len(args[0].split()) > 1 or (len(absent) == 1 and _looks_like_path(args[absent[0]])):
        return
    end = absent[-1] + 1
    meant = FollowUp(args=[" ".join(args[:end]), *args[end:]])
    message = f"{quoted(args[absent[0]])} was taken for a PATH, and doesn't exist."
    raise Failure("PATH_NOT_FOUND", message, "Quote a question that has spaces.", meant)


def _looks_like_path(word: str) -> bool:
    return "/" in word or "." in word.rstrip(".")


def _question(text: str) -> Question:
    remedy = "Keep the sentences, or the frames of a stack trace, that tell most."
    if len(text) > QUESTION_CHARS:
        message = f"The question has {len(text)} characters, and the limit is {QUESTION_CHARS}."
        raise Failure("INVALID_INPUT", message, remedy)
    question = parse(text)
    if len(question.terms) > QUESTION_TERMS:
        message = f"The question has {len(question.terms)} different words, and the limit is {QUESTION_TERMS}."
        raise Failure("INVALID_INPUT", message, remedy)
    if not question.terms:
        remedy = "Say what the code does, as in 'retry a failed request'. For exact text, use rf content -F."
        raise Failure("INVALID_INPUT", f"{quoted(text)} has no word that tells one file from another.", remedy)
    return question


def _is_news(request: Request, tallies: Tallies, files: list[Tally]) -> bool:
    """That only the best are ranked is news to whoever asks for more than the first page."""
    paging = request.paging
    is_cut = len(tallies.candidates) > MOST_ROWS and bool(paging.everything or paging.limit or paging.cursor)
    return is_cut or not any(file.is_source and not file.hit.hidden_by.rule for file in files)


def _verdict(tallies: Tallies) -> str:
    files = tallies.candidates
    if not files:
        return "no text file has any of the words"
    verdict = f"{counted(len(files), 'file has', 'files have')} some of the words"
    if len(files) > MOST_ROWS:
        verdict = f"{verdict}, of which the best {MOST_ROWS} are ranked"
    if all(file.hit.hidden_by.rule for file in files):
        return f"{verdict}, all ignored"
    return verdict if any(file.is_source for file in files) else f"{verdict}, no source code among them"


def _some(words: Sequence[str]) -> str:
    more = len(words) - WORDS_NAMED
    return ", ".join(words[:WORDS_NAMED]) + (f" and {more} more" if more > 0 else "")


def _row(request: Request, question: Question, ranker: Ranker, file: Tally, is_leading: bool) -> Json:
    row = rows.heading(file.hit) | {"words": question.as_typed(file.terms)}
    if request.rows.files_only:
        return row
    body_lines = (NO_LIMIT if request.paging.everything else BODY_LINES) if request.lines.bodies else 0
    evidence = ranker.evidence(file, 3 if is_leading else 1, 2 if is_leading else 1, body_lines)
    symbols = list(map(_symbol, evidence.symbols))
    if evidence.body:
        symbols[0] |= _body(evidence)
    row |= {"symbols": symbols, "matches": list(map(_match, evidence.matches))}
    return row | {"masked": True} if evidence.is_masked else row


def _symbol(symbol: ShownSymbol) -> Json:
    signature = symbol.signature
    if len(signature) > SIGNATURE_CHARS:
        signature = signature[: SIGNATURE_CHARS - 3] + "..."
    where = {"line": symbol.line, "end_line": symbol.end_line}
    return {"name": symbol.name, "kind": symbol.kind, **where, "signature": signature}


def _body(evidence: Evidence) -> Json:
    symbol, body = evidence.symbols[0], {"body": [line.text for line in evidence.body]}
    is_whole = len(evidence.body) > symbol.end_line - symbol.line
    return body if is_whole else {**body, "cut": True, "body_line": evidence.body_line}


def _match(match: Match) -> Json:
    shown = match.shown
    result: Json = {"line": match.line, "column": shown.column, "text": shown.text}
    return result if shown.text_column is None else result | {"clipped": True, "text_column": shown.text_column}


VERB = Verb(
    name="about",
    summary="Which code is about these words?",
    args=(Arg("question", "Plain words, a bug report or a stack trace."), PATHS),
    flags=habits.with_opposites(*OWN_FLAGS, *SCOPE_FLAGS),
    examples=("rf about 'delay between retries of a request'", "rf about 'cookies lost on redirect' src -W"),
    related=("rf map", "rf def", "rf content"),
    row=file_row(
        hidden_by("ignore", "hidden"),
        words=array(STRING),
        matches=array(
            record({"line": INTEGER, "column": INTEGER, "text": STRING}, clipped=BOOLEAN, text_column=INTEGER)
        ),
        **with_symbols(signature=STRING, **BODY),
    ),
    run=run,
    plain=plain_about.draw,
    limits={
        "question_chars": (QUESTION_CHARS, "Characters of a question for rf about; INVALID_INPUT beyond."),
        "question_words": (QUESTION_TERMS, "Its different words; the same."),
        "about_rows": (MOST_ROWS, "Files that rf about ranks."),
    },
    unlike_content="It is for patterns and their lines, and rf about ranks files by plain words.",
    tool=AsTool(listed=("type", "glob", "function-context", "cursor"), advice="Start here when you know no name."),
    warm=True,
)
