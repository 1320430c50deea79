"""Tells a slip of the fingers from another word. Likeness can't: --case-insensitive is much like its opposite."""

from collections.abc import Iterable

SHORTEST = 4  # letters; any shorter word is one slip away from many others
SHORTEST_WITH_WRONG_LETTER = 6


def typo_for(word: str, known: Iterable[str]) -> str | None:
    """The one known word that is at most one slip away, case and separators aside."""
    typed = _letters(word)
    spellings = {each: _letters(each) for each in known}
    same = [each for each, letters in spellings.items() if letters == typed]
    near = same or [each for each, letters in spellings.items() if _one_slip_apart(typed, letters)]
    return near[0] if len(near) == 1 else None


def _letters(word: str) -> str:
    return word.lower().replace("-", "").replace("_", "")


def _one_slip_apart(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if len(short) < SHORTEST or len(long) - len(short) > 1:
        return False
    at = next((at for at, char in enumerate(short) if char != long[at]), len(short))
    if len(short) < len(long):
        return short[at:] == long[at + 1 :]
    swapped = short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]
    return swapped or (len(short) >= SHORTEST_WITH_WRONG_LETTER and short[at + 1 :] == long[at + 1 :])
