"""The scan of names."""

import os

from rf.core.environment import printed
from rf.core.findings import ReadAs
from rf.core.request import Query, Request
from rf.core.source import Source
from rf.files.walk.own_output import HEAD_BYTES, is_saved_answer
from rf.files.walk.walker import Folder
from rf.match.pattern import compile_query
from rf.match.regex import engine_for
from rf.search.walking import Context, Near, Scan


class NameScanner(Scan):
    batch = 2000

    def __init__(self, request: Request, hint_literals: tuple[str, ...] = ()) -> None:
        super().__init__(request)
        engine = engine_for(request.environment)
        pattern = compile_query(request.query, engine)
        self.passes = pattern.prefilter().passes
        self.forms = [(finder, ReadAs(variant.filters, variant)) for variant, finder in pattern.forms.items()]
        self.on_path = request.query.kind == "path"
        self.cuts = [len(printed(path).rstrip("/")) for path in request.scope.paths]
        literals = Query(hint_literals, case="insensitive", multiline=True)
        self.is_near = compile_query(literals, engine).exact.regex.is_match if hint_literals else None

    def _read_as(self, folder: Folder, name: str) -> ReadAs | None:
        if self.on_path:
            name = (folder.path[self.cuts[folder.root] :] if folder.depth else folder.path).lstrip("/") + name
        subject = os.fsencode(name)
        if not self.passes(subject):
            return None
        return next((read_as for finder, read_as in self.forms if finder.regex.is_match(subject)), None)

    def wants(self, folder: Folder, name: str) -> bool:
        return self._read_as(folder, name) is not None

    def search(self, folder: Folder, names: list[str], handle: int | None, heavy: bool, context: Context) -> None:
        # One test for the whole batch, since one for each name would slow every search.
        if self.is_near and self.is_near(os.fsencode(folder.path + "/".join(names))):
            context.found += [Near(folder, name) for name in names if self.is_near(os.fsencode(folder.path + name))]
        for name in names:
            read_as = self._read_as(folder, name)
            if read_as and (hidden_by := self.walker.hidden_by(folder, name)):
                hit = self.hit_at(folder, name, hidden_by, read_as)
                if not (folder.depth and self._is_saved_answer(hit.source)):
                    context.found.append(hit)

    def _is_saved_answer(self, file: Source) -> bool:
        """Opening every file would make a listing as slow as a search, so only JSON files are looked into."""
        if not file.name.endswith(".json"):
            return False
        try:
            with file.open(self.request.environment) as content:
                return is_saved_answer(content.read(HEAD_BYTES), self.request.id)
        except OSError:
            return False
