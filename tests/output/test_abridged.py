"""What the plain view leaves out, and the envelope keeps."""

import os
import pty

import pytest
from support import call, error, run, warnings

LOCALES = "en de fr es it pt-BR zh_Hans ja".split()


def view(*args):
    done = run(*args)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


def methods(count):
    return "".join(f"    def step_{n}(self):\n" + "        inner_work()\n" * 8 for n in range(count))


def docstring(lines):
    return '    """Title.\n' + "".join(f"    prose {n}\n" for n in range(2, lines)) + '    """\n'


def test_a_long_class_is_its_head_and_its_members(tree):
    tree.write({"big.py": "class Big(Base):\n" + docstring(9) + "\n" + methods(10)})
    lines = view("def", "Big").splitlines()
    assert lines[:4] == ["big.py", "@ def Big 1-101 (cut)", "1:class Big(Base):", '2:    """Title.']
    assert lines[7:10] == ["6:    prose 5", "[4 more lines]", " 12-20 def step_0(self)"]
    assert lines[-3:] == [" 93-101 def step_9(self)", "", "--all gives the whole class."]
    assert view("def", "Big", "--all").count("inner_work") == 80
    assert len(call("def", "Big")["data"][0]["symbols"][0]["body"]) == 101


def test_a_short_class_and_a_long_function_are_whole(tree):
    tree.write({"a.py": "class Small:\n" + methods(6) + "\n\ndef long():\n" + "    work()\n" * 90})
    assert (view("def", "Small").count("inner_work"), view("def", "long").count("work()")) == (48, 90)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", "def f():\n" + docstring(13) + "    return last\n"),
        ("a.py", "def f():\n" + "    # prose\n" * 13 + "    return last\n"),
        ("a.js", "/**\n" + " * prose\n" * 11 + " */\nfunction f() {\n  return last;\n}\n"),
        ("a.go", "package a\n\n" + "// prose\r\n" * 13 + "func f() int {\n\treturn last\n}\n"),
    ],
)
def test_a_long_comment_in_a_body_keeps_five_lines(tree, name, text):
    tree.write({name: text})
    last = f"{text[: text.index('return last')].count(chr(10)) + 1}:"
    for words in (["def", "f"], ["content", "-W", "last"]):
        assert "[8 more lines]" in view(*words) and "\n" + last in view(*words)
        assert "more lines" not in view(*words, "--all")
        assert "left_out" not in call(*words)["data"][0]["symbols"][0]
    assert "more lines" not in view("show", f"{name}:f")


def test_twelve_lines_of_comment_and_a_long_string_are_whole(tree):
    query = '    run(\n        """\n' + "        select 1\n" * 20 + '        """\n    )\n'
    tree.write({"a.py": "def f():\n" + docstring(12) + query})
    tree.write({"a.c": "void g(void)\n{\n" + "#define X 1\n" * 20 + "}\n"})
    assert "more lines" not in view("def", "f") + view("def", "g")


def test_a_match_inside_a_shortened_comment_is_shown(tree):
    tree.write({"a.py": "def f():\n" + docstring(30) + "    return 20\n"})
    assert "[14 more lines]\n21:    prose 20\n[10 more lines]\n32:" in view("content", "-W", "20")


def test_a_match_in_a_comment_or_an_import_brings_no_body(tree):
    tree.write(
        {"a.py": "def f():\n    # tax\n    one()\n\ndef g():\n    import tax\n    two()\n\ndef h():\n    tax()\n"}
    )
    assert view("content", "-W", "tax").splitlines()[1:] == [
        *("@ f 1-3", "2:    # tax", "@ g 5-7", "6:    import tax"),
        *("@ h 9-10", "9-def h():", "10:    tax()"),
    ]
    assert all("body" in each for each in call("content", "-W", "tax")["data"][0]["symbols"])


