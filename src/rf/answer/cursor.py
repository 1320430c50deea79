"""Cursors: a place in the rows, and what proves that they are still the same rows."""

import os
import re

from rf.answer.envelope import digest, fingerprint
from rf.answer.rows import surfaced_by
from rf.model.findings import Hit


def snapshot(hits: list[Hit]) -> str:
    return digest(os.fsencode("".join(f"{hit.path}\0{surfaced_by(hit)}\0" for hit in hits)))


def write(request_id: str, offset: int, snapshot_hash: str) -> str:
    return f"{offset}.{snapshot_hash}{fingerprint(request_id, offset, snapshot_hash)[:8]}"


def read(request_id: str, text: str) -> tuple[int, str] | None:
    """The offset and the snapshot. None if the cursor is damaged, or from another request."""
    found = re.fullmatch(r"([0-9]{1,12})\.([0-9a-f]{16})[0-9a-f]{8}", text)
    return (int(found[1]), found[2]) if found and write(request_id, int(found[1]), found[2]) == text else None
