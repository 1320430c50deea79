"""Runs rf beside its peers, checks that their answers agree, and prints the ratios as Markdown tables."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import oracle

from bench import content, sources, warm
from bench.timing import RF, Disagreement

ON_THE_TREE = {"content": content.big, "small": content.small, "scale": content.scale, "syntax": sources.syntax}
ON_THE_TREE |= {"warm": warm.big, "warm-changes": warm.changes, "warm-scale": warm.scale}
CASES = [*ON_THE_TREE, "history", "web", "warm-web"]


def main() -> str | None:
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    parser.add_argument("--tree", type=Path, help="TREE: a large tree of C, such as Linux 6.1")
    parser.add_argument("--repo", type=Path, help="REPO: a git repository, besides the histories made from TREE")
    parser.add_argument("--web", type=Path, help="WEB: a project with an ignored node_modules")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("cases", nargs="*", help=f"CASES: some of {', '.join(CASES)}")
    options = parser.parse_args()
    given = [folder for folder in (options.tree, options.repo, options.web) if folder]
    if not given or not all(map(Path.is_dir, given)) or set(options.cases) - set(CASES):
        return f"Give a folder and known cases, as in: make bench TREE=linux-6.1 CASES='{' '.join(CASES)}'"
    if (ripgrep := oracle.ripgrep()) is None:
        return oracle.HOW_TO_GET_IT
    os.environ["PATH"] = os.pathsep.join([str(Path(RF).parent), str(ripgrep.parent), os.environ["PATH"]])
    sockets = tempfile.TemporaryDirectory()  # so that no watcher of the user's answers a cold case
    os.environ["XDG_RUNTIME_DIR"] = sockets.name
    try:
        for case in options.cases or CASES:
            if case in ON_THE_TREE and options.tree:
                ON_THE_TREE[case](options.tree.resolve(), options.rounds)
            elif case == "history" and (options.tree or options.repo):
                sources.history(options.tree, options.repo, options.rounds)
            elif case == "web" and options.web:
                content.web(options.web, options.rounds)
            elif case == "warm-web" and options.web:
                warm.web(options.web.resolve(), options.rounds)
    except Disagreement as error:
        return str(error)
    return None


sys.exit(main())
