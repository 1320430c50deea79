"""Which files define a name: guessed from their lines during the scan, then confirmed by parsing."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol, TypeVar

from rf.core.findings import EXACT, Hit, Unread
from rf.core.limits import CONFIRMED_FILES, PARSE_BYTES, READ_BYTES, SYNTAX_BYTES
from rf.core.request import NO_LIMIT, Request
from rf.core.task import Task
from rf.files.formats.table import FIRST_TWO_BYTES
from rf.match.regex import Engine, Regex, engine_for
from rf.match.regex.tree import Text
from rf.search import ranking, texts
from rf.search.codebase import KEYS_A_FILE, Codebase, is_bulk_data, is_data
from rf.search.order import OPAQUE
from rf.search.workers.pool import Job, TaskContext
from rf.symbols import guesses, spelling
from rf.symbols.catalog import NOTEBOOK
from rf.symbols.language import LIKELY, MINOR
from rf.symbols.languages import language_of, may_have_symbols
from rf.symbols.symbol import Budget, Rank, Symbol
from rf.symbols.unknown import UNKNOWN

GUESS_EFFORT, SLICE_EFFORT = 4, 20
# Without --all, a name's fields and tests are looked for in this many files, and its keys in that many.
FIELD_FILES, KEY_FILES = 200, 10
NO_GUESS = (0, 0)

T = TypeVar("T")


class Runner(Protocol):
    """What is needed here of a search."""

    request: Request

    def run_job(self, job: Callable[..., Job[T]], request: Request, tasks: Iterable[Task]) -> list[T]: ...


class Confirmed(NamedTuple):
    """What parsing made of the files in which a name occurs."""

    hits: list[Hit]  # that define it
    mentions: list[Hit]  # that seem to, where there are no symbols to tell by
    unread: list[Unread]  # code that couldn't be parsed
    left_out: list[Hit]  # that may have further fields, keys or tests of the name

    def joined(self, other: "Confirmed") -> "Confirmed":
        return Confirmed(
            self.hits + other.hits,
            self.mentions + other.mentions,
            self.unread + other.unread,
            self.left_out + other.left_out,
        )


def with_late_guesses(search: Runner, hits: list[Hit]) -> list[Hit]:
    """The scan makes none in third-party folders, since most answers need none there."""
    tasks = [Task(hit) for hit in hits if hit.hidden_by.third_party and not hit.guess and may_have_symbols(hit.name)]
    if not tasks:
        return hits
    guessed = {hit.name: hit for hit in search.run_job(Guesser, search.request, tasks)}
    return [guessed.get(hit.name, hit) for hit in hits]


class Guesser:
    """Tells how much a file looks as if it defines the request's name."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.is_lookup = request.rows.shape == "definitions"
        self.word = spelling.word_of(request.query.defined_name)
        # The engine finds a word ten times as fast as bytes.find does.
        self.finder = _finder(self.word, engine_for(request.environment))

    def step(self, task: Task, context: TaskContext[Hit]) -> None:
        context.effort += GUESS_EFFORT
        context.found.append(self.with_guess(task.work))

    def with_guess(self, hit: Hit, head: bytes | None = None) -> Hit:
        """`head` is the file's first READ_BYTES, or all of it."""
        guess = self._guess(hit, head)
        return hit._replace(guess=guess) if guess else hit

    def _guess(self, hit: Hit, head: bytes | None) -> int:
        name = hit.name
        language = language_of(name, head or b"")
        if hit.read_as.variant.case or not (self.is_lookup or (language and not language.is_data)):
            return 0  # a search puts only code first
        if name.lower().endswith(NOTEBOOK):
            return LIKELY  # its cells are read only once, to be parsed
        if language is None and not OPAQUE.isdisjoint(hit.read_as.filters):
            return 0
        data = self._text(hit, head)
        language = language or language_of(name, data) or UNKNOWN
        places = (each.span()[0] for each in self.finder.finditer(data, 0, len(data)))
        found = guesses.guess_all(data, language, self.word, places)
        strength, _ = next(found, NO_GUESS) if language.is_data else max(found, default=NO_GUESS)
        return strength

    def _text(self, hit: Hit, head: bytes | None) -> bytes:
        most = SYNTAX_BYTES if self.is_lookup else texts.LABELLED_BYTES
        if head is None or hit.read_as.encoding or head[:2] in FIRST_TWO_BYTES:
            return texts.whole(self.request, hit, most=most) or b""
        if len(head) != READ_BYTES:
            return head
        with hit.source.open(self.request.environment) as file:
            return file.read(min(most, os.fstat(file.fileno()).st_size))


