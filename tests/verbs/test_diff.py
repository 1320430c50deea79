"""Which symbols `rf diff` names, and which callers."""

import json

import pytest
from changes_support import JOB, MAIL, callers, changes, committed, plain, rows
from mcp_support import child_output
from support import call, error

from rf.search.changes import limits

NEW_MAIL = MAIL.replace("send(to)", "send(to, body)")
CART = (
    "class Cart:\n    rate = 1\n\n    def __init__(self, owner):\n        self.owner = owner\n\n"
    "    def total(self):\n        return 1\n"
)


def test_each_kind_of_change_is_told(tree):
    committed(tree, {"a.py": "def body():\n    return 1\ndef head(a):\n    pass\ndef gone():\n    pass\nX = 1\n"})
    tree.write(
        {"a.py": "import os\ndef body():\n    return 2\ndef head(a, b):\n    pass\ndef new():\n    pass\nX = 2\n"}
    )
    (row,) = call("diff")["data"]
    told = [(each["name"], each["change"], each["added"], each["removed"]) for each in row["symbols"]]
    assert told == [
        ("body", "body", 1, 1),
        ("head", "signature", 1, 1),
        ("new", "added", 2, 0),
        ("X", "body", 1, 1),
        ("gone", "removed", 0, 2),
    ]
    assert (row["symbols"][1]["old_signature"], row["symbols"][1]["signature"]) == ("def head(a)", "def head(a, b)")
    assert row["outside"] == {"added": 1, "removed": 0}


@pytest.mark.parametrize(
    ("new", "outside"),
    [
        ("# note\n" + MAIL, (1, 0)),
        ("\n\n" + MAIL, (2, 0)),
        ("def same():\n    pass\n\n\ndef send(to):\n    return to\n", (2, 2)),
    ],
)
def test_shifted_lines_are_no_change_of_a_symbol_but_are_counted(tree, new, outside):
    committed(tree, {"mail.py": MAIL}).write({"mail.py": new})
    (row,) = call("diff")["data"]
    assert (row["symbols"], tuple(row["outside"].values())) == ([], outside)


def test_a_class_has_not_changed_with_its_method_but_a_function_has_with_its_inner_one(tree):
    outer = "def outer():\n    def inner():\n        return 1\n    return inner\n"
    committed(tree, {"a.py": CART + outer})
    tree.write({"a.py": (CART + "\n    def more(self): ...\n" + outer).replace("return 1", "return 2")})
    assert [each[1:] for each in changes()] == [
        ("Cart.total", "body"),
        ("Cart.more", "added"),
        ("outer", "body"),
        ("outer.inner", "body"),
    ]


def test_namesakes_in_one_file_are_told_apart(tree):
    old = "class A {\n  void f(int a) {\n    one();\n  }\n  void f(String s) {\n    two();\n  }\n}\n"
    committed(tree, {"A.java": old}).write({"A.java": old.replace("  void f(int a) {\n    one();\n  }\n", "")})
    assert [(each["change"], each["line"]) for each in rows()["A.java"]["symbols"]] == [("removed", 2)]


def test_symbols_that_share_a_line_change_alone(tree):
    committed(tree, {"a.ts": "interface I { a: string; b: string }\n"})
    tree.write({"a.ts": "interface I { a: string; b: number }\n"})
    assert [each[1:] for each in changes()] == [("I", "body"), ("I.b", "signature")]


def test_a_new_layout_or_comment_is_no_new_signature_and_a_late_parameter_is(tree):
    names = "".join(f"    parameter_{n}: int,\n" for n in range(20))
    old = f"def long(\n{names}):\n    pass\n\n\ndef short(a, b):\n    pass\n"
    committed(tree, {"a.py": old})
    tree.write({"a.py": old.replace("19: int,", "19: int,  # last").replace("(a, b)", "(\n    a,\n    b,\n)")})
    assert [each[2] for each in changes()] == ["body", "body"]
    tree.write({"a.py": old.replace("19: int,", "19: int,\n    late: str,")})
    assert changes() == [("a.py", "long", "signature")]
    assert "  + …, parameter_19: int, late: str)\n" in plain("diff")


def test_a_caller_that_was_updated_is_not_left_behind(tree):
    wrapped = "import mail\n\nmail.send(\n    1,\n)\n"
    committed(tree, {"mail.py": MAIL, "job.py": JOB, "done.py": JOB, "long.py": wrapped, "shifted.py": JOB})
    tree.write({"mail.py": NEW_MAIL, "done.py": JOB.replace("(1)", "(1, 2)"), "new.py": JOB.replace("(1)", "(1, 2)")})
    tree.write({"long.py": wrapped.replace("1,", "1,\n    2,"), "shifted.py": "import os\n" + JOB})
    tree.write({"other.py": "def send(x): ...\nsend('send')\n"})
    assert callers() == {"send": ["job.py:5", "shifted.py:6"]}
    assert rows()["mail.py"]["symbols"][0]["callers"][0] == {
        "file": "job.py",
        "line": 5,
        "symbol": "job",
        "certainty": "certain",
        "role": "call",
        "text": "send(1)",
    }


@pytest.mark.parametrize(
    "remove", [lambda tree: tree.write({"mail.py": "X = 1\n"}), lambda tree: tree.git("rm", "mail.py")]
)
def test_a_removal_leaves_imports_behind_too(tree, remove):
    remove(committed(tree, {"mail.py": MAIL, "job.py": JOB}))
    assert callers() == {"send": ["job.py:5", "job.py:1"]}


def test_a_removed_class_answers_for_its_members_of_a_common_name(tree):
    others = {f"m{n}.py": CART.replace("total", "sum") for n in range(40)}
    committed(tree, {"a.py": CART, "b.py": "from a import Cart\nCart(1).total()\n"} | others).write({"a.py": "X = 1\n"})
    assert callers() == {"Cart": ["b.py:2", "b.py:1"], "Cart.total": ["b.py:2"]}


def test_it_says_when_it_did_not_seek_the_callers_of_a_local_method(tree):
    code = "function init(inst) {\n  inst.parse = () => 1;\n}\n"
    committed(tree, {"a.js": code} | {f"m{n}.js": "x.parse();\n" for n in range(40)})
    tree.write({"a.js": "function init(inst) {\n}\n"})
    assert plain("diff").endswith("\n1 file changed; callers were not sought for 1 local method of a common name.\n")


def test_a_syntax_error_is_not_passed_off_as_a_removal(tree):
    committed(tree, {"a.py": CART + MAIL}).write({"a.py": CART.replace("= owner", '= f(owner, """') + MAIL})
    (row,) = rows().values()
    assert all(each["change"] != "removed" for each in row["symbols"]) or row["notes"] == [
        "a syntax error may hide symbols"
    ]


def test_new_code_that_calls_a_removed_function_is_broken_too(tree):
    committed(tree, {"mail.py": MAIL}).write({"mail.py": "X = 1\n", "job.py": JOB})
    assert callers() == {"send": ["job.py:5", "job.py:1"]}


def test_a_removed_name_that_is_now_imported_leaves_nobody_behind(tree):
    committed(tree, {"mail.py": MAIL, "job.py": JOB}).write({"mail.py": "from smtplib import send\n"})
    assert callers() == {}
    assert plain("diff").endswith("\nNo caller is left behind.\n")


@pytest.mark.parametrize(
    ("files", "old", "new"),
    [
        ({"a.py": CART, "b.py": "from a import Cart\nCart(1)\n"}, "(self, owner)", "(self, owner, tax)"),
        ({"a.ts": "export function f(a: number) {}\n", "b.ts": "import { f } from './a'\nf(1)\n"}, "number", "string"),
        (
            {
                "a.ts": "export class C {\n  constructor(a: number) {}\n}\n",
                "b.ts": "import { C } from './a'\nnew C(1)\n",
            },
            "number",
            "string",
        ),
        ({"a.go": "package p\nfunc F(a int) {}\n", "b.go": "package p\nfunc g() { F(1) }\n"}, "a int", "a, b int"),
        (
            {"a.c": "int f(int a) { return a; }\n", "b.c": "int f(int);\nint g(void) { return f(1); }\n"},
            "int a)",
            "char a)",
        ),
    ],
)
def test_callers_are_found_in_each_language(tree, files, old, new):
    changed, user = files
    committed(tree, files).write({changed: files[changed].replace(old, new)})
    assert f"{user}:2" in next(iter(callers().values()))


@pytest.mark.parametrize(
    ("new", "fits"),
    [
        ("to, body=None", True),
        ("to: str, *rest, **more", True),
        ("to, body", False),
        ("recipient", False),
        ("*, to", False),
    ],
)
def test_a_signature_that_takes_the_old_calls_says_so(tree, new, fits):
    committed(tree, {"mail.py": MAIL, "job.py": JOB + "    send(2)\n" * 3})
    tree.write({"mail.py": MAIL.replace("(to)", f"({new})")})
    assert rows()["mail.py"]["symbols"][0].get("compatible", False) == fits
    assert len(callers()["send"]) == 4
    assert ("calls still fit (4 uses)" in plain("diff"), "job.py:5" in plain("diff")) == (fits, not fits)


