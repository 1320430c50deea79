"""Formats in which a line's place, and nothing on the line, says that it holds a secret."""

import re

from rf.files.masks.credentials import is_value, without_references
from rf.files.masks.mask import Mask, Span, lines_of, rest_of
from rf.files.masks.names import has_clue, secret_names
from rf.files.masks.sql import SqlRows

PEM_EDGE = r"-----(?:BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*|(END) [A-Z0-9 ]*)-----"
PEM_LINE = r"[A-Za-z0-9+/]{16}|^\W*+[\w+/=]*+(?:\\n)?\W*+$|^[\w-]+: "
FIELD = r"""([\s-]*+)["']?([\w./-]++)["']?:(?:\s++|$)"""


class PrivateKeys(Mask):
    """The lines of a PEM block."""

    def __init__(self) -> None:
        self.lines: set[int] = set()
        self.inside = False

    def read(self, data: bytes, number: int) -> None:
        if not self.inside and b"PRIVATE KEY" not in data:
            return
        for at, line in enumerate(lines_of(data), number):
            # Code that only names the header has no base64 after it.
            self.inside = self.inside and bool(re.search(PEM_LINE, line))
            if self.inside:
                self.lines.add(at)
            for edge in re.finditer(PEM_EDGE, line):
                self.inside = not edge[1]

    def spans(self, text: str, number: int, from_start: bool) -> list[Span]:
        return rest_of(text) if number in self.lines else []


class ValuesByLine(Mask):
    def __init__(self) -> None:
        self.starts: dict[int, int] = {}  # by line, where its value starts

    def spans(self, text: str, number: int, from_start: bool) -> list[Span]:
        start = self.starts.get(number)
        if start is None:
            return []
        if not from_start:
            return rest_of(text)
        return rest_of(text, start) if is_value(without_references(text[start:])) else []


class YamlValues(ValuesByLine):
    """Scalars and lists that stand on the lines below a secret's name."""

    def __init__(self) -> None:
        super().__init__()
        self.indent: int | None = None  # of the secret's name
        self.block = False
        self.listed = False  # the line above was like `- name: DB_PASSWORD`

    def read(self, data: bytes, number: int) -> None:
        for at, line in enumerate(lines_of(data), number):
            body = line.lstrip(" \t-").rstrip()
            indent = len(line.rstrip()) - len(body)
            key, colon, value = f"{body} ".partition(": ")
            if body.startswith("#") and not self.block:
                continue
            if self.indent is not None and (indent > self.indent or not body):
                if self.block or not colon:
                    self.starts[at] = indent
                    continue
                if key in ("value", "default"):
                    self.starts[at] = indent + len(key + colon)
            names_it = bool(colon and secret_names(value if key == "name" else key))
            is_listed_value = self.listed and key == "value" and not line.lstrip().startswith("-")
            if is_listed_value:
                self.starts[at] = indent + len("value: ")
            self.listed = names_it and key == "name"
            self.block = value.startswith(("|", ">"))
            # `secrets:` heads a list of names in a compose file.
            opens = self.block or not (value.strip() or key.lower().endswith(("secrets", "credentials")))
            self.indent = indent if opens and (is_listed_value or (names_it and not self.listed)) else None


class ValuesAboveNames(ValuesByLine):
    """An object in YAML or JSON that begins with `value`, and has a secret's name on the next line."""

    def __init__(self) -> None:
        super().__init__()
        self.after_brace = False
        self.value_start: int | None = None  # on the line above

    def read(self, data: bytes, number: int) -> None:
        if self.value_start is None and b"value" not in data.lower():
            self.after_brace = data.rstrip().endswith(b"{")
            return
        for at, line in enumerate(lines_of(data), number):
            start, self.value_start = self.value_start, None
            if field := re.match(FIELD, line):
                key, is_first = field[2].lower(), self.after_brace or "-" in field[1]
                if key == "value" and is_first:
                    self.value_start = field.end()
                elif start is not None and key in ("name", "key") and not is_first and secret_names(line):
                    self.starts[at - 1] = start
            self.after_brace = line.rstrip().endswith("{")


