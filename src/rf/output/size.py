"""How much of a page's budget a result takes."""

from rf.core.result import Json, Result
from rf.core.session import Session
from rf.output import envelope, plain
from rf.output.style import Style

OWN_WORDS_BYTES = 200  # the caller's words up to this length count against the budget like any others
STATS_BYTES = 8  # meta.stats is measured before its numbers have stopped growing


def printed_size(session: Session, request_id: str, result: Result) -> int:
    built = envelope.build(session, request_id, result)
    text = envelope.dumps(built) + b"\n" if session.json else plain.printed(built, session.plain, Style(), result.view)
    size = len(text) + STATS_BYTES if session.stats else len(text)
    if session.typed_chars > OWN_WORDS_BYTES:  # a long pattern must not use up the page
        size -= sum(max(0, len(command) - OWN_WORDS_BYTES) for command in _commands_in(built, session.json))
    return size


def _commands_in(built: Json, as_json: bool) -> list[str]:
    commands = [built["meta"]["pagination"]["next_command"]]
    if as_json:
        commands += [*built["commands"], *(entry.get("command") for entry in built["warnings"])]
    return list(filter(None, commands))
