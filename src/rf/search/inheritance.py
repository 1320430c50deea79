"""Which of a type's bases gives it a member."""

from typing import NamedTuple

from rf.search import ranking
from rf.search.definers import Located
from rf.search.origins import Origins, shared_folders
from rf.symbols import spelling

MOST_TYPES = 60  # whose bases are looked up, for one name
MOST_FILES = 100  # that are read for blocks which extend a type

_Key = tuple[str, str]


class Definer(NamedTuple):
    type: Located
    members: list[Located]
    depth: int


class Inheritance:
    def __init__(self, origins: Origins, member: str) -> None:
        self.origins = origins
        self.definers = origins.definers
        self.member = member
        self.lost: list[str] = []  # the bases that weren't found
        self._bases: dict[_Key, list[Located]] = {}

    def definer_for(self, type: Located) -> Definer | None:
        if not self.definers.files_with(self.member):
            return None
        found = self._nearest(type, 0, set())
        if self.definers.code_of(type).language.nearest_base_wins:
            return min(found, key=lambda each: each.depth, default=None)
        # Where two lines of descent meet again, an override in either wins over the base that they share.
        overridden = {key for each in found for key in self._ancestors(each.type)} if len(found) > 1 else set()
        return next((each for each in found if _key(each.type) not in overridden), None)

    def _nearest(self, type: Located, depth: int, seen: set[_Key]) -> list[Definer]:
        """On each line of descent, the first type that has the member."""
        if _key(type) in seen:
            return []
        seen.add(_key(type))
        if members := self._members_of(type):
            return [Definer(type, members, depth)]
        return [found for base in self._bases_of(type) for found in self._nearest(base, depth + 1, seen)]

    def _ancestors(self, type: Located) -> set[_Key]:
        found: set[_Key] = set()
        waiting = list(self._bases_of(type))
        while waiting:
            base = waiting.pop()
            if _key(base) not in found:
                found.add(_key(base))
                waiting += self._bases_of(base)
        return found

    def _members_of(self, type: Located) -> list[Located]:
        name, code = f"{type.symbol.name}.{self.member}", self.definers.code_of(type)
        here = [each for each in self.definers.located_in(type.hit, name) if _is_member(each, name)]
        if here or not code.language.types_are_open:
            return here
        family = ranking.family_of(code.language)
        hits = [hit for hit in self.definers.files_with(self.member) if ranking.family_of_file(hit) == family]
        hits = self.definers.among([hit for hit in hits if hit.folder == type.hit.folder], name).hits
        found = [each for hit in hits for each in self.definers.located_in(hit, name) if _is_member(each, name)]
        found = [each for each in found if self.definers.code_of(each).package == code.package]
        nearest = max((shared_folders(each.hit, type.hit) for each in found), default=0)
        return [each for each in found if shared_folders(each.hit, type.hit) == nearest]

    def _bases_of(self, type: Located) -> list[Located]:
        if _key(type) not in self._bases:
            self._bases[_key(type)] = []
            written = [(name, type) for name in self.definers.code_of(type).bases(type.symbol)]
            for name, at in written + self._added_elsewhere(type):
                base = self.origins.meant_by(name, at) if len(self._bases) <= MOST_TYPES else None
                if base:
                    self._bases[_key(type)] += self.origins.renamed_by(base) or [base]
                elif name not in (*self.lost, "object"):
                    self.lost.append(name)
        return self._bases[_key(type)]

    def _added_elsewhere(self, type: Located) -> list[tuple[str, Located]]:
        """Bases that other files give it, each with the place from which its name is to be read."""
        language, own = self.definers.code_of(type).language, spelling.split(type.symbol.name)[1]
        if not language.implements:
            return []
        hits = [hit for hit in self.definers.files_with(own) if hit.name != type.hit.name]
        hits = [hit for hit in hits if ranking.family_of_file(hit) == ranking.family_of(language)]
        added = []
        for hit in sorted(hits, key=lambda hit: (-shared_folders(hit, type.hit), hit.name))[:MOST_FILES]:
            code = self.definers.codebase.code(hit)
            names = code.added_bases.get(own, []) if code else []
            if code and names and not code.definitions(own):  # or else they are its namesake's
                added += [(name, Located(hit, type.symbol)) for name in names]
        return added


def _key(type: Located) -> _Key:
    return type.hit.name, type.symbol.name


def _is_member(found: Located, name: str) -> bool:
    return found.symbol.name in (name, name.removesuffix("=")) and found.symbol.kind != "test"
