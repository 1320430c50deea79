"""Finds the files that hold a word with the search that every verb runs, so that its index and its flags count."""

import os
from collections.abc import Iterable
from functools import cache, partial
from typing import Protocol

from rf.core.environment import Environment, slashed
from rf.core.findings import Findings, Hit, Unread
from rf.core.request import Query, Request, Scope
from rf.core.task import Task
from rf.files.git import checkout
from rf.search.name_scanner import NameScanner
from rf.search.pipeline import Search
from rf.search.relations.files import absolute
from rf.search.scanner import Scanner
from rf.search.walking import Context
from rf.symbols.languages import language_of

_OTHER_FORMS = ("case", "crlf", "normalization")
_PACKED = ("archive", "compressed", "document", "history")


class Finder(Protocol):
    def holding(self, words: Iterable[str], everywhere: bool = False) -> list[Hit]:
        """The project's files that hold any of the words: those in the caller's scope, or all of them."""

    def matching(self, pattern: str) -> list[Hit]:
        """All the project's files that have a line with this regex."""

    def names(self) -> list[str]:
        """Those of all the project's files, but for the ignored ones."""


class _OwnScanner(Scanner):
    """It stays out of the folders of dependencies, which don't use the project's symbols."""

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self._may_be_tracked = cache(partial(_may_be_tracked, request.environment))

    def step(self, task: Task, context: Context) -> None:
        hidden_by = task.work.folder.hidden_by
        if not hidden_by.third_party or self._may_be_tracked(hidden_by.ignored_folder or hidden_by.tool_folder):
            super().step(task, context)


def _may_be_tracked(environment: Environment, folder: str) -> bool:
    """A file that git tracks is the project's, even in an ignored vendor/."""
    real = os.path.realpath(environment.path(folder))
    top = checkout.top_of(os.path.dirname(real))
    return top is not None and bool(checkout.may_track(top + "/", [slashed(os.path.relpath(real, top))]))


class SearchFinder:
    def __init__(self, search: Search, whole: Scope) -> None:
        """`search` has the caller's scope, and `whole` is that of the whole project."""
        self.search = search
        self.whole = whole
        self.unread: dict[str, Unread] = {}
        self.hits: dict[str, Hit] = {}  # all that any search found, by path
        self._known: dict[tuple[frozenset[str], Scope], list[Hit]] = {}

    def own_search(self, query: Query) -> Search:
        """Of the whole project, without its dependencies. What it finds serves `holding` too."""
        return _OwnSearch(self._request(query, self.whole), self)

    def note(self, request: Request, findings: Findings) -> None:
        if request.query.fixed:
            self._known[frozenset(request.query.patterns), request.scope] = findings.hits
        self.unread |= {each.path: each for each in findings.unread}
        for hit in findings.hits:
            self.hits.setdefault(absolute(request.environment, hit.name), hit)

    def holding(self, words: Iterable[str], everywhere: bool = False) -> list[Hit]:
        key = wanted, scope = frozenset(words), self.whole if everywhere else self.search.request.scope
        if key not in self._known:
            self._known[key] = self._scan(Query(tuple(sorted(wanted)), fixed=True, boundary="word"), scope)
        return [hit for hit in self._known[key] if is_the_projects_text(hit)]

    def matching(self, pattern: str) -> list[Hit]:
        return [hit for hit in self._scan(Query((pattern,)), self.whole) if is_the_projects_text(hit)]

    def names(self, scope: Scope | None = None) -> list[str]:
        scope = (scope or self.whole)._replace(skip=tuple(sorted({*self.whole.skip, "ignore"})))
        request = self._request(Query(("",), kind="name"), scope)
        found = self.search.run_job(NameScanner, request, self.search.workspace.files(request))
        return [each.name for each in found if type(each) is Hit]

    def _request(self, query: Query, scope: Scope) -> Request:
        request = self.search.request
        skip = tuple(sorted({*request.query.skip, *scope.skip, *_OTHER_FORMS, *_PACKED}))
        query = query._replace(case="sensitive", skip=skip, encoding=request.query.encoding)
        return request._replace(query=query, scope=scope)

    def _scan(self, query: Query, scope: Scope) -> list[Hit]:
        return _OwnSearch(self._request(query, scope), self).run().hits


class _OwnSearch(Search):
    def __init__(self, request: Request, finder: SearchFinder) -> None:
        super().__init__(request, finder.search.workspace, finder.search.progress)
        self.finder = finder

    def beside(self, request: Request) -> Search:
        return _OwnSearch(request, self.finder)

    def run(self, hint_literals: tuple[str, ...] = ()) -> Findings:
        findings = self.findings(self.run_job(_OwnScanner, self.request, self.workspace.files(self.request)))
        self.finder.note(self.request, findings)
        return findings


def is_the_projects_text(hit: Hit) -> bool:
    filters = hit.read_as.filters
    is_source = "binary" not in filters or language_of(hit.name) is not None
    is_text = is_source and not any(name in filters for name in _PACKED)
    return is_text and not hit.is_third_party and not hit.read_as.variant.case
