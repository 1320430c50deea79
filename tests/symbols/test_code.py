from pathlib import Path

import pytest

from rf.symbols import parser
from rf.symbols.code import Code
from rf.symbols.languages import language_of
from rf.symbols.symbol import SLICE_COST, Budget, Label

SAMPLES = Path(__file__).parent / "samples"


def read(path, text, budget=None):
    return Code(text if isinstance(text, bytes) else text.encode(), language_of(path), budget)


def label(code, text):
    start = code.data.index(text.encode())
    return code.label(start, start + len(text.encode()))


def brief(*symbols):
    return ", ".join(f"{symbol.name} {symbol.kind} {symbol.line}-{symbol.end_line}" for symbol in symbols)


@pytest.mark.parametrize(
    ("path", "signature", "last_line"),
    [
        ("python.py", "def inner()", 11),
        ("typescript.ts", "total<T>(tax: T = {}): number", 14),
        ("tsx.tsx", "export default function Page(props: Props)", 3),
        ("java.java", "@Override T name() throws Oops", 6),
        ("c.c", "static __always_inline void *__alloc_size(1) grab(int n) __acquires(lock)", 16),
        ("csharp.cs", "[Pure] public int Total()", 9),
        ("rust.rs", "pub(crate) fn read(&self) -> char", 9),
    ],
)
def test_a_signature_is_one_line_with_decorators_only_where_they_are_routes(path, signature, last_line):
    symbol = read(path, (SAMPLES / path).read_bytes()).outline()[-1]
    assert (symbol.signature, symbol.signature_end_line) == (signature, last_line)


def test_a_match_that_overlaps_the_name_is_the_definition():
    code = read("a.py", "class A:\n    def load(path):\n        return load\n")
    assert label(code, "    def lo").role == "definition"
    assert label(code, "def ").role is None
    assert label(code, "path").role is None


def test_a_qualified_name_is_a_whole_suffix():
    code = read("a.go", "package a\n\nfunc (c *Client) Do() {}\n\nfunc (s Server) Do() {}\n")
    assert brief(*code.definitions("Server::Do")) == "Server.Do method 5-5"
    assert len(code.definitions("Do")) == 2
    assert code.definitions("ver.Do") == code.definitions("") == code.definitions("\udcff") == []


@pytest.mark.parametrize(
    ("path", "text", "lines"),
    [
        ("a.c", "int f(int);\n#define f(x) x\nint f(int x) { return x; }\n", [3, 2]),
        ("a.ts", "function f(a: string): void;\nfunction f(a) {}\n", [2, 1]),
        ("a.py", "@overload\ndef f(a: int): ...\ndef f(a):\n    pass\n", [3, 2]),
        ("a.cc", "class A {\n  void f();\n};\nvoid A::f() {}\n", [4]),
        ("a.rs", "struct f;\nimpl f {}\n", [1]),
    ],
)
def test_definitions_come_best_first_and_without_prototypes(path, text, lines):
    assert [symbol.name_line for symbol in read(path, text).definitions("f")] == lines


def test_offsets_count_bytes_whatever_the_text():
    code = read(
        "a.py", b"\xef\xbb\xbf" + "x = '😀é'\x0c\n".encode() + b"# \xff\xed\xa0\x80\n" + "def größe(): hit\n".encode()
    )
    assert brief(label(code, "hit").symbol) == "größe function 3-3"
    assert label(code, "größe").role == "definition"
    assert brief(*code.definitions("x")) == "x variable 1-1"


LARGE = {
    "a.py": ("@final\nclass Big:\n", "    def m{0}(self):\n        a = 1\n\n        return hit{0}\n\n", "after = 1\n"),
    "a.ts": ("export class Big {\n", "  m{0}() {{\n    a();\n\n    hit{0}();\n  }}\n\n", "}\n"),
    "A.java": ("/**\n * Big.\n */\nclass Big {\n", "  void m{0}() {{\n    a();\n\n    hit{0}();\n  }}\n\n", "}\n"),
    "a.rs": ("impl Big {\n", "    #[inline]\n    fn m{0}() {{\n        hit{0}();\n    }}\n\n", "}\n"),
    "a.rb": ("module A\n  class Big\n", "    def m{0}\n      hit{0}\n    end\n\n", "  end\nend\n"),
    "a.php": ("<?php\n\nclass Big\n{\n", "    function m{0}() {{\n        hit{0}();\n    }}\n\n", "}\n"),
    "a.cc": ("namespace a {\n\n", "void m{0}() {{\n  hit{0}();\n}}\n\n", "}\n"),
    "a.c": ("", "void m{0}(void)\n{{\n\ta();\n\n#if A\n\tb();\n#endif\n\nout:\n\thit{0}();\n}}\n\n", ""),
}


