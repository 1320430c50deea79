"""What `rf refs` costs: its bytes over those of `rg -nw`, and its time over that of `rf content -w`."""

import resource
import statistics
import time
from pathlib import Path
from typing import NamedTuple

from bench.relations.oracles import Definition, Truth
from bench.relations.quality import sample
from bench.timing import RF, RG, Command, output, row

COLUMNS = ("Project", "Definitions", "Bytes / `rg -nw`", "The same, in total", "Time / `rf content -w`", "CPU time too")


class Run(NamedTuple):
    size: int
    seconds: float
    cpu_seconds: float


def timed(command: Command, folder: Path) -> Run:
    """CPU time counts workers too."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    size = len(output(command, folder))
    seconds, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return Run(size, seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def runs_for(definition: Definition, project: Path) -> tuple[Run, Run, Run]:
    """A cut page would look small, so refs is charged for all its pages."""
    name, place = definition["name"], f"{definition['file']}:{definition['line']}"
    return (
        timed([RF, "refs", place, "--max-bytes", "100M"], project),
        timed([RF, "content", "-wF", "-e", name], project),
        timed([*RG, "-nwF", "-e", name], project),
    )


def run(project: Path, truth: Truth, size: int, seed: int) -> None:
    definitions = [each for kind in ("function", "method") for each in sample(truth, kind, size // 2, seed)]
    runs = [runs_for(definition, project) for definition in definitions]
    row(
        project.name,
        len(runs),
        statistics.median(refs.size / rg.size for refs, _, rg in runs),
        sum(refs.size for refs, _, _ in runs) / sum(rg.size for _, _, rg in runs),
        statistics.median(refs.seconds / content.seconds for refs, content, _ in runs),
        statistics.median(refs.cpu_seconds / content.cpu_seconds for refs, content, _ in runs),
    )
