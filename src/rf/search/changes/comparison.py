"""Compares the two versions of some files, symbol by symbol."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rf.files.git.versions import LINK, SUBMODULE, Entry
from rf.search.changes import edits, limits, nodes
from rf.search.changes.files import FileChange
from rf.search.changes.nodes import Node
from rf.search.changes.project import Content, GitProject
from rf.search.changes.signatures import FUNCTIONS, interface, keeps_calls
from rf.search.changes.text import Text

FEW_WORDS = 20


class Difference:
    """Of one symbol's own lines, or of those of a file that are in no symbol."""

    def __init__(self, old: Node | None, new: Node | None) -> None:
        self.old, self.new = old, new
        self._before, self._after = (node.own_lines() if node else [] for node in (old, new))
        self._edits = edits.edits(self._before, self._after)
        if any(node.children for node in (old, new) if node):  # blank lines come and go with the symbols that they part
            self._edits = edits.without_blank_edges(self._edits, self._before, self._after)
        self.added = sum(len(edit.added) for edit in self._edits)
        self.removed = sum(len(edit.removed) for edit in self._edits)

    @property
    def node(self) -> Node:
        node = self.new or self.old
        assert node
        return node

    @cached_property
    def change(self) -> str | None:
        old, new = self.old, self.new
        if not old or not new:
            return "added" if new else "removed"
        if old.source != new.source:
            if interface(old.text, old.symbol) != interface(new.text, new.symbol):
                return "signature"
            # What a function defines is part of what it does. A class is no more than its members.
            if self._edits or new.symbol.kind in FUNCTIONS:
                return "body"
        return "moved" if old.path != new.path else None

    @property
    def keeps_calls(self) -> bool:
        """Whether a function's new signature surely takes every call that the old one took."""
        old, new = self.old, self.new
        if not old or not new or not new.text.code or new.symbol.kind not in FUNCTIONS:
            return False
        return keeps_calls(
            interface(old.text, old.symbol), interface(new.text, new.symbol), new.text.code.language.name
        )

    def patch(self) -> Iterator[edits.PatchLine]:
        return edits.patch(self._edits, self._before, self._after)


@dataclass
class ComparedFile:
    change: FileChange
    old: Node | None = None  # the roots; both are None if the versions weren't compared
    new: Node | None = None
    notes: list[str] = field(default_factory=list)

    @cached_property
    def symbols(self) -> list[Difference]:
        """Those that the file has, in its order, and then those that it lost."""
        kept = [Difference(node.twin, node) for node in _below(self.new) if not _is_as_it_was(node)]
        lost = [Difference(node, None) for node in _below(self.old) if not node.twin]
        return [each for each in kept if each.change] + lost

    @cached_property
    def outside(self) -> Difference | None:
        """The lines in no symbol. If nothing else tells the versions apart, all the lines."""
        old, new = self.old, self.new
        if not old and not new:
            return None
        found = Difference(old, new)
        is_told = found.added or found.removed or self.moved_out or any(each.change != "moved" for each in self.symbols)
        if old and new and not is_told and all(node.twin and node.twin.path == old.path for node in _below(new)):
            found = Difference(nodes.tree_of(old.text, old.path, []), nodes.tree_of(new.text, new.path, []))
        return found if found.added or found.removed else None

    @property
    def moved_out(self) -> list[Node]:
        """The symbols that went to other files, as they are there."""
        twins = [node.twin for node in self.old.children if node.twin] if self.old else []
        return [twin for twin in twins if twin.path != self.change.path]


def _below(root: Node | None) -> Iterator[Node]:
    return root.descendants() if root else iter(())


def _is_as_it_was(node: Node) -> bool:
    return node.twin is not None and node.twin.path == node.path and node.twin.source == node.source


