"""What a search found, and what it couldn't read."""

from typing import Literal, NamedTuple

from rf.core.source import Introduction, Source

Span = tuple[int, int]
Form = Literal["NFC", "NFD"]
Owner = Literal["project", "ignored", "third party", "copy"]  # "ignored" is any other ignored folder, such as dist/


class Rule(NamedTuple):
    """A line of an ignore file."""

    text: str
    source: str
    line: int
    negated: bool


class HiddenBy(NamedTuple):
    """What keeps rg's walk from an entry, and what kind of folder it lies in."""

    rule: Rule | None = None  # the topmost rule that ignores it
    ignored_folder: str | None = None
    dot: str | None = None  # the topmost hidden name
    unhidden: bool = False  # a `!` rule lets a dot name through, which --no-ignore would undo
    tool_folder: str | None = None  # the topmost folder above it that tools fill, such as node_modules
    worktree: str | None = None  # the worktree that holds it, where that is a copy inside its own repository

    @property
    def third_party(self) -> bool:
        return self.rule is not None and self.tool_folder is not None

    @property
    def filters(self) -> tuple[str, ...]:
        if self.rule:
            return ("ignore", "hidden") if self.dot else ("ignore",)
        return ("hidden",) if self.dot else ()


NOT_HIDDEN = HiddenBy()


class Variant(NamedTuple):
    """How a form of the pattern departs from the caller's."""

    case: bool = False
    crlf: bool = False
    form: Form | None = None

    @property
    def filters(self) -> tuple[str, ...]:
        return tuple(name for name, departs in zip(("case", "crlf", "normalization"), self, strict=True) if departs)


EXACT = Variant()


class ReadAs(NamedTuple):
    """How a file must be read for the pattern to match it."""

    filters: tuple[str, ...] = ()
    variant: Variant = EXACT
    container: str | None = None  # a row of readings.table.CONTAINERS
    member: str | None = None  # one of the container that matches
    encoding: str | None = None  # where it isn't the caller's
    past_nul: bool = False  # rg needs -a, even if the NULs belong to an encoding
    split: bool = False  # each NUL counts as a line end
    within: Literal["", "text", "binary"] = ""  # what lies around them, where only some runs are in the encoding
    is_archive: bool = False  # a zip or a tar by its bytes, whose members couldn't show the match


PLAIN = ReadAs()


class Nodes(NamedTuple):
    """Where a syntax pattern matches, kept so that the file seldom has to be parsed again for its lines."""

    size: int  # of the text that was parsed
    total: int
    spans: tuple[Span, ...]  # the first ones


class Hit(NamedTuple):
    """A file that matches."""

    source: Source
    root: int  # which PATH it was reached through
    hidden_by: HiddenBy = NOT_HIDDEN
    read_as: ReadAs = PLAIN
    nodes: Nodes | None = None
    owner: Owner = "project"
    kind: int = 0  # source, test, doc or generated, as in search.file_kinds
    guess: int = 0  # how much a line of it looks like a definition of the name searched for
    definition_rank: int | None = None  # if it does define that name; lower is better
    introduced: Introduction | None = None  # under --history

    @property
    def is_third_party(self) -> bool:
        return self.owner in ("third party", "copy")

    @property
    def folder(self) -> str:
        """The folder that makes it other than the project's."""
        hidden_by = self.hidden_by
        own = hidden_by.tool_folder if self.owner != "copy" else hidden_by.worktree
        return own or hidden_by.ignored_folder or ""

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def filters(self) -> tuple[str, ...]:
        """Each reason for which rg misses it."""
        filters = self.hidden_by.filters + self.read_as.filters
        return (*filters, "history") if self.source.version else filters


class Unread(NamedTuple):
    """Something that was not searched."""

    code: str  # of the warning
    path: str
    cause: str = ""
    hidden_by: HiddenBy = NOT_HIDDEN
    minor: bool = False  # it is mentioned only if the answer is empty
    named: bool = False  # it was given as PATH
    on_purpose: bool = False  # it is damaged just as git has it, as a test's fixture is


class Findings(NamedTuple):
    hits: list[Hit]  # one a file, in no particular order
    unread: list[Unread]
    timed_out: bool = False
    vcs_folders: frozenset[str] = frozenset()  # such as .hg: they were passed over, so commands must stay out too
