"""Cursors: a place in the rows, and what proves that they are still the same rows."""

import os
import re
from typing import NamedTuple

from rf.core.digests import digest, fingerprint
from rf.core.failure import Failure
from rf.core.findings import Hit
from rf.core.follow_up import RESTART, FollowUp
from rf.core.request import Request
from rf.output.rows import surfaced_by


class Place(NamedTuple):
    row: int = 0
    entry: int = 0  # of that row
    lines_owed: bool = False  # an earlier page left lines out
    snapshot: str | None = None


def snapshot(hits: list[Hit]) -> str:
    return digest(os.fsencode("".join([f"{hit.name}\0{surfaced_by(hit)}\0" for hit in hits])))


def write(request_id: str, place: Place) -> str:
    numbers = f"{place.row}.{place.entry}.{int(place.lines_owed)}"
    return f"{numbers}.{place.snapshot}{fingerprint(request_id, place)[:6]}"


def read(request_id: str, text: str) -> Place | None:
    """None if the cursor is damaged, or from another request."""
    found = re.fullmatch(r"([0-9]{1,12})\.([0-9]{1,12})\.([01])\.([0-9a-f]{16})[0-9a-f]{6}", text)
    place = found and Place(int(found[1]), int(found[2]), found[3] == "1", found[4])
    return place if place and write(request_id, place) == text else None


def conflict() -> Failure:
    message = "The matching files have changed since the cursor was made."
    return Failure("CONFLICT", message, "Start again from the first page.", RESTART)


def next_page(place: str) -> FollowUp:
    return FollowUp(drop=("cursor",), add=[("cursor", place)])


def start_of(request: Request) -> Place:
    """Where the request's page begins."""
    if request.paging.cursor is None:
        return Place()
    if place := read(request.id, request.paging.cursor):
        return place
    remedy = "Ask for the next page just as the last answer said, or start again."
    raise Failure("INVALID_INPUT", "The cursor is damaged, or from another request.", remedy, RESTART)