@lru_cache(maxsize=16)
def _finder(name: str, engine: Engine) -> Regex:
    return engine.compile_tree(Text(name))


def with_best_confirmed(search: Runner, hits: list[Hit]) -> list[Hit]:
    """Enough to put a defining file first. Dependencies are parsed only where the project has no match."""
    own = [hit for hit in hits if hit.owner == "project"]
    guessed = [hit for hit in with_late_guesses(search, own or hits) if hit.guess]
    # Each file has a budget of its own, so that any process can take it. The likelier it is, the more it may parse.
    likeliest = enumerate(by_promise(guessed, own)[:CONFIRMED_FILES], 1)
    tasks = [Task((hit, PARSE_BYTES // place), effort=SLICE_EFFORT) for place, hit in likeliest]
    ranks = dict(search.run_job(DefinitionRanker, search.request, tasks[::-1])) if tasks else {}
    return [hit._replace(definition_rank=ranks[hit.name]) if hit.name in ranks else hit for hit in hits]


class DefinitionRanker:
    """Gives a file's name with the rank of its best definition, if that shows within the bytes that it may parse."""

    def __init__(self, request: Request) -> None:
        self.request = request

    def step(self, task: Task, context: TaskContext[tuple[str, int]]) -> None:
        hit, parse_bytes = task.work
        if found := Codebase(self.request, Budget(parse_bytes)).definitions(hit, self.request.query.defined_name):
            context.found.append((hit.name, int(found[0].rank)))


def by_promise(hits: list[Hit], occurrences: list[Hit]) -> list[Hit]:
    usage = ranking.usage_in(occurrences, among=hits)
    return sorted(hits, key=lambda hit: ranking.promise(hit, usage))


def in_caseless_languages(hits: list[Hit]) -> list[Hit]:
    """Of hits in another letter case, those for which that is the same name."""
    caseless = [hit for hit in hits if (language := language_of(hit.name)) and language.ignores_case]
    return [hit._replace(read_as=hit.read_as._replace(variant=EXACT, filters=()), guess=LIKELY) for hit in caseless]


def confirmed(search: Runner, hits: list[Hit], beside: Sequence[Hit] = ()) -> Confirmed:
    """Every definition in code. A common name's fields, keys and tests are looked for in the likeliest files only.

    `beside` are better definitions that were found elsewhere, beside which none of those kinds is wanted.
    """
    hits = with_late_guesses(search, hits)
    hits = by_promise(hits, hits)
    found = _parsed(search, [hit for hit in hits if hit.guess > MINOR and not is_data(hit)])
    if all(map(_is_minor_or_heading, found.hits)):  # a definition in a form that no guess knows
        unguessed = [hit for hit in hits if not hit.guess and language_of(hit.name) and not is_data(hit)]
        found = found.joined(_parsed(search, unguessed[:CONFIRMED_FILES]))
    if beside:
        return found._replace(hits=[hit for hit in found.hits if not ranking.is_minor(hit)])
    found = found.joined(_fields_and_tests(search, hits, found))
    return found.joined(_keys(search, hits, found))


def _is_minor_or_heading(hit: Hit) -> bool:
    return ranking.is_minor(hit) or hit.definition_rank == Rank.HEADING


def _fields_and_tests(search: Runner, hits: list[Hit], found: Confirmed) -> Confirmed:
    """Beside a better definition, fewer files are worth parsing."""
    if _is_narrow(search.request):
        most = NO_LIMIT
    else:
        most = FIELD_FILES if all(map(ranking.is_minor, found.hits)) else CONFIRMED_FILES
    return _parsed(search, [hit for hit in hits if hit.guess == MINOR and not is_data(hit)], most)


def _keys(search: Runner, hits: list[Hit], found: Confirmed) -> Confirmed:
    """A lock file or a dump is parsed only if nothing else defines the name."""
    data = [hit for hit in hits if hit.guess and is_data(hit)]
    bulk = [hit for hit in data if is_bulk_data(search.request, hit)]
    usual = [hit for hit in data if not is_bulk_data(search.request, hit)]
    keys = _parsed(search, usual, FIELD_FILES if _is_narrow(search.request) else KEY_FILES)
    return keys.joined(_parsed(search, bulk, 0 if found.hits or keys.hits else KEY_FILES))


def _is_narrow(request: Request) -> bool:
    """Whether the name has an owner, and so few definitions."""
    return bool(spelling.split(request.query.defined_name)[0])


def without_spare_keys(found: list[tuple[T, Symbol]], request: Request) -> list[tuple[T, Symbol]]:
    """Of a file's definitions, all but the keys past the first few."""
    if request.paging.everything:
        return found
    keys = [each for each in found if each[1].kind == "key"]
    return [each for each in found if each[1].kind != "key"] + keys[:KEYS_A_FILE]


def _parsed(search: Runner, hits: list[Hit], most: int = NO_LIMIT) -> Confirmed:
    most = NO_LIMIT if search.request.paging.everything else most
    tasks = [Task(hit, heavy=texts.is_larger(search.request, hit, texts.QUICK_PARSE_BYTES)) for hit in hits[:most]]
    verdicts = search.run_job(Confirmer, search.request, tasks) if tasks else []
    return Confirmed(
        hits=[each.hit for each in verdicts if each.hit.definition_rank is not None],
        mentions=[each.hit for each in verdicts if each.seems_to_define],
        unread=[each.unread for each in verdicts if each.unread],
        left_out=[each.hit for each in verdicts if each.has_more] + hits[most:],
    )


class _Verdict(NamedTuple):
    hit: Hit
    has_more: bool = False
    seems_to_define: bool = False
    unread: Unread | None = None


class Confirmer:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.name = request.query.defined_name

    def step(self, task: Task, context: TaskContext[_Verdict]) -> None:
        hit: Hit = task.work._replace(definition_rank=None)
        codebase = Codebase(self.request)
        if not self._may_have_owner(codebase, hit):
            context.effort += GUESS_EFFORT
            return
        context.effort += texts.PARSE_EFFORT
        if found := codebase.all_definitions(hit, self.name):
            rank = min(symbol.rank for _, symbol in found)
            has_more = len(without_spare_keys(found, self.request)) < len(found)
            context.found.append(_Verdict(hit._replace(definition_rank=int(rank)), has_more))
        elif not hit.is_third_party and codebase.members(hit) == [None]:
            context.found.append(self._without_definition(codebase, hit))

    def _may_have_owner(self, codebase: Codebase, hit: Hit) -> bool:
        """`Outer.name` can be defined only where the text or the path says `Outer`."""
        owner = spelling.split(spelling.split(self.name)[0])[1].strip('"`[]').lower()
        if not owner.isidentifier() or not owner.isascii() or owner in map(str.lower, codebase.modules_of(hit)):
            return True
        code = codebase.code(hit)
        data = code.data if code else texts.whole(self.request, hit)
        return data is None or owner.encode() in data.lower()

    def _without_definition(self, codebase: Codebase, hit: Hit) -> _Verdict:
        code, word = codebase.code(hit), spelling.word_of(self.name)
        seems_to_define = hit.guess > 0 and (code is None or bool(code.skipped) or code.may_hide(word))
        if not is_data(hit):
            seems_to_define = seems_to_define and hit.guess >= LIKELY
        why = codebase.why_unparsed(hit)
        unread = Unread("UNREADABLE", hit.name, f"{why}, so not parsed", hit.hidden_by) if why else None
        return _Verdict(hit, seems_to_define=seems_to_define, unread=unread)
