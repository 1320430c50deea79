"""Runs the checks, and clears up after them."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rf.conformance.selfcheck import (
    changes,
    determinism,
    envelopes,
    exits,
    filters,
    gaps,
    oracles,
    paging,
    relations,
    rows,
    verbs,
)
from rf.conformance.selfcheck.lab import Lab
from rf.conformance.selfcheck.verdicts import Broken, NotApplicable
from rf.core.environment import Environment
from rf.search.workers.pool import cores

_TOPICS = (verbs, envelopes, rows, gaps, exits, determinism, filters, paging, relations, changes, oracles)
CHECKS = {name: probe for topic in _TOPICS for name, probe in topic.CHECKS.items()}
MOST_AT_ONCE = 4


class Outcome(NamedTuple):
    id: str
    verdict: str
    reason: str


def run(names: list[str], rf: list[str], caller: Environment) -> list[Outcome]:
    """The outcomes of these checks for the rf that this command starts."""
    with tempfile.TemporaryDirectory(prefix="rf-conformance-", ignore_cleanup_errors=True) as folder:
        lab = Lab(Path(folder).resolve(), rf, caller)
        # One more than the cores, since a check may be waiting for a run that another has begun.
        pool = ThreadPoolExecutor(min(cores() + 1, MOST_AT_ONCE))
        try:
            return list(pool.map(partial(_outcome, lab), names))
        finally:
            lab.stop.set()
            pool.shutdown(cancel_futures=True)


def _outcome(lab: Lab, name: str) -> Outcome:
    try:
        verdict, reason = "pass", CHECKS[name](lab)
    except NotApplicable as lack:
        verdict, reason = "not_applicable", str(lack)
    except Broken as fault:
        verdict, reason = "fail", str(fault)
    except (LookupError, TypeError, AttributeError, ValueError) as error:  # probes read an answer as it should be
        verdict, reason = "fail", f"the answer has another shape than promised ({type(error).__name__}: {error})"
    return Outcome(name, verdict, reason.replace(str(lab.root), "FIXTURES") + ".")
