from dataclasses import replace

import pytest

from rf.symbols.catalog import Catalog
from rf.symbols.languages import LANGUAGES, language_of

TCL = replace(
    language_of("a.md"), extensions="tcl", file_names="Portfile", interpreters="tclsh", openings=(b"package require",)
)


@pytest.mark.parametrize(
    ("path", "head"),
    [
        ("a/b.TCL", b""),
        ("a/Portfile", b""),
        ("run", b"#!/usr/bin/tclsh8.6\n"),
        ("run", b"#! /usr/bin/env -S A=1 tclsh -f\r\n"),
        ("a.inc", b"\xef\xbb\xbfpackage require Tk"),
    ],
)
def test_a_language_is_told_by_a_files_name_or_its_start(path, head):
    assert Catalog([TCL]).language_of(path, head) is TCL


@pytest.mark.parametrize(("path", "head"), [("tcl", b""), ("Portfile/a", b""), ("run", b"#!/bin/sh\n# tclsh\n")])
def test_other_files_have_no_language(path, head):
    assert Catalog([TCL]).language_of(path, head) is None


@pytest.mark.parametrize("words", ["extensions", "file_names", "interpreters"])
def test_no_two_languages_claim_the_same_files(words):
    claimed = [word for language in LANGUAGES for word in getattr(language, words).split()]
    assert len(claimed) == len(set(claimed))
