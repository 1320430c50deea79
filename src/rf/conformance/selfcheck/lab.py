"""A temporary folder with the fixtures, and the runs made in it. Checks that ask for the same run share it."""

import os
import re
import shlex
import subprocess
import threading
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Any, TypeVar

import orjson

from rf.conformance import process
from rf.conformance.process import Finished
from rf.conformance.selfcheck import fixtures, installation
from rf.conformance.selfcheck.fixtures import Search
from rf.conformance.selfcheck.verdicts import Broken, NotApplicable, demand, shown
from rf.core import shell
from rf.core.environment import Environment
from rf.core.result import Json
from rf.files import programs

T = TypeVar("T")
RUN_SECONDS = 30
# The oldest version of each program that can serve as an oracle, and why.
OLDEST = {
    "rg": ((15, 0), "rf is compared with ripgrep 15"),
    "git": ((2, 0), "the fixtures need git 2"),
    "ast-grep": ((0, 40), "rf's commands use newer flags"),
}


class Lab:
    def __init__(self, root: Path, rf: list[str], caller: Environment) -> None:
        self.caller = caller
        self.root, self.rf = root, rf
        self.stop = threading.Event()
        self._outcomes: dict[Hashable, Future[Any]] = {}
        self._hung = False
        for name in ("home", "scratch", "empty"):
            (root / name).mkdir()
        self.env = installation.environment(caller, root / "home", root / "scratch")

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """The outcome of the first call with this key, an exception included."""
        mine: Future[T] = Future()
        outcome: Future[T] = self._outcomes.setdefault(key, mine)
        if outcome is mine:
            try:
                mine.set_result(make())
            except BaseException as error:
                mine.set_exception(error)
        return outcome.result()

    def tree(self, name: str) -> Path:
        """A folder named .git is all that makes it a work tree to rg and rf."""

        def make() -> Path:
            (self.root / name / ".git").mkdir(parents=True)
            fixtures.write(self.root / name, fixtures.TREES.get(name, {}))
            return self.root / name

        return self.once(("tree", name), make)

    def execute(self, argv: Sequence[str], tree: str, stdin: bytes = b"", **env: str) -> Finished:
        """A run of its own, which has ended with an exit code."""
        demand(not self._hung, "not run, as an earlier run hung")
        words = [word if word.isascii() or os.path.isabs(word) else os.fsdecode(word.encode()) for word in argv]
        done = process.run(
            words, env=self.env | env, cwd=self.tree(tree), stdin=stdin, timeout=RUN_SECONDS, stop=self.stop
        )
        self._hung |= (done.problem or "").startswith("timed out")
        demand(not done.problem, f"the program {done.problem}")
        return done

    def run(self, search: Search, stdin: bytes = b"", **env: str) -> Finished:
        key = (search, stdin, *env.items())
        return self.once(key, lambda: self.execute([*self.rf, *search.words], search.tree, stdin, **env))

    def answer(self, search: Search, stdin: bytes = b"", **env: str) -> Json:
        """The envelope of a call that must succeed."""
        return succeeded(self.run(search.plus("--json"), stdin, **env))

    def run_into(self, stdout: int, search: Search, **env: str) -> None:
        """For a stdout that is no pipe."""
        demand(not self._hung, "not run, as an earlier run hung")
        argv, folder, nowhere = [*self.rf, *search.words], self.tree(search.tree), subprocess.DEVNULL
        try:
            subprocess.run(
                argv, env=self.env | env, cwd=folder, stdin=nowhere, stdout=stdout, stderr=nowhere, timeout=RUN_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise Broken(f"the program timed out after {RUN_SECONDS} s") from None

    def follow(self, command: str | None, tree: str) -> Finished:
        """Runs a command from an envelope as it stands, with `rf` meaning the one under test."""
        demand(command, "no command was given")
        assert command
        if os.name == "nt" and command.startswith("rf "):
            return self.execute([*self.rf, *shlex.split(command)[1:]], tree)
        script = f'rf() {{ {shell.join(self.rf)} "$@"; }}; {command}'
        sh = "/bin/sh" if os.path.exists("/bin/sh") else self.program("sh")
        # With a pipe for stdin, rg would search that.
        return self.once((script, tree), lambda: self.execute([sh, "-c", f"exec </dev/null; {script}"], tree))

    def listed_by(self, command: str, tree: str) -> set[str]:
        lines = self.follow(command, tree).stdout.decode(errors="replace").splitlines()
        return {line.replace("\\", "/").removeprefix("./") for line in lines}

    def program(self, name: str) -> str:
        """The path of an oracle. Without it, the check that asks doesn't apply."""
        return self.once(("program", name), lambda: self._program(name))

    def _program(self, name: str) -> str:
        path = programs.find(name, self.caller)
        if not path:
            raise NotApplicable(f"{name} is not on PATH")
        if name in OLDEST:
            done = process.run([path, "--version"], env=self.env, cwd=self.root, timeout=RUN_SECONDS, stop=self.stop)
            found = re.search(rb"(\d+)\.(\d+)", done.stdout)
            if done.exit_code or not found:
                raise NotApplicable(f"the {name} on PATH doesn't give its version")
            if (int(found[1]), int(found[2])) < OLDEST[name][0]:
                raise NotApplicable(f"{name} {found[0].decode()} is too old: {OLDEST[name][1]}")
        return path


def envelope(done: Finished) -> Json:
    try:
        parsed = orjson.loads(done.stdout)
    except ValueError:
        parsed = None
    if not isinstance(parsed, dict):
        output = done.stdout or done.stderr.strip().rpartition(b"\n")[2]
        raise Broken(f"exit {done.exit_code} with no envelope: {shown(output)}")
    return parsed


def succeeded(done: Finished) -> Json:
    answer = envelope(done)
    if done.exit_code or answer["ok"] is not True:
        said = "".join(f", {error['code']}: {error['message'].rstrip('.')}" for error in answer["errors"][:1])
        raise Broken(f"exit {done.exit_code} with ok {shown(answer['ok'])}{said}")
    return answer


def files(answer: Json) -> list[str]:
    return [row["file"] for row in answer["data"]]


def row(answer: Json, name: str) -> Json:
    demand(name in files(answer), f"{name} is no row; the rows are {shown(files(answer))}")
    found: Json = answer["data"][files(answer).index(name)]
    return found


def warning(answer: Json, code: str) -> Json:
    found: list[Json] = [entry for entry in answer["warnings"] if entry["code"] == code]
    demand(len(found) == 1, f"{len(found)} warnings {code}, expected 1")
    return found[0]


def incomplete(answer: Json, code: str) -> Json:
    """The warning that says what wasn't searched."""
    demand(answer["meta"]["complete"] is False, f"meta.complete isn't false, though {code} is due")
    return warning(answer, code)


Probe = Callable[[Lab], str]  # returns what it observed


class Checks(dict[str, Probe]):
    """Probes by id, in the order written."""

    def add(self, name: str) -> Callable[[Probe], Probe]:
        return lambda probe: self.setdefault(name, probe)
