"""The one place to ask what a source holds: its symbols, and which of them define a name."""

import os

from rf.core.findings import Hit
from rf.core.limits import KIB
from rf.core.request import Request
from rf.search import texts
from rf.search.file_kinds import GENERATED
from rf.symbols.code import Code
from rf.symbols.languages import language_of
from rf.symbols.symbol import Budget, Symbol

BULK_DATA_BYTES = 128 * KIB
KEYS_A_FILE = 5  # that `def` gives without --all
FILES_KEPT = 300  # a page comes back to each of its files for further lines


def is_data(hit: Hit) -> bool:
    language = language_of(hit.name)
    return language is not None and language.is_data


def is_bulk_data(request: Request, hit: Hit) -> bool:
    """A lock file or a dump, whose keys are worth parsing only to someone who asks for them."""
    return is_data(hit) and (hit.kind == GENERATED or texts.is_larger(request, hit, BULK_DATA_BYTES))


def _is_outermost(symbol: Symbol, name: str) -> bool:
    """Of a symbol that answers to the name: whether the name starts at the top of its file."""
    owner, dot, _ = name.partition(".")
    return symbol.kind != "test" and (symbol.name.startswith(owner + dot) if dot else symbol.name == name)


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
            is_wasted = self.budget is not None and is_bulk_data(self.request, hit)
            self._files[key] = None if is_wasted else texts.code_of(self.request, hit, member, self.budget)
        return self._files.get(key)

    def definitions(self, hit: Hit, name: str, member: str | None = None) -> list[Symbol]:
        """Best first. What qualifies the name may also be a module, which the file or a folder is called after."""
        code = self.code(hit, member)
        if code is None:
            return []
        most_keys = None if self.request.paging.everything else KEYS_A_FILE + 1  # one more shows that there are more
        found, parts = code.definitions(name, most_keys), name.replace("::", ".").split(".")
        for cut in range(1, len(parts)):
            if not found and self._is_in_module(hit, code, parts[:cut]):
                inner = ".".join(parts[cut:])
                found = [each for each in code.definitions(inner) if _is_outermost(each, inner)]
        return found

    def all_definitions(self, hit: Hit, name: str) -> list[tuple[str | None, Symbol]]:
        """Those in a notebook's cells too, each with its member."""
        return [(member, each) for member in self.members(hit) for each in self.definitions(hit, name, member)]

    def members(self, hit: Hit) -> list[str | None]:
        """The parts of a file that have symbols of their own. None is the file itself."""
        return list(texts.cells(self.request, hit)) or [None]

    def modules_of(self, hit: Hit) -> list[str]:
        """The names by which an import may reach a file: those of the current folder, its own folders and itself."""
        *folders, name = hit.name.replace("-", "_").split("/")
        here = os.path.basename(os.path.abspath(self.request.environment.path("."))).replace("-", "_")
        return [here, *folders, name.partition(".")[0] or name]

    def _is_in_module(self, hit: Hit, code: Code, qualifiers: list[str]) -> bool:
        modules = self.modules_of(hit)
        if f".{code.package}".endswith("." + ".".join(qualifiers)) or code.package == qualifiers[-1]:
            return True
        if "." in code.package and len(qualifiers) > 1 and qualifiers[-1] != modules[-1]:
            return False  # `Admin.Models.User` is not `Shop.Models.User`
        return qualifiers[-1].replace("-", "_") in modules

    def why_unparsed(self, hit: Hit) -> str | None:
        """Why a file in a language that has symbols may have more than it gave."""
        if code := self.code(hit):
            return code.skipped
        return "too large" if language_of(hit.name) else None
