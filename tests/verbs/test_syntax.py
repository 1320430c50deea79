"""`rf syntax`, beside the real ast-grep command."""

import json
import subprocess

import pytest
from support import call, error, filters, follow, paths_in, run, shell, texts, warnings

from rf.matchers.languages import LANGUAGES, suffixes

SOURCES = {
    "a.py": "import os\n# get(no)\né = get(\n    url,\n    get(1),\n)\ndef f(x):\n    return x\n",
    "a.ts": "const é = get<T>(1);\nfunction f(a: number): void { get(a, 2); console.log(`get(x)`) }\n",
    "a.go": "package a\n\nfunc f() error {\n\tif err := get(1); err != nil {\n\t\treturn err\n\t}\n\treturn nil\n}\n",
    "a.rs": 'fn f() {\n    let x = get(1).unwrap();\n    println!("{}", x);\n}\n',
    "a.c": "int f(void) {\n\tget(1);\n\tif (get(2)) {\n\t\treturn 1;\n\t}\n\treturn 0;\n}\n",
    "page.html": '<p>get(0)</p>\n<script>get(1)</script>\n<script lang="ts">\n  get(2)\n</script>\n',
}


def ast_grep(*args):
    return subprocess.run(["ast-grep", "run", *args], stdin=subprocess.DEVNULL, capture_output=True)


@pytest.mark.parametrize(
    ("language", "pattern"),
    [
        *(("python", each) for each in ("get($$$A)", "def $F($$$): $$$B", "import $M", "$A = $B")),
        *(("ts", each) for each in ("get($$$)", "console.log($A)", "function $F($$$A): void { $$$B }")),
        ("javascript", "get($A)"),
        *(("go", each) for each in ("return $A", "if $A; err != nil { $$$B }", "func $F() error { $$$B }")),
        *(("rust", each) for each in ("get($A)", "$A.unwrap()", "println!($$$A)", "let $A = $B;")),
        *(("c", each) for each in ("get($A);", "return $A;", "if ($A) { $$$B }")),
    ],
)
def test_syntax_agrees_with_ast_grep(tree, language, pattern):
    tree.write(SOURCES | {f"sub/{name}": "\r\n" + text.replace("\n", "\r\n") for name, text in SOURCES.items()})
    theirs = [
        (each["file"], each["range"]) for each in json.loads(ast_grep("-l", language, "-p", pattern, "--json").stdout)
    ]
    rows = call("syntax", pattern, "--lang", language)["data"]
    assert theirs and sum(row["count"] for row in rows) == len(theirs)
    assert sorted(
        (row["file"], m["line"], m["column"], m["end_line"]) for row in rows for m in row["matches"]
    ) == sorted(
        (file, at["start"]["line"] + 1, at["start"]["column"] + 1, at["end"]["line"] + 1) for file, at in theirs
    )


def test_each_language_has_the_extensions_that_ast_grep_gives_it(tree):
    tree.write({f"a{suffix}": "x\n" for language in LANGUAGES for suffix in suffixes(language)})
    for language, row in LANGUAGES.items():
        report = ast_grep("-l", language, "-p", "$A", "--inspect", "entity").stderr.decode()
        theirs = {line.split("file|a")[1].split(":")[0] for line in report.splitlines() if "file|a" in line}
        assert theirs == {*suffixes(language), *(suffixes("html") if row.embedded else ())}
        assert call("syntax", "$A", "--lang", language, "-l")["meta"]["complete"]


def test_ignored_and_hidden_files_are_recovered_masked_and_shown_by_their_commands(tree):
    text = 'connect(password="Zq8planted")\n'
    tree.init().write({".gitignore": "gen/\n", "gen/a.py": text, ".tools/b.py": text, "c.py": "connect()\n"})
    envelope = call("syntax", "connect($$$)", "--lang", "py")
    assert filters(envelope) == {".tools/b.py": ["hidden"], "c.py": [], "gen/a.py": ["ignore"]}
    assert texts(envelope).count('connect(password="[masked]")') == 2
    assert [paths_in(shell(command)) for command in envelope["commands"]] == [
        {".tools/b.py", "c.py"},
        {"gen/a.py", "c.py"},
    ]


