"""Repeats a search with rf, and says what it missed. No text of a file is quoted: the client may forbid reading it."""

import os
import sys

import orjson

from rf.app.hook.greps import Doubt, Grep
from rf.app.install.clients import SKILL_NAME
from rf.conformance import process
from rf.core.environment import Environment
from rf.core.filters import FILTERS
from rf.core.result import Json
from rf.files.disk import is_within
from rf.output.style import safe
from rf.search.order import OPAQUE
from rf.verbs.request.paths import is_inside_root

FILES_NAMED = 5
# Dependencies would use up the time, and the skill's examples would match.
NEVER_THE_PROJECTS = ("node_modules", "site-packages", f"**/skills/{SKILL_NAME}")
PROJECT_VARIABLES = ("GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR")


def note(grep: Grep, cwd: str, environment: Environment, seconds: float) -> str:
    """Empty if rf finds nothing of the project's either."""
    project = os.path.realpath(next(filter(None, map(environment.get, PROJECT_VARIABLES)), cwd))
    folder = os.path.realpath(os.path.join(cwd, grep.folder))
    paths = [os.path.realpath(os.path.join(folder, path)) for path in grep.paths]
    if not all(is_within(path, project) and is_inside_root(environment, path) for path in (folder, *paths)):
        raise Doubt
    if not grep.patterns or "-" in grep.paths or not (grep.recursive or (paths and all(map(os.path.isfile, paths)))):
        raise Doubt
    rows = [row for row in _search(grep, folder, environment, seconds) if not row.get("third_party")]
    if not all(row["hidden_by"] for row in rows):  # rg would have found it, so the search wasn't the one understood
        raise Doubt
    places = [_place(row, folder, cwd) for row in rows[:FILES_NAMED]]
    more = " and more" if rows[FILES_NAMED:] else ""
    return f"rf: {grep.program} skipped {', '.join(places)}{more}, where the pattern matches." if rows else ""


def _search(grep: Grep, folder: str, environment: Environment, seconds: float) -> list[Json]:
    """In a process of its own, which can be ended on time. -P keeps the project's modules out of it."""
    command = [sys.executable, "-P", "-m", "rf", "content", "--json", "--no-symbols", "--max-count=1", *grep.flags]
    command += [f"--skip={name}" for name in sorted(OPAQUE)] + [f"--limit={FILES_NAMED + 1}"]
    command += [f"--glob=!{name}/" for name in NEVER_THE_PROJECTS]
    command += [f"--regexp={pattern}" for pattern in grep.patterns]
    done = process.run([*command, "--", *grep.paths], env=environment.variables, cwd=folder, timeout=seconds)
    if done.exit_code:
        raise Doubt
    rows: list[Json] = orjson.loads(done.stdout)["data"]
    return rows


def _place(row: Json, folder: str, cwd: str) -> str:
    path = os.path.relpath(os.path.join(folder, row["file"]), os.path.realpath(cwd))
    why = ", ".join(FILTERS[step["filter"]].label for step in row["hidden_by"])
    return f"{safe(path)}:{row['matches'][0]['line']} ({why})"
