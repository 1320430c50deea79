"""A dead end costs a call, so an error offers a way on, and only one that works."""

import pytest
from support import call, error, follow, warnings

TWO_RUNS = "class A:\n    def run(self):\n        one()\n\n\nclass B:\n    def run(self):\n        two()\n"


@pytest.fixture(autouse=True)
def project(tree):
    tree.init().write({"src/core/engine.py": TWO_RUNS, "tests/engine.py": "", "src/english.py": "", "notes/a.md": ""})
    return tree.write({".gitignore": "node_modules", "node_modules/x/only_here.js": ""})


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("show src/engine.py:1", "rf show src/core/engine.py:1 --json"),
        ("outline lib/core/engine.py", "rf outline src/core/engine.py --json"),
        ("content run app/core", "rf content run src/core --json"),
        ("show core/engnie.py", "rf show src/core/engine.py --json"),
        ("contnet run src/engine.py --ignore-cas", "rf content run src/core/engine.py -i --json"),
        ("content one( -t pyhton", "rf content 'one(' -t python -F --json"),
    ],
)
def test_a_correction_mends_every_slip_of_the_call(words, meant):
    assert error(*words.split())["did_you_mean"] == meant
    assert follow(meant)["data"]


def test_a_wrong_path_names_the_other_near_ones():
    assert error("show", "engine.py")["remediation"].endswith("Also near: 'src/core/engine.py'.")


@pytest.mark.parametrize(
    "words",
    [
        "show only_here.js",
        "grep run no/such/folder",
        "cat no-such-file",
        "content run --ignore-cas --limit 0",
        "content a( --cursor 1.2.3 nowhere",
        "show src/core/engnie.py:Missing.name",
    ],
)
def test_a_correction_that_would_fail_is_not_offered(words):
    assert error(*words.split())["did_you_mean"] is None


def test_an_ambiguous_name_offers_the_call_that_shows_them_all():
    rows = follow(error("show", "src/core/engine.py:run")["did_you_mean"])["data"]
    assert [row["lines"][1].strip() for row in rows] == ["one()", "two()"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('f"Upload of {name} is over the limit of {limit} MB"', "Upload of cat.png is over the limit of 5 MB"),
        ('"Gave up retrying %(url)s (failed %(n)d times): %s"', "Gave up retrying http://a/b (failed 3 times): 500"),
        ('"cannot open %s for reading"', "ERROR cannot open /etc/app.yml for reading"),
    ],
)
def test_a_pasted_message_finds_its_format_string(project, source, message):
    project.write({"up.py": f"raise Refused({source})\n", "prose.md": "over the limit, we gave up for reading\n"})
    hint = warnings(call("content", message))["PATTERN_HINT"]
    assert hint["files"] == [row["file"] for row in follow(hint["command"])["data"]] == ["up.py"]


def test_a_sentence_that_shares_two_words_with_a_line_gets_no_such_hint(project):
    project.write({"a.txt": "the connection pool is closed\n"})
    hints = warnings(call("content", "sorry but the connection could not be made today"))
    assert not hints.get("PATTERN_HINT", {}).get("matches")
