"""What to tell a caller who types a flag that rf doesn't have."""

# Flags of rg and grep: their spellings, why rf lacks them and what to do, and what to put in their place
# ("" to drop the flag, None where no rf call means the same).
FOREIGN: tuple[tuple[str, str, str | None], ...] = (
    ("-G --basic-regexp", "Patterns are always extended regexes: write | ( ) { } + ? without a backslash.", None),
    ("--binary-files", "That is grep's. Use -a, or --skip binary to leave binary files out.", None),
    ("--exclude-from", "That is grep's. Use --ignore-file with --skip ignore, or -g '!GLOB'.", None),
    ("--type-list", "rf prints only answers. Its types are those of ripgrep 15: see rg --type-list.", None),
    ("--no-unicode --no-pcre2-unicode", "rf sets that in the pattern: begin it with (?-u), without -P.", None),
    ("-b --byte-offset", "rf places a match by line and column, since it may decode a file. Use --vimgrep.", None),
    ("--passthru --passthrough", "rf prints matches, not whole files. Add -e '^' to match every line.", None),
    ("--include-zero", "rf's rows are the files that match. --files-without-match lists the others.", None),
    ("--null-data", "To rf, only LF ends a line. Use -a, or rg for this search.", None),
    ("--stop-on-nonmatch", "rf reads each file to its end. Use -m N, or rg for this search.", None),
    ("--one-file-system", "rf doesn't tell file systems apart. Leave a mount out with -g '!DIR/'.", None),
    (
        "--pre --pre-glob --hostname-bin",
        "A search runs no other program. Pipe its output to rf content PATTERN -",
        None,
    ),
    (
        "--colors --hyperlink-format --path-separator --context-separator --no-context-separator"
        " --field-context-separator --field-match-separator --group-separator --no-group-separator",
        "rf's colours and separators are fixed. Drop it, or use --json.",
        None,
    ),
    ("--no-byte-offset --no-include-zero", "rf lacks the flag that it undoes. Drop it.", ""),
    ("--debug --trace", "rf keeps no log. To learn why a file is left out, use rf why.", None),
    ("--generate --pcre2-version", "That is about rg itself. For rf, see rf doctor and rf capabilities.", None),
    ("-1 -2 -3 -4 -5 -6 -7 -8 -9", "That is grep's. For context lines, use -C N.", None),
)

# What callers will guess, and the flag that means the same.
FLAG_GUESSES = {
    **dict.fromkeys(("-y", "--case-insensitive", "--insensitive", "--nocase"), "--ignore-case"),
    **dict.fromkeys(("--fixed", "--literal"), "--fixed-strings"),
    **dict.fromkeys(("--word", "--whole-word"), "--word-regexp"),
    **dict.fromkeys(("--invert", "--inverse"), "--invert-match"),
    **dict.fromkeys(("--follow-links", "--follow-symlinks"), "--follow"),
    "-Z": "--null",
    "--colour": "--color",
    "--depth": "--max-depth",
    "--files-with-match": "--files-with-matches",
    "--files-without-matches": "--files-without-match",
    "--language": "--lang",
    "--no-ignore-case": "--case-sensitive",
    "--only-match": "--only-matching",
}