@pytest.mark.parametrize(
    ("layout", "shown"),
    [
        ("locales/{}.json", "locales/en.json"),
        ("po/{}/LC_MESSAGES/app.po", "po/en/LC_MESSAGES/app.po"),
        ("docs/README.{}.md", "docs/README.en.md"),
        ("ios/{}.lproj/Main.strings", "ios/en.lproj/Main.strings"),
    ],
)
def test_translations_fold_into_the_default_one(tree, layout, shown):
    tree.write({layout.format(code): "tooBig\n" for code in LOCALES})
    done = run("content", "tooBig")
    assert done.stdout.decode() == f"{shown}\n1:tooBig\n\n8 files match; 7 are translations of {shown} (--all).\n"
    assert done.stderr == b"rf: this view leaves out 7 files; --all gives everything.\n"
    for flag in ("-l", "-c", "--no-heading", "--all"):
        shown = view("content", "tooBig", flag)
        assert all(layout.format(code) in shown for code in LOCALES)
    assert len(call("content", "tooBig")["data"]) == 8


def test_the_file_without_a_locale_is_the_default_one(tree):
    tree.write({f"res/values{code}/strings.xml": "tooBig\n" for code in ("", "-de", "-fr", "-pt-rBR", "-ja")})
    assert view("content", "tooBig").startswith("res/values/strings.xml\n1:tooBig\n\n5 files match; 4 are")


def test_modules_with_short_names_are_no_translations(tree):
    tree.write({f"src/{name}.js": "needle\n" for name in "is to id or as it".split()})
    assert view("content", "needle").count("needle") == 6


def test_show_prints_a_function_once_and_names_its_class(tree):
    tree.write({"a.py": "class Cart:\n    def total(self):\n        one()\n        two()\n"})
    assert (
        view("show", "a.py:3", "a.py:4")
        == "a.py  (Cart.total)\n2:    def total(self):\n3:        one()\n4:        two()\n"
    )
    assert len(call("show", "a.py:3", "a.py:4")["data"]) == 2


def test_files_that_only_moved_are_counted(tree):
    tree.init().commit("Add", {"old/a.txt": "needle a\n", "old/b.txt": "needle b\n", "gone.txt": "needle gone\n"})
    tree.git("mv", "old", "new")
    tree.commit("Move and drop", {"gone.txt": ""})
    text = view("content", "needle", "--history")
    assert "old/" not in text and "needle gone" in text and "2 of them only moved (--all)" in text
    assert "old/a.txt" in view("content", "needle", "--history", "--all")


def test_one_match_in_a_dependency_is_named(tree):
    tree.init().write({".gitignore": "node_modules", "a.js": "needle", "node_modules/x/b.js": "needle"})
    assert view("content", "needle").endswith("\nAlso node_modules/x/b.js.\n")


def test_a_hint_stands_under_no_denial(tree):
    tree.write({"a.js": "const maxRetry = 5\n"})
    assert view("content", "max_retry").startswith("Nothing matches as typed.\nPATTERN_HINT: ")


def test_a_cut_or_incomplete_answer_says_so_on_stderr_unless_stdout_is_a_terminal(tree):
    tree.write({"a.txt": "needle\n" * 5000, "b.txt": "other\n"})
    assert run("content", "needle").stderr.endswith(b" lines; --all gives everything.\n")
    assert run("show", "a.txt").stderr.endswith(b" lines; --all gives everything.\n")
    assert run("content", "other").stderr == run("content", "needle", "--all").stderr == b""
    large = run("content", "absent", "--max-filesize", "1", "-g", "*.bin", cwd=tree.write({"c.bin": "\0abc"}).root)
    assert large.stderr == b"rf: incomplete, as large files were left out; --max-filesize 0 searches on.\n"
    ours, theirs = pty.openpty()
    assert run("content", "needle", "--max-bytes", "300", stdout=theirs).stderr == b""
    os.close(ours), os.close(theirs)


def test_all_refuses_a_million_lines_and_names_the_way_to_get_them(tree):
    tree.write({f"{number}.txt": "x\n" * 100_000 for number in range(10)})
    refused = error("content", "x", "--all")
    assert (refused["code"], "1,000,000" in refused["message"]) == ("INVALID_INPUT", True)
    assert "--no-heading" in refused["remediation"]
    assert not warnings(call("content", "x", "--all", "-m", "2"))
