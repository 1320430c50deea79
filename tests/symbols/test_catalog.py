import subprocess
import sys
from pkgutil import iter_modules

import pytest

from rf.symbols import languages
from rf.symbols.catalog import may_have_symbols, module_for
from rf.symbols.file_names import FILES, Files


@pytest.mark.parametrize(
    ("path", "head", "module"),
    [
        ("a/b.PY", b"", "python"),
        ("a/Rakefile", b"", "ruby"),
        ("a/BUILD", b"", "python"),
        ("Dockerfile.dev", b"", "dockerfile"),
        ("Config.cmake.in", b"", "cmake"),
        ("Makefile.md", b"", "markdown"),
        ("run", b"#!/usr/bin/perl5.36\n", "perl"),
        ("v1.2/run", b"#! /usr/bin/env -S A=1 ruby -w\r\n", "ruby"),
        ("a.inc", b"\xef\xbb\xbf<?php", "php"),
        ("a.rb", b"#!/bin/sh\n", "ruby"),
    ],
)
def test_a_language_is_told_by_a_files_name_or_its_start(path, head, module):
    assert module_for(path, head) == module
    assert may_have_symbols(path)


@pytest.mark.parametrize(
    ("path", "head"),
    [("py", b""), ("Rakefile/a", b""), ("run", b"#!/bin/tclsh\n# sh\n"), ("a.inc", b"db 1"), ("a.txt", b"<?php")],
)
def test_other_files_have_no_language(path, head):
    assert module_for(path, head) is None


@pytest.mark.parametrize("words", Files._fields)
def test_no_two_languages_claim_the_same_files(words):
    claimed = [word for files in FILES.values() for word in getattr(files, words).split()]
    assert len(claimed) == len(set(claimed))


def test_a_language_needs_no_row_for_the_extension_that_it_is_called_after():
    assert set(FILES) == {module.name for module in iter_modules(languages.__path__)}
    assert module_for("a.zig") == "zig"


def test_a_call_imports_only_the_languages_that_it_meets(tree):
    tree.write({"a.go": "package a\n\nfunc Total() {}\n", "b.sql": "select 1;\n"})
    script = "import rf, sys; rf.call(['def', 'Total']); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert [each for each in modules if each.startswith("rf.symbols.languages.")] == ["rf.symbols.languages.go"]
