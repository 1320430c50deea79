"""Where each verb is. Its module is imported only when a call needs it, and a warm call needs none."""

from __future__ import annotations

from importlib import import_module

TYPE_CHECKING = False  # the warm client imports this module, and not typing
if TYPE_CHECKING:
    from rf.verbs.verb import Verb

SEARCHES = {
    "content": "rf.verbs.content",
    "about": "rf.verbs.about",
    "map": "rf.verbs.map",
    "def": "rf.verbs.definition",
    "refs": "rf.verbs.refs",
    "calls": "rf.verbs.calls",
    "diff": "rf.verbs.diff",
    "log": "rf.verbs.log",
    "outline": "rf.verbs.outline",
    "show": "rf.verbs.show",
    "syntax": "rf.verbs.syntax",
    "files": "rf.verbs.files",
    "why": "rf.verbs.why",
}
SET_UP = {
    "install": "rf.app.verbs.install",
    "hook": "rf.app.verbs.hook",
    "doctor": "rf.app.verbs.doctor",
    "watch": "rf.app.verbs.watch",
    "capabilities": "rf.app.verbs.capabilities",
    "robot-docs": "rf.app.verbs.robot_docs",
    "plugin": "rf.app.verbs.plugin",
    "mcp": "rf.app.verbs.mcp",
}
CONFORMANCE_KIT = {
    "conformance": "rf.conformance.verbs.check",
    "conformance grade": "rf.conformance.verbs.grade",
    "conformance score": "rf.conformance.verbs.score",
    "conformance record": "rf.conformance.verbs.record",
    "conformance summarize": "rf.conformance.verbs.summarize",
    "conformance serve": "rf.app.verbs.serve_fixture",
}
MODULES = SEARCHES | SET_UP | CONFORMANCE_KIT


def verb_named(name: str) -> Verb:
    verb: Verb = import_module(MODULES[name]).VERB
    return verb


def all_verbs() -> list[Verb]:
    return list(map(verb_named, MODULES))
