"""Symbols in `content` and `syntax`, and the verbs `def`, `outline` and `show`."""

import gzip
import json
import os
import shlex
import zipfile

import pytest
from support import call, error, filters, follow, run, warnings

CART = """\
import tax
RATE = 2


class Cart:
    @cached
    def total(self):
        # tax applies
        return tax(1) + tax(2)

    def clear(self):
        pass


tax(3)
"""


def view(*args):
    return run(*args).stdout.decode()


def pages(*args):
    envelope = call(*args)
    yield envelope
    while command := envelope["meta"]["pagination"]["next_command"]:
        yield (envelope := call(*shlex.split(command)[1:]))


@pytest.fixture
def project(tree):
    return tree.write({"cart.py": CART, "z/tax.py": "def tax(n):\n    return n\n", "tests/a.py": "def tax(): ...\n"})


def test_matches_have_their_symbol_and_role_and_definitions_come_first(project):
    rows = call("content", "tax")["data"]
    assert [row["file"] for row in rows] == ["z/tax.py", "tests/a.py", "cart.py"]
    labels = [(match.get("symbol"), match.get("role")) for match in rows[2]["matches"]]
    assert labels == [(None, "import"), ("Cart.total", "comment"), ("Cart.total", None), (None, None)]
    assert rows[2]["symbols"] == [{"name": "Cart.total", "kind": "method", "line": 6, "end_line": 9}]
    assert call("content", "tax", "--all")["data"] == rows
    assert call("content", r"def\s+tax")["data"][0]["matches"][0]["role"] == "definition"


def test_the_plain_view_has_one_header_a_symbol(project):
    lines = [
        "1:import tax",
        "@ Cart.total 6-9",
        "8:        # tax applies",
        "9:        return tax(1) + tax(2)",
        "@",
        "15:tax(3)",
    ]
    assert view("content", "tax", "cart.py").splitlines()[1:7] == lines
    assert view("content", "total|RATE", "cart.py").splitlines()[1:3] == ["2:RATE = 2", "@ def Cart.total 6-9"]
    assert "@" not in view("content", "tax", "--no-symbols")


def test_syntax_matches_have_symbols_too(project):
    (row,) = call("syntax", "tax($A)", "--lang", "python", "-W")["data"]
    assert [match.get("symbol") for match in row["matches"]] == ["Cart.total", "Cart.total", None]
    assert row["symbols"][0]["body"] == CART.splitlines()[5:9]


def test_function_context_prints_each_line_once(project):
    shown = view("content", "Cart|tax.1", "-W", "cart.py").splitlines()
    numbers = [
        int(line.replace("-", ":").split(":")[0]) for line in shown if line[:1].isdigit() and "match" not in line
    ]
    assert numbers == list(range(5, 13))


@pytest.mark.parametrize("args", [["content", "-W", "start"], ["def", "long"]])
def test_a_body_too_long_for_the_page_is_cut_and_goes_on(tree, args):
    lines = ["def long():", "    start()", *(f"    step({number})" for number in range(400))]
    tree.write({"a.py": "\n".join(lines) + "\n"})
    parts = [page["data"][0]["symbols"][0] for page in pages(*args, "--max-bytes", "3000")]
    assert len(parts) > 2 and all(part["cut"] for part in parts)
    assert [line for part in parts for line in part["body"]] == lines
    assert "(cut)" in view(*args, "--max-bytes", "3000")


@pytest.mark.parametrize(
    "content",
    ["def f(:\n ((( needle\n", "var a=1;" * 2000 + "function f(){needle()}", b"def f():\n    needle('\xff')\n"],
    ids=["broken", "minified", "not-utf8"],
)
def test_an_odd_file_never_costs_the_answer(tree, content):
    tree.write({"a.py": content, "a.js": content})
    for flags in ([], ["-W"], ["--all"]):
        assert [row["count"] for row in call("content", "needle", *flags)["data"]] == [1, 1]


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_a_file_as_windows_saves_it_has_the_same_symbols(tree, codec):
    tree.write({"cart.py": CART.replace("\n", "\r\n").encode(codec)})
    assert call("content", r"tax\(1")["data"][0]["matches"][0]["symbol"] == "Cart.total"
    body = CART.splitlines()[5:9]
    assert (
        call("def", "total")["data"][0]["symbols"][0]["body"] == call("show", "cart.py:8")["data"][0]["lines"] == body
    )


