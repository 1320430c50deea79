"""The bytes of the plain view, beside those of `rg -n` in a pipe."""

import ast
import re
import shlex
import statistics
from pathlib import Path

from bench.timing import RF, RG, output, row, table

# Model-written, as an agent would type them while working on each project.
SEARCHES = {
    "python": [
        "'def get_retry_request'",
        "RETRY_TIMES",
        "load_object",
        r"'class \w+Middleware'",
        "-i dupefilter_debug",
        "-w robotstxt -t py",
        r"'logger\.warning\('",
        "TODO",
        "-F 'raise NotConfigured'",
        "-C2 max_active_size",
    ],
    "typescript": [
        "innerFrom",
        "'class Subscriber'",
        "-w switchMap",
        r"'throw new \w+Error'",
        "EmptyError",
        "-F 'setTimeout('",
        r"'export function concat\w*'",
        "-i unsubscriptionerror",
        "TODO",
        "-A3 'function isPromise'",
    ],
}


def notes_of(view: bytes) -> int | None:
    """The bytes after the project's last row. None if something of the project's was missed, unread or cut."""
    if re.search(rb"(?m)^(Missed by plain rg:|Next: |Incomplete|No project file)", view):
        return None
    last = view.rpartition(b"\n\n")[2]
    return len(last) if re.match(rb"\d+ (files? match|more )|Also ", last) else 0


def all_pages(words: list[str], folder: Path) -> bytes:
    """A cut page would look small, so an answer that needs several is charged for all that it takes."""
    view = output([RF, "content", *words], folder)
    return output([RF, "content", *words, "--max-bytes", "100M"], folder) if b"\nNext: " in view else view


def run(projects: dict[str, Path]) -> None:
    table("Bytes", "Search", "rg -n", "rf / rg", "Under --no-symbols", "Notes")
    ratios, notes = [], []
    for language, searches in SEARCHES.items():
        for search in searches:
            words, folder = shlex.split(search), projects[language]
            theirs, view = len(output([*RG, "-n", *words], folder)), all_pages(words, folder)
            ratios.append((len(view) / theirs, len(all_pages([*words, "--no-symbols"], folder)) / theirs))
            notes.append(notes_of(view))
            row(f"`{search}`", theirs, *ratios[-1], notes[-1] or "")
    medians = map(statistics.median, zip(*ratios, strict=True))
    row("median, and the most notes", "", *medians, max(filter(None, notes)))
    long_classes(projects["python"])


def long_classes(project: Path) -> None:
    """The plain view of `def` beside the classes' own text."""
    classes = []
    for name in output(["git", "ls-files", "*.py"], project).decode().split():
        if not name.startswith(("tests/", "docs/")):
            found = (node for node in ast.parse((project / name).read_bytes()).body if isinstance(node, ast.ClassDef))
            classes += [((node.end_lineno or 0) - node.lineno, node.name, name) for node in found]
    longest = sorted(classes, reverse=True)[:20]
    outlined, whole = (
        sum(len(output([RF, "def", name, file, *more], project)) for _, name, file in longest)
        for more in ([], ["--all"])
    )
    table("The 20 longest classes", "def, bytes", "Over def --all")
    row(outlined, outlined / whole)
