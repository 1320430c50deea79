"""Parses one text with ast-grep, and finds the nodes that rules match."""

import os
import pickle
import re
import subprocess
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

from ast_grep_py import SgNode, SgRoot

from rf.core.failure import Unreadable
from rf.core.findings import Nodes, Span
from rf.symbols.patterns.grammars import LANGUAGES, NAMES

Rule = dict[str, Any]
MEMORY_PER_BYTE = 4000  # the densest code tried, `a<a<...` in C++, takes 3,100 for its tree and matches
ALWAYS_FITS = 16 * 1024  # bytes of code


class Job(NamedTuple):
    data: bytes
    rules: dict[str, Rule]  # by language
    is_page: bool  # HTML, whose scripts and styles are in the other languages
    keep: int  # spans


def find(job: Job) -> Nodes:
    """tree-sitter aborts its process when memory runs out, so where that could happen it gets one of its own."""
    at_risk = len(job.data) > ALWAYS_FITS and len(job.data) * MEMORY_PER_BYTE > _memory()
    return _find_in_child(job) if at_risk else _find(job)


def _find(job: Job) -> Nodes:
    # Each byte that isn't UTF-8 becomes one of ASCII, so that offsets stay true.
    text = job.data.decode(errors="surrogateescape").encode(errors="replace").decode()
    found = _in_page(text, job.rules) if job.is_page else _in_file(text, job.rules)
    # Each position costs a scan of its line, which in a minified file is all of it.
    places = [(place.start.index, place.end.index) for place in (node.range() for node in found[: job.keep])]
    return Nodes(len(job.data), len(found), tuple(places) if text.isascii() else _in_bytes(text, places))


def _in_file(text: str, rules: dict[str, Rule]) -> list[SgNode]:
    """By the first language in which it has a match."""
    for language, rule in rules.items():
        if found := SgRoot(text, language).root().find_all(**rule):
            return found
    return []


def _in_page(html: str, rules: dict[str, Rule]) -> list[SgNode]:
    page = SgRoot(html, "html").root()
    found = page.find_all(**rules["html"]) if "html" in rules else []
    for language, rule in rules.items():
        for code in _embedded(page, language):
            found += SgRoot(code, language).root().find_all(**rule)
    return sorted(found, key=lambda node: node.range().start.index) if len(rules) > 1 else found


def _embedded(page: SgNode, language: str) -> Iterator[str]:
    """The page's scripts or styles in this language, each padded so that it keeps its place."""
    element = LANGUAGES[language].embedded
    for found in page.find_all(kind=element) if element else ():
        tag, body = found.child(0), found.find(kind="raw_text")
        named = re.search(r"""\blang=["']?(\w+)""", tag.text()) if tag else None
        default = "css" if element == "style_element" else "javascript"
        if body and NAMES.get(named[1].lower() if named else default) == language:
            yield "\n" * body.range().start.index + body.text()


def _in_bytes(text: str, spans: list[Span]) -> tuple[Span, ...]:
    """ast-grep counts characters."""
    offsets, last = {0: 0}, 0
    for index in sorted({index for span in spans for index in span}):
        offsets[index] = offsets[last] + len(text[last:index].encode())
        last = index
    return tuple((offsets[start], offsets[end]) for start, end in spans)


def _memory() -> float:
    """The most bytes that this process could have."""
    if sys.platform == "win32":
        return float("inf")
    import resource

    limits = [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return min([installed, *(limit for limit in limits if limit != resource.RLIM_INFINITY)])


def _find_in_child(job: Job) -> Nodes:
    lifeline, held = os.pipe()
    path = [entry for entry in sys.path if entry]
    code = f"import sys; sys.path[:] = {path!a}; import {__name__} as child; child.serve({lifeline})"
    with open(lifeline, "rb"), open(held, "wb"):
        done = subprocess.run(
            [sys.executable, "-P", "-c", code], input=pickle.dumps(job), capture_output=True, pass_fds=[lifeline]
        )
    if done.returncode:
        raise Unreadable("too large to parse in the memory at hand")
    nodes: Nodes = pickle.loads(done.stdout)
    return nodes


def serve(lifeline: int) -> None:
    """The child's whole life. `lifeline` is a pipe that closes when its parent ends."""
    import fcntl
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # The parent may be killed at the deadline. A parse can't look out for that, but SIGIO ends it.
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    pickle.dump(_find(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
