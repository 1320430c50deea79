"""Adds a table to a TOML file, or takes one out, and leaves all other text as it is."""

import re
from collections.abc import Sequence
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

Keys = Sequence[Any]  # the outer table's name, and the inner one's


def load(text: str) -> Any:
    """Raises ValueError."""
    try:
        return tomlkit.parse(text).unwrap()
    except tomlkit.exceptions.TOMLKitError as error:
        raise ValueError(error) from None


def added(text: str, keys: Keys, value: Any, newline: str) -> str:
    """At the end of the file. Beside the other tables, tomlkit would part the next one from the comments above it."""
    document, (outer, name) = tomlkit.parse(text), keys
    if isinstance(table := document.get(outer), InlineTable):  # which no header may extend
        table[name] = value
        return document.as_string()
    section = tomlkit.dumps({outer: {name: value}}).replace("\n", newline)
    if text and not text.endswith("\n"):
        return text + newline * 2 + section.rstrip()
    return text + (newline if text else "") + section


def removed(text: str, keys: Keys, newline: str) -> str:
    """To tomlkit, the comments below a table are part of it, so its lines are cut from the text."""
    document, (outer, name) = tomlkit.parse(text), keys
    tables: Any = document[outer]
    lines = tables[name].as_string().splitlines(keepends=True)
    while lines and lines[-1].strip()[:1] in ("", "#"):
        lines.pop()
    body = "".join(lines)
    header = rf"""^[ \t]*\[\s*["']?{outer}["']?\s*\.\s*["']?{name}["']?\s*\].*\n"""
    if section := re.search(rf"(?m)(^\r?\n)?{header}{re.escape(body)}", text):
        rest = text[: section.start()] + text[section.end() :]
        return rest if body.endswith("\n") else rest.removesuffix(newline)
    del tables[name]
    return document.as_string()
