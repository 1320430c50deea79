"""The uses that a removal, a new signature or a move leaves behind."""

import re
import time
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, islice
from typing import NamedTuple

from rf.core.limits import TEXT_CHARS
from rf.core.lines import Shown
from rf.files.git.versions import Listing
from rf.search import file_kinds
from rf.search.changes import limits
from rf.search.changes.comparison import Comparison, Difference
from rf.search.changes.nodes import Node
from rf.search.changes.signatures import NO_CODE
from rf.search.changes.stored import StoredTexts
from rf.search.changes.text import Text
from rf.search.display import MASKED, from_commit
from rf.search.relations.session import Relations
from rf.search.relations.versions import Asked, Caller, HeldTexts, Version
from rf.symbols.resolvers.texts import places_of
from rf.symbols.symbol import Rank

CALL_LINES = 40  # of one call's arguments, in which an edit counts as an edit of the call
COMMON_NAME_FILES = 30
FIRST_ROUND = 4  # symbols
FILES_KEPT = 100
TOLD_BY_ARGUMENTS = ("java", "csharp", "cpp", "rust")  # a call whose arguments don't fit is taken for a namesake's


class Left(NamedTuple):
    """A use as an answer shows it."""

    file: str
    line: int
    symbol: str | None
    certainty: str
    role: str
    text: Shown


def has_callers(difference: Difference) -> bool:
    """Whether they are looked for. Nobody calls a heading, and a member moves with its owner."""
    if difference.node.symbol.kind in NO_CODE:
        return False
    return difference.change in ("removed", "signature") or (_has_moved(difference) and difference.node.is_top_level)


def _has_moved(difference: Difference) -> bool:
    return difference.old is not None and difference.old.path != difference.node.path


def _may_have_lost_uses(difference: Difference) -> bool:
    """A use may no longer lead to it: it is gone, is no longer exported, or no longer fits the arguments."""
    old, new = difference.old, difference.new
    if difference.change == "removed" or _has_moved(difference):
        return True
    if not old or not new or not new.text.code:
        return False
    word = new.symbol.name.rpartition(".")[2]
    has_new_modifiers = old.symbol.signature.partition(word)[0] != new.symbol.signature.partition(word)[0]
    return has_new_modifiers or new.text.code.language.name in TOLD_BY_ARGUMENTS


def _went_with_owner(difference: Difference) -> bool:
    owner = difference.node.parent
    return difference.change == "removed" and owner is not None and owner.parent is not None and not owner.twin


def _is_harmless(difference: Difference) -> bool:
    return difference.change == "signature" and difference.keeps_calls and not _has_moved(difference)


def _is_local_method(difference: Difference) -> bool:
    """One that a function sets on some object. Nearly every use of its name would be a possible caller."""
    symbol = difference.node.symbol
    return symbol.kind == "method" and symbol.rank == Rank.INNER


