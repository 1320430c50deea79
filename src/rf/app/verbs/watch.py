"""`rf watch`: start or stop the resident process that makes searches of a folder quick."""

import os
import stat

from rf.app.watcher import control
from rf.core.call import Call, Json, Result
from rf.core.failure import Failure, quoted
from rf.core.wording import counted
from rf.output.style import Style, safe
from rf.verbs.request.paths import check_folder, check_path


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
