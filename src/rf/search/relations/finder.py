"""Finds the files that hold a word with the search that every verb runs, so that its index and its flags count."""

from collections.abc import Iterable
from typing import Protocol

from rf.core.findings import Findings, Hit, Unread
from rf.core.request import Query, Request, Scope
from rf.core.task import Task
from rf.search.name_scanner import NameScanner
from rf.search.pipeline import Search
from rf.search.scanner import Scanner
from rf.search.walking import Context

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

    def step(self, task: Task, context: Context) -> None:
        if not task.work.folder.hidden_by.third_party:
            super().step(task, context)


class SearchFinder:
    def __init__(self, search: Search, whole: Scope) -> None:
        """`search` has the caller's scope, and `whole` is that of the whole project."""
        self.search = search
        self.whole = whole
        self.unread: dict[str, Unread] = {}
        self._known: dict[tuple[frozenset[str], Scope], list[Hit]] = {}

    def remember(self, word: str, scope: Scope, hits: list[Hit]) -> None:
        """What a search for the word has already found."""
        self._known[frozenset((word,)), scope] = hits

    def holding(self, words: Iterable[str], everywhere: bool = False) -> list[Hit]:
        key = wanted, scope = frozenset(words), self.whole if everywhere else self.search.request.scope
        if key not in self._known:
            self._known[key] = self._scan(Query(tuple(sorted(wanted)), fixed=True, boundary="word"), scope)
        return [hit for hit in self._known[key] if is_the_projects_text(hit)]

    def matching(self, pattern: str) -> list[Hit]:
        return [hit for hit in self._scan(Query((pattern,)), self.whole) if is_the_projects_text(hit)]

    def names(self) -> list[str]:
        scope = self.whole._replace(skip=tuple(sorted({*self.whole.skip, "ignore"})))
        request = self._request(Query(("",), kind="name"), scope)
        found = self.search.run_job(NameScanner, request, self.search.workspace.files(request))
        return [each.name for each in found if type(each) is Hit]

    def _request(self, query: Query, scope: Scope) -> Request:
        request = self.search.request
        skip = tuple(sorted({*request.query.skip, *scope.skip, *_OTHER_FORMS, *_PACKED}))
        query = query._replace(case="sensitive", skip=skip, encoding=request.query.encoding)
        return request._replace(query=query, scope=scope)

    def _scan(self, query: Query, scope: Scope) -> list[Hit]:
        request = self._request(query, scope)
        search = Search(request, self.search.workspace, self.search.progress)
        findings: Findings = search.findings(search.run_job(_OwnScanner, request, search.workspace.files(request)))
        self.unread |= {each.path: each for each in findings.unread}
        return findings.hits


def is_the_projects_text(hit: Hit) -> bool:
    filters = hit.read_as.filters
    is_text = "binary" not in filters and not any(name in filters for name in _PACKED)
    return is_text and not hit.is_third_party and not hit.read_as.variant.case
