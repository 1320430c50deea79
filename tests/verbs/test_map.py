"""rf map: what a project is, and where to start."""

import json

import pytest
from support import call, error, host

from rf.app.totality import respond

PYPROJECT = """\
[project]
name = "shop"
description = "Sells things. And more."
scripts = { shop = "shop.cli:main" }
[tool.pytest.ini_options]
"""


@pytest.fixture
def shop(tree):
    return tree.init().write(
        {
            "pyproject.toml": PYPROJECT,
            "README.md": "# Shop\n",
            "docs/index.md": "",
            "src/shop/__init__.py": "",
            "src/shop/cli.py": "import json\nfrom shop.cart import Cart, total\nfrom . import json as own\n",
            "src/shop/cart.py": "class Cart:\n    pass\n" + "\n" * 20,
            "src/shop/json.py": "def dump():\n    pass\n",
            "tests/test_cart.py": "import json\nfrom shop.cart import (\n    Cart,  # noqa\n)\n",
            ".gitignore": ".venv\nbuild\n",
            ".venv/lib/big.py": "x = 1\n" * 5000,
            "build/shop/cart.py": "x = 1\n" * 5000,
        }
    )


def rows(role, *words):
    return {row["file"]: row for row in call("map", *words)["data"] if row["role"] == role}


def printed(*words, json=False):
    return respond(["map", *words], host(json=json)).stdout


def test_a_map_tells_what_the_project_is_and_where_it_starts(shop):
    assert printed().decode() == (
        "Sells things.\n5 source files. Lines: Python 31.\nRead: README.md, docs/\n\n"
        "Build and test:\npyproject.toml  pip install -e .; pytest\n\n"
        "Entry points:\nsrc/shop/cli.py  command shop\nsrc/shop/__init__.py  named after the project\n\n"
        "Folders (files, lines, chief files):\nsrc/shop/  4, 27  cart.py cli.py json.py\ntests/  1, 4\n\n"
        "Core files (lines, importers, names):\nsrc/shop/cart.py  22, 2  Cart total\n"
        "src/shop/cli.py  3, 0\nsrc/shop/json.py  2, 1  dump\n"
    )


def test_a_part_of_a_project_is_mapped_by_itself(shop):
    assert rows("core", "src/shop")["src/shop/cart.py"]["importers"] == 1
    assert list(rows("core", ".venv")) == [".venv/lib/big.py"]
    assert "tests" not in rows("folder", "-g", "!tests")


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ({"a/b.ts": "export class B {}", "c.ts": 'import { type B as D } from "./a/b.js"'}, ["B"]),
        ({"a/index.js": "exports.f = 1", "c.js": "const {\n  f,\n} = require('./a')"}, ["f"]),
        ({"a/b.ts": "export const f = 1", "c.ts": 'import * as b from "@/a/b"\nb.f()'}, ["f"]),
        ({"a/b.go": "package a\nfunc New() {}", "c.go": "package main\nvar x = a.New()"}, ["New"]),
        ({"a/b.rs": "pub struct Cart;", "c.rs": "use crate::a::{b::Cart};"}, ["Cart"]),
        ({"a/Cart.java": "public class Cart {}", "a/C.java": "class C { Cart cart; }"}, ["Cart"]),
        ({"a/b.h": "struct cart {\n int n;\n};", "c.c": "#include <a/b.h>"}, ["cart"]),
        ({"a/b.ex": "defmodule Shop.Cart do\nend", "c.ex": "alias Shop.Cart"}, ["Cart"]),
        ({"a/b.erl": "-module(b).", "c.erl": "f() -> b:new()."}, ["b"]),
        ({"a/B.hs": "module A.B where", "C.hs": "import qualified A.B as D"}, ["B"]),
        ({"a/B.pm": "package A::B;", "c.pl": "use A::B;"}, ["A::B"]),
        ({"a/b.clj": "(ns a.b)", "c.clj": "(ns c (:require [a.b :as d]))"}, ["b"]),
    ],
)
def test_importers_and_their_names_are_counted_in_each_language(tree, files, names):
    tree.write(files)
    imported = {name: (row["importers"], row["names"]) for name, row in rows("core").items() if row["importers"]}
    assert imported == {next(iter(files)): (1, names)}


@pytest.mark.parametrize(
    ("files", "commands", "entry"),
    [
        (
            {
                "package.json": '{"main": "dist/api.js", "scripts": {"test": "x", "odd": "y"}}',
                "yarn.lock": "",
                "src/api.ts": "1",
            },
            ["yarn run test"],
            "src/api.ts",
        ),
        ({"Cargo.toml": '[package]\nname = "x"', "src/lib.rs": "//"}, ["cargo build", "cargo test"], "src/lib.rs"),
        (
            {"go.mod": "module x", "cmd/y/y.go": "func main() {}", "examples/main.go": "func main() {}"},
            ["go build ./...", "go test ./..."],
            "cmd/y/y.go",
        ),
        (
            {"pom.xml": "", "mvnw": "", "src/main/java/com/example/A.java": "public static void main(String[] a)"},
            ["./mvnw test", "./mvnw install"],
            "src/main/java/com/example/A.java",
        ),
        ({"Makefile": "test: a\nodd:\nbuild := 1\n", "a.c": "int main(void) {}"}, ["make test"], "a.c"),
    ],
)
def test_each_kind_of_manifest_gives_commands_and_an_entry(tree, files, commands, entry):
    tree.write(files)
    assert [row["commands"] for row in rows("manifest").values()] == [commands]
    assert list(rows("entry")) == [entry]


