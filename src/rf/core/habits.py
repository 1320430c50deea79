"""Flags that are taken because rg or grep takes them. One without help is listed by its name alone."""

from rf.core.shapes import Flag

NO_EFFECT = "Accepted for compatibility; has no effect."

GREP_GLOBS = (
    Flag("include", "", "As -g GLOB.", "text", "GLOB", "habit", repeat=True),
    Flag("exclude", "", "As -g '!GLOB'.", "text", "GLOB", "habit", repeat=True),
    Flag("exclude-dir", "", "As -g '!GLOB/'.", "text", "GLOB", "habit", repeat=True),
)
RECURSIVE = Flag("recursive", "r", "Accepted, as in grep; makes -I --skip binary.", role="habit", aliases=("-R",))
ENGINE = Flag("engine", "", "", "text", "NAME", "terminal", choices=("default", "pcre2", "auto"))

# Each stands for these words.
SYNONYMS = {
    "auto-hybrid-regex": "--engine auto",
    "count-matches": "--count --only-matching",
    "dereference-recursive": "--follow",
    "perl-regexp": "--pcre2",
    "pretty": "--color always --heading --line-number",
    "silent": "--quiet",
    "sort-files": "--sort path",
}
# Each takes back those of these flags that came before it.
UNDOES = {
    **{
        f"no-{name}": (name,)
        for name in "column crlf encoding fixed-strings follow glob-case-insensitive hidden json multiline"
        " ignore-file-case-insensitive multiline-dotall search-zip stats trim".split()
    },
    **{f"ignore-{name}": (f"no-ignore-{name}",) for name in ("dot", "exclude", "files", "global", "parent", "vcs")},
    "ignore": ("no-ignore", *(f"no-ignore-{name}" for name in ("dot", "exclude", "global", "parent", "vcs"))),
    "no-auto-hybrid-regex": ("engine", "pcre2"),
    "no-binary": ("binary", "text"),
    "no-invert-match": ("invert-match",),
    "no-pcre2": ("pcre2", "engine"),
    "no-sort-files": ("sort", "sortr"),
    "no-text": ("text", "binary"),
    "require-git": ("no-require-git",),
}
# The same, for flags that have an effect of their own.
OVERRIDES = {
    "count": ("files-without-match",),
    "files-with-matches": ("files-without-match",),
    "heading": ("no-heading",),
    "with-filename": ("no-filename",),
}
# They bear on how rg works, or they undo a flag that rf lacks.
WITHOUT_EFFECT = (
    *(
        Flag(name, "", "", role="habit")
        for name in "block-buffered ignore-messages line-buffered messages mmap no-block-buffered no-config"
        " no-ignore-messages no-line-buffered no-mmap no-one-file-system no-pre".split()
    ),
    Flag("no-messages", "", NO_EFFECT, role="habit"),
    RECURSIVE,
)
WITHOUT_EFFECT_ON_LINES = (
    Flag("max-columns", "M", NO_EFFECT, "integer", "N", "habit"),
    *(Flag(name, "", "", role="habit") for name in ("max-columns-preview", "no-max-columns-preview")),
)
WITHOUT_EFFECT_ON_PATTERNS = (
    *(Flag(name, "", "", "size", "SIZE", "habit") for name in ("dfa-size-limit", "regex-size-limit")),
    *(Flag(name, "", "", role="habit") for name in ("extended-regexp", "pcre2-unicode", "unicode")),
)


def _needed(words: str) -> set[str]:
    return {each.split()[0] for each in words.split("--")[1:]}


# Each row, with the flags that a verb must have for it to apply.
_DERIVED = (
    *((Flag(name, "", "", role="habit"), {undone[0]}) for name, undone in UNDOES.items()),
    *(
        (Flag(name, "p" if name == "pretty" else "", "", role="habit"), _needed(words))
        for name, words in SYNONYMS.items()
    ),
)


def with_opposites(*rows: Flag) -> tuple[Flag, ...]:
    """A verb's flags, and then those that undo one of them or stand for some of them."""
    names = {"json", "stats", "color", *[flag.name for flag in rows]}
    return (*rows, *[flag for flag, needed in _DERIVED if needed <= names])
