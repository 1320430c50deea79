"""In SQL, the values that INSERT and COPY put under a column with a secret's name."""

import re
from dataclasses import dataclass, replace

from rf.files.masks.credentials import is_value, without_references
from rf.files.masks.mask import Mask, Span, lines_of, rest_of
from rf.files.masks.names import secret_names

CLUES = (b"insert into", b"ignore into", b"replace into", b"create table", b"from stdin")
STATEMENT = r"(?i:\b(?:insert|replace)(?: +\w+){0,2}? +into|\bcreate +table(?: +if +not +exists)?|^copy)(?:\s+|$)"
END_OF_HEAD = r"""(?i)(?<![\w`"\[])values\b|\bfrom stdin.*|;"""
# The last one counts, since a statement in a program or a log may have no `;`.
HEAD = rf"(?sm).*(?P<verb>{STATEMENT})(?P<table>[^\s(]*)[^(]*(?:\((?P<columns>.*)\))?"
LONGEST_HEAD = 20_000  # characters
TOKEN = r"""--.*|[$:]?\w+|\S"""
REST_OF_STRING = {quote: rf"(?:[^{quote}\\]|\\.?|{quote}{quote})*+" for quote in "'\""}


@dataclass
class _Place:
    """How far a statement has been read."""

    head: str = ""  # what has been read of it before its rows
    secret: frozenset[int] = frozenset()  # the columns to mask, once the rows have begun
    tabbed: bool = False  # the rows are COPY's
    column: int = 0
    depth: int = 0  # of parentheses
    quote: str = ""  # of the string that is open


class SqlRows(Mask):
    def __init__(self) -> None:
        self.place = _Place()
        self.starts: dict[int, _Place] = {}  # for each line that has a secret, the place at its start
        self.tables: dict[str, frozenset[int]] = {}  # the secret columns of each, for an INSERT that lists none

    def read(self, data: bytes, number: int) -> None:
        if not (self.place.head or self.place.secret or any(map(data.lower().__contains__, CLUES))):
            return
        for at, line in enumerate(lines_of(data), number):
            if not (self.place.head or self.place.secret) and not re.search(STATEMENT, line):
                continue
            start = replace(self.place)
            if self._secrets(line, self.place):
                self.starts[at] = start

    def spans(self, text: str, number: int, from_start: bool) -> list[Span]:
        if number not in self.starts:
            return []
        return self._secrets(text, replace(self.starts[number])) if from_start else rest_of(text)

    def _secrets(self, line: str, place: _Place) -> list[Span]:
        """Moves the place to the line's end."""
        if place.tabbed:
            return _copied_row(line.removesuffix("\r"), place)
        if re.match(STATEMENT, line):  # the last statement may have had no end that could be told
            place.head, place.secret = "", frozenset()
        spans: list[Span] = []
        at = 0
        while at < len(line):
            at = _read_rows(line, at, place, spans) if place.secret else self._read_head(line, at, place)
        # In a program, '" + name + "' is no value.
        return [(start, end) for start, end in spans if line[start] != '"' and _is_value(line[start:end])]

    def _read_head(self, line: str, at: int, place: _Place) -> int:
        if not place.head:
            statement = re.compile(STATEMENT).search(line, at)
            if not statement:
                return len(line)
            at = statement.start()
        end = re.compile(END_OF_HEAD).search(line, at)
        if not end:
            place.head += line[at:].partition("--")[0] + "\n"
            if len(place.head) > LONGEST_HEAD:
                place.head = ""
            return len(line)
        head, place.head = re.match(HEAD, place.head + line[at : end.start()]), ""
        if not head:
            return end.end()
        table = _bare(head["table"].rpartition(".")[2])
        secret = _secret_columns(head["columns"]) if head["columns"] else self.tables.get(table, frozenset())
        if head["verb"].lower().startswith("create"):
            self.tables[table] = secret
        elif end[0] != ";":
            place.secret, place.depth, place.quote = secret, 0, ""
            place.tabbed = bool(secret) and end[0].lower() != "values"
        return end.end()


def _read_rows(line: str, at: int, place: _Place, spans: list[Span]) -> int:
    """Adds to `spans`, up to the end of the rows or of the line, and gives that offset."""
    next_token = re.compile(TOKEN).search
    while at < len(line):
        if place.quote:
            string = re.compile(REST_OF_STRING[place.quote]).match(line, at)
            end = string.end() if string else at
            if place.column in place.secret and end > at:
                spans.append((at, end))
            place.quote, at = place.quote if end == len(line) else "", end + 1
            continue
        token = next_token(line, at)
        if not token or token[0].startswith("--"):
            break
        text, at = token[0], token.end()
        if text == "(":
            place.column = place.column if place.depth else 0
            place.depth += 1
        elif text == ",":
            place.column += place.depth == 1
        elif not place.depth or text == ";":
            place.secret = frozenset()
            return at
        elif text == ")":
            place.depth -= 1
        elif text in REST_OF_STRING:
            place.quote = text
        elif text[0].isdigit() and place.depth == 1 and place.column in place.secret:
            spans.append(token.span())
    return len(line)


def _copied_row(line: str, place: _Place) -> list[Span]:
    if line == "\\.":
        place.secret, place.tabbed = frozenset(), False
    spans, start = [], 0
    for column, cell in enumerate(line.split("\t")):
        if column in place.secret and cell != "\\N" and _is_value(cell):
            spans.append((start, start + len(cell)))
        start += len(cell) + 1
    return spans


def _secret_columns(listed: str) -> frozenset[int]:
    """For a list of names, or of definitions such as `price DECIMAL(8, 2)`."""
    entries = re.sub(r"'[^']*'|\([^()]*\)", "", listed).split(",")
    names = (_bare(entry.split()[0]) if entry.strip() else "" for entry in entries)
    # `password_changed_at` is about a password, and holds none.
    return frozenset(index for index, name in enumerate(names) if secret_names(name) and not name.endswith("_at"))


def _bare(name: str) -> str:
    return name.strip('`"[]\\').lower()


def _is_value(text: str) -> bool:
    return is_value(without_references(text))
