"""What `def` makes of a name: its spellings, inherited members, aliases, fields, tests and files without symbols."""

import json

import pytest
from support import call, error, follow, run, warnings


def found(*args):
    return [(row["file"], symbol["name"]) for row in call("def", *args)["data"] for symbol in row["symbols"]]


def first(name):
    return call("def", name)["data"][0]["symbols"][0]


SPELLINGS = {
    "app/User.php": (
        "<?php\nnamespace Shop\\Models;\nclass User {\n  static $count;\n  function save() {}\n}\n",
        {r"Shop\Models\User": "User", r"\Shop\Models\User::save()": "User.save", "User::$count": "User.count"},
    ),
    "invoice.rb": (
        "module Shop\n  class Invoice\n    attr_accessor :due\n    def paid?; end\n  end\nend\n",
        {"Shop::Invoice#paid?": "Shop.Invoice.paid?", "Invoice#due=": "Shop.Invoice.due", "@due": "Shop.Invoice.due"},
    ),
    "v2/conn.go": (
        "package wire\n\nfunc (c *Conn) serve() {}\n",
        dict.fromkeys(["wire.(*Conn).serve", "example.com/x/wire.(*Conn).serve", "(c *Conn) serve"], "Conn.serve"),
    ),
    "src/a/mod.rs": (
        "pub struct B;\nimpl B { fn new() {} }\nmacro_rules! ready { () => {} }\n",
        {"crate::a::B": "B", "B::<u8>::new()": "B.new", "<B as Default>::new": "B.new", "ready!": "ready"},
    ),
    "pkg/cli.py": (
        "def main(): pass\nclass App:\n    def run(self): pass\n",
        {"pkg.cli:main": "main", "pkg/cli.py::App::run": "App.run", "self.run": "App.run", "main(argv, env)": "main"},
    ),
    "Box.java": (
        "package com.shop;\nclass Box<T> {\n  void add(T t) {}\n}\n",
        dict.fromkeys(["com.shop.Box#add(T)", "Box<T>.add"], "Box.add"),
    ),
}


@pytest.mark.parametrize("path", SPELLINGS)
def test_a_name_may_be_written_as_its_language_writes_it(tree, path):
    text, names = SPELLINGS[path]
    tree.write({path: text})
    assert {typed: found(typed) for typed in names} == {typed: [(path, name)] for typed, name in names.items()}


def test_a_namespace_tells_namesakes_apart(tree):
    tree.write({f"{top}/Models/User.php": f"<?php\nnamespace {top}\\Models;\nclass User {{}}\n" for top in "AB"})
    assert found(r"B\Models\User") == [("B/Models/User.php", "User")]
    assert found(r"C\Models\User") == []


@pytest.mark.parametrize("typed", ["", "a|b", r"\bsave\b", "save*", "Cart.", "a\nb"])
def test_a_regex_is_no_name(tree, typed):
    assert error("def", typed)["code"] == "INVALID_INPUT"


# In each, App inherits `route` from Base, and a namesake of the member or of the base lies nearer the top.
INHERITANCE = {
    "python": {
        "app.py": "from lib.base import Base as B\nclass Mid(B[int], metaclass=Meta): pass\nclass App(Mid): pass\n",
        "lib/base.py": "class Base:\n    def route(self): pass\n",
        "a.py": "class Base:\n    def route(self): pass\n",
    },
    "typescript": {
        "app.ts": "import { Base } from './lib';\nexport class App<T extends X> extends Base<T> implements Y {}\n",
        "lib/index.ts": "export { Base } from './base';\n",
        "lib/base.ts": "export class Base {\n  route() {}\n}\n",
        "a.ts": "class Base {\n  route() {}\n}\n",
    },
    "go": {
        "app.go": 'package app\n\ntype App struct {\n\tName string\n\t*lib.Base `json:"b"`\n}\n',
        "lib/type.go": "package lib\n\ntype Base struct{}\n",
        "lib/base.go": "package lib\n\nfunc (b *Base) route() {}\n",
        "a/a.go": "package a\n\ntype Base struct{}\n\nfunc (b Base) route() {}\n",
    },
    "rust": {
        "app.rs": "pub struct App;\n",
        "impls.rs": "use crate::base::Base;\nimpl<T> Base<T> for App {}\n",
        "lib/base.rs": "pub trait Base<T> {\n    fn route(&self) {}\n}\n",
        "a.rs": "impl Other {\n    fn route(&self) {}\n}\n",
    },
    "java": {
        "App.java": "import lib.Base;\nclass App implements Runnable, Base {}\n",
        "lib/base.java": "package lib;\ninterface Base {\n  default void route() {}\n}\n",
        "a.java": "class Base {\n  void route() {}\n}\n",
    },
    "ruby": {
        "app.rb": "class App < Other\n  include Base\nend\nclass Other\n  def route; end\nend\n",
        "lib/base.rb": "module Base\n  def route; end\nend\n",
    },
    "php": {
        "app.php": "<?php\nclass App extends Other {\n  use Base;\n}\nclass Other {\n  function route() {}\n}\n",
        "lib/base.php": "<?php\ntrait Base {\n  function route() {}\n}\n",
    },
    "cpp": {
        "app.cc": "class App final : public virtual Base<int> {};\n",
        "lib/base.hh": "class Base {\n  void route();\n};\n",
        "lib/base.cc": "void Base::route() {}\n",
    },
    "csharp": {"App.cs": "class App<T> : Base where T : Other {}\n", "lib/base.cs": "class Base { void route() {} }\n"},
    "kotlin": {
        "App.kt": "class App(val a: Int) : Base(a)\n",
        "lib/base.kt": "open class Base {\n  fun route() {}\n}\n",
    },
    "swift": {
        "App.swift": "struct App {}\nextension App: Base {}\n",
        "lib/type.swift": "protocol Base {}\n",
        "lib/base.swift": "extension Base {\n  func route() {}\n}\n",
    },
}


