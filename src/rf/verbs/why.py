"""`rf why`: whether a search from here would list a file, and what stops it."""

import os
import stat

from rf.answer import commands, notes, rows
from rf.answer.envelope import warning
from rf.answer.plain import Style, safe
from rf.contract.limits import VCS_FOLDERS, WARNING_FILES
from rf.git import repository as git
from rf.git.checkout import top_of
from rf.matchers.names import NameScanner
from rf.matchers.pattern import Query, escape
from rf.model.call import Call, Json, Result
from rf.model.failure import Failure, quoted
from rf.model.findings import Hit
from rf.model.wording import reasons, series
from rf.readings.reader import PLAIN, Limits
from rf.request import build as requests
from rf.request import patterns as queries
from rf.request.paths import check_fence, check_path, not_found
from rf.search.scan import Scanner
from rf.system.disk import is_within, resolved_but_name
from rf.verbs.files import name_query
from rf.workers.pool import Plan, Pool, TimeUp
from rf.workspace import walk
from rf.workspace.locate import Locator
from rf.workspace.own_output import OwnOutput
from rf.workspace.scope import CLEAR, Judge, Scope
from rf.workspace.walk import Folder, Gap, Visit


def run(call: Call) -> Result:
    scope = requests.scope_of(call, ())._replace(skip=frozenset())
    query, pattern_words = queries.settle(call, ())
    query, asked = query._replace(skip=frozenset()), call.has("regexp")
    with requests.pool_for(call) as pool:
        path = _relative(_resolve(call, scope, pool))
        mode = check_path(call, path) if asked else os.lstat(path).st_mode
        if asked and stat.S_ISDIR(mode):
            remedy = "Drop -e to ask about the folder itself, or search it with rf content."
            raise Failure("INVALID_INPUT", f"{quoted(path)} is a folder.", remedy, call.command(drop=("regexp",)))
        found = _read(pool, path, query) if asked and stat.S_ISREG(mode) else []
        tracked = _tracked(path, pool)
    hits, gaps = [each for each in found if type(each) is Hit], [each for each in found if type(each) is Gap]
    barrier = _barrier(path)
    veil = (
        None
        if path == "." or _is_outside(path)
        else Locator(Judge(scope), walk.root_folder(".", 0)).veil(path, stat.S_ISDIR(mode))
    )
    hit = Hit(path, 0, veil or CLEAR, hits[0].reading if hits else PLAIN)
    matched = bool(hits) if asked else None
    listed = not barrier and not hit.filters and matched is not False
    row = rows.named(path) | {
        "listed": listed,
        "matched": matched,
        "hidden_by": rows.hidden_by(hit),
        "tracked": tracked,
    }

    warnings = notes.not_read(call, gaps)
    if pool.timed_out:
        again = call.command(drop=("timeout",), add=("--timeout", "0"))
        warnings.append(warning("TIMEOUT", "Time ran out, so this may be wrong.", [path], command=again))
    shown = []
    if hit.filters and not barrier and matched is not False:
        needs = commands.needs([hit])
        shown = [commands.rg(scope, query, pattern_words, [".git"], needs) if asked else _listing(scope, path, needs)]
    incomplete = notes.gaps_of(warnings, empty=True)
    return Result([row], _headline(row, barrier, incomplete), {"complete": not incomplete}, warnings, shown)


def _resolve(call: Call, scope: Scope, pool: Pool) -> str:
    name = call.args[0]
    check_fence(name)
    try:
        os.lstat(name)
    except PermissionError:
        raise
    except OSError:
        if not name or os.path.isabs(name):
            raise not_found(call, name) from None
    else:
        return name
    check_path(call, ".")
    query = name_query(rf"(?:\A|/){escape(walk.printed(name))}\z", name, "-s", frozenset())
    found = pool.run(Plan(NameScanner, (scope, OwnOutput(), query, "/" in name)), walk.starts(scope, frozenset(".")))
    hits = [each for each in found if type(each) is Hit]
    paths = sorted(hit.path for hit in [hit for hit in hits if not hit.veil.ignored_folder] or hits)
    if not paths and pool.timed_out:
        raise Failure("PATH_NOT_FOUND", f"Time ran out looking for {quoted(name)}.", "Give its path, or --timeout 0.")
    if not paths:
        raise not_found(call, name)
    if len(paths) > 1:
        message = f"{quoted(name)} has {len(paths)} candidates: {', '.join(paths[:WARNING_FILES])}"
        ending = f" and {len(paths) - WARNING_FILES} more." if len(paths) > WARNING_FILES else "."
        raise Failure("AMBIGUOUS_NAME", message + ending, "Give the path of one.", call.command(args=paths[:1]))
    return paths[0]


def _relative(path: str) -> str:
    """From the current folder, if the file is below it."""
    plain = os.path.relpath(path)
    # The current folder may be known by a link, and `..` after a link leads elsewhere than it seems to.
    if _is_outside(plain) or ".." in path.split("/"):
        real = os.path.normpath(resolved_but_name(path))
        plain = os.path.relpath(real) if is_within(real, os.getcwd()) else path
    return walk.printed(plain) or "."


def _is_outside(path: str) -> bool:
    return os.path.isabs(path) or path.replace(os.sep, "/").split("/")[0] == ".."


def _barrier(path: str) -> str | None:
    """What keeps a search from a file, where that is none of the filters."""
    if _is_outside(path):
        return "it is outside the current folder"
    names = path.split("/")
    for depth, name in enumerate(names, 1):
        step = "/".join(names[:depth])
        if os.path.islink(step):
            return f"{step} is a link, which only -L follows"
        if name in VCS_FOLDERS and os.path.isdir(step):
            return f"rf never searches {name}"
    return None if os.path.isfile(path) or os.path.isdir(path) else "it is a device, socket or FIFO"


def _read(pool: Pool, path: str, query: Query) -> list[object]:
    """Reads the file as a walk that met it would, with no limit on its size."""
    folder, slash, name = path.rpartition("/")
    scan = Plan(Scanner, (Scope(no_ignore=True, hidden=True), OwnOutput(), query, Limits()))
    return pool.run(scan, [Visit(Folder(folder + slash, 0, 1), [name]).task()])


def _tracked(path: str, pool: Pool) -> bool | None:
    real = resolved_but_name(path)
    top = top_of(os.path.dirname(real))
    pool.allow(1)
    try:
        return git.Repository(top, pool.deadline).tracks(os.path.relpath(real, top)) if top else None
    except (OSError, TimeUp):
        return None


def _listing(scope: Scope, path: str, needs: commands.Needs) -> str:
    ending = "/" if os.path.isdir(path) else "$"
    return commands.rg_files(scope, Query((rf"^\./{escape(path)}{ending}",)), [".git"], needs)


def _headline(row: Json, barrier: str | None, incomplete: list[str]) -> str:
    causes = [barrier] if barrier else []
    causes += ["no reading of it matches"] * (row["matched"] is False) + reasons(row["hidden_by"])
    verdict = f"rg doesn't list {row['file']}: {'; '.join(causes)}" if causes else f"rg lists {row['file']}"
    verdict += "; git tracks it all the same" * bool(row["tracked"] and row["hidden_by"])
    return f"Incomplete, as {series(incomplete)}: {verdict}." if incomplete else f"{verdict}."


def plain(envelope: Json, style: Style) -> str:
    return safe(envelope["meta"]["headline"]) + "\n"
