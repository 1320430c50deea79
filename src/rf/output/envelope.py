"""The envelope that every answer comes in."""

import json
import time
from collections.abc import Iterable
from typing import Any

from rf.core import CONTRACT_VERSION, TOOL_VERSION, tool_calls
from rf.core.call import Call, Json, Result
from rf.core.codes import ERRORS, WARNINGS
from rf.core.digests import digest, fingerprint
from rf.core.environment import Environment
from rf.core.failure import Failure, quoted
from rf.core.limits import WARNING_FILES
from rf.verbs.table import VERBS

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
    """Not with orjson, whose import would cost every call more than it could save on a page."""
    return valid(json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=sort_keys)).encode()


def iso(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(min(max(seconds, 0), LAST_SECOND)))


def fixed_time(environment: Environment) -> str | None:
    text = environment.get("SOURCE_DATE_EPOCH")
    if text and not (text.isascii() and text.isdigit() and len(text) < 13 and int(text) <= LAST_SECOND):
        raise Failure("INVALID_INPUT", f"SOURCE_DATE_EPOCH is {quoted(text)}.", "Set it to whole seconds since 1970.")
    return iso(int(text)) if text else None


def warning(
    code: str, msg: str, files: Iterable[str] = (), count: int | None = None, command: str | None = None
) -> Json:
    files = list(files)
    entry = {"code": code, "msg": msg, "count": len(files) if count is None else count, "files": files[:WARNING_FILES]}
    return entry | {"command": command} if command else entry


def failed(failure: Failure) -> Result:
    return Result(None, failure.message, failure=failure)


def exit_code(envelope: Json) -> int:
    return int(envelope["errors"][0]["exit_code"]) if envelope["errors"] else 0


def of_call(call: Call, result: Result) -> Json:
    if call.config.missing:
        missing = warning(
            "CONFIG_MISSING", "The config file doesn't exist, so the defaults apply.", [call.config.missing]
        )
        result = result._replace(warnings=[*result.warnings, missing])
    asked = sorted((flag.name, text or "") for flag, _, text in call.given if flag.role == "question")
    envelope = build(
        call.verb.name or None,
        call.request_id or fingerprint(call.verb.name, call.args, asked),
        result,
        call.environment,
    )
    if call.has("stats"):
        meta = envelope["meta"]
        meta["ts_iso"] = meta["ts_iso"] or iso(time.time())
        meta["stats"] = {"elapsed_ms": round(1000 * (time.monotonic() - call.started)), **(result.stats or {})}
        meta["stats"]["warm"] = call.host.workspace is not None
    return envelope


def build(verb: str | None, request_id: str, result: Result, environment: Environment) -> Json:
    if verb and environment.get(tool_calls.VARIABLE):
        result = _for_a_tool(result, verb)
    errors, commands = [], list(result.commands)
    if failure := result.failure:
        errors.append(
            {
                "code": failure.code,
                "message": failure.message,
                "remediation": failure.remediation,
                "did_you_mean": failure.did_you_mean,
                "exit_code": ERRORS[failure.code].exit_code,
            }
        )
        commands = [failure.did_you_mean] if failure.did_you_mean else commands
    try:
        ts_iso = fixed_time(environment)
    except Failure:  # this may be the envelope that reports it
        ts_iso = None
    meta = {
        "verb": verb,
        "contract_version": CONTRACT_VERSION,
        "request_id": request_id,
        "data_hash": digest(dumps(result.data, sort_keys=True)),
        "ts_iso": ts_iso,
        "headline": result.headline,
    }
    order = list(WARNINGS)
    return {
        "ok": not errors,
        "tool_version": TOOL_VERSION,
        "meta": meta | (result.meta or {}),
        "errors": errors,
        "warnings": sorted(result.warnings, key=lambda entry: order.index(entry["code"])),
        "commands": commands,
        "data": result.data,
    }


def _for_a_tool(result: Result, verb: str) -> Result:
    """Warnings and errors are worded where they arise, often far from the call, and so name flags."""

    def reworded(prose: str) -> str:
        return tool_calls.reworded(prose, VERBS[verb])

    if failure := result.failure:
        lists_paths = failure.code == "AMBIGUOUS_NAME"
        message = failure.message if lists_paths else reworded(failure.message)
        failure = Failure(failure.code, message, reworded(failure.remediation), failure.did_you_mean)
    warnings = [entry | {"msg": reworded(entry["msg"])} for entry in result.warnings]
    return result._replace(failure=failure, warnings=warnings)
