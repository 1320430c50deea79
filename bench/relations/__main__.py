"""Compares the uses that rf finds with a compiler's: python -m bench.relations LANGUAGE PROJECT..."""

import argparse
import hashlib
import json
from importlib import import_module
from pathlib import Path

from bench.relations import cost, quality
from bench.relations.oracles import Truth
from bench.timing import table


def truth_of(language: str, project: Path, tools: Path, refresh: bool) -> Truth:
    """A compiler takes minutes, so its answer is kept."""
    digest = hashlib.sha256(bytes(project)).hexdigest()[:8]
    kept = tools / "truth" / f"{language}-{project.name}-{digest}.json"
    if refresh or not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(import_module(f"bench.relations.oracles.{language}").ask(project, tools)))
    return json.loads(kept.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.relations", description=__doc__)
    parser.add_argument("language", help="a module in bench/relations/oracles")
    parser.add_argument("projects", type=Path, nargs="+")
    parser.add_argument("--tools", type=Path, default=Path(".tools"), help="for compilers, and for what they said")
    parser.add_argument("--refresh", action="store_true", help="ask the compiler again")
    parser.add_argument("--sample", type=int, default=200, help="definitions of each kind")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--kind", choices=quality.KINDS, action="append")
    parser.add_argument("--misses", action="store_true", help="list where rf and the compiler disagree")
    parser.add_argument("--cost", type=int, default=0, help="definitions on which to compare bytes and time instead")
    parser.add_argument("--name", action="append", help="instead, measure the cost and memory of this name")
    options = parser.parse_args()
    projects = [project.resolve() for project in options.projects]
    if options.name:
        table("Cost of rf refs NAME", *cost.NAME_COLUMNS)
        for project in projects:
            cost.run_names(project, options.name)
        return
    truths = {each: truth_of(options.language, each, options.tools.resolve(), options.refresh) for each in projects}
    if options.cost:
        table("Cost of rf refs, at the median", *cost.COLUMNS)
        for project, truth in truths.items():
            cost.run(project, truth, options.cost, options.seed)
        return
    table(f"Uses in {options.language}, per cent", *quality.COLUMNS)
    kinds, misses = options.kind or ["function", "method"], []
    for project, truth in truths.items():
        misses += quality.run(project, truth, kinds, options.sample, options.seed)
    if options.misses:
        print("", *misses, sep="\n")


main()
