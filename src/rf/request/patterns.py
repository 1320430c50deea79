"""The patterns of a regex search, read and checked."""

import os
import re
from collections.abc import Sequence

from rf.contract.limits import MIB
from rf.matchers.pattern import fault_in
from rf.model.call import Call
from rf.model.failure import Failure, closest, quoted
from rf.model.request import Query
from rf.readings import encodings
from rf.request.paths import check_inside_root, not_found, unreadable
from rf.search.repairs import command_for, with_single_backslashes
from rf.system.text_files import decode

MAX_PATTERN_FILE_BYTES = 10 * MIB


def settle(call: Call, query: Query, typed: Sequence[str]) -> tuple[Query, list[str]]:
    """The query, and the words that give its patterns to rg. `typed` holds a pattern that came as an argument."""
    patterns = [*typed, *query.patterns]
    words = as_flags(patterns)
    for path in call.values("file"):
        lines, as_rg_reads = _pattern_file(call, path)
        patterns += lines
        words += ["-f", path] if as_rg_reads else as_flags(lines)
    query = query._replace(patterns=tuple(dict.fromkeys(patterns)), encoding=_encoding(call))
    _check(call, query)
    return query, words


def as_flags(patterns: Sequence[str]) -> list[str]:
    return [word for pattern in patterns for word in ("-e", pattern)]


def _check(call: Call, query: Query) -> None:
    if any(re.search("[\ud800-\udfff]", pattern) for pattern in query.patterns if not pattern.isascii()):
        raise Failure("BAD_PATTERN", "The pattern isn't UTF-8.", r"Write a raw byte as (?-u:\xE9), or name the text.")
    if cause := fault_in(query):
        raise _bad_pattern(call, query, cause)


def _bad_pattern(call: Call, query: Query, cause: str) -> Failure:
    correction = None
    halved = with_single_backslashes(query)
    if not call.has("file") and halved != query and not fault_in(halved):
        remedy = "Its backslashes are doubled: write each once."
        correction = command_for(call, query, halved)
    elif "too big" in cause:
        remedy = r"Lower its repetition counts, split it up, or use an ASCII class such as [a-z] for \w."
    elif "line break" in cause:
        in_string = all(re.search(r"""["'].*\\n.*["']""", pattern) for pattern in query.patterns)  # as in printf("\n")
        remedy = "Add -U to match across lines, or -F for literal text."
        correction = call.command(add=("-F" if in_string and not query.fixed else "-U",))
    elif "look-around" in cause or "backreference" in cause:
        remedy = "Rewrite it without that, or use rg -P."
    elif "RE2" in cause:
        remedy = "Rewrite it without that, or use rg."
    else:
        remedy = "Put a backslash before a character that is meant literally, or use -F for literal text."
        correction = None if fault_in(query._replace(fixed=True)) else call.command(add=("-F",))
    which = (
        f"The pattern {quoted(query.patterns[0])}" if len(query.patterns) == 1 and not call.has("file") else "A pattern"
    )
    return Failure("BAD_PATTERN", f"{which} doesn't compile: {cause}.", remedy, correction)


def _pattern_file(call: Call, path: str) -> tuple[list[str], bool]:
    """Its lines, and whether `rg -f` would read the same ones, as it wouldn't from a pipe or past a byte order mark."""
    if path in ("-", "/dev/stdin"):
        raise Failure("INVALID_INPUT", "rf never reads stdin.", "Give patterns with -e, or name a file.")
    check_inside_root(call.environment, path)
    try:
        with open(call.environment.path(path), "rb") as file:
            content = file.read(MAX_PATTERN_FILE_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        raise not_found(call, path) from None
    except IsADirectoryError:
        raise Failure("INVALID_INPUT", f"-f needs a file, and {quoted(path)} is a folder.", "Name a file.") from None
    except OSError as error:
        raise unreadable(path, error) from None
    if len(content) > MAX_PATTERN_FILE_BYTES:
        raise Failure("BAD_PATTERN", f"{quoted(path)} is too big: over 10 MiB of patterns.", "Split it up.")
    text = decode(content, "surrogateescape")
    lines = [line.removesuffix("\r") for line in text.removesuffix("\n").split("\n")] if text else []
    return lines, os.path.isfile(call.environment.path(path)) and text == content.decode(errors="replace")


def _encoding(call: Call) -> str:
    if not call.has("encoding"):
        return ""
    label, labels = call.value("encoding"), encodings.labels()
    if label.strip().lower() in labels:
        return labels[label.strip().lower()]
    if near := closest(label.lower(), labels, 0.8):
        raise Failure(
            "INVALID_INPUT",
            f"There is no encoding {quoted(label)}.",
            f"Use {near}.",
            call.with_flag_value(label, near),
        )
    raise _as_grep_meant(call, label)


def _as_grep_meant(call: Call, label: str) -> Failure:
    """To grep, -E takes no value, so what it swallowed is the pattern or more flags."""

    def exists(path: str) -> bool:
        return os.path.exists(call.environment.path(path))

    switches = {flag.short for flag in call.verb.flags if not flag.takes_value}
    cluster = label.removeprefix("-")
    if cluster and switches.issuperset(cluster) and call.args:
        correction = call.command(drop=("encoding",), add=(f"-{cluster}",))
    elif call.verb.name == "content" and not call.has("regexp") and all(map(exists, call.args)):
        correction = call.command(drop=("encoding",), args=[label, *call.args])
    else:
        correction = None
    return Failure(
        "INVALID_INPUT",
        f"-E names an encoding, as in rg, and {quoted(label)} is none.",
        "Drop grep's -E, since patterns are always extended, or name an encoding such as utf-16le or latin1.",
        correction,
    )
