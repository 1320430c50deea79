"""Symbols beyond plain source files: scripts, components, notebooks, settings, schemas and style sheets."""

import json

import pytest

from tests.support import call, error, from_elsewhere, run

TOKEN = "ghp_" + "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0iL3oR5"


def defined(name, *more):
    rows = call("def", *more, "--", name)["data"]
    return [
        f"{row['file']} {each['name']} {each['line']}-{each['end_line']}" for row in rows for each in row["symbols"]
    ]


def labels(*args):
    return [match.get("symbol") for row in call("content", *args)["data"] for match in row["matches"]]


def notebook(*cells, **metadata):
    listed = [{"cell_type": kind, "source": source.splitlines(keepends=True)} for kind, source in cells]
    return json.dumps({"cells": listed, "metadata": metadata, "nbformat": 4}, indent=1)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("bin/ops", "#!/usr/bin/env bash\nsettle() {\n  pay\n}\n"),
        ("bin/ops", "#!/usr/bin/python3.12\ndef settle():\n    x = 1\n    pay()\n"),
        ("run.cgi", "#!/usr/bin/perl -w\nsub settle {\n  pay();\n}\n"),
        ("Rakefile", "\ndef settle\n  pay\nend\n"),
        ("Jenkinsfile.release", "\ndef settle() {\n  pay()\n}\n"),
        ("rules.bzl", "\ndef settle():\n    x = 1\n    pay()\n"),
        ("shop.inc", "<?php\nfunction settle() {\n  pay();\n}\n"),
        ("Makefile.am", "\nsettle:\n\ttrue\n\tpay\n"),
        ("Dockerfile.dev", "\nFROM alpine AS settle\nRUN true\nRUN pay\n"),
        ("Form.vue", "<script>\nfunction settle() {\n  pay()\n}\n</script>\n"),
    ],
)
def test_a_language_under_another_name_has_definitions_labels_and_an_outline(tree, path, text):
    tree.write({path: text})
    assert defined("settle") == [f"{path} settle 2-4"]
    assert labels("pay") == ["settle"]
    assert [each["name"] for row in call("outline", ".")["data"] for each in row["symbols"]] == ["settle"]
    assert call("show", f"{path}:settle")["data"][0]["lines"] == text.split("\n")[1:4]


def test_files_whose_start_shows_no_language_are_no_part_of_an_outline(tree):
    tree.write({"LICENSE": "Free.\n", "table.inc": "db 1\n", "a.py": "x = 1\n"})
    envelope = call("outline", ".")
    assert [row["file"] for row in envelope["data"]] == ["a.py"] and not envelope["warnings"]


@pytest.mark.parametrize(
    ("path", "text", "name", "spellings"),
    [
        ("a.css", ".btn-primary { top: 0 }", ".btn-primary", ["btn-primary", ".btn-primary"]),
        ("a.css", "#main { top: 0 }", "#main", ["main", "#main"]),
        ("a.css", ".nav a.active:hover { top: 0 }", ".nav a.active:hover", ["active", ".active"]),
        ("a.css", ":root { --gap: 0 }", "--gap", ["gap", "--gap"]),
        ("a.scss", "$gap: 0;", "$gap", ["gap", "$gap"]),
        ("a.tf", 'resource "aws_vpc" "main" {}', "resource.aws_vpc.main", ["main", "aws_vpc.main"]),
        ("a.tf", 'variable "region" {}', "variable.region", ["region", "var.region"]),
        ("a.sql", 'CREATE TABLE shop."Users" ();', "shop.Users", ["Users", "users", "shop.Users", 'shop."Users"']),
        ("a.json", '{"scripts": {"test:unit": "x"}}', "scripts.test:unit", ["test:unit", "scripts.test:unit"]),
        ("a.yml", "jobs: {build: 1}", "jobs.build", ["build", "jobs.build"]),
        ("a.toml", "tool.ruff.line-length = 1", "tool.ruff.line-length", ["line-length", "ruff.line-length"]),
        ("Makefile", "out/app.bin: a.o", "out/app.bin", ["app.bin", "out/app.bin"]),
        ("a.proto", "package a.b; message M { oneof by { int32 id = 1; } }", "M.by.id", ["M.id", "a.b.M.id"]),
        ("a.R", "print.cart <- function(x) 1", "print.cart", ["print.cart"]),
        ("a.ps1", "function Get-Cart {}", "Get-Cart", ["Get-Cart", "get-cart"]),
        ("a.clj", "(defn swap-all! [])", "swap-all!", ["swap-all!"]),
        ("a.rst", ".. _cart-guide:", "cart-guide", ["cart-guide"]),
    ],
)
def test_a_name_is_found_as_people_write_it(tree, path, text, name, spellings):
    tree.write({path: text + "\n"})
    assert {each: defined(each) for each in spellings} == {each: [f"{path} {name} 1-1"] for each in spellings}


def test_an_objective_c_method_answers_to_its_selector_and_to_its_first_keyword(tree):
    tree.write({"Cart.h": "@interface Cart\n- (void)add:(id)item count:(int)count;\n@end\n"})
    assert defined("add:count:") == defined("Cart.add") == ["Cart.h Cart.add:count: 2-2"]


def test_a_selector_by_itself_comes_first_and_one_that_only_surrounds_is_no_answer(tree):
    tree.write({"a.scss": ".btn .icon {}\n.nav .btn {}\n.btn {\n  &-wide { top: 0 }\n}\n"})
    assert defined("btn") == ["a.scss .btn 3-5", "a.scss .nav .btn 2-2"]
    assert labels("top") == [".btn-wide"]