@pytest.mark.parametrize("language", INHERITANCE)
def test_an_inherited_member_is_found_in_the_base_that_is_meant(tree, language):
    tree.write(INHERITANCE[language])
    (row,) = call("def", "App.route")["data"]
    assert row["file"].startswith("lib/base.")
    assert [(each["name"], each["inherited_from"]) for each in row["symbols"]] == [("Base.route", "Base")]


def test_a_type_has_its_bases(tree):
    tree.write(INHERITANCE["python"])
    assert first("Mid")["bases"] == ["B"]
    assert [each.get("bases") for each in call("outline", "app.py")["data"][0]["symbols"]] == [["B"], ["Mid"]]


def test_an_override_wins_over_the_base_that_two_parents_share(tree):
    method = ":\n    def f(self): pass\n"
    tree.write(
        {"a.py": f"class Top{method}class Left(Top): pass\nclass Right(Top){method}class App(Left, Right): pass\n"}
    )
    assert found("App.f") == [("a.py", "Right.f")]


def test_a_base_is_followed_into_a_dependency_past_the_projects_namesake(tree):
    tree.write({".ignore": "node_modules\n", "node_modules/web/index.js": "class View {\n  draw() {}\n}\n"})
    tree.write(
        {"a.js": "import { View } from 'web';\nclass Page extends View {}\n", "b.js": "class View { draw() {} }\n"}
    )
    assert found("Page.draw") == [("node_modules/web/index.js", "View.draw")]


def test_a_missing_member_leads_to_its_owner_and_not_to_a_namesake(tree):
    tree.write({"a.py": "class A(B, Lost): pass\nclass B(A): pass\n", "z.py": "class Z:\n    def route(self): pass\n"})
    envelope = call("def", "A.route")
    hint = warnings(envelope)["PATTERN_HINT"]
    assert (envelope["data"], hint["files"], "'Lost'" in hint["msg"]) == ([], ["a.py"], True)
    assert follow(hint["command"])["data"][0]["symbols"][0]["name"] == "A"


@pytest.mark.parametrize(
    ("files", "target"),
    [
        ({"api.py": "from .z.real import (\n    other,\n    fetch as load,\n)\n"}, "z/real.py"),
        ({"api.py": "from z import real\nload = real.fetch\n"}, "z/real.py"),
        ({"api.ts": "export { fetch as load } from './z/real.js';\n"}, "z/real.ts"),
        ({"api.ts": "export { default as load } from './z/real';\n"}, "z/real.ts"),
        ({"api.js": "const { fetch: load } = require('./z/real');\n"}, "z/real.ts"),
        ({"lib.rs": "pub use crate::z::real::{other, fetch as load};\n"}, "z/real.rs"),
    ],
)
def test_an_alias_is_followed_to_the_definition(tree, files, target):
    texts = {"py": "def fetch(): pass\n", "ts": "export default function fetch() {}\n", "rs": "pub fn fetch() {}\n"}
    tree.write(files | {f"{stem}.{end}": text for end, text in texts.items() for stem in ("a", "z/real")})
    rows = found("load")
    assert rows[0] == (target, "fetch") and {file for file, _ in rows[1:]} <= set(files)
    assert first("load")["alias"] == "load"


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.ml", "let fetch n = n + 1\nlet same fetch = fetch\nlet load = fetch\n"),
        ("a.hs", "fetch n = n + 1\n\nsame fetch = fetch\n\nload = fetch\n"),
    ],
)
def test_a_function_that_returns_its_parameter_is_no_alias(tree, file, text):
    tree.write({file: text})
    assert found("same") == [(file, "same")]
    assert (file, "fetch") in found("load")


