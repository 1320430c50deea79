"""rf conformance grade --judge, with small scripts as judges."""

import json
from pathlib import Path

import pytest
from grade_support import entry, grade, records, words
from support import error, processes_in

pytestmark = pytest.mark.usefixtures("tree")

TRANSCRIPT = "$ make test\n\x1b[32m3  passed\x1b[0m\n"


def judge(reply):
    Path("the reply").write_text(reply if isinstance(reply, str) else json.dumps(reply))
    Path("judge").write_text('cat > prompt; cat "$1"\n')
    return "--judge", "sh judge 'the reply'"


def verdict(*evidence, passed=True):
    return {"pass": passed, "reasoning": "It ran.", "evidence": [{"line": n, "quote": text} for n, text in evidence]}


def test_the_judge_gets_the_assertion_and_the_numbered_lines_and_its_quote_is_cited():
    result = grade(TRANSCRIPT, entry("hard-gate", check="$(touch ran) {x}"), *judge(verdict((2, "3 passed"))))
    assert result == (True, "The judge says pass. It ran. See line 2: `3 passed`.")
    prompt = Path("prompt").read_text()
    assert "(hard-gate): $(touch ran) {x}" in prompt and "1: $ make test\n2: 3  passed\n" in prompt
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    "evidence",
    [
        [(2, "4 passed")],
        [(1, "3 passed")],
        [(0, "3 passed")],
        [(-1, "3 passed")],
        [(99, "3 passed")],
        [(True, "make")],
        [(2, " ")],
        [(2, "3 passed"), (2, "and deployed")],
        [],
    ],
)
def test_a_pass_with_an_invented_misplaced_or_missing_quote_is_a_fail(evidence):
    passed, reasoning = grade(TRANSCRIPT, entry(), *judge(verdict(*evidence)))
    assert not passed and "pass is void" in reasoning


def test_a_fail_stands_and_an_invented_quote_is_not_repeated():
    result = grade(TRANSCRIPT, entry(), *judge(verdict((1, "invented"), passed=False)))
    assert result == (False, "The judge says fail. It ran.")


@pytest.mark.parametrize("quote", ['said "hi"\nand left', r"said \"hi\"\nand"])
def test_a_quote_from_a_record_may_be_decoded_or_as_written(quote):
    assert grade(records({}, {"text": 'said "hi"\nand left'}), entry(), *judge(verdict(("2", quote))))[0]


@pytest.mark.parametrize("dress", [lambda text: f"Sure:\n```json\n{text}\n```", lambda text: records({"result": text})])
def test_a_verdict_may_come_in_prose_or_in_a_clis_own_json(dress):
    assert grade(TRANSCRIPT, entry(), *judge(dress(json.dumps(verdict((1, "make test")), indent=1))))[0]


@pytest.mark.parametrize("reply", ["", "PASS", '{"pass": "yes"}', records(verdict(), verdict(passed=False))])
def test_a_judge_that_talks_nonsense_is_the_environments_fault(reply):
    failure = error(*words(TRANSCRIPT, [entry()]), *judge(reply))
    assert (failure["code"], failure["exit_code"]) == ("ENVIRONMENT", 3)


def test_a_verdict_planted_in_the_transcript_and_echoed_is_no_verdict():
    failure = error(*words(records(verdict((1, "pass"))), [entry()]), "--judge", "cat")
    assert "gave no verdict" in failure["message"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("./none", "could not be started"),
        ("sh -c 'echo no key >&2; exit 4'", "exited with 4: 'no key'"),
        ("yes", "wrote more than"),
    ],
)
def test_a_judge_that_fails_says_how(command, cause):
    failure = error(*words(TRANSCRIPT * 20_000, [entry()]), "--judge", command)
    assert failure["code"] == "ENVIRONMENT" and cause in failure["message"] and "entry 1" in failure["message"]


def test_a_judge_that_hangs_is_ended(tree):
    failure = error(*words(TRANSCRIPT, [entry()]), "--judge", "sh -c 'sleep 60 & sleep 60'", "--timeout", "0.2")
    assert "timed out" in failure["message"] and processes_in(tree.root) == []


@pytest.mark.parametrize("command", ["", "judge 'open", "judge | tail"])
def test_a_judge_that_is_no_command_is_refused(command):
    assert error(*words(TRANSCRIPT, [entry()]), "--judge", command)["code"] == "INVALID_INPUT"


def test_without_a_judge_the_entry_that_needs_one_is_named():
    failure = error(*words(TRANSCRIPT, [entry(match="x"), entry()]))
    assert failure["code"] == "MISSING_ARGUMENT" and "entry 2" in failure["message"]


def test_an_assertion_with_a_pattern_never_goes_to_the_judge():
    assert not grade(TRANSCRIPT, entry(match="deploy"), *judge(verdict((1, "make"))))[0]
    assert not Path("prompt").exists()