def test_a_notebooks_symbols_name_their_cell(tree):
    code = "%load_ext autoreload\n!pip install x\nif True:\n    %time 1\n\ndef tidy(df):\n    return clean(df)\n"
    cells = ("markdown", "# Tidy up\ndef fake(): pass\n"), ("code", code), ("code", "%%bash\nfetch() {\n  clean\n}\n")
    tree.write({"eda.ipynb": notebook(*cells)})
    (row,) = call("outline", "eda.ipynb")["data"]
    outline = [(each["member"], each["name"], each["line"]) for each in row["symbols"]]
    assert outline == [("cell 1", "Tidy up", 1), ("cell 2", "tidy", 6), ("cell 3", "fetch", 2)]
    assert labels(r"clean(\(df\))?$") == ["tidy", "fetch"]
    (found,) = call("def", "tidy")["data"][0]["symbols"]
    assert (found["member"], found["body"]) == ("cell 2", ["def tidy(df):", "    return clean(df)"])
    for target in ("eda.ipynb!cell 2:tidy", "eda.ipynb:tidy", "eda.ipynb!cell 2:7"):
        assert call("show", target)["data"][0]["lines"] == found["body"]


@pytest.mark.parametrize("metadata", [{"language_info": {"name": "R"}}, {"kernelspec": {"language": "R"}}])
def test_a_notebook_is_in_the_language_that_it_names(tree, metadata):
    tree.write({"eda.ipynb": notebook(("code", "tidy <- function(df) {\n  clean(df)\n}\n"), **metadata)})
    assert labels("clean") == labels(r"clean\(df\)$") == ["tidy"]


def test_a_match_in_a_notebooks_json_has_its_symbol_at_the_lines_of_the_file(tree):
    code = 'class Cart:\n    def total(self):\n        """In "é"."""\n        return pay()\n\npay()'
    text = notebook(("markdown", "def fake():\n    pay\n"), ("code", "%time 1\n"), ("code", code))
    tree.write({"eda.ipynb": text})
    assert labels("pay") == [None, "Cart.total", None]
    (total,) = call("content", "pay")["data"][0]["symbols"]
    assert "def total" in text.split("\n")[total["line"] - 1] and total["end_line"] == total["line"] + 2


def test_a_name_that_two_cells_define_is_ambiguous_to_show(tree):
    tree.write({"eda.ipynb": notebook(("code", "x = 1"), ("code", "x = 2"))})
    assert "cell 1 and cell 2" in error("show", "eda.ipynb:x")["message"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.dart", "mixin Base {\n  void pay() {}\n}\nclass Cart<T> extends Other<T> with Base {}"),
        ("a.scala", "trait Base {\n  def pay() = 1\n}\nclass Cart[T](size: Int) extends Other(size) with Base"),
        ("a.sol", "contract Base {\n  function pay() public {}\n}\ncontract Cart is Base, Other(1) {}"),
        ("a.groovy", "class Base {\n  def pay() {}\n}\nclass Cart extends Base {}"),
        ("a.m", "@interface Base : NSObject\n- (void)pay;\n@end\n@interface Cart : Base <Sized>\n@end"),
    ],
)
def test_an_inherited_member_is_found(tree, path, text):
    tree.write({path: text + "\n"})
    assert defined("Cart.pay") == [f"{path} Base.pay 2-2"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("secrets.json", f'{{\n "users": {{\n  "{TOKEN}": {{\n   "role": "admin"\n  }}\n }}\n}}\n'),
        ("secrets.json", f'{{"users": {{"{TOKEN}": {{\n "role": "admin"}}}}}}\n'),
        ("secrets.yml", f"users:\n  {TOKEN}:\n    role: admin\n"),
        ("secrets.yml", f"password: &{TOKEN} x\nrole: [admin, {{{TOKEN}: 1}}]\n"),
        ("secrets.toml", f"[users.{TOKEN}]\nrole = 'admin'\n"),
        ("prod.tfvars", f'role = "admin {TOKEN}"\n'),
        (".ci/users.yml", f"{TOKEN}:\n  role: admin\n  token: {TOKEN}\n"),
        (".ci/a.scss", f'a[data-token="{TOKEN}"] {{\n  .role {{ content: "admin" }}\n}}\n'),
    ],
)
def test_no_name_or_signature_shows_what_its_line_masks(tree, path, text):
    tree.write({path: text})
    calls = (
        ["content", "role"],
        ["content", "admin"],
        ["outline", path],
        ["def", "role"],
        ["def", "ROLE"],
        ["def", "other.role"],
        ["show", f"{path}:rol"],
    )
    assert TOKEN in json.dumps(call("outline", "--reveal", path)) or path.endswith(".tfvars")
    for args in calls:
        answer = json.dumps(from_elsewhere(args))
        assert path in answer or args[0] == "def"
        assert TOKEN[4:] not in answer, args


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("broken.json", '{"a": {"b": [1, "needle",,, }\n'),
        ("broken.yml", "a:\n  b: 1\n c: needle\n\t: ]\n"),
        ("deep.json", "[\n" * 50_000 + '"needle"\n'),
        ("deep.yml", "".join(" " * depth + "a:\n" for depth in range(400)) + " " * 400 + "needle\n"),
        ("dashes.yml", "- " * 400 + "needle\n"),
        ("long.yml", "- 1\n" * 40_000 + "- needle\n"),
    ],
    ids=lambda value: value[:11],
)
def test_data_that_cannot_be_parsed_still_matches(tree, path, text):
    tree.write({path: text})
    assert path.encode() in run("content", "needle").stdout  # as a process, which a parser could abort
    assert run("outline", path).returncode == 0
