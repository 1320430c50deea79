"""What compilers say about a project. Each module is one language's, with `ask(project, tools) -> Truth`.

`tools` is a folder in which an oracle finds, or installs, its compiler. Paths are relative to the project, and lines
count from 1.
"""

from typing import Literal, TypedDict

Place = tuple[str, int]  # a file and a line


class Definition(TypedDict):
    file: str
    line: int  # of its name
    name: str  # one word
    kind: Literal["function", "method", "field"]  # a class or a type counts as a function; not every oracle has fields
    # Where the compiler resolves a name to this very definition, under any alias and in imports too. Declarations,
    # overrides, and calls that resolve to an interface's or a base class's method are no uses of it.
    uses: list[Place]


class Truth(TypedDict):
    files: list[str]  # all that the compiler read; what rf says of others isn't judged
    definitions: list[Definition]
    unresolved: dict[str, list[Place]]  # by word, where the compiler has no answer, as in untyped or disabled code
