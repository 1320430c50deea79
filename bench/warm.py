"""Warm searches beside plain rg and two indexed tools, through an MCP client and from a shell."""

import contextlib
import os
import random
import re
import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import anyio
from mcp import Client, StdioServerParameters

from bench.content import QUERIES
from bench.timing import RF, RG, Command, agree, answer, output, paths, row, table

NAMES, CHECKED, CHANGED = 40, 5, 100
DEFINITIONS = {
    ".c": rb"(?m)^(?:static )?(?:int|void|bool) (\w{6,})\(",
    ".ts": rb"\bfunction (\w{6,})[(<]",
    ".js": rb"\bfunction (\w{6,})\(",
}
COMMON_NAMES = {name: [name] for name in ("MODULE_DEVICE_TABLE", "spin_lock_irqsave")}
Times = dict[str, list[float]]  # for each rival, a time a query


def function_names(tree: Path, seed: int = 1) -> list[list[str]]:
    """A seeded sample of those that the project itself defines."""
    dice, names = random.Random(seed), set()
    files = [file for file in sorted(paths([*RG, "--files"], tree)) if Path(file).suffix in DEFINITIONS]
    for file in dice.sample(files, min(len(files), 1000)):
        names.update(re.findall(DEFINITIONS[Path(file).suffix], (tree / file).read_bytes()))
    return [[name.decode()] for name in dice.sample(sorted(names), min(len(names), NAMES))]


@contextlib.contextmanager
def watching(tree: Path) -> Iterator[dict[str, Any]]:
    start = time.perf_counter()
    (watcher,) = answer(["watch"], tree, complete=None)["data"]
    try:
        yield watcher | {"seconds": time.perf_counter() - start}
    finally:
        output([RF, "watch", "--stop"], tree)


