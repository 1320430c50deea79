"""`rf syntax`, beside the real ast-grep command."""

import gzip
import io
import json
import resource
import subprocess
import zipfile

import pytest
from support import call, error, filters, follow, paths_in, processes_in, run, shell, texts, warnings

from rf.symbols.patterns.grammars import LANGUAGES, suffixes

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


@pytest.mark.parametrize("pattern", ["", " ", "$$$", "$$$A"])
def test_a_pattern_without_code_is_refused_in_every_language(tree, pattern):
    for flags in [(), *(("--lang", language) for language in LANGUAGES)]:
        assert error("syntax", pattern, *flags)["code"] == "BAD_PATTERN", flags


def test_a_good_pattern_that_matches_nothing_is_an_empty_answer(tree):
    for language, pattern in (
        ("rust", "absent($A)"),
        ("json", '{"b": $A}'),
        ("java", "class $A { $$$ }"),
        ("c", "while ($A) { $$$B }"),
    ):
        assert call("syntax", pattern, "--lang", language)["data"] == []


# For each language: a file, and patterns for a call, a method call and declarations, each with its number of matches.
SHAPES = {
    "bash": ("foo() {\n echo hi\n}\nget a b\nx=$(get c)\n", {"get $$$A": 2, "foo() { $$$B; }": 1, "x=$A": 1}),
    "c": (
        "struct s { int a; };\nint get(int a);\nint foo(int a) { get(a); x = get(1); o->run(2); return get(*p); }\n",
        {"get($A)": 3, "get($$$A)": 3, "get(a)": 1, "get(*p)": 1, "get($A);": 1, "$O->run($A)": 1}
        | {"int foo($$$A) { $$$B }": 1, "struct s { $$$A }": 1, "struct s { $$$A };": 1},
    ),
    "cpp": (
        "class K { void m(int a) { get(1); b(); } void m(); };\nint K::n() { o.run(3); return std::move(x); }\n"
        "int foo(int a) { a++; return a; }\n",
        {"get($A)": 1, "std::move($A)": 1, "$O.run($A)": 1, "class K { $$$A }": 1, "void m($$$A) { $$$B }": 1}
        | {"int K::n() { $$$B }": 1, "int foo($$$A) { $$$B }": 1, "$T $F($$$A) { $$$B }": 3},
    ),
    "csharp": (
        "class K { private int f = 1; public int Foo(int a) { Get(1); var x = o.Run(2); return Get(a); } }\n",
        {
            "Get($A)": 2,
            "$O.Run($A)": 1,
            "public int Foo($$$A) { $$$B }": 1,
            "var $X = $A": 1,
            "private int $F = $A;": 1,
        },
    ),
    "css": ("a { color: rgb(1, 2, 3); margin: 0; }\n", {"rgb($$$A)": 1, "color: $A": 1, "a { $$$B }": 1}),
    "dart": (
        "class K { int m(int a) { return get(a); } }\nint foo(int a) { get(1); var x = o.run(2); return 1; }\n",
        {"get($A)": 2, "$O.run($A)": 1, "int foo($$$A) { $$$B }": 1, "int m($$$A) { $$$B }": 1, "var $X = $A;": 1},
    ),
    "elixir": (
        "defmodule K do\n def foo(a) do\n get(1)\n Enum.run(2)\n end\nend\n",
        {"get($A)": 1, "Enum.run($A)": 1, "def foo($$$A) do $$$B end": 1},
    ),
    "go": (
        'package a\nfunc (k *K) M(a int) error { return errors.New("x") }\n'
        'func foo(a int) { get(1); x := o.Run(2); fmt.Errorf("a", b); fmt.Errorf("a"); _ = []byte(x) }\n',
        {"get($A)": 1, "errors.New($A)": 1, "fmt.Errorf($$$A)": 2, "$O.Run($A)": 1, "o.Run": 1, "[]byte($A)": 1}
        | {"func foo($$$A) { $$$B }": 1, "func ($R *K) M($$$A) error { $$$B }": 1},
    ),
    "haskell": ("foo a = get 1\nbar = M.run 2\n", {"get $A": 1, "M.run $A": 1, "foo $A = $B": 1}),
    "hcl": (
        'resource "a" "b" {\n x = get(1)\n y = var.z\n}\n',
        {"get($A)": 1, "var.$A": 1, "x = $A": 1, 'resource "a" $N { $$$B }': 1},
    ),
    "html": ('<div class="a"><p>x</p></div>', {"<p>$A</p>": 1, 'class="a"': 1}),
    "java": (
        "class K { private int f = 1; K(int a) { get(a); } @Test void foo(int a) { o.run(get(1)); } int b() {} }",
        {"get($A)": 2, "$O.run($A)": 1, "int b($$$A) { $$$B }": 1, "K($$$A) { $$$B }": 1, "private int $F = $A;": 1}
        | {"@Test": 1},
    ),
    "javascript": (
        "class K { m(a) { return get(a) } }\nfunction foo(a) { get(1); const x = o.run({key: 2}); }\n",
        {"get($A)": 2, "$O.run($A)": 1, "function foo($$$A) { $$$B }": 1, "m($$$A) { $$$B }": 1, "key: $A": 1},
    ),
    "json": ('{"a": 1, "b": {"c": 2}}', {'{"c": $A}': 1, '"a": 1': 1}),
    "kotlin": (
        "class K { fun m(a: Int) { get(a) } }\nfun foo(a: Int) { get(1); val x = o.run(2) }\n",
        {"get($A)": 2, "$O.run($A)": 1, "fun foo($$$A) { $$$B }": 1, "fun m($$$A) { $$$B }": 1},
    ),
    "lua": (
        "function foo(a)\n get(1)\n local x = o:run(get(2))\nend\n",
        {"get($A)": 2, "$O:run($A)": 1, "function foo($$$A) $$$B end": 1},
    ),
    "markdown": ("# Title\n\ntext\n", {"# $A": 1}),
    "nix": ("{ foo = a: get 1; y = lib.run 2; }", {"get $A": 1, "lib.run $A": 1, "foo = $A;": 1}),
    "php": (
        "<?php\nclass K { public function m($a) { return get($a); } }\nfunction foo($a) { get(1); $o->run(2); }\n",
        {"get($A)": 2, "$O->run($A)": 1, "function foo($$$A) { $$$B }": 1, "public function m($$$A) { $$$B }": 1},
    ),
    "python": (
        "@dec(1)\ndef foo(a):\n  x = o.run(get(1), key=2)\n  try: pass\n  except E: return {'a': 1}\n",
        {"get($A)": 1, "$O.run($$$A)": 1, "def foo($$$A): $$$B": 1, "@dec($A)": 1, "key=$A": 1, "'a': $A": 1}
        | {"except $E: $$$B": 1},
    ),
    "ruby": (
        "def foo(a)\n get(1)\n x = o.run(key: 2)\nend\n",
        {"get($A)": 1, "$O.run($A)": 1, "def foo($$$A)\n $$$B\nend": 1, "key: 2": 1},
    ),
    "rust": (
        "impl K { fn m(&self) { get(1); } }\nfn foo(a: i32) { let x = o.run(get(2)); match x { Some(y) => 1, } }\n",
        {"get($A)": 2, "$O.run($A)": 1, "fn m($$$A) { $$$B }": 1, "Some($A)": 1, "Some($A) => $B": 1},
    ),
    "scala": (
        "object K { def foo(a: Int) = { get(1); val x = o.run(2) } }\n",
        {"get($A)": 1, "$O.run($A)": 1, "def foo($$$A) = $B": 1},
    ),
    "solidity": (
        "contract K { function foo(uint a) public { get(1); uint x = o.run(2); } }\n",
        {"get($A)": 1, "$O.run($A)": 1, "function foo($$$A) public { $$$B }": 1, "uint $X = $A;": 1},
    ),
    "swift": (
        "class K { func m(a: Int) { get(a) } }\nfunc foo(a: Int) { get(1); let x = o.run(2) }\n",
        {"get($A)": 2, "$O.run($A)": 1, "func foo($$$A) { $$$B }": 1, "func m($$$A) { $$$B }": 1},
    ),
    "tsx": (
        "function foo(a) { return <b id={o.run(1)}>{get(2)}</b> }\n",
        {"get($A)": 1, "$O.run($A)": 1, "function foo($$$A) { $$$B }": 1, "id={$A}": 1},
    ),
    "typescript": (
        "class K { private m(a: number): void { o.run(get(a)) } }\ninterface I { key: string; get(a): void }\n",
        {"get($A)": 1, "$O.run($A)": 1, "private m($$$A): void { $$$B }": 1, "key: string": 1},
    ),
    "yaml": ("a: 1\nb:\n  - c: 2\n", {"c: $A": 1}),
    "zig": (
        "fn foo(a: i32) void { get(1); const x = o.run(2); }\n",
        {"get($A)": 1, "$O.run($A)": 1, "fn foo($$$A) void { $$$B }": 1},
    ),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_calls_and_declarations_are_found_and_shown_by_their_commands(tree, language):
    source, counts = SHAPES[language]
    name = f".hidden/a{suffixes(language)[0]}"
    tree.write({name: source})
    for pattern, count in counts.items():
        envelope = call("syntax", pattern, "--lang", language)
        assert [(row["file"], row["count"]) for row in envelope["data"]] == [(name, count)], pattern
        assert paths_in(shell(envelope["commands"][0])) == {name}, pattern
        assert call("syntax", pattern)["data"] == envelope["data"], pattern


@pytest.mark.parametrize("language", sorted(set(LANGUAGES) - {"json"}))
def test_the_same_patterns_are_an_empty_answer_where_nothing_matches(tree, language):
    for pattern in SHAPES[language][1]:
        envelope = call("syntax", pattern, "--lang", language)
        assert (envelope["data"], envelope["warnings"], envelope["meta"]["complete"]) == ([], [], True), pattern


def test_an_assignment_matches_arguments_only_where_there_is_no_assignment(tree):
    tree.write({"a.py": "get(verify=False)\n"})
    assert list(filters(call("syntax", "verify = False", "--lang", "py"))) == ["a.py"]
    tree.write({"b.py": "verify = False\n"})
    assert list(filters(call("syntax", "verify = False", "--lang", "py"))) == ["b.py"]


@pytest.mark.parametrize("pattern", ["get_$A(1)", "open('$HOME/a')"])
def test_a_legal_pattern_that_ast_grep_cannot_match_is_no_empty_answer(tree, pattern):
    tree.write({"a.py": "get_a(1)\nopen('$HOME/a')\n"})
    assert "whole node" in error("syntax", pattern, "--lang", "python")["message"]


def test_without_a_language_each_file_is_read_in_its_own(tree):
    tree.write({".x/" + name: text for name, text in SOURCES.items()} | {"a.txt": "get(1)", "a.md": "get(1)\n"})
    envelope = call("syntax", "get($A)")
    counts = {row["file"][3:]: row["count"] for row in envelope["data"]}
    assert counts == {"a.c": 2, "a.go": 1, "a.py": 1, "a.rs": 1, "page.html": 2}
    assert paths_in(shell(envelope["commands"][0])) == set(filters(envelope))
    assert (call("syntax", "absent($A)")["warnings"], error("syntax", "def f(")["code"]) == ([], "BAD_PATTERN")


@pytest.mark.parametrize(
    ("language", "own", "sister", "text"),
    [
        ("ts", "a.ts", "b.tsx", "const a = <b>{get(1)}</b>"),
        ("tsx", "a.tsx", "b.ts", "const a = <number>get(1)"),
        ("js", "a.js", "b.ts", "const a: number = get(1)"),
        ("c", "a.c", "b.cc", "void f() { get(1); }"),
        ("cpp", "a.cc", "b.h", "template <class T> class K { void f() { get(1); } };"),
    ],
)
def test_matches_in_a_sister_dialect_are_a_hint_whether_or_not_there_are_rows(tree, language, own, sister, text):
    tree.write({sister: text})
    for rows in ([], [own]):
        tree.write(dict.fromkeys(rows, "void f() { get(2); }" if language[0] == "c" else "get(2)"))
        envelope = call("syntax", "get($A)", "--lang", language)
        hint = warnings(envelope)["SCOPE_HINT"]
        assert (list(filters(envelope)), hint["files"]) == (rows, [sister])
        assert sister in filters(follow(hint["command"]))


def test_a_header_is_read_as_cpp_where_c_finds_nothing(tree):
    tree.write({"a.h": "inline void f() { x = std::move(y); }\n"})
    hint = warnings(call("syntax", "std::move($A)", "--lang", "cpp"))["SCOPE_HINT"]
    assert list(filters(follow(hint["command"]))) == ["a.h"]


def test_an_empty_answer_says_where_all_its_names_occur(tree):
    tree.write({"a.py": "def load(path) -> list:\n    return self.api.fetch(path)\n", "b.py": "reload(api)\n"})
    for pattern, line in (("def load($$$A): $$$B", 1), ("api.fetch($A)", 2), ("path(fetch)", 2)):
        envelope = call("syntax", pattern, "--lang", "python", "-t", "py")
        hint = warnings(envelope)["PATTERN_HINT"]
        (row,) = follow(hint["command"])["data"]
        assert (envelope["data"], hint["files"], row["file"]) == ([], ["a.py"], "a.py")
        assert line in [match["line"] for match in row["matches"]]
    tree.write({"c.py": "# load_all\ndef load_all(cls, load) -> list: pass\n"})
    hint = warnings(call("syntax", "def load_all(cls, load): $$$B", "--lang", "python"))["PATTERN_HINT"]
    assert [match["line"] for match in hint["matches"]] == [2]
    assert call("syntax", "api.absent($A)", "--lang", "python")["warnings"] == []


def test_context_runs_through_the_node_and_shows_no_line_twice(tree):
    lines = ["a", "b", "get(", "  get(1), get(2),", "  3,", ")", "c", "d", "e", "f", "get(4)", "g"]
    tree.write({"a.py": "\r\n".join(lines) + "\r\n"})

    def context(*flags):
        matches = call("syntax", "get($$$A)", "--lang", "py", *flags)["data"][0]["matches"]
        return [(match.get("before", []), match["line"], match.get("after", [])) for match in matches]

    assert context("-C1") == [(["b"], 3, []), ([], 4, []), ([], 4, ["  3,", ")", "c"]), (["f"], 11, ["g"])]
    assert context("-B2") == [(["a", "b"], 3, []), ([], 4, []), ([], 4, []), (["e", "f"], 11, [])]
    assert context("-A1", "-m1") == [([], 3, lines[3:7])]
    shown = [text for before, line, after in context("-C9") for text in before + after]
    assert shown == [text for text in lines if "get" not in text]


def test_context_is_the_same_however_the_matches_are_paged(tree):
    tree.write({"a.py": "get(\n    1,\n)\n" * 150})
    args = ("syntax", "get($A)", "--lang", "py", "-C2", "--every-line")
    pages = [call(*args, "--max-bytes", "4000")]
    while command := pages[-1]["meta"]["pagination"]["next_command"]:
        pages.append(follow(command))
    paged = sorted((match for page in pages for match in page["data"][0]["matches"]), key=lambda match: match["line"])
    assert len(pages) > 1 and paged == call(*args, "--all")["data"][0]["matches"]


def test_context_is_masked(tree):
    tree.write({".a.py": 'get(\n    password="Zq8planted",\n)\n'})
    row = call("syntax", "get($$$A)", "--lang", "py", "-A1")["data"][0]
    assert (row["matches"][0]["after"], row["masked"]) == (['    password="[masked]",', ")"], True)


def test_compressed_source_is_searched(tree):
    tree.write({"a.py.gz": gzip.compress(b"x = 1\nget(1)\n"), "b.txt.gz": gzip.compress(b"get(1)\n")})
    for flags in ((), ("--lang", "py")):
        envelope = call("syntax", "get($A)", *flags)
        assert (filters(envelope), texts(envelope)) == ({"a.py.gz": ["compressed"]}, ["get(1)"])
        assert b"get(1)" in shell(envelope["commands"][0])


def test_members_of_archives_and_cells_of_notebooks_are_searched_each_in_its_language(tree):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a/A.java", "class A {\n  int x = get(1);\n}\n")
        archive.writestr("notes.txt", "get(2)\n")
        archive.writestr("b.py", "get(3)\n")
    notebook = {"cells": [{"cell_type": "code", "source": ["x = 1\n", "get(4)\n"]}]}
    tree.write({"a.jar": packed.getvalue(), "b.ipynb": json.dumps(notebook)})

    def found(*args):
        envelope = call("syntax", "get($A)", *args)
        assert envelope["meta"]["complete"]
        return [(row["file"], match["member"], match["line"]) for row in envelope["data"] for match in row["matches"]]

    assert found("--lang", "java") == found("--lang", "java", "a.jar") == [("a.jar", "a/A.java", 2)]
    assert found("--lang", "py") == [("a.jar", "b.py", 1), ("b.ipynb", "cell 1", 2)]
    assert sorted(found()) == found("--lang", "java") + found("--lang", "py")


def test_a_file_too_dense_to_parse_in_the_memory_at_hand_costs_only_itself(tree):
    tree.write({"dense.js": "f(1);" * 1_400_000, "long.js": "f(1);\n" + "// padding\n" * 100_000})
    limit = (1 << 29, 1 << 29)
    args = ("syntax", "f($A)", "--lang", "js", "--json", "--timeout", "0")
    done = run(*args, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, limit))
    envelope = json.loads(done.stdout)
    assert (done.returncode, done.stderr, filters(envelope)) == (0, b"", {"long.js": []})
    assert (warnings(envelope)["UNREADABLE"]["files"], envelope["meta"]["complete"]) == (["dense.js"], False)
    assert processes_in(tree.root) == []


def test_an_unknown_or_missing_language_says_what_was_meant(tree):
    done = run("syntax", "f($A)", "--lang", "pyhton")
    assert (done.returncode, b"Try: rf syntax 'f($A)' --lang python" in done.stderr, b"panic" in done.stderr) == (
        1,
        True,
        False,
    )
    assert error("syntax", "f($A)", "-l", "python")["did_you_mean"] == "rf syntax 'f($A)' --lang python --json"


def test_without_ast_grep_the_answer_says_that_it_is_incomplete(tree):
    tree.write({"broken/ast_grep_py.py": "raise ImportError", "a.py": "f(1)"})
    done = run("syntax", "f($A)", "--lang", "python", "--json", env={"PYTHONPATH": "broken"})
    envelope = json.loads(done.stdout)
    assert (done.returncode, list(warnings(envelope)), envelope["meta"]["complete"]) == (0, ["AST_GREP_ABSENT"], False)
    assert (
        json.loads(run("doctor", "--json", env={"PYTHONPATH": "broken"}).stdout)["data"][0]["versions"]["ast_grep"]
        is None
    )
