"""A format is one new file and one row."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import call, filters

import rf

TOY = """
from rf.files.formats.shapes import Format, in_memory

def parts(file, limit):
    file.seek(0)
    yield in_memory("backwards", file.read()[::-1])

FORMAT = Format("toy", "document", parts, has_members=True, {told_by})
"""
SEARCH_AND_SIGN = """
import json, sys, rf
from rf.app.watcher import signing

def is_signed(name):
    data = open(name, "rb").read()
    return signing.may_sign(name, len(data)) and signing.folded(data) is not None

print(json.dumps([rf.call(["content", "needle"]), [name for name in sys.argv[1:] if is_signed(name)]]))
"""


@pytest.mark.parametrize(("told_by", "name"), [("first_bytes=(b'TOY!',)", "a.txt"), ("suffixes=('.toy',)", "a.toy")])
def test_a_new_format_is_searched_and_left_out_of_the_index(tree, tmp_path, told_by, name):
    formats = shutil.copytree(Path(rf.__file__).parent, tmp_path / "src" / "rf") / "files" / "formats"
    (formats / "toy.py").write_text(TOY.format(told_by=told_by))
    table = (formats / "table.py").read_text()
    with_row = table.replace("\nFORMATS = (\n", "\nfrom rf.files.formats import toy\nFORMATS = (\n    toy.FORMAT,\n")
    (formats / "table.py").write_text(with_row)
    tree.write({name: "TOY!\neldeen a", "plain.txt": "eldeen a"})
    assert call("content", "needle")["data"] == []

    command = [sys.executable, "-c", SEARCH_AND_SIGN, name, "plain.txt"]
    envelope, signed = json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": tmp_path / "src"}))
    assert filters(envelope) == {name: ["document"]}
    assert [(each["member"], each["text"]) for each in envelope["data"][0]["matches"]] == [("backwards", "a needle")]
    assert signed == ["plain.txt"]


@pytest.mark.parametrize(
    "notebook",
    [
        b'{"metadata": {"loss": NaN}, "cells": [{"source": "a n\\u0065edle"}]}',
        b'\xef\xbb\xbf{"cells": [{"source": "a n\\u0065edle"}]}',
        b'{"cells": [{"source": "a n\\u0065edle \\ud83d"}]}',
        b'{"cells": [{"source": "a n\\u0065edle \xff"}]}',
    ],
)
def test_a_notebook_that_is_not_strict_json_is_read(tree, notebook):
    tree.write({"a.ipynb": notebook})
    assert filters(call("content", "needle")) == {"a.ipynb": ["document"]}
