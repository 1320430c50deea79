"""What the server can see of how a client started it."""

import os
import tempfile

import orjson

from rf.conformance import planted
from rf.core.failure import Failure
from rf.core.result import Json
from rf.files.disk import read_small

# Only these: the rest of the environment may hold credentials.
VARIABLES = ("PLUGIN_ROOT", "PLUGIN_DATA", *planted.SERVER_ENV)


def evidence() -> Json:
    root, data = os.environ.get("PLUGIN_ROOT", ""), os.environ.get("PLUGIN_DATA", "")
    try:
        cwd = os.getcwd()
    except OSError:  # as after an update of the plugin
        raise Failure("ENVIRONMENT", "The server's folder no longer exists.", "Restart the server.") from None
    return {
        "version": 1,
        "cwd": cwd,
        "cwdPlugin": _plugin_in("."),
        "root": os.path.realpath(root) if os.path.isabs(root) else None,
        "rootPlugin": _plugin_in(root) if os.path.isabs(root) else None,
        "env": {name: os.environ[name] for name in VARIABLES if name in os.environ},
        "dataWrite": _try_writing(data) if os.path.isabs(data) else None,
    }


def _plugin_in(folder: str) -> str | None:
    """The name in the folder's plugin.json."""
    try:
        name = orjson.loads(read_small(os.path.join(folder, "plugin.json")))["name"]
    except (ValueError, KeyError, TypeError):
        return None
    return name if isinstance(name, str) else None


def _try_writing(folder: str) -> Json:
    try:
        with tempfile.NamedTemporaryFile(dir=folder, buffering=0) as file:
            file.write(b"rf")
    except OSError as error:
        return {"error": error.strerror or "unknown"}
    return {"error": None}
