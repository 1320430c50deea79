"""Whether the fixture is up, which tells a client's failure from an absent server."""

import contextlib
import http.client
import threading

import orjson

from rf.conformance import remote

LIMIT_SECONDS = 2
MAX_BODY_BYTES = 1024


def is_healthy(port: int) -> bool:
    healthy = threading.Event()
    # A socket's timeout is for each read, so it alone would wait on and on for an answer that trickles.
    asking = threading.Thread(target=_ask, args=(port, healthy), daemon=True)
    asking.start()
    asking.join(LIMIT_SECONDS)
    return healthy.is_set()


def _ask(port: int, healthy: threading.Event) -> None:
    """Only the port comes from outside. Unlike urllib, http.client takes no proxy and follows no redirect."""
    connection = http.client.HTTPConnection(remote.HOST, port, timeout=LIMIT_SECONDS)
    with (
        contextlib.closing(connection),
        contextlib.suppress(OSError, ValueError, RecursionError, http.client.HTTPException),
    ):
        connection.request("GET", remote.HEALTH_PATH)
        response = connection.getresponse()
        if response.status == 200 and orjson.loads(response.read(MAX_BODY_BYTES)) == remote.HEALTH:
            healthy.set()
