"""The flags of every verb, and those that several verbs share."""

from rf.core import habits
from rf.core.filters import FILTERS
from rf.core.shapes import Flag

GLOBAL = (
    Flag("json", "", "Print the envelope: one line of JSON.", role="terminal"),
    Flag("stats", "", "Add timings and counts as meta.stats.", role="terminal"),
    Flag(
        "color", "", "When to colour the plain view.", "text", "WHEN", "terminal", choices=("auto", "always", "never")
    ),
    Flag("config", "", "Read settings from this TOML file.", "text", "FILE", "terminal"),
    Flag("no-prompt", "", "Accepted; rf never prompts.", role="habit"),
    Flag("help", "h", "Show help.", role="terminal"),
    Flag("version", "V", "Show the version.", role="terminal"),
)

REGEXP = Flag("regexp", "e", "A pattern; any may match.", "text", "PATTERN", repeat=True, field="query.patterns")
CASE = (
    Flag("ignore-case", "i", "Match any letter case.", field="query.case", sets="insensitive", rg=True),
    Flag("smart-case", "S", "-i unless there is a capital.", field="query.case", sets="smart", rg=True),
    Flag("case-sensitive", "s", "Never try another case.", field="query.case", sets="sensitive", rg=True),
)
BINARY = Flag("binary", "", "Search binary files, a NUL ending a line.", field="query.nul", sets="split", rg=True)
ENCODING = Flag("encoding", "E", "Read files in this encoding.", "text", "NAME", field="query.encoding", rg=True)
MATCHING = (
    Flag("text", "a", "Treat binary files as text.", field="query.nul", sets="text", rg=True),
    BINARY._replace(role="terminal"),
    Flag("search-zip", "z", "Treat .gz and the like as text.", field="query.unzip", rg=True),
    Flag("crlf", "", "Treat CR LF as a line end.", field="query.crlf", rg=True),
    ENCODING,
    *CASE,
    Flag("fixed-strings", "F", "The pattern is literal text.", field="query.fixed", rg=True),
    Flag("word-regexp", "w", "Match whole words.", field="query.boundary", sets="word", rg=True),
    Flag("line-regexp", "x", "Match whole lines.", field="query.boundary", sets="line", rg=True),
    Flag("multiline", "U", "Let a match span lines.", field="query.multiline", rg=True),
    Flag("multiline-dotall", "", "With -U, let . match a line end.", field="query.dotall", rg=True),
    Flag("pcre2", "P", "Allow look-around and backreferences.", field="query.pcre", rg=True),
    habits.ENGINE,
    Flag("invert-match", "v", "The lines that don't match.", field="query.invert", rg=True),
)
NO_IGNORE = Flag("no-ignore", "", "Treat ignored files as ordinary.", field="scope.no_ignore", rg=True)
HIDDEN = Flag("hidden", ".", "Treat dotfiles as ordinary files.", field="scope.hidden", rg=True)
GLOB = Flag("glob", "g", "Only these paths; !GLOB excludes.", "text", "GLOB", repeat=True, field="scope.globs", rg=True)
UNRESTRICTED = Flag("unrestricted", "u", "--no-ignore; twice, --hidden; thrice, --binary.", "count")
UNRESTRICTED_STEPS = (NO_IGNORE, HIDDEN, BINARY)  # what each further -u stands for


def _scope_switch(name: str) -> Flag:
    return Flag(name, "", "", role="terminal", field="scope." + name.replace("-", "_"), rg=True)


