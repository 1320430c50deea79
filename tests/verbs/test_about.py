"""rf about: code by the words that it is about."""

import json
import os

import pytest
from support import call, error, follow, host, run, warnings
from warm_support import cold, needs_linux, settle, warm, watching

from rf.app.totality import respond

RETRY = '''\
import time


def unrelated():
    return 1


def compute_backoff(attempt):
    """Delay before a failed request is retried."""
    return 2**attempt
'''
QUESTION = "delay between retries of requests"


@pytest.fixture
def project(tree):
    return tree.init().write(
        {
            "src/retry.py": RETRY,
            "src/client.py": "def request():\n    pass\n",
            "src/other.py": "def nothing():\n    pass\n",
            "tests/test_retry.py": "def test_retry():\n    assert compute_backoff(1)  # delay of a retried request\n",
            "docs/guide.md": "# Retries\n\nThe delay between retries of requests is a marmot.\n",
            ".gitignore": "node_modules/\ndist/\n",
            "node_modules/dep/retry.js": "function retryDelay(request) { return walrus }\n",
        }
    )


def files(*words):
    return [row["file"] for row in call("about", *words)["data"]]


def plain(*words):
    return respond(["about", *words], host(json=False)).stdout.decode()


def test_the_best_file_comes_first_with_its_symbol_its_line_and_its_words(project):
    answer = call("about", QUESTION)
    best = answer["data"][0]
    assert {row["file"] for row in answer["data"]} == {"src/retry.py", "src/client.py", "tests/test_retry.py"}
    assert (best["file"], best["words"]) == ("src/retry.py", ["delay", "retries", "requests"])
    assert [(each["name"], each["signature"]) for each in best["symbols"]] == [
        ("compute_backoff", "def compute_backoff(attempt)")
    ]
    assert [each["line"] for each in best["matches"]] == [9]


def test_the_plain_view_has_no_note_where_there_is_no_news(project):
    assert plain("backoff delay", "src") == (
        "src/retry.py  (backoff delay)\n"
        "8-10 def compute_backoff(attempt)\n"
        ' 9:"""Delay before a failed request is retried."""\n'
    )


def test_missing_words_are_as_typed_and_a_word_of_the_docs_is_not_among_them(project):
    assert call("about", "Zebras retry marmot quokkaTail")["meta"]["missing_words"] == ["Zebras", "quokkaTail"]
    assert "not found: Zebras" in plain("Zebras retry")


@pytest.mark.parametrize(
    ("question", "code"),
    [
        ("retries", "maxRetryCount"),
        ("retry", "MAX_RETRIES"),
        ("parsing headers", "HTTPHeaderParse"),
        ("make", "making"),
        ("URLs", "base_url"),
        ("configuration", "cfg"),
        ("auth", "authenticate"),
        ("websocket", "WebSocket"),
        ("WebSocket", "websocket"),
        ("status 404", "x = 404"),
        ("повторные запросы", "# Запрос"),
        ("重试请求的延迟", "# 请求失败"),
        ("CAFÉ", "# cafe\u0301"),
        ("किताब", "# किताब"),
    ],
)
def test_a_word_is_found_in_its_other_forms(tree, question, code):
    tree.write({"a.py": code + "\n", "b.py": "pass\n"})
    assert files(question) == ["a.py"]


@pytest.mark.parametrize(("question", "code"), [("port", "support"), ("log", "login"), ("404", "x = 14045")])
def test_a_word_is_not_found_inside_another(tree, question, code):
    tree.write({"a.py": code + "\n"})
    answer = call("about", question)
    assert (answer["data"], answer["meta"]["missing_words"], answer["meta"]["complete"]) == ([], [question], True)


@pytest.mark.parametrize("other", ["tests/a.py", "examples/a.py", "vendor/a.py", "a_pb2.py", "App.Tests/a.py"])
def test_the_product_comes_before_what_serves_it(tree, other):
    tree.write({other: "cookie = jar\n" * 3, "z.py": "cookie = jar\n"})
    assert files("cookie jar") == ["z.py", other]


def test_tests_count_in_full_when_they_are_asked_for(project):
    assert files("tests of the retry delay")[0] == "tests/test_retry.py"


