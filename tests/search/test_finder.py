"""The quick count of a question's terms, against the plain one."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rf.match.regex import engine_named
from rf.search.discovery.finder import Finder
from rf.search.discovery.question import parse

QUESTION = parse("retry_delay of HTTP requests 404 in the cfg запрос 请求失败")
PIECES = "retry Retry RETRIES delay Delay http HTTP request Requests 404 1 config x X Запрос 请求 失败 _ . ( -".split()


@pytest.fixture(scope="module", params=["", "re2"])
def finder(request):
    return Finder(QUESTION, engine_named(request.param))


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from([*PIECES, " ", "\n"]), max_size=12))
def test_counting_by_runs_finds_each_word_that_the_places_have(finder, pieces):
    text = "".join(pieces).encode()
    assert finder.count(text)[0] == finder.counts(finder.places(text))
