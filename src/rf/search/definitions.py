"""Which files define a name: guessed from their lines during the scan, then confirmed by parsing."""

import os
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Protocol, TypeVar

from rf.core.findings import Hit, Unread
from rf.core.limits import CONFIRMED_FILES, PARSE_BYTES, READ_BYTES, SYNTAX_BYTES
from rf.core.request import Request
from rf.core.task import Task
from rf.files.formats.table import FIRST_BYTES
from rf.match.regex import Engine, Regex, engine_for
from rf.match.regex.tree import Text
from rf.search import texts
from rf.search.codebase import Codebase
from rf.search.ranking import promise as promise
from rf.search.workers.pool import Job, TaskContext
from rf.symbols import guesses
from rf.symbols.languages import language_of
from rf.symbols.symbol import Budget

GUESS_EFFORT = 4

T = TypeVar("T")


class Runner(Protocol):
    """What is needed here of a search."""

    request: Request

    def run_job(self, job: Callable[..., Job[T]], request: Request, tasks: Iterable[Task]) -> list[T]: ...


def bare(name: str) -> str:
    """`name` of `Outer.name` or `Outer::name`."""
    return name.replace("::", ".").rpartition(".")[2]


def with_guess(request: Request, hit: Hit, head: bytes | None = None) -> Hit:
    """`head` is the file's first READ_BYTES, or all of it."""
    language = language_of(hit.name)
    if not language or hit.read_as.variant.case:
        return hit
    name, data = bare(request.query.defined_name), _text(request, hit, head)
    # The engine finds a word ten times as fast as bytes.find does.
    finder = _finder(name, engine_for(request.environment))
    places = [each.span()[0] for each in finder.finditer(data, 0, len(data))]
    found = guesses.candidates(data, language, name, places)
    return hit._replace(guess=found[0][0]) if found else hit


def with_late_guesses(search: Runner, hits: list[Hit]) -> list[Hit]:
    """The scan makes none in third-party folders, since most answers need none there."""
    tasks = [Task(hit) for hit in hits if hit.hidden_by.third_party and language_of(hit.name)]
    guessed = {hit.name: hit for hit in search.run_job(Guesser, search.request, tasks)} if tasks else {}
    return [guessed.get(hit.name, hit) for hit in hits]


class Guesser:
    def __init__(self, request: Request) -> None:
        self.request = request

    def step(self, task: Task, context: TaskContext[Hit]) -> None:
        context.effort += GUESS_EFFORT
        context.found.append(with_guess(self.request, task.work))


def _text(request: Request, hit: Hit, head: bytes | None) -> bytes:
    if head is None or hit.read_as.encoding or head.startswith(FIRST_BYTES):
        return texts.whole(request, hit) or b""
    if len(head) != READ_BYTES:
        return head
    with hit.source.open(request.environment) as file:
        return file.read(min(SYNTAX_BYTES, os.fstat(file.fileno()).st_size))


@lru_cache(maxsize=16)
def _finder(name: str, engine: Engine) -> Regex:
    return engine.compile_tree(Text(name))


def with_best_confirmed(search: Runner, hits: list[Hit]) -> list[Hit]:
    """Enough to put a defining file first. Dependencies are parsed only where the project has no match."""
    request, own = search.request, [hit for hit in hits if hit.owner == "project"]
    guessed = [hit for hit in with_late_guesses(search, own or hits) if hit.guess]
    codebase, ranks = Codebase(request, Budget(PARSE_BYTES)), {}
    for hit in sorted(guessed, key=promise)[:CONFIRMED_FILES]:
        if found := codebase.definitions(hit, request.query.defined_name):
            ranks[hit.name] = int(found[0].rank)
    return [hit._replace(definition_rank=ranks[hit.name]) if hit.name in ranks else hit for hit in hits]


def confirmed(search: Runner, hits: list[Hit]) -> list[Hit | Unread]:
    """Those of the hits that define the name, and those of the project's that can't be parsed."""
    tasks = [Task(hit, heavy=texts.is_larger(search.request, hit, texts.QUICK_PARSE_BYTES)) for hit in hits]
    return search.run_job(Confirmer, search.request, tasks)


class Confirmer:
    def __init__(self, request: Request) -> None:
        self.request = request

    def step(self, task: Task, context: TaskContext[Hit | Unread]) -> None:
        hit: Hit = task.work
        context.effort += texts.PARSE_EFFORT
        codebase = Codebase(self.request)
        if found := codebase.definitions(hit, self.request.query.defined_name):
            context.found.append(hit._replace(definition_rank=int(found[0].rank)))
        elif not hit.is_third_party and (why := codebase.why_unparsed(hit)):
            context.found.append(Unread("UNREADABLE", hit.name, f"{why}, so not parsed", hit.hidden_by))