def test_without_ast_grep_a_search_still_answers(project):
    project.write({"broken/ast_grep_py.py": "raise ImportError"})

    def answer(*args):
        return json.loads(run(*args, "--json", env={"PYTHONPATH": "broken"}).stdout)

    for flags in ([], ["-W"]):
        rows = answer("content", "tax", *flags)["data"]
        assert len(rows) == 3 and not any({"symbol", "role"} & set(m) for row in rows for m in row["matches"])
    for args in (["def", "tax"], ["outline", "."]):
        assert list(warnings(answer(*args))) == ["AST_GREP_ABSENT"] and not answer(*args)["meta"]["complete"]
    assert len(answer("show", "cart.py:1")["data"][0]["lines"]) == 11


def test_def_takes_a_qualified_name(project):
    for name in ("Cart.total", "Cart::total", "def total", "total()"):
        (symbol,) = call("def", name)["data"][0]["symbols"]
        assert (symbol["name"], symbol["signature"], symbol["body"][0]) == (
            "Cart.total",
            "def total(self)",
            "    @cached",
        )
    assert error("def", "to.*al")["code"] == "INVALID_INPUT"


def test_further_definitions_have_bodies_while_the_answer_is_small(tree):
    tree.write({f"{n}.py": "def f():\n" + "    a_line_of_the_body()\n" * 30 for n in range(8)})
    envelope = call("def", "f")
    with_body = ["body" in row["symbols"][0] for row in envelope["data"]]
    assert with_body == sorted(with_body, reverse=True) and 1 < sum(with_body) < 8 == len(with_body)
    assert len(run("def", "f", "--json").stdout) <= 4000
    assert all("body" in row["symbols"][0] for row in call("def", "f", "--all")["data"])


def test_an_extension_may_be_in_capitals(tree):
    tree.write({"OLD.PY": "def total():\n    pass\n"})
    for words in (["def", "total"], ["outline", "."], ["content", "pass"]):
        assert call(*words)["data"][0]["symbols"][0]["name"] == "total"


def test_a_dependency_defines_a_name_only_if_the_project_does_not(project):
    project.write({".ignore": "node_modules\n", "node_modules/a.js": "function tax() {}\nfunction fee() {}\n"})
    assert "node_modules/a.js" not in filters(call("def", "tax"))
    assert list(filters(call("def", "tax", "--missed"))) == list(filters(call("def", "fee"))) == ["node_modules/a.js"]


@pytest.mark.parametrize(
    ("name", "line"), [("cached", "    @cached"), ("cart", "class Cart:"), ("Shop.clear", "    def clear(self):")]
)
def test_no_definition_says_where_the_name_is(project, name, line):
    envelope = call("def", name)
    hint = warnings(envelope)["PATTERN_HINT"]
    assert (envelope["data"], hint["matches"][0]["text"]) == ([], line)
    assert list(filters(follow(hint["command"]))) == ["cart.py"]


def test_only_unread_code_makes_the_lack_of_a_definition_doubtful(project):
    project.write({"cut.gz": gzip.compress(b"filler" * 99)[:20], ".ignore": "big.py\n", "big.py": "x = 1\n" * 999})
    assert call("def", "absent")["meta"]["complete"]
    assert not call("def", "absent", "--max-filesize", "1K")["meta"]["complete"]


def test_a_file_that_holds_the_name_and_cannot_be_parsed_is_no_proof_of_absence(tree):
    tree.write({"a.js": "var a=1;" * 2000 + "function draw(){}"})
    envelope = call("def", "draw")
    assert (envelope["meta"]["complete"], warnings(envelope)["UNREADABLE"]["files"]) == (False, ["a.js"])


def test_a_hint_names_the_member_that_has_the_name(tree):
    with zipfile.ZipFile("a.jar", "w", zipfile.ZIP_DEFLATED) as jar:
        jar.writestr("A.java", "class A { void draw() {} }\n")
    assert "  a.jar!A.java\n  1:class A" in view("def", "draw")


def test_references_is_corrected_to_refs(project):
    assert error("references", "tax")["did_you_mean"] == "rf refs --json tax"


def test_an_outline_nests_signatures(project):
    lines = ["cart.py", "2 RATE = 2", "5-12 class Cart", " 6-9 def total(self)", " 11-12 def clear(self)"]
    assert view("outline", "cart.py").splitlines() == lines
    project.write({"notes.txt": "", "README.md": "# Title\n\n## Part\n"})
    assert list(filters(call("outline", "."))) == ["cart.py", "z/tax.py", "tests/a.py", "README.md"]
    assert warnings(call("outline", "notes.txt"))["UNREADABLE"]["files"] == ["notes.txt"]


def test_a_long_outline_is_paged_and_a_minified_file_says_so(tree):
    tree.write({"a.py": "".join(f"def f{n}(): ...\n" for n in range(500)), "b.js": "var a=1;" * 2000})
    rows = [row for page in pages("outline", ".") for row in page["data"]]
    assert [each["name"] for row in rows for each in row["symbols"]] == [f"f{n}" for n in range(500)]
    assert rows[-1]["unparsed"] == "minified"


def test_bodies_signatures_and_headings_are_masked(tree):
    tree.write({".a.py": 'API_KEY = "plantedword"\n\n\ndef f(password="plantedword"):\n    token = "plantedword"\n'})
    tree.write({".b.md": "# token: Zq7mK29xPv81Kd4RtB6w\n\nf\n"})
    calls = [
        "def f",
        "def API_KEY",
        "outline .",
        "show .a.py .b.md",
        "content -W f",
        "show .b.md:absent",
        "show .a.py:0",
    ]
    for words in calls:
        done = run(*words.split(), "--json")
        assert b"planted" not in done.stdout and b"Zq7m" not in done.stdout, words
    assert "plantedword" in view("def", "f", "--reveal")


@pytest.mark.parametrize(
    ("target", "first", "count"),
    [
        ("", 1, 15),
        (":2-3", 2, 2),
        (":14-", 14, 2),
        (":8", 6, 4),
        (":8:5", 6, 4),
        (":1", 1, 11),
        (":Cart", 5, 8),
        (":Cart::clear", 11, 2),
    ],
)
def test_show_gives_a_file_a_range_or_a_symbol(project, target, first, count):
    (row,) = call("show", "cart.py" + target)["data"]
    assert (row["line"], row["lines"]) == (first, CART.splitlines()[first - 1 : first - 1 + count])


def test_a_range_that_runs_past_the_end_gives_what_there_is(project):
    assert call("show", "cart.py:12-99")["data"][0]["lines"] == CART.splitlines()[11:]


def test_show_reads_what_a_search_reads_and_pages_it(tree):
    lines = [f"line {number}" for number in range(20_000)]
    tree.write({"a:1!.log.gz": gzip.compress("\n".join(lines).encode("utf-16")), "empty": ""})
    rows = [row for page in pages("show", "a:1!.log.gz", "empty", "--max-bytes", "60K") for row in page["data"]]
    assert [line for row in rows for line in row["lines"]] == lines
    assert (rows[0]["cut"], rows[1]["continued"], rows[-1]["file"]) == (True, True, "empty")
    assert call("show", "a:1!.log.gz:19999-20000")["data"][0]["lines"] == lines[-2:]


def test_show_reads_a_commit_and_masks_it_as_history(tree):
    tree.init().commit("one", {"src/a.py": 'def f():\n    password = "plantedword"\n'})
    tree.git("rm", "-rq", "src")
    (row,) = call("show", "--rev", "HEAD", "src/a.py:f")["data"]
    assert (row["lines"][1], row["surfaced_by"]) == ('    password = "[masked]"', "history")
    assert error("show", "--rev", "HEAD", "src/b.py")["code"] == "PATH_NOT_FOUND"
    for revision in ("absent", "--all", "HEAD\nHEAD"):
        assert error("show", f"--rev={revision}", "src/a.py")["code"] == "INVALID_INPUT"


@pytest.mark.parametrize(
    ("target", "code", "offered"),
    [
        ("cart.py:0", "INVALID_INPUT", "RATE 2-2"),
        ("cart.py:98-99", "INVALID_INPUT", "Cart.clear 11-12"),
        ("cart.py:9-6", "INVALID_INPUT", "Cart.total 6-9"),
        ("cart.py:totl", "PATH_NOT_FOUND", "Nearest: Cart.total 6-9"),
        ("two.py:f", "AMBIGUOUS_NAME", "A.f 2-2, B.f 4-4"),
        ("crat.py:8", "PATH_NOT_FOUND", ""),
        ("z", "INVALID_INPUT", "rf outline"),
    ],
)
def test_a_bad_target_offers_the_nearest_symbols_and_a_command_that_runs(project, target, code, offered):
    project.write({"two.py": "class A:\n    def f(): ...\nclass B:\n    def f(): ...\n"})
    found = error("show", target)
    assert (found["code"], offered in found["remediation"]) == (code, True)
    assert follow(found["did_you_mean"])["data"]


def test_show_stays_inside_the_root(project, monkeypatch):
    monkeypatch.setenv("RF_ROOT", "z")
    os.symlink("../cart.py", "z/link.py")
    for target in ("cart.py", "z/link.py:1", "absent.py:1"):
        assert "outside the root" in error("show", target)["message"]


def test_a_cut_row_keeps_the_definition_of_the_very_name(tree):
    tree.write({"a.py": "".join(f"Request{n} = 1\n" for n in range(100)) + "class Request:\n    pass\n"})
    assert call("content", "Request", "--max-bytes", "1")["data"][0]["matches"][0]["text"] == "class Request:"


@pytest.mark.parametrize("name", ["errdefs.IsGone", "is::IsGone", "pkg.errdefs.IsGone"])
def test_a_name_may_be_qualified_by_its_module(tree, name):
    tree.write(dict.fromkeys(["errdefs/is.go", "other/a.go"], "package p\n\nfunc IsGone() {}\n"))
    tree.write({"errdefs/b.go": "package p\n\nfunc (e E) IsGone() {}\n"})
    assert list(filters(call("def", name))) == ["errdefs/is.go"]


def test_the_hint_for_an_unknown_module_shows_the_bare_names_definition(tree):
    tree.write({f"a{n}.go": "package p\n\nfunc isGone() {}\n" for n in range(30)})
    tree.write({"z.go": "package p\n\n" + "// IsGone tells.\n" * 9 + "func IsGone() {}\n"})
    hint = warnings(call("def", "lib.IsGone"))["PATTERN_HINT"]
    assert hint["files"] == ["z.go"] and "func IsGone() {}" in [each["text"] for each in hint["matches"]]


@pytest.mark.parametrize("own", [{"README.md": "## useQuery\n"}, {"dist/a.js": "function useQuery() {}\n"}])
def test_a_heading_or_a_bundle_hides_no_definition_of_a_dependency(tree, own):
    tree.write({".ignore": "dist\nnode_modules\n", "node_modules/q.js": "function useQuery() {}\n", **own})
    assert set(filters(call("def", "useQuery"))) == {"node_modules/q.js", *own}


def test_a_doc_comment_of_pages_is_left_out_of_a_definitions_body(tree):
    tree.write({"A.java": "/**\n" + " * Prose.\n" * 400 + " */\nclass A {\n}\n"})
    (symbol,) = call("def", "A")["data"][0]["symbols"]
    assert (symbol["line"], symbol["body_line"], symbol["cut"], symbol["body"]) == (1, 403, True, ["class A {", "}"])
    assert len(call("def", "A", "--all")["data"][0]["symbols"][0]["body"]) == 404


@pytest.mark.parametrize("lead", ["", "// A licence.\n" * 2000])
def test_a_header_with_a_const_method_is_cpp(tree, lead):
    tree.write({"s.h": lead + "struct V {\n  int len() const {\n    return 1;\n  }\n};\n"})
    assert list(filters(call("def", "V::len"))) == ["s.h"]


def test_siblings_on_one_line_are_not_nested_in_an_outline(tree):
    tree.write({"a.ts": "enum Color { Red, Green }\n"})
    lines = run("outline", "a.ts").stdout.decode().splitlines()[1:]
    assert [len(line) - len(line.lstrip()) for line in lines] == [0, 1, 1]


@pytest.mark.parametrize("words", [["def", "f"], ["outline", "a.py"], ["content", "-W", "pass"]])
def test_a_large_file_is_parsed_in_a_worker_which_the_time_limit_can_stop(tree, words):
    tree.write({"a.py": "def f():\n    pass\n" + "# filler\n" * 40_000})
    envelope = call(*words, "--stats")
    assert envelope["meta"]["stats"]["workers"] > 0 and envelope["data"][0]["symbols"][0]["name"] == "f"


def test_the_top_folder_of_a_commit_is_no_file(tree):
    tree.init().commit("Add", {".env": "A=secret\n"})
    assert error("show", "--rev", "HEAD", ".")["code"] == "PATH_NOT_FOUND"
