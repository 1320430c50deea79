"""`def` beside Universal Ctags, in the kinds of file that aren't among the benchmark's projects.

`python -m bench.kinds PROJECT...` draws definitions from what ctags lists. Ctags tells no local variables from others
in these languages, so an indented variable counts as local.
"""

import argparse
import random
import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

import rf
from bench.oracles import Definition, listed_by_ctags
from bench.timing import RG, paths, row, table

# By ctags' name for a language, its kinds that define nothing there, or that are local.
LANGUAGES = {
    "Clojure": "",
    "CMake": "",
    "CSS": "",
    "Elixir": "",
    "Erlang": "",
    "Haskell": "module",  # it lists only the first word of the name
    "JSON": "",
    "Julia": "unknown",
    "Make": "makefile",
    "ObjectiveC": "category typedef",  # of a block's type, it lists a parameter
    "OCaml": "",
    "Perl": "label",
    "PowerShell": "",
    "Protobuf": "",
    "R": "functionVar nameattr library source",
    "ReStructuredText": "",
    "SCSS": "parameter",
    "SQL": "",
    "Yaml": "",
}
VARIABLES = ("variable", "var", "globalVar", "list", "vector", "dataframe")
# Keywords that ctags takes for names, and its numbers for the items of an array.
NO_NAME = r"\d+|\W+|KEY|pattern|open|end"


class Listed(NamedTuple):
    project: Path
    definition: Definition


@cache
def lines_of(path: Path) -> list[str]:
    return path.read_text(errors="replace").split("\n")


def line_of(each: Listed) -> str:
    return lines_of(each.project / each.definition.file)[each.definition.line - 1]


def counts(language: str, each: Listed) -> bool:
    found, is_minified = each.definition, len(line_of(each)) > 1000
    if found.kind in LANGUAGES[language].split() or re.fullmatch(NO_NAME, found.name) or is_minified:
        return False
    if language == "OCaml" and found.kind == "module" and found.name not in line_of(each):
        return False  # the file itself
    return not (found.kind in VARIABLES and line_of(each)[:1].isspace())


def as_typed(name: str) -> str:
    """Without the quotes of R and the type parameters of Julia."""
    return re.sub(r"(?<=\w)\{.*", "", name).strip('"`')


def measure(language: str, drawn: list[Listed], defining: dict[tuple[Path, str], set[str]]) -> list[Listed]:
    """Prints a row, and gives what wasn't found."""
    missed, firsts = [], 0
    for each in drawn:
        wanted = each.definition
        rows = rf.call(["def", "--all", "--", as_typed(wanted.name)], cwd=each.project)["data"] or []
        symbols = [symbol for found in rows if found["file"] == wanted.file for symbol in found["symbols"]]
        if not any(symbol["line"] <= wanted.line <= symbol["end_line"] for symbol in symbols):
            missed.append(each)
        firsts += bool(rows) and rows[0]["file"] in defining[each.project, as_typed(wanted.name).lstrip(".#")]
    row(language, len(drawn), f"{1 - len(missed) / len(drawn):.0%}", f"{firsts / len(drawn):.0%}")
    return missed


def run(projects: list[Path], languages: list[str], count: int, misses: bool) -> None:
    listed: dict[str, list[Listed]] = defaultdict(list)
    defining: dict[tuple[Path, str], set[str]] = defaultdict(set)
    for project in projects:
        for language, found in listed_by_ctags(project, sorted(paths([*RG, "--files", "."], project))).items():
            listed[language] += [Listed(project, each) for each in found]
            for each in found:
                defining[project, as_typed(each.name).lstrip(".#")].add(each.file)
    table("Definitions that ctags lists", "Language", "Tried", "Found by def", "A defining file first")
    for language in languages or LANGUAGES:
        candidates = [each for each in listed[language] if counts(language, each)]
        drawn = random.Random(1).sample(candidates, min(count, len(candidates)))
        for each in measure(language, drawn, defining) if drawn else []:
            if misses:
                name, kind, file, line, _ = each.definition
                print(f"  {kind} {name}  {each.project.name}/{file}:{line}: {line_of(each).strip()[:80]}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="How many of the definitions that ctags lists does `def` find?")
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--language", action="append", default=[], choices=LANGUAGES, help="may be repeated")
    parser.add_argument("--count", type=int, default=100, help="definitions drawn for each language")
    parser.add_argument("--misses", action="store_true", help="list those that weren't found")
    options = parser.parse_args()
    run([each.resolve() for each in options.projects], options.language, options.count, options.misses)
