"""The second pass of `def` and `outline`: a file's symbols, and not its matches."""

import os
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rf.core.findings import Hit
from rf.core.limits import DOC_LINES
from rf.core.lines import Entry, Excerpt, ShownSymbol
from rf.core.request import Request
from rf.core.task import Task
from rf.search import texts
from rf.search.codebase import is_bulk_data
from rf.search.definitions import without_spare_keys
from rf.search.excerpts.abridged import outline_of_class, with_short_comments
from rf.search.excerpts.excerpts import Excerpts, Order
from rf.search.excerpts.labels import Labeller, MaskedCode
from rf.search.excerpts.masking import Masks
from rf.search.lookup import Wanted
from rf.symbols.symbol import Symbol

KEY_LEVELS = 2  # that the plain view of an outline shows


class _Listed(NamedTuple):
    file: MaskedCode
    member: str | None
    symbol: Symbol
    shown: ShownSymbol


class Outliner:
    def __init__(self, request: Request, wanted: Mapping[str, list[Wanted]] | None = None) -> None:
        """`wanted` says by file which symbols to give. Without it, all are."""
        self.request = request
        self.wanted = wanted
        self.masks = Masks(request)

    def step(self, task: Task, context: Excerpts) -> None:
        order: Order = task.work
        context.effort += texts.PARSE_EFFORT
        hit, labeller = order.hit, Labeller(self.request, self.masks)
        if self.wanted is None and self._is_passed_over(hit):
            context.found.append((order, Excerpt(1, 0, [], unparsed="bulk data; give it as PATH")))
            return
        files = {member: file for member in labeller.codebase.members(hit) if (file := labeller.file(hit, member))}
        listed = (
            list(self._outline(files)) if self.wanted is None else self._answers(labeller, hit, self.wanted[hit.name])
        )
        entries = [entry._replace(member=each.member) for each in listed[: order.bodies] for entry in self._body(each)]
        outlined = any(entry.text is None for entry in entries)
        entries += [Entry(each.shown.line, symbol=each.shown, member=each.member) for each in listed[order.bodies :]]
        kept = entries[order.skip : order.skip + order.keep]
        lines = 1 if self.wanted is None else len(listed)
        unparsed = _why_unparsed(labeller, hit, files)
        context.found.append((order, Excerpt(lines, len(entries), kept, unparsed=unparsed, outlined=outlined)))

    def _is_passed_over(self, hit: Hit) -> bool:
        """A folder's outline would be nothing but the keys of its lock file."""
        is_in_folder = os.path.isdir(self.request.environment.path(self.request.scope.paths[hit.root]))
        return is_in_folder and is_bulk_data(self.request, hit)

    def _outline(self, files: Mapping[str | None, MaskedCode]) -> Iterator[_Listed]:
        for member, file in files.items():
            for symbol in file.code.outline():
                is_deep_key = symbol.kind == "key" and len(symbol.outer_lines) >= KEY_LEVELS
                if not (is_deep_key and self.request.run.abridged):
                    yield _Listed(file, member, symbol, file.declared(symbol))

    def _answers(self, labeller: Labeller, hit: Hit, wanted: list[Wanted]) -> list[_Listed]:
        listed: dict[tuple[str | None, Symbol], _Listed] = {}
        for each in wanted:
            found = [pair for pair in labeller.codebase.all_definitions(hit, each.name) if each.accepts(pair[1])]
            for member, symbol in without_spare_keys(found, self.request):
                if file := labeller.file(hit, member):
                    shown = file.declared(symbol)._replace(inherited_from=each.inherited_from, alias=each.alias)
                    listed.setdefault((member, symbol), _Listed(file, member, symbol, shown))
        return list(listed.values())

    def _body(self, listed: _Listed) -> list[Entry]:
        file, _, symbol, shown = listed
        if self.request.run.abridged:
            return outline_of_class(file, shown) or with_short_comments(file, list(file.body(shown)))
        has_long_doc = symbol.name_line - symbol.line > DOC_LINES
        return list(file.body(shown, symbol.name_line if has_long_doc and not self.request.paging.everything else 0))


def _why_unparsed(labeller: Labeller, hit: Hit, files: Mapping[str | None, MaskedCode]) -> str | None:
    if not files and labeller.codebase.members(hit) == [None]:
        return "too large, or unreadable"
    return next((file.code.skipped for file in files.values() if file.code.skipped), None)
