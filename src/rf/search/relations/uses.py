"""Finds the uses of symbols: searches for their words, has each file judged, and follows the aliases that turn up."""

from collections import Counter
from dataclasses import dataclass, field

from rf.core.findings import Hit
from rf.core.progress import Progress
from rf.core.task import Task
from rf.search.relations import limits
from rf.search.relations.files import absolute
from rf.search.relations.finder import Finder
from rf.search.relations.judge import Answer, Judge, Judged, Postponed, Question, Unreadable, Use
from rf.search.relations.project import Project
from rf.search.relations.targets import Target, definition_of
from rf.search.workers.pool import Plan, WorkerPool
from rf.symbols.resolvers.verdict import Lead


@dataclass
class Uses:
    """Of one target."""

    target: Target
    uses: list[Use] = field(default_factory=list)  # by path and place
    left_out: Counter[str] = field(default_factory=Counter)  # "other", "comment" and "string"


class UseFinder:
    def __init__(self, project: Project, finder: Finder, pool: WorkerPool, progress: Progress) -> None:
        self.project = project
        self.finder = finder
        self.pool = pool
        self.progress = progress
        self.hits: dict[str, Hit] = {}  # by path, of the files in the caller's scope that were judged
        self.unreadable: set[str] = set()
        self.left_aliases = False  # whether a chain of aliases was too long to follow

    def find(self, targets: list[Target]) -> list[Uses]:
        """In the caller's scope. An alias counts wherever it is made."""
        found = [Uses(target) for target in targets]
        questions = [Question(index, lead) for index, target in enumerate(targets) for lead in self._leads(target)]
        if not questions:
            return found
        asked = set(questions)
        self._in_scope({question.lead.word for question in questions})
        for _ in range(limits.ALIAS_ROUNDS):
            further = set()
            for answer in self._answers(targets, questions):
                uses = found[answer.target]
                if answer.path in self.hits:
                    uses.uses += answer.uses
                    uses.left_out += answer.left_out
                further |= {Question(answer.target, lead) for lead in answer.leads}
            questions = sorted((each for each in further if not _is_covered(each, asked)), key=_order)
            asked.update(questions)
            if not questions or self.progress.timed_out:
                break
        else:
            self.left_aliases = True
        for uses in found:
            uses.uses = sorted({use[:3]: use for use in uses.uses}.values(), key=lambda use: use[:3])
        return found

    def _leads(self, target: Target) -> list[Lead]:
        resolver, definition = self.project.resolver(target.path), definition_of(self.project, target)
        return resolver.leads(definition) if resolver and definition else [Lead(target.word)]

    def _in_scope(self, words: set[str]) -> list[str]:
        hits = {absolute(self.project.environment, hit.name): hit for hit in self.finder.holding(words)}
        self.hits = hits | self.hits
        return list(hits)

    def _paths_for(self, leads: list[Lead]) -> list[str]:
        words = {lead.word for lead in leads}
        inside = self._in_scope(words)
        everywhere = [absolute(self.project.environment, hit.name) for hit in self.finder.holding(words, True)]
        return inside + [path for path in set(everywhere).difference(inside) if self._may_alias(path, leads)]

    def _may_alias(self, path: str, leads: list[Lead]) -> bool:
        resolver = self.project.resolver(path)
        data = (self.project.files.read(path) if resolver else None) or b""
        return resolver is not None and any(lead.picks_files or resolver.may_alias(data, lead.word) for lead in leads)

    def _answers(self, targets: list[Target], questions: list[Question]) -> list[Answer]:
        wide = [question for question in questions if question.lead.path is None]
        by_path = dict.fromkeys(self._paths_for([question.lead for question in wide]) if wide else (), wide)
        for question in questions:
            if path := question.lead.path:
                by_path[path] = [*by_path.get(path, ()), question]
        # The pool takes the last task first, and neighbours share their imports.
        tasks = [Task(each) for each in sorted(by_path.items(), reverse=True)]
        answers: list[Answer] = []
        plan: Plan[Judged] = Plan(Judge, (self.project, targets, self.pool.size), searches=True)
        while tasks:
            judged = self.pool.run(plan, tasks, self.progress)
            answers += [each for each in judged if isinstance(each, Answer)]
            self.unreadable |= {each.path for each in judged if isinstance(each, Unreadable)}
            tasks = self._searched_for([each for each in judged if isinstance(each, Postponed)])
        return answers

    def _searched_for(self, postponed: list[Postponed]) -> list[Task]:
        if self.progress.timed_out:
            return []
        words = {each.word for each in postponed}
        if None in words:
            self.project.all_paths()
        if wanted := sorted(filter(None, words)):
            self.project.search_for(wanted)
        return [each.task for each in postponed]


def _is_covered(question: Question, asked: set[Question]) -> bool:
    return question in asked or Question(question.target, Lead(question.lead.word)) in asked


def _order(question: Question) -> tuple[object, ...]:
    return question.target, question.lead.word, question.lead.path or "", question.lead.picks_files
