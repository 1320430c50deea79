"""`rf why`: whether a search from here would list a file, and what stops it."""

import os
import stat
from functools import partial

from rf.core import flags, habits, schemas
from rf.core.environment import Environment, printed, slashed
from rf.core.failure import Failure, quoted
from rf.core.findings import NOT_HIDDEN, PLAIN, Findings, Hit
from rf.core.follow_up import WITHOUT_TIME_LIMIT, Command, FollowUp
from rf.core.limits import VCS_FOLDERS, WARNING_FILES
from rf.core.progress import TimeUp
from rf.core.request import Limits, Query, Request, Scope
from rf.core.result import Json, Result
from rf.core.schemas import (
    BOOLEAN,
    STRING,
    nullable,
    record,
)
from rf.core.wording import reasons, series
from rf.files.disk import as_listed, is_within, resolved_but_name
from rf.files.git.checkout import top_of
from rf.files.git.repository import Repository
from rf.files.sources.file import File
from rf.files.walk.filter import PathFilter
from rf.files.walk.locate import Locator
from rf.files.walk.walker import Folder, Visit
from rf.match.names import name_query
from rf.match.pattern import escape
from rf.output import commands, rows, unread
from rf.output.envelope import warning
from rf.output.style import Style, safe
from rf.search.pipeline import Search, searching
from rf.verbs.request import build, patterns
from rf.verbs.request.paths import check_inside_root, check_path, not_found, with_home
from rf.verbs.verb import Arg, AsTool, Call, Verb


def run(call: Call) -> Result:
    environment, asked = call.environment, call.has("regexp")
    request = build.from_flags(call, ())
    query, pattern_words = patterns.settle(call, request.query._replace(skip=()), ())
    request = request._replace(query=query, scope=request.scope._replace(skip=()))
    with searching(request, call.host) as search:
        path = _relative(environment, _resolve(call, search))
        mode = check_path(call, path) if asked else os.lstat(environment.path(path)).st_mode
        if asked and stat.S_ISDIR(mode):
            remedy = "Drop -e to ask about the folder itself, or search it with rf content."
            raise Failure("INVALID_INPUT", f"{quoted(path)} is a folder.", remedy, FollowUp(drop=("regexp",)))
        found = _read(search, path) if asked and stat.S_ISREG(mode) else Findings([], [])
        tracked = _tracked(search, path)
    barrier, hidden_by = _barrier(call, path), None
    if path != "." and not _is_outside(path):
        hidden_by = Locator(PathFilter(environment, request.scope), ".").hidden_by(path, stat.S_ISDIR(mode))
    hit = Hit(File(path), 0, hidden_by or NOT_HIDDEN, found.hits[0].read_as if found.hits else PLAIN)
    matched = bool(found.hits) if asked else None
    listed = not barrier and not hit.filters and matched is not False
    row = rows.named(path) | {
        "listed": listed,
        "matched": matched,
        "hidden_by": rows.hidden_by(hit),
        "tracked": tracked,
    }

    warnings = unread.warnings_of(found.unread, empty=not found.hits)
    if search.progress.timed_out:
        warnings.append(warning("TIMEOUT", "Time ran out, so this may be wrong.", [path], command=WITHOUT_TIME_LIMIT))
    shown: list[Command] = []
    if hit.filters and not barrier and matched is not False and not call.session.as_tool:
        by_rf = commands.needs_show(request, hit)
        shown = [commands.show(hit) if by_rf else _command(request, hit, pattern_words)]
    incomplete = unread.why_incomplete(warnings, empty=True)
    return Result([row], _headline(row, barrier, incomplete), {"complete": not incomplete}, warnings, shown)


def _resolve(call: Call, search: Search) -> str:
    name = with_home(call.environment, call.args[0])
    check_inside_root(call.environment, name)
    try:
        os.lstat(name and call.environment.path(name))
    except PermissionError:
        raise
    except OSError:
        if not name or os.path.isabs(name):
            raise not_found(call, name) from None
    else:
        return name
    check_path(call, ".")
    query = name_query(Query(case="sensitive"), rf"(?:\A|/){escape(printed(name))}\z", name, search.engine)
    hits = search.findings(search.scan(search.request.with_query(query))).hits
    paths = sorted(hit.name for hit in [hit for hit in hits if not hit.hidden_by.ignored_folder] or hits)
    if not paths and search.progress.timed_out:
        raise Failure("PATH_NOT_FOUND", f"Time ran out looking for {quoted(name)}.", "Give its path, or --timeout 0.")
    if not paths:
        raise not_found(call, name)
    if len(paths) > 1:
        message = f"{quoted(name)} has {len(paths)} candidates: {', '.join(paths[:WARNING_FILES])}"
        ending = f" and {len(paths) - WARNING_FILES} more." if len(paths) > WARNING_FILES else "."
        raise Failure("AMBIGUOUS_NAME", message + ending, "Give the path of one.", FollowUp(args=paths[:1]))
    return paths[0]


