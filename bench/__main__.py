"""Runs rf beside its peers, checks that their answers agree, and prints the ratios as Markdown tables."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import oracle

from bench import answers, changes, content, discovery, growth, masks, sources, symbols, warm
from bench.timing import RF, Disagreement

LANGUAGES = ("python", "typescript", "go", "rust", "java")  # the folders of PROJECTS
ON_THE_TREE = {"content": content.big, "small": content.small, "scale": content.scale, "syntax": sources.syntax}
ON_THE_TREE |= {"warm": warm.big, "warm-changes": warm.changes, "warm-scale": warm.scale}
ON_THE_WEB_PROJECT = {"web": content.web, "warm-web": warm.web}
CASES = [*ON_THE_TREE, "history", *ON_THE_WEB_PROJECT, "symbols", "bytes", "masks", "growth", "discovery", "changes"]


def run(case: str, options: argparse.Namespace) -> None:
    """Nothing where the case lacks its folder."""
    tree = options.tree and options.tree.resolve()
    projects = {name: options.projects.resolve() / name for name in LANGUAGES} if options.projects else {}
    web = options.web.resolve() if options.web else projects.get("typescript")
    if case in ON_THE_TREE and tree:
        ON_THE_TREE[case](tree, options.rounds)
    elif case == "history" and (tree or options.repo):
        sources.history(tree, options.repo, options.rounds)
    elif case in ON_THE_WEB_PROJECT and web:
        ON_THE_WEB_PROJECT[case](web, options.rounds)
    elif case == "symbols" and (tree or projects):
        symbols.run(projects | {"c": tree} if tree else projects)
    elif case == "bytes" and projects:
        answers.run(projects)
    elif case == "growth":
        growth.run(options.rounds)
    elif case == "masks" and projects:
        masks.run([*projects.values(), *filter(None, [tree, options.repo])])
    elif case == "discovery" and options.clones:
        discovery.run(options.clones.resolve(), tree, options.rounds)
    elif case == "changes" and options.clones:
        changes.run(options.clones.resolve())


def main() -> str | None:
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    parser.add_argument("--tree", type=Path, help="TREE: a large tree of C, such as Linux 6.1")
    parser.add_argument("--projects", type=Path, help="PROJECTS: the folder that bench/fetch-projects.sh made")
    parser.add_argument("--repo", type=Path, help="REPO: a git repository, besides the histories made from TREE")
    parser.add_argument("--web", type=Path, help="WEB: a project with an ignored node_modules, if not that of PROJECTS")
    parser.add_argument(
        "--clones", type=Path, help="CLONES: a folder with the clones that discovery.py and changes.py name"
    )
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("cases", nargs="*", help=f"CASES: some of {', '.join(CASES)}")
    options = parser.parse_args()
    given = [folder for folder in (options.tree, options.projects, options.repo, options.web, options.clones) if folder]
    if not given or not all(map(Path.is_dir, given)) or set(options.cases) - set(CASES):
        return f"Give a folder and known cases, as in: make bench TREE=linux-6.1 CASES='{' '.join(CASES)}'"
    if (ripgrep := oracle.ripgrep()) is None:
        return oracle.HOW_TO_GET_IT
    os.environ["PATH"] = os.pathsep.join([str(Path(RF).parent), str(ripgrep.parent), os.environ["PATH"]])
    sockets = tempfile.TemporaryDirectory()  # so that no watcher of the user's answers a cold case
    os.environ["XDG_RUNTIME_DIR"] = sockets.name
    try:
        for case in options.cases or CASES:
            run(case, options)
    except Disagreement as error:
        return str(error)
    return None


sys.exit(main())