class LeftBehind:
    def __init__(
        self, relations: Relations, comparison: Comparison, stored: Listing | None, asked: Sequence[Difference]
    ) -> None:
        """`stored` is the new side, unless that is the working tree. `asked` are all that may be asked about."""
        self.relations, self.comparison, self.stored = relations, comparison, stored
        self.project = project = comparison.project
        texts = HeldTexts({}) if stored is None else StoredTexts(project, stored)
        self.version = Version(relations, texts, [each.node.symbol.name for each in asked])
        self._changes = {project.absolute(change.path): change for change in comparison.changes}
        self.passed_over: list[Difference] = []  # they may have callers, which were not sought
        self._new_text = lru_cache(FILES_KEPT)(self._read_new)

    def worth_asking(self, asked: Sequence[Difference]) -> list[Difference]:
        """A common name costs much to look up. That is spared where nothing breaks, or its owner's callers say it."""
        common = [each for each in asked if self._cost(each) > COMMON_NAME_FILES]
        spared = {each for each in common if _went_with_owner(each) or _is_harmless(each)}
        self.passed_over = [each for each in common if each not in spared and _is_local_method(each)]
        spared.update(self.passed_over)
        return [each for each in asked if each not in spared]

    def within_a_page(self, asked: Sequence[Difference]) -> int:
        """How many of them one page may look up. At least one."""
        return max(1, sum(total <= limits.PAGE_JUDGED_FILES for total in accumulate(map(self._cost, asked))))

    def _cost(self, difference: Difference) -> int:
        return self.version.files_to_judge(difference.node.symbol.name)

    def in_good_time(self, asked: Sequence[Difference]) -> dict[Difference, list[Caller]]:
        """Of the first ones only, once a third of the time is gone. A short page is better than one that times out."""
        found: dict[Difference, list[Caller]] = {}
        late = self.project.progress.deadline - self.project.request.run.timeout * 2 / 3
        while len(found) < len(asked) and (not found or time.monotonic() < late):
            found |= self.of(asked[len(found) : 2 * len(found) + FIRST_ROUND])
        return found

    def of(self, differences: Sequence[Difference]) -> dict[Difference, list[Caller]]:
        """Certain ones first, and source before tests."""
        then = {each: self._as_it_was(each) for each in differences if _may_have_lost_uses(each)}
        found = self.version.callers_of(filter(None, then.values()))
        earlier = {each: found[asked] if asked else [] for each, asked in then.items()}
        now = {
            each: self._as_it_is(each.new)
            for each in differences
            if each.new and (each.change == "signature" or any(use.certainty == "certain" for use in earlier[each]))
        }
        found = self.version.callers_of(now.values())
        result = {}
        for each in differences:
            uses = self._left(each, earlier.get(each, []), found[now[each]] if each in now else [])
            result[each] = sorted(filter(self._is_on_new_side, uses), key=self._rank)
        return result

    def _as_it_is(self, node: Node) -> Asked:
        return Asked(self.project.absolute(node.path), node.symbol.name, node.symbol.name_line)

    def _as_it_was(self, difference: Difference) -> Asked | None:
        """None if the name still answers: it was one of several stubs, or its file now imports it."""
        old = difference.old
        assert old
        *_, root = _ancestors(old)
        if root.twin and root.twin.path == old.path and _still_answers(old, root.twin):
            return None
        path = root.twin.path if root.twin and difference.change == "removed" else old.path
        return Asked(self.project.absolute(path), old.symbol.name, old.symbol.name_line, old.text.data)

    def _left(self, difference: Difference, earlier: list[Caller], current: list[Caller]) -> list[Caller]:
        """`earlier` has the uses that lead to where the symbol was, and `current` those that lead to where it is."""
        word = difference.node.symbol.name.rpartition(".")[2]
        if difference.change == "removed":
            if _went_with_owner(difference):
                earlier = [use for use in earlier if use.certainty == "certain"]
            # An edited line that surely still means the symbol is broken too, unless a namesake took its place.
            is_replaced = word in self.comparison.added_words
            sure = [] if is_replaced else [use for use in earlier if use.certainty == "certain"]
            return sure + self._unedited([use for use in earlier if is_replaced or use.certainty != "certain"], word)
        reached = {use[:2] for use in current if use.certainty == "certain"}
        stale = [use for use in earlier if use.certainty == "certain" and use[:2] not in reached]
        if difference.change != "signature":
            return stale
        uses = [use for use in current if use.role != "import" and not self._is_bare_string(use, word)]
        if not _has_moved(difference):
            stale = self._unedited(stale, word)
        lines = {use[:2] for use in stale}
        return stale + self._unedited([use for use in uses if use[:2] not in lines], word)

    def _is_bare_string(self, use: Caller, word: str) -> bool:
        """It passes no arguments. A dotted path, as in a config file, may lead to something that does."""
        line = b"".join(self._new_text(use.path).lines[use.line - 1 : use.line]) if use.in_string else b""
        return use.in_string and not re.search(rb"\w[.:]+" + re.escape(word.encode()), line)

    def _unedited(self, uses: list[Caller], word: str) -> list[Caller]:
        """Those whose lines the old version of their file has too, at any indentation."""
        by_path: dict[str, list[Caller]] = {}
        for use in uses:
            by_path.setdefault(use.path, []).append(use)
        kept = [use for use in uses if use.path not in self._changes]
        changes = {path: self._changes[path] for path in by_path if path in self._changes}
        versions = {path: (change.old_path, change.old) for path, change in changes.items() if change.old}
        for path, content in zip(versions, self.project.contents(list(versions.values())), strict=True):
            old, lines = _bare(content.split(b"\n")) if isinstance(content, bytes) else b"", self._new_text(path).lines
            kept += [use for use in by_path[path] if _bare(_call_at(lines, use.line, word)) in old]
        return kept

    def _is_on_new_side(self, use: Caller) -> bool:
        """An ignored file is in no commit. On disk it is the user's, unless it lies in a folder that a build fills."""
        hit = self.relations.hit_of(use.path)
        if not hit.hidden_by.rule:
            return True
        return hit.owner == "project" if self.stored is None else self.project.inside(use.path) in self.stored

    def _rank(self, use: Caller) -> tuple[object, ...]:
        kind = file_kinds.kind_of(self.project.inside(use.path))
        return use.certainty != "certain", use.in_string, use.role == "import", kind, use.path, use.line

    def shown(self, use: Caller) -> Left:
        text = self._new_text(use.path)
        line = text.shown_line(use.line, TEXT_CHARS) if use.line <= len(text.lines) else Shown("")
        symbol = use.symbol  # it may be the title of a test, which may hold anything
        if symbol and (line.masked or from_commit(symbol, self.project.request.lines.reveal).masked):
            symbol = MASKED
        return Left(
            self.project.request.environment.relative(use.path), use.line, symbol, use.certainty, use.role, line
        )

    def _read_new(self, path: str) -> Text:
        data = (self.version.files.read(path) or b"").replace(b"\r\n", b"\n")
        return Text(self.project.request, [self.project.inside(path), path], data)


def _ancestors(node: Node) -> list[Node]:
    """Itself first, and its file last."""
    found = [node]
    while found[-1].parent:
        found.append(found[-1].parent)
    return found


def _still_answers(old: Node, new_file: Node) -> bool:
    name, code = old.symbol.name, new_file.text.code
    if old.symbol.rank == Rank.SIGNATURE and code and code.language.name not in TOLD_BY_ARGUMENTS:
        return any(node.symbol.name == name for node in new_file.descendants())
    if not code or not old.is_top_level:
        return False
    return any(code.label(*span).role == "import" for span in islice(places_of(code.data, name), 20))


def _call_at(lines: list[bytes], number: int, word: str) -> list[bytes]:
    """The line, and those up to the parenthesis that closes the arguments after the word."""
    call = lines[number - 1 : number - 1 + CALL_LINES]
    text = b"\n".join(call)
    opening = re.search(re.escape(word.encode()) + rb"(?:<[^()]*>|!)?\(", call[0]) if call else None
    depth = 0
    for bracket in re.compile(rb"[()]").finditer(text, opening.end() - 1) if opening else ():
        depth += 1 if bracket[0] == b"(" else -1
        if not depth:
            return call[: text.count(b"\n", 0, bracket.start()) + 1]
    return call if opening else call[:1]


def _bare(lines: list[bytes]) -> bytes:
    return b"\n%s\n" % b"\n".join(map(bytes.strip, lines))
