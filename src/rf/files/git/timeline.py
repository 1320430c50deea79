"""Replays a history, to learn the last commit in which each path matched and the one that ended that."""

from collections import Counter
from collections.abc import Iterator
from heapq import heappop, heappush
from typing import NamedTuple

from rf.files.git.repository import Commit

EMPTY_TREES = {  # by the length of an id: SHA-1 and SHA-256
    40: "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    64: "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
}


class Ending(NamedTuple):
    commit: int
    removed_in: int | None
    added_in: int = 0  # the last commit up to `commit` that matched while none of its parents did


class Timeline:
    """Commits are numbered from the oldest, by committer date, a parent always before its child."""

    def __init__(self, newest_first: list[Commit]) -> None:
        times: dict[str, int] = {}
        oldest_first = newest_first[::-1]
        for commit in oldest_first:
            times[commit.id] = max([commit.time, *(times.get(parent, 0) for parent in commit.parents)])
        self.commits = sorted(oldest_first, key=lambda commit: times[commit.id])
        numbers = {commit.id: number for number, commit in enumerate(self.commits)}
        self.parents = [[numbers[parent] for parent in commit.parents if parent in numbers] for commit in self.commits]
        self._merged: dict[tuple[int, int], set[int]] = {}

    def tree_pairs(self) -> Iterator[tuple[str, str]]:
        """For each commit in turn, its first parent's tree and its own."""
        trees = [commit.tree for commit in self.commits]
        empty = EMPTY_TREES[len(trees[0])]
        for parents, tree in zip(self.parents, trees, strict=True):
            yield trees[parents[0]] if parents else empty, tree

    def tree_pair(self, commit: int, parent: int) -> tuple[str, str]:
        """That parent's tree, or the first parent's if it isn't one, and the commit's own."""
        parents = self.parents[commit]
        return self.commits[parent if parent in parents else parents[0]].tree, self.commits[commit].tree

    def endings(self, changes: dict[int, dict[int, bool]]) -> dict[int, Ending]:
        """`changes` says, by commit, which paths begin or cease to match relative to its first parent."""
        children = Counter(parent for parents in self.parents for parent in parents)
        holds: dict[int, int] = {}  # by commit, a bit for each path that matches there; kept while a child needs it
        last: dict[int, Ending] = {}
        removals: dict[int, list[int]] = {}
        additions: dict[int, list[int]] = {}
        tips = []

        def ended(path: int, ending: Ending) -> None:
            if path not in last or ending.commit > last[path].commit:
                last[path] = ending

        for number, parents in enumerate(self.parents):
            held = holds[parents[0]] if parents else 0
            for path, matches in changes.get(number, {}).items():
                held = held | 1 << path if matches else held & ~(1 << path)
            lost_by_all, new_to_all = -1 if parents else 0, held
            for parent in parents:
                new_to_all &= ~holds[parent]
                lost = holds[parent] & ~held
                lost_by_all &= lost
                for path in _bits(lost):
                    ended(path, Ending(parent, number))
                children[parent] -= 1
                if not children[parent]:
                    del holds[parent]
            for path in _bits(lost_by_all):
                removals.setdefault(path, []).append(number)
            for path in _bits(new_to_all):
                additions.setdefault(path, []).append(number)
            holds[number] = held
            if not children[number]:
                tips.append(number)
        unseen = -1
        for tip in reversed(tips):
            for path in _bits(holds[tip] & unseen):
                ended(path, Ending(tip, None))
            unseen &= ~holds[tip]
        return {
            path: self._credited(ending, removals.get(path, []))._replace(
                added_in=self._newest_reached(ending.commit, additions[path])
            )
            for path, ending in last.items()
        }

    def _newest_reached(self, start: int, commits: list[int]) -> int:
        """Of some commits, oldest first, of which `start` reaches at least one."""
        older = [commit for commit in commits if commit <= start]
        if len(older) == 1:
            return older[0]
        pending, seen = [-start], {start}
        while (number := -heappop(pending)) not in older:
            for parent in set(self.parents[number]) - seen:
                seen.add(parent)
                heappush(pending, -parent)
        return number

    def _credited(self, ending: Ending, removals: list[int]) -> Ending:
        """A merge that only brings in a removal from a branch isn't the commit that made it."""
        if ending.removed_in is None or ending.removed_in in removals:
            return ending
        brought = self._brought_in(ending.removed_in, ending.commit)
        return ending._replace(removed_in=max(brought.intersection(removals), default=ending.removed_in))

    def _brought_in(self, merge: int, parent: int) -> set[int]:
        """The commits that `merge` reaches and its `parent` doesn't."""
        if (merge, parent) not in self._merged:
            fresh, known, pending = {merge}, {parent}, [-merge, -parent]
            brought = self._merged[merge, parent] = set()
            while fresh:
                number = -heappop(pending)
                fresh.discard(number)
                if number not in known:
                    brought.add(number)
                for older in self.parents[number]:
                    if older not in fresh and older not in known:
                        heappush(pending, -older)
                    if number in known:
                        known.add(older)
                        fresh.discard(older)
                    elif older not in known:
                        fresh.add(older)
        return self._merged[merge, parent]


def _bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest
