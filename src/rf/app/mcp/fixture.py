"""The fixture's two loopback ports."""

import signal
import socket
from collections.abc import Callable

import anyio

from rf.app.mcp import loopback
from rf.conformance.fixture.routes import Routes

PORT_IN_USE = (
    "The fixture needs a port and the next. Stop what holds this one, "
    "or give another --port both here and to rf plugin export --fixture."
)


def serve(first_port: int, ready: Callable[[], None]) -> None:
    """Calls `ready` once both ports take connections, and runs until a signal comes."""
    with loopback.listen(first_port, PORT_IN_USE) as first, loopback.listen(first_port + 1, PORT_IN_USE) as second:
        anyio.run(_run, Routes(first_port), [first, second], ready)


async def _run(routes: Routes, sockets: list[socket.socket], ready: Callable[[], None]) -> None:
    for number in signal.valid_signals():  # there is nothing to save, so a signal ends the process at once
        if callable(signal.getsignal(number)):
            signal.signal(number, signal.SIG_DFL)
    async with routes.http.run():
        ready()
        await loopback.serve(loopback.limited(routes), sockets)
