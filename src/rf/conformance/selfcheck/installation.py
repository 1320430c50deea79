"""The rf that is running: how to start it again, and in what environment."""

import os
import site
import sys
from pathlib import Path

import rf
from rf.core.environment import Environment
from rf.files import programs

# What an installation needs in order to start, or is set up with. All else of the user's is left out.
INHERITED = (
    *("RF_ENGINE", "RF_START_METHOD"),
    *("PYTHONHOME", "PYTHONNOUSERSITE", "PYTHONDONTWRITEBYTECODE", "PYTHONPYCACHEPREFIX"),
    *("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT", "PATHEXT"),
)


def command(as_program: bool) -> list[str]:
    """With its interpreter in front, so that it starts even on an empty PATH."""
    script = sys.argv[0] if as_program else ""
    if os.path.isfile(script) and os.path.basename(script) != "__main__.py":
        return [sys.executable, os.path.abspath(script)]
    return [sys.executable, "-m", "rf"]


def environment(caller: Environment, home: Path, scratch: Path) -> dict[str, str]:
    modules = _absolute(caller, caller.get("PYTHONPATH"))
    source = Path(rf.__file__).resolve().parent.parent
    if source not in (Path(folder).resolve() for folder in site.getsitepackages()):
        modules.append(str(source))
    return {name: caller.get(name) for name in INHERITED if name in caller.variables} | {
        "PATH": os.pathsep.join(programs.folders(caller)),
        "PYTHONPATH": os.pathsep.join(modules),
        "PYTHONUSERBASE": site.getuserbase(),  # pip install --user puts rf below the real home
        **dict.fromkeys(("HOME", "USERPROFILE", "XDG_CONFIG_HOME"), str(home)),
        **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(scratch)),
        "GIT_CONFIG_SYSTEM": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "TERM": "xterm",
    }


def _absolute(caller: Environment, folders: str) -> list[str]:
    return [os.path.normpath(os.path.join(caller.folder, folder)) for folder in folders.split(os.pathsep) if folder]
