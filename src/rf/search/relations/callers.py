"""A symbol's uses as lines, and beyond them the callers of its callers."""

from dataclasses import dataclass, field
from typing import NamedTuple

from rf.search.relations import limits
from rf.search.relations.judge import Use
from rf.search.relations.targets import Target
from rf.search.relations.uses import UseFinder, Uses


class Reference(NamedTuple):
    target: int  # an index
    use: Use
    depth: int = 1
    callee: Target | None = None  # beyond the first depth

    @property
    def is_certain(self) -> bool:
        return self.use.verdict.standing == "certain"


@dataclass
class References:
    paths: list[str]  # of the targets
    found: list[Reference] = field(default_factory=list)
    namesakes: int = 0
    comments: int = 0
    strings: int = 0
    further_possible: int = 0  # lines beyond the first depth that may lead there too
    left_callers: int = 0  # functions whose callers weren't looked for


def references(finder: UseFinder, targets: list[Target], depth: int) -> References:
    result, direct = References([target.path for target in targets]), finder.find(targets)
    for index, uses in enumerate(direct):
        result.found += [Reference(index, use) for use in by_line(uses.uses)]
    _count_left_out(result, direct)
    # For each target: the functions that are listed, and those whose callers are.
    listed = {(each.target, each.use.around) for each in result.found if _is_certain_call(each.use)}
    followed = set(enumerate(targets))
    level = result.found
    for further in range(2, depth + 1):
        callers = [(each.target, each.use.around) for each in level if _is_certain_call(each.use) and each.use.around]
        wanted = [each for each in dict.fromkeys(callers) if each not in followed and each[1].is_function]
        room = limits.MOST_CALLERS + len(targets) - len(followed)
        result.left_callers += len(wanted[room:])
        if not wanted[:room] or finder.progress.timed_out:
            break
        followed.update(wanted := wanted[:room])
        functions = list(dict.fromkeys(function for _, function in wanted))
        lines = {uses.target: by_line(uses.uses) for uses in finder.find(functions)}
        level = []
        for index, function in wanted:
            new = [use for use in lines[function] if use.around is None or (index, use.around) not in listed]
            level += [Reference(index, use, further, function) for use in new if _is_certain_call(use)]
            result.further_possible += sum(map(_may_call, new))
        listed |= {(each.target, each.use.around) for each in level}
        result.found += level
    return result


def by_line(uses: list[Use]) -> list[Use]:
    """The most telling use of each line."""
    best: dict[tuple[str, int], Use] = {}
    for use in sorted(uses, key=lambda use: (use.verdict.standing != "certain", use.verdict.role != "call")):
        best.setdefault((use.path, use.line), use)
    return sorted(best.values(), key=lambda use: (use.path, use.line))


def _count_left_out(result: References, direct: list[Uses]) -> None:
    """With several targets, one's use is another's namesake, and all have the same comments."""
    if direct:
        result.namesakes = direct[0].left_out["other"] if len(direct) == 1 else 0
        result.comments, result.strings = direct[0].left_out["comment"], direct[0].left_out["string"]


def _is_certain_call(use: Use) -> bool:
    return use.verdict.standing == "certain" and use.verdict.role == "call"


def _may_call(use: Use) -> bool:
    return use.verdict.role in ("call", "read") and not _is_certain_call(use)