def test_words_side_by_side_beat_the_same_words_apart(tree):
    tree.write({"a.py": "# cookie one two jar\n", "b.py": "# one two cookie jar\n"})
    assert files("cookie jar") == ["b.py", "a.py"]


def test_the_file_that_defines_an_identifier_beats_those_that_use_it(tree):
    tree.write({"a.py": "def f():\n" + "    load_object(1)\n" * 3, "b.py": "def load_object(x):\n    pass\n"})
    assert files("load_object fails")[0] == "b.py"


def test_a_stack_trace_leads_to_its_file(project):
    trace = (
        'Traceback (most recent call last):\n  File "/app/src/retry.py", line 310, in compute_backoff\n'
        "    return 2**attempt\nTypeError: unsupported operand at 0x7f3a2c001230"
    )
    answer = call("about", trace)
    assert answer["data"][0]["symbols"][0]["name"] == "compute_backoff"
    assert not [word for word in answer["meta"]["missing_words"] if "310" in word or "0x" in word]


def test_docs_and_dependencies_are_ranked_where_they_are_pointed_at(project):
    project.write({"docs/conf.py": "delay = 1\n"})
    assert "docs/guide.md" not in files(QUESTION)
    assert files(QUESTION, "docs")[0] == files(QUESTION, "-t", "md")[0] == "docs/guide.md"
    assert files(QUESTION, "docs/guide.md") == ["docs/guide.md"]
    assert files(QUESTION, "node_modules") == ["node_modules/dep/retry.js"]


def test_docs_and_then_dependencies_answer_where_the_source_has_nothing(project):
    assert files("marmot") == ["docs/guide.md"]
    assert "no source code among them" in plain("marmot")
    (row,) = call("about", "walrus")["data"]
    assert (row["file"], row["surfaced_by"], row["third_party"]) == ("node_modules/dep/retry.js", "ignore", True)


def test_installed_packages_are_left_out_even_without_git(tree):
    tree.write({"a.py": "jar\n", "node_modules/jar.js": "jar\n", "env/pyvenv.cfg": "", "env/lib/jar.py": "jar\n"})
    assert files("jar") == ["a.py"]


def test_what_git_tracks_in_an_ignored_folder_is_the_projects(project):
    project.write({"dist/tool/backoff.py": "backoff = 1\n", "dist/tool/built.py": "backoff = 1\n"})
    project.git("add", "-f", "dist/tool/backoff.py")
    assert [name for name in files("backoff") if name.startswith("dist")] == ["dist/tool/backoff.py"]


def test_scope_flags_narrow_it_and_overlapping_paths_give_a_file_once(project):
    assert files(QUESTION, "-g", "!retry.py", "-g", "!tests") == ["src/client.py"]
    assert files(QUESTION, "src", "./src/retry.py") == ["src/retry.py", "src/client.py"]
    assert run("about", QUESTION, "src", "-l").stdout == b"src/retry.py\nsrc/client.py\n"


@pytest.mark.parametrize(
    "saved", [RETRY.encode("utf-8-sig"), RETRY.encode("utf-16"), RETRY.replace("\n", "\r\n").encode(), RETRY.rstrip()]
)
def test_a_file_answers_alike_however_it_was_saved(tree, saved):
    tree.write({"a.py": RETRY})
    clean = call("about", QUESTION)["data"]
    tree.write({"a.py": saved})
    assert call("about", QUESTION)["data"] == clean


def test_bodies_come_with_function_context_and_a_long_one_is_cut(tree):
    tree.write({"a.py": RETRY, "b.py": "def marmot():\n" + "    pass\n" * 200})
    assert call("about", "backoff", "-W")["data"][0]["symbols"][0]["body"] == RETRY.splitlines()[7:]
    symbol = call("about", "marmot", "-W")["data"][0]["symbols"][0]
    assert (len(symbol["body"]), symbol["cut"]) == (80, True)


def test_credentials_are_masked_in_lines_signatures_and_bodies(tree):
    secret = "hunter2Xk9Qz7Lm4Vb"
    tree.init().write({".gitignore": "local.py\n", ".env": f"MAILER_PASSWORD={secret}\n"})
    tree.write({"local.py": f'def connect(password="{secret}"):\n    password = "{secret}"\n'})
    for words in (["mailer"], ["connect password", "-W"]):
        answer = call("about", *words)
        assert answer["data"][0]["masked"]
        assert secret not in json.dumps(answer)
        assert secret in json.dumps(call("about", *words, "--reveal"))


