"""The only caller of git. It never fetches, writes to the repository, or runs a program named in its config."""

import contextlib
import os
import time
from collections.abc import Collection, Iterable, Iterator
from io import BytesIO
from typing import IO, TYPE_CHECKING, NamedTuple, cast

from rf.core.environment import Environment
from rf.core.limits import MIB
from rf.core.progress import TimeUp
from rf.files import programs

# Most searches never start git, so subprocess and tempfile, which take 15 ms to import, wait until one does.
if TYPE_CHECKING:
    from subprocess import Popen

SETTINGS = (
    "core.fsmonitor=false",
    "protocol.allow=never",
    "log.showSignature=false",
    "i18n.logOutputEncoding=UTF-8",
    # git would otherwise map whole packs and cache 96 MiB of deltas, so its memory would grow with the history.
    "core.packedGitWindowSize=4m",
    "core.packedGitLimit=32m",
    "core.deltaBaseCacheLimit=24m",
    "core.bigFileThreshold=8m",
)
ENVIRONMENT = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
REPLACE_REFS = "refs/replace/*"
MOST_PATHS = 1000  # on one command line
IN_MEMORY = 4 * MIB  # a larger blob waits in a temporary file


class GitError(OSError):
    """git failed. The message is the first thing that it said."""


class Silent(GitError):
    """git exited with 1 and no complaint, which is how some commands say that they found nothing."""


class Commit(NamedTuple):
    id: str
    tree: str
    time: int
    parents: tuple[str, ...]


class Byline(NamedTuple):
    author: str = ""
    subject: str = ""


class Change(NamedTuple):
    step: int  # which pair of trees
    path: bytes
    blob: bytes | None  # None where the path is no longer a regular file
    old: bytes | None  # None where it wasn't one before


class State(NamedTuple):
    shallow: bool
    has_replacements: bool  # replace refs or grafts


def _temporary_file() -> IO[bytes]:
    import tempfile

    return tempfile.TemporaryFile()


def _input(lines: Iterable[str]) -> IO[bytes]:
    """A file and not a pipe, which would fill while git waits for its output to be read."""
    file = _temporary_file()
    file.writelines(os.fsencode(f"{line}\n") for line in lines)
    file.seek(0)
    return file


@contextlib.contextmanager
def _started(
    repository: "Repository", args: Iterable[str], lines: Iterable[str], out: IO[bytes] | None
) -> Iterator["Popen[bytes]"]:
    """Without `out`, the output goes to a pipe."""
    import subprocess

    top, variables = repository.top, repository.environment.variables
    program = programs.find("git", repository.environment)
    if program is None:
        raise GitError("git is not installed")
    # A hook's GIT_DIR and the like would point git at another repository than the one being searched.
    env = {name: value for name, value in variables.items() if not name.startswith("GIT_") or "CONFIG" in name}
    env |= ENVIRONMENT | {"GIT_CEILING_DIRECTORIES": os.path.dirname(top)}
    if repository.git_dir:
        env["GIT_DIR"] = repository.git_dir
    if repository.as_stored:
        env |= {"GIT_NO_REPLACE_OBJECTS": "1", "GIT_GRAFT_FILE": os.devnull}
    command = [program, "--no-pager", *(word for setting in SETTINGS for word in ("-c", setting)), *args]
    with _input(lines) as stdin, _temporary_file() as stderr:
        process = subprocess.Popen(command, cwd=top, env=env, stdin=stdin, stdout=out or subprocess.PIPE, stderr=stderr)
        try:
            yield process
            status = process.wait()
            stderr.seek(0)
            # diff-tree reports a missing tree, goes on without it, and exits with 0.
            faults = [line for line in stderr.readlines(MIB) if line.startswith((b"error:", b"fatal:"))]
            if status or faults:
                said = b"".join(faults[:1]).decode(errors="replace").replace(top + os.sep, "")[:200].strip().rstrip(".")
                error = Silent if status == 1 and not faults else GitError
                raise error(said or f"git exited with {status}")
        finally:
            process.kill()
            process.wait()
            if process.stdout:
                process.stdout.close()


