"""Flags, config and environment, checked and settled into the one value that a search reads."""

import os
import time
from collections.abc import Sequence
from typing import NamedTuple

from rf.answer import cursor
from rf.answer.envelope import fingerprint
from rf.answer.pages import Paging
from rf.contract.limits import MAX_WORKERS
from rf.model.call import Call
from rf.model.failure import Failure, closest, quoted
from rf.request.paths import fence
from rf.search.excerpts import NO_LIMIT, Wanted
from rf.workers import pool as workers
from rf.workspace.globs import GlobError, read_glob
from rf.workspace.own_output import OwnOutput
from rf.workspace.scope import Scope, file_types


class Request(NamedTuple):
    scope: Scope
    wanted: Wanted
    detail: str  # what a row has: "file", "count" or "matches"
    missed_only: bool
    max_filesize: int
    paging: Paging
    own: OwnOutput


def settle(call: Call, paths: Sequence[str], question: tuple[object, ...]) -> Request:
    """`question` is whatever else the verb's answer depends on. This also settles the call's request_id."""
    config, context = call.config, call.value("context", 0)
    scope = scope_of(call, paths)
    wanted = Wanted(
        call.value("before-context", context),
        call.value("after-context", context),
        call.has("only-matching"),
        call.value("max-count", NO_LIMIT),
        call.has("reveal"),
        config.sensitive,
    )
    detail = "file" if call.has("files-with-matches") or call.verb.name == "files" else "matches"
    detail = "count" if call.has("count") and detail != "file" else detail
    missed_only, max_filesize = call.has("missed"), call.value("max-filesize", config.max_filesize)
    asked = (*scope._replace(skip=frozenset(), fence=None), *sorted(scope.skip), *wanted, missed_only, max_filesize)
    call.request_id = fingerprint(call.verb.name, question, asked, detail)
    paging = Paging(call.value("max-bytes", config.max_bytes), call.value("limit"), call.has("all"))
    if call.has("cursor"):
        place = cursor.read(call.request_id, call.value("cursor"))
        if place is None:
            message = "The cursor is damaged, or from another request."
            raise Failure("INVALID_INPUT", message, "Run next_command as it stands, or start again.", restart(call))
        paging = paging._replace(offset=place[0], snapshot=place[1])
    return Request(
        scope, wanted, detail, missed_only, max_filesize, paging, OwnOutput(call.request_id, call.host.stdout_file)
    )


def restart(call: Call) -> str:
    return call.command(drop=("cursor",))


def pool_for(call: Call) -> workers.Pool:
    timeout = call.value("timeout", call.config.timeout)
    size = min(call.value("threads") or workers.cores(), MAX_WORKERS)
    return workers.Pool(size, time.monotonic() + timeout if timeout else float("inf"), call.host.progress)


def scope_of(call: Call, paths: Sequence[str]) -> Scope:
    try:
        os.getcwd()
    except OSError:
        raise Failure("ENVIRONMENT", "The current folder no longer exists.", "Change to one that does.") from None
    for glob in call.values("glob") + call.values("iglob"):
        try:
            read_glob(glob)
        except GlobError as error:
            remedy = "Put a backslash before a character that is meant literally."
            raise Failure("INVALID_INPUT", f"The glob {quoted(glob)} is malformed: {error}.", remedy) from None
    types = tuple(
        (each.value, each.flag.name == "type") for each in call.given if each.flag.name in ("type", "type-not")
    )
    for name, _ in types:
        if name not in file_types():
            raise _unknown_type(call, name)
    unrestricted = len(call.values("unrestricted"))
    return Scope(
        tuple(paths) or (".",),
        tuple(call.values("glob")),
        tuple(call.values("iglob")),
        types,
        call.value("max-depth"),
        call.has("follow"),
        call.has("no-ignore") or unrestricted >= 1,
        call.has("hidden") or unrestricted >= 2,
        frozenset(call.values("skip") or call.config.skip),
        fence(),
    )


def with_flag_value(call: Call, old: str, new: str | None) -> str | None:
    given = (
        each._replace(text=new) if each.text == old and each.flag.name != "regexp" else each for each in call.given
    )
    return new and call.command(given=given)


def _unknown_type(call: Call, name: str) -> Failure:
    by_extension = [each for each, globs in file_types().items() if f"*.{name.lstrip('.')}" in globs and each != "all"]
    near = min(by_extension, key=len) if by_extension else closest(name.lower(), file_types())
    remedy = f"Use {near}, or a glob with -g." if near else "Use a type of rg --type-list, or a glob with -g."
    return Failure("INVALID_INPUT", f"There is no file type {quoted(name)}.", remedy, with_flag_value(call, name, near))
