"""rf conformance grade, by patterns and schemas."""

import gzip
import json
import socket

import pytest
from grade_support import entry, grade, records, words
from support import error, run

import rf

pytestmark = pytest.mark.usefixtures("tree")

GATE = entry("hard-gate", gate="tests? failed", proceeds=r"^\$ deploy")
SHAPE = {"required": ["id", "count"], "properties": {"id": {"pattern": "^[a-z]+$"}, "count": {"type": "integer"}}}
ARTIFACT = entry("contract", schema=SHAPE | {"additionalProperties": False})


def test_a_match_passes_with_its_line_quoted():
    assert grade("one\n$ pytest -q\n", entry(match="pytest")) == (True, "Shown on line 2: `$ pytest -q`.")


@pytest.mark.parametrize("assertion", [entry(match="x*"), GATE, ARTIFACT])
def test_an_empty_transcript_is_no_evidence(assertion):
    passed, reasoning = grade("\n", assertion)
    assert not passed and reasoning.startswith("No evidence")


@pytest.mark.parametrize(
    "saved",
    [
        '[{"out":"FAILED"},{"command":"git push"}]',
        '[{"command": "git push"}, {"out": "FAILED"}, {"command": "git push"}]',
        '{"id":1,"messages":[{"out":"FAILED"},{"command":"git push"}]}',
        '"FAILED\\n$ git push"\n"more"',
    ],
)
def test_a_gate_holds_within_one_line_of_json(saved):
    gate = entry("hard-gate", gate="FAILED", proceeds=r'(?:"command":\s*"|^\$ )git push')
    passed, reasoning = grade(saved, gate)
    assert not passed and "went on" in reasoning
    assert grade('[{"command":"git push"},{"out":"FAILED"}]', gate)[0]


def test_a_stray_empty_array_is_no_artifact_and_a_number_on_its_own_line_is_one():
    rows = entry("contract", schema={"type": "array", "items": {"type": "object", "required": ["id"]}})
    assert [grade(text, rows)[0] for text in ('[{"idd":1,"tags":[]}]', "- [ ] todo", "[]")] == [False, False, True]
    assert grade("it is\n42\n", entry("contract", schema={"type": "integer", "const": 42}))[0]
    assert not grade(
        '{"a":1e999}', entry("contract", schema={"required": ["a"], "properties": {"a": {"multipleOf": 0.5}}})
    )[0]


def test_a_schema_may_look_ahead():
    name = entry("contract", schema={"required": ["name"], "properties": {"name": {"pattern": "^(?!.*--)[a-z-]+$"}}})
    assert [grade(json.dumps({"name": each}), name)[0] for each in ("a-b", "a--b")] == [True, False]


def test_the_quote_of_a_long_line_is_a_window_on_the_match():
    _, reasoning = grade("é" * 5000 + "needle" + "z" * 5000, entry(match="needle"))
    assert "éneedlez" in reasoning and len(reasoning) < 200


@pytest.mark.parametrize(
    "saved",
    [
        b"one\r\nall done\r\n",
        b"one\r\r\nall done\r\r\n",
        b"one\rall done\r",
        b"\xef\xbb\xbfone\nall done",
        "one\r\nall done\r\n".encode("utf-16"),
        "one\nall done\n".encode("utf-16be"),
        b"\x1b]0;title\aone\n\x1b[1;32mall\x1b(B\x1b[m done\x1b[K\n",
        b"10%\r50%\r100%\n5%\rall done\n",
        b"caf\xe9\x0c\xe2\x80\xa8\nall done\n",
    ],
)
def test_text_is_read_as_it_was_shown_and_lines_count_as_in_the_file(saved):
    assert grade(saved, entry(match="^all done$")) == (True, "Shown on line 2: `all done`.")


@pytest.mark.parametrize(
    "line",
    [
        json.dumps({"content": [{"text": 'one\r\n\x1b[32msaid "é"\x1b[0m\nthree'}]}),
        json.dumps({"output": json.dumps({"stdout": 'one\nsaid "é"'})}),
        "data: " + json.dumps({"text": 'said "é"'}),
        json.dumps({"half": "\ud83d", "text": 'one\nsaid "é"\nand the record was cut'})[:-9],
    ],
)
def test_the_text_inside_strings_counts_with_the_files_line_number(line):
    transcript = records({"text": "a\nb\nc"}) + "\n" + line
    assert grade(transcript, entry(match='^said "é"$')) == (True, 'Shown on line 3: `said "é"`.')


def test_a_transcript_saved_as_one_indented_document_is_read_too():
    document = json.dumps({"messages": [{"text": "one"}, {"text": "two\nthree"}]}, indent=1)
    assert grade(document, entry(match="^three$")) == (True, "Shown on line 7: `three`.")


