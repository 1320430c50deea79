"""What surrounds a call: its host, its settings, and who reads its answer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rf.core import limits
from rf.core.environment import Environment
from rf.core.follow_up import Wording
from rf.core.result import Json

# Internal: `rf mcp` sets this variable to the most bytes of a page that one message can carry.
PAGE_CEILING = "RF_PAGE_CEILING"


class Host(NamedTuple):
    """What surrounds a call. The defaults are those of `rf.call`, which has no terminal and no pipes."""

    environment: Environment
    json: bool = True  # whether the envelope is wanted even without --json
    terminal: bool = False  # stdout is one
    stdout_file: tuple[int, int] | None = None  # device and inode
    stdin_waiting: Callable[[], bool] = bool
    progress: Callable[[int], None] | None = None
    workspace: Callable[[Any], Any] | None = None  # in a warm call: gives a Request its Workspace
    write_stdout: Callable[[bytes], None] | None = None  # for what is too long to hold
    read_stdin: Callable[[float], bytes | None] | None = None  # waits that long for more; None if none came


class Config(NamedTuple):
    timeout: float = limits.TIMEOUT_SECONDS
    max_bytes: int = limits.PAGE_BYTES
    max_filesize: int = limits.MAX_FILESIZE
    skip: tuple[str, ...] = ()
    sensitive: tuple[str, ...] = ()
    missing: str | None = None  # the file that was named, if it doesn't exist


@dataclass(frozen=True)
class Session:
    """All that the layers below the verbs know of the caller."""

    verb: str
    host: Host
    wording: Wording
    plain: Callable[[Json, Any], str]  # draws the rows of an envelope in a Style
    json: bool
    as_tool: bool  # the plain view is an MCP tool's whole result: no pipe reads it, and nobody can type a command
    piped: bool  # stdout has bare paths, counts or lines for a program to read, and stderr all else
    stats: bool
    typed_chars: int  # of the caller's arguments and values, which a follow-up repeats
    started: float
    config: Config = field(default_factory=Config)
