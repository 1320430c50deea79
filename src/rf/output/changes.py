"""The rows of `diff` and `log`."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from rf.core.result import Json
from rf.core.schemas import BOOLEAN, COMMIT, INTEGER, STRING, Schema, array, nullable, record
from rf.output import rows
from rf.output.envelope import valid
from rf.search.changes.callers import Left
from rf.search.changes.comparison import ComparedFile, Difference
from rf.search.changes.edits import PatchLine
from rf.search.changes.nodes import Node
from rf.search.changes.project import GitProject
from rf.search.changes.signatures import shown_signature
from rf.search.changes.text import Text
from rf.search.relations.versions import Caller

MOVES_NAMED = 20  # of the symbols that left one file
FEW_CERTAIN, FEW_POSSIBLE = 5, 2  # callers of one symbol, in the plain view
MANY_POSSIBLE = 10  # more than these are nearly all namesakes, and are only counted

_HUNKS = array(record({"line": INTEGER, "lines": array(STRING)}))
_COUNTS = {"added": INTEGER, "removed": INTEGER}
_CALLER = record(
    {"file": STRING, "line": INTEGER, "symbol": nullable(STRING), "certainty": STRING, "role": STRING, "text": STRING}
)
_SYMBOL = record(
    {"name": STRING, "kind": STRING, "change": STRING, "line": INTEGER, "end_line": INTEGER, **_COUNTS},
    signature=STRING,
    old_signature=STRING,
    compatible=BOOLEAN,
    old_file=STRING,
    callers=array(_CALLER),
    more_callers=record({"certain": INTEGER, "possible": INTEGER}),
    hunks=_HUNKS,
)
DIFF_ROW: Schema = record(
    {"file": STRING, "status": STRING, "symbols": array(_SYMBOL)},
    file_base64=STRING,
    old_file=STRING,
    notes=array(STRING),
    outside=record(_COUNTS, hunks=_HUNKS),
    moved_out=array(record({"file": STRING, "count": INTEGER, "names": array(STRING)})),
    masked=BOOLEAN,
    continued=BOOLEAN,
)
LOG_ROW: Schema = record(
    {
        "file": STRING,
        "name": STRING,
        "line": INTEGER,
        "commits": array(
            record(COMMIT, change=STRING, file=STRING, old_name=STRING, old_file=STRING, hunks=_HUNKS),
        ),
    },
    file_base64=STRING,
    uncommitted=BOOLEAN,
    masked=BOOLEAN,
    continued=BOOLEAN,
)


class Part(NamedTuple):
    """The unit of a page of `diff`: a file's heading, one of its differences, or a line of that one's hunks."""

    row: int
    number: int  # in its row
    file: ComparedFile
    difference: Difference | None = None
    line: PatchLine | None = None
    is_first: bool = True  # of its difference


def parts_of(row: int, file: ComparedFile, with_patch: bool) -> Iterator[Part]:
    """At least one."""
    number = 0
    for difference in filter(None, [file.outside, *file.symbols]):
        lines: Sequence[PatchLine | None] = list(difference.patch()) if with_patch else []
        for at, line in enumerate(lines or [None]):
            yield Part(row, number, file, difference, line, is_first=not at)
            number += 1
    if not number:
        yield Part(row, 0, file)


class Hunks:
    """Masks what it is given, and remembers whether it had to."""

    def __init__(self) -> None:
        self.masked = False

    def of(self, lines: Iterable[PatchLine], old: Text | None, new: Text | None) -> list[Json]:
        """A hunk's `line` is that of its first line in the new version; if it has none there, in the old one."""
        hunks: list[list[PatchLine]] = []
        last: dict[bool, int] = {}  # by whether it is of the old version, the number of the hunk's last line
        for line in lines:
            is_old = line.mark == "-"
            if not hunks or last.get(is_old, line.number - 1) != line.number - 1:
                hunks.append([])
                last.clear()
            if not is_old:
                last.pop(True, None)
            last[is_old] = line.number
            hunks[-1].append(line)
        return [
            {
                "line": next((line for line in hunk if line.mark != "-"), hunk[0]).number,
                "lines": [line.mark + self._text(old if line.mark == "-" else new, line.number) for line in hunk],
            }
            for hunk in hunks
        ]

    def _text(self, text: Text | None, number: int) -> str:
        assert text
        shown = text.shown_line(number)
        self.masked |= shown.masked
        return shown.text + "…" * (shown.text_column is not None)


