"""Where searches run."""

from rf.core.limits import MAX_WORKERS
from rf.core.request import Request
from rf.core.task import Task
from rf.files.walk import walker
from rf.search.workers.pool import WorkerPool, cores


class Workspace:
    """The workers and the list of files. It holds nothing of one call, so it can serve several in turn."""

    has_index = False  # then a second scan costs little

    def __init__(self, pool: WorkerPool) -> None:
        self.pool = pool

    @classmethod
    def for_one(cls, request: Request) -> "Workspace":
        size = min(request.run.threads or cores(), MAX_WORKERS)
        return cls(WorkerPool(size, request.environment.get("RF_START_METHOD")))

    def __enter__(self) -> "Workspace":
        return self

    def __exit__(self, *_: object) -> None:
        self.pool.stop()

    def files(self, request: Request, hint_literals: tuple[str, ...] = ()) -> list[Task]:
        """Tasks that reach every file which could match the request, or hold one of the literals."""
        return walker.starts(request)
