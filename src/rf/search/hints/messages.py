"""A message as its user saw it, tried by its runs of words, so that the format string behind it is found."""

import re

from rf.core.request import Query
from rf.match.pattern import escape

FEWEST_WORDS, MOST_WORDS = 4, 60
RUN_SIZES = (4, 2)  # words; the longer runs are tried first, since few files hold one
FEWEST_RUN_CHARS = 8
FEWEST_WORD_CHARS = 4  # of a word that counts by itself
TELLING_RUN = 4  # words; a line with no such run must hold most of the message's words
REGEX_SIGNS = r"\\|\||\.[*+]"


def words_of(query: Query) -> list[str]:
    """None unless the query reads as a sentence."""
    if len(query.patterns) != 1 or (not query.fixed and re.search(REGEX_SIGNS, query.patterns[0])):
        return []
    words = query.patterns[0].split()
    return words if FEWEST_WORDS <= len(words) <= MOST_WORDS else []


def any_run(words: list[str], size: int) -> str:
    """A regex for the lines that hold that many of the words in a row. Empty if no such run is telling."""
    runs = (" ".join(words[at : at + size]) for at in range(len(words) - size + 1))
    telling = [escape(run) for run in dict.fromkeys(runs) if len(run) >= FEWEST_RUN_CHARS]
    return "|".join(telling)


def best_template(words: list[str], lines: list[str]) -> str:
    """A regex of the runs of words that the best of these lines holds, in their order. Empty if it holds too few."""
    runs = max((_runs_in(line, words) for line in lines), key=lambda each: len("".join(each)), default=[])
    sizes = [len(run.split()) for run in runs]
    is_enough = max(sizes, default=0) >= TELLING_RUN or sum(sizes) > len(words) / 2
    return ".*".join(map(escape, runs)) if is_enough else ""


def _runs_in(line: str, words: list[str]) -> list[str]:
    runs, first, at = [], 0, 0
    while first < len(words):
        end = first
        while end < len(words) and " ".join(words[first : end + 1]) in line[at:]:
            end += 1
        run = " ".join(words[first:end])
        if end - first > 1 or len(run) >= FEWEST_WORD_CHARS:
            runs.append(run)
            at = line.index(run, at) + len(run)
            first = end
        else:
            first += 1
    return runs
