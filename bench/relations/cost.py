"""What `rf refs` costs: its bytes over those of `rg -nw`, and its time over that of `rf content -w`."""

import resource
import statistics
import time
from pathlib import Path
from typing import NamedTuple

from bench.relations.oracles import Truth
from bench.relations.quality import sample
from bench.timing import RF, RG, Command, output, peak_megabytes, row

COLUMNS = ("Project", "Definitions", "Bytes / `rg -nw`", "The same, in total", "Time / `rf content -w`", "CPU time too")
NAME_COLUMNS = ("Project", "Name", "CPU s", "CPU time / `rf content -w`", "Bytes / `rg -nw`", "Peak MB")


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


def runs_for(subject: str, name: str, project: Path) -> tuple[Run, Run, Run]:
    """A cut page would look small, so refs is charged for all its pages."""
    return (
        timed([RF, "refs", subject, "--max-bytes", "100M"], project),
        timed([RF, "content", "-wF", "-e", name], project),
        timed([*RG, "-nwF", "-e", name], project),
    )


def run(project: Path, truth: Truth, size: int, seed: int) -> None:
    definitions = [each for kind in ("function", "method") for each in sample(truth, kind, size // 2, seed)]
    runs = [runs_for(f"{each['file']}:{each['line']}", each["name"], project) for each in definitions]
    row(
        project.name,
        len(runs),
        statistics.median(refs.size / rg.size for refs, _, rg in runs),
        sum(refs.size for refs, _, _ in runs) / sum(rg.size for _, _, rg in runs),
        statistics.median(refs.seconds / content.seconds for refs, content, _ in runs),
        statistics.median(refs.cpu_seconds / content.cpu_seconds for refs, content, _ in runs),
    )


def run_names(project: Path, names: list[str]) -> None:
    """For a tree that is too large for a compiler."""
    for name in names:
        refs, content, rg = runs_for(name, name.rpartition(".")[2], project)
        memory = round(peak_megabytes([RF, "refs", name], project))
        row(project.name, name, refs.cpu_seconds, refs.cpu_seconds / content.cpu_seconds, refs.size / rg.size, memory)