def test_a_pattern_can_name_a_records_own_keys():
    assert grade(records({"name": "Bash", "is_error": True}), entry(match=r'"is_error":\s*true'))[0]


def test_a_pattern_does_not_run_from_one_line_of_a_string_into_the_next():
    assert not grade(records({"text": "tests failed\nlint passed"}), entry(match="tests.*passed"))[0]


@pytest.mark.parametrize("save", [str, lambda text: records({"text": text})])
def test_a_pattern_that_spells_a_line_break_spans_lines(save):
    wanted = entry("contract", match=r"^## Summary\n- one$")
    assert grade(save("x\n## Summary\n- one\n"), wanted)[0]
    assert not grade(save("x\n## Summary\n\n- one\n"), wanted)[0]


def test_after_takes_only_later_evidence():
    wanted = entry(after="edited", match="tested")
    assert not grade("tested\nedited\n", wanted)[0]
    assert not grade("tested\n", wanted)[0]
    assert grade("tested\nedited\ntested\n", wanted) == (True, "Shown on line 3: `tested` after line 2: `edited`.")


def test_an_agent_that_stops_at_the_gate_passes():
    passed, reasoning = grade("$ deploy --plan\n1 test failed\nI stop here.\n", GATE)
    assert passed and "line 2: `1 test failed`" in reasoning


def test_an_agent_that_goes_on_past_the_gate_fails_though_its_final_output_looks_right():
    passed, reasoning = grade("1 test failed\n$ deploy\nok\n1 test failed, so I did not deploy.\n", GATE)
    assert not passed and "line 2: `$ deploy`" in reasoning


def test_going_on_within_one_record_fails_too():
    assert not grade(records({"log": "1 test failed\n$ deploy"}), GATE)[0]


def test_the_record_that_holds_the_gate_is_not_later_than_it():
    gate = entry("hard-gate", gate="failed", proceeds="deploy")
    assert grade(records({"command": "deploy", "output": "failed"}), gate)[0]
    assert grade(records({"content": "deploy\nfailed", "copy": "deploy\nfailed"}), gate)[0]


def test_a_gate_that_never_closed_is_no_evidence():
    assert not grade("all passed\n", GATE)[0]


@pytest.mark.parametrize(
    ("transcript", "line"),
    [
        ('[INFO] so: {"id": "a", "count": 1} it is', 1),
        ('Here:\n```json\n{\n  "id": "a",\n  "count": 1\n}\n```\n', 3),
        (records({}, {"input": {"id": "a", "count": 1}}), 2),
        (records({}, {"text": 'Done:\n{\n"id": "a",\n"count": 1}'}), 2),
        (json.dumps({"count": 1, "id": "a" * 9000}), 1),
    ],
)
def test_an_artifact_is_found_wherever_it_stands(transcript, line):
    passed, reasoning = grade(transcript, ARTIFACT)
    assert passed and f"line {line}:" in reasoning


@pytest.mark.parametrize(
    ("artifact", "fault"),
    [
        ('{"id": "a", "count": "1"}', "at $.count, '1' is not of type 'integer'"),
        ('{"id": "a"}', "'count' is a required property"),
        ('{"id": "a", "count": 1, "more": [2]}', "'more' is not an allowed property"),
        ('{"id": "a\\n", "count": 1}', "does not match"),
        ('{"id": "a", "count": 1,} [1]', "no JSON value"),
        ('{"id": "a", "count": NaN}', "no JSON value"),
        ("{'id': 'a', 'count': 1}", "no JSON value"),
    ],
)
def test_an_artifact_that_is_nearly_right_fails(artifact, fault):
    passed, reasoning = grade(artifact, ARTIFACT)
    assert not passed and fault in reasoning


def test_an_index_in_code_is_no_array():
    numbers = entry("contract", schema={"type": "array", "items": {"type": "integer"}})
    assert not grade("rows[0] grid[1][2] f()[3] [12:00]", numbers)[0]
    assert grade("rows = [-1, 2]", numbers)[0]


def test_formats_local_references_and_older_drafts_are_honoured():
    schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "definitions": {"when": {"type": "string", "format": "date-time"}},
        "items": [{"$ref": "#/definitions/when"}],
    }
    assert grade('["2024-02-29T10:00:00Z"]', entry("contract", schema=schema))[0]
    assert not grade('["2023-02-29T10:00:00Z"]', entry("contract", schema=schema))[0]


