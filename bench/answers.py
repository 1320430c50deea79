"""The bytes of the plain view, beside those of `rg -n` in a pipe."""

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
    return len(view.rpartition(b"\n\n")[2])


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