@pytest.mark.parametrize("path", LARGE)
def test_a_slice_costs_little_and_agrees_with_the_whole_file(path):
    head, member, tail = LARGE[path]
    text = head + "".join(member.format(number) for number in range(100, 300)) + tail
    outline = read(path, text).outline()
    code = read(path, text, Budget(SLICE_COST + 600))
    assert label(code, "hit200").symbol == next(symbol for symbol in outline if symbol.name.endswith("m200"))
    assert code.skipped is None
    for symbol in outline[:2] + outline[-2:]:
        assert read(path, text, Budget(SLICE_COST + 600)).definitions(symbol.name) == [symbol]


def test_items_in_nested_rust_macros_are_found_behind_any_attribute():
    text = "cfg_a! {\n    feature! {\n        #![unix]\n        #[cfg(any(\n  a))]\n        fn f() { hit }\n    }\n}\n"
    assert label(read("a.rs", text), "hit").symbol.name == "f"


def test_private_fields_do_not_hide_how_a_large_class_is_indented():
    methods = "  m() {\n    a();\n\n    b();\n  }\n\n" * 100
    code = read("a.ts", f"class Big {{\n  #map: Map<\n    A, B>\n\n{methods}}}\n", Budget(SLICE_COST + 600))
    assert brief(label(code, "a()").symbol) == "Big.m method 5-9"


MACRO_FORMS = [
    "#define M{} 1\n",
    "#define M{} 1\r\n",
    "/* Its doc,\n#define GONE 1\n */\n#define M{} 1\n",
    "#define M{} 1 /* and\n#define GONE 1\n */\n",
    '#ifdef A\n# define M{} \\\n    "/*" // why\n#endif\n',
]


@pytest.mark.parametrize("path", ["a.h", "a.hpp"])
@pytest.mark.parametrize("form", MACRO_FORMS)
def test_one_of_thousands_of_macros_with_no_blank_line_is_parsed_without_the_others(path, form):
    text = "".join(map(form.format, range(2000))) + "int f(void)\n{\n#define LAST 1\n  hit();\n}\n"
    outline = read(path, text).outline()
    assert [symbol.name for symbol in outline] == [*(f"M{number}" for number in range(2000)), "f", "LAST"]
    (alone,) = read(path, form.format(0)).outline()
    assert {symbol.end_line - symbol.line for symbol in outline[:2000]} == {alone.end_line - alone.line}
    assert label(read(path, text, Budget(4000)), "M1024") == Label(outline[1024], "definition")
    assert label(read(path, text, Budget(4000)), "hit").symbol.name == "f"


def test_a_macro_after_a_blank_line_in_a_namespace_is_a_symbol():
    code = read("a.cc", "namespace shop {\nint a;\n\n#define LIMIT 1\nint b;\n}\n")
    assert brief(*code.definitions("LIMIT")) == "LIMIT macro 4-4"


@pytest.mark.parametrize("around", ["{}", "namespace n {{\nint a;\n\n{}\n}}\n"])
def test_a_function_may_return_a_reference_to_an_array(around):
    function = "inline const Color (&colors())[2] {\n  static const Color all[] = {Red, Green};\n  return all;\n}\n"
    symbols = read("a.hpp", around.format(function)).outline()
    assert [each.name.removeprefix("n.") for each in symbols if each.end_line == each.line + 3] == ["colors"]


