"""The watcher's index rules out no file whose text isn't its bytes."""

import gzip
import json
import os

from support import filters
from warm_support import cold, needs_linux, settle, warm, watching

from rf.conformance.selfcheck.fixtures import pdf_of, tarred, zipped

TEXT = "filler\n" * 50 + "the_needle\n"
PAPER = pdf_of(b"BT /F 12 Tf (the_needle) Tj ET")
FILES = {
    "layer": tarred("conf/.env", "the_needle=plantedword\n"),
    "a.tgz": gzip.compress(tarred("a.txt", TEXT)),
    "paper": PAPER,
    "late.pdf": b"\n" + PAPER,
    "setup": b"MZ\0" + bytes(70_000) + zipped("a.txt", TEXT),
    "script": b"#!/bin/sh\n" + b"# a licence\n" * 9000 + zipped("a.txt", TEXT),
    "cut.gz": gzip.compress(TEXT.encode())[:-6],
}


@needs_linux
def test_a_warm_search_finds_what_a_cold_one_does(tree):
    tree.write(FILES)
    for name in FILES:
        os.utime(name, (1e9, 1e9))  # a binary that changed lately is never ruled out
    with watching(tree.root):
        settle(tree.root)
        for words in (["content", "the_needle"], ["content", "absent_word"], ["show", "paper"]):
            answers = [json.loads(call(words, tree.root)[0]) for call in (warm, warm, cold)]
            found = [(answer["data"], answer["warnings"]) for answer in answers]
            assert found[0] == found[1] == found[2]
            if "the_needle" in words:
                assert set(filters(answers[0])) == set(FILES)
