"""What a row shows of its file, and what an empty answer says in place of rows."""

import base64
import os

from rf.conformance.selfcheck.fixtures import DSN, LONG_LINE, SECRET, Search, call
from rf.conformance.selfcheck.lab import Checks, Lab, files, row, succeeded, warning
from rf.conformance.selfcheck.verdicts import NotApplicable, demand, expect

CHECKS = Checks()
MARKERS = call("project", "content", "marker", "-C", "1")


@CHECKS.add("envelope.row.position")
def position(lab: Lab) -> str:
    notes = row(lab.answer(MARKERS), "notes.txt")
    expect("count", notes["count"], 3)
    expect(
        "lines and columns", [[each["line"], each["column"]] for each in notes["matches"]], [[2, 4], [4, 1], [6, 401]]
    )
    return "count is of lines; line and column count from 1, the column in characters"


@CHECKS.add("envelope.row.clipped")
def clipped(lab: Lab) -> str:
    match = row(lab.answer(MARKERS), "notes.txt")["matches"][-1]
    text = match["text"]
    demand(match.get("clipped") is True and len(text) <= 200, "a line of 806 characters isn't clipped to 200")
    demand("marker" in text and LONG_LINE.startswith(text, match["text_column"] - 1), "the window is misplaced")
    return "a long line is a window around the match, which begins at text_column"


@CHECKS.add("envelope.row.context")
def context(lab: Lab) -> str:
    matches = row(lab.answer(MARKERS), "notes.txt")["matches"]
    around = [text for each in matches for side in ("before", "after") for text in each.get(side, ())]
    expect("the context lines", around, ["one", "two", "three"])
    return "each context line comes once"


@CHECKS.add("envelope.row.file-base64")
def file_base64(lab: Lab) -> str:
    try:
        (lab.tree("names") / os.fsdecode(b"caf\xe9")).write_bytes(b"needle\n")
    except (OSError, UnicodeError):
        raise NotApplicable("this file system takes only Unicode names") from None
    (found,) = lab.answer(call("names", "content", "needle"))["data"]
    expect("file_base64", found.get("file_base64"), base64.b64encode(b"caf\xe9").decode())
    return "a name that isn't UTF-8 has its bytes in file_base64"


@CHECKS.add("envelope.row.masked")
def masked(lab: Lab) -> str:
    secret = row(lab.answer(DSN), ".env")
    for search in (DSN.plus("--json"), DSN):
        demand(SECRET.encode() not in lab.run(search).stdout, "the credential in .env is printed")
    expect("the line, and masked", [secret["matches"][0]["text"], secret.get("masked")], ["DB_DSN=[masked]", True])
    return "the credential in .env is masked in both views"


@CHECKS.add("envelope.row.reveal")
def reveal(lab: Lab) -> str:
    expect("the line", row(lab.answer(DSN.plus("--reveal")), ".env")["matches"][0]["text"], f"DB_DSN={SECRET}")
    return "--reveal shows the credential"


def _hinted(lab: Lab, search: Search, code: str) -> None:
    answer = lab.answer(search)
    expect("the rows", answer["data"], [])
    repaired = succeeded(lab.follow(warning(answer, code)["command"], search.tree))
    expect(f"the files of the command in {code}", files(repaired), [".env", "src/db.py"])


@CHECKS.add("envelope.hint.pattern")
def pattern_hint(lab: Lab) -> str:
    _hinted(lab, call("project", "content", "dbDsn"), "PATTERN_HINT")
    return "dbDsn gets a PATTERN_HINT whose command finds DB_DSN"


@CHECKS.add("envelope.hint.scope")
def scope_hint(lab: Lab) -> str:
    _hinted(lab, DSN.plus("-t", "rust"), "SCOPE_HINT")
    return "a wrong -t gets a SCOPE_HINT whose command finds the files"
