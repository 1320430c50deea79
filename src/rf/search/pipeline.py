"""What the search verbs share: the walk's start, the findings of its scans, and their answer."""

import os
import stat
from collections.abc import Iterable
from typing import Any, TypeVar

from rf.answer import commands, order
from rf.answer.page import Findings, Page
from rf.contract.limits import VCS_FOLDERS
from rf.model.call import Call, Json, Result
from rf.model.findings import Hit
from rf.request.build import Request
from rf.request.paths import check_fence, check_path
from rf.system.disk import resolved_operand
from rf.workers.pool import Plan, Pool, Task
from rf.workspace import walk
from rf.workspace.walk import Gap, VcsFolder

T = TypeVar("T")


class Listing:
    def __init__(self, call: Call, request: Request, pool: Pool, may_be_gone: bool = False) -> None:
        """Checks each PATH. With `may_be_gone`, one that doesn't exist is left for history to find."""
        self.call = call
        self.request = request
        self.pool = pool
        self.found: list[Any] = []
        self.warnings: list[Json] = []
        searched = []
        for path in request.scope.paths:
            if may_be_gone and path and path != "-" and not os.path.lexists(path):
                check_fence(path)
            elif stat.S_IFMT(check_path(self.call, path)) in (stat.S_IFREG, stat.S_IFDIR):
                searched.append(path)
            elif path != os.devnull:
                self.found.append(Gap("UNREADABLE", path, "a device, socket or FIFO"))
        self.on_disk = request.scope._replace(paths=tuple(searched))

    def starts(self) -> list[Task]:
        """The tasks that begin a walk."""
        return walk.starts(self.request.scope, frozenset(self.on_disk.paths))

    def of_kind(self, kind: type[T]) -> list[T]:
        return [each for each in self.found if type(each) is kind]

    def drop_hits(self, paths: set[str]) -> None:
        self.found = [each for each in self.found if not (type(each) is Hit and each.path in paths)]

    @property
    def vcs_folders(self) -> list[str]:
        seen = {".git", *(each.name for each in self.of_kind(VcsFolder))}
        return [name for name in VCS_FOLDERS if name in seen]

    def arrange(self, hits: Iterable[Hit] | None = None) -> order.Rows:
        """One row a file, however many PATHs reach it, and whether on disk or in history."""
        hits = self.of_kind(Hit) if hits is None else list(hits)
        paths = self.request.scope.paths
        if len(paths) == 1 and not any(hit.past for hit in hits):
            return order.arrange(hits)
        cuts = [len(walk.printed(path).rstrip("/")) for path in paths]
        places = [resolved_operand(path) for path in paths]
        best: dict[str, Hit] = {}
        for hit in sorted(hits, key=lambda hit: (hit.reading.variant.case, bool(hit.past), len(hit.filters), hit.root)):
            best.setdefault(os.path.normpath(f"{places[hit.root]}/{hit.path[cuts[hit.root] :]}"), hit)
        return order.arrange(list(best.values()))

    def answer(self, write: commands.Writer, lines: Plan | None, arranged: order.Rows | None = None) -> Result:
        """`write` makes a recovery's command, and `lines` is the job that reads a row's lines."""
        while True:
            rows, gaps = arranged or self.arrange(), self.of_kind(Gap)
            page = Page(self.call, self.request, self.pool, lines, Findings(rows, gaps, self.warnings, write))
            gone = page.read()
            if not gone:
                return page.fitted()
            self.drop_hits(gone)
            self.found += [Gap("UNREADABLE", path, "changed during the search") for path in gone]
            arranged = None
