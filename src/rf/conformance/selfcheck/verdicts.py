"""How a check says that it doesn't pass."""

import json

SHOWN_CHARS = 160


class Broken(Exception):
    """A promise isn't kept. The message says what was observed."""


class NotApplicable(Exception):
    """The message says what this machine lacks."""


def shown(value: object) -> str:
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    text = json.dumps(value, ensure_ascii=False, default=sorted)  # a faulty answer may be no strict JSON
    return text if len(text) <= SHOWN_CHARS else text[:SHOWN_CHARS] + "…"


def expect(what: str, seen: object, wanted: object) -> None:
    if seen != wanted or isinstance(seen, bool) != isinstance(wanted, bool):
        raise Broken(f"{what}: got {shown(seen)}, expected {shown(wanted)}")


def demand(holds: object, otherwise: str) -> None:
    if not holds:
        raise Broken(otherwise)