def test_a_moved_symbol_is_told_once_with_the_imports_that_still_lead_to_its_old_file(tree):
    send, same = MAIL.split("\n\n\n")
    committed(tree, {"mail.py": MAIL + "X = 1\nY = 2\n", "job.py": JOB, "done.py": JOB, "post.py": "Z = 1\n"})
    tree.write(
        {"mail.py": same + "X = 1\nY = 2\n", "post.py": f"Z = 1\n{send}\n", "done.py": JOB.replace("mail", "post")}
    )
    assert changes() == changes("post.py") == [("post.py", "send", "moved")]
    assert rows("mail.py")["mail.py"]["moved_out"] == [{"file": "post.py", "count": 1, "names": ["send"]}]
    assert callers() == {"send": ["job.py:5", "job.py:1"]}
    tree.write({"mail.py": "from post import send\n" + same + "X = 1\nY = 2\n"})
    assert callers() == {}


def test_a_move_within_a_go_package_breaks_nobody(tree):
    function = "func F() {\n\tprintln(1)\n}\n"
    committed(tree, {"a.go": f"package p\n{function}func g() {{ F() }}\n", "b.go": "package p\n"})
    tree.write({"a.go": "package p\nfunc g() { F() }\n", "b.go": f"package p\n{function}"})
    assert (changes(), callers()) == ([("b.go", "F", "moved")], {})


@pytest.mark.parametrize("is_staged", [True, False])
def test_a_renamed_file_is_one_row(tree, is_staged):
    committed(tree, {"mail.py": MAIL, "job.py": JOB})
    (tree.root / "mail.py").unlink()
    tree.write({"post.py": MAIL.replace("pass", "return 0")})
    if is_staged:
        tree.git("add", "-A")
    assert [(row["file"], row["status"], row["old_file"]) for row in call("diff")["data"]] == [
        ("post.py", "renamed", "mail.py")
    ]
    assert changes() == changes("mail.py") == [("post.py", "send", "moved"), ("post.py", "same", "body")]
    assert callers() == {"send": ["job.py:5", "job.py:1"]}


def test_callers_are_those_of_the_new_side_whatever_is_on_disk(tree):
    committed(tree, {"mail.py": MAIL, "lib/job.py": JOB, ".gitignore": "local.py\n"})
    tree.commit("two", {"mail.py": NEW_MAIL})
    tree.git("rm", "-rq", "lib", "mail.py")
    tree.commit("three", {"later.py": JOB, "local.py": JOB})
    assert callers("HEAD~2..HEAD~1") == callers("HEAD~1^!") == callers("HEAD~2", "HEAD~1") == {"send": ["lib/job.py:5"]}


def test_staged_callers_are_those_of_the_index(tree):
    committed(tree, {"mail.py": MAIL, "job.py": JOB}).write({"mail.py": NEW_MAIL}).git("add", ".")
    tree.write({"job.py": JOB.replace("(1)", "(1, 2)")})
    assert (callers("--staged"), list(rows("--cached")), callers()) == ({"send": ["job.py:5"]}, ["mail.py"], {})


def test_workers_read_a_revision_as_one_process_does(tree, monkeypatch):
    committed(tree, {"mail.py": MAIL} | {f"j{n}.py": JOB for n in range(320)}).commit("two", {"mail.py": NEW_MAIL})
    tree.git("rm", "-q", "*.py")
    assert len(callers("HEAD^!", "--all", "-j", "2")["send"]) == 320
    (symbol,) = rows("HEAD^!")["mail.py"]["symbols"]
    assert len(symbol["callers"]) + symbol["more_callers"]["certain"] == 320


@pytest.mark.parametrize("scope", [["src"], ["-g", "src/**"], ["-g", "!*.md"], ["-t", "py"], ["HEAD", "src/mail.py"]])
def test_the_scope_chooses_rows_and_not_callers(tree, scope):
    committed(tree, {"src/mail.py": MAIL, "job.py": JOB.replace("mail", "src.mail"), "a.md": "# A\n"})
    tree.write({"src/mail.py": NEW_MAIL, "a.md": "# B\n"})
    assert (list(rows(*scope)), callers(*scope)) == (["src/mail.py"], {"send": ["job.py:5"]})