# Together they are --no-ignore.
NO_IGNORE_KINDS = tuple(_scope_switch(f"no-ignore-{kind}") for kind in ("dot", "exclude", "global", "parent", "vcs"))
SCOPE = (
    NO_IGNORE,
    HIDDEN,
    UNRESTRICTED,
    Flag("follow", "L", "Follow links.", field="scope.follow", rg=True),
    Flag(
        "max-depth",
        "d",
        "Levels to descend.",
        "integer",
        "N",
        aliases=("--maxdepth",),
        field="scope.max_depth",
        rg=True,
    ),
    Flag("type", "t", "Only this rg file type.", "text", "TYPE", repeat=True, field="scope.types", rg=True),
    Flag(
        "type-not", "T", "Not this rg file type.", "text", "TYPE", repeat=True, field="scope.types", prefix="!", rg=True
    ),
    GLOB,
    Flag("iglob", "", "As -g, in any letter case.", "text", "GLOB", repeat=True, field="scope.caseless_globs", rg=True),
    Flag("type-add", "", "", "text", "NAME:GLOB", "terminal", repeat=True, field="scope.type_changes", rg=True),
    Flag(
        "type-clear", "", "", "text", "TYPE", "terminal", repeat=True, field="scope.type_changes", prefix="!", rg=True
    ),
    Flag("ignore-file", "", "", "text", "FILE", "terminal", repeat=True, field="scope.ignore_files", rg=True),
    *NO_IGNORE_KINDS,
    *map(_scope_switch, ("no-ignore-files", "no-require-git", "glob-case-insensitive", "ignore-file-case-insensitive")),
)
TIMEOUT = Flag("timeout", "", "Time limit; 0 for none.", "seconds", "SECONDS", "paging", field="run.timeout")
PAGING = (
    Flag("limit", "", "This many files, at any size.", "integer", "N", "paging", minimum=1, field="paging.limit"),
    Flag("all", "", "Every file and line.", role="paging", field="paging.everything"),
    Flag("max-bytes", "", "Largest size of a page.", "size", "SIZE", "paging", minimum=1, field="paging.max_bytes"),
    Flag("cursor", "", "Where the last page ended.", "text", "CURSOR", "paging", field="paging.cursor"),
    TIMEOUT,
)
SORT_KEYS = ("path", "modified", "accessed", "created", "none")
ROWS = (
    Flag("missed", "", "Only files that rg misses.", field="rows.missed_only"),
    Flag(
        "skip",
        "",
        "Skip what this filter hides.",
        "text",
        "FILTER",
        repeat=True,
        choices=tuple(FILTERS),
        field="scope.skip",
    ),
    Flag("files-with-matches", "l", "Paths only.", field="rows.files_only"),
    Flag("null", "0", "End each path of -l with NUL.", role="terminal", field="run.null"),
    Flag("quiet", "q", "Print nothing; exit 1 if -l would be empty.", role="terminal", field="run.quiet"),
    Flag("sort", "", "Order the files by this alone.", "text", "KEY", "terminal", choices=SORT_KEYS, field="rows.sort"),
    Flag("sortr", "", "", "text", "KEY", "terminal", choices=SORT_KEYS, field="rows.sort", prefix="-"),
    *PAGING,
    Flag("explain", "", "Print every warning, and the rg commands.", role="terminal", field="run.explain"),
    Flag("threads", "j", "Worker processes; 0 for one a core.", "integer", "N", "terminal", field="run.threads"),
)
REVEAL = Flag("reveal", "", "Don't mask credentials.", field="lines.reveal")
READING = (
    REVEAL,
    Flag(
        "max-filesize",
        "",
        "Limit for files rg skips; 0 for none.",
        "size",
        "SIZE",
        field="limits.max_filesize",
    ),
)
LINES = (
    Flag("count", "c", "Counts, without lines.", field="rows.counts"),
    Flag("max-count", "m", "Lines shown of each file.", "integer", "N", field="lines.max_lines"),
    Flag("function-context", "W", "Whole body of each symbol that matches.", field="lines.bodies"),
    Flag("no-symbols", "", "Don't name the symbol around a match.", field="lines.symbols", sets=False),
    Flag("every-line", "", "Page through all lines, in order.", role="paging", field="paging.every_line"),
    *READING,
)
CONTEXT = (
    Flag("after-context", "A", "Lines after a match.", "integer", "N", field="lines.after"),
    Flag("before-context", "B", "Lines before a match.", "integer", "N", field="lines.before"),
    Flag("context", "C", "Lines around a match.", "integer", "N"),
)
CONTENT = (
    REGEXP,
    Flag("file", "f", "Read patterns, one a line.", "text", "FILE", "terminal", repeat=True),
    *MATCHING,
    *CONTEXT,
    Flag("only-matching", "o", "Each occurrence, without its line.", field="lines.only"),
    Flag("files-without-match", "", "The files with no match.", field="query.without_match"),
    Flag("replace", "", "Show each match as this; $1 is a group.", "text", "TEXT", "terminal", field="lines.replace"),
    Flag("files", "", "", role="terminal"),
    Flag("history", "", "Search git history too.", field="limits.history"),
    Flag("max-commits", "", "Commits for --history.", "integer", "N", minimum=1, field="limits.max_commits"),
)
# How lines are printed. The envelope is the same with and without them.
LAYOUT = (
    Flag(
        "no-heading",
        "",
        "For a pipe: every line, as rg prints it.",
        role="terminal",
        field="layout.heading",
        sets=False,
    ),
    Flag("vimgrep", "", "The same, as path:line:column:text.", role="terminal", field="layout.vimgrep"),
    Flag("no-filename", "I", "The same, without paths.", role="terminal", field="layout.paths", sets=False),
    Flag("with-filename", "H", "In a pipe, paths even for one file.", role="terminal", field="layout.paths"),
    Flag("heading", "", "", role="terminal", field="layout.heading"),
    Flag("line-number", "n", "In a pipe, line numbers.", role="terminal", field="layout.numbers"),
    Flag("no-line-number", "N", "", role="terminal", field="layout.numbers", sets=False),
    Flag("column", "", "In a pipe, columns too.", role="terminal", field="layout.columns"),
    Flag("trim", "", "", role="terminal", field="layout.trim"),
)
