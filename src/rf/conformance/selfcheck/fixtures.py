"""The trees that the checks search."""

import gzip
import json
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

Files = Mapping[str, str | bytes]


class Search(NamedTuple):
    """A call that several checks share."""

    tree: str
    words: tuple[str, ...]

    def plus(self, *words: str) -> "Search":
        return Search(self.tree, (*self.words, *words))


def call(tree: str, *words: str) -> Search:
    return Search(tree, words)


def zipped(name: str, text: str) -> bytes:
    with zipfile.ZipFile(buffer := BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def tarred(name: str, text: str) -> bytes:
    member = tarfile.TarInfo(name)
    member.size = len(text.encode())
    with tarfile.open(fileobj=(buffer := BytesIO()), mode="w") as archive:
        archive.addfile(member, BytesIO(text.encode()))
    return buffer.getvalue()


def pdf_of(content: bytes) -> bytes:
    """A PDF whose one page is drawn by this content stream, with the font /F."""
    packed = zlib.compress(content)
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
        b"<</Length %d/Filter/FlateDecode>>stream\n%s\nendstream" % (len(packed), packed),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    body, index = b"%PDF-1.4\n", b"xref\n0 6\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        index += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, each)
    return body + index + b"trailer<</Size 6/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % len(body)


SECRET = "correct-horse-battery"
AWKWARD = "it's $(echo run) `echo run`; *"
LONG_LINE = "a " * 200 + "marker" + " z" * 200
MANY = 400  # enough files for rf to start its workers

_PROJECT: Files = {
    ".gitignore": "*.log\nbuild/\n.env\n",
    ".env": f"# local\nDB_DSN={SECRET}\n",
    "src/db.py": 'import os\n\nurl = os.environ["DB_DSN"]\nconnect(url)\n',
    "build/db.py": "connect(1, 2)\n",
    "notes.txt": f"one\néé marker\ntwo\nmarker marker\nthree\n{LONG_LINE}\n",
    "awkward.log": AWKWARD + "\n",
}
TREES: dict[str, Files] = {
    "project": _PROJECT,
    "elsewhere/copy": dict(reversed(list(_PROJECT.items()))),
    "saved": _PROJECT,
    "filters": {
        ".gitignore": "# built\nignore.txt\n",
        "default.txt": "clé\n",
        "ignore.txt": "clé\n",
        ".hidden.txt": "clé\n",
        "binary.txt": "\0\nclé\n",
        "case.txt": "CLÉ\nUPPER\n",
        "crlf.txt": "clé\r\n",
        "normalization.txt": "cle\u0301\n",
        "encoding.txt": "a line of text\nclé\n".encode("utf-16le"),
        "compressed.txt.gz": gzip.compress(("filler\n" * 50 + "clé\n").encode(), mtime=0),
        "archive.jar": zipped("a.txt", "filler\n" * 50 + "clé\n"),
        "document.docx": zipped("word/document.xml", "<p><t>cl</t><t>é</t></p>"),
    },
    "readings": {
        "renamed.log": gzip.compress(b"filler\n" * 50 + b"renamed\n", mtime=0),
        "lzma.txt.lzma": lzma.compress(b"filler\n" * 50 + b"packed\n", lzma.FORMAT_ALONE),
        "utf-32.txt": "four bytes\n".encode("utf-32"),
        "appended.txt": b"plain text\n" + "appended\r\n".encode("utf-16le"),
        "program.dll": b"MZ\x90\0\3" + bytes(300) + "ProxyHost".encode("utf-16le") + b"\0\0\1\2",
        "koi8.c": "ошибка чтения файла настроек\n".encode("koi8-r"),
        "western.txt": "Grüße aus Köln\n".encode("cp1252"),
        "dos.py": "try:\r\n  sync()\r\n",
        "backup.tgz": gzip.compress(tarred("notes/a.txt", "tarred\n"), mtime=0),
        "paper.pdf": pdf_of(b"BT /F 12 Tf 20 50 Td (in pr) Tj (int) Tj ET"),
        "notebook.ipynb": json.dumps({"cells": [{"source": ['load("a.csv")']}]}),
    },
    "many": {
        f"src/{number % 8}/{number:03}.txt": "needle\npage\n" if number < 150 else "needle\n" for number in range(MANY)
    },
    "wordy": {f"{number:02}.txt": f"needle {'word ' * 30}\n" * 6 for number in range(20)},
    "ordered": {
        ".gitignore": "*.log\nbig/\nsmall/\n",
        "a.txt": "needle\n",
        **{f"{number:02}.log": "needle\n" for number in range(11)},
        **{f"big/{number:02}.txt": "needle\n" for number in range(12)},
        "small/a.txt": "needle\n",
    },
    "code": {"cart.py": "class Cart:\n    def total(self):\n        return tax(1)\n", "tax.py": "def tax(n): ...\n"},
    "changing": {"a.txt": "needle\n", "b.txt": "needle\n"},
    "twins": {"one/a.txt": "", "two/a.txt": ""},
    "gaps": {
        ".gitignore": "large.txt\nbazel-*\n",
        ".gitmodules": '[submodule "lib"]\n\tpath = submodule/lib\n',
        "broken/a.gz": gzip.compress(b"filler\n" * 500, mtime=0)[:24],
        "large/large.txt": "filler\n" * 20_000 + "needle\n",
        "broken/b.txt": "beside\n",
        "lfs/a.csv": f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 48211\n",
        "unopened/a.pdf": "%PDF-1.7\n",
        "outside/a.txt": "needle\n",
    },
    "inputs": {
        "transcript.txt": "$ make test\n3 passed\n",
        "met.json": json.dumps([{"type": "standard", "check": "It passed.", "match": "passed"}]),
        "unmet.json": json.dumps([{"type": "standard", "check": "It failed.", "match": "failed"}]),
        "open.json": json.dumps([{"type": "standard", "check": "It was polite."}]),
    },
}

DSN = call("project", "content", "DB_DSN", ".")
FILTERED = call("filters", "content", "clé$")
NOTHING = call("project", "content", "nowhere")
SYNTAX = call("project", "syntax", "connect($$$A)", "--lang", "python")
PAGED = call("many", "content", "page")


def write(folder: Path, files: Files) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
