"""Tells a move from a removal: whether the commit that took a match from one path gave it to another."""

import contextlib
import operator
import os
from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from rf.core.findings import Variant
from rf.core.limits import BULKY_BYTES
from rf.core.request import Request
from rf.core.task import Task
from rf.files.formats.streams import line_bounds
from rf.files.git.repository import Change, Repository
from rf.search.matchers import matcher_of
from rf.search.workers.pool import TaskContext

RENAMES_COMPARED = 50  # of more new files than this, only those with the old file's name are compared with it


class Removal(NamedTuple):
    """One commit's changes."""

    losers: list[Change]  # the files that ceased to match
    others: list[Change]  # those that may match after it


class Move(NamedTuple):
    old: bytes
    new: bytes


class Text(NamedTuple):
    matching: frozenset[bytes] = frozenset()  # lines, without their indentation
    lines: frozenset[int] = frozenset()  # hashes of all of them, where it may have been renamed


class MoveFinder:
    def __init__(self, request: Request, repository: Repository, variants: list[Variant]) -> None:
        self.repository = repository
        finders = matcher_of(request).finders("")
        self.finders = [finders[variant] for variant in variants if variant in finders]

    def step(self, task: Task, context: TaskContext[Move]) -> None:
        edited = []
        for losers, others in task.work:
            copies: dict[bytes | None, list[Change]] = {}
            for other in others:
                copies.setdefault(other.blob, []).append(other)
            for loser in losers:
                context.check()
                if loser.old in copies:
                    context.found.append(_nearest(loser, copies[loser.old]))
            if left := [loser for loser in losers if loser.old not in copies]:
                edited.append(Removal(left, others))
        texts = self._read([change for each in edited for change in each.losers + each.others], context.check)
        for removal in edited:
            context.found += _edited_moves(removal, texts, context.check)

    def _read(self, changes: list[Change], check: Callable[[], None]) -> dict[bytes | None, Text]:
        blobs = list(dict.fromkeys(blob for change in changes for blob in (change.old, change.blob) if blob))
        whole = {change.old or change.blob for change in changes if not (change.old and change.blob)}
        texts: dict[bytes | None, Text] = {}
        # What can't be read is no evidence of a move. The scan has reported it, if it was in scope.
        with contextlib.suppress(OSError):
            contents = self.repository.blobs([blob.decode() for blob in blobs], BULKY_BYTES) if blobs else ()
            for blob, (_, file) in zip(blobs, contents, strict=False):
                check()
                data = file.read() if file else b""
                if matching := self._matching_lines(data):
                    lines = (hash(line.strip()) for line in data.split(b"\n")) if blob in whole else ()
                    texts[blob] = Text(matching, frozenset(lines))
        return texts

    def _matching_lines(self, data: bytes) -> frozenset[bytes]:
        lines: set[bytes] = set()
        for finder in self.finders:
            at = 0
            while at < len(data) and (span := finder.find(data, at)):
                start, end = line_bounds(data, span[0], max(span[0], span[1] - 1))
                lines.update(line.strip() for line in data[start:end].split(b"\n"))
                at = end + 1
        return frozenset(lines)


def _edited_moves(removal: Removal, texts: dict[bytes | None, Text], check: Callable[[], None]) -> list[Move]:
    """A file gained all the matching lines that were lost, or else took the place of one that it is much like."""
    gained_by: dict[bytes, set[Change]] = {}
    for other in removal.others:
        for line in texts.get(other.blob, Text()).matching - texts.get(other.old, Text()).matching:
            gained_by.setdefault(line, set()).add(other)
    added = [other for other in removal.others if not other.old and other.blob in texts]
    moves = []
    for loser in removal.losers:
        check()
        if text := texts.get(loser.old):
            heirs = list(set.intersection(*(gained_by.get(line, set()) for line in text.matching)))
            if not heirs and not loser.blob:
                name = os.path.basename(loser.path)
                compared = added
                if len(added) > RENAMES_COMPARED:
                    compared = [other for other in added if os.path.basename(other.path) == name]
                heirs = [other for other in compared if _are_alike(text, texts[other.blob])]
            if heirs:
                moves.append(_nearest(loser, heirs))
    return moves


def _are_alike(one: Text, other: Text) -> bool:
    """Over half of the lines are the same. An empty line proves nothing."""
    return 2 * len((one.lines & other.lines) - {hash(b"")}) > max(len(one.lines), len(other.lines)) - 1


def _nearest(loser: Change, heirs: list[Change]) -> Move:
    """By how many names at the end of the path are the same."""
    names = loser.path.split(b"/")[::-1]

    def shared(heir: Change) -> int:
        return len(list(takewhile(bool, map(operator.eq, names, heir.path.split(b"/")[::-1]))))

    best = min(heirs, key=lambda heir: (-shared(heir), heir.path))
    return Move(loser.path, best.path)
