"""`rf hook`: after a client's own search has found nothing, says what it missed."""

import contextlib
import time

import orjson

from rf.app.hook import events
from rf.app.hook.greps import Doubt
from rf.core.limits import MIB
from rf.core.result import Json, Result
from rf.core.schemas import STRING, record
from rf.core.shapes import Flag
from rf.output.style import Style
from rf.verbs.verb import Call, Verb

SECONDS = 2
NO_LIMIT = 24 * 60 * 60
EVENT_BYTES = MIB  # an event that tells of no output is far smaller


def run(call: Call) -> Result:
    deadline = call.session.started + (call.value("timeout", SECONDS) or NO_LIMIT)
    # The last three are for an event of another shape than the clients send today.
    with contextlib.suppress(Doubt, LookupError, TypeError, ValueError):
        event = orjson.loads(_stdin(call, deadline))
        grep = events.empty_search(event)
        from rf.app.hook import misses  # few events get here

        note = misses.note(grep, event["cwd"], call.environment, _left(deadline))
        if note and time.monotonic() < deadline:
            return Result([{"hookEventName": event["hook_event_name"], "additionalContext": note}], note)
    return Result([], "Nothing to add.")


def _left(deadline: float) -> float:
    seconds = deadline - time.monotonic()
    if seconds <= 0:
        raise Doubt
    return seconds


def _stdin(call: Call, deadline: float) -> bytes:
    """A long event is read to its end all the same, or the client would meet a broken pipe."""
    read, content = call.host.read_stdin, b""
    while read and (chunk := read(_left(deadline))):
        content += chunk[: EVENT_BYTES - len(content)]
    return content


def plain(envelope: Json, style: Style) -> str:
    """What the clients read."""
    return "".join(orjson.dumps({"hookSpecificOutput": row}).decode() + "\n" for row in envelope["data"])


VERB = Verb(
    name="hook",
    summary="Read a client's event on stdin, and name the files that its empty grep missed.",
    flags=(
        Flag("timeout", "", f"Be silent after this long; default {SECONDS}, 0 for no limit.", "seconds", "SECONDS"),
    ),
    examples=("rf hook --json",),
    related=("rf install",),
    row=record({"hookEventName": STRING, "additionalContext": STRING}),
    run=run,
    plain=plain,
    fails_silently=True,
)
