"""A search, settled: what the flags, the config and the environment came to."""

from typing import Literal, NamedTuple

from rf.core import limits
from rf.core.environment import Environment

NO_LIMIT = 1 << 62
QUICK_PATTERN_CHARS = 1000
STDIN = "-"  # as a PATH
Case = Literal["default", "insensitive", "smart", "sensitive"]
Nul = Literal["stop", "split", "text"]
Detail = Literal["file", "count", "matches", "definitions", "outline", "text"]


class Query(NamedTuple):
    """What to look for, and how plain rg would read a file."""

    patterns: tuple[str, ...] = ()
    kind: Literal["regex", "name", "path", "syntax"] = "regex"  # for a name or a path, the pattern is a regex too
    language: str = ""  # of a syntax pattern; empty for each file's own
    sisters: bool = False  # the files of that language's sister dialects are searched instead of its own
    fallback: bool = False  # a syntax pattern is read in its less likely ways
    fixed: bool = False
    case: Case = "default"  # as "sensitive", but another case is tried if nothing matches
    boundary: Literal["", "word", "line"] = ""
    multiline: bool = False
    dotall: bool = False
    crlf: bool = False
    nul: Nul = "stop"  # whether a NUL byte ends the file, ends the line, or is text
    unzip: bool = False
    encoding: str = ""
    defined_name: str = ""  # the name whose definitions matter, if the pattern is one
    skip: tuple[str, ...] = ()
    pcre: bool = False
    invert: bool = False  # the lines that don't match
    without_match: bool = False  # the files that have no such line

    @property
    def negated(self) -> bool:
        return self.invert or self.without_match

    @property
    def may_stall(self) -> bool:
        """Whether compiling or matching it can take any time, so that only a worker, which can be killed, may."""
        return self.pcre or (self.kind == "regex" and sum(map(len, self.patterns)) > QUICK_PATTERN_CHARS)


class Scope(NamedTuple):
    """Where to look."""

    paths: tuple[str, ...] = (".",)
    globs: tuple[str, ...] = ()
    caseless_globs: tuple[str, ...] = ()
    types: tuple[str, ...] = ()  # one that is not wanted begins with "!"
    max_depth: int | None = None
    follow: bool = False
    no_ignore: bool = False
    hidden: bool = False
    skip: tuple[str, ...] = ()
    confined_to: str | None = None  # a resolved folder that no link may lead out of
    type_changes: tuple[str, ...] = ()  # NAME:GLOB adds to a type, and !NAME clears one
    glob_case_insensitive: bool = False
    ignore_files: tuple[str, ...] = ()  # named by the caller
    ignore_file_case_insensitive: bool = False
    no_ignore_dot: bool = False
    no_ignore_exclude: bool = False
    no_ignore_files: bool = False
    no_ignore_global: bool = False
    no_ignore_parent: bool = False
    no_ignore_vcs: bool = False
    no_require_git: bool = False

    def widened(self) -> "Scope":
        """Without the globs and types that select files, and with those that exclude them."""
        return self._replace(
            globs=_exclusions(self.globs),
            caseless_globs=_exclusions(self.caseless_globs),
            types=_exclusions(self.types),
        )

    @property
    def skips_files(self) -> bool:
        return "ignore" in self.skip or "hidden" in self.skip


def _exclusions(entries: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(entry for entry in entries if entry.startswith("!"))


class Limits(NamedTuple):
    """How much to read beyond what plain rg reads."""

    max_filesize: int = limits.MAX_FILESIZE  # 0 for no limit
    bulky: bool = False  # whether large binaries and archives are read now
    history: bool = False
    max_commits: int = limits.MAX_COMMITS


class LineOptions(NamedTuple):
    """What to show of a file."""

    before: int = 0
    after: int = 0
    only: bool = False
    replace: str | None = None
    max_lines: int = NO_LIMIT  # the caller's own cap, which leaves nothing "omitted"
    reveal: bool = False
    symbols: bool = True
    bodies: bool = False
    sensitive: tuple[str, ...] = ()  # names of files to mask, besides those built in


class RowOptions(NamedTuple):
    """Which rows there are, and what each has."""

    files_only: bool = False
    counts: bool = False
    missed_only: bool = False
    sort: str = ""  # a key, after "-" for the reverse order
    shape: Detail = "matches"  # what the verb gives, but for -l and -c
    revision: str | None = None


class Paging(NamedTuple):
    max_bytes: int = limits.PAGE_BYTES
    limit: int | None = None
    everything: bool = False
    every_line: bool = False
    ceiling: int | None = None  # bytes that no page may pass, not even under --all or --limit
    cursor: str | None = None


class RunOptions(NamedTuple):
    """What changes how an answer is made or printed, and not what it says."""

    timeout: float = limits.TIMEOUT_SECONDS  # 0 for none
    threads: int = 0
    null: bool = False
    explain: bool = False
    quiet: bool = False
    abridged: bool = False  # for the plain view, unless --all is given: long bodies and repeats are left out
    stdout_file: tuple[int, int] | None = None  # device and inode
    stdin: "Spooled | None" = None


class Spooled(NamedTuple):
    """What came on stdin, kept in a file so that it can be read again, and by workers."""

    path: str
    whole: bool


class Layout(NamedTuple):
    """How lines are printed without --json. None leaves a choice to the view."""

    heading: bool | None = None
    vimgrep: bool = False
    paths: bool | None = None
    numbers: bool | None = None
    columns: bool = False
    trim: bool = False
    paths_given: bool = False  # rg prints ./ only if it was typed


class Request(NamedTuple):
    environment: Environment
    id: str = ""
    query: Query = Query()
    scope: Scope = Scope()
    limits: Limits = Limits()
    lines: LineOptions = LineOptions()
    rows: RowOptions = RowOptions()
    paging: Paging = Paging()
    run: RunOptions = RunOptions()
    layout: Layout = Layout()

    @property
    def detail(self) -> Detail:
        """What a row has."""
        if self.rows.files_only:
            return "file"
        return "count" if self.rows.counts else self.rows.shape

    @property
    def has_labels(self) -> bool:
        return self.lines.symbols and self.detail == "matches"

    def with_query(self, query: Query) -> "Request":
        return self._replace(query=query)
