"""What one occurrence of a word is to the symbol that was asked about."""

from dataclasses import dataclass
from typing import Literal

Role = Literal["call", "read", "write", "type", "import", "extends", "override"]
# "definition" is the symbol's own, "other" is surely something else, and a "string" is prose that holds the word.
Standing = Literal["certain", "possible", "definition", "other", "comment", "string"]


@dataclass(frozen=True, slots=True)
class Verdict:
    standing: Standing
    role: Role = "read"
    via: str = ""  # the member of an interface or a base class through which the symbol may be reached
    in_string: bool = False  # a string or a config value that names it

    @property
    def is_use(self) -> bool:
        return self.standing in ("certain", "possible")


DEFINITION = Verdict("definition")
OTHER = Verdict("other")
COMMENT = Verdict("comment")
STRING = Verdict("string")
NAMED_IN_STRING = Verdict("possible", in_string=True)


@dataclass(frozen=True, slots=True)
class Lead:
    """A word under which a symbol may be used."""

    word: str
    path: str | None = None  # the only file in which it is
    # The word only picks files, such as a module's name. `Resolver.local_names` then gives the words in each.
    picks_files: bool = False
