"""A verb whose rows are no matches is one module and one line of the registry."""

import sys

import pytest
from support import call, error, host, warnings

from rf.app import registry, totality
from rf.app.mcp import tools

MODULE = """
import os

from rf.core import flags, schemas
from rf.output.listing import Listing, page
from rf.output.style import as_text
from rf.verbs.request import build
from rf.verbs.verb import PATHS, AsTool, Verb


def run(call):
    request = build.from_flags(call, call.paths)
    request = build.finish(call, request, request.query)
    names = sorted(os.listdir(call.environment.path(request.scope.paths[0])))
    listing = Listing(
        entries=names,
        identity=str,
        row=lambda same: {"letter": same[0][0], "names": list(same)},
        row_key=lambda name: name[0],
        verdict=f"{len(names)} names",
        unit="name",
    )
    return page(call.session, request, listing)


VERB = Verb(
    name="letters",
    summary="The names in a folder, by their first letter.",
    args=(PATHS,),
    flags=flags.PAGING,
    row=schemas.record({"letter": schemas.STRING}),
    run=run,
    plain=lambda envelope, style: as_text(" ".join(row["names"]) for row in envelope["data"]),
    limits={"letters": (26, "Letters.")},
    tool=AsTool(),
)
"""
NAMES = [f"{letter}{number:03}" for letter in "abc" for number in range(100)]


@pytest.fixture(autouse=True)
def letters(tree, tmp_path, monkeypatch):
    (tmp_path / "letters_verb.py").write_text(MODULE)
    monkeypatch.syspath_prepend(tmp_path)
    for table in (registry.SEARCHES, registry.MODULES):
        monkeypatch.setitem(table, "letters", "letters_verb")
    tree.write(dict.fromkeys(NAMES, ""))
    yield
    sys.modules.pop("letters_verb", None)


def test_it_reaches_help_the_contract_and_mcp():
    assert "by their first letter" in call("--help")["meta"]["help"]
    contract = call("capabilities", "letters")["data"][0]
    assert (list(contract["verbs"]), contract["limits"]["letters"]["value"]) == (["letters"], 26)
    assert "cursor" in tools.offered(tools.Settings())["letters"].input_schema["properties"]


def test_its_pages_fit_the_budget_and_lose_nothing():
    seen, cursor = [], []
    while cursor is not None:
        words = ["letters", "--max-bytes", "1200", *cursor]
        assert len(totality.respond(words, host()).stdout) <= 1200
        envelope = call(*words)
        assert envelope["data"][0].get("continued", False) == bool(len(seen) % 100)
        seen += [name for row in envelope["data"] for name in row["names"]]
        place = envelope["meta"]["pagination"]["cursor"]
        assert ("TRUNCATED" in warnings(envelope)) == bool(place)
        cursor = ["--cursor", place] if place else None
    assert seen == NAMES


def test_limit_counts_rows_and_the_plain_view_says_what_is_left():
    lines = totality.respond(["letters", "--limit", "2"], host(json=False)).stdout.decode().splitlines()
    assert lines[:4] == [
        " ".join(NAMES[:100]),
        " ".join(NAMES[100:200]),
        "",
        "300 names; this page leaves out 100 names.",
    ]
    assert lines[4].startswith("Next: rf letters --limit 2 --cursor ")


def test_its_cursor_goes_stale_when_its_entries_change(tree):
    cursor = call("letters", "--limit", "1")["meta"]["pagination"]["cursor"]
    tree.write({"d": ""})
    assert error("letters", "--cursor", cursor)["code"] == "CONFLICT"
