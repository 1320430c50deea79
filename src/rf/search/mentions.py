"""The line of a file without symbols that looks most like a name's definition."""

from typing import NamedTuple

from rf.core.findings import Hit
from rf.core.request import Request
from rf.search import texts
from rf.search.display import Line, show
from rf.search.excerpts.masking import Masks
from rf.symbols import guesses
from rf.symbols.languages import language_of
from rf.symbols.unknown import UNKNOWN


class Mention(NamedTuple):
    file: str
    line: int
    text: str  # masked


def mention_in(request: Request, hit: Hit, word: str) -> Mention | None:
    data = texts.whole(request, hit) or b""
    offset = guesses.likeliest_place(data, language_of(hit.name, data) or UNKNOWN, word)
    if offset is None:
        return None
    start, number = data.rfind(b"\n", 0, offset) + 1, data.count(b"\n", 0, offset) + 1
    line = data[start:].partition(b"\n")[0].removesuffix(b"\r")
    if mask := Masks(request).of(hit):
        mask.read(data, 1)
    span = offset - start, offset - start + len(word.encode())
    return Mention(hit.name, number, show(Line(line, number), span, mask).text)
