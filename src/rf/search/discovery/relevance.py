"""How well a file or a symbol answers a question. The numbers were fitted to the questions of bench/discovery.py."""

import math
from collections import Counter

from rf.search.discovery.question import Question, Term, stem_of
from rf.search.discovery.tally import Tallies, Tally

HALF_WAY = 2.5  # the count at which a term earns half of what its count can
NAME_COUNT, FOLDER_COUNT, SYMBOL_NAME_COUNT = 8, 5, 5  # a term there counts as so many in the text
IN_PATH = 0.5  # for a term in the name, and again for one in any folder
PAIR = 0.3  # for each of two terms that stand side by side
SHARE_OF_NAME = 0.2
SIZE = 0.04  # a large file does more, though each of its matches says less
SERVING = 0.4  # the factor for tests, examples, and vendored or generated files
WEAK_WORD, IDENTIFIER = 0.4, 1.5  # factors for a term
BEST_SYMBOL = 0.7
DEFINED = 1.0  # for an identifier of the question that the file defines
USUAL_SYMBOL_LINES = 30
ASKS_FOR_SERVING = frozenset(map(stem_of, ("test", "example", "benchmark", "fixture")))


def saturated(count: float) -> float:
    return count / (count + HALF_WAY)


class Relevance:
    def __init__(self, question: Question, tallies: Tallies) -> None:
        self.question, self.mean_size = question, tallies.mean_size
        holders = Counter(term for each in tallies.candidates for term in each.terms)
        weights = [_weight(term, holders[at], tallies.files) for at, term in enumerate(question.terms)]
        self.weights = [weight / (sum(weights) or 1) for weight in weights]
        self._asking = {at for at, term in enumerate(question.terms) if term.stem in ASKS_FOR_SERVING}

    def of_file(self, file: Tally, best_symbol: float = 0, defined: frozenset[int] = frozenset()) -> float:
        size = file.size / self.mean_size
        length = 0.85 + 0.15 * size
        score = SHARE_OF_NAME * file.share_of_name + SIZE * math.log(1 + 20 * size) + BEST_SYMBOL * best_symbol
        for term, weight in enumerate(self.weights):
            in_name, in_folders = term in file.in_name, term in file.in_folders
            count = file.counts[term] / length + NAME_COUNT * in_name + FOLDER_COUNT * in_folders
            if count:
                in_path = IN_PATH * (in_name + in_folders)
                score += weight * (saturated(count) + in_path + DEFINED * (term in defined))
        score += PAIR * sum(self.weights[one] + self.weights[other] for one, other in sorted(file.pairs))
        is_asked_for = not self._asking.isdisjoint(file.in_name | file.in_folders)
        return score * SERVING if file.is_serving and not is_asked_for else score

    def of_symbol(self, counts: list[float], lines: int, in_name: frozenset[int], around: frozenset[int]) -> float:
        """`around` has the terms of its owner's name and of its file's path."""
        length = 0.5 + 0.5 * lines / USUAL_SYMBOL_LINES
        return sum(
            weight * saturated(counts[term] / length + SYMBOL_NAME_COUNT * (term in in_name) + (term in around))
            for term, weight in enumerate(self.weights)
        )


def _weight(term: Term, holders: int, files: int) -> float:
    """The cube root of its IDF. A question's rarest word is often its asker's own, and not the code's."""
    if not holders:
        return 0
    rarity = math.cbrt(math.log(1 + (files - holders + 0.5) / (holders + 0.5)))
    if term.kind == "identifier":
        return rarity * IDENTIFIER
    return rarity * WEAK_WORD if term.is_weak else rarity
