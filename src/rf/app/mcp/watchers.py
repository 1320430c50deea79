"""The server's watchers: one for each folder that is searched twice, and none that outlives the server."""

import contextlib
import os
import socket
import threading
from collections import Counter

import anyio

from rf.app.cli.commands import RF
from rf.app.cli.parse import parse
from rf.app.watcher import client, control
from rf.core.environment import Environment
from rf.core.failure import Failure
from rf.core.result import Output
from rf.core.session import Host
from rf.files.disk import is_within
from rf.files.git.checkout import top_of

MOST_WATCHERS = 3


class Watchers:
    def __init__(self, env: dict[str, str]) -> None:
        self.env = env
        self.searches: Counter[str] = Counter()
        self.started: set[str] = set()
        self.lock = threading.Lock()
        # The watchers read this pipe, which the system closes however the server ends.
        self.lifeline, self._held = os.pipe()

    async def answer(self, words: list[str], cwd: str, variables: dict[str, str]) -> Output | None:
        """None if the call must run cold."""
        connection = client.find(words, cwd, variables)
        if connection is None:
            return None

        def search() -> Output | None:
            with contextlib.closing(connection):
                answer = client.search(connection, words, cwd, variables)
            return answer and Output(*answer)

        try:
            return await anyio.to_thread.run_sync(search, abandon_on_cancel=True)
        except anyio.get_cancelled_exc_class():
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)  # which ends both the call and the thread
            raise

    def note(self, words: list[str], cwd: str) -> None:
        """Counts a cold call that succeeded."""
        if self.env.get("RF_WARM") == "0" or not (folder := _searched(words, cwd)):
            return
        self.searches[folder] += 1
        if self.searches[folder] == 2:
            threading.Thread(target=self._start, args=(folder,), daemon=True).start()

    def _start(self, folder: str) -> None:
        with self.lock, contextlib.suppress(Failure, OSError):  # then the folder stays cold
            self.started = {each for each in self.started if control.ask(each, self.env, upwards=False)}
            if len(self.started) < MOST_WATCHERS and not control.ask(folder, self.env):
                control.launch(folder, self.env, owner=self.lifeline)
                self.started.add(folder)
            del self.searches[folder]  # so that a watcher that has ended is started again


def _searched(words: list[str], cwd: str) -> str | None:
    """The folder that a search covers, or its repository if the call was made from there or above."""
    try:
        call = parse(*RF.find_verb(words), Host(Environment(cwd, cwd, "", {})))
    except Failure:
        return None
    places = [os.path.realpath(os.path.join(cwd, path)) for path in call.paths or ["."]]
    folders = list(filter(os.path.isdir, places))
    if not call.verb.scans or not folders:
        return None
    top = top_of(folders[0])
    return top if top and is_within(top, cwd) else folders[0]