def test_pages_have_eight_rows_and_lose_none(tree):
    tree.write({f"m{number:02}.py": "def f():\n" + "    jar()\n" * number for number in range(1, 21)})
    answer, seen = call("about", "jar"), []
    assert len(answer["data"]) == 8
    while command := answer["meta"]["pagination"]["next_command"]:
        seen += answer["data"]
        answer = follow(command)
    assert seen + answer["data"] == call("about", "jar", "--all")["data"]
    assert len(seen + answer["data"]) == 20


def test_that_worse_files_follow_is_no_news_but_that_some_are_not_ranked_is(tree):
    tree.write({f"m{number}.py": "jar()\n" for number in range(101)})
    first = run("about", "jar")
    assert first.stdout.split(b"\n\n")[-1].startswith(b"Next: rf about jar --cursor")
    assert first.stderr == b""
    assert "101 files have some of the words, of which the best 100 are ranked." in plain("jar", "--all")


def test_the_answer_is_the_same_with_any_number_of_workers(tree):
    tree.write({f"d{n % 7}/m{n}.py": f"def f{n}():\n" + "    cookie(jar)\n" * (n % 5) for n in range(400)})
    one = run("about", "cookie jar", "-j", "1", env={"PYTHONHASHSEED": "1"}).stdout
    assert one.count(b"  (cookie jar)") == 8
    assert run("about", "cookie jar", "-j", "3", env={"PYTHONHASHSEED": "2", "RF_START_METHOD": "spawn"}).stdout == one


@needs_linux
@pytest.mark.parametrize("words", [["about", QUESTION], ["map"]])
def test_a_watcher_gives_the_same_bytes(project, words):
    with watching(project.root):
        settle(project.root)
        assert warm(words, project.root) == cold(words, project.root)


def test_an_answer_that_ran_out_of_time_says_so_and_calls_no_word_missing(project):
    answer = call("about", QUESTION, "--timeout", "0.000001")
    assert (answer["meta"]["complete"], answer["meta"]["missing_words"]) == (False, [])
    assert "TIMEOUT" in warnings(answer)


def test_large_data_is_read_only_where_nothing_else_answers(project):
    project.write({"data.csv": "1,2\n" * 300_000 + "retry,quokka\n"})
    assert "data.csv" not in files("retry")
    assert files("quokka") == ["data.csv"]
    cut_short = call("about", "quokka", "--max-filesize", "1M")
    assert cut_short["meta"]["complete"] is False
    assert follow(warnings(cut_short)["LARGE_SKIPPED"]["command"])["data"][0]["matches"][0]["line"] == 300_001


def test_a_named_file_that_is_no_text_makes_the_answer_incomplete(tree):
    tree.write({"a.bin": b"\x7fELF\1\0\0\0\0\0\0\0\0\3 retry"})
    os.mkfifo("pipe")
    assert [call("about", "retry", path)["meta"]["complete"] for path in ("a.bin", "pipe")] == [False, False]


def test_a_link_out_of_the_tree_makes_the_answer_incomplete(project, tmp_path_factory):
    os.symlink(tmp_path_factory.mktemp("outside"), "linked")
    assert call("about", QUESTION)["meta"]["complete"] is False


@pytest.mark.parametrize("question", ["", "  ", "what is the", "?! ++", "_", "a 1", "\udcff"])
def test_a_question_without_a_usable_word_is_refused(project, question):
    refusal = error("about", question)
    assert (refusal["code"], "no word" in refusal["message"]) == ("INVALID_INPUT", True)


def test_a_question_past_the_limit_is_refused(project):
    assert files("retry " * 1600)
    assert "the limit is 10000" in error("about", "retry " * 1700)["message"]


def test_a_question_that_is_not_quoted_gets_the_quoted_form(project):
    assert error("about", "delay", "of", "tests", "again", "src")["did_you_mean"] == (
        "rf about 'delay of tests again' src --json"
    )
    assert error("about", "retry delay", "scr")["did_you_mean"] == "rf about 'retry delay' src --json"
