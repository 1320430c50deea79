"""Makes a Call of what was typed, with the session that its answer is made for."""

import time

from rf.app import tool_calls
from rf.app.follow_ups import CommandLine, ForShell, ForTool
from rf.core.follow_up import FollowUp
from rf.core.session import Host, Session
from rf.verbs.verb import Call, Given, Verb

FOR_A_PIPE = frozenset(("files-with-matches", "files-without-match", "count", "no-heading", "vimgrep", "no-filename"))


def call_of(verb: Verb, given: list[Given], args: list[str], host: Host) -> Call:
    names = {each.flag.name for each in given}
    json, as_tool = host.json or "json" in names, bool(host.environment.get(tool_calls.VARIABLE))
    made = CommandLine.of(verb, given, args)
    session = Session(
        verb=verb.name,
        host=host,
        wording=ForTool(made, host.environment) if as_tool else ForShell(made, json),
        plain=verb.plain,
        json=json,
        as_tool=as_tool,
        piped=bool(names & FOR_A_PIPE) and not json and not as_tool,
        stats="stats" in names,
        typed_chars=sum(map(len, args)) + sum(len(each.text or "") for each in given),
        started=time.monotonic(),
    )
    return Call(verb, given, args, session)


def drawn(call: Call, follow_up: FollowUp) -> str:
    """For a failure that is raised before the totality wrapper has the call."""
    return call.session.wording.draw(follow_up)
