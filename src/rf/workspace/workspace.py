"""Where searches run."""

from rf.contract.limits import MAX_WORKERS
from rf.model.request import Request
from rf.workers.pool import Task, WorkerPool, cores
from rf.workspace import walk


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
        return walk.starts(request)
