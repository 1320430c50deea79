"""Chooses each file's mask by what the file is, whatever flags moved the baseline."""

import os
from functools import cache

from rf.git.checkout import top_of
from rf.model.findings import Hit
from rf.secrets.masks import Mask, mask_for
from rf.workspace.ignore import slashed
from rf.workspace.locate import Locator
from rf.workspace.scope import Judge, Scope
from rf.workspace.walk import root_folder


class Masks:
    def __init__(self, reveal: bool, sensitive: tuple[str, ...]) -> None:
        self.reveal = reveal
        self.sensitive = sensitive
        self.judge = Judge(Scope())
        self.cwd = self.judge.rules.cwd
        self.resolved = cache(os.path.realpath)
        self.top_of = cache(top_of)
        self.locator = cache(lambda top: Locator(self.judge, root_folder(top, 0)))

    def of(self, hit: Hit) -> Mask | None:
        if self.reveal:
            return None
        if hit.past:
            return mask_for([hit.path], private=True, history=True, sensitive=self.sensitive)
        folder, name = os.path.split(os.path.realpath(hit.path) if os.path.islink(hit.path) else hit.path)
        real = slashed(os.path.join(self.resolved(folder), name))
        private = bool(hit.veil.filters) or self._is_dotted(hit.path) or self._is_veiled(real)
        return mask_for([hit.path, real], private=private, sensitive=self.sensitive)

    def _is_veiled(self, real: str) -> bool:
        """Ignored from the root of its repository down, or hidden below the caller's folder."""
        top = self.top_of(os.path.dirname(real)) or os.path.splitdrive(real)[0] + "/"
        veil = self.locator(slashed(top)).veil(real)
        return bool(veil and veil.rule) or (real.startswith(self.cwd) and self._is_dotted(real))

    def _is_dotted(self, path: str) -> bool:
        return any(part.startswith(".") and part.strip(".") for part in path.removeprefix(self.cwd).split("/"))
