"""Flags, config and environment, checked and settled into a Request."""

from collections.abc import Sequence
from typing import Any

from rf.contract import flags
from rf.matchers.globs import GlobError, read_glob
from rf.model import tool_calls
from rf.model.call import Call, Given
from rf.model.digests import fingerprint
from rf.model.failure import Failure, closest, quoted
from rf.model.request import Limits, LineOptions, Paging, Query, Request, RowOptions, RunOptions, Scope
from rf.request import paths as checked_paths
from rf.workspace.filter import file_types

UNRESTRICTED = (flags.NO_IGNORE, flags.HIDDEN, flags.BINARY)  # what each further -u stands for


def from_flags(call: Call, paths: Sequence[str]) -> Request:
    """Each flag sets the field that its row names. The verb then settles the query, and calls `finish`."""
    checked_paths.check_folder(call.environment)
    _check_globs_and_types(call)
    paths = [checked_paths.with_home(call.environment, path) for path in paths]
    config, context = call.config, call.value("context", 0)
    ceiling = call.environment.get(tool_calls.CEILING)
    parts: dict[str, dict[str, Any]] = {
        "query": {},
        "scope": {},
        "limits": {"max_filesize": config.max_filesize},
        "lines": {"before": context, "after": context, "sensitive": config.sensitive},
        "rows": {},
        "paging": {"max_bytes": config.max_bytes, "ceiling": int(ceiling) if ceiling.isdecimal() else None},
        "run": {"timeout": config.timeout, "stdout_file": call.host.stdout_file},
    }
    for flag, value, _ in _expanded(call.given):
        if flag.field:
            part, _, field = flag.field.partition(".")
            if flag.repeat:
                value = (*parts[part].get(field, ()), flag.prefix + value)
            parts[part][field] = value if flag.takes_value else flag.sets
    skip = tuple(sorted(set(parts["scope"].pop("skip", config.skip))))
    confined_to = checked_paths.root_of(call.environment)
    return Request(
        environment=call.environment,
        query=Query(**parts["query"], skip=skip),
        scope=Scope(**parts["scope"], paths=tuple(paths) or (".",), skip=skip, confined_to=confined_to),
        limits=Limits(**parts["limits"]),
        lines=LineOptions(**parts["lines"]),
        rows=RowOptions(**parts["rows"]),
        paging=Paging(**parts["paging"]),
        run=RunOptions(**parts["run"]),
    )


def finish(call: Call, request: Request, query: Query) -> Request:
    """With its query, its paths checked, and the id that names its question, which the call gets too."""
    question = query, request.scope._replace(confined_to=None), request.limits, request.lines, request.rows
    call.request_id = fingerprint(call.verb.name, question)
    checked_paths.check_paths(call, request.scope.paths, may_be_gone=request.limits.history)
    return request._replace(query=query, id=call.request_id)


def _expanded(given: list[Given]) -> list[Given]:
    """With each -u as the flag that it stands for."""
    further = iter(UNRESTRICTED)
    return [
        each._replace(flag=next(further, flags.BINARY)) if each.flag is flags.UNRESTRICTED else each for each in given
    ]


def _check_globs_and_types(call: Call) -> None:
    for glob in call.values("glob") + call.values("iglob"):
        try:
            read_glob(glob)
        except GlobError as error:
            remedy = "Put a backslash before a character that is meant literally."
            from rf.search.glob_repairs import is_well_formed, spellings

            meant = next(filter(is_well_formed, spellings(glob)), None)  # as for the folder [user-id]
            message = f"The glob {quoted(glob)} is malformed: {error}."
            raise Failure("INVALID_INPUT", message, remedy, meant and call.with_flag_value(glob, meant)) from None
    for name in call.values("type") + call.values("type-not"):
        if name not in file_types():
            raise _unknown_type(call, name)


def _unknown_type(call: Call, name: str) -> Failure:
    by_extension = [each for each, globs in file_types().items() if f"*.{name.lstrip('.')}" in globs and each != "all"]
    near = min(by_extension, key=len) if by_extension else closest(name.lower(), file_types())
    remedy = f"Use {near}, or a glob with -g." if near else "Use a type of rg --type-list, or a glob with -g."
    correction = near and call.with_flag_value(name, near)
    return Failure("INVALID_INPUT", f"There is no file type {quoted(name)}.", remedy, correction)
