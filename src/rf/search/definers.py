"""The files that define each name that one call asks about. Every name costs a scan, once."""

import os
from typing import NamedTuple

from rf.core.findings import Findings, Hit
from rf.core.request import Query
from rf.search import definitions
from rf.search.codebase import Codebase
from rf.search.definitions import Confirmed
from rf.search.pipeline import Search
from rf.symbols import spelling
from rf.symbols.code import Code
from rf.symbols.language import LIKELY
from rf.symbols.symbol import Rank, Symbol
from rf.symbols.unknown import UNKNOWN


def query_for(query: Query, name: str) -> Query:
    """The search for the files in which a name may be defined."""
    return query._replace(patterns=(spelling.word_of(name),), fixed=True, boundary="word", defined_name=name)


class Located(NamedTuple):
    hit: Hit
    symbol: Symbol
    member: str | None = None  # a notebook's cell


class Definers:
    def __init__(self, search: Search) -> None:
        self.search = search
        self.codebase = Codebase(search.request)
        self._occurrences: dict[str, Findings] = {}

    def occurrences(self, name: str) -> Findings:
        """Of the last part of a name."""
        word = spelling.word_of(name)
        if word not in self._occurrences:
            self._occurrences[word] = self._search_for(name).run()
        return self._occurrences[word]

    def files_with(self, name: str) -> list[Hit]:
        """Those that have it in this very letter case."""
        return [hit for hit in self.occurrences(name).hits if not hit.read_as.variant.case]

    def of(self, name: str) -> Confirmed:
        """The project's definitions, and a dependency's only if it has none."""
        hits = self.files_with(name)
        found = self.among([hit for hit in hits if not hit.is_third_party], name)
        is_qualified = bool(spelling.split(name)[0])
        if not any(_settles(hit, is_qualified) for hit in found.hits) or self.search.request.rows.missed_only:
            theirs = [hit for hit in hits if hit.is_third_party]
            found = found.joined(definitions.confirmed(self._search_for(name), theirs, beside=found.hits))
        if not found.hits:  # in SQL and a few others, case doesn't matter
            others = [hit for hit in self.occurrences(name).hits if hit.read_as.variant.case]
            found = found.joined(self.among(definitions.in_caseless_languages(others), name))
        if not found.hits:
            found = found.joined(self.among(self._with_link_labels(name), name))
        return found._replace(hits=self._best_fitting(found.hits, name))

    def among(self, hits: list[Hit], name: str) -> Confirmed:
        return definitions.confirmed(self._search_for(name), hits)

    def located_in(self, hit: Hit, name: str) -> list[Located]:
        return [Located(hit, symbol, member) for member, symbol in self.codebase.all_definitions(hit, name)]

    def code_of(self, located: Located) -> Code:
        code = self.codebase.code(located.hit, located.member)
        return code or Code(b"", UNKNOWN)  # it may have gone since

    def _with_link_labels(self, name: str) -> list[Hit]:
        """reStructuredText defines one as `.. _name:`, in which the name is no whole word."""
        if "-" not in name and not any(hit.name.endswith(".rst") for hit in self.files_with(name)):
            return []
        return [hit._replace(guess=LIKELY) for hit in self.files_with(f"_{name}") if hit.name.endswith(".rst")]

    def _search_for(self, name: str) -> Search:
        request = self.search.request
        if name == request.query.defined_name:
            return self.search
        return self.search.beside(request.with_query(query_for(request.query, name)))

    def _best_fitting(self, hits: list[Hit], name: str) -> list[Hit]:
        """Of the files that `shop.models.User` may mean, those whose paths have the most of it."""
        modules = spelling.split(name)[0].split(".")
        if len(modules) < 2:
            return hits
        fit = {hit.name: len(set(modules).intersection(os.path.splitext(hit.name)[0].split("/"))) for hit in hits}
        most = max(fit.values(), default=0)
        return [hit for hit in hits if fit[hit.name] == most or self._is_named_in_full(hit, name)]

    def _is_named_in_full(self, hit: Hit, name: str) -> bool:
        code = self.codebase.code(hit)
        found = self.codebase.definitions(hit, name)
        return code is not None and any(f".{code.package}.{each.name}".endswith(f".{name}") for each in found)


def _settles(hit: Hit, is_qualified: bool) -> bool:
    """A heading, a key or a bundle in dist/ may well be about a dependency's function. So may a field's bare name."""
    rank = hit.definition_rank or 0
    return hit.owner == "project" and (rank < Rank.RULE or (is_qualified and rank == Rank.FIELD))
