"""What rf must know of a language. Each module of `languages` fills in one `Language`."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from rf.symbols.structure import Entry, Structure
from rf.symbols.symbol import Meter, Symbol

# How likely a line is to hold a good definition. Below LIKELY, it is more often a call or a local variable.
BODY, METHOD, VARIABLE, MACRO, SIGNATURE, LIKELY, LOOSE = 9, 8, 7, 6, 5, 4, 2
NEVER = "(?!)"  # a regex


class Reading(ABC):
    """An extractor at work on one file. It does no more than each question needs, and pays the meter for that."""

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
    """`Shop.Cart.total` answers to `total`, `Cart.total` and `Cart::total`."""
    return f".{symbol.name}".endswith("." + name.replace("::", "."))


@dataclass(frozen=True, eq=False)
class Language:
    """Its regexes are plain strings, compiled when a file first needs them."""

    name: str
    extractor: Extractor

    # Which files are in it. Each of the first three is a list of words.
    extensions: str = ""  # in lower case
    file_names: str = ""
    interpreters: str = ""  # of a `#!` line, without a version
    openings: tuple[bytes, ...] = ()  # the first bytes of a file whose name says nothing
    # Where languages share an extension: the one that this text is in, if it is another.
    dialect: "Callable[[bytes], Language | None] | None" = None

    # How its lines look without an extractor.
    # (strength, regex), tried in order from the start of a line in which § stands for the name.
    guesses: tuple[tuple[int, str], ...] = ()
    import_line: str = r"import\b"
    comment_line: str = r"//|/\*|\*(?:\s|/|$)"
    trailing_comment: str = r"\s//|/\*(?!.*\*/)"  # found in the text before a match

    answers_to: Callable[[Symbol, str], bool] = ends_with_name  # whether `def` gives a symbol for a name
    is_prose: bool = False  # then long lines are no sign of a minifier, and a match in a title is no definition
