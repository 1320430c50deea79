"""The wrapper around every verb: whatever is raised, a call ends in bytes and a listed exit code."""

import os
from collections.abc import Sequence
from dataclasses import replace

from rf.app import rehearsal
from rf.app.calls import call_of
from rf.app.cli import dashed, help
from rf.app.cli.commands import RF, ROOT
from rf.app.cli.parse import parse
from rf.app.registry import SEARCHES
from rf.core import TOOL_VERSION
from rf.core.digests import fingerprint
from rf.core.failure import Failure, as_failure
from rf.core.result import Json, Output, Result
from rf.core.session import Host
from rf.match.regex import engine_for
from rf.output import envelope, piped, plain
from rf.output.style import Style
from rf.verbs.request import config, paths
from rf.verbs.verb import Call


def respond(argv: Sequence[str], host: Host) -> Output:
    """Lets nothing through but an interrupt."""
    words: list[str] = []
    verb, call, rest = ROOT, None, words
    try:
        words = _words(argv, host)
        if words == ["__rungrad_manifest"]:  # rungrad's format, so no envelope
            from rf.app.manifest import manifest  # a search loads nothing of the conformance kit

            return Output(envelope.dumps(manifest()) + b"\n", "", 0)
        verb, rest = RF.find_verb(words)
        call = parse(verb, rest, host)
        result = _run(call)
        return _output(envelope.build(call.session, _request_id(call), result), call.session.json, call, result)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # a panic in a Rust library is no Exception
        failure = dashed.corrected(as_failure(error), verb, rest, host)
    if call and call.verb.fails_silently and not call.session.json:
        return Output(b"", "", 0)
    result = envelope.failed(_with_checked_correction(failure, call, host))
    if call:
        return _output(envelope.build(call.session, _request_id(call), result), call.session.json)
    flag_words = words[: words.index("--")] if "--" in words else words
    request_id = fingerprint([word for word in words if word != "--json"])
    answer = envelope.build(call_of(verb, [], [], host).session, request_id, result)
    return _output(answer, host.json or "--json" in flag_words)


def _words(argv: Sequence[str], host: Host) -> list[str]:
    try:
        words = [os.fsdecode(os.fsencode(word)) for word in argv]
    except (TypeError, UnicodeError):
        words = None
    if words is None or isinstance(argv, str) or any("\0" in word for word in words):
        raise Failure("USAGE", "The call isn't a list of words.", 'Pass strings without NULs, as in ["content", "x"].')
    if host.json and "--json" not in words:  # so that corrections keep it
        words.insert(0, "--json")
    return words


def _with_checked_correction(failure: Failure, call: Call | None, host: Host) -> Failure:
    try:
        return rehearsal.checked(failure, call, host, _run)
    except KeyboardInterrupt:
        raise
    except BaseException:  # the caller's own error is what matters
        return Failure(failure.code, failure.message, failure.remediation)


def _request_id(call: Call) -> str:
    asked = sorted((flag.name, text or "") for flag, _, text in call.given if flag.role == "question")
    return call.request_id or fingerprint(call.verb.name, call.args, asked)


def _run(call: Call) -> Result:
    if call.has("help"):
        return Result([], call.verb.summary, {"help": help.text(call.verb)})
    if call.has("version"):
        return Result([], f"rf {TOOL_VERSION}")
    environment = call.environment
    # A wrong folder or variable fails here, before any work is done.
    if environment.base:
        paths.check_folder(environment)
    envelope.fixed_time(environment)
    if call.verb.name in SEARCHES:
        engine_for(environment)
    call.session = replace(call.session, config=config.load(environment, call.value("config")))
    call.if_dashed = dashed.meant(call)
    if environment.get("RF_FAULT") in (call.verb.name, call.verb.name.split()[0]):
        raise RuntimeError("RF_FAULT names this verb")
    return call.verb.run(call)


def _output(answer: Json, as_json: bool, call: Call | None = None, result: Result | None = None) -> Output:
    code = envelope.exit_code(answer)
    if as_json:
        cut = "".join(f"rf: {entry['msg']}\n" for entry in answer["warnings"] if entry["code"] == "TRUNCATED")
        return Output(envelope.dumps(answer) + b"\n", cut, code)
    if call is None or result is None:
        return Output(b"", plain.errors(answer), code)
    if call.has("help") or call.has("version"):
        return Output((answer["meta"].get("help") or result.headline + "\n").encode(), "", code)
    if call.has("quiet"):
        return Output(b"", plain.errors(answer) if code > 1 else "", code)
    if call.session.piped and result.view:
        listed, remarks = piped.paths(answer, result.view, _pipe_form(call))
        return Output(listed if result.stdout is None else result.stdout, remarks, code)
    stdout = plain.printed(answer, call.verb.plain, _style(call, result), result.view)
    may_be_filtered = not call.host.terminal and not call.session.as_tool and "pagination" in answer["meta"]
    aside = plain.aside(answer, result.view) if may_be_filtered else ""
    return Output(stdout, plain.errors(answer) + aside, code)


def _pipe_form(call: Call) -> piped.Form:
    return piped.Form(
        null=call.has("null"),
        terminal=call.host.terminal,
        paths=not call.has("no-filename"),
        max_count=call.value("max-count"),
    )


def _style(call: Call, result: Result) -> Style:
    when, environment = call.value("color", "auto"), call.environment
    shows_color = call.host.terminal and not environment.get("NO_COLOR") and environment.get("TERM") != "dumb"
    numbers = True
    for each in call.given:  # the last of -n and -N decides
        if each.flag.field == "layout.numbers":
            numbers = bool(each.flag.sets)
    return Style(when == "always" or (when == "auto" and shows_color), result.marks, numbers, call.has("trim"))
