"""Walks from functions to their callees: as a tree, or to find the shortest chains that reach a goal."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from rf.core.progress import TimeUp
from rf.search.file_kinds import SOURCE
from rf.search.relations import limits
from rf.search.relations.callees import Call
from rf.search.relations.session import Relations
from rf.search.relations.targets import Target

FEW_NAMED = 3  # with more definitions of its name, a call on an unknown receiver has no callee in a tree
FEW_FOLLOWED = 8  # with more implementations, a tree lists them and goes no deeper

Body = tuple[str, int]  # a path and a line: functions with one identity may each have their own


class Step(NamedTuple):
    target: int  # the index of the function that the walk began at
    call: Call
    depth: int


@dataclass
class Walked:
    steps: list[Step] = field(default_factory=list)  # each call is followed by those of its callee
    chain: list[Target] = field(default_factory=list)  # the functions of the first chain
    unknown: int = 0  # calls whose receiver is unknown, and whose name says too little
    not_followed: int = 0  # implementations below which the tree doesn't go
    visited: int = 0
    at_limit: bool = False
    at_depth: bool = False  # a search stopped at the caller's depth, with calls left to follow


def body_of(function: Target) -> Body:
    return function.path, function.line


def site_of(call: Call) -> tuple[Body, int]:
    """The place in the text that all the callees of one call share."""
    return body_of(call.caller), call.start


class Walker:
    def __init__(self, relations: Relations) -> None:
        self.relations = relations
        self.calls: dict[Body, list[Call]] = {}
        self.walked = Walked()

    def _visit(self, functions: list[Target]) -> None:
        """As many of them as the limit and the time allow."""
        new = list({body_of(each): each for each in functions if body_of(each) not in self.calls}.values())
        room = limits.MOST_VISITED - len(self.calls)
        self.walked.at_limit |= len(new) > room
        try:
            self.calls |= zip(map(body_of, new[:room]), self.relations.callees.of(new[:room]), strict=True)
        except TimeUp:
            self.relations.search.progress.timed_out = True
        self.walked.visited = len(self.calls)

    def _is_source(self, function: Target) -> bool:
        return self.relations.kind_of(function.path) == SOURCE

    def _sites(self, function: Target) -> Iterator[list[Call]]:
        """The callees of each of its calls, with those in tests last. The caller's scope narrows the possible ones."""
        for _, calls in groupby(self.calls.get(body_of(function), ()), lambda call: call.start):
            if kept := [call for call in calls if call.is_certain or self.relations.is_in_scope(call.callee.path)]:
                yield sorted(kept, key=lambda call: (not call.is_certain, not self._is_source(call.callee)))

    def tree(self, roots: list[Target], depth: int) -> Walked:
        """A function's callees stand below its first call at the least depth."""
        for index, root in enumerate(roots):
            listed: dict[Body, list[Call]] = {}
            opened_by: dict[Body, Call | None] = {body_of(root): None}
            level = [root]
            for left in reversed(range(min(depth, limits.MOST_VISITED))):
                self._visit(level)
                level = self._next_level(level, listed, opened_by, is_last=not left)
                if not level:
                    break
            steps = _depth_first(root, listed, set(opened_by.values()).__contains__)
            self.walked.steps += [Step(index, call, at) for call, at in steps]
        return self.walked

    def _next_level(
        self, level: list[Target], listed: dict[Body, list[Call]], opened_by: dict[Body, Call | None], is_last: bool
    ) -> list[Target]:
        following = []
        for function in level:
            calls = listed[body_of(function)] = []
            for site in self._sites(function):
                if self._says_too_little(site):
                    self.walked.unknown += 1
                    continue
                calls += site
                for call in site if not is_last else ():
                    if not call.is_certain and len(site) > FEW_FOLLOWED:
                        self.walked.not_followed += 1
                    elif self._is_worth_following(call) and body_of(call.callee) not in opened_by:
                        opened_by[body_of(call.callee)] = call
                        following.append(call.callee)
        return following

    def _says_too_little(self, site: list[Call]) -> bool:
        """Whether its callees are guessed from a name that many share, or that the language's own types have."""
        call = site[0]
        if call.how != "named":
            return False
        resolver = self.relations.project.resolver(call.caller.path)
        return len(site) > FEW_NAMED or (resolver is not None and call.callee.word in resolver.library_methods)

    def _is_worth_following(self, call: Call) -> bool:
        return call.is_certain or (call.how != "named" and not self._leaves_source(call))

    def _leaves_source(self, call: Call) -> bool:
        """A mock overrides the method too, but is seldom on the way to anything."""
        return self._is_source(call.caller) and not self._is_source(call.callee)

    def chains(self, roots: list[Target], goals: list[Target], depth: int | None) -> Walked:
        """Guesses from a name alone, and detours through tests, count only if there is no chain without them."""
        for index, root in enumerate(roots):
            for follows in (self._is_worth_following, lambda call: True):
                if ends := self._search(root, goals, depth, follows):
                    self._keep(index, root, *ends)
                    break
        return self.walked

    def _search(
        self, root: Target, goals: list[Target], depth: int | None, follows: Callable[[Call], bool]
    ) -> tuple[list[Call], dict[Body, list[Call]]] | None:
        """The calls that reach a goal, and for each function those that reach it from the level above."""
        identities = {goal.identity for goal in goals}
        reached_by: dict[Body, list[Call]] = {body_of(root): []}
        level, steps = [root], 0
        while level and not self.relations.search.progress.timed_out:
            if steps == depth:
                self.walked.at_depth = True
                break
            self._visit(self._nearest_first(level, goals))
            calls = [call for function in level for site in self._sites(function) for call in site]
            ends = [call for call in calls if call.callee.identity in identities or call.meant in identities]
            if ends := [call for call in ends if follows(call) or call.how != "named"]:
                return _one_a_site(ends, identities), reached_by
            new: dict[Body, list[Call]] = defaultdict(list)
            for call in filter(follows, calls):
                if body_of(call.callee) not in reached_by:
                    new[body_of(call.callee)].append(call)
            reached_by |= new
            level, steps = [calls[0].callee for calls in new.values()], steps + 1
        return None

    def _nearest_first(self, level: list[Target], goals: list[Target]) -> list[Target]:
        """Where the limit cuts a level, the functions of the files that name a goal must be among those visited."""
        if len(self.calls) + len(level) <= limits.MOST_VISITED:
            return level
        near = {path for goal in goals for path in self.relations.project.files_with(goal.word)}
        return sorted(level, key=lambda function: function.path not in near)

    def _keep(self, index: int, root: Target, ends: list[Call], reached_by: dict[Body, list[Call]]) -> None:
        kept: dict[Body, list[Call]] = defaultdict(list)
        waiting = list(ends)
        while waiting:
            call = waiting.pop()
            if body_of(call.caller) not in kept:
                waiting += reached_by[body_of(call.caller)]
            kept[body_of(call.caller)].append(call)
        for calls in kept.values():
            calls.sort(key=lambda call: (call.start, body_of(call.callee)))
        opened: set[Body] = set()

        def opens(call: Call) -> bool:
            is_first = call not in ends and body_of(call.callee) not in opened
            opened.add(body_of(call.callee))
            return is_first

        self.walked.steps += [Step(index, call, at) for call, at in _depth_first(root, kept, opens)]
        self.walked.chain = self.walked.chain or _surest_chain(ends, reached_by)


def _one_a_site(ends: list[Call], identities: set[object]) -> list[Call]:
    """Where the goal is a base's method, its overrides at the same place are no further ends."""
    exact = {site_of(call) for call in ends if call.callee.identity in identities}
    return [call for call in ends if call.callee.identity in identities or site_of(call) not in exact]


def _surest_chain(ends: list[Call], reached_by: dict[Body, list[Call]]) -> list[Target]:
    call = min(ends, key=lambda call: not call.is_certain)
    chain = [call.callee, call.caller]
    while above := reached_by[body_of(call.caller)]:
        call = min(above, key=lambda call: not call.is_certain)
        chain.append(call.caller)
    return chain[::-1]


def _depth_first(
    root: Target, calls: dict[Body, list[Call]], opens: Callable[[Call], bool]
) -> Iterator[tuple[Call, int]]:
    waiting = [(call, 1) for call in reversed(calls.get(body_of(root), []))]
    while waiting:
        call, depth = waiting.pop()
        yield call, depth
        if opens(call):
            waiting += [(below, depth + 1) for below in reversed(calls.get(body_of(call.callee), []))]
