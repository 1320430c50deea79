"""Flags, config and environment, checked and settled into a Request."""

import os
import stat
from collections.abc import Sequence
from typing import Any

from rf.core import flags
from rf.core.digests import fingerprint
from rf.core.failure import Failure, quoted
from rf.core.filters import FILTERS
from rf.core.request import STDIN, Layout, Limits, LineOptions, Paging, Query, Request, RowOptions, RunOptions, Scope
from rf.core.session import PAGE_CEILING
from rf.match.globs import GlobError, read_glob
from rf.search.hints.glob_repairs import is_well_formed, spellings, with_globs
from rf.verbs.request import paths as checked_paths
from rf.verbs.request import types
from rf.verbs.verb import Call, Given


def from_flags(call: Call, paths: Sequence[str]) -> Request:
    """Each flag sets the field that its row names. The verb then settles the query, and calls `finish`."""
    checked_paths.check_folder(call.environment)
    paths = [checked_paths.with_home(call.environment, path) for path in paths]
    config, context = call.session.config, call.value("context", 0)
    ceiling = call.environment.get(PAGE_CEILING)
    parts: dict[str, dict[str, Any]] = {
        "query": {},
        "scope": {},
        "limits": {"max_filesize": config.max_filesize},
        "lines": {"before": context, "after": context, "sensitive": config.sensitive},
        "rows": {},
        "layout": {"paths_given": bool(paths)},
        "paging": {"max_bytes": config.max_bytes, "ceiling": int(ceiling) if ceiling.isdecimal() else None},
        "run": {"timeout": config.timeout, "stdout_file": call.host.stdout_file},
    }
    for flag, value, _ in _expanded(call.given):
        if flag.field:
            part, _, field = flag.field.partition(".")
            if flag.repeat:
                value = (*parts[part].get(field, ()), flag.prefix + value)
            elif flag.prefix:
                value = flag.prefix + value
            parts[part][field] = value if flag.takes_value else flag.sets
    parts["run"]["abridged"] = not call.session.json and not call.has("all")
    parts["rows"]["sort"] = _sort_key(parts["rows"].get("sort", ""))
    skip = tuple(sorted(set(parts["scope"].pop("skip", config.skip))))
    confined_to = checked_paths.root_of(call.environment)
    request = Request(
        environment=call.environment,
        query=Query(**parts["query"], skip=skip),
        scope=Scope(**parts["scope"], paths=tuple(paths) or (".",), skip=skip, confined_to=confined_to),
        limits=Limits(**parts["limits"]),
        lines=LineOptions(**parts["lines"]),
        rows=RowOptions(**parts["rows"]),
        paging=Paging(**parts["paging"]),
        run=RunOptions(**parts["run"]),
        layout=Layout(**parts["layout"]),
    )
    _check_scope(call, request.scope)
    return request


def finish(call: Call, request: Request, query: Query, may_be_gone: bool = False) -> Request:
    """With its query, its paths checked, and the id that names its question, which the call gets too."""
    if query.negated:
        # Read in another way, nearly any file has a line that doesn't match.
        query = query._replace(
            skip=tuple(name for name in FILTERS if name in query.skip or name not in ("ignore", "hidden"))
        )
        if request.limits.history:
            request = request._replace(scope=request.scope._replace(skip=(*request.scope.skip, "history")))
    if query.without_match:
        request = request._replace(rows=request.rows._replace(files_only=True))
    question = query, request.scope._replace(confined_to=None), request.limits, request.lines, request.rows
    call.request_id = fingerprint(call.verb.name, question)
    takes_stdin = call.verb.name == "content" and call.host.read_stdin is not None
    on_disk = [path for path in request.scope.paths if path != STDIN or not takes_stdin]
    checked_paths.check_paths(call, on_disk, may_be_gone or request.limits.history)
    return request._replace(query=query, id=call.request_id)


def _expanded(given: list[Given]) -> list[Given]:
    """With each -u as the flag that it stands for."""
    further = iter(flags.UNRESTRICTED_STEPS)
    return [
        each._replace(flag=next(further, flags.BINARY)) if each.flag is flags.UNRESTRICTED else each for each in given
    ]


def _sort_key(key: str) -> str:
    if key.endswith("created") and not hasattr(os.stat_result, "st_birthtime"):
        raise Failure("INVALID_INPUT", "Python can't tell here when a file was created.", "Sort by modified.")
    return "" if key.endswith("none") else key


def _check_scope(call: Call, scope: Scope) -> None:
    for glob in scope.globs + scope.caseless_globs:
        _check_glob(call, glob)
    for path in scope.ignore_files:
        _check_ignore_file(call, path)
    if scope.types or scope.type_changes:
        for glob in types.checked_globs(call, scope):
            _check_glob(call, glob)


def _check_glob(call: Call, glob: str) -> None:
    try:
        read_glob(glob)
    except GlobError as error:
        remedy = "Put a backslash before a character that is meant literally."
        is_typed = glob in call.values("glob") + call.values("iglob")
        meant = next(filter(is_well_formed, spellings(glob)), None) if is_typed else None  # as for the folder [user-id]
        message = f"The glob {quoted(glob)} is malformed: {error}."
        raise Failure("INVALID_INPUT", message, remedy, with_globs({glob: [meant]}, ()) if meant else None) from None


def _check_ignore_file(call: Call, path: str) -> None:
    if path == STDIN or (path != os.devnull and not stat.S_ISREG(checked_paths.check_path(call, path))):
        raise Failure("INVALID_INPUT", f"--ignore-file needs a regular file, and {quoted(path)} is none.", "Name one.")
