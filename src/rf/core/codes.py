"""Exit codes, error codes, warning codes and environment variables."""

from typing import NamedTuple

from rf.core.filters import FILTERS


class Exit(NamedTuple):
    meaning: str
    retry: bool = False


class ErrorCode(NamedTuple):
    exit_code: int
    meaning: str


class WarningCode(NamedTuple):
    meaning: str
    incomplete: str = ""  # for a warning that makes the answer incomplete: how the headline puts it


EXITS = {
    0: Exit("Success, no match included."),
    1: Exit("The call is wrong, a check failed, or -q found nothing."),
    3: Exit("The environment is wrong."),
    5: Exit("The rows changed under a cursor; commands[0] restarts.", retry=True),
    6: Exit("A defect in rf."),
}

ERRORS = {
    "USAGE": ErrorCode(1, "The words don't form a call."),
    "UNKNOWN_COMMAND": ErrorCode(1, "No such verb."),
    "UNKNOWN_FLAG": ErrorCode(1, "The verb has no such flag."),
    "MISSING_ARGUMENT": ErrorCode(1, "An argument or a flag's value is missing."),
    "INVALID_INPUT": ErrorCode(1, "A value, cursor or input file is malformed."),
    "BAD_PATTERN": ErrorCode(1, "The pattern doesn't compile."),
    "PATH_NOT_FOUND": ErrorCode(1, "A named path doesn't exist."),
    "AMBIGUOUS_NAME": ErrorCode(1, "Several files have that name."),
    "CONFORMANCE_FAIL": ErrorCode(1, "A check failed; data keeps its rows."),
    "NO_MATCH": ErrorCode(1, "Under -q, nothing matches."),
    "INCOMPLETE": ErrorCode(3, "Under -q, nothing matches in what could be searched."),
    "ENVIRONMENT": ErrorCode(3, "A path can't be read or written, or something isn't installed."),
    "CONFLICT": ErrorCode(5, "The rows changed since the cursor was made."),
    "INTERNAL": ErrorCode(6, "A defect in rf."),
}

WARNINGS = {
    "STDIN_IGNORED": WarningCode("Bytes were waiting on stdin, which only the PATH - searches."),
    "TIMEOUT": WarningCode("Time ran out.", "it timed out"),
    "UNREADABLE": WarningCode("Files or folders couldn't be read.", "some paths couldn't be read"),
    "SYMLINK_SKIPPED": WarningCode("Links lead out of the searched paths.", "links were not followed"),
    "NOT_CHECKED_OUT": WarningCode(
        "An empty submodule, sparse checkout or LFS pointer.", "some files are not checked out"
    ),
    "GIT_ABSENT": WarningCode("git isn't installed.", "git is not installed"),
    "GIT_HISTORY_PARTIAL": WarningCode("A shallow or partial clone, or --max-commits.", "the history is partial"),
    "GIT_HISTORY_ERROR": WarningCode("git couldn't read the repository.", "the history couldn't be read"),
    "AST_GREP_ABSENT": WarningCode("ast-grep-py isn't installed.", "ast-grep is not installed"),
    "LARGE_SKIPPED": WarningCode("Large files were left out; incomplete only if no row.", "large files were left out"),
    "DAMAGED_SKIPPED": WarningCode("Files are damaged; UNREADABLE if no row, unless git tracks them so."),
    "NOT_DECODED": WarningCode("Formats rf doesn't open; incomplete only if named.", "a named file was not decoded"),
    "GIT_NOT_WORK_TREE": WarningCode(
        "PATH has no git history; incomplete only in diff and log.", "this is no git repository"
    ),
    "PATTERN_HINT": WarningCode("A repaired pattern matches."),
    "UNPARSED_MENTION": WarningCode("A file that has no symbols seems to define the name too."),
    "SCOPE_HINT": WarningCode("There are matches outside -g or -t."),
    "VERB_HINT": WarningCode("Another verb suits the question."),
    "GLOB_UNUSED": WarningCode("A miswritten !GLOB excludes nothing."),
    **{row.warning: WarningCode(f"Matching files are {row.state}.") for row in FILTERS.values()},
    "LIMIT_REACHED": WarningCode("A limit of refs, calls or diff was reached.", "a limit was reached"),
    "TRUNCATED": WarningCode("This page leaves out rows or lines."),
    "ENTRY_KEPT": WarningCode("install left what it didn't write."),
    "STEP_NEEDED": WarningCode("What the user must do after install."),
    "CONFIG_MISSING": WarningCode("The config file doesn't exist."),
    "IGNORE_MODE": WarningCode("A .gitignore has no effect outside a work tree."),
}

ENV_VARS = {
    "SOURCE_DATE_EPOCH": "Seconds since 1970 for meta.ts_iso.",
    "NO_COLOR": "If not empty, no colour unless --color always.",
    "RF_CONFIG": "The config file, where --config isn't given.",
    "RF_ENGINE": "The regex engine: rurex or re2.",
    "RF_START_METHOD": "How workers start: fork or spawn.",
    "RF_ROOT": "A folder outside which no path or link is searched.",
    "RF_WARM": "0 forces a cold search.",
    "RF_TOKEN": "The bearer token of mcp --http.",
    "RF_FAULT": "A verb that then fails with exit 6.",
}
