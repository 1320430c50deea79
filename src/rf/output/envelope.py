"""The envelope that every answer comes in."""

import time
from collections.abc import Iterable
from typing import Any

import orjson

from rf.core import CONTRACT_VERSION, TOOL_VERSION
from rf.core.codes import ERRORS, WARNINGS
from rf.core.digests import digest
from rf.core.environment import Environment
from rf.core.failure import Failure, quoted
from rf.core.follow_up import Command, FollowUp, Wording
from rf.core.limits import WARNING_FILES
from rf.core.result import Json, Result
from rf.core.session import Session

LAST_SECOND = 253402300799  # of the year 9999


def valid(text: str) -> str:
    """With U+FFFD for the bytes of a name or an argument that aren't UTF-8."""
    if text.isascii():
        return text
    try:
        return text.encode(errors="surrogateescape").decode(errors="replace")
    except UnicodeEncodeError:
        return text.encode(errors="surrogatepass").decode(errors="replace")


def dumps(value: Any, sort_keys: bool = False) -> bytes:
    option = orjson.OPT_SORT_KEYS if sort_keys else 0
    try:
        return orjson.dumps(value, option=option)
    except orjson.JSONEncodeError:
        return orjson.dumps(_with_valid_text(value), option=option)


def _with_valid_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {valid(key): _with_valid_text(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_with_valid_text, value))
    return valid(value) if isinstance(value, str) else value


def iso(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(min(max(seconds, 0), LAST_SECOND)))


def fixed_time(environment: Environment) -> str | None:
    text = environment.get("SOURCE_DATE_EPOCH")
    if text and not (text.isascii() and text.isdigit() and len(text) < 13 and int(text) <= LAST_SECOND):
        raise Failure("INVALID_INPUT", f"SOURCE_DATE_EPOCH is {quoted(text)}.", "Set it to whole seconds since 1970.")
    return iso(int(text)) if text else None


def warning(
    code: str, msg: str, files: Iterable[str] = (), count: int | None = None, command: Command | None = None
) -> Json:
    files = list(files)
    entry = {"code": code, "msg": msg, "count": len(files) if count is None else count, "files": files[:WARNING_FILES]}
    return entry | {"command": command} if command else entry


def failed(failure: Failure) -> Result:
    return Result(None, failure.message, failure=failure)


def exit_code(envelope: Json) -> int:
    return int(envelope["errors"][0]["exit_code"]) if envelope["errors"] else 0


def build(session: Session, request_id: str, result: Result) -> Json:
    """Every follow-up of the result is drawn here."""
    wording, warnings = session.wording, list(result.warnings)
    if missing := session.config.missing:
        warnings.append(warning("CONFIG_MISSING", "The config file doesn't exist, so the defaults apply.", [missing]))
    warnings.sort(key=lambda entry: list(WARNINGS).index(entry["code"]))
    errors = [_error(result.failure, wording)] if result.failure else []
    correction = result.failure and result.failure.did_you_mean
    return {
        "ok": not errors,
        "tool_version": TOOL_VERSION,
        "meta": _meta(session, request_id, result),
        "errors": errors,
        "warnings": [_worded(entry, wording) for entry in warnings],
        "commands": [_drawn(each, wording) for each in ([correction] if correction else result.commands)],
        "data": result.data,
    }


def _drawn(command: Command | None, wording: Wording) -> str | None:
    return wording.draw(command) if isinstance(command, FollowUp) else command


def _error(failure: Failure, wording: Wording) -> Json:
    lists_paths = failure.code == "AMBIGUOUS_NAME"  # of which one may look like a flag
    return {
        "code": failure.code,
        "message": failure.message if lists_paths else wording.reword(failure.message),
        "remediation": wording.reword(failure.remediation),
        "did_you_mean": _drawn(failure.did_you_mean, wording),
        "exit_code": ERRORS[failure.code].exit_code,
    }


def _worded(entry: Json, wording: Wording) -> Json:
    entry = entry | {"msg": wording.reword(entry["msg"])}
    if "command" in entry:
        entry["command"] = _drawn(entry["command"], wording)
    return entry


def _meta(session: Session, request_id: str, result: Result) -> Json:
    try:
        ts_iso = fixed_time(session.host.environment)
    except Failure:  # this may be the envelope that reports it
        ts_iso = None
    meta: Json = {
        "verb": session.verb or None,
        "contract_version": CONTRACT_VERSION,
        "request_id": request_id,
        "data_hash": digest(dumps(result.data, sort_keys=True)),
        "ts_iso": ts_iso,
        "headline": result.headline,
        **(result.meta or {}),
    }
    if pagination := meta.get("pagination"):
        meta["pagination"] = pagination | {"next_command": _drawn(pagination["next_command"], session.wording)}
    if session.stats:
        elapsed_ms = round(1000 * (time.monotonic() - session.started))
        meta["ts_iso"] = ts_iso or iso(time.time())
        meta["stats"] = {"elapsed_ms": elapsed_ms, **(result.stats or {}), "warm": session.host.workspace is not None}
    return meta
