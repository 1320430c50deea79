"""The usual mistakes in a pattern, and the search that mends each."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rf.core.follow_up import FollowUp
from rf.core.request import Query
from rf.match import spellings
from rf.match.pattern import escape
from rf.match.regex import tree
from rf.match.regex.parse import parse

WORDS = r"[A-Z]+(?![a-z])[0-9]*|[A-Z]?[a-z]+[0-9]*|[0-9]+"
CASE_FLAGS = ("ignore-case", "smart-case", "case-sensitive")
DROPPED = ("cursor", "missed")  # from a hint's command, which must give the files that the hint names
MAX_RESPELLED = 300  # characters; the regex for every spelling of more is too big to compile
MAX_PATTERNS = 8  # a longer list was generated, and not typed


class Repair(NamedTuple):
    how: str  # completes "The pattern matches 2 files ..."
    query: Query
    # Regexes of which a file must match one, in any case, for the repair to match it. Empty if none is cheap.
    literals: tuple[str, ...]


def repairs(query: Query) -> list[Repair]:
    found = []
    for how, mended, literals in _mended(query) if len(query.patterns) <= MAX_PATTERNS else ():
        try:
            if mended != query:
                needles = _needles(mended)
                found.append(Repair(how, mended, literals or needles))
        except tree.PatternError:
            continue
    return found


def spelling_literals(query: Query) -> tuple[str, ...]:
    """For the files that could hold the pattern in another spelling. Empty if that isn't worth a search."""
    if len(query.patterns) > MAX_PATTERNS or sum(map(len, query.patterns)) > MAX_RESPELLED:
        return ()
    needles = _required(query)
    weak = [each for each in needles if len(each) < tree.STRONG_NEEDLE]
    if any(not any(map(spellings.has_other_spellings, each.strip(" =/"))) for each in weak):
        return ()
    return tuple(sorted(map(spellings.as_read, needles)))


def with_single_backslashes(query: Query) -> Query:
    return query._replace(patterns=tuple(each.replace("\\\\", "\\") for each in query.patterns))


def command_for(query: Query, mended: Query) -> FollowUp:
    """The call of `content` that asked `query`, asking `mended`."""
    drop, add = ["fixed-strings", "multiline", *DROPPED], []
    if mended.fixed:
        add.append("fixed-strings")
    if mended.multiline:
        add.append("multiline")
    if query.pcre and not mended.pcre:
        drop += ["pcre2", "engine"]
    if mended.case != query.case:
        drop += CASE_FLAGS
        add.append("ignore-case")
    return FollowUp(drop=drop, add=add, patterns=mended.patterns)


def _required(query: Query) -> frozenset[str]:
    texts = [escape(each) if query.fixed else each for each in query.patterns]
    return tree.needles(tree.Choice(tuple(parse(text, "um", within_line=not query.multiline).tree for text in texts)))


def _needles(query: Query) -> tuple[str, ...]:
    needles = _required(query)
    return tuple(sorted(map(escape, needles))) if tree.strength(needles) >= tree.STRONG_NEEDLE else ()


def _mended(query: Query) -> Iterator[tuple[str, Query, tuple[str, ...]]]:
    patterns = query.patterns
    halved = with_single_backslashes(query)
    yield "with its doubled backslashes halved", halved, ()
    if any("\\" * 4 in each for each in patterns):  # it went through two layers of quoting
        yield "with one backslash for every four", with_single_backslashes(halved), ()
    if not all(map(str.isascii, patterns)) and all(visible := tuple(map(spellings.without_fillers, patterns))):
        yield "without the invisible characters that it holds", query._replace(patterns=visible), ()
    if not query.fixed:
        # With a class such as \w, or a wildcard, the caller knew that it is a regex.
        bare = [re.sub(r"\\\W", "", each) for each in patterns]
        if any(re.search(r"[\[(*+?{^$|]", each) and not re.search(r"\\[^nt]|\.[*+]", each) for each in bare):
            yield "as literal text", query._replace(fixed=True), ()
            unescaped_once = tuple(re.sub(r"\\(\W)", r"\1", each) for each in patterns)
            if unescaped_once != patterns:
                yield "as literal text, less its backslashes", query._replace(patterns=unescaped_once, fixed=True), ()
        if any("\\|" in each for each in patterns):
            alternatives = tuple(each.replace("\\|", "|") for each in patterns)
            yield r"with | for grep's \|", query._replace(patterns=alternatives), ()
        if any(re.search(r"\\[|{+?]", each) for each in patterns):
            swapped = tuple(re.sub(r"\\.|[|(){}+?]", _from_grep, each) for each in patterns)
            yield "in grep's basic syntax", query._replace(patterns=swapped), ()
    if any(re.search(r"&#?\w+;", each) for each in patterns):
        import html  # few patterns hold an entity

        def unescaped(entity: re.Match[str]) -> str:
            return html.unescape(entity[0]) if query.fixed else escape(html.unescape(entity[0]))

        decoded = tuple(re.sub(r"&#?\w+;", unescaped, each) for each in patterns)
        yield "with its HTML entities decoded", query._replace(patterns=decoded), ()
    texts = [escape(each) if query.fixed else each for each in patterns]
    if any(re.search(r"\S \s*\S|\S\\s[+*]\S", text) for text in texts):
        spread = tuple(re.sub(r"\[(?:\\.|[^\]])*\]|\\.|(?<=\S) +(?=[^\s*+?{])", _any_space, text) for text in texts)
        literals = (
            spread if all(re.fullmatch(r"(?:\w|\\\W|[^\w\\.\[(|^$*+?{]|\\s\+){3,}", text) for text in spread) else ()
        )
        yield (
            "across lines, or with other spacing",
            query._replace(patterns=spread, fixed=False, multiline=True),
            literals,
        )
    names = [re.sub(r"^\\b|\\b$", "", each) for each in patterns]
    if all(re.fullmatch(r"[A-Za-z][\w-]*", name, re.ASCII) for name in names):
        styles = tuple("[-_]?".join(re.findall(WORDS, name)).lower() for name in names)
        if any("?" in style for style in styles):
            yield (
                "in another identifier style",
                query._replace(patterns=styles, fixed=False, case="insensitive"),
                styles,
            )


def _from_grep(token: re.Match[str]) -> str:
    """In a basic regex these are operators with a backslash, and text without."""
    text = token[0]
    return "\\" + text if len(text) == 1 else text[1] if text[1] in "|(){}+?" else text


def _any_space(token: re.Match[str]) -> str:
    return r"\s+" if token[0].isspace() else token[0]
