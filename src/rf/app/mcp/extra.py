"""The check that the extra `[mcp]` is installed."""

import contextlib
from collections.abc import Iterator
from importlib import metadata

from rf.core.failure import Failure
from rf.core.installing import command_for_extra


@contextlib.contextmanager
def needed_by(verb: str) -> Iterator[None]:
    """Around the import of a module that uses the SDK."""
    try:
        version = metadata.version("mcp")
        if int(version.split(".")[0]) < 2:
            message = f"rf {verb} needs version 2 of the MCP SDK, and {version} is installed."
            raise Failure("ENVIRONMENT", message, f"Run: {command_for_extra('mcp')}")
        yield
    except ImportError:
        raise Failure(
            "ENVIRONMENT", f"rf {verb} needs the MCP SDK, which is not installed.", f"Run: {command_for_extra('mcp')}"
        ) from None
