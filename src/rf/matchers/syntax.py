"""Searches syntax trees. The only importer of ast-grep; importing this fails where that isn't installed."""

import contextlib
import os
import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from ast_grep_py import SgNode, SgRoot

from rf.contract.limits import MIB, SYNTAX_BYTES, SYNTAX_RECOVERED_BYTES
from rf.matchers.languages import LANGUAGES, NAMES, suffixes
from rf.model.findings import Hit
from rf.readings import streams
from rf.search.display import Line, show
from rf.search.excerpts import Excerpt, Match, Order, Wanted
from rf.search.masking import Masks
from rf.system.disk import open_file
from rf.workers.pool import Shift, Task
from rf.workspace.own_output import OwnOutput
from rf.workspace.scope import Scope
from rf.workspace.walk import Folder, Gap, Visit, Walker

QUICK_BYTES = 16 * 1024  # a file that parses in a few milliseconds
BYTES_PER_FILE = 100  # parsing this much takes as long as sieving a file, which is the pool's unit of work
NODES_KEPT = 100
METAVARIABLE = r"\$\$?[A-Z_][A-Z0-9_]*"
MANY_NODES = r"\$\$\$[A-Z0-9_]*"
PLACEHOLDER = "rfmeta"


class Node(NamedTuple):
    line: int  # from 0, as ast-grep counts
    column: int
    end_line: int


class Parsed(NamedTuple):
    """Where a file first matches, kept so that it seldom has to be parsed again for its lines."""

    path: str
    size: int
    total: int
    nodes: list[Node]


def refusal(pattern: str, language: str) -> str | None:
    """Why ast-grep won't take the pattern at all."""
    try:
        SgRoot("", language).root().find(pattern=pattern)
    except RuntimeError as error:
        causes = {"Multiple AST": "it is several statements", "Standalone": "$$$ can't stand alone"}
        return next((cause for clue, cause in causes.items() if clue in str(error)), "it holds no code")
    return None


def _walk(root: SgNode) -> Iterator[SgNode]:
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += node.children()


def _as_code(pattern: str, one: str = PLACEHOLDER, many: str = PLACEHOLDER) -> str:
    return re.sub(METAVARIABLE, one, re.sub(MANY_NODES, many, pattern))


def parses(pattern: str, language: str) -> bool:
    """Whether the pattern is well formed with a name or a string for $A, and that, a statement or nothing for $$$."""
    for one, many in product((PLACEHOLDER, '"a"'), (PLACEHOLDER, PLACEHOLDER + ";", "")):
        nodes = list(_walk(SgRoot(_as_code(pattern, one, many), language).root()))[1:]
        if not any(node.kind() == "ERROR" or (node.is_leaf() and not node.text()) for node in nodes):
            return True
    return False


def _identifiers(pattern: str, language: str) -> list[bytes]:
    """Names that a file must hold to match, since parsing is a thousand times dearer than looking for them."""
    leaves = (node for node in _walk(SgRoot(_as_code(pattern), language).root()) if node.is_leaf())
    names = {node.text() for node in leaves if "identifier" in node.kind() or node.kind() in ("name", "constant")}
    return sorted((name.encode() for name in names if PLACEHOLDER not in name), key=len, reverse=True)


def _source(path: str) -> bytes:
    with open_file(path) as file:
        if os.fstat(file.fileno()).st_size > SYNTAX_BYTES:
            raise streams.Unreadable(f"over {SYNTAX_BYTES // MIB} MiB, too large to parse")
        read = streams.decoded(file.read, "")
        return b"".join(iter(lambda: read(MIB), b""))


def _parsed(source: bytes, path: str, pattern: str, language: str, keep: int) -> Parsed:
    text = source.decode(errors="replace")
    codes = [text] if path.endswith(suffixes(language)) else _embedded(text, language)
    found = [node for code in codes for node in SgRoot(code, language).root().find_all(pattern=pattern)]
    # Each position costs a scan of its line, which in a minified file is all of it.
    places = (node.range() for node in found[:keep])
    return Parsed(path, len(source), len(found), [Node(at.start.line, at.start.column, at.end.line) for at in places])


def _embedded(html: str, language: str) -> Iterator[str]:
    """The page's scripts or styles in this language, each padded so that it keeps its place."""
    element = LANGUAGES[language].embedded
    for found in SgRoot(html, "html").root().find_all(kind=element):
        tag, body = found.child(0), found.find(kind="raw_text")
        named = re.search(r"""\blang=["']?(\w+)""", tag.text()) if tag else None
        default = "css" if element == "style_element" else "javascript"
        if body and NAMES.get(named[1].lower() if named else default) == language:
            start = body.range().start
            yield "\n" * start.line + " " * start.column + body.text()


