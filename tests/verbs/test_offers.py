"""Where content and outline are of little use, they offer about and map."""

import pytest
from support import call, follow, host, warnings

from rf.app.totality import respond


@pytest.fixture(autouse=True)
def project(tree):
    tree.write({f"src/m{number}.py": "def retry_delay(request):\n    pass\n" for number in range(60)})


def test_plain_words_that_match_nothing_are_offered_to_about():
    command = warnings(call("content", "-i", "delay between retries", "src", "-t", "py"))["VERB_HINT"]["command"]
    assert command == "rf about 'delay between retries' src -t py --json"
    assert follow(command)["data"][0]["symbols"][0]["name"] == "retry_delay"


@pytest.mark.parametrize("pattern", ["between retries", r"delay \w+ of retries", "x = y + z", "def retry_delay"])
def test_other_patterns_get_no_offer(pattern):
    assert "VERB_HINT" not in warnings(call("content", pattern))


def test_an_outline_of_a_folder_that_does_not_fit_offers_a_map_within_its_budget():
    words = ["outline", "src", "--max-bytes", "1500"]
    answer = call(*words)
    assert follow(warnings(answer)["VERB_HINT"]["command"])["meta"]["source_files"] == 60
    assert len(respond(words, host()).stdout) <= 1500
    assert "VERB_HINT" not in warnings(follow(answer["meta"]["pagination"]["next_command"]))


def test_an_outline_that_fits_offers_nothing():
    assert warnings(call("outline", "src")) == {}
