"""For a name without a definition: what comes nearest."""

import re

from rf.core.failure import quoted
from rf.core.findings import Hit
from rf.core.follow_up import FollowUp
from rf.core.limits import CONFIRMED_FILES, HINT_LINES, PARSE_BYTES, TEXT_CHARS, WARNING_FILES
from rf.core.wording import counted, series
from rf.search import definitions, order
from rf.search.codebase import Codebase
from rf.search.definers import Located
from rf.search.hints import hints
from rf.search.hints.hints import Hint
from rf.search.lookup import Meaning
from rf.search.pipeline import Search
from rf.symbols import spelling
from rf.symbols.symbol import Budget, Rank


def for_name(search: Search, meaning: Meaning) -> list[Hint]:
    name, occurrences = meaning.name, meaning.occurrences.hits
    owner, word = spelling.split(name)[0], spelling.word_of(name)
    rows = order.arrange(definitions.with_late_guesses(search, occurrences))
    likeliest = definitions.by_promise(rows.hits, rows.hits)
    candidates = likeliest + rows.other_case if owner else rows.other_case + likeliest
    near = _definitions_in_any_case(search, word, candidates[:CONFIRMED_FILES], rows.other_case[:CONFIRMED_FILES])
    for found in near:
        # No more of its name is told than was typed, since the rest may be something that is masked.
        defined = ".".join(found.symbol.name.split(".")[-name.count(".") - 1 :])
        if defined.lower() == name.lower():
            return [_to_definition(search, f"{quoted(defined)} is defined.", defined, [found])]
    if meaning.owners:
        return [_to_owner(search, meaning)]
    if near and owner:
        own = spelling.split(near[0].symbol.name)[1]
        message = f"Nothing called {quoted(owner)} has {quoted(word)}. These are only its namesakes."
        namesakes = [each for each in near if spelling.split(each.symbol.name)[1] == own]
        namesakes = [each for each in namesakes if each.symbol.kind != "key"] or namesakes
        return [_to_definition(search, message, own, namesakes)]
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
    return _to_definition(search, message, owner, meaning.owners)


def _to_definition(search: Search, message: str, name: str, found: list[Located]) -> Hint:
    """It shows the lines that have their names."""
    codebase, lines, hits = Codebase(search.request), [], {}
    for hit, symbol, member in found[:HINT_LINES]:
        if code := codebase.code(hit, member):
            line = code.data.split(b"\n", symbol.name_line)[symbol.name_line - 1]
            lines.append(line.decode(errors="replace").partition("\ufffd")[0].lstrip("\ufeff").strip()[:TEXT_CHARS])
            exact = hit.read_as._replace(variant=hit.read_as.variant._replace(case=False))
            hits[hit.name] = hit._replace(read_as=exact)
    query = search.request.query._replace(patterns=tuple(filter(None, lines)), boundary="", defined_name="")
    command = FollowUp(drop=("cursor",), new_args={0: name})
    return hints.verified("PATTERN_HINT", message, command, search.request.with_query(query), list(hits.values()))


def _definitions_in_any_case(search: Search, word: str, *lists: list[Hit]) -> list[Located]:
    """In each file, those in the word's own letter case come first."""
    codebase, found = Codebase(search.request, Budget(PARSE_BYTES)), []
    for hit in {hit.name: hit for hits in lists for hit in hits}.values():
        code = codebase.code(hit)
        text = code.data.decode(errors="replace") if code else ""
        spellings = dict.fromkeys(re.findall(rf"(?i)(?<!\w){re.escape(word)}(?!\w)", text))
        for each in sorted(spellings, key=lambda each: each != word):
            for symbol in codebase.definitions(hit, each):
                if symbol.kind not in ("heading", "test"):
                    found.append(Located(hit, symbol._replace(name=each) if symbol.kind == "rule" else symbol))
    return sorted(found, key=lambda each: (not each.symbol.name.endswith(word), each.symbol.rank >= Rank.FIELD))
