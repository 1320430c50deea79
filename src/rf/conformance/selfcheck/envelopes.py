"""What holds of every answer: its form, its commands, and the other ways to get it."""

import hashlib
import json
import os
import sys

import orjson

from rf.conformance.selfcheck.fixtures import AWKWARD, DSN, FILTERED, call
from rf.conformance.selfcheck.lab import Checks, Lab, envelope, files, succeeded, warning
from rf.conformance.selfcheck.verdicts import NotApplicable, demand, expect, shown

CHECKS = Checks()
KEYS = ["ok", "tool_version", "meta", "errors", "warnings", "commands", "data"]
UNKNOWN_VERB = call("project", "grep", "DB_DSN")
ESCAPE = b"\x1b["


@CHECKS.add("envelope.one-line")
def one_line(lab: Lab) -> str:
    for search in (DSN, UNKNOWN_VERB):
        done = lab.run(search.plus("--json"))
        envelope(done)
        expect("lines on stdout", done.stdout.count(b"\n"), 1)
    return "a success and a failure are each one line of UTF-8 JSON"


@CHECKS.add("envelope.key-order")
def key_order(lab: Lab) -> str:
    expect("the keys", [key for key in lab.answer(DSN) if key in KEYS], KEYS)
    return "the verdict comes first and data last"


@CHECKS.add("envelope.totals")
def totals(lab: Lab) -> str:
    meta = lab.answer(DSN)["meta"]
    expect("the totals", [meta[f"{kind}_files"] for kind in ("matched", "default", "recovered")], [2, 1, 1])
    expect("meta.complete", meta["complete"], True)
    demand(meta["headline"].strip(), "the headline is blank")
    return "meta has a headline, and counts 1 default and 1 recovered file"


@CHECKS.add("envelope.data-hash")
def data_hash(lab: Lab) -> str:
    answer = lab.answer(FILTERED)
    # With another library than the one that rf hashes with.
    compact = json.dumps(answer["data"], sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    expect("data_hash", answer["meta"]["data_hash"], hashlib.sha256(compact.encode()).hexdigest()[:16])
    return "data_hash begins the SHA-256 of data"


@CHECKS.add("envelope.warnings")
def warnings(lab: Lab) -> str:
    entry = warning(lab.answer(call("ordered", "content", "needle")), "MISSED_IGNORE")
    expect("its count, and the files named", [entry["count"], len(entry["files"])], [24, 5])
    return "one warning counts 24 ignored files and names 5"


@CHECKS.add("envelope.did-you-mean")
def did_you_mean(lab: Lab) -> str:
    answer = envelope(lab.run(UNKNOWN_VERB.plus("--json")))
    correction = answer["errors"][0]["did_you_mean"]
    expect("commands", answer["commands"], [correction])
    expect("the correction's files", files(succeeded(lab.follow(correction, "project"))), [".env", "src/db.py"])
    return "the correction of rf grep runs, and finds the files"


@CHECKS.add("envelope.quoting")
def quoting(lab: Lab) -> str:
    answer = envelope(lab.run(call("project", "grep", "-F", AWKWARD, "--json")))
    again = succeeded(lab.follow(answer["commands"][0], "project"))
    expect("the command's files", files(again), ["awkward.log"])
    return "quotes, $( ) and ; in a pattern stay text in a shell"


@CHECKS.add("envelope.plain")
def plain(lab: Lab) -> str:
    view = lab.run(DSN).stdout
    demand(ESCAPE not in view, "there is colour in a pipe")
    for part in ("2 files match; plain rg misses 1.", "src/db.py", 'os.environ["DB_DSN"]', ".gitignore:3"):
        demand(part.encode() in view, f"the plain view lacks {shown(part)}")
    return "the plain view has the verdict, the lines and the rule, and no colour in a pipe"


@CHECKS.add("envelope.plain-error")
def plain_error(lab: Lab) -> str:
    done = lab.run(UNKNOWN_VERB)
    expect("stdout and the exit code", [done.stdout.decode(errors="replace"), done.exit_code], ["", 1])
    demand(done.stderr, "stderr is empty")
    return "without --json an error goes to stderr, and stdout is empty"


@CHECKS.add("envelope.bare-paths")
def bare_paths(lab: Lab) -> str:
    piped = call("ordered", "content", "needle", "-l")
    own = {"a.txt", *(f"{number:02}.log" for number in range(11))}
    expect("the lines of -l", set(lab.run(piped).stdout.decode().splitlines()), own)
    expect("the lines of -l --all", lab.run(piped.plus("--all")).stdout.count(b"\n"), 25)
    return "-l prints only the project's paths, and --all adds the rest"


@CHECKS.add("envelope.no-color")
def no_color(lab: Lab) -> str:
    demand(ESCAPE in _on_terminal(lab), "there is no colour on a terminal")
    plain = _on_terminal(lab, NO_COLOR="1")
    demand(b"src/db.py" in plain, "there is no answer under NO_COLOR")
    demand(ESCAPE not in plain, "there is colour under NO_COLOR")
    return "a terminal gets colour, and none under NO_COLOR"


def _on_terminal(lab: Lab, **env: str) -> bytes:
    if sys.platform == "win32":
        raise NotApplicable("Windows has no pseudo-terminal")
    try:
        screen, terminal = os.openpty()
    except OSError:
        raise NotApplicable("no pseudo-terminal can be opened") from None
    try:
        lab.run_into(terminal, DSN, **env)
        os.write(terminal, b"\0")  # marks the end, as a terminal has no end of file
        seen = b""
        while not seen.endswith(b"\0"):
            seen += os.read(screen, 4096)
        return seen
    finally:
        os.close(terminal)
        os.close(screen)


@CHECKS.add("envelope.stdin")
def stdin(lab: Lab) -> str:
    answer = lab.answer(DSN, b"DB_DSN on stdin\n")
    expect("the files with bytes on stdin", files(answer), [".env", "src/db.py"])
    return "bytes on stdin are not searched"


@CHECKS.add("envelope.python")
def python(lab: Lab) -> str:
    script = f"import json, rf; print(json.dumps([rf.call({list(DSN.words)}), rf.call(['grep'])['ok']]))"
    done = lab.execute([sys.executable, "-c", script], DSN.tree)
    demand(not done.stderr and done.stdout.count(b"\n") == 1, "rf.call printed or raised")
    demand(orjson.loads(done.stdout) == [lab.answer(DSN), False], "rf.call returns another envelope than the program")
    return "rf.call returns the program's envelope, and neither prints nor raises on a wrong call"
