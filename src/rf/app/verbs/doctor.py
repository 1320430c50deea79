"""`rf doctor`: what is installed, and which ignore sources are in force."""

import os
import platform
import re
import stat
import subprocess
from importlib import import_module, metadata

from rf.app.watcher import control
from rf.core import TOOL_VERSION
from rf.core.environment import Environment
from rf.core.failure import Failure, quoted
from rf.core.request import Scope
from rf.core.result import Json, Result
from rf.core.schemas import BOOLEAN, INTEGER, OBJECT, STRING, array, nullable, record
from rf.core.wording import counted, series
from rf.files import programs
from rf.files.disk import read_small
from rf.files.walk import ignore, walker
from rf.match.regex import ENGINES, engine_for
from rf.output.envelope import warning
from rf.output.style import Style, safe
from rf.verbs.request.paths import check_folder, check_path
from rf.verbs.verb import Arg, Call, Verb

PROBE_SECONDS = 5


def run(call: Call) -> Result:
    environment, path = call.environment, call.args[0] if call.args else "."
    check_folder(environment)
    if not stat.S_ISDIR(check_path(call, path)):
        raise Failure("INVALID_INPUT", f"{quoted(path)} is no folder.", "For a file, use rf why.")
    folder = walker.root_folder(environment, path, 0)
    in_force = ignore.looking_into(environment, folder.in_force, folder.path, len(folder.path))
    in_work_tree, rules = in_force.repository is not None, ignore.Rules(environment, Scope())
    files = [rules.file(file.path) for file in in_force.files]
    if in_work_tree:
        files.append(rules.global_rules)
    engine = engine_for(environment).NAME
    versions = {
        "rf": TOOL_VERSION,
        "python": platform.python_version(),
        "engine": f"{engine} {metadata.version(ENGINES[engine])}",
        "git": _program_version(environment, "git"),
        "rg": _program_version(environment, "rg"),
        "ast_grep": _ast_grep_version(),
    }
    sources = [{"source": file.source, "rules": len(file.lines)} for file in files if file.lines]
    row = {
        "versions": versions,
        "work_tree": in_work_tree,
        "ignore_sources": sources,
        "rg_config": _rg_config(environment),
        "watcher": _watcher(environment, path),
    }

    warnings = []
    if not in_work_tree and (idle := _gitignores(environment, folder.path)):
        warnings.append(warning("IGNORE_MODE", ".gitignore has no effect outside a work tree; .ignore would.", idle))
    absent = [name.replace("_", "-") for name, version in versions.items() if version is None]
    clauses = [
        f"{'In' if in_work_tree else 'Not in'} a work tree, with {counted(len(sources), 'ignore source')} in force",
    ]
    if absent:
        clauses.append(f"not installed: {series(absent)}")
    if row["rg_config"]:
        clauses.append("a config file changes your own rg, and not rf")
    return Result([row], "; ".join(clauses) + ".", warnings=warnings)


def _watcher(environment: Environment, path: str) -> Json | None:
    status = control.ask(os.path.realpath(environment.path(path)), environment.variables)
    return status and control.row(status)


def _gitignores(environment: Environment, folder: str) -> list[str]:
    """In the folder, and in those between it and the caller's."""
    prefixes = (
        [folder] if folder.startswith(("/", "..")) else ["", *(folder[: at.end()] for at in re.finditer("/", folder))]
    )
    return [prefix + ".gitignore" for prefix in prefixes if os.path.isfile(environment.path(prefix + ".gitignore"))]


def _program_version(environment: Environment, name: str) -> str | None:
    program = programs.find(name, environment)
    if program is None:
        return None
    try:
        done = subprocess.run(
            [program, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=PROBE_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    found = re.search(rb"\d+\.\d+(?:\.\d+)?", done.stdout)
    return found[0].decode() if found else None


def _ast_grep_version() -> str | None:
    try:
        import_module("rf.symbols.patterns.matcher")
        return metadata.version("ast-grep-py")
    except ImportError:
        return None


def _rg_config(environment: Environment) -> Json | None:
    path = environment.get("RIPGREP_CONFIG_PATH")
    lines = [line.strip() for line in read_small(environment.path(path)).decode(errors="replace").split("\n")]
    args = [line for line in lines if line and not line.startswith("#")]
    return {"file": path, "args": args} if args else None


def plain(envelope: Json, style: Style) -> str:
    row = envelope["data"][0]
    lines = [envelope["meta"]["headline"]]
    lines += [f"{name.replace('_', '-'):<9}{version or 'not installed'}" for name, version in row["versions"].items()]
    lines += [f"ignore   {each['source']} ({counted(each['rules'], 'rule')})" for each in row["ignore_sources"]]
    if watcher := row["watcher"]:
        lines.append(f"watcher  {watcher['folder']} ({watcher['state']}, process {watcher['pid']})")
    if config := row["rg_config"]:
        lines.append(f"rg reads {config['file']}: {' '.join(config['args'])}")
    return "".join(safe(line) + "\n" for line in lines)


VERB = Verb(
    name="doctor",
    summary="What is installed, and which ignore sources are in force here?",
    args=(Arg("path", "A folder; default: the current one.", required=False),),
    examples=("rf doctor",),
    related=("rf why",),
    row=record(
        {
            "versions": {"type": "object", "additionalProperties": nullable(STRING)},
            "work_tree": BOOLEAN,
            "ignore_sources": array(record({"source": STRING, "rules": INTEGER})),
            "rg_config": nullable(record({"file": STRING, "args": array(STRING)})),
        },
        watcher=nullable(OBJECT),
    ),
    run=run,
    plain=plain,
)