@pytest.mark.parametrize(
    ("codec", "hidden_by"), [("utf-16", []), ("utf-16-le", ["encoding"]), ("cp1252", ["encoding"])]
)
def test_a_file_is_read_as_content_reads_it(tree, codec, hidden_by):
    tree.write({"a.py": "import os\nx = größe(1)\n".encode(codec)})
    envelope = call("syntax", "größe($A)", "--lang", "python")
    assert (filters(envelope), texts(envelope)) == ({"a.py": hidden_by}, ["x = größe(1)"])


def test_many_matches_on_one_line_and_a_large_dependency(tree):
    tree.write(
        {"a.js": "[" + "é(1)," * 300 + "]", ".ignore": "deps/\n", "deps/big.js": "é(1)\n" + "// padding\n" * 300_000}
    )
    envelope = call("syntax", "é($A)", "--lang", "js", "--all")
    assert [match["column"] for match in envelope["data"][0]["matches"]] == list(range(2, 1502, 5))
    assert (list(filters(envelope)), envelope["meta"]["complete"]) == (["a.js"], True)
    assert list(filters(follow(warnings(envelope)["LARGE_SKIPPED"]["command"]))) == ["a.js", "deps/big.js"]


def test_workers_give_the_same_answer(tree):
    tree.write({f"{number}/{name}.py": "get(1)\n" * 20 for number in range(40) for name in "abcdefghij"})
    shared = call("syntax", "get($A)", "--lang", "python", "--stats", "-j2")
    assert (shared["meta"]["stats"]["workers"], shared["meta"]["matched_files"]) == (2, 400)
    assert all(row["count"] == 20 for row in shared["data"])


@pytest.mark.parametrize("pattern", ["def f(", "a\nb", "", "$$$", "get($A"])
def test_a_pattern_that_does_not_parse_is_no_empty_answer(tree, pattern):
    tree.write({"a.py": "x = 1\n"})
    assert error("syntax", pattern, "--lang", "python")["code"] == "BAD_PATTERN"


def test_a_good_pattern_that_matches_nothing_is_an_empty_answer(tree):
    for language, pattern in (
        ("rust", "absent($A)"),
        ("json", '{"b": $A}'),
        ("java", "class $A { $$$ }"),
        ("c", "while ($A) { $$$B }"),
    ):
        assert call("syntax", pattern, "--lang", language)["data"] == []


def test_a_c_call_without_its_semicolon_gets_a_hint(tree):
    tree.write(SOURCES)
    hint = warnings(call("syntax", "get($A)", "--lang", "c"))["PATTERN_HINT"]
    assert list(filters(follow(hint["command"]))) == ["a.c"]


def test_an_unknown_or_missing_language_says_what_was_meant(tree):
    done = run("syntax", "f($A)", "--lang", "pyhton")
    assert (done.returncode, b"Try: rf syntax 'f($A)' --lang python" in done.stderr, b"panic" in done.stderr) == (
        1,
        True,
        False,
    )
    assert error("syntax", "f($A)", "-l", "python")["did_you_mean"] == "rf syntax --json 'f($A)' --lang python"


def test_without_ast_grep_the_answer_says_that_it_is_incomplete(tree):
    tree.write({"broken/ast_grep_py.py": "raise ImportError", "a.py": "f(1)"})
    done = run("syntax", "f($A)", "--lang", "python", "--json", env={"PYTHONPATH": "broken"})
    envelope = json.loads(done.stdout)
    assert (done.returncode, list(warnings(envelope)), envelope["meta"]["complete"]) == (0, ["AST_GREP_ABSENT"], False)
    assert (
        json.loads(run("doctor", "--json", env={"PYTHONPATH": "broken"}).stdout)["data"][0]["versions"]["ast_grep"]
        is None
    )
