"""Gives a verdict on each place in one file where a word for a target stands. Any process may do it."""

import gc
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from rf.core.task import Task
from rf.search.relations.project import NeedsSearch, Project
from rf.search.relations.targets import Target, definition_of, target_of, unresolved_target
from rf.search.workers.pool import TaskContext
from rf.symbols.code import Code
from rf.symbols.languages import language_of
from rf.symbols.resolvers.generic import Unresolved
from rf.symbols.resolvers.resolver import Resolver
from rf.symbols.resolvers.texts import places_of
from rf.symbols.resolvers.tree import File, Node
from rf.symbols.resolvers.values import Definition, Foreign, options_of
from rf.symbols.resolvers.verdict import STRING, Lead, Verdict

BYTES_AN_EFFORT = 4000  # judging this much takes as long as ruling one file out, less what a worker must parse again


class Use(NamedTuple):
    path: str
    line: int
    start: int
    end: int
    verdict: Verdict
    around: Target | None  # the function that holds it
    is_near: bool = True  # its file names the target's owner, which makes a possible use likelier


class Question(NamedTuple):
    target: int  # an index
    lead: Lead


@dataclass
class Answer:
    """One file's, about one target."""

    target: int
    path: str
    uses: list[Use] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)  # by standing
    leads: list[Lead] = field(default_factory=list)


class Postponed(NamedTuple):
    task: Task
    word: str | None  # as in NeedsSearch


class Unreadable(NamedTuple):
    path: str


class _Place(NamedTuple):
    start: int
    end: int
    verdict: Verdict
    around: Target | None


Judged = Answer | Postponed | Unreadable


class Judge:
    def __init__(self, project: Project, targets: list[Target], workers: int) -> None:
        self.project = project
        self.targets = targets
        is_worker = project.finder is None
        self.workers = workers if is_worker else 1
        if is_worker:
            gc.collect()  # the trees of its last job lie in cycles, and look small to the collector

    def step(self, task: Task, context: TaskContext[Judged]) -> None:
        path, questions = task.work
        self.project.start_afresh(self.workers)
        data = self.project.read(path)
        if data is None:
            context.found.append(Unreadable(path))
            return
        context.effort += len(data) // BYTES_AN_EFFORT
        try:
            context.found += [self._answer(path, data, question, context) for question in _that_bear(questions, data)]
        except NeedsSearch as need:
            context.found.append(Postponed(task, need.word))

    def _answer(self, path: str, data: bytes, question: Question, context: TaskContext[Judged]) -> Answer:
        answer, target = Answer(question.target, path), self.targets[question.target]
        resolver, file = self.project.resolver(path), self.project.file(path)
        if resolver and file:
            try:
                found = list(self._resolved(resolver, file, question.lead, answer, context))
            except RecursionError:  # code that nests deeper than Python's stack
                self.project.start_afresh()
                found = list(self._unresolved(path, data, target, context))
        else:
            found = list(self._unresolved(path, data, target, context)) if question.lead.word == target.word else []
        owner = target.name.rpartition(".")[0].rpartition(".")[2]
        is_near = path == target.path or not owner or next(places_of(data, owner), None) is not None
        line, counted = 1, 0
        for start, end, verdict, around in sorted(found, key=lambda each: each.start):
            line, counted = line + data.count(b"\n", counted, start), start
            if verdict.in_string and _leads_past_a_method(target, data, end):
                verdict = STRING
            if verdict.is_use:
                answer.uses.append(Use(path, line, start, end, verdict, around, is_near))
            elif verdict.standing != "definition":
                answer.left_out[verdict.standing] += 1
        return answer

    def _resolved(
        self, resolver: Resolver, file: File, lead: Lead, answer: Answer, context: TaskContext[Judged]
    ) -> Iterator[_Place]:
        target = self.targets[answer.target]
        definition = definition_of(self.project, target) if self.project.resolver(target.path) is resolver else None
        for word in _words(resolver, file, lead, definition):
            for start, end in places_of(file.data, word):
                context.check()
                if not target.kind and (file.path, start) == (target.path, target.start):
                    continue  # the title of a test, say
                node = resolver.node_at(file, start)
                verdict = resolver.judge(node, start, end, definition)
                if target.is_third_party and verdict.standing == "other" and _is_a_librarys(resolver, node):
                    verdict = Verdict("possible", resolver.role(node))
                if verdict.standing in ("certain", "definition") and node.kind in resolver.name_kinds:
                    answer.leads += resolver.aliases(node)
                # An alias is looked for only where it surely is one.
                if word == target.word or verdict.standing == "certain" or verdict.via:
                    around = resolver.enclosing(node) if verdict.is_use else None
                    if verdict.role == "override":
                        around = resolver.definition_at(node) or around
                    yield _Place(start, end, verdict, target_of(around) if around else None)

    def _unresolved(self, path: str, data: bytes, target: Target, context: TaskContext[Judged]) -> Iterator[_Place]:
        language = language_of(path)
        code = Code(data, language) if language else None
        own = code.definitions(target.name) if code and path == target.path else []
        file = Unresolved(path, data, code, next((each for each in own if each.name_line == target.line), None))
        for start, end in places_of(data, target.word):
            context.check()
            if path == target.path and start == target.start:
                continue
            verdict = file.judge(start, end)
            symbol = file.symbol_at(start, end) if verdict.is_use else None
            around = unresolved_target(path, symbol.name, symbol.name_line) if symbol else None
            yield _Place(start, end, verdict, around)


def _leads_past_a_method(target: Target, data: bytes, end: int) -> bool:
    """A path such as `event.push.ref` may go through a field or a type, but a method ends it."""
    return target.kind == "method" and not target.is_property and re.match(rb"\.\w", data[end : end + 2]) is not None


def _is_a_librarys(resolver: Resolver, name: Node) -> bool:
    """Resolvers don't follow imports into dependencies, so any of these may be the dependency's symbol."""
    if name.kind not in resolver.name_kinds or resolver.definition_at(name):
        return False
    return any(isinstance(each, Foreign) and each.name for each in options_of(resolver.meaning(name)))


def _words(resolver: Resolver, file: File, lead: Lead, definition: Definition | None) -> list[str]:
    if not lead.picks_files:
        return [lead.word]
    return [word for word in resolver.local_names(file, definition) if word != definition.word] if definition else []


def _that_bear(questions: list[Question], data: bytes) -> list[Question]:
    return [question for question in questions if next(places_of(data, question.lead.word), None)]