def test_a_module_gives_the_names_that_it_re_exports_and_a_circle_of_aliases_ends(tree):
    tree.write({"api.py": "from core import load\nx = y\ny = x\n", "core.py": "def load(): pass\n"})
    assert found("api.load") == [("core.py", "load")]
    assert ("api.py", "x") in found("x")


def test_the_language_that_uses_a_name_most_comes_first(tree):
    tree.write(
        {"a.py": "def per_cpu(): pass\n", "z/defs.h": "#define per_cpu(x) x\n", "z/a.c": "int a = per_cpu(1);\n"}
    )
    assert [file for file, _ in found("per_cpu")] == ["z/defs.h", "a.py"]
    assert call("content", "per_cpu")["data"][0]["file"] == "z/defs.h"


def test_fields_keys_and_tests_come_after_all_other_definitions(tree):
    tree.write({".ci.yml": "build: 1\n", "a.go": "package a\n\ntype Job struct {\n\tbuild int\n}\n"})
    tree.write({"a.test.js": 'it("build", () => {});\n', "tests/z.py": "def build(): pass\n"})
    assert [file for file, _ in found("build")] == ["tests/z.py", "a.go", ".ci.yml", "a.test.js"]


def test_a_class_that_is_defined_outside_its_owner_is_found_beside_a_namesake(tree):
    tree.write({"a.cc": "class Node {};\n", "b.cc": "template <class K>\nstruct List<K>::Node {\n};\n"})
    assert found("Node") == [("a.cc", "Node"), ("b.cc", "List.Node")]


def test_a_companion_object_is_found_and_qualifies_no_member(tree):
    tree.write({"a.kt": "class Cart {\n  companion object Factory {\n    fun create() = 1\n  }\n}\n"})
    assert found("Factory") + found("create") == [("a.kt", "Cart.Factory"), ("a.kt", "Cart.create")]


def test_a_selector_does_not_come_before_a_field_of_the_language_that_uses_the_name(tree):
    tree.write({"a.css": ".code { color: red }\n", "b.ts": "interface Issue {\n  code: string;\n}\n"})
    tree.write({"c.ts": "log(issue.code);\n", "a.html": "<style>\ncode {}\n.note code {}\n</style>\n"})
    assert found("code") == [("b.ts", "Issue.code"), ("a.css", ".code"), ("a.html", "code")]


def test_a_title_in_one_kind_of_document_hides_none_in_another(tree):
    tree.write({"a.md": "# Contributing\n", "b.rst": "Contributing\n============\n"})
    assert sorted(found("Contributing")) == [("a.md", "Contributing"), ("b.rst", "Contributing")]


def test_keys_are_no_namesakes_beside_one_in_code(tree):
    tree.write({"a.py": "class App:\n    def push(self): pass\n", "ci.yml": "on:\n  push: {}\n"})
    hint = warnings(call("def", "Request.push"))["PATTERN_HINT"]
    assert [each["file"] for each in hint["matches"]] == ["a.py"]


def test_a_key_or_a_test_hides_no_definition_of_a_dependency(tree):
    tree.write({".ignore": "node_modules\n", "node_modules/a.js": "function dayjs() {}\n"})
    tree.write({"package.json": '{"dependencies": {"dayjs": "1"}}', "a.test.js": 'it("dayjs", () => {});\n'})
    assert ("node_modules/a.js", "dayjs") in found("dayjs")


def test_a_test_is_found_and_labels_matches_by_its_title(tree):
    tree.write({"a.test.ts": 'describe("cart", () => {\n  it("adds (gross) tax", () => {\n    total(1);\n  });\n});\n'})
    assert first("adds (gross) tax")["signature"] == 'it("adds (gross) tax")'
    assert call("content", "total")["data"][0]["matches"][0]["symbol"] == "adds (gross) tax"
    assert found("tax") == []


