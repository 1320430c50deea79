"""Definitions and labels, beside Universal Ctags and Python's `ast`.

`python -m bench.symbols PROJECT...` measures on any projects how many of ctags' definitions `def` finds.
"""

import argparse
import random
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

import rf
from bench.oracles import Oracle, kind_of, source_files
from bench.tags import Tag, tags_of
from bench.timing import RG, agree, paths, row, table
from rf.symbols.languages import language_of

NAMES, LINES, DEFINITIONS = 60, 400, 200
C_FILES = 3000  # the oracle reads this many of a large tree's files, and then those that rf puts first
SIGILS = ".#"  # a selector is found without its own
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


@cache
def names_in(project: Path, file: str) -> set[str]:
    """Those that ctags lists. The file may be one that rg skips, as a first row may."""
    return {tag.name.lstrip(SIGILS) for tag in tags_of(project, [file])}


def defines(file: str | None, tag: Tag) -> bool:
    return file is not None and tag.name.lstrip(SIGILS) in names_in(tag.project, file)


def measure(language: str, drawn: list[Tag], misses: bool) -> None:
    """Each is asked for by its bare name, in its whole project. `content` is asked for functions, types and macros."""
    found, def_first, content_first, faults = [], [], [], []
    for tag in drawn:
        rows = rf.call(["def", "-j", "1", "--all", "--", tag.name], cwd=tag.project)["data"] or []
        symbols = [symbol for each in rows if each["file"] == tag.file for symbol in each["symbols"]]
        found.append(any(symbol["line"] <= tag.line <= symbol["end_line"] for symbol in symbols))
        if not found[-1]:
            faults.append(("not found", tag))
        def_first.append(bool(rows) and defines(rows[0]["file"], tag))
        if rows and not def_first[-1]:
            first_symbol = rows[0]["symbols"][0]
            faults.append((f"def has {rows[0]['file']} `{first_symbol['signature'][:60]}` first for", tag))
        if kind_of(tag.kind) in ("function", "type", "macro") and tag.name.isidentifier() and tag.language != "JSON":
            first = first_default(["content", "-j", "1", "--", tag.name], tag.project)
            content_first.append(defines(first, tag))
            if not content_first[-1]:
                faults.append((f"content has {first} first for", tag))
    row(language, len(drawn), *map(share, (found, def_first, content_first)))
    for fault, tag in faults if misses else []:
        print(f"  {fault} {tag.kind} {tag.name}  {tag.project.name}/{tag.file}:{tag.line}: {tag.text.strip()[:80]}")


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes) / len(outcomes):.0%}" if outcomes else ""


def recall(projects: list[Path], languages: list[str], count: int = DEFINITIONS, misses: bool = False) -> None:
    """For these of ctags' languages, or else for each in whose files rf has symbols."""
    by_language: dict[str, list[Tag]] = defaultdict(list)
    for project in projects:
        for tag in tags_of(project, sorted(paths([*RG, "--files", "."], project))):
            by_language[tag.language].append(tag)
    known = [name for name, tags in by_language.items() if any(language_of(tag.file) for tag in tags)]
    table("Definitions that ctags lists", "Language", "Tried", "Found by def", "Defining file first: def", "content")
    for language in languages or sorted(known):
        tags = by_language[language]
        measure(language, random.Random(1).sample(tags, min(count, len(tags))), misses)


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
    parser.add_argument("--misses", action="store_true", help="list those that weren't found, or weren't first")
    options = parser.parse_args()
    recall([each.resolve() for each in options.projects], options.language, options.count, options.misses)