def test_in_a_subfolder_the_rest_of_the_repository_is_counted_and_searched(tree, monkeypatch):
    committed(tree, {"src/mail.py": MAIL, "job.py": JOB.replace("mail", "src.mail")})
    tree.write({"src/mail.py": NEW_MAIL, "notes.txt": "a\n"})
    monkeypatch.chdir("src")
    assert (list(rows()), callers()) == (["mail.py"], {"send": ["../job.py:5"]})
    assert call("diff")["meta"]["headline"] == "1 file changed; 1 file changed outside this folder."
    assert list(rows("..")) == ["../notes.txt", "../src/mail.py"]
    monkeypatch.setenv("RF_ROOT", ".")
    assert (list(rows()), callers(), call("diff")["meta"]["headline"]) == (["mail.py"], {}, "1 file changed.")
    assert error("diff", "..")["code"] == error("diff", "HEAD", "../job.py")["code"] == "INVALID_INPUT"


def test_hunks_stand_under_their_symbols(tree):
    committed(tree, {"mail.py": MAIL}).write({"mail.py": "import os\n" + MAIL.replace("pass", "return 0")})
    assert plain("diff", "-p") == (
        "mail.py\n outside symbols +1\n@@ 1\n+import os\n body same 6-7\n@@ 6\n def same():\n-    pass\n+    return 0\n"
    )


def test_secrets_are_masked_in_hunks_signatures_and_callers(tree):
    code = 'def login(user, password="{}"):\n    pass\n'
    caller = 'from a import login\nlogin(1, password="Zx8Qw3Lm9Rt5planted")\n'
    committed(
        tree, {".env": "DB_PASSWORD=oldplanted\nA=1\nB=2\n", "a.py": code.format("Hq7Wn2Vb6planted"), "b.py": caller}
    )
    tree.git("mv", ".env", "notes.txt")
    tree.write({"notes.txt": "DB_PASSWORD=newplanted\nA=1\nB=2\n", "a.py": code.format("Kp4Yt8Jd1planted")})
    for words in ([], ["-p"]):
        assert "planted" not in json.dumps(call("diff", *words)) + plain("diff", *words)
    assert "DB_PASSWORD" in plain("diff", "-p") and plain("diff", "-p", "--reveal").count("planted") == 5


def pages(*args):
    answers = [call("diff", *args)]
    while cursor := answers[-1]["meta"]["pagination"]["cursor"]:
        answers.append(call("diff", *args, "--cursor", cursor))
    return answers


def flattened(answers):
    return [
        (row["file"], each["name"], each["change"], line)
        for answer in answers
        for row in answer["data"]
        for each in row["symbols"]
        for line in [line for hunk in each.get("hunks", ()) for line in hunk["lines"]] or [len(each.get("callers", ()))]
    ]


@pytest.mark.parametrize("words", [[], ["-p"]])
def test_pages_fit_their_budget_and_together_hold_everything(tree, monkeypatch, words):
    monkeypatch.setattr(limits, "PAGE_FILES", 3)
    monkeypatch.setattr(limits, "PAGE_LOOKUPS", 4)
    many = "".join(f"def f{n}(a):\n    return {n}\n" for n in range(12))
    committed(tree, {"a.py": many + MAIL, "use.py": "import a\na.f11(1)\n"} | {f"m{n}.py": "X = 1\n" for n in range(7)})
    tree.write({"a.py": many.replace("(a)", "(a, b)"), "z.py": MAIL} | {f"m{n}.py": "X = 2\n" for n in range(7)})
    answers = pages(*words, "--max-bytes", "1800")
    assert len(answers) > 3 and all(len(json.dumps(each, separators=(",", ":"))) <= 1800 for each in answers)
    assert flattened(answers) == flattened([call("diff", *words, "--all")])
    assert answers[1]["data"][0]["continued"] and all(each["meta"]["complete"] for each in answers)
    assert changes("z.py") == [("z.py", "send", "moved"), ("z.py", "same", "moved")]


def test_a_cursor_goes_stale_with_the_diff(tree):
    tree.init().write({"a": "1\n", "b": "1\n"})
    cursor = call("diff", "--limit", "1")["meta"]["pagination"]["cursor"]
    assert list(rows("--cursor", cursor)) == ["b"]
    tree.write({"b": "2\n"})
    assert error("diff", "--cursor", cursor)["code"] == "CONFLICT"


def test_a_timeout_is_never_taken_for_no_changes(tree):
    committed(tree, {"mail.py": MAIL}).write({"mail.py": NEW_MAIL})
    answer = call("diff", "--timeout", "0.000001")
    assert not answer["meta"]["complete"] and answer["warnings"][0]["code"] == "TIMEOUT"


