"""The zip file of XML that both families of office documents are, read within the limits."""

from collections.abc import Iterable, Iterator

from rf.core.failure import Damaged, TooLarge, Unreadable
from rf.core.limits import READ_BYTES, XML_DEPTH, XML_ELEMENT_BYTES
from rf.files.formats.archives import Archive
from rf.files.formats.shapes import Part, in_memory

Keys = dict[str, str]
Event = tuple[str, str, Keys]  # "start" or "end" with a tag and its attributes, or "text" with the text

SHEET_ROWS = 1 << 20  # the most that a spreadsheet can have
BLANKS = {"tab": "\t", "ptab": "\t", "br": " ", "cr": " ", "line-break": " ", "s": " ", "noBreakHyphen": "-"}
# Text that would split a word where a reader sees none: pronunciation, the number of a note, who made a change and
# when, a picture's bytes, and the copy of a drawing for older programs.
UNSEEN = ("rPh", "rt", "ruby-text", "note-citation", "change-info", "binary-data", "Fallback")
PROPERTIES = ("title", "subject", "description", "keywords", "keyword", "category", "creator", "initial-creator")


class Package:
    def __init__(self, archive: Archive, limit: int) -> None:
        self.members = {part.member: part for part in archive.members if part.member}
        self._by_plain_name = {_plain(name): name for name in self.members}
        self.limit = limit
        self.spent = 0
        self.fault: Unreadable | None = None if archive.is_whole else Damaged()

    def find(self, name: str) -> str | None:
        """The member of that name. Letter case and percent escapes make no difference."""
        return name if name in self.members else self._by_plain_name.get(_plain(name))

    def note(self, fault: Unreadable) -> None:
        """It is raised when all else has been read. Damage comes before what is only unopened."""
        if not isinstance(self.fault, Damaged):
            self.fault = fault

    def spend(self, size: int) -> None:
        """A sheet can repeat a long string, or a row, far beyond the size of its XML."""
        self.spent += size
        if 0 < self.limit < self.spent:
            raise TooLarge

    def pad(self, rows: list[str], count: int) -> None:
        count = max(0, min(count, SHEET_ROWS - len(rows)))
        self.spend(count)
        rows += [""] * count

    def events(self, name: str) -> Iterator[Event]:
        """Those before any damage. Tags are without their prefixes."""
        depth = unseen_at = 0
        try:
            for event in self._all_events(name):
                kind, value, _ = event
                if kind == "start":
                    depth += 1
                    if depth > XML_DEPTH:
                        raise Damaged
                    if not unseen_at and value in UNSEEN:
                        unseen_at = depth
                if not unseen_at:
                    yield event
                if kind == "end":
                    unseen_at = 0 if unseen_at == depth else unseen_at
                    depth -= 1
        except Unreadable as fault:
            self.note(fault)

    def _all_events(self, name: str) -> Iterator[Event]:
        from xml.parsers import expat  # most searches meet no document

        found = self.find(name)
        if found is None:
            raise Damaged
        events: list[Event] = []
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = _allow_no_subset
        parser.StartElementHandler = lambda tag, keys: events.append(("start", tag.rpartition(":")[2], keys))
        parser.EndElementHandler = lambda tag: events.append(("end", tag.rpartition(":")[2], {}))
        parser.CharacterDataHandler = lambda text: events.append(("text", text, {}))
        read = self.members[found].open()
        while True:
            data = read(READ_BYTES)
            try:
                parser.Parse(data, not data)
            except (expat.ExpatError, LookupError, ValueError):  # the latter for an unknown encoding
                yield from events
                raise Damaged from None
            self.spend(len(data) + XML_ELEMENT_BYTES * len(events) // 2)
            yield from events
            events.clear()
            if not data:
                return

    def properties(self, name: str) -> Iterator[Part]:
        """A line for the title, and for each of the like that has a value."""
        lines: list[str] = []
        runs: list[str] = []
        for kind, value, _ in self.events(name):
            if kind == "text":
                runs.append(value)
                continue
            if kind == "end" and value in PROPERTIES and runs:
                lines.append(one_line(runs))
            runs = []
        return labels("properties", lines)


def text_of(member: str | None, lines: Iterable[str]) -> Iterator[Part]:
    """One part, or none if there is no text."""
    text = "\n".join(lines).rstrip("\n") + "\n"
    if text.strip():
        yield in_memory(member, text.encode(errors="replace"))


def labels(member: str, lines: Iterable[str]) -> Iterator[Part]:
    return (part._replace(is_label=True) for part in text_of(member, lines))


def attribute(keys: Keys, name: str) -> str | None:
    """Under any prefix."""
    return next((value for key, value in keys.items() if key.endswith(f":{name}")), None)


def number(text: str | None) -> int:
    return int(text[:9]) if text and text.isdecimal() else 1


def one_line(runs: list[str]) -> str:
    return "".join(runs).replace("\r\n", " ").replace("\r", " ").replace("\n", " ")


def _plain(name: str) -> str:
    from urllib.parse import unquote  # most searches meet no document

    return unquote(name).lower().lstrip("/")


def _allow_no_subset(name: str, system_id: str | None, public_id: str | None, has_subset: bool) -> None:
    """No office program declares entities, and a few lines of them can expand to gigabytes."""
    if has_subset:
        raise Damaged("XML that declares entities")
