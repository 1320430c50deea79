"""Finds the files that hold a word with the search that every verb runs, so that its index and its flags count."""

from collections.abc import Iterable
from typing import Protocol

from rf.core.findings import Findings, Hit, Unread
from rf.core.request import Query, Request, Scope
from rf.core.task import Task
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

    def step(self, task: Task, context: Context) -> None:
        if not task.work.folder.hidden_by.third_party:
            super().step(task, context)


class SearchFinder:
    def __init__(self, search: Search, whole: Scope) -> None:
        """`search` has the caller's scope, and `whole` is that of the whole project."""
        self.search = search
        self.whole = whole
        self.unread: dict[str, Unread] = {}
        self.hits: dict[str, Hit] = {}  # all that any search found, by path
        self._known: dict[tuple[frozenset[str], Scope], list[Hit]] = {}

    def remember(self, word: str, hits: list[Hit]) -> None:
        """What a search of the whole project for the word has already found."""
        self._known[frozenset((word,)), self.whole] = hits
        self._note(hits)

    def _note(self, hits: list[Hit]) -> None:
        for hit in hits:
            self.hits.setdefault(absolute(self.search.request.environment, hit.name), hit)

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
        self._note(findings.hits)
        return findings.hits


def is_the_projects_text(hit: Hit) -> bool:
    filters = hit.read_as.filters
    is_source = "binary" not in filters or language_of(hit.name) is not None
    is_text = is_source and not any(name in filters for name in _PACKED)
    return is_text and not hit.is_third_party and not hit.read_as.variant.case
