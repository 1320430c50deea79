"""`rf content` beside rg and git grep."""

import os
import shutil
import statistics
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.timing import RF, RG, agree, answer, medians, output, paths, peak_megabytes, row, table

QUERIES = {
    "rare literal": ["PM_RESUME"],
    "common literal": ["EXPORT_SYMBOL_GPL"],
    "leading class": [r"\w+_suspend\("],
    "four literals": ["ERR_SYS|PME_TURN_OFF|LINK_REQ_RST|CFG_BME_EVT"],
    "word": ["-w", "jiffies"],
    "non-ASCII word": ["Müller"],
    "absent name": ["frobnicate_widget_count"],
}
WEB_QUERIES = {"in the source": ["useState"], "non-ASCII word": ["Müller"], "absent name": ["frobnicateWidgetCount"]}
WIDEST = ["-uu", "-a", "-i"]
# Each pass lifts one more filter, which is how a caller of rg would learn what hid each file.
LADDER = [[], ["--no-ignore"], ["-uu"], ["-uu", "-a"], WIDEST, [*WIDEST, "-E", "utf-16le"]]


def check(query: list[str], tree: Path) -> int:
    """Fails unless rf and rg agree on the default rows, their counts, and all that the widest pass finds."""
    envelope = answer(["content", *query, "-c", "--all", "--max-filesize", "0"], tree)
    counts = {each["file"]: each["count"] for each in envelope["data"] if not each["hidden_by"]}
    agree(f"{query}: default rows", set(counts), paths([*RG, "-l", *query, "."], tree))
    theirs = dict(line.rsplit(":", 1) for line in paths([*RG, "-c", *query, "."], tree))
    agree(f"{query}: counts", {file: str(counts[file]) for file in theirs}, theirs)
    widest = paths([*RG, "-l", *WIDEST, "-g", "!.git/", *query, "."], tree)
    caseless = answer(["content", *query, "-i", "-l", "--all", "--max-filesize", "0"], tree)["data"]
    agree(f"{query}: lost files", widest - {each["file"] for each in caseless}, set())
    return len(envelope["data"])


def compare(title: str, queries: dict[str, list[str]], tree: Path, rounds: int) -> None:
    table(
        title, "Query", "Files", "rf, s", "rf / widest rg", "ladder / rf", "rf / plain rg", "rf / git grep", "Peak MB"
    )
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        # git grep needs an index. This one lies outside the tree, and holds no content.
        git = ["git", f"--git-dir={scratch}", "--work-tree=."]
        output([*git, "init", "-q"], tree)
        output([*git, "add", "--intent-to-add", "."], tree)
        for name, query in queries.items():
            files, ours = check(query, tree), [RF, "content", *query, "--json"]
            rivals = {
                "rf": [ours],
                "widest": [[*RG, "-l", *WIDEST, *query, "."]],
                "plain": [[*RG, "-l", *query, "."]],
                "git": [[*git, "grep", "-l", "-P", *query]],
                "ladder": [[*RG, "-l", *flags, *query, "."] for flags in LADDER],
            }
            took = medians(rivals, tree, rounds)
            rf = took["rf"]
            ratios.append((rf / took["widest"], took["ladder"] / rf, rf / took["plain"], rf / took["git"]))
            row(name, files, rf, *ratios[-1], round(peak_megabytes(ours, tree)))
    row("geometric mean", "", "", *map(statistics.geometric_mean, zip(*ratios, strict=True)), "")


def big(tree: Path, rounds: int) -> None:
    compare("A large tree", QUERIES, tree, rounds)


def web(tree: Path, rounds: int) -> None:
    compare("A web project", WEB_QUERIES, tree, rounds)


@contextmanager
def small_repository(tree: Path) -> Iterator[Path]:
    """Of 100 of the tree's small C files."""
    sources = (path for path in sorted(tree.rglob("*.c")) if path.is_file() and 2000 < path.stat().st_size < 30_000)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for number, source in zip(range(100), sources, strict=False):
            (folder / f"d{number % 10}").mkdir(exist_ok=True)
            shutil.copy(source, folder / f"d{number % 10}" / f"{number}.c")
        (folder / ".gitignore").write_text("*.o\nbuild/\n.env\n")
        output(["git", "init", "-q"], folder)
        yield folder


def small(tree: Path, rounds: int) -> None:
    with small_repository(tree) as folder:
        table("A repository of 100 files", "Query", "Files", "rf, s", "rf / Python doing nothing")
        for query in (["printk"], QUERIES["absent name"]):
            rivals = {"rf": [[RF, "content", *query, "--json"]], "python": [[sys.executable, "-c", "pass"]]}
            took = medians(rivals, folder, 6 * rounds)
            row(query[0], check(query, folder), took["rf"], took["rf"] / took["python"])


def scale(tree: Path, rounds: int) -> None:
    """Ten copies of the tree, as hard links, beside one."""
    query = ["content", *QUERIES["rare literal"]]
    with tempfile.TemporaryDirectory(dir=tree.parent) as scratch:
        for number in range(10):
            shutil.copytree(tree, f"{scratch}/{number}", symlinks=True, copy_function=os.link)
        one, ten = (answer([*query, path], Path(scratch))["meta"]["matched_files"] for path in ("0", "."))
        agree("matches in ten copies", ten, 10 * one)
        took = medians({path: [[RF, *query, path, "--json"]] for path in ("0", ".")}, Path(scratch), rounds)
        table("A tree ten times as large", "rf, s", "Times as long", "Peak MB")
        row(took["."], took["."] / took["0"], round(peak_megabytes([RF, *query, "--json"], Path(scratch))))
