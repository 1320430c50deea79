"""Chooses each file's mask by what the file is, whatever flags made rg list it."""

import os
from functools import cache

from rf.git.checkout import top_of
from rf.model.environment import slashed
from rf.model.findings import Hit
from rf.model.request import Request, Scope
from rf.secrets.masks import Mask, mask_for
from rf.workspace.filter import PathFilter
from rf.workspace.locate import Locator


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

    def of(self, hit: Hit, member: str | None = None) -> Mask | None:
        """A member of a container goes by its own name, and then by the container's."""
        if self.reveal:
            return None
        names = [member, hit.name] if member else [hit.name]
        if hit.source.path is None:
            return mask_for(
                names, private=bool(hit.source.version), history=bool(hit.source.version), sensitive=self.sensitive
            )
        path = self.environment.path(hit.source.path)
        folder, name = os.path.split(os.path.realpath(path) if os.path.islink(path) else path)
        real = slashed(os.path.join(self.resolved(folder), name))
        private = bool(hit.hidden_by.filters) or any(map(self._is_dotted, names)) or self._is_private(real)
        return mask_for([*names, real], private=private, sensitive=self.sensitive)

    def _is_private(self, real: str) -> bool:
        """Ignored from the root of its repository down, or hidden below the caller's folder."""
        top = self.top_of(os.path.dirname(real)) or os.path.splitdrive(real)[0] + "/"
        hidden_by = self.locator(slashed(top)).hidden_by(real)
        return bool(hidden_by and hidden_by.rule) or (real.startswith(self.cwd) and self._is_dotted(real))

    def _is_dotted(self, path: str) -> bool:
        return any(part.startswith(".") and part.strip(".") for part in path.removeprefix(self.cwd).split("/"))
