"""The matcher for each kind of query."""

from functools import lru_cache

from rf.core.failure import Failure
from rf.core.installing import command_for
from rf.core.request import Query, Request
from rf.match.inverted import Inverted
from rf.match.matcher import Matcher
from rf.match.pattern import compile_query
from rf.match.regex import Engine, engine_for

MANY_WORDS = 64  # from about here, a regex of them in any letter case is slower than a list
NOT_LITERAL = frozenset(r"\.+*?()[]{}^$")


def matcher_of(request: Request) -> Matcher:
    return matcher_for(request.query, engine_for(request.environment))


def matcher_for(query: Query, engine: Engine) -> Matcher:
    """Raises PatternError."""
    if query.kind == "syntax":
        from rf.symbols.patterns.matcher import SyntaxMatcher

        return SyntaxMatcher(query, engine)
    matcher = _text_matcher(query, engine)
    if query.invert:
        return Inverted(matcher)
    return matcher


@lru_cache(maxsize=4)
def _text_matcher(query: Query, engine: Engine) -> Matcher:
    try:
        if query.pcre:
            from rf.match.pcre import Pcre

            return Pcre(query, engine)
        if words := _many_words(query):
            from rf.match.words import WordList

            return WordList(query, words, engine)
    except ImportError as error:
        message = f"The package {error.name} is not installed."
        raise Failure("ENVIRONMENT", message, f"Run: {command_for(str(error.name))}") from None
    return compile_query(query, engine)


def _many_words(query: Query) -> list[str]:
    """The patterns as plain words, if they are many and nothing else."""
    words = list(query.patterns) if query.fixed else "|".join(query.patterns).split("|")
    if len(words) < MANY_WORDS or not all(words) or (query.multiline and query.boundary == "line"):
        return []
    characters = set("".join(words))
    is_plain = characters.isdisjoint("\r\n") and (query.fixed or characters.isdisjoint(NOT_LITERAL))
    return words if is_plain else []
