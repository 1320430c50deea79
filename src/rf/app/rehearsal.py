"""Checks a corrected command before it is offered, by running it up to the point where it would search."""

import os
import shlex
from collections.abc import Callable
from dataclasses import replace

from rf.app import tool_calls
from rf.app.cli import dashed
from rf.app.cli.commands import RF
from rf.app.cli.parse import parse
from rf.app.follow_ups import CommandLine, ForShell
from rf.app.registry import SEARCHES
from rf.core.codes import ERRORS
from rf.core.failure import Failure
from rf.core.follow_up import Command, FollowUp
from rf.core.request import Request
from rf.core.session import Host
from rf.core.task import Task
from rf.search.workspace import Workspace
from rf.verbs.verb import Call

MOST_CORRECTIONS = 3  # in a row, as for a call with a slip in its verb, in a flag and in a path
WRONG_CALL = ERRORS["USAGE"].exit_code
FILE_FLAGS = ("file", "ignore-file", "config")
Run = Callable[[Call], object]


class _WouldSearch(Exception):
    """Every check of the call has passed."""


class _Stage(Workspace):
    def files(self, request: Request, hint_literals: tuple[str, ...] = ()) -> list[Task]:
        raise _WouldSearch


def checked(failure: Failure, call: Call | None, host: Host, run: Run) -> Failure:
    """With a correction that works, or with none. `run` is how the totality wrapper runs a call."""
    if not failure.did_you_mean or ERRORS[failure.code].exit_code != WRONG_CALL:
        return failure
    variables = {name: value for name, value in host.environment.variables.items() if name != tool_calls.VARIABLE}
    stage = Host(
        host.environment._replace(variables=variables),
        json=False,
        workspace=_Stage.for_one,
        read_stdin=(lambda seconds: b"") if host.read_stdin else None,
    )
    correction = _working(failure.did_you_mean, call, stage, run)
    return Failure(failure.code, failure.message, failure.remediation, correction)


def _working(first: Command, made: Call | None, stage: Host, run: Run) -> Command | None:
    correction: Command | None = first
    call = made
    for _ in range(MOST_CORRECTIONS):
        if correction is None:
            return None
        words = _words(correction, call)
        if words is None:  # it is worded for a tool, whose arguments the server has checked
            return correction
        verb, rest = None, words
        try:
            verb, rest = RF.find_verb(words)
            call = parse(verb, rest, stage)
            _rehearse(call, run)
        except Failure as failure:
            correction = (dashed.corrected(failure, verb, rest, stage) if verb else failure).did_you_mean
            continue
        if correction is first or isinstance(correction, str):
            return correction
        return replace(call.in_full(), verb=call.verb.name) if made else _in_a_shell(FollowUp(), call)
    return None


def _in_a_shell(follow_up: FollowUp, call: Call) -> str:
    return ForShell(CommandLine.of(call.verb, call.given, call.args), call.session.json).draw(follow_up)


def _words(correction: Command, call: Call | None) -> list[str] | None:
    if isinstance(correction, FollowUp) and call:
        return CommandLine.of(call.verb, call.given, call.args).changed(correction).words(call.has("json"))
    if isinstance(correction, str) and correction.startswith("rf "):
        return shlex.split(correction)[1:]
    return None


def _rehearse(call: Call, run: Run) -> None:
    """Raises Failure if the call is wrong. A verb that writes or serves is only parsed, and no pipe is read again."""
    named = [call.environment.path(path) for flag in FILE_FLAGS for path in call.values(flag)]
    reads_pipe = any(os.path.exists(path) and not os.path.isfile(path) for path in named)
    if call.verb.name not in SEARCHES or reads_pipe:
        return
    try:
        run(call)
    except _WouldSearch:
        return
    except Failure as failure:
        if ERRORS[failure.code].exit_code == WRONG_CALL:
            raise
