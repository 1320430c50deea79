"""The command that installs what this copy of rf lacks."""

import re
import sys
from importlib.util import find_spec

from rf.core import shell

DISTRIBUTION = "rf-search"


def command_for(*requirements: str) -> str:
    """Into rf's own environment. One that uv made has no pip."""
    if find_spec("pip"):
        return shell.join([sys.executable, "-m", "pip", "install", *requirements])
    return shell.join(["uv", "pip", "install", "--python", sys.executable, *requirements])


def command_for_extra(extra: str) -> str:
    """It names the extra's packages and not rf, whose source may be gone, and is on no index."""
    from importlib import metadata  # heavy, and few calls get here

    requirements = []
    for line in metadata.requires(DISTRIBUTION) or ():
        requirement, _, marker = line.partition(";")
        is_for_this_system = sys.platform == "linux" or "sys_platform" not in marker
        if re.search(rf"extra == ['\"]{extra}['\"]", marker) and is_for_this_system:
            requirements.append(requirement.strip())
    return command_for(*requirements)
