"""Worker processes and the pipes to them: forked where that is safe, else started afresh."""

import contextlib
import os
import pickle
import queue
import select
import signal
import subprocess
import sys
import threading
from typing import IO, Any

from rf.core.failure import Failure, quoted
from rf.core.task import Task
from rf.search.workers.jobs import Plan, Report, TaskContext, keeping, take_turn

REPORT_BYTES = 256 * 1024


class WorkerError(Exception):
    """A worker met a defect."""


def _died() -> Failure:
    return Failure("ENVIRONMENT", "A worker process was killed.", "Try again. If memory is short, use fewer with -j 1.")


def serve(orders: IO[bytes], reports: IO[bytes], parent: int | None) -> None:
    """A worker's whole life. It ends when its orders do."""
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        # What the caller ignores, as a shell does for a background job, stays ignored.
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), signal.SIG_DFL)
    kept: list[Task] = []
    try:
        while True:
            order = pickle.load(orders)
            if isinstance(order, Plan):
                plan, job = order, None
                continue
            if not order.tasks and not kept:  # it was sent ahead, in case some were left
                continue
            reply = None
            try:
                job = job or plan.build(*plan.arguments)
                report = take_turn(job, order.tasks or kept, TaskContext(order.deadline, parent), order.seconds)
                kept, report = keeping(order.keeps, report)
                reply = pickle.dumps(report)
            except MemoryError:  # answered below, once the frames that hold the memory are gone
                pass
            except Exception as error:
                reply = pickle.dumps(error)
            except BaseException as error:  # a panic in Rust, which can't be pickled
                reply = pickle.dumps(WorkerError(repr(error)))
            reports.write(reply or pickle.dumps(MemoryError()))
            reports.flush()
    finally:
        os._exit(0)


class Workers:
    def __init__(self) -> None:
        self.orders: list[IO[bytes]] = []
        self.reports: list[IO[bytes]] = []
        self.pids: list[int] = []

    def add(self) -> None:
        raise NotImplementedError

    def receive(self, seconds: float) -> list[tuple[int, Report[Any]]]:
        raise NotImplementedError

    def stop(self) -> None:
        for pipe in self.orders + self.reports:
            with contextlib.suppress(OSError):
                pipe.close()

    def send(self, worker: int, order: object) -> None:
        try:
            self.orders[worker].write(pickle.dumps(order))
            self.orders[worker].flush()
        except OSError:
            raise _died() from None

    def _read(self, worker: int) -> Any:
        try:
            return pickle.load(self.reports[worker])
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            return _died()


def _unwrapped(reply: Report[Any] | BaseException) -> Report[Any]:
    if isinstance(reply, BaseException):
        raise reply
    return reply


def _widen(pipe: int) -> None:
    """A worker would else wait, with half its report written, until this process has time for it."""
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):  # the user's quota is used up
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, REPORT_BYTES)


class Forked(Workers):
    def __init__(self) -> None:
        super().__init__()
        self.poll = select.poll()
        self.by_handle: dict[int, int] = {}

    def add(self) -> None:
        (orders_in, orders_out), (reports_in, reports_out), parent = os.pipe(), os.pipe(), os.getpid()
        _widen(reports_out)
        self.orders.append(open(orders_out, "wb"))
        # A buffer that could hold a whole further report would hide that from `poll`.
        self.reports.append(open(reports_in, "rb", buffering=2))
        with open(orders_in, "rb") as orders, open(reports_out, "wb") as reports:
            pid = os.fork()
            if pid == 0:
                try:
                    # Holding the parent's ends would keep a worker from seeing the parent die.
                    for pipe in self.orders + self.reports:
                        pipe.close()
                    serve(orders, reports, parent)
                finally:
                    os._exit(1)
            self.pids.append(pid)
        self.by_handle[reports_in] = len(self.pids) - 1
        self.poll.register(reports_in, select.POLLIN)

    def receive(self, seconds: float) -> list[tuple[int, Report[Any]]]:
        ready = [self.by_handle[handle] for handle, _ in self.poll.poll(seconds * 1000)]
        return [(worker, _unwrapped(self._read(worker))) for worker in ready]

    def stop(self) -> None:
        for pid in self.pids:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        for pid in self.pids:
            with contextlib.suppress(ChildProcessError):
                os.waitpid(pid, 0)
        super().stop()


class Spawned(Workers):
    """Not multiprocessing's spawn, which would run the main module of a program that uses `rf.call` again."""

    def __init__(self) -> None:
        super().__init__()
        self.processes: list[Any] = []
        self.listeners: list[threading.Thread] = []
        self.inbox: queue.Queue[tuple[int, Report[Any] | BaseException]] = queue.Queue()

    def add(self) -> None:
        # On Windows a venv's python.exe is a launcher, so the worker's parent is not this process.
        parent = None if os.name == "nt" else os.getpid()
        code = (
            f"import sys; sys.path[:] = {[entry for entry in sys.path if entry]!a}; import {__name__} as worker;"
            f"worker.serve(sys.stdin.buffer, sys.stdout.buffer, {parent})"
        )
        process = subprocess.Popen(
            [sys.executable, "-X", f"utf8={sys.flags.utf8_mode}", "-P", "-c", code],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert process.stdin and process.stdout
        self.processes.append(process)
        self.pids.append(process.pid)
        self.orders.append(process.stdin)
        self.reports.append(process.stdout)
        # Windows can't poll a pipe, so a thread waits on each.
        self.listeners.append(threading.Thread(target=self._listen, args=(len(self.listeners),), daemon=True))
        self.listeners[-1].start()

    def _listen(self, worker: int) -> None:
        while True:
            reply = self._read(worker)
            self.inbox.put((worker, reply))
            if isinstance(reply, BaseException):
                return

    def receive(self, seconds: float) -> list[tuple[int, Report[Any]]]:
        try:
            worker, reply = self.inbox.get(timeout=seconds)
        except queue.Empty:
            return []
        return [(worker, _unwrapped(reply))]

    def stop(self) -> None:
        for process in self.processes:
            process.kill()
            process.wait()
        for listener in self.listeners:
            listener.join(1)
        super().stop()


def start_workers(size: int, method: str) -> Workers:
    method = method or ("fork" if sys.platform == "linux" else "spawn")
    if method not in ("fork", "spawn"):
        raise Failure("INVALID_INPUT", f"RF_START_METHOD is {quoted(method)}.", "Set it to fork or spawn, or unset it.")
    # A child of a threaded process may inherit a lock that nobody will release.
    workers = Forked() if method == "fork" and hasattr(os, "fork") and threading.active_count() == 1 else Spawned()
    try:
        for _ in range(size):
            workers.add()
    except BaseException as error:
        workers.stop()
        if isinstance(error, OSError):
            raise Failure(
                "ENVIRONMENT", f"Can't start a worker: {error.strerror}.", "Raise that limit, or use fewer with -j 1."
            ) from None
        raise
    return workers
