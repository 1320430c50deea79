"""The rows that the plain view only counts."""

from dataclasses import dataclass, field
from functools import cached_property

from rf.core.findings import Hit
from rf.core.request import Request
from rf.core.session import Session
from rf.output.kinds import MATCHES, kind_of
from rf.output.translations import translated
from rf.search.order import Rows


@dataclass(frozen=True)
class Folds:
    dependencies: list[Hit] = field(default_factory=list)
    translations: dict[str, list[Hit]] = field(default_factory=dict)  # by the file that is shown for them
    moves: list[Hit] = field(default_factory=list)  # old names of files whose match went on

    @cached_property
    def names(self) -> set[str]:
        translations = [hit for siblings in self.translations.values() for hit in siblings]
        return {hit.name for hit in self.dependencies + translations + self.moves}

    def shown_of(self, hits: list[Hit]) -> list[Hit]:
        return [hit for hit in hits if hit.name not in self.names] if self.names else hits


def folds_of(session: Session, request: Request, rows: Rows, is_list_for_pipe: bool) -> Folds:
    if session.json or is_list_for_pipe or request.paging.everything or request.rows.missed_only:
        return Folds()
    # Where the project has an answer, its dependencies are one clause.
    dependencies = [hit for hit in rows.hits if hit.is_third_party and rows.in_project]
    if kind_of(request) is not MATCHES or session.piped:
        return Folds(dependencies)
    shown = Folds(dependencies).shown_of(rows.hits)
    moves, on_disk = [], shown
    if request.limits.history:
        moves = [hit for hit in shown if hit.source.version and hit.source.version.moved_to]
        on_disk = [hit for hit in shown if not hit.source.version]
    named_one_by_one = set(request.scope.paths)
    translations = translated([hit for hit in on_disk if hit.name not in named_one_by_one])
    return Folds(dependencies, translations, moves if len(moves) < len(shown) else [])