def _relative(environment: Environment, path: str) -> str:
    """From the caller's folder, if the file is below it."""
    try:
        plain = environment.relative(path)
    except ValueError:  # it is on another drive
        return slashed(path)
    # The folder may be known by a link, and `..` after a link leads elsewhere than it seems to.
    if _is_outside(plain) or ".." in path.split("/"):
        real = os.path.normpath(resolved_but_name(environment.path(path)))
        if real.startswith("/"):  # Windows resolves a path to its letter case, and macOS doesn't
            real = "/" + as_listed("/", real[1:])
        plain = environment.relative(real) if is_within(real, environment.folder) else path
    plain = printed(plain) or "."
    return plain if _is_outside(plain) else as_listed(environment.folder, plain)


def _is_outside(path: str) -> bool:
    return os.path.isabs(path) or path.replace(os.sep, "/").split("/")[0] == ".."


def _barrier(call: Call, path: str) -> str | None:
    """What keeps a search from a file, where that is none of the filters."""
    environment = call.environment
    if _is_outside(path):
        return "it is outside the current folder"
    names = path.split("/")
    for depth, name in enumerate(names, 1):
        step = "/".join(names[:depth])
        if os.path.islink(environment.path(step)):
            return (
                f"{step} is a link, which only {'a search with follow: true' if call.session.as_tool else '-L'} follows"
            )
        if name in VCS_FOLDERS and os.path.isdir(environment.path(step)):
            return f"rf never searches {name}"
    place = environment.path(path)
    return None if os.path.isfile(place) or os.path.isdir(place) else "it is a device, socket or FIFO"


def _read(search: Search, path: str) -> Findings:
    """Reads the file as a walk that met it would, with no limit on its size."""
    folder, slash, name = path.rpartition("/")
    request = search.request._replace(scope=Scope(no_ignore=True, hidden=True), limits=Limits(max_filesize=0))
    return search.findings(search.scan(request, [Visit(Folder(folder + slash, 0, 1), [name]).task()]))


def _tracked(search: Search, path: str) -> bool | None:
    environment = search.request.environment
    real = resolved_but_name(environment.path(path))
    top = top_of(os.path.dirname(real))
    search.progress.allow(1)
    try:
        return (
            Repository(top, environment, search.progress.deadline).tracks(os.path.relpath(real, top)) if top else None
        )
    except (OSError, TimeUp):
        return None


def _command(request: Request, hit: Hit, pattern_words: list[str]) -> str:
    if pattern_words:
        return commands.Commands(request, partial(commands.rg, pattern_words)).for_hits([hit])
    ending = "/" if os.path.isdir(request.environment.path(hit.name)) else "$"
    listing = partial(commands.rg_files, rf"^\./{escape(hit.name)}{ending}")
    return commands.Commands(request.with_query(Query()), listing).for_hits([hit])


def _headline(row: Json, barrier: str | None, incomplete: list[str]) -> str:
    causes = [barrier] if barrier else []
    if row["matched"] is False:
        causes.append("no reading of it matches")
    causes += reasons(row["hidden_by"])
    verdict = f"rg doesn't list {row['file']}: {'; '.join(causes)}" if causes else f"rg lists {row['file']}"
    if row["tracked"] and row["hidden_by"]:
        verdict += "; git tracks it all the same"
    return f"Incomplete, as {series(incomplete)}: {verdict}." if incomplete else f"{verdict}."


def plain(envelope: Json, style: Style) -> str:
    return safe(envelope["meta"]["headline"]) + "\n"


VERB = Verb(
    name="why",
    summary="Would a search from here list this file? If not, what stops it?",
    args=(Arg("file", "A path, or a name that one file below has."),),
    flags=habits.with_opposites(flags.REGEXP, *flags.MATCHING, flags.TIMEOUT),
    examples=("rf why .env -e DB_DSN",),
    related=("rf doctor", "rf content"),
    row=record(
        {
            "file": STRING,
            "listed": BOOLEAN,
            "matched": nullable(BOOLEAN),
            "hidden_by": schemas.hidden_by("ignore", "encoding"),
            "tracked": nullable(BOOLEAN),
        },
        file_base64=STRING,
    ),
    run=run,
    plain=plain,
    unlike_content="It is for a search, and rf why explains one file.",
    tool=AsTool(brief=("regexp",)),
)
