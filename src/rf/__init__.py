"""Code search for programs. `call` is the only public name: every module in this package is private."""

from __future__ import annotations

TYPE_CHECKING = False  # importing typing here would put off the moment from which Ctrl-C is quiet
if TYPE_CHECKING:
    from collections.abc import Sequence
    from os import PathLike
    from typing import Any

__all__ = ["call"]


def call(argv: Sequence[str], cwd: str | PathLike[str] | None = None) -> dict[str, Any]:
    """The envelope of `rf ARGV --json`, run in `cwd`. A failure is an envelope too: this never raises or prints."""
    import orjson

    from rf.app.cli.process import environment
    from rf.app.watcher import client
    from rf.core.session import Host

    host = Host(environment(cwd))
    answer = client.for_host(argv, host)
    if answer is None:
        from rf.app.totality import respond

        answer = respond(argv, host)
    envelope: dict[str, Any] = orjson.loads(answer[0])
    return envelope
