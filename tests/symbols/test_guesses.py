import re
import subprocess
import sys

import pytest

from rf.symbols.file_names import FILES
from rf.symbols.guesses import guess_all, likeliest_place, line_role, name_in
from rf.symbols.languages import language_in, language_of


@pytest.mark.parametrize(
    "pattern",
    ["foo", r"\bfoo\b", "def foo", r"fn\s+foo", r"func foo\(", r"foo\(", r"^\s*(def|class) foo\b", "pub async fn foo"],
)
def test_a_name_alone_or_after_keywords(pattern):
    assert name_in(pattern, fixed=False) == "foo"


@pytest.mark.parametrize("pattern", ["", "foo|bar", "foo.*", "return foo", "fo+", r"foo\w", "12", "a.foo", "(a|b) foo"])
def test_other_patterns_hold_no_name(pattern):
    assert name_in(pattern, fixed=False) is None


def test_a_fixed_string_is_not_read_as_a_regex():
    assert name_in("def foo(", fixed=True) == "foo"
    assert name_in(r"\bfoo\b", fixed=True) is None


def test_a_function_is_a_stronger_candidate_than_a_macro_and_a_use_is_none():
    data = b"int f(int);\n#define f(x) x\nint off(void) {\n\tif (f(1)) {\n\t\tf(2);\n}}\nint __a(1) f(int x)\n{\n}\n"
    best_first = sorted(guess_all(data, language_of("a.c"), "f"), reverse=True)
    assert [data.count(b"\n", 0, at) + 1 for _, at in best_first] == [7, 2]


@pytest.mark.parametrize(
    ("line", "is_guessed"),
    [("\tmod_timer(&t, f + 1);", False), ("\twait(a, f);", False), ("\tvoid(*f)(int);", True)],
)
def test_an_argument_in_c_is_no_candidate(line, is_guessed):
    assert any(guess_all(f"struct a {{\n{line}\n".encode(), language_of("a.c"), "f")) == is_guessed


def test_calls_do_not_crowd_out_the_definition():
    data = b"  make<T>(x);\n" * 30 + b"export function make<T>(x: T) {}\n"
    assert likeliest_place(data, language_of("a.ts"), "make") == data.rindex(b"make")


@pytest.mark.parametrize(
    ("path", "line", "role"),
    [
        ("a.py", b"    def foo(self):", "definition"),
        ("a.py", b"def bar(foo):", None),
        ("a.py", b"from a import foo", "import"),
        ("a.py", b"x = 1  # foo", "comment"),
        ("a.c", b"static int foo_bar(void)", "definition"),
        ("a.c", b"int foo(void);", None),
        ("a.c", b"#include <foo.h>", "import"),
        ("a.c", b" * foo", "comment"),
        ("a.c", b"\t*foo = 1;", None),
        ("a.md", b"# foo", None),
    ],
)
def test_the_role_of_a_line(path, line, role):
    start = line.index(b"foo")
    assert line_role(line, language_of(path), start, start + 3) == role


def test_a_language_is_known_by_its_extension():
    assert language_of("a.b/c.d.ts").name == "typescript"
    assert [language_of(path) for path in ("go", "a.txt", "a.py/b", "")] == [None] * 4


def test_no_guess_has_a_group_of_its_own():
    # The number of the group that matched tells which guess it was.
    assert {re.compile(regex).groups for row in map(language_in, FILES) for _, regex in row.guesses} == {0}


def test_loading_the_languages_does_not_import_the_parser():
    script = "import sys, rf.symbols.code, rf.symbols.languages; print('ast_grep_py' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