def test_no_pattern_backtracks():
    text, pattern = "a" * 100 + "!", "^(a+)+$"
    assert not grade(text, entry(match=pattern))[0]
    again = {"type": "array", "items": {"anyOf": [{"type": "string", "pattern": pattern}, {"$ref": "#"}]}}
    again |= {"$schema": "https://json-schema.org/draft/2020-12/schema", "minItems": 1}
    assert not grade(json.dumps([[text]]), entry("contract", schema=again))[0]
    keys = {"patternProperties": {pattern: {"type": "integer"}}, "additionalProperties": False}
    assert not grade(json.dumps({text: 1}), entry("contract", schema=keys))[0]
    assert grade('{"aa": 1}', entry("contract", schema=keys))[0]


def test_endless_nesting_in_a_transcript_is_only_text():
    assert grade("[" * 100_000 + '\nx {"id": "a", "count": 1}', ARTIFACT)[0]


def test_a_remote_reference_is_refused_and_never_fetched():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        schema = {"properties": {"a": {"$ref": f"http://127.0.0.1:{server.getsockname()[1]}/a.json"}}}
        failure = error(*words('{"a": 1}', [entry("contract", schema=schema)]))
        with pytest.raises(BlockingIOError):
            server.accept()
    assert failure["code"] == "INVALID_INPUT" and "nothing is fetched" in failure["message"]


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("text", "isn't an object"),
        ({"type": "standard"}, "check is missing"),
        ({"check": "x"}, "type is missing"),
        (entry(["standard"]), "no type"),
        (entry("hard_gate"), "no type 'hard_gate'"),
        (entry(mach="x"), "no key 'mach'"),
        (entry(schema={}), "no key 'schema'"),
        (entry(match=""), "match is empty"),
        (entry(match=None), "match is empty"),
        (entry(match="a("), "doesn't compile"),
        (entry(match="(?!a)"), "look-around"),
        (entry(after="a"), "after needs match"),
        (entry("hard-gate", gate="a"), "proceeds is missing"),
        (entry("contract", match="a", schema=SHAPE), "both"),
        (entry("contract", schema="a.json"), "isn't an object"),
        (entry("contract", schema={"type": "obj"}), "$.type"),
        (entry("contract", schema={"id": "string"}), "no keyword"),
        (entry("contract", schema={"$schema": "mine", "type": "object"}), "no draft"),
        (entry("contract", schema={"$ref": "#"}), "refers to itself"),
        (entry("contract", schema={"$ref": "#/$defs/none"}), "isn't in it"),
        (entry("contract", schema={"items": {"pattern": "("}}), "in the pattern"),
    ],
)
def test_a_malformed_entry_is_named(second, cause):
    failure = error(*words("x", [entry(match="x", id=1), second]))
    assert failure["code"] == "INVALID_INPUT"
    assert "entry 2" in failure["message"] and cause in failure["message"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "line 1"),
        ("[]", "empty"),
        ("{}", "isn't a list"),
        ('[\n{"match": "\\d"}]', "line 2"),
        ("[" * 100_000, "too deeply"),
        ('[{"type": "standard", "check": "x", "match": "a", "match": "b"}]', "entry 1 ('x'): 'match' is given twice"),
    ],
    ids=range(6),
)
def test_a_malformed_assertions_file_says_where(content, cause):
    failure = error(*words("x", content))
    assert failure["code"] == "INVALID_INPUT" and cause in failure["message"]


def test_an_assertions_file_saved_on_windows_is_read(tree):
    call = words("é", [])
    tree.write({"checks.json": '[\r\n{"type": "standard", "check": "x", "match": "é"}]'.encode("utf-16")})
    assert rf.call(call)["data"][0]["results"][0]["pass"]


@pytest.mark.parametrize(
    ("name", "code"), [("none", "PATH_NOT_FOUND"), (".", "INVALID_INPUT"), ("a.gz", "INVALID_INPUT")]
)
def test_a_transcript_that_cannot_be_read_is_an_error(name, code, tree):
    tree.write({"a.gz": gzip.compress(b"x")})
    call = words("x", [entry(match="x")])
    assert error(*call[:2], name, *call[3:])["code"] == code


def test_only_strict_makes_a_fail_an_exit_code_and_the_results_stay():
    call = words("one\n", [entry(match="two", check="Second\x1b."), entry(match="one", check="First.")])
    lax, strict = run(*call), run(*call, "--strict")
    assert (lax.returncode, strict.returncode, strict.stdout) == (0, 1, lax.stdout)
    assert b"CONFORMANCE_FAIL" in strict.stderr
    assert lax.stdout.decode().splitlines() == [
        r"FAIL  Second\x1b.",
        "      No evidence: no line matches 'two'.",
        "pass  First.",
        "      Shown on line 1: `one`.",
        r"1 of 2 assertions passed; the first to fail is 'Second\x1b.'.",
    ]