def test_an_outdented_keyword_does_not_end_a_large_class():
    methods = "".join(f"  def m{number}\n    1\n  end\n\n" for number in range(100))
    code = read("a.rb", f"class Big\n{methods}private\n\n  def last\n    hit\n  end\nend\n")
    assert label(code, "hit").symbol.name == "Big.last"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", 'def real():\n    return """\n\ndef fake():\n    hit\n\nx = 1\n"""\n'),
        ("a.js", "function real() {\n  return `\n\nfunction fake() { hit }\n\nx`;\n}\n"),
        ("a.go", "package a\n\nfunc real() {\n\t_ = `\n\nfunc fake() { hit }\n\nx`\n}\n"),
        ("a.c", "int real(void)\n{\n/*\n\nint fake(void) { hit; }\n\nx */\n}\n"),
        ("a.sh", "real() {\n  cat <<EOF\n\nfake() { hit; }\n\nx\nEOF\n}\n"),
    ],
)
def test_no_slice_starts_inside_a_string_or_comment(path, text):
    assert label(read(path, text), "hit").symbol.name == "real"
    assert read(path, text).definitions("fake") == []


@pytest.mark.parametrize(
    ("path", "line", "around"),
    [
        ("a.py", "from a.b import c, hit", 'def real():\n    return """\n{}\n"""\n'),
        ("a.ts", "import {{ c, hit }} from './a';", "function real() {{\n  return `\n{}\n`;\n}}\n"),
        ("a.js", 'export {{ hit }} from "a"', "function real() {{\n/*\n{}\n*/\n}}\n"),
    ],
)
def test_an_import_on_a_line_of_its_own_costs_no_parse_unless_it_is_only_text(path, line, around):
    assert label(read(path, line.format() + "\r\n", Budget(0)), "hit") == Label(None, "import")
    symbol, role = label(read(path, around.format(line.format())), "hit")
    assert symbol.name == "real" and role != "import"


def test_a_slice_that_does_not_parse_gives_way_to_the_whole_file():
    code = read("a.js", "function outer() {\n\nhit();\n}\n\nlater();\n")
    assert label(code, "hit").symbol.name == "outer"


@pytest.mark.parametrize("between", ["", "  // another\n", "\n  /** Another. */\n"])
def test_generic_call_signatures_need_no_semicolons(between):
    calls = f"  // the first\n  <T>(a: T): Box<T>\n{between}  <T, U>(a: T, b: U): T\n{between}  <V>(): V\n"
    code = read("a.ts", f"interface Maker {{\n{calls}}}\nconst same =\n  <T>(a: T) => a\n")
    assert [symbol.name for symbol in code.outline()] == ["Maker", "same"]


def test_what_does_not_parse_spoils_no_later_symbol():
    text = "interface Broken {\n  later: A ?? {\n}\n\nconst all = {\n  later(a) {\n    return a\n  }\n}\n"
    assert "all.later" in [symbol.name for symbol in read("a.ts", text).outline()]
    assert "all.later" in [symbol.name for symbol in read("a.ts", text).definitions("later")]


def test_a_slice_is_paid_for_once_from_a_budget_that_files_share():
    budget = Budget(2 * SLICE_COST + 30)  # enough for one
    first, second = (read("a.py", "def name():\n    return hit\n", budget) for _ in range(2))
    assert label(first, "hit").symbol.name == label(first, "return").symbol.name == "name"
    assert (label(second, "hit"), second.skipped, first.skipped) == (Label(None, None), "budget", None)


@pytest.mark.parametrize("before", ["", "// a licence\n" * 1000])
def test_minified_code_has_no_labels(before):
    code = read("a.js", before + "function f(){hit()};" * 2000)
    assert (label(code, "hit"), code.outline(), code.skipped) == (Label(None, None), [], "minified")


def test_binary_bytes_are_not_parsed():
    code = read("a.py", bytes(range(256)) * 8 + b"\n\ndef name():\n    pass\n")
    assert (code.outline(), code.skipped) == ([], "binary")


def test_a_long_run_of_comments_is_parsed_as_one():
    comments = "    # it's a note\n\n" * 300
    code = read("a.py", f'def f():\n    x = """\n{comments}    # """\n{comments}    return hit\n')
    assert (label(code, "hit").symbol.name, label(code, "hit").role) == ("f", None)
    last = code.data.rindex(b"note")
    assert code.label(last, last + 4).role == "comment" and len(code._structure_at(last).comments) == 1


def test_a_huge_file_is_labelled_by_slices_but_not_outlined(monkeypatch):
    monkeypatch.setattr(parser, "PARSE_BYTES", 100)
    code = read("a.py", "def f():\n    hit\n\n" * 20)
    assert label(code, "hit").symbol.name == "f"
    assert (code.outline(), code.skipped) == ([], "too large")


def test_markdown_headings_run_to_the_next_of_their_level():
    text = "---\ntitle: x\n---\n# Top\n\n## v1.2 ##\n```sh\n# hit\n```\n\nOther\n-----\ntext\n\n# Last\n"
    code = read("a.md", text)
    assert brief(*code.outline()) == "Top heading 4-13, v1.2 heading 6-9, Other heading 11-13, Last heading 15-15"
    assert label(code, "hit").symbol.name == "v1.2"
    assert label(code, "Top").role is None
    assert brief(*code.definitions("v1.2")) == "v1.2 heading 6-9"


def test_places_outside_the_file_have_no_symbol():
    code = read("a.py", "def f():\n    pass\n")
    assert [code.symbol_at(line) for line in (-1, 0, 3, 99)] == [None] * 4
    assert code.label(99, 100) == read("a.py", "").label(0, 0) == Label(None, None)


@pytest.mark.parametrize("path", LARGE)
def test_one_reading_labels_the_members_of_a_large_block_in_any_order(path):
    head, member, tail = LARGE[path]
    code = read(path, head + "".join(member.format(number) for number in range(100, 300)) + tail)
    for number in (250, 100, 299, 101, 250):
        assert label(code, f"hit{number}").symbol.name.endswith(f"m{number}")


def test_a_julia_signature_keeps_its_type_parameters():
    (symbol,) = read("a.jl", b"function Cart{T}(items) where {T <: Real}\nend\n").outline()
    assert symbol.signature == "function Cart{T}(items) where {T <: Real}"
