"""The matcher for each kind of query."""

from functools import lru_cache

from rf.matchers.matcher import Matcher
from rf.matchers.pattern import compile_query
from rf.matchers.regex import engine
from rf.model.failure import Failure
from rf.model.request import Query

MANY_WORDS = 64  # from about here, a regex of them in any letter case is slower than a list
NOT_LITERAL = frozenset(r"\.+*?()[]{}^$")


def matcher_for(query: Query) -> Matcher:
    """Raises PatternError."""
    if query.kind == "syntax":
        from rf.matchers.syntax import SyntaxMatcher

        return SyntaxMatcher(query)
    matcher = _text_matcher(query, engine().NAME)
    if query.invert:
        from rf.matchers.inverted import Inverted

        return Inverted(matcher)
    return matcher


@lru_cache(maxsize=4)
def _text_matcher(query: Query, engine_name: str) -> Matcher:
    try:
        if query.pcre:
            from rf.matchers.pcre import Pcre

            return Pcre(query)
        if words := _many_words(query):
            from rf.matchers.words import WordList

            return WordList(query, words)
    except ImportError as error:
        message = f"The package {error.name} is not installed."
        raise Failure("ENVIRONMENT", message, f"Run: pip install {error.name}") from None
    return compile_query(query)


def _many_words(query: Query) -> list[str]:
    """The patterns as plain words, if they are many and nothing else."""
    words = list(query.patterns) if query.fixed else "|".join(query.patterns).split("|")
    if len(words) < MANY_WORDS or not all(words) or (query.multiline and query.boundary == "line"):
        return []
    characters = set("".join(words))
    is_plain = characters.isdisjoint("\r\n") and (query.fixed or characters.isdisjoint(NOT_LITERAL))
    return words if is_plain else []