class KubernetesSecrets(ValuesByLine):
    """The data of a Secret, in YAML or JSON."""

    def __init__(self) -> None:
        super().__init__()
        self.versioned = False
        self.kind = ""
        self.top = 0  # the indent of the object's own fields
        self.in_data = False
        self.entry_indent: int | None = None
        self.unsure: list[int] = []  # kubectl prints `kind` after `data`, which stays masked until then

    def read(self, data: bytes, number: int) -> None:
        if not (self.versioned or self.kind or b"apiVersion" in data or b"Secret" in data):
            return
        for at, line in enumerate(lines_of(data), number):
            field = re.match(FIELD, line)
            indent = len(field[1]) if field else len(line) - len(line.lstrip())
            if line.startswith("---"):
                self._start_object()
            elif self.in_data and indent > self.top:
                self.entry_indent = self.entry_indent or indent
                self._hide(at, field.end() if field and indent <= self.entry_indent else indent)
            elif field:
                self._take_field(at, field, indent)

    def _start_object(self) -> None:
        self.versioned, self.kind, self.in_data, self.unsure = False, "", False, []

    def _take_field(self, at: int, field: re.Match[str], indent: int) -> None:
        key, value = field[2], field.string[field.end() :].partition("#")[0].strip("\"', \r")
        self.in_data = False
        is_known = self.versioned or bool(self.kind)
        if key not in ("apiVersion", "kind", "data", "stringData"):
            return
        if self.kind and indent > self.top and not self.kind.endswith(("List", "Template")):
            return  # a reference to another object
        if key in ("apiVersion", "kind"):
            is_repeated = self.versioned if key == "apiVersion" else bool(self.kind)
            if is_repeated or indent != self.top:
                self._start_object()
            self.top = indent
        if key == "apiVersion":
            self.versioned = True
        elif key == "kind":
            self.kind = value
            if value != "Secret":
                for line in self.unsure:
                    self.starts.pop(line, None)
        elif is_known and self.kind in ("", "Secret"):
            self.in_data, self.entry_indent = True, None
            self._hide(at, field.end())

    def _hide(self, at: int, start: int) -> None:
        self.starts[at] = start
        if not self.kind:
            self.unsure.append(at)

    def spans(self, text: str, number: int, from_start: bool) -> list[Span]:
        if "Secret" in text and re.search(r'"kind\\?": ?\\?"Secret\\?"', text):  # the whole object on one line
            return [data.span(1) for data in re.finditer(r'"(?:data|stringData)\\?": ?\{([^}]+)', text)]
        return super().spans(text, number, from_start)


class Columns(Mask):
    """In a table, the cells below a secret's name, and the cell after one."""

    def __init__(self, *, markdown: bool) -> None:
        self.markdown = markdown
        self.delimiter = "|" if markdown else ""
        self.columns: list[int] | None = None  # None until the table's header is read
        self.header = 0
        self.by_line: dict[int, list[int]] = {}  # for Markdown, which has many tables

    def read(self, data: bytes, number: int) -> None:
        if self.markdown:
            for at, line in enumerate(lines_of(data), number):
                if not line.lstrip().startswith("|"):
                    self.columns = None
                elif self.columns is None:
                    self.columns = self._named_cells(line)
                else:
                    self.by_line[at] = self.columns
        elif self.columns is None:
            line = data.partition(b"\n")[0].decode(errors="replace")
            self.delimiter = max(",;\t|", key=line.count)
            self.columns, self.header = self._named_cells(line), number

    def _cells(self, text: str) -> list[Span]:
        cell = rf'(?:^|(?<=[{self.delimiter}])) *+("(?:[^"]|"")*+"|[^{self.delimiter}]*+)'
        return [(found.start(1), found.start(1) + len(found[1].rstrip())) for found in re.finditer(cell, text)]

    def _named_cells(self, text: str) -> list[int]:
        if not has_clue(text.lower()):
            return []
        cells = (text[start:end].strip("\"'`* ") for start, end in self._cells(text))
        return [
            index
            for index, cell in enumerate(cells)
            if len(cell) <= 40 and any(name.end() == len(cell) for name in secret_names(cell))
        ]

    def spans(self, text: str, number: int, from_start: bool) -> list[Span]:
        columns = self.by_line.get(number) if self.markdown else self.columns
        if columns is None or number == self.header:
            return []
        if not from_start:
            return rest_of(text) if columns else []
        cells = self._cells(text)
        hidden = {*columns}
        for index in self._named_cells(text):
            # What follows a name in a document is mostly its description.
            if index + 1 < len(cells) and not (self.markdown and " " in text[slice(*cells[index + 1])]):
                hidden.add(index + 1)
        values = (cell for index, cell in enumerate(cells) if index in hidden)
        return [(start, end) for start, end in values if is_value(without_references(text[start:end]))]


def layouts_for(suffix: str) -> list[Mask]:
    anywhere = [PrivateKeys(), SqlRows()]
    if suffix in ("yml", "yaml"):
        return [*anywhere, YamlValues(), ValuesAboveNames(), KubernetesSecrets()]
    if suffix == "json":
        return [*anywhere, ValuesAboveNames(), KubernetesSecrets()]
    if suffix in ("csv", "tsv", "md"):
        return [*anywhere, Columns(markdown=suffix == "md")]
    return anywhere
