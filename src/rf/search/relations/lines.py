"""The lines of uses and calls as an answer shows them: masked, and clipped around the name."""

from functools import lru_cache

from rf.core.lines import Shown
from rf.files.masks.masks import Mask
from rf.search.display import MASKED, Line, show
from rf.search.excerpts.labels import Labeller
from rf.search.excerpts.masking import Masks
from rf.search.relations.session import Relations
from rf.search.relations.targets import Target
from rf.symbols.resolvers.texts import start_of_line

FILES_KEPT = 200


class Lines:
    def __init__(self, relations: Relations) -> None:
        self.relations = relations
        request = relations.search.request
        # As for `show`, since no walk need have led to the file.
        self.masks = Masks(request._replace(rows=request.rows._replace(shape="text")))
        self._labeller = Labeller(request, self.masks)
        self._file = lru_cache(maxsize=FILES_KEPT)(self._read)

    def _read(self, path: str) -> tuple[bytes, Mask | None]:
        data, mask = self.relations.project.read(path) or b"", self.masks.of(self.relations.hit_of(path))
        if mask:
            mask.read(data, 1)
        return data, mask

    def text(self, path: str, line: int, start: int, end: int) -> Shown:
        data, mask = self._file(path)
        low, high = data.rfind(b"\n", 0, start) + 1, data.find(b"\n", start)
        text = data[low : high if high >= 0 else len(data)].removesuffix(b"\r")
        return show(Line(text, line), (min(start - low, len(text)), min(end - low, len(text))), mask)

    def name(self, symbol: Target) -> str:
        """In a file that is masked as a whole, so are the names of its symbols."""
        data, mask = self._file(symbol.path)
        if mask is None:
            return symbol.name
        if not symbol.kind and (listed := self._as_in_outline(symbol)):
            return listed
        start = symbol.start if symbol.start >= 0 else start_of_line(data, symbol.line)
        shown = self.text(symbol.path, symbol.line, start, start + 1)
        return MASKED if shown.masked and symbol.word not in shown.text else symbol.name

    def _as_in_outline(self, symbol: Target) -> str | None:
        """A title, or the path of a key, may hold a secret anywhere."""
        file = self._labeller.file(self.relations.hit_of(symbol.path))
        if file is None:
            return None
        listed = (each for each in file.code.outline() if (each.name, each.name_line) == (symbol.name, symbol.line))
        return next((file.shown(each).name for each in listed), None)
