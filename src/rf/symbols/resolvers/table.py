"""Which resolver reads which files. A resolver is imported only when one of its files is met."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rf.symbols.resolvers.resolver import Resolver


@dataclass(frozen=True)
class Row:
    resolver: str  # module.Class, within this package
    grammars: dict[str, str]  # the extensions that each of ast-grep's grammars parses

    def load(self) -> "type[Resolver]":
        module, _, name = self.resolver.rpartition(".")
        found: type[Resolver] = getattr(import_module(f"{__package__}.{module}"), name)
        return found


ROWS = (
    Row("python.resolver.Python", {"python": "py pyi pyw"}),
    Row("go.resolver.Go", {"go": "go"}),
    Row("javascript.resolver.JavaScript", {"typescript": "ts mts cts vue svelte", "tsx": "tsx js jsx mjs cjs"}),
    Row("java.resolver.Java", {"java": "java"}),
    Row("c.resolver.C", {"c": "c h", "cpp": "cc cpp cxx c++ hh hpp hxx h++ inl ipp tcc cu cuh ino"}),
    Row("rust.resolver.Rust", {"rust": "rs"}),
)  # fmt: skip
_BY_EXTENSION = {
    extension: (row, grammar)
    for row in ROWS
    for grammar, extensions in row.grammars.items()
    for extension in extensions.split()
}


_SCRIPT = re.compile(rb"#![^\n]*(?:(?P<py>python|uv run)|(?P<js>\bnode\b))")


def row_of(path: str, read: Callable[[str], bytes | None]) -> tuple[Row, str] | None:
    """The row that reads a file, and its grammar. Only a file without an extension is read."""
    name = path.rpartition("/")[2]
    if "." in name:
        return _BY_EXTENSION.get(name.rpartition(".")[2])
    script = _SCRIPT.match(read(path) or b"")
    return _BY_EXTENSION.get(script.lastgroup or "") if script else None
