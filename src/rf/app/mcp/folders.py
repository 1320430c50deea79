"""The folder that a tool's call runs in."""

import os
from collections.abc import Iterable, Mapping
from urllib.parse import urlsplit
from urllib.request import url2pathname

from rf.core.failure import Failure, quoted
from rf.files.disk import is_within

GIVE_CWD = "Give cwd, the absolute path of the project's folder, since the client hasn't said where that is."
PROJECT_MARKS = (
    ".git .hg .jj .svn .mcp.json AGENTS.md package.json pyproject.toml setup.py go.mod Cargo.toml pom.xml build.gradle"
    " build.gradle.kts CMakeLists.txt Gemfile composer.json"
).split()
PLUGIN_VARIABLES = ("PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT")


def open_project(root_uris: Iterable[str], variables: Mapping[str, str]) -> str | None:
    """Resolved: the client's first root, else the folder that Claude Code names, else the server's own."""
    urls = [urlsplit(uri) for uri in root_uris]
    named = [url2pathname(url.path) for url in urls if url.scheme == "file" and url.netloc in ("", "localhost")]
    for path in [*named, variables.get("CLAUDE_PROJECT_DIR", "")]:
        if os.path.isabs(path) and os.path.isdir(path):
            return os.path.realpath(path)
    return _own_folder(variables)


def _own_folder(variables: Mapping[str, str]) -> str | None:
    """A client may start a server in the home folder or in a plugin's, and either may be a repository."""
    try:
        own = os.getcwd()
    except OSError:
        return None
    if any(is_within(own, os.path.realpath(variables[name])) for name in PLUGIN_VARIABLES if variables.get(name)):
        return None
    home, above = os.path.realpath(os.path.expanduser("~")), own
    while above not in (home, os.path.dirname(above)):
        if any(os.path.exists(os.path.join(above, mark)) for mark in PROJECT_MARKS):
            return own
        above = os.path.dirname(above)
    return None


def resolved(cwd: str | None, default: str | None, root: str | None) -> str:
    """A relative `cwd` starts from the default."""
    if cwd is None and default is None:
        raise Failure("MISSING_ARGUMENT", "cwd is missing.", GIVE_CWD)
    cwd = os.path.expanduser(cwd or "") if default else cwd or ""
    if default is None and not os.path.isabs(cwd):
        raise Failure("INVALID_INPUT", f"cwd {quoted(cwd)} is not absolute.", GIVE_CWD)
    real = os.path.realpath(os.path.join(default or "", cwd))
    if root and not is_within(real, root):  # first, so that the error doesn't tell what exists out there
        raise Failure("INVALID_INPUT", f"cwd {quoted(cwd)} is outside the root, {root}.", "Name a folder inside it.")
    if os.path.isfile(real):
        raise Failure("INVALID_INPUT", f"cwd {quoted(cwd)} is a file.", "Give its folder as cwd, and it as a path.")
    if not os.path.isdir(real):
        remedy = f"Leave it out for {default}." if default else GIVE_CWD
        raise Failure("PATH_NOT_FOUND", f"cwd {quoted(cwd)} is no folder that exists.", remedy)
    return real
