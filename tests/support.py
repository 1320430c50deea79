"""Real trees, and the real programs run on them."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import rf
from rf.app.cli.process import environment
from rf.app.registry import all_verbs
from rf.core.session import Host

PROJECT = Path(__file__).parent.parent
RF = str(Path(sys.executable).parent / "rf")
VERBS = {verb.name: verb for verb in all_verbs()}
FUZZ = int(os.environ.get("RF_FUZZ", "1"))  # how many times the usual number of examples


class Tree:
    def __init__(self, root):
        self.root = root

    def write(self, files):
        """Text, bytes, or None for an empty folder, by path."""
        for name, content in files.items():
            path = self.root / name
            (path if content is None else path.parent).mkdir(parents=True, exist_ok=True)
            if content is not None:
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def clear(self):
        for entry in self.root.iterdir():
            shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
        os.chdir(self.root)
        return self

    def git(self, *args, **env):
        done = subprocess.run(["git", *args], cwd=self.root, capture_output=True, env=os.environ | env)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode().strip()

    def init(self):
        self.git("init", "-q", "-b", "main")
        return self

    def commit(self, message, files=(), **env):
        self.write(dict(files))
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message, **env)
        return self.git("rev-parse", "HEAD")


def host(**options):
    return Host(environment(), **options)


def from_elsewhere(args):
    """A call on the current folder, made from another, so that any use of the process's own folder shows."""
    folder = os.getcwd()
    with contextlib.chdir("/"):
        return rf.call(args, cwd=folder)


def call(*args):
    """The envelope of a call that must succeed."""
    envelope = from_elsewhere(args)
    assert envelope["ok"], envelope["errors"]
    return envelope


def error(*args):
    """The error of a call that must fail."""
    envelope = from_elsewhere(args)
    assert not envelope["ok"]
    return envelope["errors"][0]


def run(*args, env=None, **options):
    """The rf executable, as a process."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120} | options
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    return subprocess.run([RF, *args], env=os.environ | (env or {}), **options)


def shell(command):
    return subprocess.run(["sh", "-c", command], stdin=subprocess.DEVNULL, capture_output=True, timeout=120).stdout


def follow(command):
    """The envelope that an rf command from another envelope gives."""
    return json.loads(shell(command))


def paths_in(output, separator=b"\n"):
    """Under --crlf, rg ends the lines of its own output with CR LF too."""
    return {os.fsdecode(path).removeprefix("./").removesuffix("\r") for path in output.split(separator) if path}


def rg(*args):
    """The files that rg lists, or None if it refuses the call."""
    done = subprocess.run(["rg", "--no-config", "-0", *args], stdin=subprocess.DEVNULL, capture_output=True)
    refused = done.returncode == 2 and any(clue in done.stderr for clue in (b"regex", b"glob", b"not allowed"))
    return None if refused and not done.stdout and b"line " not in done.stderr[:60] else paths_in(done.stdout, b"\0")


def filters(envelope):
    return {row["file"]: [step["filter"] for step in row["hidden_by"]] for row in envelope["data"]}


def warnings(envelope):
    return {entry["code"]: entry for entry in envelope["warnings"]}


def texts(envelope):
    return [match["text"] for row in envelope["data"] for match in row["matches"]]


def processes_in(folder):
    """The processes that are working in a folder, other than this one."""
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        try:
            if int(entry.name) != os.getpid() and Path(os.readlink(entry / "cwd")) == folder:
                found.append(int(entry.name))
        except OSError:
            continue
    return found
