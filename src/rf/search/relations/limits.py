"""The limits of `refs` and `calls`."""

from rf.core.limits import MIB

RESOLVED_BYTES = 2 * MIB  # of one file; a larger one is judged by its text alone
KEPT_PARSED_BYTES = 3 * MIB  # by all workers together; a syntax tree takes 30 times the memory of its text
KEPT_READ_BYTES = 16 * MIB
ALIAS_ROUNDS = 8  # an alias of an alias, and so on
MOST_TARGETS = 20  # definitions of one name that are answered for
MOST_CALLERS = 200  # functions whose callers `refs --depth` looks for
MOST_VISITED = 2000  # functions whose bodies `calls` reads