@pytest.mark.parametrize("text", ["{", "[]", '{"bin": 3, "scripts": [], "exports": {}, "name": 1}', "[" * 5000])
@pytest.mark.parametrize("name", ["package.json", "pyproject.toml", "Cargo.toml", "composer.json"])
def test_a_malformed_manifest_is_still_named(tree, name, text):
    tree.write({name: text})
    assert list(rows("manifest")) == [name]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_is_read_however_it_was_saved(shop, encoding):
    clean = printed()
    shop.write({"pyproject.toml": PYPROJECT.replace("\n", "\r\n").encode(encoding)})
    assert printed() == clean


def test_the_description_may_come_from_the_readme_and_is_masked(tree):
    readme = "# X\n[![ci](a)](b)\n\n**[X](http://x)** is a client of postgres://me:hunter2Xk9Qz@db/x today. More.\n"
    tree.write({"README.md": readme})
    assert call("map")["meta"]["description"] == "X is a client of postgres://me:[masked]@db/x today."


def test_a_sentence_that_leads_to_an_example_is_no_description(tree):
    tree.write({"README.md": "# X\n\nThis is a small example:\n\n    x()\n"})
    assert "description" not in call("map")["meta"]


def test_importers_are_not_told_where_they_are_not_counted(tree):
    tree.write({"a.jl": "function total(cart)\nend\n"})
    assert rows("core") == {"a.jl": {"file": "a.jl", "role": "core", "lines": 2, "names": ["total"]}}
    assert b"a.jl  2  total\n" in printed()


def test_a_core_file_is_not_known_by_its_tests(tree):
    tree.write({"a.rs": "fn run() {}\nmod tests {\n    fn works() {\n\n    }\n}\n"})
    assert rows("core")["a.rs"]["names"] == ["run"]


def test_a_language_on_the_side_has_no_core_files(tree):
    tree.write({f"part{number}.ml": "let x = 1\n" * 10 for number in range(20)})
    tree.write({"hash.S": "nop\n" * 30, "stubs.c": '#include "stubs.h"\n', "stubs.h": "int x;\n"})
    assert {file.rpartition(".")[2] for file in rows("core")} == {"ml"}


def test_the_short_headers_of_a_cpp_project_are_core_files(tree):
    tree.write({f"{name}.cc": '#include "shared.h"\n' + "int x;\n" * 100 for name in "abc"})
    tree.write({"shared.h": "int y;\n" * 20})
    assert "shared.h" in rows("core")


def test_a_package_starts_at_its_source_and_a_library_at_its_header(tree):
    tree.write({"vue/package.json": '{"name": "vue"}', "vue/index.js": "1\n", "vue/src/index.ts": "1\n2\n"})
    tree.write({"libuv/include/uv.h": "1\n", "libuv/src/loop.c": "1\n"})
    assert list(rows("entry", "vue")) == ["vue/src/index.ts"]
    assert list(rows("entry", "libuv")) == ["libuv/include/uv.h"]


def test_the_tests_of_each_package_take_no_row(tree):
    tree.write({f"packages/{name}/{folder}/x.ts": "1\n" for name in "ab" for folder in ("src", "__tests__")})
    assert list(rows("folder")) == ["packages/a/src", "packages/b/src"]


def test_generated_files_and_unignored_dependencies_are_no_core(tree):
    tree.write({"a.go": "package a\n", "b.go": "// Code generated by x. DO NOT EDIT.\n" + "\n" * 99})
    tree.write({"node_modules/x/index.js": "\n" * 99, "node_modules/x/package.json": "{}"})
    assert [row["file"] for row in call("map")["data"]] == ["a.go"]


@pytest.mark.parametrize("name", ["m", "é" * 40, "x" * 250])
def test_any_tree_fits_4000_bytes_in_both_views(tree, name):
    tree.write({f"{name}{a}/{name}{b}/{name}{c}.py": "x = 1\n" for a in range(8) for b in range(3) for c in range(3)})
    tree.write({"package.json": json.dumps({"description": "語" * 9000, "bin": {"語" * 9000: "a.js"}}), "a.js": "1"})
    assert len(printed()) <= 4000
    assert len(printed(json=True)) <= 4000
    assert not call("map")["meta"]["pagination"]["has_more"]
    assert rows("entry")


def test_a_project_that_a_rule_from_above_ignores_whole_is_mapped_like_any(tree):
    tree.init().write({".gitignore": "*\n", "shop/run.py": "1\n", "shop/lib/cart.py": "1\n"})
    tree.write({"shop/node_modules/x/a.js": "1\n"})
    assert set(rows("core", "shop")) == {"shop/run.py", "shop/lib/cart.py"}


def test_an_empty_folder_has_an_empty_map(tree):
    answer = call("map")
    assert (answer["data"], answer["meta"]["complete"]) == ([], True)
    assert printed() == b"There is no source code.\n"


def test_a_map_that_ran_out_of_time_says_so(shop):
    assert call("map", "--timeout", "0.000001")["meta"]["complete"] is False


def test_a_file_is_sent_to_outline(shop):
    assert error("map", "src/shop/cart.py")["did_you_mean"] == "rf outline src/shop/cart.py --json"
