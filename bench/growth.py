"""Inputs that could cost the square of their size, each at one size and at ten times that."""

import random
import statistics
import string
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench.timing import RF, RG, Command, agree, medians, peak_megabytes, row, table

MOST_ROUNDS = 3  # the larger inputs take many seconds
SECRET = "Zq7mK29xPv81"  # the last one in each file of passwords


def functions(count: int) -> dict[str, str]:
    return {"a.py": "".join(f"def step_{n}():\n    return needle\n\n" for n in range(count))}


def classes(count: int) -> dict[str, str]:
    return {"a.py": "".join(f"class Job{n}:\n    def run(self):\n        pass\n\n" for n in range(count))}


def numbered_words(count: int) -> dict[str, str]:
    return {"words": "".join(f"w{n}\n" for n in range(1, count + 1)), "a.txt": "a w77 b\n"}


def short_matches(count: int) -> dict[str, str]:
    return {"a.txt": "x\n" * count}


def passwords(count: int) -> list[str]:
    dice = random.Random(1)
    return [*("".join(dice.choices(string.ascii_letters + string.digits, k=12)) for _ in range(count - 1)), SECRET]


def long_line(size: int) -> dict[str, str]:
    count = size // len(f'password="{SECRET}"; ')
    return {".min": "".join(f'password="{each}"; ' for each in passwords(count)) + "\n"}


def log(lines: int) -> dict[str, str]:
    return {".log": "".join(f"user{n} password={each}\n" for n, each in enumerate(passwords(lines)))}


@dataclass(frozen=True)
class Case:
    name: str
    size: int
    files: Callable[[int], dict[str, str]]
    ours: str
    theirs: str  # the nearest that rg has
    shows: str  # what an answer must hold


CASES = (
    Case("`-W`, functions", 2_000, functions, "content -W needle a.py", "-C1 needle a.py", "def step_0"),
    Case("`def`, classes", 20_000, classes, "def run", r"-A1 def\srun a.py", "def run"),
    Case("`show`, classes", 20_000, classes, "show a.py:run", r"-A1 def\srun a.py", "Job0"),
    Case("`-f`, numbered words", 100_000, numbered_words, "content -f words a.txt", "-f words a.txt", "a w77 b"),
    Case("`--all`, matches", 1_000_000, short_matches, "content --all x a.txt", "-n x a.txt", "1:x"),
    Case("Masks, bytes of a line", 2_000_000, long_line, "content -I password .min", "password .min", "[masked]"),
    Case("Masks, lines", 100_000, log, "content -I password .log", "password .log", "[masked]"),
)


def run(rounds: int) -> None:
    table("Growth with the input", "Input", "Size", "Answer", "rf, s", "Growth", "rg, s", "rf / rg", "rf, MB")
    for case in CASES:
        seconds = measure(case, case.size, min(rounds, MOST_ROUNDS), None)
        measure(case, 10 * case.size, min(rounds, MOST_ROUNDS), seconds)


def measure(case: Case, size: int, rounds: int, at_a_tenth: float | None) -> float:
    ours = [RF, *case.ours.split()]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, text in case.files(size).items():
            (folder / name).write_text(text)
        runs = [timed(case, ours, folder) for _ in range(rounds)]
        seconds, outcome = statistics.median(each for each, _ in runs), runs[-1][1]
        growth = seconds / at_a_tenth if at_a_tenth else ""
        theirs = medians({"rg": [[*RG, *case.theirs.split()]]}, folder, rounds)["rg"]
        row(case.name, f"{size:,}", outcome, seconds, growth, theirs, seconds / theirs, peak_megabytes(ours, folder))
    return seconds


def timed(case: Case, command: Command, folder: Path) -> tuple[float, str]:
    """The seconds, and what came of them, since past a limit it is right to refuse."""
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    seconds, said = time.perf_counter() - start, done.stdout + done.stderr
    agree(f"{case.name}: a crash or a secret", [each for each in ("INTERNAL", SECRET) if each in said], [])
    if "TIMEOUT" in said:
        return seconds, "timed out"
    if done.returncode:
        return seconds, "refused"
    agree(f"{case.name}: has {case.shows!r}", case.shows in done.stdout, True)
    return seconds, "given"