class Callers(NamedTuple):
    by_symbol: Mapping[Difference, list[Caller]]
    shown: Callable[[Caller], Left]


class DiffRows:
    def __init__(self, project: GitProject, callers: Callers | None, most: int | None) -> None:
        """`most` is how many callers of one symbol are listed. With None, they are the few of the plain view."""
        self.project, self.callers, self.most = project, callers, most

    def row(self, name: str, parts: Sequence[Part]) -> Json:
        file, hunks = parts[0].file, Hunks()
        result: Json = rows.named(name) | {"status": file.change.status}
        if file.change.status == "renamed":
            result["old_file"] = self._name(file.change.old_path)
        if file.notes:
            result["notes"] = file.notes
        result["symbols"] = []
        for difference, group in groupby(parts, lambda part: part.difference):
            if difference is None:
                continue
            own, old, new = list(group), difference.old, difference.new
            told: Json = {"added": difference.added, "removed": difference.removed}
            if lines := [part.line for part in own if part.line]:
                told["hunks"] = hunks.of(lines, old and old.text, new and new.text)
            if difference is file.outside:
                result["outside"] = told
            else:
                result["symbols"].append(self._symbol(difference, own[0].is_first, hunks) | told)
        if file.moved_out and not parts[0].number:
            result["moved_out"] = self._moved_out(file.moved_out)
        return result | {"masked": True} if hunks.masked else result

    def _symbol(self, difference: Difference, is_first: bool, hunks: Hunks) -> Json:
        old, node = difference.old, difference.node
        shown = node.text.shown(node.symbol)
        hunks.masked |= shown.name != node.symbol.name
        result: Json = {"name": shown.name, "kind": shown.kind, "change": difference.change}
        result |= {"line": shown.line, "end_line": shown.end_line}
        if old and old.path != node.path:
            result["old_file"] = self._name(old.path)
        if old and difference.change == "signature":
            before, after = (shown_signature(each.text, each.symbol) for each in (old, node))
            result |= {"signature": after.text, "old_signature": before.text}
            hunks.masked |= before.masked or after.masked
            if difference.keeps_calls:
                result["compatible"] = True
        uses = self.callers.by_symbol.get(difference) if self.callers and is_first else None
        if self.callers and uses is not None and (uses or difference.change in ("removed", "signature")):
            listed = list(map(self.callers.shown, self._listed(uses, "compatible" in result)))
            hunks.masked |= any(use.text.masked for use in listed)
            result["callers"] = list(map(_caller, listed))
            if more := Counter(use.certainty for use in uses) - Counter(use.certainty for use in listed):
                result["more_callers"] = {kind: more[kind] for kind in ("certain", "possible")}
        return result

    def _listed(self, uses: list[Caller], is_compatible: bool) -> list[Caller]:
        certain = [use for use in uses if use.certainty == "certain"]
        possible = uses[len(certain) :]
        if self.most is not None:
            return (certain + possible[: max(MANY_POSSIBLE, self.most // 5)])[: self.most]
        if is_compatible and len(uses) > FEW_POSSIBLE:  # an override may still need the new parameter
            return [use for use in uses if use.role == "override"][:FEW_CERTAIN]
        return certain[:FEW_CERTAIN] + (possible[:FEW_POSSIBLE] if len(possible) <= MANY_POSSIBLE else [])

    def _moved_out(self, nodes: list[Node]) -> list[Json]:
        by_file: dict[str, list[str]] = {}
        for node in nodes:
            by_file.setdefault(node.path, []).append(node.text.shown(node.symbol).name)
        return [
            {"file": self._name(path), "count": len(names), "names": names[:MOVES_NAMED]}
            for path, names in by_file.items()
        ]

    def _name(self, path: str) -> str:
        return valid(self.project.name_of(path))


def _caller(use: Left) -> Json:
    told = {"line": use.line, "symbol": use.symbol, "certainty": use.certainty, "role": use.role}
    return rows.named(use.file) | told | {"text": use.text.text.strip()}
