"""Adds a value to JSON with comments, or takes one out, and leaves all other text as it is."""

import json
import re
from collections.abc import Sequence
from typing import Any

import orjson
from ast_grep_py import SgNode, SgRoot

from rf.core import jsonc

Keys = Sequence[str | int]  # the way to a value: names in objects, and places in lists


def load(text: str) -> Any:
    """Raises ValueError. A file without a value counts as an empty object."""
    strict = jsonc.strict(text)
    return orjson.loads(strict) if strict.strip() else {}


def added(text: str, keys: Keys, value: object, newline: str) -> str:
    """The value comes last in the innermost object or list that exists."""
    nodes = _nodes_along(text, keys)
    missing = keys[max(len(nodes) - 1, 0) :]
    for key in reversed(missing[1:]):
        value = {key: value} if isinstance(key, str) else [value]
    if not nodes:
        gap = newline if text and not text.endswith("\n") else ""
        return text + gap + json.dumps({keys[0]: value}, indent=2, ensure_ascii=False).replace("\n", newline) + newline
    label = f"{json.dumps(missing[0])}: " if isinstance(missing[0], str) else ""
    return _appended(text, _value_of(nodes[-1]), label, value, newline)


def _appended(text: str, container: SgNode, label: str, value: object, newline: str) -> str:
    (start, end), items = _span(container), container.named_children()
    last_end = _span(items[-1])[1] if items else start + 1
    if "\n" not in text[start:end]:
        item = (", " if items else "") + label + json.dumps(value, ensure_ascii=False)
        return text[:last_end] + item + text[last_end:]
    first_indented = re.search(r'(?m)^([ \t]+)"', text)
    step = first_indented[1] if first_indented else "  "
    indent = _indent_at(text, _span(items[-1])[0]) if items else _indent_at(text, start) + step
    item = ("\n" + label + json.dumps(value, indent=step, ensure_ascii=False)).replace("\n", newline + indent)
    after_comments = len(text[: end - 1].rstrip())
    if _comma_after(text, last_end) is not None:
        return text[:after_comments] + item + "," + text[after_comments:]
    comma = "," if items else ""
    return text[:last_end] + comma + text[last_end:after_comments] + item + text[after_comments:]


def removed(text: str, keys: Keys, newline: str) -> str:
    """An object or list around the value goes too, if it stands exactly as `added` would have written it."""
    value = load(text)
    for key in keys:
        value = value[key]
    root, *items = _nodes_along(text, keys)
    candidates = [text[: _span(root)[0]], *(_without(text, item) for item in items)]
    return next((each for each in candidates[:-1] if added(each, keys, value, newline) == text), candidates[-1])


def _without(text: str, item: SgNode) -> str:
    start, end = _span(item)
    comma, previous = _comma_after(text, end), item.prev()
    if comma is not None:
        before, after = text[:start], text[end:comma] + text[comma + 1 :]
    elif previous and previous.kind() == ",":
        comma = _span(previous)[0]
        before, after = text[:comma] + text[comma + 1 : start], text[end:]
    else:
        before, after = text[:start], text[end:]
    ends_in_comment = before.rstrip() != jsonc.without_comments(before).rstrip()
    if ends_in_comment and not re.match(r"[ \t]*\r?\n", after):  # the rest of the line would join the comment
        return before + after
    return before.rstrip() + after


def _nodes_along(text: str, keys: Keys) -> list[SgNode]:
    """The outermost object, and then the pair or element of each key that exists."""
    nodes = SgRoot(jsonc.strict(text), "json").root().named_children()
    for key in keys if nodes else ():
        items = _value_of(nodes[-1]).named_children()
        if isinstance(key, int):
            found = items[key : key + 1]
        else:
            found = [pair for pair in items if orjson.loads(pair.named_children()[0].text()) == key]
        if not found:
            break
        nodes.append(found[-1])  # of two with one name, the last counts
    return nodes


def _value_of(node: SgNode) -> SgNode:
    return node.field("value") or node


def _span(node: SgNode) -> tuple[int, int]:
    where = node.range()
    return where.start.index, where.end.index


def _indent_at(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip())]


def _comma_after(text: str, at: int) -> int | None:
    rest = jsonc.without_comments(text[at:]).lstrip()
    return len(text) - len(rest) if rest.startswith(",") else None