def test_a_long_file_has_its_lines_counted(tree):
    lines = [f"line {n}\n" for n in range(3 * limits.ALIGNED_LINES)]
    committed(tree, {"a.lock": "".join(lines)}).write({"a.lock": "".join(["new\n", *lines[2:-1], "x\n", "y\n"])})
    assert rows()["a.lock"]["outside"] == {"added": 3, "removed": 3}


def test_a_tool_takes_paths_without_a_revision(tree):
    committed(tree, {"main/a": "1\n", "b": "1\n"}).write({"main/a": "2\n", "b": "2\n"})
    assert child_output("diff", {"paths": ["main"]}, {}).stdout == b"main/a +1 -1\n"


@pytest.mark.parametrize(
    ("files", "old", "new", "left"),
    [
        (
            {"A.java": "class A {\n  A(int a) {}\n}\n", "B.java": "class B {\n  A a = new A(1);\n}\n"},
            "int a",
            "int a, int b",
            {"A.A": ["B.java:2"]},
        ),
        (
            {"a.ts": "export function go() {}\n", "b.ts": "import { go } from './a'\ngo()\n"},
            "export ",
            "",
            {"go": ["b.ts:2", "b.ts:1"]},
        ),
    ],
)
def test_a_caller_that_the_new_signature_puts_out_of_reach_is_left_behind(tree, files, old, new, left):
    file = next(iter(files))
    committed(tree, files).write({file: files[file].replace(old, new)})
    assert callers() == left


def test_a_secret_in_the_title_of_a_calling_test_is_masked(tree):
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    committed(tree, {"a.rb": "def go(a)\nend\n", "a_spec.rb": f"it 'takes {secret}' do\n  go(1)\nend\n"})
    tree.write({"a.rb": "def go(a, b)\nend\n"})
    assert secret not in str(call("diff")) and secret in str(call("diff", "--reveal"))


def test_a_method_that_becomes_a_property_has_a_new_signature(tree):
    method = "class A:\n    def size(self):\n        return 1\n"
    committed(tree, {"a.py": method, "b.py": "from a import A\nA().size()\n"})
    tree.write({"a.py": method.replace("    def", "    @property\n    def")})
    assert callers() == {"A.size": ["b.py:2"]}
    assert "+ @property def size(self)" in plain("diff")


ONE_LINE_FUNCTIONS = {
    "a.ml": "let f ?(by = 1) PARAMETER = by + VALUE",
    "a.hs": "f PARAMETER = 1 + VALUE",
    "a.erl": "f(PARAMETER) -> 1 + VALUE.",
    "a.ex": "def f(PARAMETER), do: 1 + VALUE",
    "a.jl": "f(by = 1, PARAMETER = 2) = by + VALUE",
    "b.jl": "function f(PARAMETER) 1 + VALUE end",
    "a.r": "f <- function(by = c(1), PARAMETER) by + VALUE",
    "a.clj": "(defn f [[a b] PARAMETER] (+ a VALUE))",
    "a.cs": "class A {\n  PARAMETER Size => VALUE;\n}",
    "a.pyx": "cdef int f(int PARAMETER): return VALUE",
    "a.sql": "create function f(PARAMETER int) returns int as 'select VALUE' language sql;",
    "a.kt": "fun f(PARAMETER: Int) = VALUE",
}


@pytest.mark.parametrize("file", ONE_LINE_FUNCTIONS)
def test_a_body_on_the_line_of_its_header_is_no_part_of_the_signature(tree, file):
    def version(parameter, value):
        return {file: ONE_LINE_FUNCTIONS[file].replace("PARAMETER", parameter).replace("VALUE", value) + "\n"}

    committed(tree, version("x", "1"))
    for files, change in (version("x", "2"), "body"), (version("y", "1"), "signature"):
        tree.write(files)
        assert [each["change"] for each in call("diff")["data"][0]["symbols"]] == [change]


@pytest.mark.parametrize(
    "owner", ["struct Door;\nimpl Door {\n    fn close(&self) {}", "trait Door {\n    fn close(&self);"]
)
def test_a_rust_method_with_a_new_parameter_leaves_its_callers_behind(tree, owner):
    text = owner + "\n    fn leave(&self) { self.close() }\n}\n"
    committed(tree, {"src/lib.rs": text})
    tree.write({"src/lib.rs": text.replace("close(&self)", "close(&self, hard: bool)")})
    (symbol,) = call("diff")["data"][0]["symbols"]
    assert [(each["symbol"], each["certainty"]) for each in symbol["callers"]] == [("Door.leave", "certain")]
