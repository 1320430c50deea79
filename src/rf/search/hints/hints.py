"""For an answer with no project file: which repair of the pattern or the scope does match."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from rf.core.findings import Hit
from rf.core.follow_up import FollowUp
from rf.core.request import LineOptions, Request
from rf.core.task import Task
from rf.core.wording import counted, series
from rf.files.walk.walker import Visit
from rf.match.pattern import fault_in
from rf.search import order
from rf.search.excerpts import excerpts
from rf.search.hints import glob_repairs, messages, respelling
from rf.search.hints.repairs import DROPPED, Repair, command_for
from rf.search.pipeline import Search

SAMPLED_FILES, SAMPLED_MATCHES = 200, 20  # read to learn which spellings are in use
NEAR_BATCH = 16


class Hint(NamedTuple):
    """Another question, which was tried and does have an answer."""

    code: str
    message: str
    files: list[str]
    command: FollowUp
    request: Request | None = None  # what was tried
    hits: Sequence[Hit] = ()


def verified(code: str, message: str, command: FollowUp, request: Request, hits: list[Hit]) -> Hint:
    return Hint(code, message, [hit.name for hit in hits], command, request, hits)


def for_pattern(search: Search, rows: order.Rows, repairs: list[Repair], respell: bool) -> list[Hint]:
    """The first repair that matches a project file, else any file. With `respell`, other spellings come last."""
    best: list[Hint] = []
    for repair in repairs:
        near = near_files(search) if repair.literals else None
        if (near == [] and not search.request.run.stdin) or fault_in(repair.query, search.engine):
            continue
        request = search.request.with_query(repair.query)
        hits = added_by(search, rows, request, near)
        if hits and (not best or order.is_own(hits[0])):
            best = [_pattern_hint(search, request, hits, repair.how)]
            if order.is_own(hits[0]):
                return best
    tasks = near_files(search, disguised=True) if respell else []
    spelled = _for_spelling(search, rows, tasks) if tasks or (respell and search.request.run.stdin) else None
    return [spelled] if spelled and (not best or order.is_own(spelled.hits[0])) else best


def _pattern_hint(search: Search, request: Request, hits: list[Hit], how: str) -> Hint:
    message = f"The pattern matches {counted(len(hits), 'file')} {how}."
    return verified("PATTERN_HINT", message, command_for(search.request.query, request.query), request, hits)


def _for_spelling(search: Search, rows: order.Rows, tasks: list[Task]) -> Hint | None:
    query = search.request.query._replace(pcre=False)
    request = search.request.with_query(respelling.respelled(query, search.engine).query)
    hits = [] if fault_in(request.query, search.engine) else added_by(search, rows, request, list(tasks))
    if not hits:
        return None
    # The pattern for every spelling takes kilobytes, so the command has only those that the files use.
    used = respelling.respelled(query, search.engine, _matched_text(search, request, hits))
    narrow = search.request.with_query(used.query)
    if used.kinds and (confirmed := added_by(search, rows, narrow, tasks)):
        return _pattern_hint(search, narrow, confirmed, f"where it is written with {series(used.kinds)}")
    return _pattern_hint(search, request, hits, "where it is written otherwise than it reads")


def for_message(search: Search, rows: order.Rows) -> list[Hint]:
    """For a pattern that was pasted from a program's output, with its values filled in."""
    query, words = search.request.query, messages.words_of(search.request.query)

    def asking(regex: str) -> Request:
        return search.request.with_query(query._replace(patterns=(regex,), fixed=False, pcre=False, defined_name=""))

    for size in messages.RUN_SIZES:
        regex = messages.any_run(words, size)
        holders = added_by(search, rows, asking(regex)) if regex else []
        lines = _matched_text(search, asking(regex), holders, only=False).split("\n") if holders else []
        if template := messages.best_template(words, lines):
            hits = added_by(search, rows, asking(template))
            return [_pattern_hint(search, asking(template), hits, "without its values")] if hits else []
    return []


def _matched_text(search: Search, request: Request, hits: list[Hit], only: bool = True) -> str:
    """Unmasked, so it must never be shown."""
    request = request._replace(lines=LineOptions(only=only, reveal=True, symbols=False))
    orders = [excerpts.Order(hit, SAMPLED_MATCHES) for hit in hits[:SAMPLED_FILES]]
    read = excerpts.read(search, request, orders)
    search.progress.timed_out = False
    entries = (entry for excerpt in read if excerpt for entry in excerpt.entries)
    return "\n".join(sorted({entry.match.shown.text for entry in entries if entry.match}))


def for_scope(search: Search, rows: order.Rows) -> list[Hint]:
    request = search.request._replace(scope=search.request.scope.widened())
    hits = added_by(search, rows, request) if request != search.request else []
    if not hits:
        return []

    if repaired := glob_repairs.of_selections(search, hits):
        narrow = repaired.request(search.request)
        if selected := added_by(search, rows, narrow):
            matches = counted(len(selected), "file matches", "files match")
            message = f"{repaired.typed} selected no file; {matches} with {repaired.mended}."
            return [verified("SCOPE_HINT", message, glob_repairs.with_globs(repaired.globs, DROPPED), narrow, selected)]
    globs = search.request.scope.globs + search.request.scope.caseless_globs
    widened = glob_repairs.with_globs({glob: [] for glob in globs if not glob.startswith("!")}, ("type", *DROPPED))
    message = f"{counted(len(hits), 'file matches', 'files match')} outside the -g or -t that was given."
    return [verified("SCOPE_HINT", message, widened, request, hits)]


def for_exclusions(search: Search, rows: order.Rows) -> list[Hint]:
    """For any answer, empty or not. The hint's files are those that the repaired glob does exclude."""
    scope = search.request.scope
    if search.progress.timed_out or not any(glob.startswith("!") for glob in scope.globs + scope.caseless_globs):
        return []

    repaired = glob_repairs.of_exclusions(search, rows.hits)
    if not repaired:
        return []
    message = f"{repaired.typed} excluded nothing; {repaired.mended} would exclude these."
    return [Hint("GLOB_UNUSED", message, repaired.paths, glob_repairs.with_globs(repaired.globs, ("cursor",)))]


def near_files(search: Search, disguised: bool = False) -> list[Task]:
    tasks = []
    files = [(near.folder, near.name) for near in search.near if near.disguised or not disguised]
    for _, group in groupby(files, key=lambda file: (file[0].root, file[0].path)):
        folders, names = zip(*group, strict=True)
        for at in range(0, len(names), NEAR_BATCH):
            tasks.append(Visit(folders[0], list(names[at : at + NEAR_BATCH])).task())
    return tasks


def added_by(search: Search, rows: order.Rows, request: Request, tasks: list[Task] | None = None) -> list[Hit]:
    """The rows that another request would add. Beside rows in dependencies, only the project's files are news."""
    other = search.beside(request)
    found = other.scan_stdin() + (other.scan(request, tasks) if tasks != [] else [])
    hits = other.findings(found).hits if found else []
    search.progress.timed_out = False  # a hint that is cut short takes nothing from the answer
    known = {hit.name for hit in rows.hits}
    added = [hit for hit in order.arrange(hits).hits if hit.name not in known]
    return [hit for hit in added if order.is_own(hit) or not hit.filters] if known else added
