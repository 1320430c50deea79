"""A file name or a glob, as a regex."""

from dataclasses import dataclass
from typing import Literal

from rf.core.environment import printed
from rf.core.failure import Failure, quoted
from rf.core.request import Query
from rf.match.globs import GlobError, translate
from rf.match.pattern import escape, fault_in
from rf.match.regex import Engine

ANY_NAME_BYTES = "(?-u:[^/])*"  # a name needn't be UTF-8
ANY_FOLDERS_BYTES = "(?s-u:.)+/"


def for_utf8(regex: str) -> str:
    """Without the classes of bytes: after an anchor, such a class can make rg 15.2 miss a line."""
    return regex.replace(ANY_NAME_BYTES, "[^/]*").replace(ANY_FOLDERS_BYTES, ".+/")


def _for_any_bytes(regex: str) -> str:
    regex = regex.replace("(?:/.+)?/", "/(?:.+/)?")  # pathspec's two ways to write `**`
    return regex.replace("[^/]*", ANY_NAME_BYTES).replace("[^/]+", ANY_NAME_BYTES).replace(".+/", ANY_FOLDERS_BYTES)


@dataclass(frozen=True)
class Name:
    """What the caller asked for: a glob, a piece of a name, or both, as `[id].tsx` is."""

    piece: str
    glob: str | None  # its regex

    @classmethod
    def read(cls, text: str) -> "Name":
        if text.startswith("./"):
            text = printed(text)
        if set("*?[{").isdisjoint(text):
            return cls(text, None)
        try:
            return cls(text, _for_any_bytes(translate(text.removeprefix("/"))))
        except GlobError:  # then it can only be meant literally
            return cls(text, None)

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


def name_query(query: Query, regex: str, text: str, engine: Engine) -> Query:
    """`regex` is made from `text`, and matched against a file's path if that has a slash, else against its name."""
    # A name that isn't UTF-8 comes as stand-ins, which are matched as the bytes that they stand for.
    regex = "".join(f"(?-u:\\x{ord(char) - 0xDC00:02x})" if "\udc80" <= char <= "\udcff" else char for char in regex)
    kind: Literal["path", "name"] = "path" if "/" in text else "name"
    query = query._replace(patterns=(regex,), kind=kind, multiline=True, skip=(*query.skip, "crlf"))
    if cause := fault_in(query, engine):
        raise Failure("BAD_PATTERN", f"The name {quoted(text)} can't be matched: {cause}.", "Simplify it.")
    return query