def megabytes(pid: int) -> int:
    """Resident in a process and all below it, with shared pages counted once."""
    own = int(re.findall(r"Pss:\s+(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[0]) * 1024 / 1e6
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return round(own + sum(megabytes(int(child)) for child in children))


@contextlib.contextmanager
def copies(tree: Path, count: int, part: str = ".") -> Iterator[Path]:
    """A folder beside the tree, with copies named 0, 1 and so on, made of hard links."""
    with tempfile.TemporaryDirectory(dir=tree.parent) as scratch:
        for number in range(count):
            shutil.copytree(tree / part, f"{scratch}/{number}", symlinks=True, copy_function=os.link)
        yield Path(scratch)


@contextlib.contextmanager
def indexed_peers(tree: Path) -> Iterator[dict[str, Command]]:
    """Those that are installed. ugrep writes its index into the tree, so it gets a copy."""
    peers = {}
    with tempfile.TemporaryDirectory() as scratch, contextlib.ExitStack() as stack:
        if shutil.which("cindex"):
            os.environ["CSEARCHINDEX"] = f"{scratch}/index"
            output(["cindex", "."], tree)
            peers["csearch"] = ["csearch", "-l"]
        if shutil.which("ugrep-indexer"):
            copy = stack.enter_context(copies(tree, 1)) / "0"
            output(["ugrep-indexer", "-q", "-I"], copy)
            peers["ugrep --index"] = ["env", "-C", str(copy), "ugrep", "--index", "-r", "-I", "-l"]
        yield peers


def _for_peer(name: str, query: list[str]) -> list[str]:
    return [rf"\b{query[1]}\b"] if name == "csearch" and query[0] == "-w" else query


async def _through(client: Client, tree: Path, query: list[str], **more: object) -> tuple[float, str]:
    arguments = {"cwd": str(tree), "pattern": query[-1]} | ({"word_regexp": True} if "-w" in query else {})
    start = time.perf_counter()
    result = await client.call_tool("content", arguments | more)
    seconds = time.perf_counter() - start
    agree(f"{query}: an error", result.is_error, False)
    return seconds, result.content[0].text


def _timed(command: Command, tree: Path) -> float:
    start = time.perf_counter()
    output(command, tree)
    return time.perf_counter() - start


def _server(**variables: str) -> Client:
    return Client(StdioServerParameters(command=RF, args=["mcp", "--text"], env=os.environ | variables))


def _median_time(command: Command, tree: Path, rounds: int) -> float:
    return statistics.median(_timed(command, tree) for _ in range(rounds))


async def _measure(tree: Path, queries: list[list[str]], peers: dict[str, Command], rounds: int) -> Times:
    """rf gets each query once, so that nothing which it remembers of an answer counts."""
    times: Times = defaultdict(list)
    async with _server() as client:
        await _through(client, tree, ["startsTheWorkers"])
        for query in queries:
            times["rg"].append(_median_time([*RG, "-l", *query, "."], tree, rounds))
            times["MCP"].append((await _through(client, tree, query))[0])
            for name, command in peers.items():
                times[name].append(_median_time([*command, *_for_peer(name, query)], tree, rounds))
    return times


async def _check(tree: Path, queries: list[list[str]]) -> None:
    async with _server() as client, _server(RF_WARM="0") as cold:
        for query in queries:
            agree(f"{query}: warm", answer(["content", *query, "--stats"], tree)["meta"]["stats"]["warm"], True)
            agree(f"{query}: MCP", (await _through(client, tree, query))[1], (await _through(cold, tree, query))[1])
            command = [RF, "content", *query]
            agree(f"{query}: shell", output(command, tree), output(["env", "RF_WARM=0", *command], tree))


async def _lookups(tree: Path) -> dict[str, float]:
    """Median seconds, on other names than `content` had through MCP."""
    times = defaultdict(list)
    async with _server() as client:
        for (name,) in function_names(tree, seed=2):
            times["rg"].append(_timed([*RG, "-l", name, "."], tree))
            for tool in ("def", "refs"):
                start = time.perf_counter()
                result = await client.call_tool(tool, {"cwd": str(tree), "name": name})
                times[f"{tool}, MCP"].append(time.perf_counter() - start)
                agree(f"{tool} {name}: an error", result.is_error, False)
    for query in function_names(tree, seed=3):
        times["content, shell"].append(_timed([RF, "content", *query], tree))
    return {name: statistics.median(each) for name, each in times.items()}


def _compare(title: str, tree: Path, named: dict[str, list[str]], rounds: int) -> None:
    names = function_names(tree)
    with indexed_peers(tree) as peers, watching(tree) as watcher:
        times = anyio.run(_measure, tree, [*names, *named.values()], peers, rounds)
        lookups = anyio.run(_lookups, tree)
        resident = megabytes(watcher["pid"])
        anyio.run(_check, tree, [*names[:CHECKED], *named.values()])
    rivals = [name for name in times if name != "rg"]
    table(f"{title}: times faster than rg -l", "Query", "rg, ms", "MCP, ms", *rivals)

    def summary(label: str, part: slice, mean: Any) -> None:
        took = {name: mean(each[part]) for name, each in times.items()}
        row(label, round(1000 * took["rg"]), round(1000 * took["MCP"]), *(took["rg"] / took[name] for name in rivals))

    summary(f"median of {len(names)} function names", slice(len(names)), statistics.median)
    for at, label in enumerate(named, len(names)):
        summary(label, slice(at, at + 1), statistics.median)
    if named:
        seven = slice(len(names), len(names) + len(QUERIES))
        summary("geometric mean of the seven queries", seven, statistics.geometric_mean)
    rg = lookups.pop("rg")
    table("Other function names: times faster than rg -l, at the median", *lookups)
    row(*(rg / seconds for seconds in lookups.values()))
    table("Its index", "Files", "Indexed", "Built in, s", "Signatures, MB", "All its processes, MB")
    row(watcher["files"], watcher["indexed_files"], watcher["seconds"], watcher["index_bytes"] // 10**6, resident)


def big(tree: Path, rounds: int) -> None:
    _compare("A large tree, warm", tree, QUERIES | COMMON_NAMES, rounds)


async def _parts(tree: Path, rounds: int) -> None:
    """What a warm call costs before it has searched, and before it has labelled."""
    times = defaultdict(list)
    async with _server() as client:
        for query in function_names(tree) * rounds:
            times["rg"].append(_timed([*RG, "-l", *query, "."], tree))
            times["Python's start-up"].append(_timed([sys.executable, "-c", ""], tree))
            times["MCP, -m0"].append((await _through(client, tree, query, max_count=0))[0])
            times["shell, -m0"].append(_timed([RF, "content", *query, "-m0"], tree))
            times["MCP, --no-symbols"].append((await _through(client, tree, query, no_symbols=True))[0])
    rg, *others = map(statistics.median, times.values())
    table("Its parts, over the time of rg -l", *list(times)[1:])
    row(*(each / rg for each in others))


def web(tree: Path, rounds: int) -> None:
    _compare("A web project, warm", tree, {}, rounds)
    with watching(tree):
        anyio.run(_parts, tree, rounds)


async def _after_changes(tree: Path) -> None:
    dice, files = random.Random(1), sorted(tree.rglob("*.c"))
    quiet, busy = [], []
    async with _server() as client:
        names = function_names(tree)
        for query in names:
            quiet.append((await _through(client, tree, query))[0])
        for query in names:
            for file in dice.sample(files, min(len(files), CHANGED)):
                file.with_suffix(".new").write_bytes(file.read_bytes() + b"\n")  # the file itself is a hard link
                file.with_suffix(".new").replace(file)
            busy.append((await _through(client, tree, query))[0])
            await anyio.sleep(0.5)
    table(f"Right after {CHANGED} files changed, through MCP", "Quiet, ms", "After, ms", "Times as long")
    before, after = statistics.median(quiet), statistics.median(busy)
    row(1000 * before, 1000 * after, after / before)


def changes(tree: Path, rounds: int) -> None:
    with copies(tree, 1) as scratch, watching(scratch / "0"):
        anyio.run(_after_changes, scratch / "0")


def scale(tree: Path, rounds: int) -> None:
    """Ten copies beside one. Those of Linux's arch/ stay under the index's cap, and those of all Linux go past it."""
    table("Ten times the tree, warm", "Tree", "Files", "Indexed", "Built in, s", "Times as long", "MB", "Times as much")
    for part in ["arch", "."] if (tree / "arch").is_dir() else ["."]:
        with copies(tree, 10, part) as ten:
            figures = []
            for folder in (ten / "0", ten):
                with watching(folder) as watcher:
                    figures.append((watcher["seconds"], megabytes(watcher["pid"])))
            (seconds, size), (all_seconds, all_size) = figures
            counts = watcher["files"], watcher["indexed_files"]
            row(part, *counts, all_seconds, all_seconds / seconds, all_size, all_size / size)
