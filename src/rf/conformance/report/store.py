"""Reports on disk."""

import json
import os
import stat
from collections.abc import Callable
from typing import Any

import orjson

from rf.conformance.remote import DEFAULT_PORT
from rf.conformance.report import checks, health, lock, shapes
from rf.core import shell
from rf.core.failure import Failure, quoted
from rf.core.limits import MIB
from rf.core.result import Json
from rf.files.text_files import text_of

MAX_REPORT_BYTES = 16 * MIB


def start_command(path: str) -> str:
    words = ["rf", "conformance", "record"]
    if path.startswith("-"):
        words.append("--")
    return f"""echo '{{"action":"start"}}' | {shell.join([*words, path])}"""


def load(path: str) -> Json:
    """Any reporter's report, checked but not judged again."""
    text = _text(path)
    if text is None:
        raise Failure("PATH_NOT_FOUND", f"{quoted(path)} doesn't exist.", f"To begin a report: {start_command(path)}")
    try:
        report: Json = _parse(text)
        shapes.check_report(report)
    except shapes.Malformed as fault:
        remedy = "Name a report that rf conformance record or the Agent Plugins suite wrote, or start a new one."
        raise Failure("INVALID_INPUT", f"{quoted(path)} is no valid report: {fault}.", remedy) from None
    return report


def start(path: str) -> Json:
    text = _text(path)
    if text is not None and not _may_be_report(path, text):
        message = f"{quoted(path)} holds something other than a report, which start would replace."
        raise Failure("INVALID_INPUT", message, "Name another path, or remove that file.")
    return _write(path, list)


def add(path: str, observation: Json) -> Json:
    load(path)  # so that a wrong path gets no lock beside it
    if observation["kind"] == shapes.HTTP_KIND:  # before the lock, so that no other writer waits for the network
        healthy = health.is_healthy(int(observation.get("port", DEFAULT_PORT)))
        observation = observation | {shapes.HEALTH_KEY: "passed" if healthy else "failed"}
    return _write(path, lambda: [*_observations(path), observation])


def _observations(path: str) -> list[Json]:
    """All results are made anew from these, so a report with any that this release can't make is left alone."""
    report, known = load(path), {check.id for check in checks.CHECKS}
    try:
        if stray := [result["id"] for result in report["results"] if result["id"] not in known]:
            raise shapes.Malformed(f"its check {quoted(stray[0])} is another reporter's, or a later rf's")
        for at, observation in enumerate(report["observations"]):
            shapes.check_observation(observation, f"report.observations[{at}]", stored=True)
    except shapes.Malformed as fault:
        remedy = "Start a report at another path. rf conformance summarize still reads this one."
        raise Failure("INVALID_INPUT", f"rf can't add to {quoted(path)}: {fault}.", remedy) from None
    return list(report["observations"])


def _write(path: str, observations: Callable[[], list[Json]]) -> Json:
    report: Json = {}

    def content() -> bytes:
        report.update(checks.report_of(observations()))
        text = json.dumps(report, indent=2).encode() + b"\n"  # it must write back all that `_parse` takes
        if len(text) > MAX_REPORT_BYTES:
            raise Failure("INVALID_INPUT", "The report would be over 16 MiB.", "Record less, or start another.")
        return text

    real = os.path.realpath(path)  # every name of the report shares one lock, and a link stays a link
    try:
        os.makedirs(os.path.dirname(real), exist_ok=True)
        lock.replace(real, content)
    except OSError as error:
        remedy = "Check the folder's permissions and its disk."
        raise Failure("ENVIRONMENT", f"Can't write {quoted(path)}: {error.strerror}.", remedy) from None
    return report


def _text(path: str) -> str | None:
    """None if there is no such file."""
    try:
        if os.path.basename(path) in ("", ".", "..", "-") or not stat.S_ISREG(os.stat(path).st_mode):
            raise Failure("INVALID_INPUT", f"{quoted(path)} is no file.", "Name a JSON file, such as report.json.")
        with open(path, "rb") as file:
            content = file.read(MAX_REPORT_BYTES + 1)
    except FileNotFoundError:
        return None
    except OSError as error:
        remedy = "Check the path and its permissions."
        raise Failure("ENVIRONMENT", f"Can't open {quoted(path)}: {error.strerror}.", remedy) from None
    if len(content) > MAX_REPORT_BYTES:
        raise Failure("INVALID_INPUT", f"{quoted(path)} is over 16 MiB, so it is no report.", "Name another path.")
    return text_of(content)


def _parse(text: str) -> Any:
    """Not with orjson, which refuses the lone surrogates that JavaScript writes. It does keep out NaN and infinity."""
    try:
        return json.loads(text, parse_constant=orjson.loads, parse_float=orjson.loads)
    except (ValueError, RecursionError) as error:
        raise shapes.Malformed(f"it isn't JSON ({error})") from None


def _may_be_report(path: str, text: str) -> bool:
    """A damaged report must be replaceable, and a file named by a slip must not be lost."""
    try:
        value = _parse(text)
    except shapes.Malformed:
        return not text.strip() or path.lower().endswith(".json") or '"schemaVersion"' in text[:40]
    return isinstance(value, dict) and ("observations" in value or {"schemaVersion", "results"} <= value.keys())
