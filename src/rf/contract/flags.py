"""The flags of every verb, those that several verbs share, and those of rg and grep that rf lacks."""

from rf.contract.filters import FILTERS
from rf.contract.shapes import Flag

NO_EFFECT = "Accepted for compatibility; has no effect."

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
MATCHING = (
    Flag("text", "a", "Treat binary files as text.", field="query.nul", sets="text", rg=True),
    BINARY._replace(role="terminal"),
    Flag("search-zip", "z", "Treat .gz and the like as text.", field="query.unzip", rg=True),
    Flag("crlf", "", "Treat CR LF as a line end.", field="query.crlf", rg=True),
    Flag("encoding", "E", "Read files in this encoding.", "text", "NAME", field="query.encoding", rg=True),
    *CASE,
    Flag("fixed-strings", "F", "The pattern is literal text.", field="query.fixed", rg=True),
    Flag("word-regexp", "w", "Match whole words.", field="query.boundary", sets="word", rg=True),
    Flag("line-regexp", "x", "Match whole lines.", field="query.boundary", sets="line", rg=True),
    Flag("multiline", "U", "Let a match span lines.", field="query.multiline", rg=True),
    Flag("multiline-dotall", "", "With -U, let . match a line end.", field="query.dotall", rg=True),
)
NO_IGNORE = Flag("no-ignore", "", "Treat ignored files as ordinary.", field="scope.no_ignore", rg=True)
HIDDEN = Flag("hidden", ".", "Treat dotfiles as ordinary files.", field="scope.hidden", rg=True)
GLOB = Flag("glob", "g", "Only these paths; !GLOB excludes.", "text", "GLOB", repeat=True, field="scope.globs", rg=True)
UNRESTRICTED = Flag("unrestricted", "u", "--no-ignore; twice, --hidden; thrice, --binary.", "count")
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
)
TIMEOUT = Flag("timeout", "", "Time limit; 0 for none.", "seconds", "SECONDS", "paging", field="run.timeout")
PAGING = (
    Flag("limit", "", "This many files, at any size.", "integer", "N", "paging", minimum=1, field="paging.limit"),
    Flag("all", "", "Every file and line.", role="paging", field="paging.everything"),
    Flag("max-bytes", "", "Largest size of a page.", "size", "SIZE", "paging", minimum=1, field="paging.max_bytes"),
    Flag("cursor", "", "Where the last page ended.", "text", "CURSOR", "paging", field="paging.cursor"),
    TIMEOUT,
)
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
    Flag(
        "sort", "", "Order the files by this alone.", "text", "path", "terminal", choices=("path",), field="rows.sort"
    ),
    *PAGING,
    Flag("explain", "", "Print every warning, and the rg commands.", role="terminal", field="run.explain"),
    Flag("threads", "j", "Worker processes; 0 for one a core.", "integer", "N", "terminal", field="run.threads"),
)
READING = (
    Flag("reveal", "", "Don't mask credentials.", field="lines.reveal"),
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
    Flag("max-count", "m", "Lines shown of each file.", "integer", "N", minimum=1, field="lines.max_lines"),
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
    Flag("history", "", "Search git history too.", field="limits.history"),
    Flag("max-commits", "", "Commits for --history.", "integer", "N", minimum=1, field="limits.max_commits"),
)
GREP_GLOBS = (
    Flag("include", "", "As -g GLOB.", "text", "GLOB", "habit", repeat=True),
    Flag("exclude", "", "As -g '!GLOB'.", "text", "GLOB", "habit", repeat=True),
    Flag("exclude-dir", "", "As -g '!GLOB/'.", "text", "GLOB", "habit", repeat=True),
)
WITHOUT_EFFECT = (
    Flag("line-number", "n", NO_EFFECT, role="habit"),
    Flag("recursive", "r", NO_EFFECT, role="habit", aliases=("-R",)),
    Flag("with-filename", "H", NO_EFFECT, role="habit"),
    Flag("max-columns", "M", NO_EFFECT, "integer", "N", "habit"),
    Flag("column", "", NO_EFFECT, role="habit"),
    Flag("no-heading", "", NO_EFFECT, role="habit"),
    Flag("no-messages", "", NO_EFFECT, role="habit"),
)

# The flags of `conformance score` that give a command of the target, and what that command must be.
FIXTURES = {
    "read": "A command of TARGET that only reads, split on whitespace.",
    "mutate": "One that changes state.",
    "destructive": "One that needs confirming. It is run: use a stub.",
    "ambiguous": "One with an ambiguous name.",
    "auth": "One that lacks its credential.",
    "not-found": "One that names nothing.",
    "api-error": "One whose backend fails.",
    "forbidden": "One that is refused.",
    "rate-limited": "One that is throttled.",
    "secret": "One that uses a credential.",
}

# Flags of rg and grep that rf lacks: their spellings, what to do, and what to put in their place
# ("" to drop the flag, None where no rf call means the same).
FOREIGN: tuple[tuple[str, str, str | None], ...] = (
    ("-v --invert-match", "rf finds matches only. For the other lines, use rg -v.", None),
    ("--files-without-match", "Take the paths of rf content -l from those of rf files -l.", None),
    ("-P --pcre2 --perl-regexp --engine", "Drop it. For look-around or backreferences, use rg -P.", ""),
    ("-q --quiet --silent", "No match is exit 0 too, so use -l, or test meta.matched_files under --json.", "-l"),
    ("-G --basic-regexp --extended-regexp", "Drop it: patterns are always extended regexes.", ""),
    ("-I", "To leave out binary files, use --skip binary. File names are always shown.", "--skip binary"),
    ("--binary-files", "Use -a, or --skip binary to leave binary files out.", None),
    ("--count-matches", "Use -c for matching lines, or -o for each occurrence.", "-c"),
    ("-Z", "Use -l -0.", "-0"),
    ("-y", "Use -i.", "-i"),
    ("--dereference-recursive", "Use -L.", "-L"),
    ("--files", "Use rf files.", None),
    ("--type-list", "The types are those of ripgrep 15: see rg --type-list.", None),
    ("--type-add --type-clear --ignore-file --exclude-from", "Use -g GLOB, or -g '!GLOB' to exclude.", None),
    ("--glob-case-insensitive", "Use --iglob.", None),
    ("--no-unicode", "Begin the pattern with (?-u).", None),
    ("--replace", "rf doesn't rewrite text. Use -o, or rg --replace.", None),
    ("--colour", "Use --color.", "--color"),
    ("--no-hidden", "To leave out hidden files, use --skip hidden.", "--skip hidden"),
    ("--sortr --sort-files", "Drop it: rows come in one fixed order.", None),
    (
        "--no-ignore-vcs --no-ignore-dot --no-ignore-exclude --no-ignore-global --no-ignore-parent --no-require-git",
        "Drop it: ignored files are searched anyway. --no-ignore makes them default rows.",
        "",
    ),
    (
        "-N --no-line-number --no-filename --heading -p --pretty --vimgrep --trim -b --byte-offset --no-config"
        " --line-buffered --block-buffered --max-columns-preview --mmap --no-mmap --no-ignore-messages",
        "Drop it: rf has one layout, and --json for programs.",
        "",
    ),
    ("-1 -2 -3 -4 -5 -6 -7 -8 -9", "For context lines, use -C N.", None),
    (
        "--pre --pre-glob --null-data --passthru --stop-on-nonmatch --one-file-system --colors --debug --trace",
        "rf has nothing like it. Drop it, or use rg for this search.",
        None,
    ),
)
