"""The languages that have symbols. Each module here has one, as `LANGUAGE`; `file_names` says for which files."""

from functools import cache
from importlib import import_module

from rf.symbols.catalog import may_have_symbols, module_for
from rf.symbols.language import Language

__all__ = ["language_in", "language_of", "may_have_symbols"]


@cache
def language_in(module: str) -> Language:
    language: Language = import_module(f"{__name__}.{module}").LANGUAGE
    return language


def language_of(path: str, head: bytes = b"") -> Language | None:
    """`head` is the start of the file's text, where that is at hand."""
    module = module_for(path, head)
    return language_in(module) if module else None
