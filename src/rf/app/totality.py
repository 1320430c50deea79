"""The wrapper around every verb: whatever is raised, a call ends in bytes and a listed exit code."""

import os
from collections.abc import Sequence
from importlib import import_module

from rf.app.cli import dashed
from rf.app.cli import parse as cli
from rf.core import TOOL_VERSION
from rf.core.call import Call, Host, Json, Output, Result
from rf.core.digests import fingerprint
from rf.core.failure import Failure, as_failure
from rf.match import regex
from rf.output import envelope
from rf.verbs.request import config, paths


def respond(argv: Sequence[str], host: Host) -> Output:
    """Lets nothing through but an interrupt."""
    words: list[str] = []
    verb, call, rest = None, None, words
    try:
        words = _words(argv, host)
        if words == ["__rungrad_manifest"]:  # rungrad's format, so no envelope
            from rf.app.manifest import manifest

            return Output(envelope.dumps(manifest()) + b"\n", "", 0)
        verb, rest = cli.find_verb(words)
        call = cli.parse(verb, rest, host)
        result = _run(call)
        return _output(envelope.of_call(call, result), call.json, call, result)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # a panic in a Rust library is no Exception
        failure = as_failure(error)
        result = envelope.failed(dashed.corrected(failure, verb, rest, host) if verb else failure)
    if call:
        return _output(envelope.of_call(call, result), call.json)
    typed = [word for word in words if word != "--json"]
    wants_json = host.json or "--json" in words[: words.index("--") if "--" in words else None]
    return _output(
        envelope.build((verb and verb.name) or None, fingerprint(typed), result, host.environment), wants_json
    )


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


def _run(call: Call) -> Result:
    if call.has("help"):
        from rf.app.cli import help

        return Result([], call.verb.summary, {"help": help.text(call.verb)})
    if call.has("version"):
        return Result([], f"rf {TOOL_VERSION}")
    environment = call.environment
    if environment.base:
        paths.check_folder(environment)
    envelope.fixed_time(environment)
    regex.engine_for(environment)  # fails if RF_ENGINE names none
    call.config = config.load(environment, call.value("config"))
    if environment.get("RF_FAULT") in (call.verb.name, call.verb.name.split()[0]):
        raise RuntimeError("RF_FAULT names this verb")
    result: Result = import_module(f"rf.{call.verb.module}").run(call)
    return result


def _output(answer: Json, as_json: bool, call: Call | None = None, result: Result | None = None) -> Output:
    code = envelope.exit_code(answer)
    if as_json:
        cut = "".join(f"rf: {entry['msg']}\n" for entry in answer["warnings"] if entry["code"] == "TRUNCATED")
        return Output(envelope.dumps(answer) + b"\n", cut, code)
    from rf.output import plain
    from rf.output.style import Style

    if call is None or result is None:
        return Output(b"", plain.errors(answer), code)
    if call.has("help") or call.has("version"):
        return Output((answer["meta"].get("help") or result.headline + "\n").encode(), "", code)
    if call.has("quiet"):
        return Output(b"", plain.errors(answer) if code > 1 else "", code)
    if plain.is_piped(call) and result.view:
        from rf.output import piped

        paths, remarks = piped.paths(answer, result.view, call)
        return Output(paths if result.stdout is None else result.stdout, remarks, code)
    when = call.value("color", "auto")
    wanted = call.host.terminal and not call.environment.get("NO_COLOR") and call.environment.get("TERM") != "dumb"
    numbering = [each.flag.sets for each in call.given if each.flag.field == "layout.numbers"]
    color = when == "always" or (when == "auto" and wanted)
    style = Style(color, result.marks, numbers=numbering[-1:] != [False], trim=call.has("trim"))
    return Output(plain.printed(answer, style, result.view), plain.errors(answer), code)
