"""Searches file names."""

import os
from typing import NamedTuple

from rf.matchers.pattern import Query, compile_query, escape
from rf.matchers.prefilter import sieve_for
from rf.model.findings import Hit
from rf.readings.reader import Reading
from rf.system.disk import open_file
from rf.workers.pool import Shift
from rf.workspace.globs import GlobError, translate
from rf.workspace.own_output import OwnOutput
from rf.workspace.scope import Scope
from rf.workspace.walk import Folder, Visit, Walker, printed

ANY_NAME_BYTES = "(?-u:[^/])*"  # a name needn't be UTF-8
ANY_FOLDERS_BYTES = "(?s-u:.)+/"


def for_utf8(regex: str) -> str:
    """Without the classes of bytes: after an anchor, such a class can make rg 15.2 miss a line."""
    return regex.replace(ANY_NAME_BYTES, "[^/]*").replace(ANY_FOLDERS_BYTES, ".+/")


class Name(NamedTuple):
    """What the caller asked for: a glob, a piece of a name, or both, as `[id].tsx` is."""

    piece: str
    glob: str | None  # its regex

    @classmethod
    def read(cls, text: str) -> "Name":
        text = printed(text) if text.startswith("./") else text
        try:
            regex = translate(text.removeprefix("/")) if set("*?[{").intersection(text) else None
        except GlobError:  # then it can only be meant literally
            regex = None
        for wildcard, of_bytes in (("[^/]*", ANY_NAME_BYTES), ("[^/]+", ANY_NAME_BYTES), (".+/", ANY_FOLDERS_BYTES)):
            regex = regex and regex.replace(wildcard, of_bytes)
        return cls(text, regex)

    @property
    def on_path(self) -> bool:
        return "/" in self.piece

    def regex(self, start: str, name_start: str, end: str) -> str:
        """`start` matches up to where PATH ends, and `name_start` up to where the file's name begins."""
        piece = escape(self.piece).replace("\n", r"\n") + ("" if self.on_path else ANY_NAME_BYTES + end)
        if self.glob is None:
            return piece
        glob = f"{start if self.on_path else name_start}(?:{self.glob}){end}"
        return f"{glob}|{piece}" if set("[{").intersection(self.piece) else glob


class NameScanner(Walker):
    batch = 2000

    def __init__(self, scope: Scope, own: OwnOutput, query: Query, on_path: bool) -> None:
        super().__init__(scope, own)
        pattern = compile_query(query)
        self.passes = sieve_for(pattern).passes
        self.readings = [(finder, Reading(variant.filters, variant)) for variant, finder in pattern.finders.items()]
        self.cuts = [len(printed(path).rstrip("/")) for path in scope.paths] if on_path else None

    def _reading(self, folder: Folder, name: str) -> Reading | None:
        if self.cuts is not None:
            name = (folder.path[self.cuts[folder.root] :] if folder.depth else folder.path).lstrip("/") + name
        subject = os.fsencode(name)
        if not self.passes(subject):
            return None
        return next((reading for finder, reading in self.readings if finder.regex.is_match(subject)), None)

    def wants(self, folder: Folder, name: str) -> bool:
        return self._reading(folder, name) is not None

    def search(self, visit: Visit, handle: int | None, heavy: bool, shift: Shift) -> None:
        folder = visit.folder
        for name in visit.names or ():
            reading = self._reading(folder, name)
            if reading and (veil := self.veil(folder, name)) and not self._is_saved_answer(folder, name):
                shift.found.append(Hit(folder.path + name, folder.root, veil, reading))

    def _is_saved_answer(self, folder: Folder, name: str) -> bool:
        """Opening every file would make a listing as slow as a search, so only JSON files are looked into."""
        if not folder.depth or not name.endswith(".json"):
            return False
        try:
            with open_file(folder.path + name) as file:
                return self.own.is_saved_answer(file.read(2048))
        except OSError:
            return False
