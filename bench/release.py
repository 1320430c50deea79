"""This checkout beside the first release, which read less and parsed nothing."""

import statistics
import subprocess
import sys
from pathlib import Path

from oracle import TOOLS

from bench.content import QUERIES, small_repository
from bench.timing import RF, agree, medians, output, row, table

COMMIT = "96d290a"


def released_rf() -> str:
    folder = TOOLS / f"rf-{COMMIT}"
    if not (folder / "bin/rf").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "-q", f"git+{TOOLS.parent.as_uri()}@{COMMIT}"], check=True)
    return str(folder / "bin/rf")


def compare(name: str, query: list[str], tree: Path, rounds: int) -> list[float]:
    old = released_rf()
    listings = [sorted(output([rf, "content", *query, "-l"], tree).splitlines()) for rf in (RF, old)]
    agree(f"{query}: the files of -l", *listings)
    ratios = []
    for view in (["--json"], []):
        took = medians({rf: [[rf, "content", *query, *view]] for rf in (RF, old)}, tree, rounds)
        ratios.append(took[RF] / took[old])
    row(name, *ratios)
    return ratios


def run(tree: Path, rounds: int) -> None:
    table(f"Time over commit {COMMIT}", "Query", "--json", "Plain view")
    ratios = [compare(name, query, tree, rounds) for name, query in QUERIES.items()]
    row("geometric mean", *map(statistics.geometric_mean, zip(*ratios, strict=True)))
    with small_repository(tree) as folder:
        compare("100 files, absent name", QUERIES["absent name"], folder, 6 * rounds)
        compare("100 files, `printk -l`", ["printk", "-l"], folder, 6 * rounds)
        compare("100 files, `printk`", ["printk"], folder, 6 * rounds)
