"""Reads from the text after a type's name what it inherits from.

It is done on text, and only when asked, since a large class is never parsed whole.
"""

import re

from rf.symbols.regexes import SLASH_COMMENT, STRING

HEADER_CHARS = 4000
_NAME = r"[^\W\d][\w$]*(?:(?:\.|::|\\)[^\W\d][\w$]*)*"


def header_of(text: str, without: str = "<> ()") -> str:
    """Up to the brace that opens the body, without comments or what stands in these kinds of brackets."""
    text = re.sub(f"{SLASH_COMMENT}|{STRING}|[=-]>", " ", text[:HEADER_CHARS])
    return re.split(r"[{;]", flattened(text, without), maxsplit=1)[0]


def flattened(text: str, brackets: str) -> str:
    """`brackets` is a list of pairs, such as "<> ()"."""
    pairs = [(re.escape(opener), re.escape(closer)) for opener, closer in map(list, brackets.split())]
    innermost = "|".join(f"{opener}[^{opener}{closer}]*{closer}" for opener, closer in pairs)
    count = 1
    while count:
        text, count = re.subn(innermost, "", text)
    return text


def names_in(text: str, but: str = "") -> list[str]:
    """With dots, and without the words of `but`."""
    return [re.sub(r"::|\\", ".", name) for name in re.findall(_NAME, text) if name not in but.split()]


def after_keywords(text: str) -> list[str]:
    """`extends A implements B, C`"""
    listed = re.match(r"\s*(?:extends|implements)\b(.*?)(?:\bpermits\b|\Z)", header_of(text), re.DOTALL)
    return names_in(listed[1], but="implements") if listed else []


def after_words(text: str, words: str, brackets: str) -> list[str]:
    """`extends A with B`, where `words` lists those that may lead to a base. A body may follow a colon too."""
    header = re.split(r":|\n\s*\n", header_of(text, brackets))[0]
    first, *listed = names_in(header) or [""]
    return [name for name in listed if name not in words.split()] if first in words.split() else []


def after_colon(text: str) -> list[str]:
    """`: public A, B by delegate where ...`"""
    listed = re.match(r"[\w@\s]*?:(.*?)(?:\bwhere\b|\Z)", header_of(text), re.DOTALL)
    if not listed or re.match(r"[^:]*\bwhere\b", listed[0]):
        return []
    return names_in(re.sub(r"\bby\s+[\w.]+|[?'@]\w+", "", listed[1]), but="public protected private virtual for")
