"""What rf must know of a language. Each module of `languages` fills in one `Language`."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from rf.symbols.structure import Entry, Lines, Structure
from rf.symbols.symbol import Meter, Symbol

# How likely a line is to hold a good definition. Below LIKELY, it is more often a call or a local variable.
BODY, METHOD, VARIABLE, MACRO, SIGNATURE, LIKELY, LOOSE = 9, 8, 7, 6, 5, 4, 2
MINOR = 1  # a field or a test's title, if anything
NEVER = "(?!)"  # a regex


class Reading(ABC):
    """An extractor at work on one file. It does no more than each question needs, and pays the meter for that."""

    lines: Lines | None = None  # where it keeps count of them

    @abstractmethod
    def around(self, offset: int) -> Structure | None:
        """A structure that has at least all that surrounds this place. None if it can't be had."""

    @abstractmethod
    def entries(self) -> list[Entry]:
        """Every symbol, in file order."""

    def is_lone_import(self, start: int, end: int) -> bool:
        """Whether this line is surely an import that lies in no symbol, so that its label needs no structure."""
        return False

    def is_import_line(self, start: int, end: int) -> bool:
        """Whether this line belongs to an import that no structure lists."""
        return False


Extractor = Callable[[bytes, Meter], Reading]


def in_one_pass(extract: Callable[[bytes], Structure], times_faster: int = 10) -> Extractor:
    """An extractor that takes in a whole file at once, `times_faster` than a parser would."""
    return lambda data, meter: _OnePass(data, meter, extract, len(data) // times_faster)


@dataclass
class _OnePass(Reading):
    data: bytes
    meter: Meter
    extract: Callable[[bytes], Structure]
    cost: int

    @cached_property
    def _structure(self) -> Structure | None:
        return self.extract(self.data) if self.meter.has_budget() and self.meter.spend(self.cost) else None

    def around(self, offset: int) -> Structure | None:
        return self._structure

    def entries(self) -> list[Entry]:
        return self._structure.entries if self._structure else []


def ends_with_name(symbol: Symbol, name: str) -> bool:
    """`Shop.Cart.total` answers to `total`, `Cart.total` and `Cart::total`. A test answers to its whole title."""
    if symbol.kind == "test":
        return symbol.name == name
    return f".{symbol.name}".endswith("." + name.replace("::", "."))


@dataclass(frozen=True, eq=False)
class Language:
    """Its regexes are plain strings, compiled when a file first needs them."""

    name: str
    extractor: Extractor

    # Where languages share an extension: the one that this text is in, if it is another.
    dialect: "Callable[[bytes], Language | None] | None" = None

    # How its lines look without an extractor.
    # (strength, regex), tried in order from the start of a line in which § stands for the name.
    guesses: tuple[tuple[int, str], ...] = ()
    import_line: str = r"import\b"
    comment_line: str = r"//|/\*|\*(?:\s|/|$)"
    trailing_comment: str = r"\s//|/\*(?!.*\*/)"  # found in the text before a match
    header: str = ""  # a regex for the start of a signature, where the rest may be a body of one line

    # How its names lead to others.
    family: str = ""  # the language whose code it shares names with, if that is another
    package: str = ""  # a regex for the line that puts a whole file's names in a `package`
    # Regexes for imports and re-exports, with a `module` and either a list of `names`, or a `new` name for an `old`.
    bindings: tuple[str, ...] = ()
    alias: str = r"(?:\w+ +)*[\w$.]+ *= *(?P<old>[\w$]+(?:(?:\.|::)[\w$]+)*);?"  # a signature that only renames
    bases: Callable[[str], list[str]] | None = None  # from a type's text after its name; the one that wins first
    implements: str = ""  # a regex for a block that gives a `type` further `bases`
    types_are_open: bool = False  # a type's members may be defined in other files
    nearest_base_wins: bool = False  # and not the one that is listed first

    answers_to: Callable[[Symbol, str], bool] = ends_with_name  # whether `def` gives a symbol for a name
    ignores_case: bool = False  # then `answers_to` is asked about every symbol
    is_data: bool = False  # its symbols are keys, of which a project may have millions
    is_prose: bool = False  # then long lines are no sign of a minifier, and a match in a title is no definition