class Repository:
    def __init__(
        self,
        top: str,
        environment: Environment,
        deadline: float = float("inf"),
        *,
        git_dir: str | None = None,
        as_stored: bool = False,
    ) -> None:
        """`git_dir` is for one that git can't find from `top`. `as_stored` disregards replace refs and grafts."""
        self.top = top
        self.environment = environment
        self.deadline = deadline
        self.git_dir = git_dir
        self.as_stored = as_stored

    def without_replacements(self) -> "Repository":
        return Repository(self.top, self.environment, self.deadline, git_dir=self.git_dir, as_stored=True)

    def _run(self, *args: str, lines: Iterable[str] = ()) -> IO[bytes]:
        """git's output, in a temporary file."""
        out = _temporary_file()
        try:
            with _started(self, args, lines, out) as process:
                _wait(process, self.deadline)
        except BaseException:
            out.close()
            raise
        out.seek(0)
        return out

    def _lines(self, *args: str, lines: Iterable[str] = ()) -> list[str]:
        with self._run(*args, lines=lines) as out:
            return [line.rstrip(b"\n").decode(errors="replace") for line in out]

    def _lines_if_any(self, *args: str) -> list[str]:
        """For a question that git answers with failure when there is nothing to say."""
        try:
            return self._lines(*args)
        except GitError:
            return []

    def _fields(self, *args: str) -> list[str]:
        """For a command with -z."""
        with self._run(*args) as out:
            return os.fsdecode(out.read()).split("\0")[:-1]

    def settings(self, names: str, *options: str) -> list[str]:
        """The values of those whose names match this regex. The last one counts."""
        try:
            return [entry.partition("\n")[2] for entry in self._fields("config", "-z", *options, "--get-regexp", names)]
        except Silent:
            return []

    def state(self) -> State:
        with self._run(
            "rev-parse", "--is-shallow-repository", "--git-path", "info/grafts", f"--glob={REPLACE_REFS}"
        ) as out:
            shallow, grafts, *replacements = out.read().splitlines()
        has_grafts = os.path.exists(os.path.join(self.top, os.fsdecode(grafts)))
        return State(shallow == b"true", has_grafts or bool(replacements))

    def is_partial(self) -> bool:
        settings = self._lines_if_any("config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$")
        return any(not line.endswith(" false") for line in settings)

    def objects_present(self) -> set[str]:
        return set(self._lines("cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname)"))

    def tracks(self, path: str) -> bool:
        return bool(self._lines("ls-files", "--", path))

    def tracked_below(self, folders: list[str]) -> list[str]:
        """Without folders, all."""
        return self._fields("ls-files", "-z", "--", *folders[:MOST_PATHS])

    def skipped_below(self, folder: str) -> list[str]:
        """The files that the index says needn't be on disk."""
        return [entry[2:] for entry in self._fields("ls-files", "-z", "-t", "--", folder) if entry.startswith("S ")]

    def ids_in_index(self, paths: list[str]) -> dict[str, str]:
        """Of those that git tracks, and that have no conflict."""
        ids = {}
        for entry in self._fields("ls-files", "-z", "--stage", "--", *paths):
            facts, _, path = entry.partition("\t")
            _mode, id, stage = facts.split(" ")
            if stage == "0":
                ids[path] = id
        return ids

    def ids_on_disk(self, paths: list[str]) -> dict[str, str]:
        """Of their bytes as they are."""
        ids = self._lines("hash-object", "--no-filters", "--", *paths) if paths else []
        return dict(zip(paths, ids, strict=True))

    def commit_named(self, revision: str) -> Commit | None:
        found = self._lines("cat-file", "--batch-check", lines=[revision.replace("\n", " ") + "^{commit}"])
        id, _, kind_and_size = found[0].partition(" ")
        if kind_and_size.partition(" ")[0] != "commit":
            return None
        lines = self._lines("rev-list", "--no-walk", "--format=%H %T %ct %P", id, "--")
        return next(iter(parse_commits(lines)), None)

    def blob_in(self, commit: str, path: str) -> str | None:
        """The id of a regular file."""
        entries = [line.split(maxsplit=3) for line in self._lines("ls-tree", "--full-tree", commit, "--", path)]
        # For the top folder, git lists what is in it.
        return entries[0][2] if path != "." and len(entries) == 1 and entries[0][0].startswith("100") else None

    def commits(self, most: int) -> list[Commit]:
        """The newest commits that any ref, worktree or stash entry reaches, each before its parents."""
        stashes = self._lines_if_any("rev-list", "--walk-reflogs", "refs/stash", "--")
        options = ("--all", "--stdin", "--date-order", f"--max-count={min(most, 1 << 30)}", "--format=%H %T %ct %P")
        # Where it applies, a replacement is no branch of its own.
        excluded = () if self.as_stored else (f"--exclude={REPLACE_REFS}",)
        return parse_commits(self._lines("rev-list", *excluded, *options, "--", lines=stashes))

    def bylines(self, commits: Collection[str]) -> dict[str, Byline]:
        options = ("--no-walk", "--stdin", "--format=%H%x00%an%x00%s")
        lines = self._lines("rev-list", *options, lines=commits) if commits else []
        return {fields[0]: Byline(*fields[1:]) for line in lines if len(fields := line.split("\0", 2)) == 3}

    def diffs(self, trees: Iterable[tuple[str, str]], paths: list[str]) -> IO[bytes]:
        """What changes between each pair of trees, for `parse_changes`."""
        options = ("--stdin", "-r", "--raw", "-z", "--no-renames", "--no-abbrev", "--no-ext-diff", "--no-textconv")
        return self._run("diff-tree", *options, "--", *paths, lines=(" ".join(pair) for pair in trees))

    def blobs(self, ids: list[str], most: int) -> Iterator[tuple[int, IO[bytes] | None]]:
        """As `parse_blobs`. Each content is valid until the next is asked for."""
        with _started(self, ("cat-file", "--batch", "--buffer"), ids, None) as process:
            yield from parse_blobs(cast(IO[bytes], process.stdout), most)

    def open_blob(self, blob: str) -> IO[bytes]:
        return self._run("cat-file", "blob", blob)


