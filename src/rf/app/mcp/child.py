"""Each call as a process of this same installation, unless a watcher answers it."""

import contextlib
import errno
import os
import subprocess
import sys
import tempfile
from typing import IO

import anyio
import orjson
from anyio.abc import Process

from rf.app.mcp.watchers import Watchers
from rf.core.failure import Failure, quoted
from rf.core.result import Json, Output

AT_ONCE = 16  # each takes every core, so further calls wait their turn
SECONDS_TO_END = 5


def environment(root: str | None, config: str | None) -> dict[str, str]:
    """A child runs in the searched folder, which must supply no settings and no code."""
    env = dict(os.environ)
    env.pop("RF_TOKEN", None)
    # PATH stays as it is: rf passes over its relative entries, which made absolute could lie in a searched folder.
    if env.get("PYTHONPATH"):
        env["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, env["PYTHONPATH"].split(os.pathsep)))
    config = env.get("RF_CONFIG") if config is None else config
    return env | {"RF_CONFIG": os.path.abspath(config) if config else "", "RF_ROOT": root or ""}


class Children:
    def __init__(self, env: dict[str, str]) -> None:
        self.env = env
        self.running: set[Process] = set()
        self.turns = anyio.Semaphore(AT_ONCE)
        self.watchers = Watchers(env)

    async def run(self, words: list[str], cwd: str, variables: dict[str, str] | None = None) -> Output:
        """What `rf WORDS` prints in that folder."""
        if output := await self.watchers.answer(words, cwd, self.env | (variables or {})):
            return output
        output = await self._run_cold(words, cwd, variables)
        if output.exit_code == 0:
            self.watchers.note(words, cwd)
        return output

    async def _run_cold(self, words: list[str], cwd: str, variables: dict[str, str] | None) -> Output:
        """If this is cancelled, the process has ended before it returns."""
        async with self.turns:
            with tempfile.TemporaryFile() as stderr:
                with anyio.CancelScope(shield=True):
                    process = await self._start(words, cwd, variables or {}, stderr)
                self.running.add(process)
                try:
                    assert process.stdout
                    stdout = b"".join([chunk async for chunk in process.stdout])
                    code = await process.wait()
                finally:
                    with anyio.CancelScope(shield=True):
                        await _end(process)
                    self.running.discard(process)
                stderr.seek(0)
                return Output(stdout, stderr.read().decode(errors="replace"), code)

    async def envelope(self, words: list[str], cwd: str, variables: dict[str, str] | None = None) -> Json:
        stdout, _, code = await self.run(words, cwd, variables)
        try:
            answer: Json = orjson.loads(stdout)
        except orjson.JSONDecodeError:
            raise no_answer(code) from None
        return answer

    async def _start(self, words: list[str], cwd: str, variables: dict[str, str], stderr: IO[bytes]) -> Process:
        # Without -P, a file such as click.py in the searched folder would be imported.
        command = [sys.executable, "-P", "-m", "rf", *words]
        variables = variables | {"RF_WARM": "0", "RF_SERVER_PID": str(os.getpid())}
        try:
            return await anyio.open_process(
                command, stdin=subprocess.DEVNULL, stderr=stderr, cwd=cwd, env=self.env | variables
            )
        except OSError as error:
            if error.errno == errno.E2BIG:
                raise Failure("INVALID_INPUT", "The arguments are too long.", "Split the search up.") from None
            message = f"Can't start a search in {quoted(cwd)}: {error.strerror}."
            raise Failure("ENVIRONMENT", message, "Check the folder's permissions, and rf's installation.") from None

    def terminate(self) -> None:
        for process in self.running:
            _terminate(process)


def no_answer(code: int) -> Failure:
    how = f"was killed by signal {-code}" if code < 0 else f"ended with exit {code} and no answer"
    remedy = "Memory may have run out, or rf's installation changed. Try again, or run rf doctor."
    return Failure("ENVIRONMENT", f"The search {how}.", remedy)


def _terminate(process: Process) -> None:
    """On SIGTERM rf clears away its own workers."""
    with contextlib.suppress(ProcessLookupError):
        process.terminate()


async def _end(process: Process) -> None:
    if process.returncode is None:
        _terminate(process)
    with anyio.move_on_after(SECONDS_TO_END):
        await process.aclose()  # which kills it, if cancelled
