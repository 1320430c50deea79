'''Tests of resolvers, written as small trees in which a mark before a word says what rf must make of it.

    check_uses(tree, {
        "things.py": """
            class Door:
                def «target»close(self): ...
        """,
        "use.py": """
            from things import Door
            def leave(door: Door, other):
                door.«certain call in leave»close()
                other.«possible»close()
                open("x").close()
        """,
    })

A mark is `«target»`, or `«certain»` or `«possible»` with any of: a role, `via Base.name`, `in Outer.name`.
A place without a mark must be no use.
'''

import contextlib
import os
import re
import textwrap

from rf.app.cli.process import environment
from rf.core.progress import Progress
from rf.core.request import Request
from rf.search.pipeline import Search
from rf.search.relations.session import Relations
from rf.search.relations.targets import target_at
from rf.search.workspace import Workspace

MARK = re.compile("«([^»]*)»")


@contextlib.contextmanager
def relations():
    """Of the current folder."""
    request = Request(environment())
    with Workspace.for_one(request) as workspace:
        yield Relations(Search(request, workspace, Progress(60)))


def write_marked(tree, files):
    """Writes the files without their marks, and gives each mark by (file, line, offset)."""
    marks = {}
    for name, text in files.items():
        pieces = MARK.split(textwrap.dedent(text).lstrip("\n"))
        clean = pieces[0]
        for mark, piece in zip(pieces[1::2], pieces[2::2], strict=True):
            marks[name, clean.count("\n") + 1, len(clean.encode())] = mark
            clean += piece
        tree.write({name: clean})
    return marks


def _target(found, tree, marks):
    (name, line, offset), *others = [place for place, mark in marks.items() if mark == "target"]
    assert not others, "one mark is the target"
    del marks[name, line, offset]
    word = re.match(r"[\w$#~]+", (tree.root / name).read_bytes()[offset:].decode())[0]
    return target_at(found.project, (tree.root / name).resolve().as_posix(), line, word)


def _described(use, mark):
    """In as much detail as the mark has."""
    words = mark.split()
    described = [use.verdict.standing]
    if len(words) != 1 and words[1:2] not in (["via"], ["in"]):
        described.append(use.verdict.role)
    if use.verdict.via:
        described += ["via", use.verdict.via]
    if "in" in words:
        described += ["in", use.around.name if use.around else "nothing"]
    return " ".join(described)


def check_uses(tree, files):
    """Gives the uses, for a test that has more to say about them."""
    marks = write_marked(tree, files)
    with relations() as found:
        (uses,) = found.uses.find([_target(found, tree, marks)])
    places = {(os.path.relpath(use.path).replace(os.sep, "/"), use.line, use.start): use for use in uses.uses}
    actual = {place: _described(use, marks.get(place, "")) for place, use in places.items()}
    assert actual == marks, (
        f"\nfound:    {sorted(actual.items() - marks.items())}\nexpected: {sorted(marks.items() - actual.items())}"
    )
    return uses


def callees(tree, files):
    """What the «target» calls, in order: "Door.close" if that is certain, and else "Door.close?"."""
    marks = write_marked(tree, files)
    with relations() as found:
        target = _target(found, tree, marks)
        return [call.callee.name + "?" * (not call.is_certain) for call in found.callees.of([target])[0]]
