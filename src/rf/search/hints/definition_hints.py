"""For a name without a definition: what comes nearest."""

import re

from rf.core.failure import quoted
from rf.core.findings import Hit
from rf.core.follow_up import FollowUp
from rf.core.limits import CONFIRMED_FILES, PARSE_BYTES, WARNING_FILES
from rf.core.wording import counted, series
from rf.search import definitions, order
from rf.search.codebase import Codebase
from rf.search.definers import query_for
from rf.search.hints import hints
from rf.search.hints.hints import Hint
from rf.search.lookup import Meaning
from rf.search.pipeline import Search
from rf.symbols import spelling
from rf.symbols.symbol import Budget, Symbol


def for_name(search: Search, meaning: Meaning) -> list[Hint]:
    name, occurrences = meaning.name, meaning.occurrences.hits
    owner, word = spelling.split(name)[0], spelling.word_of(name)
    rows = order.arrange(definitions.with_late_guesses(search, occurrences))
    likeliest = definitions.by_promise(rows.hits, rows.hits)
    candidates = likeliest + rows.other_case if owner else rows.other_case + likeliest
    near = _definitions_in_any_case(search, word, candidates[:CONFIRMED_FILES], rows.other_case[:CONFIRMED_FILES])
    for hit, symbol in near:
        if f".{symbol.name}".lower().endswith(f".{name}".lower()):
            return [_to_definition(search, f"{quoted(symbol.name)} is defined.", symbol.name, [hit])]
    if meaning.owners:
        return [_to_owner(search, meaning)]
    if near:
        hit, symbol = near[0]
        own = spelling.split(symbol.name)[1]
        message = f"Nothing called {quoted(owner)} has {quoted(word)}. Without that, {quoted(own)} is defined."
        return [_to_definition(search, message, own, [hit])]
    if not rows.hits:
        return hints.for_scope(search, rows)
    message = f"{quoted(word)} occurs in {counted(len(rows.hits), 'file')}."
    command = FollowUp("content", drop=("cursor",), add=["word-regexp", "fixed-strings"], new_args={0: word})
    seeming = [hit for hit in likeliest if hit.guess]
    hits = seeming + [hit for hit in rows.hits if not hit.guess]
    return [hints.verified("PATTERN_HINT", message, command, search.request, hits)]


def _to_owner(search: Search, meaning: Meaning) -> Hint:
    """The type exists, so another type's member of the name would be a false lead."""
    owner, member = spelling.split(meaning.name)
    message = f"{quoted(owner)} is defined, but has no {quoted(member)} that rf can find."
    if meaning.lost_bases:
        lost = series([quoted(name) for name in meaning.lost_bases[:WARNING_FILES]])
        message += f" It may come from {lost}, whose definition wasn't found."
    hits = list({each.hit.name: each.hit for each in meaning.owners}.values())
    return _to_definition(search, message, meaning.owners[0].symbol.name, hits)


def _to_definition(search: Search, message: str, name: str, hits: list[Hit]) -> Hint:
    tried = search.request.with_query(query_for(search.request.query, name))
    hits = [
        hit._replace(read_as=hit.read_as._replace(variant=hit.read_as.variant._replace(case=False))) for hit in hits
    ]
    return hints.verified("PATTERN_HINT", message, FollowUp(drop=("cursor",), new_args={0: name}), tried, hits)


def _definitions_in_any_case(search: Search, word: str, *lists: list[Hit]) -> list[tuple[Hit, Symbol]]:
    """In each file, those in the word's own letter case come first."""
    codebase, found = Codebase(search.request, Budget(PARSE_BYTES)), []
    for hit in {hit.name: hit for hits in lists for hit in hits}.values():
        code = codebase.code(hit)
        text = code.data.decode(errors="replace") if code else ""
        spellings = dict.fromkeys(re.findall(rf"(?i)(?<!\w){re.escape(word)}(?!\w)", text))
        for each in sorted(spellings, key=lambda each: each != word):
            for symbol in codebase.definitions(hit, each):
                if symbol.kind in ("key", "rule"):  # the rest of its name may be something that is masked
                    found.append((hit, symbol._replace(name=each)))
                elif symbol.kind not in ("heading", "test"):
                    found.append((hit, symbol))
    return sorted(found, key=lambda each: (not each[1].name.endswith(word), each[1].kind in ("field", "key")))
