"""Phrases that headlines, warnings and the plain view share."""

from collections import Counter
from collections.abc import Sequence

from rf.core.failure import quoted
from rf.core.filters import FILTERS
from rf.core.result import Json

DETAILS = 3  # rules, encodings or causes that one message names


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def series(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def commonest(details: list[str]) -> str:
    ranked = [detail for detail, _ in Counter(details).most_common()]
    return ", ".join(ranked[:DETAILS]) + (f" and {len(ranked) - DETAILS} more" if len(ranked) > DETAILS else "")


def rule_at(source: str, line: int, rule: str) -> str:
    return f"{source}:{line} {quoted(rule)}"


def reasons(hidden_by: list[Json]) -> list[str]:
    return [_reason(step) for step in hidden_by]


def _reason(step: Json) -> str:
    match step["filter"]:
        case "ignore":
            return f"ignored by {rule_at(step['source'], step['line'], step['rule'])}"
        case "encoding":
            return "plain bytes" if step["encoding"] == "none" else f"encoded as {step['encoding']}"
        case "history":
            removed = f", removed in {step['removed_in'][:12]}" if step["removed_in"] else ""
            subject = f" {quoted(step['subject'])}" if step["subject"] else ""
            return f"in commit {step['commit'][:12]}{removed}, {step['date'][:10]}{subject}"
    return FILTERS[step["filter"]].label
