"""The check that the extra `[mcp]` is installed."""

import contextlib
from collections.abc import Iterator
from importlib import metadata

from rf.core.failure import Failure

INSTALL = "In rf's own environment, run pip install 'rf-search[mcp]'; or in a clone of rf, pip install '.[mcp]'."


@contextlib.contextmanager
def needed_by(verb: str) -> Iterator[None]:
    """Around the import of a module that uses the SDK."""
    try:
        version = metadata.version("mcp")
        if int(version.split(".")[0]) < 2:
            message = f"rf {verb} needs version 2 of the MCP SDK, and {version} is installed."
            raise Failure("ENVIRONMENT", message, INSTALL)
        yield
    except ImportError:
        raise Failure("ENVIRONMENT", f"rf {verb} needs the MCP SDK, which is not installed.", INSTALL) from None
