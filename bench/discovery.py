"""How often `rf about` names a file that a commit changed, given the commit's subject, beside BM25."""

import json
import math
import re
import resource
import statistics
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from bench.timing import RF, output, row, table
from rf.app.cli.process import environment
from rf.app.totality import respond
from rf.core.session import Host
from rf.search.discovery.question import WORD_OF_IDENTIFIER, stem_of
from rf.search.discovery.vocabulary import STOP_WORDS

# Clones with their history, by their folders' names. The ranking was fitted to the first three alone.
TUNED_ON = ("scrapy", "zod", "caddy")  # scrapy/scrapy, colinhacks/zod, caddyserver/caddy
HELD_OUT = ("flask", "ripgrep", "jsoup")  # pallets/flask, BurntSushi/ripgrep, jhy/jsoup
QUESTIONS = 50
K1, B = 1.2, 0.75  # BM25's usual ones
COMMON_WORD = "error"
TIMED_QUESTIONS = ("delay between retries of a failed request", "free the memory of a device when its probe fails")
CODE = (".py", ".js", ".mjs", ".ts", ".tsx", ".go", ".rs", ".java", ".kt", ".c", ".cc", ".h", ".rb", ".php", ".cs")
CODE += (".swift", ".hpp", ".lua")
# The benchmark's own idea of what isn't source, so that a change to rf's can't move the answers.
NOT_SOURCE = re.compile(
    r"(?i:(^|/)(_*tests?_*|\w*test|testdata|tests_\w+|spec|examples?|docs?|bench\w*|fixtures|vendor|website)/)"
    r"|(^|/)(test_|conftest)|[._-](test|spec)s?\.|Tests?\."
)


class Question(NamedTuple):
    subject: str
    parent: str  # the commit whose tree is asked
    changed: list[str]


def questions(repository: Path) -> Iterator[Question]:
    """Newest first. A file that the commit added can't be found before it, so it is no answer."""
    log = ["git", "log", "--no-merges", "--no-renames", "--name-status", "--format=%x00%P %s"]
    seen = set()
    for commit in output([*log, "-n", "4000"], repository).decode(errors="replace").split("\0")[1:]:
        header, *changes = filter(None, commit.split("\n"))
        parent, _, subject = header.partition(" ")
        files = [line.split("\t") for line in changes]
        source = [(status, path) for status, path in files if path.endswith(CODE) and not NOT_SOURCE.search(path)]
        changed = [path for status, path in source if status != "A"]
        if len(subject.split()) >= 5 and changed and len(source) <= 3 and subject not in seen:
            seen.add(subject)
            yield Question(subject, parent, changed)


class Outcome(NamedTuple):
    """For one question: where each ranker put the first changed file, counted from 0, and the bytes of rf's answer."""

    rf: float
    bm25: float
    bm25_of_source: float  # it is told which files are tests and examples, and leaves them out
    plain_bytes: int
    json_bytes: int


