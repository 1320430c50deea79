"""`rf files`: which files have a name, hidden and ignored ones included."""

from functools import partial

from rf.core import flags, habits
from rf.core.environment import printed
from rf.core.failure import Failure
from rf.core.follow_up import FollowUp
from rf.core.request import Query, Scope
from rf.core.result import Result
from rf.core.schemas import file_row, hidden_by
from rf.core.wording import counted
from rf.match.names import Name, for_utf8, name_query
from rf.match.pattern import escape
from rf.match.regex import Engine, engine_for
from rf.output import commands, kinds
from rf.output.envelope import valid
from rf.output.respond import Found, respond
from rf.search import order
from rf.search.hints import hints, name_repairs
from rf.search.hints.hints import Hint
from rf.search.hints.name_repairs import NameRepair
from rf.search.hints.repairs import DROPPED
from rf.search.pipeline import Search, searching
from rf.verbs.request import build
from rf.verbs.request.paths import with_home
from rf.verbs.verb import PATHS, SEARCH_FLAGS, Arg, AsTool, Call, Verb


def run(call: Call) -> Result:
    text, *paths = call.args or [""]
    if text in (".", "./", "..", "../"):  # as in `rg --files .`
        text, paths = "", call.args
    if text.startswith("~/"):  # a ~ alone is a piece of the names of backups
        text = with_home(call.environment, text)
    request = build.from_flags(call, paths)
    name, typed = Name.read(text), request.query
    request = build.finish(call, request, _query(typed, text, engine_for(call.environment)))
    request = request._replace(rows=request.rows._replace(shape="file"))
    repairs = name_repairs.repairs(request, text)
    with searching(request, call.host) as search:
        findings = search.run(tuple(dict.fromkeys(each for one in repairs for each in name_repairs.hint_literals(one))))
        rows, found_hints = order.arrange(findings.hits), []
        if not rows.in_project and not findings.timed_out:
            found_hints = hints.for_scope(search, rows) + _for_name(call, search, rows, typed, repairs)
        found_hints += hints.for_exclusions(search, rows)
        regex = name.regex(_after_path(request.scope), "(?:^|/)", "$")
        if all(valid(hit.name) == hit.name for hit in rows.recovered + rows.other_case):
            regex = for_utf8(regex)
        write = partial(commands.rg_files, regex if text else None)
        return respond(call.session, search, Found(findings, rows, write, found_hints))


def _query(typed: Query, text: str, engine: Engine) -> Query:
    if typed.case == "smart":  # settled here, since the regex has letters that the caller didn't type
        typed = typed._replace(case="default" if any(char.isupper() for char in text) else "insensitive")
    name = Name.read(text)
    return name_query(typed, name.regex(r"\A", r"\A", r"\z"), name.piece, engine)


def _for_name(call: Call, search: Search, rows: order.Rows, typed: Query, repairs: list[NameRepair]) -> list[Hint]:
    """The first repair that matches a project file, else any file."""
    best: list[Hint] = []
    for repair in repairs:
        tasks = hints.near_files(search) if name_repairs.hint_literals(repair) else None
        scope = search.request.scope._replace(paths=repair.paths or search.request.scope.paths)
        try:
            request = search.request._replace(query=_query(typed, repair.name, search.engine), scope=scope)
        except Failure:
            continue
        hits = hints.added_by(search, rows, request, tasks)
        if hits and (not best or order.is_own(hits[0])):
            message = f"{counted(len(hits), 'file matches', 'files match')} {repair.how}."
            command = FollowUp(drop=DROPPED, args=[repair.name, *(repair.paths or call.args[1:])])
            best = [hints.verified("PATTERN_HINT", message, command, request, hits)]
            if order.is_own(hits[0]):
                break
    return best


def _after_path(scope: Scope) -> str:
    prefixes = sorted({escape(printed(path).rstrip("/")) for path in scope.paths})
    return r"^(?:\./+)*" + (f"(?:{'|'.join(prefixes)})/*" if prefixes != [""] else "/*")


VERB = Verb(
    name="files",
    summary="Which files are called this, hidden and ignored ones included?",
    args=(Arg("name", "A glob, or a piece of the name; default: every file.", required=False), PATHS),
    flags=habits.with_opposites(*flags.CASE, *SEARCH_FLAGS),
    examples=("rf files '*.yml'", "rf files settings --json"),
    related=("rf why", "rf content"),
    row=file_row(hidden_by("ignore")),
    run=run,
    plain=kinds.FILES.listing,
    unlike_content="It is for what files hold, and rf files matches their names.",
    tool=AsTool(brief=("cursor",)),
    warm=True,
    scans=True,
)
