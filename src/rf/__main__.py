"""The process: its signals, its streams and its exit. This is the one place that writes stdout."""

import gc
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
else:
    import _signal as signal  # the same without its enums, which take as long to load as a warm search does to run

PARENT_SECONDS = 0.2  # between looks at whether the server is still there


class Stopped(KeyboardInterrupt):
    """A signal, as an exception, so that workers and temporary files are cleared away before it takes effect."""


def _stop(number: int, _: object) -> None:
    raise Stopped(number)


def _die_of(number: int) -> int:
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    return 128 + number


def main() -> None:
    if sys.getfilesystemencoding() != "utf-8" and not sys.flags.utf8_mode:
        # To rg, arguments and file names are UTF-8 whatever the locale.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", "-P", "-m", "rf", *sys.argv[1:]])
    gc.set_threshold(200_000)  # a search makes many objects and few cycles
    try:
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
                signal.signal(getattr(signal, name), _stop)
        if (parent := os.environ.pop("RF_SERVER_PID", "")).isdecimal() and sys.platform != "win32":
            _end_with(int(parent))
        code = _answer(sys.argv[1:])
    except KeyboardInterrupt as stop:
        code = _die_of(stop.args[0] if stop.args else signal.SIGINT)
    os._exit(code)  # tearing the interpreter down would take a tenth of a small search


def _end_with(parent: int) -> None:
    """For a search that a server started. A thread that waited for its end would keep workers from being forked."""

    def check(*_: object) -> None:
        if os.getppid() != parent:
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise Stopped(signal.SIGTERM)

    signal.signal(signal.SIGALRM, check)
    signal.setitimer(signal.ITIMER_REAL, PARENT_SECONDS, PARENT_SECONDS)


def _cold(argv: list[str]) -> tuple[bytes, str, int]:
    from rf.app import totality
    from rf.app.cli import stdio

    with stdio.Terminal() as terminal:
        return totality.respond(argv, terminal.host)


def _answer(argv: list[str]) -> int:
    from rf.app.cli import stdio
    from rf.app.watcher import client

    stdout, stderr, exit_code = client.for_process(argv) or _cold(argv)
    try:
        stdio.write_whole(1, stdout)
    except BrokenPipeError:
        return _die_of(signal.SIGPIPE) if hasattr(signal, "SIGPIPE") else 0
    except OSError as error:
        stdio.say(f"rf: ENVIRONMENT: Can't write the answer: {error.strerror}.\nFree some space, or redirect stdout.\n")
        return 3
    stdio.say(stderr)
    return exit_code


if __name__ == "__main__":
    main()