def test_inside_a_function_a_match_stays_with_the_function(tree):
    tree.write({"a.py": "class Pool:\n    def __init__(self):\n        self.idle = []\n"})
    tree.write({"a.go": 'package a\n\nfunc TestA(t *T) {\n\tt.Run("x", func(t *T) {\n\t\tidle()\n\t})\n}\n'})
    assert [row["matches"][0]["symbol"] for row in call("content", "idle")["data"]] == ["Pool.__init__", "TestA"]


def test_the_line_of_a_field_shows_its_whole_type(tree):
    tree.write({"a.go": "package a\n\ntype Job struct {\n\tName string\n}\n"})
    body = ["type Job struct {", "\tName string", "}"]
    assert call("show", "a.go:4")["data"][0]["lines"] == body
    assert body in [each["body"] for each in call("content", "-W", "Name")["data"][0]["symbols"]]


def test_a_file_in_an_unknown_language_is_named_with_its_line(tree):
    tree.write({"bank.tcl": "settle 1\nproc settle {a} {\n}\n", "use.tcl": "settle 2\n", "a.txt": "def settle\n"})
    line = {"file": "bank.tcl", "line": 2, "text": "proc settle {a} {"}
    hint = warnings(call("def", "settle"))["PATTERN_HINT"]
    assert hint["matches"][0] == line and line["text"] in follow(hint["command"])["data"][0]["lines"]
    tree.write({"a.py": "def settle(): pass\n"})
    assert warnings(call("def", "settle"))["UNPARSED_MENTION"]["matches"] == [line]


@pytest.mark.parametrize(
    "text",
    ["x = [\n" + "1,\n" * 800_000 + "]\ndef settle(): pass\n", "x = (((\ndef settle(:\n"],
    ids=["huge", "broken"],
)
def test_code_that_cannot_be_parsed_is_named_beside_a_namesake(tree, text):
    tree.write({"a.py": "def settle(): pass\n", "b.py": text})
    assert warnings(call("def", "settle"))["UNPARSED_MENTION"]["files"] == ["b.py"]


def test_thousands_of_keys_do_not_flood_the_answer(tree):
    data = json.dumps({f"p{number}": {"version": 1} for number in range(100)}, indent=1)
    tree.write({f"{number}.json": data for number in range(20)} | {"a.py": "def version(): pass\n"})
    assert found("version")[0] == ("a.py", "version") and len(run("def", "version").stdout) < 2500
    rest = follow(warnings(call("def", "version"))["UNPARSED_MENTION"]["command"])
    assert sum(len(row["symbols"]) for row in rest["data"]) == 2001
    assert len(found("p7.version")) == 20


def test_a_lock_file_is_parsed_only_for_someone_who_asks_for_its_keys(tree):
    tree.write({"package-lock.json": '{\n "left": {\n  "version": "needle"\n }\n}\n'})
    assert "symbol" not in call("content", "needle")["data"][0]["matches"][0]
    assert "unparsed" in call("outline", ".")["data"][0]
    assert found("left.version") == [("package-lock.json", "left.version")]
    assert len(call("outline", "package-lock.json")["data"][0]["symbols"]) == 2


def test_fields_titles_and_mentions_are_masked(tree):
    token = "Zq7mK29xPv81Kd4RtB6w"
    tree.write({".a.js": f'const all = {{\n  "{token}": {{\n    user: 1,\n  }},\n}};\nit("{token}", () => user);\n'})
    tree.write({".env": "user=plantedword\n"})
    for words in ("def user", "def USER", "def Other.user", "outline .a.js", "content user"):
        assert not any(word in run(*words.split(), "--json").stdout for word in (b"Zq7m", b"planted")), words


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.js", "class Q { one(){} }"),
        ("a.ts", "export class Q { two() { return 1 } one(): void {} }"),
        ("Q.java", "class Q { void one() {} }"),
        ("Q.cs", "class Q { void one() {} }"),
        ("q.php", "<?php class Q { function one() {} }"),
        ("q.kt", "class Q { fun one() {} }"),
        ("q.swift", "class Q { func one() {} }"),
        ("q.rb", "class Q; def one; end; end"),
    ],
)
def test_a_method_in_a_class_of_one_line_is_found_beside_a_namesake(tree, file, text):
    tree.write({file: text + "\n", "z.py": "def one():\n    pass\n"})
    assert {row["file"] for row in call("def", "one")["data"]} == {file, "z.py"}
