"""Names the functions, classes and other symbols in source code. Bytes in, values out: no I/O."""

from functools import cache
from importlib import import_module


@cache
def has_parser() -> bool:
    """Whether ast-grep is installed."""
    try:
        import_module("ast_grep_py")
    except ImportError:
        return False
    return True