def _wait(process: "Popen[bytes]", deadline: float) -> None:
    pause = 0.0005  # Popen.wait's own pauses grow to 50 ms, which adds up over several commands
    while process.poll() is None:
        if time.monotonic() > deadline:
            raise TimeUp
        time.sleep(pause)
        pause = min(2 * pause, 0.004)


def parse_commits(lines: Iterable[str]) -> list[Commit]:
    commits = []
    for line in lines:
        if not line.startswith("commit "):
            fields = line.split(" ")
            if len(fields) < 3:
                raise GitError("git listed a commit in an unknown form")
            seconds = int(fields[2]) if fields[2].isascii() and fields[2].isdigit() and len(fields[2]) < 20 else 0
            commits.append(Commit(fields[0], fields[1], seconds, tuple(filter(None, fields[3:]))))
    return commits


def parse_changes(output: IO[bytes]) -> Iterator[Change]:
    """Reads a line for each pair of trees, and after it `:mode mode old new status NUL path NUL` for each change."""
    output.seek(0)
    step, rest, blob, old, wants_path = -1, b"", None, None, False
    while data := output.read(MIB):
        *fields, rest = (rest + data).split(b"\0")
        for field in fields:
            if wants_path:
                yield Change(step, field, blob, old)
            else:
                step += field.count(b"\n")
                parts = field.rpartition(b"\n")[2].split(b" ")
                if len(parts) != 5 or not parts[0].startswith(b":") or step < 0:
                    raise GitError("git listed a change in an unknown form")
                blob = parts[3] if parts[1].startswith(b"100") else None
                old = parts[2] if parts[0].startswith(b":100") else None
            wants_path = not wants_path
    if wants_path or b":" in rest:
        raise GitError("git's list of changes was cut short")


def parse_blobs(output: IO[bytes], most: int) -> Iterator[tuple[int, IO[bytes] | None]]:
    """Each blob's size and content. The size is -1 for a missing one, and the content None for one over `most`."""
    while header := output.readline(256).split():
        if len(header) != 3 or not header[2].isdigit() or len(header[2]) > 18:
            yield -1, None
            continue
        size = left = int(header[2])
        with BytesIO() if size <= IN_MEMORY else _temporary_file() as content:
            kept = not most or size <= most
            while left:
                data = output.read(min(left, IN_MEMORY))
                if not data:
                    raise GitError("git's output was cut short")
                left -= len(data)
                if kept:
                    content.write(data)
            output.read(1)
            content.seek(0)
            yield size, content if kept else None
