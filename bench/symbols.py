"""Definitions and labels, beside Universal Ctags and Python's `ast`.

`python -m bench.symbols PROJECT...` measures on any projects how many of ctags' definitions `def` finds.
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path
from typing import Any

import rf
from bench.oracles import Definition, Oracle, listed_by_ctags, source_files
from bench.timing import RG, agree, paths, row, table
from rf.symbols.languages import language_of

NAMES, LINES, DEFINITIONS = 60, 400, 200
C_FILES = 3000  # the oracle reads this many of a large tree's files, and then those that rf puts first
FAMOUS = ("copy_from_user", "kmalloc")


def rows_of(args: list[str], folder: Path) -> Any:
    envelope = rf.call(args, cwd=folder)
    agree(f"{args}: errors", envelope["errors"], [])
    return envelope["data"]


def first_default(args: list[str], folder: Path) -> str | None:
    return next((each["file"] for each in rows_of(args, folder) if not each["hidden_by"]), None)


def defining_first(oracle: Oracle, language: str, verb: str, names: list[str]) -> str:
    firsts = {name: first_default([verb, name], oracle.folder) for name in names}
    if language == "c":
        oracle = Oracle(oracle.folder, language, sorted(set(filter(None, firsts.values()))))
    right = sum(file in oracle.defining_files(name) for name, file in firsts.items())
    return f"{right / len(names):.0%}"


def right_labels(oracle: Oracle) -> str:
    """A label may go deeper than the oracle, which knows few of the functions inside functions."""
    right = total = 0
    for file, number in oracle.draw_lines(LINES):
        text = (oracle.folder / file).read_bytes().split(b"\n")[number - 1].strip().decode(errors="replace")
        if len(text) > 3 and "\ufffd" not in text:
            (found,) = rows_of(
                ["content", "--limit", "1", "--max-bytes", "1M", "-F", "-e", text, "--", file], oracle.folder
            )
            label = next(each for each in found["matches"] if each["line"] == number).get("symbol", "")
            right += oracle.enclosing(file, number).name in label.split(".")
            total += 1
    return f"{right / total:.1%} of {total}"


def is_found(folder: Path, wanted: Definition) -> bool:
    """Whether `def`, asked for the bare name in the whole project, has a symbol on that line."""
    envelope = rf.call(["def", "--all", "--", wanted.name], cwd=folder)
    symbols = [symbol for each in envelope["data"] or [] if each["file"] == wanted.file for symbol in each["symbols"]]
    return any(symbol["line"] <= wanted.line <= symbol["end_line"] for symbol in symbols)


def recall(folders: list[Path], languages: list[str], count: int = DEFINITIONS, misses: bool = False) -> None:
    """For these of ctags' languages, or else for each in whose files rf has symbols."""
    listed: dict[str, list[tuple[Path, Definition]]] = defaultdict(list)
    for folder in folders:
        files = sorted(paths([*RG, "--files", "."], folder))
        files = random.Random(1).sample(files, min(len(files), C_FILES))
        for language, found in listed_by_ctags(folder, files).items():
            listed[language] += [(folder, each) for each in found]
    known = [name for name, found in listed.items() if any(language_of(each.file) for _, each in found)]
    table("Definitions that ctags lists", "Language", "Listed", "Tried", "Found by def")
    for language in languages or sorted(known):
        drawn = random.Random(1).sample(listed[language], min(count, len(listed[language])))
        missed = [(folder, each) for folder, each in drawn if not is_found(folder, each)]
        row(language, len(listed[language]), len(drawn), f"{1 - len(missed) / len(drawn):.1%}" if drawn else "")
        for folder, each in missed if misses else []:
            text = (folder / each.file).read_text(errors="replace").split("\n")[each.line - 1].strip()
            print(f"  {each.kind} {each.name}  {folder.name}/{each.file}:{each.line}: {text[:100]}")


def firsts(projects: list[tuple[str, Path]]) -> None:
    """For languages besides the benchmark's own, each with a project."""
    table("A defining file is first", "Language", "content", "def")
    for language, folder in projects:
        oracle = Oracle(folder, language.lower())
        names = oracle.draw_names(NAMES)
        row(language, *(defining_first(oracle, language, verb, names) for verb in ("content", "def")))


def run(projects: dict[str, Path]) -> None:
    """`projects` has a folder for each language."""
    table("Symbols", "Language", "Files", "Definition first: content", "def", "Right labels")
    for language, folder in projects.items():
        files = source_files(folder, language)
        oracle = Oracle(folder, language, random.Random(1).sample(files, C_FILES) if len(files) > C_FILES else None)
        names = oracle.draw_names(NAMES)
        firsts = [defining_first(oracle, language, verb, names) for verb in ("content", "def")]
        row(language, len(files), *firsts, right_labels(oracle))
    if tree := projects.get("c"):
        table("Well-known names", "Name", "First row of content", "of def")
        for name in FAMOUS:
            row(name, *(first_default([verb, name], tree) for verb in ("content", "def")))
    recall([folder / "kernel" if language == "c" else folder for language, folder in projects.items()], [])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="How many of the definitions that ctags lists does `def` find?")
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--language", action="append", default=[], help="as ctags names it; may be repeated")
    parser.add_argument("--count", type=int, default=DEFINITIONS, help="definitions drawn for each language")
    parser.add_argument("--misses", action="store_true", help="list those that weren't found")
    parser.add_argument("--first", action="store_true", help="instead, how often a defining file is the first row")
    options = parser.parse_args()
    folders = [each.resolve() for each in options.projects]
    if options.first:
        firsts(list(zip(options.language, folders, strict=True)))
    else:
        recall(folders, options.language, options.count, options.misses)
