"""A client's event about a tool that has run, and the search in it that found nothing."""

import os
import re
from pathlib import PurePath

from rf.app.hook import greps
from rf.app.hook.greps import Doubt, Grep
from rf.core.result import Json


def empty_search(event: Json) -> Grep:
    """Raises Doubt for any other event."""
    given, response = event["tool_input"], event["tool_response"]
    match event["hook_event_name"], event["tool_name"], response:
        case "PostToolUse", "Grep", {"numFiles": 0} if not any(map(response.get, ("content", "timedOut"))):
            return _claudes_grep(given)
        case "PostToolUse", "Bash", {"stdout": "", "stderr": ""} if _has_ended(response):
            return _claudes_command(given["command"], event["cwd"])
        case "PostToolUse", "Bash", "":  # Codex
            return _command(given["command"])
        case "AfterTool", "grep_search", {"llmContent": str(text)} if _says("No matches found", text):
            return _geminis_grep(given)
        case "AfterTool", "run_shell_command", {"llmContent": str(text)} if _says("Output: (empty)", text):
            grep = _command(given["command"])
            return grep._replace(folder=os.path.join(given.get("dir_path") or "", grep.folder))
    raise Doubt


def _has_ended(response: Json) -> bool:
    return not response.get("interrupted") and not response.get("backgroundTaskId")


def _says(opening: str, text: str) -> bool:
    """Gemini CLI may put a tag around a tool's output."""
    return re.sub(r"^<\w+>\s*", "", text).startswith(opening)


def _command(script: str) -> Grep:
    if not any(program in script for program in ("rg", *greps.GREPS)):
        raise Doubt
    from rf.app.hook import scripts  # it loads a parser, and this runs after every command

    return scripts.search_in(script)


def _claudes_command(script: str, cwd: str) -> Grep:
    """After a command that exits 0 its shell stays where `cd` led, and that is the event's folder."""
    grep = _command(script)
    folder = PurePath(grep.folder)
    if ".." in folder.parts:
        raise Doubt
    has_moved = PurePath(cwd).parts[-len(folder.parts) :] == folder.parts
    return grep._replace(folder="") if has_moved else grep


def _claudes_grep(given: Json) -> Grep:
    if given.get("offset"):  # there may be matches before it
        raise Doubt
    flags = ["--hidden"]
    flags += ["--ignore-case"] if given.get("-i") else []
    flags += ["--multiline", "--multiline-dotall"] if given.get("multiline") else []
    flags += [f"--type={given['type']}"] if given.get("type") else []
    for word in (given.get("glob") or "").split():
        flags += [f"--glob={glob}" for glob in ([word] if "{" in word else word.split(",")) if glob]
    return Grep("Grep", [given["pattern"]], flags, [given.get("path") or "."])


def _geminis_grep(given: Json) -> Grep:
    if given.get("exclude_pattern"):  # it drops lines that match, as no flag of rf's does
        raise Doubt
    flags = [] if given.get("case_sensitive") else ["--ignore-case"]
    flags += ["--fixed-strings"] if given.get("fixed_strings") else []
    flags += ["--no-ignore"] if given.get("no_ignore") else []
    flags += [f"--glob={given[name]}" for name in ("include_pattern", "include") if given.get(name)]
    return Grep("grep_search", [given["pattern"]], flags, [given.get("dir_path") or "."])
