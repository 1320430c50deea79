"""The limits of `diff` and `log`."""

from rf.core.limits import MIB

COMPARED_BYTES = 8 * MIB  # of one version of a file; a larger one is only listed
PARSED_BYTES = MIB  # of a larger one, only the lines are counted
ALIGNED_LINES = 4000  # beyond these, a line counts as changed only if the other version has fewer like it
PAGE_FILES = 100  # a page's files are the only ones that are parsed, but for those that a symbol may have moved to
MOVE_FILES = 200  # of those, for one page
PAGE_LOOKUPS = 400  # symbols whose callers are looked for, for one page
PAGE_JUDGED_FILES = 1000  # the files that hold their names, summed over those symbols
KEPT_BYTES = 32 * MIB  # of the files that a revision has, and the disk doesn't
