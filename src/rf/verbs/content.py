"""`rf content`: which files hold a pattern, and which of them rg would have missed."""

from collections.abc import Iterator
from functools import partial

from rf.answer import commands, envelope
from rf.contract.limits import MAX_COMMITS
from rf.matchers.pattern import Pattern, Query, Span, compile_query
from rf.model.call import Call, Result
from rf.model.failure import Failure
from rf.model.findings import Hit
from rf.readings.reader import LARGE, Limits
from rf.request import build as requests
from rf.request import patterns as queries
from rf.request.paths import check_path
from rf.search.excerpts import Excerpter
from rf.search.pipeline import Listing
from rf.search.repairs import repairs
from rf.search.scan import Deferred, Scanner
from rf.workers.pool import Plan
from rf.workspace.walk import Gap, Visit


def run(call: Call) -> Result:
    split = 0 if call.has("regexp") or call.has("file") else 1
    query, pattern_words = queries.settle(call, call.args[:split])
    if split > len(call.args):
        raise Failure("MISSING_ARGUMENT", "PATTERN is missing.", f"Usage: {call.verb.usage}")
    paths = call.args[split:]
    commits = call.value("max-commits", MAX_COMMITS) if call.has("history") and "history" not in query.skip else 0
    request = requests.settle(call, paths, (queries.question(query), commits))
    mended = [] if call.has("file") else repairs(query)  # a hint would print what the file holds
    lures = tuple(dict.fromkeys(lure for repair in mended for lure in repair.lures))
    with requests.pool_for(call) as pool:
        listing = Listing(call, request, pool, may_be_gone=bool(commits))
        scan = Plan(Scanner, (request.scope, request.own, query, Limits(request.max_filesize), lures))
        listing.found += pool.run(scan, listing.starts())
        _read_deferred(listing, query)
        if commits:
            _search_history(listing, query, commits)
        rows = listing.arrange()
        if not rows.in_project and not pool.timed_out:
            from rf.search import hints

            listing.warnings += hints.for_content(listing, rows, query, mended, paths)
        if not paths and call.host.stdin_waiting():
            msg = "Bytes were waiting on stdin, but rf searches files only. To filter a pipe, use rg."
            listing.warnings.append(envelope.warning("STDIN_IGNORED", msg, count=1))
        write = partial(commands.rg, listing.on_disk, query, pattern_words, listing.vcs_folders)
        result = listing.answer(write, Plan(Excerpter, (query, request.wanted)), rows)
    return result._replace(marks=partial(_marks, compile_query(query)))


def _has_exact(listing: Listing) -> bool:
    return any(not hit.reading.variant.case for hit in listing.of_kind(Hit))


def _read_deferred(listing: Listing, query: Query) -> None:
    """Large binaries and archives are read only to keep an empty answer true."""
    request, deferred = listing.request, listing.of_kind(Deferred)
    if deferred and (listing.pool.timed_out or _has_exact(listing)):
        listing.found += [Gap(LARGE, folder.path + name, veil=folder.veil) for folder, name in deferred]
    elif deferred:
        scan = Plan(Scanner, (request.scope, request.own, query, Limits(request.max_filesize, bulky=True)))
        listing.drop_hits({folder.path + name for folder, name in deferred})
        listing.found += listing.pool.run(scan, [Visit(folder, [name]).task(heavy=True) for folder, name in deferred])


def _search_history(listing: Listing, query: Query, commits: int) -> None:
    from rf.search import history

    request = listing.request
    limits = Limits(request.max_filesize, bulky=not _has_exact(listing))
    search = history.Search(listing.pool, request.scope, query, limits, commits, request.wanted.reveal)
    search.run()
    for number, path in enumerate(request.scope.paths):
        if number not in search.roots_met:
            check_path(listing.call, path)
    listing.found += search.found


def _marks(pattern: Pattern, text: str) -> Iterator[Span]:
    data = text.encode()
    finder = next((each for each in pattern.finders.values() if each.find(data)), None)
    for start, end in finder.occurrences(data, 0, len(data)) if finder else ():
        if end > start:
            yield len(data[:start].decode(errors="ignore")), len(data[:end].decode(errors="ignore"))
