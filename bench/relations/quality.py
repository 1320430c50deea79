"""How near the uses that rf finds are to a compiler's."""

import os
import random
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from bench.relations.oracles import Definition, Place, Truth
from bench.timing import row
from rf.core.environment import Environment
from rf.core.limits import MIB
from rf.core.progress import Progress
from rf.core.request import NO_LIMIT, Request, RunOptions
from rf.search.pipeline import Search
from rf.search.relations import limits
from rf.search.relations.judge import Use
from rf.search.relations.session import Relations
from rf.search.relations.targets import target_at
from rf.search.workers import pool
from rf.search.workspace import Workspace

COLUMNS = ("Project", "Kind", "Definitions", "True uses", "`certain` is right", "True uses that are `certain`")
COLUMNS += ("True uses shown", "`certain` where the compiler can't tell", "Other `possible` lines")
KINDS = {"function": "Functions and classes", "method": "Methods", "field": "Fields"}
SHOWN_MISSES = 3  # of one definition and kind


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    misses: list[str] = field(default_factory=list)

    def percent(self, part: str, *whole: str) -> str:
        total = sum(self.counts[name] for name in whole)
        return f"{100 * self.counts[part] / total:.1f}" if total else "-"


def sample(truth: Truth, kind: str, size: int, seed: int) -> list[Definition]:
    """Of those that are used, half with a namesake, as far as there are so many."""
    names = Counter(each["name"] for each in truth["definitions"])
    used = [each for each in truth["definitions"] if each["kind"] == kind and each["uses"]]
    used.sort(key=lambda each: (each["file"], each["line"], each["name"]))
    random.Random(seed).shuffle(used)
    shared = [each for each in used if names[each["name"]] > 1]
    alone = [each for each in used if names[each["name"]] == 1]
    chosen = shared[: max(size // 2, size - len(alone))]
    return chosen + alone[: size - len(chosen)]


def uses_by_rf(project: Path, definitions: list[Definition]) -> list[list[Use]]:
    """One search serves them all, which gives the verdicts of `rf refs FILE:LINE` in a fraction of the time."""
    # One process then parses each file once. Verdicts depend on neither limit.
    limits.KEPT_PARSED_BYTES, pool.SMALL_WORK = 32 * MIB, NO_LIMIT
    environment = Environment(str(project), str(project), str(Path.home()), dict(os.environ))
    request = Request(environment, run=RunOptions(threads=1))
    with Workspace.for_one(request) as workspace:
        relations = Relations(Search(request, workspace, Progress(0)))
        targets = [
            target_at(relations.project, (project / each["file"]).as_posix(), each["line"], each["name"])
            for each in definitions
        ]
        return [found.uses for found in relations.uses.find(targets)]


def compare(project: Path, truth: Truth, definition: Definition, uses: list[Use], tally: Tally) -> None:
    """By lines."""
    files = set(truth["files"])
    shown: dict[Place, bool] = {}  # whether it is certain
    for use in uses:
        place = os.path.relpath(use.path, project), use.line
        if place[0] in files and use.verdict.role != "override":
            shown[place] = shown.get(place, False) or use.verdict.standing == "certain"
    true = {tuple(place) for place in definition["uses"]}
    unresolved = {tuple(place) for place in truth["unresolved"].get(definition["name"], ())}
    certain = {place for place, is_certain in shown.items() if is_certain}
    groups = {
        "right": certain & true,
        "wrong": certain - true - unresolved,
        "unjudged": certain & unresolved - true,
        "only possible": true & shown.keys() - certain,
        "lost": true - shown.keys(),
        "noise": shown.keys() - certain - true,
    }
    tally.counts.update({name: len(places) for name, places in groups.items()})
    tally.counts["shown"] += len(true & shown.keys())
    for name in ("wrong", "lost", "only possible"):
        for file, line in sorted(groups[name])[:SHOWN_MISSES]:
            text = (project / file).read_bytes().split(b"\n")[line - 1].decode(errors="replace").strip()[:110]
            of = f"{definition['file']}:{definition['line']} {definition['name']}"
            tally.misses.append(f"{name} ({len(groups[name])})\t{of}\t{file}:{line}\t{text}")


def run(project: Path, truth: Truth, kinds: list[str], size: int, seed: int) -> list[str]:
    """Prints a row for each kind, and gives the misses."""
    samples = {kind: chosen for kind in kinds if (chosen := sample(truth, kind, size, seed))}
    found = iter(uses_by_rf(project, [each for chosen in samples.values() for each in chosen]))
    misses = []
    for kind, definitions in samples.items():
        tally = Tally()
        for definition in definitions:
            compare(project, truth, definition, next(found), tally)
        counts = tally.counts
        row(
            project.name,
            KINDS[kind],
            len(definitions),
            counts["shown"] + counts["lost"],
            tally.percent("right", "right", "wrong"),
            tally.percent("right", "shown", "lost"),
            tally.percent("shown", "shown", "lost"),
            counts["unjudged"],
            counts["noise"],
        )
        misses += sorted(tally.misses)
    return misses
