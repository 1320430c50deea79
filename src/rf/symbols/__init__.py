"""Names the functions, classes and other symbols in source code. Bytes in, values out: no I/O."""


def has_parser() -> bool:
    """Whether ast-grep is installed."""
    try:
        __import__("ast_grep_py")
    except ImportError:
        return False
    return True
