"""Commands that run as they stand in a POSIX shell, and are valid text whatever bytes they carry."""

import os
from collections.abc import Iterable
from itertools import groupby

BARE = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@%+=:,./-")


def quote(word: str) -> str:
    if word and BARE.issuperset(word) and word[0] != "=":  # zsh expands a leading =
        return word
    parts = []
    for literal, run in groupby(word, _is_literal):
        text = "".join(run)
        if literal:
            parts.append("'" + text.replace("'", "'\\''") + "'")
        else:
            octal = "".join(f"\\{byte:03o}" for byte in _bytes_of(text))
            parts.append(f"\"$(printf '{octal}')\"")
    return "".join(parts) or "''"


def _is_literal(char: str) -> bool:
    """False of control characters, and of the stand-ins for bytes that aren't UTF-8."""
    return char in "\t\n" or not (char < " " or "\x7f" <= char <= "\x9f" or "\ud800" <= char <= "\udfff")


def _bytes_of(text: str) -> bytes:
    try:
        return os.fsencode(text)
    except UnicodeEncodeError:
        return text.encode(errors="replace")


def join(words: Iterable[str]) -> str:
    return " ".join(map(quote, words))
