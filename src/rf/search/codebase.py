"""The one place to ask what a source holds: its symbols, and which of them define a name."""

import os

from rf.core.findings import Hit
from rf.core.request import Request
from rf.search import texts
from rf.symbols.code import Code
from rf.symbols.languages import language_of
from rf.symbols.symbol import Budget, Symbol

FILES_KEPT = 300  # a page comes back to each of its files for further lines


class Codebase:
    """Reads a file when it is first asked about, and parses only as much as each question needs.

    Any file can be asked about, not only one that a search found: `Hit(File(path), 0)`. Nothing that comes from here
    is masked; `excerpts.labels` does that for what an answer shows.
    """

    def __init__(self, request: Request, budget: Budget | None = None) -> None:
        self.request = request
        self.budget = budget  # shared by all its files
        self._files: dict[tuple[object, ...], Code | None] = {}

    @property
    def is_spent(self) -> bool:
        return self.budget is not None and self.budget.is_spent

    def code(self, hit: Hit, member: str | None = None) -> Code | None:
        """None where there are no symbols to be had."""
        key = hit.name, hit.source.version, member
        if key not in self._files and not self.is_spent:
            if len(self._files) == FILES_KEPT:
                del self._files[next(iter(self._files))]
            self._files[key] = texts.code_of(self.request, hit, member, self.budget)
        return self._files.get(key)

    def definitions(self, hit: Hit, name: str, member: str | None = None) -> list[Symbol]:
        """Best first. What qualifies the name may also be a module, which the file or a folder is called after."""
        code = self.code(hit, member)
        if code is None:
            return []
        parts, modules = name.replace("::", ".").split("."), os.path.splitext(hit.name)[0].split("/")
        found = code.definitions(name)
        for cut in range(1, len(parts)):
            if not found and parts[cut - 1] in modules:
                inner = ".".join(parts[cut:])
                found = [symbol for symbol in code.definitions(inner) if symbol.name == inner]
        return found

    def why_unparsed(self, hit: Hit) -> str | None:
        """Why a file in a language that has symbols may have more than it gave."""
        if code := self.code(hit):
            return code.skipped
        return "too large" if language_of(hit.name) else None
