"""The matcher for each kind of query."""

from rf.matchers.matcher import Matcher
from rf.matchers.pattern import compile_query
from rf.model.request import Query


def matcher_for(query: Query) -> Matcher:
    if query.kind == "syntax":
        from rf.matchers.syntax import SyntaxMatcher

        return SyntaxMatcher(query)
    return compile_query(query)
