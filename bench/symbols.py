"""Definitions and labels, beside Universal Ctags and Python's `ast`."""

import random
from pathlib import Path
from typing import Any

import rf
from bench.oracles import Oracle, source_files
from bench.timing import agree, row, table

NAMES, LINES = 60, 400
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