class SyntaxScanner(Walker):
    batch = 16

    def __init__(self, scope: Scope, own: OwnOutput, pattern: str, language: str, max_filesize: int) -> None:
        super().__init__(scope, own)
        self.pattern = pattern
        self.language = language
        self.max_filesize = max_filesize
        self.suffixes = suffixes(language) + (suffixes("html") if LANGUAGES[language].embedded else ())
        self.identifiers = _identifiers(pattern, language)

    def wants(self, folder: Folder, name: str) -> bool:
        return name.endswith(self.suffixes, 1)  # `.py` alone has no extension

    def search(self, visit: Visit, handle: int | None, heavy: bool, shift: Shift) -> None:
        folder = visit.folder
        for name in visit.names or ():
            try:
                if self.wants(folder, name):
                    self._search_file(folder, name, heavy, shift)
                elif not folder.depth:
                    raise streams.Unreadable(f"not a {self.language} file by its extension")
            except OSError as error:
                self.unreadable(folder, name, error, shift)
            except streams.Unreadable as error:
                if self.veil(folder, name):
                    shift.found.append(Gap("UNREADABLE", folder.path + name, str(error)))

    def _search_file(self, folder: Folder, name: str, heavy: bool, shift: Shift) -> None:
        path = folder.path + name
        with open_file(path) as file:
            size = os.fstat(file.fileno()).st_size
            veiled = (size > SYNTAX_RECOVERED_BYTES or 0 < self.max_filesize < size) and self.veil(folder, name)
            optional = bool(self.max_filesize and veiled and veiled.filters)
            unread = optional and size > self.max_filesize
            if size > SYNTAX_RECOVERED_BYTES and not unread and not _holds_all(file.read, self.identifiers, shift):
                return
            if optional:
                shift.found.append(Gap("LARGE_SKIPPED", path))
                return
        source = _source(path)
        if not all(identifier in source for identifier in self.identifiers) or not (veil := self.veil(folder, name)):
            return
        if len(source) > QUICK_BYTES and not heavy:
            shift.tasks.append(Visit(folder, [name]).task(heavy=True))
            return
        shift.check()
        shift.effort += len(source) // BYTES_PER_FILE
        parsed = _parsed(source, path, self.pattern, self.language, NODES_KEPT)
        shift.found += [Hit(path, folder.root, veil), parsed] if parsed.total else []


def _holds_all(read: streams.Read, identifiers: list[bytes], shift: Shift) -> bool:
    missing = identifiers
    for block in streams.blocks(streams.decoded(read, ""), shift.check):
        missing = [identifier for identifier in missing if identifier not in block.data]
    return not missing


class SyntaxExcerpter:
    def __init__(self, parsed: list[Parsed], pattern: str, language: str, wanted: Wanted) -> None:
        self.pattern = pattern
        self.language = language
        self.parsed = {each.path: each for each in parsed}
        self.wanted = wanted
        self.masks = Masks(wanted.reveal, wanted.sensitive)

    def step(self, task: Task, shift: Shift) -> None:
        order: Order = task.work
        excerpt = Excerpt(0, 0, [])
        with contextlib.suppress(OSError, streams.Unreadable):
            excerpt = self._excerpt(order, _source(order.hit.path))
        shift.found.append((order.hit.path, excerpt))

    def _excerpt(self, order: Order, source: bytes) -> Excerpt:
        path, size, total, nodes = self.parsed[order.hit.path]
        keep = min(order.keep, self.wanted.max_lines, total)
        if keep > len(nodes) and len(source) == size:
            nodes = _parsed(source, path, self.pattern, self.language, keep).nodes or nodes
        lines, mask = source.split(b"\n"), self.masks.of(order.hit)
        if len(source) != size or nodes[-1].line >= len(lines):
            raise streams.Unreadable("it has changed")
        if mask:
            mask.read(source, 1)
        matches = []
        for number, column, end_line in nodes[:keep]:
            line = lines[number].removesuffix(b"\r")
            start = (
                column
                if line.isascii()
                else len(line.decode(errors="surrogateescape")[:column].encode(errors="surrogateescape"))
            )
            shown = show(Line(line, number + 1), (start, start + 1), mask)
            matches.append(Match(number + 1, shown, [], [], end_line + 1))
        return Excerpt(total, min(total, self.wanted.max_lines), matches)
