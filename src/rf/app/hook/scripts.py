"""Reads a shell command that is one search. It is parsed, and never run."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode, SgRoot

from rf.app.hook import greps
from rf.app.hook.greps import Doubt, Grep

GROUPS = ("program", "list", "pipeline", "redirected_statement")
# What may follow the search. With any of these, no output still means no match.
HARMLESS_ENDING = re.compile(r"( ?2> ?/dev/null| ?2>&1)?( \| (sort( -u)?|uniq|cat|(head|tail)( -n ?\d+| -\d+)?))*")


def search_in(script: str) -> Grep:
    """Of the form `[cd DIR &&] rg ... [2>/dev/null] [| head] [|| true]`."""
    root = SgRoot(script, "bash").root()
    parts, folder = list(_parts(root)), ""
    if root.find(kind="ERROR") or not parts:
        raise Doubt
    if [part.text() for part in parts[1:2]] == ["&&"]:
        match _words(parts[0]):
            case ["cd", folder]:
                parts = parts[2:]
            case _:
                raise Doubt
    ending = "".join(f" {part.text()}" for part in parts[1:]).removesuffix(" || true")
    if not HARMLESS_ENDING.fullmatch(ending):
        raise Doubt
    return greps.from_words(_words(parts[0]))._replace(folder=folder)


def _parts(node: SgNode) -> Iterator[SgNode]:
    """The commands, operators and redirections, in order."""
    if node.kind() in GROUPS:
        for child in node.children():
            yield from _parts(child)
    elif node.kind() != "comment":
        yield node


def _words(command: SgNode) -> list[str]:
    if command.kind() != "command":
        raise Doubt
    return [_literal(word, is_flag=word.text().startswith("-")) for word in command.children()]


def _literal(node: SgNode, is_flag: bool) -> str:
    """A word that the shell would expand is a doubt. In `--include=*.py` it finds nothing to expand."""
    kind, text = node.kind(), node.text()
    if kind in ("command_name", "concatenation"):
        return "".join(_literal(child, is_flag) for child in node.children())
    if kind == "raw_string":
        return text[1:-1]
    if kind == "string" and all(child.kind() == "string_content" for child in node.named_children()):
        return re.sub(r'\\([$`"\\])', r"\1", text[1:-1])
    if kind in ("word", "number") and (is_flag or not re.search(r"(?<!\\)[*?\[{~]", text)):
        return re.sub(r"\\(.)", r"\1", text)
    raise Doubt
