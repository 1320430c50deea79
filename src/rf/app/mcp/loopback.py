"""Serving an ASGI application to this machine alone, for `rf mcp --http` and the client report's fixture."""

import contextlib
import os
import socket
from collections.abc import Iterator

import uvicorn
from mcp.server.transport_security import RequestBodyLimitMiddleware
from starlette.types import ASGIApp

from rf.conformance.remote import HOST
from rf.core.failure import Failure
from rf.core.limits import MIB

BODY_BYTES = MIB


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are left to the caller, since uvicorn would wait for open streams."""
        yield


def listen(port: int, remedy: str) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and os.name != "nt" else error.strerror
        raise Failure("ENVIRONMENT", f"Can't listen on {HOST}:{port}: {cause}.", remedy) from None


def limited(app: ASGIApp) -> ASGIApp:
    """A larger body is 413."""
    return RequestBodyLimitMiddleware(app, BODY_BYTES)


async def serve(app: ASGIApp, sockets: list[socket.socket]) -> None:
    """Until the process ends."""
    config = uvicorn.Config(app, workers=1, lifespan="off", ws="none", proxy_headers=False, log_level="warning")
    await _Server(config).serve(sockets)
