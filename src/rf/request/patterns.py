"""The flags that say what to look for, checked and settled into a Query."""

import os
import re
from collections.abc import Sequence

from rf.matchers.pattern import Query, compile_query
from rf.matchers.regex.tree import PatternError
from rf.model.call import Call
from rf.model.failure import Failure, closest, quoted
from rf.readings import encodings
from rf.request.build import with_flag_value
from rf.request.config import text_of
from rf.request.paths import check_fence, not_found

MAX_PATTERN_FILE_BYTES = 10 << 20
CASE_FLAGS = ("ignore-case", "smart-case", "case-sensitive")


def settle(call: Call, typed: Sequence[str]) -> tuple[Query, list[str]]:
    """The query, and the words that give its patterns to rg. `typed` holds a pattern that came as an argument."""
    patterns = [*typed, *call.values("regexp")]
    words = [word for pattern in patterns for word in ("-e", pattern)]
    for path in call.values("file"):
        lines, as_rg_reads = _pattern_file(call, path)
        patterns += lines
        words += ["-f", path] if as_rg_reads else [word for line in lines for word in ("-e", line)]
    query = Query(
        tuple(dict.fromkeys(patterns)),
        call.has("fixed-strings"),
        call.last_of(*CASE_FLAGS),
        call.last_of("word-regexp", "line-regexp"),
        call.has("multiline"),
        call.has("crlf"),
        "-a" if call.has("text") else "--binary" * (len(call.values("unrestricted")) >= 3),
        call.has("search-zip"),
        _encoding(call),
        frozenset(call.values("skip") or call.config.skip),
    )
    check(call, query)
    return query, words


def question(query: Query) -> tuple[object, ...]:
    """Without `skip`, which the scope holds too, and whose order varies between runs."""
    return tuple(query._replace(skip=frozenset()))


def check(call: Call, query: Query) -> None:
    if any(re.search("[\ud800-\udfff]", pattern) for pattern in query.patterns if not pattern.isascii()):
        raise Failure("BAD_PATTERN", "The pattern isn't UTF-8.", r"Write a raw byte as (?-u:\xE9), or name the text.")
    if cause := fault_in(query):
        raise _bad_pattern(call, query, cause)


def fault_in(query: Query) -> str | None:
    try:
        compile_query(query)
    except PatternError as error:
        return str(error)
    return None


def _bad_pattern(call: Call, query: Query, cause: str) -> Failure:
    correction = None
    if "too big" in cause:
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
    check_fence(path)
    try:
        with open(path, "rb") as file:
            content = file.read(MAX_PATTERN_FILE_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        raise not_found(call, path) from None
    except IsADirectoryError:
        raise Failure("INVALID_INPUT", f"-f needs a file, and {quoted(path)} is a folder.", "Name a file.") from None
    except OSError as error:
        raise Failure(
            "ENVIRONMENT", f"Can't read {quoted(path)}: {error.strerror}.", "Check its permissions."
        ) from None
    if len(content) > MAX_PATTERN_FILE_BYTES:
        raise Failure("BAD_PATTERN", f"{quoted(path)} is too big: over 10 MiB of patterns.", "Split it up.")
    marked = content.startswith((encodings.UTF8_MARK, *encodings.UTF16_MARKS))
    text = text_of(content) if marked else content.decode(errors="surrogateescape")
    lines = [line.removesuffix("\r") for line in text.removesuffix("\n").split("\n")] if text else []
    return lines, os.path.isfile(path) and not marked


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
            with_flag_value(call, label, near),
        )
    raise _as_grep_meant(call, label)


def _as_grep_meant(call: Call, label: str) -> Failure:
    """To grep, -E takes no value, so what it swallowed is the pattern or more flags."""
    switches = {flag.short for flag in call.verb.flags if not flag.takes_value}
    cluster = label.removeprefix("-")
    if cluster and switches.issuperset(cluster) and call.args:
        correction = call.command(drop=("encoding",), add=(f"-{cluster}",))
    elif call.verb.name == "content" and not call.has("regexp") and all(map(os.path.exists, call.args)):
        correction = call.command(drop=("encoding",), args=[label, *call.args])
    else:
        correction = None
    return Failure(
        "INVALID_INPUT",
        f"-E names an encoding, as in rg, and {quoted(label)} is none.",
        "Drop grep's -E, since patterns are always extended, or name an encoding such as utf-16le or latin1.",
        correction,
    )
