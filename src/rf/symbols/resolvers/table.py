"""Which resolver reads which files. A resolver is imported only when one of its files is met."""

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


def row_of(path: str) -> tuple[Row, str] | None:
    """The row that reads a file, and its grammar."""
    return _BY_EXTENSION.get(path.rpartition(".")[2])