def stems(text: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for word, count in Counter(map(str.lower, WORD_OF_IDENTIFIER.findall(text))).items():
        if len(word) > 1 and word not in STOP_WORDS:
            counts[stem_of(word)] += count
    return counts


@lru_cache(maxsize=20_000)
def document(tree: Path, path: str, blob: str) -> Counter[str]:
    """The words of a file and of its path. `blob` keeps its versions apart in the cache."""
    return stems(f"{path} {(tree / path).read_text(errors='replace')}")


def documents(tree: Path) -> dict[str, Counter[str]]:
    entries = (line.split(maxsplit=3) for line in output(["git", "ls-files", "-sz"], tree).decode().split("\0")[:-1])
    files = [(path, blob) for mode, blob, _, path in entries if mode.startswith("100") and path.endswith(CODE)]
    return {path: document(tree, path, blob) for path, blob in files}


def bm25(subject: str, files: dict[str, Counter[str]]) -> list[str]:
    lengths = {path: words.total() for path, words in files.items()}
    mean = statistics.mean(lengths.values())
    scores: Counter[str] = Counter()
    for stem in stems(subject):
        holders = {path: words[stem] for path, words in files.items() if stem in words}
        idf = math.log(1 + (len(files) - len(holders) + 0.5) / (len(holders) + 0.5))
        for path, count in holders.items():
            scores[path] += idf * count * (K1 + 1) / (count + K1 * (1 - B + B * lengths[path] / mean))
    return [path for path, _ in scores.most_common()]


def about(subject: str, tree: Path, as_json: bool) -> bytes:
    """In this process, since starting rf would take as long as answering."""
    return respond(["about", "-j", "1", "--", subject], Host(environment(tree), json=as_json)).stdout


def ask(question: Question, tree: Path) -> Outcome:
    """Of the tree before the commit, which can't have the words that the commit brought."""
    output(["git", "checkout", "-qf", question.parent], tree)

    def place(ranked: list[str]) -> float:
        return next((at for at, path in enumerate(ranked) if path in question.changed), math.inf)

    plain, envelope = (about(question.subject, tree, as_json) for as_json in (False, True))
    files = documents(tree)
    source = {path: words for path, words in files.items() if not NOT_SOURCE.search(path)}
    return Outcome(
        rf=place([each["file"] for each in json.loads(envelope)["data"] or []]),
        bm25=place(bm25(question.subject, files)),
        bm25_of_source=place(bm25(question.subject, source)),
        plain_bytes=len(plain),
        json_bytes=len(envelope),
    )


def outcomes_of(repository: Path) -> list[Outcome]:
    with tempfile.TemporaryDirectory() as folder:
        output(["git", "clone", "-q", "--shared", str(repository), folder], repository)
        return [ask(question, Path(folder)) for question in islice(questions(repository), QUESTIONS)]


def report(name: str, outcomes: list[Outcome]) -> None:
    *places, plain_bytes, json_bytes = zip(*outcomes, strict=True)
    shares = [sum(place < within for place in each) / len(each) for within in (1, 5) for each in places]
    row(name, len(outcomes), *shares, statistics.median_low(plain_bytes), statistics.median_low(json_bytes))


def ranking(clones: Path, groups: dict[str, tuple[str, ...]] | None = None) -> None:
    columns = [f"{within}: {ranker}" for within in ("First", "In five") for ranker in ("rf", "BM25", "without tests")]
    table("A changed file, from the commit's subject", "Project", "Questions", *columns, "Bytes", "As JSON")
    for group, names in (groups or {"tuned on": TUNED_ON, "held out": HELD_OUT}).items():
        together = []
        for name in names:
            outcomes = outcomes_of(clones / name)
            report(name, outcomes)
            together += outcomes
        report(f"**{group}**", together)


def cpu_seconds(args: list[str], tree: Path, rounds: int) -> float:
    """Of rf and its workers together, start-up included."""

    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    times = []
    for _ in range(rounds):
        before = spent()
        output([RF, *args, "--timeout", "0"], tree)
        times.append(spent() - before)
    return statistics.median(times)


def cost(trees: list[Path], rounds: int) -> None:
    columns = [f"`content {COMMON_WORD}`, CPU s", *(f"`about '{each}'` / content" for each in TIMED_QUESTIONS)]
    table("The cost of about and map", "Tree", *columns, "`map` / content", "Bytes of the map", "As JSON")
    for tree in trees:
        calls = [["content", COMMON_WORD], *(["about", each] for each in TIMED_QUESTIONS), ["map"]]
        content, *others = (cpu_seconds(call, tree, rounds) for call in calls)
        sizes = [len(output([RF, "map", "--timeout", "0", *view], tree)) for view in ([], ["--json"])]
        row(tree.name, content, *(each / content for each in others), *sizes)


def run(clones: Path, tree: Path | None, rounds: int) -> None:
    ranking(clones)
    cost([*(clones / name for name in TUNED_ON + HELD_OUT), *filter(None, [tree])], rounds)
