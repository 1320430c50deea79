"""Times commands in turns, so that whatever else the machine does falls on all of them alike."""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

RF = str(Path(sys.executable).parent / "rf")
RG = ["rg", "--no-config"]
Command = list[str]


class Disagreement(Exception):
    """rf and a peer gave different answers, so their times mean nothing."""


def agree(what: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise Disagreement(f"{what}: rf has {str(ours)[:300]}, and the peer {str(theirs)[:300]}")


def output(command: Command, cwd: Path) -> bytes:
    done = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode not in (0, 1):
        raise Disagreement(f"{command[:4]} failed: {(done.stderr + done.stdout)[:300]!r}")
    return done.stdout


def answer(args: list[str], cwd: Path, complete: bool | None = True) -> Any:
    envelope = json.loads(output([RF, *args, "--json"], cwd))
    agree(f"{args}: errors", envelope["errors"], [])
    agree(f"{args}: complete", envelope["meta"].get("complete"), complete)
    return envelope


def paths(command: Command, cwd: Path) -> set[str]:
    return {line.removeprefix("./") for line in output(command, cwd).decode(errors="replace").splitlines()}


def medians(rivals: dict[str, list[Command]], cwd: Path, rounds: int) -> dict[str, float]:
    """Seconds for each rival's commands together, start-up included, after one round that warms the cache."""
    times: dict[str, list[float]] = {name: [] for name in rivals}
    for _ in range(rounds + 1):
        for name, commands in rivals.items():
            start = time.perf_counter()
            for command in commands:
                output(command, cwd)
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(each[1:]) for name, each in times.items()}


def peak_megabytes(command: Command, cwd: Path) -> float:
    """Of the largest process that the command has. It is started from a small one, whose size it would inherit."""
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    unit = 1 if sys.platform == "darwin" else 1024
    return int(output([sys.executable, "-S", "-c", measure, *command], cwd)) * unit / 1e6


def row(*cells: object) -> None:
    print(
        "| " + " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )


def table(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")