class Comparison:
    def __init__(self, project: GitProject, changes: list[FileChange]) -> None:
        """`changes` are all of the repository's, since a symbol may move out of a call's scope."""
        self.project = project
        self.changes = changes
        self.files: dict[str, ComparedFile] = {}  # those that were read, by path
        self.left_moves = False  # whether a symbol may have moved to more files than were read

    def compare(self, wanted: Sequence[FileChange]) -> None:
        """Raises TimeUp, and then `files` has those that were read in time."""
        self._read(wanted)
        gone, come = self._strays()
        if gone or come:
            others = self._others_with({node.name_line for node in gone}, {node.name_line for node in come})
            self.left_moves = len(others) > limits.MOVE_FILES
            self._read(others[: limits.MOVE_FILES])
            nodes.pair_across_files(*self._strays())

    @cached_property
    def added_words(self) -> set[str]:
        """The last parts of the names of the new symbols in the files that were read."""
        added = (node for file in self.files.values() for node in _below(file.new) if not node.twin)
        return {node.symbol.name.rpartition(".")[2] for node in added}

    def _strays(self) -> tuple[list[Node], list[Node]]:
        files = [self.files[change.path] for change in self.changes if change.path in self.files]
        gone = [node for file in files if file.old for node in nodes.may_move(file.old)]
        return gone, [node for file in files if file.new for node in nodes.may_move(file.new)]

    def _others_with(self, gone: set[bytes], come: set[bytes]) -> list[FileChange]:
        """The files that gained one of the lines that are `gone`, or lost one of those that have `come`."""
        others = [each for each in self.changes if each.path not in self.files]
        found = []
        for change, *contents in self._contents(
            [each for each in others if (gone and each.new) or (come and each.old)]
        ):
            old, new = (
                set(map(bytes.strip, each.split(b"\n"))) if isinstance(each, bytes) else set() for each in contents
            )
            if (gone & new) - old or (come & old) - new:
                found.append(change)
        return found

    def _contents(self, changes: Sequence[FileChange]) -> Iterator[tuple[FileChange, Content | None, Content | None]]:
        contents = self.project.contents([version for change in changes for version in change.versions])
        for change in changes:
            yield change, next(contents) if change.old else None, next(contents) if change.new else None

    def _read(self, changes: Sequence[FileChange]) -> None:
        for change, old, new in self._contents(changes):
            self.files[change.path] = self._compared(change, old, new)

    def _compared(self, change: FileChange, old: Content | None, new: Content | None) -> ComparedFile:
        file = ComparedFile(change, notes=_notes(change))
        has_conflict = change.new is not None and change.new.state == "conflict"
        if any(entry.mode == SUBMODULE for _, entry in change.versions):
            return file
        if has_conflict and change.new and not change.new.on_disk:  # the index has no one version of it
            return file
        if reasons := [each for each in (new, old) if isinstance(each, str)]:
            file.notes.append(reasons[0])
            for reason in reasons:
                self.project.note_missing(change.path, reason)
            return file
        before = self._text(change.old_path, change.path, old, False)
        after = self._text(change.path, change.old_path, new, has_conflict)
        texts = [text for text in (before, after) if text]
        is_link = any(entry.mode == LINK for _, entry in change.versions)
        if why := next((text.why_unparsed for text in texts if not is_link and text.why_unparsed), None):
            file.notes.append(f"not parsed: {why}")
        # If only one version were parsed, all its symbols would seem to have come or gone.
        has_symbols = not is_link and not why and all(text.code for text in texts)
        if before:
            file.old = nodes.tree_of(before, change.old_path, before.symbols if has_symbols else [])
        if after:
            file.new = nodes.tree_of(after, change.path, after.symbols if has_symbols else [])
        if file.old and file.new and change.old and change.new:
            nodes.pair(file.old, file.new)
            if file.old.text.lines == file.new.text.lines and change.old.id != change.new.id:
                file.notes.append("only line ends or the encoding differ")
            if _may_be_misread(file.old, file.new):
                file.notes.append("a syntax error may hide symbols")
        return file

    def _text(self, path: str, other_path: str, content: Content | None, has_conflict: bool) -> Text | None:
        paths = [path, other_path, self.project.absolute(path)]
        return Text(self.project.request, paths, content, has_conflict) if isinstance(content, bytes) else None


def _may_be_misread(old: Node, new: Node) -> bool:
    """Whether a symbol that seems to be gone still has its first line, in text that doesn't parse."""
    code, lost = new.text.code, [node for node in old.descendants() if not node.twin]
    lines = set(map(bytes.strip, new.text.lines)) if lost else set()
    words = [node.symbol.name.rpartition(".")[2] for node in lost if node.name_line in lines]
    return code is not None and any(map(code.may_hide, words[:FEW_WORDS]))


def _notes(change: FileChange) -> list[str]:
    old, new = change.old, change.new
    notes = []
    if new and new.state in ("conflict", "filtered"):
        notes.append("conflict" if new.state == "conflict" else "read without git's filter")
    if any(entry.mode == SUBMODULE for _, entry in change.versions):
        commits = dict.fromkeys(_commit_of(entry) for _, entry in change.versions)
        notes.append(f"submodule {'..'.join(commits)}".rstrip())
        notes += ["has uncommitted changes"] if new and new.state == "dirty" else []
    elif old and new and old.mode != new.mode:
        notes.append(f"mode {old.mode} to {new.mode}")
    elif (new or old or Entry("", "")).mode == LINK:
        notes.append("link")
    return notes


def _commit_of(entry: Entry) -> str:
    return entry.id[:12] if entry.mode == SUBMODULE else "file"
