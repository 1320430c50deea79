"""Chooses each file's mask by what the file is, whatever flags made rg list it."""

import os
from functools import cache

from rf.core.environment import slashed
from rf.core.findings import NOT_HIDDEN, HiddenBy, Hit
from rf.core.request import Request, Scope
from rf.files.formats import table
from rf.files.git.checkout import top_of
from rf.files.git.repository import Repository
from rf.files.masks.masks import Mask, for_unknown_members, mask_for
from rf.files.walk.filter import PathFilter
from rf.files.walk.git_view import GitView
from rf.files.walk.locate import Locator


class Masks:
    def __init__(self, request: Request) -> None:
        self.environment = request.environment
        self.reveal = request.lines.reveal
        self.sensitive = request.lines.sensitive
        path_filter = PathFilter(request.environment, Scope())
        self.cwd = path_filter.rules.cwd
        self.resolved = cache(os.path.realpath)
        self.top_of = cache(top_of)
        self.locator = cache(lambda top: Locator(path_filter, top))
        self.git_view = cache(lambda top: GitView(slashed(top), self.environment))
        self._unmasked: set[tuple[Hit, str | None]] = set()  # a row's lines and its labels each ask
        self.shows_matches = request.detail == "matches"
        is_plain_walk = self.shows_matches and request.scope._replace(confined_to=None) == Scope()
        self.walk_suffices = is_plain_walk and os.path.lexists(self.cwd + ".git")

    def of(self, hit: Hit, member: str | None = None) -> Mask | None:
        """A member of a container goes by its own name, and then by the container's."""
        if self.reveal or (hit, member) in self._unmasked:
            return None
        mask = self._chosen(hit, member)
        if mask is None:
            self._unmasked.add((hit, member))
        return mask

    def _chosen(self, hit: Hit, member: str | None) -> Mask | None:
        if member is None and self.shows_matches and _is_raw_archive(hit):
            return for_unknown_members()
        names = [member, hit.name] if member else [hit.name]
        if hit.source.path is None:
            past = hit.source.version is not None
            return mask_for(names, private=past, history=past, sensitive=self.sensitive)
        path = self.environment.path(hit.source.path)
        folder, name = os.path.split(os.path.realpath(path) if os.path.islink(path) else path)
        real = slashed(os.path.join(self.resolved(folder), name))
        hidden_by = self._hidden_by(hit, real)
        dotted = any(map(self._is_dotted, [*names, real] if real.startswith(self.cwd) else names))
        return mask_for(
            [*names, real],
            private=bool(hit.hidden_by.filters or hidden_by.rule) or dotted or self._git_ignores(real),
            third_party=hit.owner == "third party" or (hidden_by.third_party and not hit.hidden_by.third_party),
            tracked=lambda: member is None and self._is_tracked(real),
            sensitive=self.sensitive,
        )

    def _hidden_by(self, hit: Hit, real: str) -> HiddenBy:
        """To a walk without flags from the root of its repository, whichever flags and PATHs led to it."""
        if self.walk_suffices and real == self.cwd + hit.name:
            return hit.hidden_by
        top = self.top_of(os.path.dirname(real))
        return self.locator(slashed(top or os.path.splitdrive(real)[0] + "/")).hidden_by(real) or NOT_HIDDEN

    def _git_ignores(self, real: str) -> bool:
        top = self.top_of(os.path.dirname(real))
        return top is not None and self.git_view(top).also_ignores(real)

    def _is_tracked(self, real: str) -> bool:
        top = self.top_of(os.path.dirname(real))
        try:
            return top is not None and Repository(top, self.environment).tracks(os.path.relpath(real, top))
        except OSError:
            return False

    def _is_dotted(self, path: str) -> bool:
        return any(part.startswith(".") and part.strip(".") for part in path.removeprefix(self.cwd).split("/"))


def _is_raw_archive(hit: Hit) -> bool:
    """As a damaged or huge one is read, where rg finds a match in it."""
    is_archive = hit.read_as.is_archive or hit.name.endswith(table.ARCHIVE_SUFFIXES)
    return is_archive and not table.is_list_of_names(hit.read_as)
