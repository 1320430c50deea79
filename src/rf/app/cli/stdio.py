"""The process's standard streams: what they are attached to, and writing to them."""

# ruff: noqa: SIM105 (contextlib takes a twentieth of a warm call to import)

import os
import stat
import sys
import time

READ_BYTES = 1 << 20
PROGRESS_AFTER, PROGRESS_EVERY = 1.0, 0.2  # seconds


def _file_status(handle: int) -> os.stat_result | None:
    try:
        status = os.fstat(handle)
    except OSError:
        return None
    return status if stat.S_ISREG(status.st_mode) else None


def stdout_file() -> tuple[int, int] | None:
    status = _file_status(1)
    return status and (status.st_dev, status.st_ino)


def write_whole(handle: int, data: bytes) -> None:
    """If it fails on a file, what was written is taken back, so that no half of an answer is left."""
    before, rest = _file_status(handle), memoryview(data)
    if sys.platform == "win32":
        import msvcrt

        msvcrt.setmode(handle, os.O_BINARY)
    try:
        while rest:
            try:
                rest = rest[os.write(handle, rest) :]
            except BlockingIOError:
                time.sleep(0.005)
    except BaseException:
        if before and rest:
            try:
                os.ftruncate(handle, before.st_size)
            except OSError:
                pass
        raise


def write_stdout(data: bytes) -> None:
    try:
        write_whole(1, data)
    except BrokenPipeError:  # the reader has enough, so the search ends as if by that signal
        import signal

        raise KeyboardInterrupt(getattr(signal, "SIGPIPE", signal.SIGINT)) from None


def say(text: str) -> None:
    try:
        write_whole(2, text.encode(errors="replace"))
    except OSError:
        pass


def stdin_waiting() -> bool:
    """Whether there are bytes to read, without reading any."""
    try:
        if status := _file_status(0):
            return status.st_size > os.lseek(0, 0, os.SEEK_CUR)
        if sys.platform == "win32" or stat.S_ISCHR(os.fstat(0).st_mode):
            return False
        import fcntl
        import termios

        return any(fcntl.ioctl(0, termios.FIONREAD, bytes(4)))
    except OSError:
        return False


def read_stdin(seconds: float) -> bytes | None:
    """The next bytes: empty at the end, and None if there are none within that time."""
    if sys.platform != "win32":  # which can't wait on a pipe
        import select

        if not select.select([0], [], [], seconds)[0]:
            return None
    try:
        return os.read(0, READ_BYTES)
    except BlockingIOError:
        return None


class Terminal:
    """Describes the streams to a call, and shows a long search's progress where a person can see it."""

    def __init__(self) -> None:
        from rf.app.cli.process import environment  # a warm call needs only the functions above
        from rf.core.session import Host

        self.next_at = time.monotonic() + PROGRESS_AFTER
        self.shown = False
        self.host = Host(
            environment(),
            json=False,
            terminal=os.isatty(1),
            stdout_file=stdout_file(),
            stdin_waiting=stdin_waiting,
            read_stdin=read_stdin,
            write_stdout=write_stdout,
            progress=self._progress if os.isatty(2) else None,
        )

    def _progress(self, files: int) -> None:
        if time.monotonic() >= self.next_at:
            self.next_at, self.shown = time.monotonic() + PROGRESS_EVERY, True
            say(f"\rrf: searching, {files:,} files so far")

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        if self.shown:
            say("\r" + " " * 50 + "\r")
