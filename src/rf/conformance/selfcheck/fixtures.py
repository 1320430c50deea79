"""The trees that the checks search."""

import gzip
import json
from collections.abc import Mapping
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
        ".gitignore": "large.txt\n",
        ".gitmodules": '[submodule "lib"]\n\tpath = submodule/lib\n',
        "broken/a.gz": gzip.compress(b"filler\n" * 500, mtime=0)[:24],
        "large/large.txt": "filler\n" * 20_000 + "needle\n",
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
