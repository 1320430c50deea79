"""Cursors: a place in the rows, and what proves that they are still the same rows."""

import os
import re

from rf.answer.rows import surfaced_by
from rf.model.call import Call
from rf.model.digests import digest, fingerprint
from rf.model.failure import Failure
from rf.model.findings import Hit
from rf.model.request import Request


def snapshot(hits: list[Hit]) -> str:
    return digest(os.fsencode("".join(f"{hit.name}\0{surfaced_by(hit)}\0" for hit in hits)))


def write(request_id: str, offset: int, snapshot_hash: str) -> str:
    return f"{offset}.{snapshot_hash}{fingerprint(request_id, offset, snapshot_hash)[:8]}"


def place(call: Call, request: Request) -> tuple[int, str | None]:
    """Where the request's page begins."""
    if request.paging.cursor is None:
        return 0, None
    if found := read(request.id, request.paging.cursor):
        return found
    message, remedy = (
        "The cursor is damaged, or from another request.",
        "Run next_command as it stands, or start again.",
    )
    raise Failure("INVALID_INPUT", message, remedy, call.command(drop=("cursor",)))


def read(request_id: str, text: str) -> tuple[int, str] | None:
    """The offset and the snapshot. None if the cursor is damaged, or from another request."""
    found = re.fullmatch(r"([0-9]{1,12})\.([0-9a-f]{16})[0-9a-f]{8}", text)
    return (int(found[1]), found[2]) if found and write(request_id, int(found[1]), found[2]) == text else None
