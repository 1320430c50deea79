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
    found: list[Reference] = field(default_factory=list)
    namesakes: int = 0
    comments: int = 0
    strings: int = 0
    further_possible: int = 0  # lines beyond the first depth that may lead there too
    left_callers: int = 0  # functions whose callers weren't looked for


def references(finder: UseFinder, targets: list[Target], depth: int) -> References:
    result, direct = References(), finder.find(targets)
    for index, uses in enumerate(direct):
        result.found += [Reference(index, use) for use in by_line(uses.uses)]
    _count_left_out(result, direct)
    level = [each for each in result.found if each.is_certain and _depends_on(each.use, targets[each.target])]
    listed, followed = set(_functions_around(level)), set(enumerate(targets))
    for further in range(2, depth + 1):
        wanted = [each for each in _functions_around(level) if each not in followed]
        room = limits.MOST_CALLERS + len(targets) - len(followed)
        result.left_callers += len(wanted[room:])
        del wanted[room:]
        if not wanted or finder.progress.timed_out:
            break
        followed.update(wanted)
        functions = list(dict.fromkeys(function for _, function in wanted))
        lines = {uses.target: by_line(uses.uses) for uses in finder.find(functions)}
        level = []
        for index, function in wanted:
            for use in lines[function]:
                if (index, use.around) in listed:
                    continue
                if use.verdict.standing == "certain" and _depends_on(use, function):
                    level.append(Reference(index, use, further, function))
                elif use.verdict.role in ("call", "read"):
                    result.further_possible += 1
        listed.update(_functions_around(level))
        result.found += level
    return result


def _functions_around(references: list[Reference]) -> list[tuple[int, Target]]:
    """Each once for a target, with that target's index."""
    pairs = [(each.target, each.use.around) for each in references if each.use.around]
    return [(index, around) for index, around in dict.fromkeys(pairs) if around.is_function]


def _depends_on(use: Use, symbol: Target) -> bool:
    """On a function by a call, and on a property, a field or a type by any use."""
    if symbol.is_function and not symbol.is_property:
        return use.verdict.role == "call"
    return use.verdict.role not in ("import", "override")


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
