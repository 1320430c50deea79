"""The patterns of a regex search, read and checked."""

import os
import re
from collections.abc import Sequence

from rf.core.failure import Failure, closest, quoted
from rf.core.follow_up import FollowUp, corrected_value
from rf.core.limits import MAX_PATTERNS, MIB
from rf.core.progress import Progress
from rf.core.request import STDIN, Query
from rf.files.formats import encodings
from rf.files.sources.stdin import pieces
from rf.files.text_files import decode
from rf.match.regex import engine_for
from rf.match.regex.tree import PatternError
from rf.search.hints.repairs import command_for, with_single_backslashes
from rf.search.matchers import matcher_for
from rf.verbs.request.paths import check_inside_root, not_found, unreadable
from rf.verbs.verb import Call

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
    if len(query.patterns) > MAX_PATTERNS:
        message = f"There are {len(query.patterns):,} patterns, and a search takes {MAX_PATTERNS:,}."
        raise Failure("BAD_PATTERN", message, "Split them up.")
    if any(re.search("[\ud800-\udfff]", pattern) for pattern in query.patterns if not pattern.isascii()):
        raise Failure("BAD_PATTERN", "The pattern isn't UTF-8.", r"Write a raw byte as (?-u:\xE9), or name the text.")
    query = query._replace(pcre=_wants_pcre(call, query))
    if cause := _fault(call, query):
        raise _bad_pattern(call, query, cause)
    return query, words


def _wants_pcre(call: Call, query: Query) -> bool:
    """The last of -P and --engine decides."""
    chosen = [each.text or "pcre2" for each in call.given if each.flag.name in ("pcre2", "engine")]
    if chosen[-1:] == ["auto"]:
        return bool(_fault(call, query._replace(pcre=False))) and not _fault(call, query._replace(pcre=True))
    return chosen[-1:] == ["pcre2"]


def _fault(call: Call, query: Query) -> str | None:
    """Why it doesn't compile. A long pattern is left to the workers, where the time limit holds."""
    try:
        if query.pcre or not query.may_stall:
            matcher_for(query, engine_for(call.environment))
    except PatternError as error:
        return str(error)
    return None


def as_flags(patterns: Sequence[str]) -> list[str]:
    return [word for pattern in patterns for word in ("-e", pattern)]


def _bad_pattern(call: Call, query: Query, cause: str) -> Failure:
    correction = None
    halved = with_single_backslashes(query)
    if not call.has("file") and halved != query and not _fault(call, halved):
        remedy = "Its backslashes are doubled: write each once."
        correction = command_for(query, halved)
    elif "too big" in cause or "too large" in cause:
        remedy = r"Lower its repetition counts, split it up, or use an ASCII class such as [a-z] for \w."
    elif "line break" in cause:
        in_string = all(re.search(r"""["'].*\\n.*["']""", pattern) for pattern in query.patterns)  # as in printf("\n")
        remedy = "Add -U to match across lines, or -F for literal text."
        correction = FollowUp(add=["fixed-strings" if in_string and not query.fixed else "multiline"])
    elif not query.pcre and ("look-around" in cause or "backreference" in cause):
        remedy = "Add -P, or rewrite it without that."
        correction = None if _fault(call, query._replace(pcre=True)) else FollowUp(add=["pcre2"])
    elif "RE2" in cause:
        remedy = "Rewrite it without that, or use rg."
    else:
        remedy = "Put a backslash before a character that is meant literally, or use -F for literal text."
        correction = None if _fault(call, query._replace(fixed=True)) else FollowUp(add=["fixed-strings"])
    which = (
        f"The pattern {quoted(query.patterns[0])}" if len(query.patterns) == 1 and not call.has("file") else "A pattern"
    )
    return Failure("BAD_PATTERN", f"{which} doesn't compile: {cause}.", remedy, correction)


def _pattern_file(call: Call, path: str) -> tuple[list[str], bool]:
    """Its lines, and whether `rg -f` would read the same ones, as it wouldn't from a pipe or past a byte order mark."""
    from_stdin = path in (STDIN, "/dev/stdin")
    content = _from_stdin(call) if from_stdin else _from_file(call, path)
    if len(content) > MAX_PATTERN_FILE_BYTES:
        raise Failure("BAD_PATTERN", f"{quoted(path)} is too big: over 10 MiB of patterns.", "Split it up.")
    text = decode(content, "surrogateescape")
    lines = [line.removesuffix("\r") for line in text.removesuffix("\n").split("\n")] if text else []
    is_file = not from_stdin and os.path.isfile(call.environment.path(path))
    return lines, is_file and text == content.decode(errors="replace")


def _from_stdin(call: Call) -> bytes:
    if not call.host.read_stdin or STDIN in call.args:
        raise Failure("INVALID_INPUT", "There is no stdin to read patterns from.", "Give them with -e, or name a file.")
    content, progress = b"", Progress(call.value("timeout", call.session.config.timeout))
    for data in pieces(call.host.read_stdin, progress):
        content += data
        if len(content) > MAX_PATTERN_FILE_BYTES:
            break
    if progress.timed_out:
        raise Failure("ENVIRONMENT", "The patterns on stdin didn't end in time.", "Close the pipe, or raise --timeout.")
    return content


def _from_file(call: Call, path: str) -> bytes:
    check_inside_root(call.environment, path)
    try:
        with open(call.environment.path(path), "rb") as file:
            return file.read(MAX_PATTERN_FILE_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        raise not_found(call, path) from None
    except IsADirectoryError:
        raise Failure("INVALID_INPUT", f"-f needs a file, and {quoted(path)} is a folder.", "Name a file.") from None
    except OSError as error:
        raise unreadable(path, error) from None


def _encoding(call: Call) -> str:
    if not call.has("encoding"):
        return ""
    label, labels = call.value("encoding"), encodings.labels()
    if label.strip().lower() in labels:
        return labels[label.strip().lower()]
    near = closest(label.lower(), labels, 0.8)
    remedy = f"Use {near}." if near else "Name one such as utf-16le or latin1."
    correction = near and corrected_value("encoding", label, near)
    raise Failure("INVALID_INPUT", f"There is no encoding {quoted(label)}.", remedy, correction)
