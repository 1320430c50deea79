"""The check that the extra `[mcp]` is installed."""

import contextlib
from collections.abc import Iterator
from importlib import metadata

from rf.core.failure import Failure
from rf.core.installing import command_for_extra


def check(verb: str) -> None:
    try:
        version = metadata.version("mcp")
    except metadata.PackageNotFoundError:
        raise _failure(f"rf {verb} needs the MCP SDK, which is not installed.") from None
    if int(version.split(".")[0]) < 2:
        raise _failure(f"rf {verb} needs version 2 of the MCP SDK, and {version} is installed.")


@contextlib.contextmanager
def needed_by(verb: str) -> Iterator[None]:
    """Around the import of a module that uses the SDK."""
    check(verb)
    try:
        yield
    except ImportError:
        raise _failure(f"rf {verb} needs the MCP SDK, which is not installed.") from None


def _failure(message: str) -> Failure:
    return Failure("ENVIRONMENT", message, f"Run: {command_for_extra('mcp')}")
