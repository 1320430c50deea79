"""`rf watch`: start or stop the resident process that makes searches of a folder quick."""

import os
import stat

from rf.app.watcher import control
from rf.core.failure import Failure, quoted
from rf.core.result import Json, Result
from rf.core.schemas import INTEGER, STRING, record
from rf.core.shapes import Flag
from rf.core.wording import counted
from rf.output.style import Style, safe
from rf.verbs.request.paths import check_folder, check_path
from rf.verbs.verb import Arg, Call, Verb


def run(call: Call) -> Result:
    environment, path = call.environment, call.args[0] if call.args else "."
    check_folder(environment)
    if not stat.S_ISDIR(check_path(call, path)):
        raise Failure("INVALID_INPUT", f"{quoted(path)} is no folder.", "Name the folder that holds it.")
    root = os.path.realpath(environment.path(path))
    if call.has("stop"):
        if status := control.stop(root, environment.variables):
            return Result([control.row(status) | {"state": "stopped"}], f"Stopped watching {status['folder']}.")
        return Result([], f"Nothing was watching {root}.")
    status = control.start(root, environment.variables)
    headline = f"Watching {root}, with {counted(status['indexed_files'], 'file')} indexed"
    if status["full"]:
        headline += "; the rest are read by every search, as memory or inotify watches ran out"
    return Result([control.row(status)], headline + ".")


def plain(envelope: Json, style: Style) -> str:
    return safe(envelope["meta"]["headline"]) + "\n"


VERB = Verb(
    name="watch",
    summary="Keep an index in memory, so that searches below DIR are quick and never stale.",
    args=(Arg("dir", "Default: the current folder.", required=False),),
    flags=(Flag("stop", "", "End the watcher."),),
    examples=("rf watch --stop",),
    related=("rf doctor",),
    row=record({"folder": STRING, "pid": INTEGER, "state": STRING}, files=INTEGER, indexed_files=INTEGER),
    run=run,
    plain=plain,
)
