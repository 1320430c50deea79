"""The hints of `rf syntax`: matches in a sister dialect, and where the names of a pattern that missed do occur."""

import re

from rf.core.failure import quoted
from rf.core.findings import Hit
from rf.core.follow_up import FollowUp
from rf.core.request import Query, Request
from rf.core.wording import counted, series
from rf.search import order
from rf.search.hints import hints
from rf.search.pipeline import Search
from rf.symbols.patterns.grammars import LANGUAGES, suffix_of
from rf.symbols.patterns.matcher import grammars_of
from rf.symbols.patterns.pattern import identifiers

NAMES_TRIED = 3  # each takes a scan


def for_sisters(search: Search, rows: order.Rows) -> list[hints.Hint]:
    query = search.request.query
    if not query.language or not LANGUAGES[query.language].sisters:
        return []
    request = search.request.with_query(query._replace(sisters=True, fallback=False))
    hits = hints.added_by(search, rows, request)
    if not hits:
        return []
    suffixes = sorted({suffix_of(hit.name) for hit in hits})
    grammars = grammars_of(request.query)
    languages = {grammars.get(suffix, ()) for suffix in suffixes}
    # Without --lang every dialect is read, and a header as both C and C++.
    only = next(iter(languages)) if len(languages) == 1 else ()
    command = FollowUp(drop=("lang", "cursor"), add=[("lang", only[0])] if len(only) == 1 else ())
    matching = counted(len(hits), "file matches", "files match")
    message = f"{matching} that --lang {query.language} leaves out: {', '.join(suffixes)}."
    return [hints.verified("SCOPE_HINT", message, command, request, hits)]


def for_names(search: Search, rows: order.Rows, unread: set[str]) -> list[hints.Hint]:
    """For the files that were read and hold all the names. The lines shown have them all, or else the rarest."""
    query = search.request.query
    (pattern,) = query.patterns
    names = identifiers(pattern, query.language)[:NAMES_TRIED]
    holders: dict[str, list[Hit]] = {}
    common: set[str] = set()
    for name in names:
        holders[name] = hints.added_by(search, rows, _for_text(search, _word(name)))
        files = {hit.name for hit in holders[name]} - unread
        common = files if len(holders) == 1 else common & files
        if not common:
            break
    if not common:
        return []
    rarest = min(names, key=lambda name: len(holders[name]))
    regex, hits = _word(rarest), [hit for hit in holders[rarest] if hit.name in common]
    names.sort(key=lambda name: len(re.split(_word(name), pattern)[0]))
    if len(names) > 1:
        on_one_line = ".*".join(map(_word, names))
        found = hints.added_by(search, rows, _for_text(search, on_one_line))
        if together := [hit for hit in found if hit.name in common]:
            regex, hits = on_one_line, together
    grammars = grammars_of(query)
    hits.sort(key=lambda hit: (not order.is_own(hit), suffix_of(hit.name) not in grammars))
    occur = "occurs" if len(names) == 1 else "occur"
    message = f"The pattern matches nothing, but {series([quoted(name) for name in names])} {occur} in "
    command = FollowUp("content", drop=("cursor",), add=["case-sensitive"], new_args={0: regex})
    return [
        hints.verified(
            "PATTERN_HINT", f"{message}{counted(len(hits), 'file')}.", command, _for_text(search, regex), hits
        )
    ]


def _for_text(search: Search, regex: str) -> Request:
    return search.request.with_query(Query((regex,), case="sensitive", skip=search.request.query.skip))


def _word(name: str) -> str:
    """A regex for the name as a whole word. It may be one such as `$http` or `empty?`."""
    escaped = "".join("\\" + char if char in "\\.+*?()|[]{}^$" else char for char in name)
    start, end = (r"\b" if char.isalnum() or char == "_" else "" for char in (name[0], name[-1]))
    return start + escaped + end
