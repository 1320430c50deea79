"""`rf plugin export`: rf as an Agent Plugins package."""

import os

from rf.app.plugin import folder, package
from rf.app.verbs import robot_docs
from rf.conformance import remote
from rf.core.environment import printed
from rf.core.failure import Failure, quoted
from rf.core.result import Json, Result
from rf.core.schemas import STRING, record
from rf.core.shapes import Flag
from rf.core.wording import counted, series
from rf.output.style import Style, safe
from rf.verbs.verb import Arg, Call, Verb


def run(call: Call) -> Result:
    target, dry = call.args[1], call.has("dry-run")
    if not target:
        raise Failure("INVALID_INPUT", "DIR is empty.", "Name a folder, or . for the current one.")
    files = _files(call)
    actions = folder.plan(call.environment.operand(target), files)
    differing = [name for name, action in actions.items() if action == "overwrite"]
    if differing and not call.has("force"):
        # No did_you_mean: callers run that unread, and this correction would lose their edits.
        message = f"Nothing was written, as {quoted(target)} holds a different {series(differing)}."
        raise Failure("INVALID_INPUT", message, "Name another folder, or add --force to overwrite.")
    due = {name: files[name] for name, action in actions.items() if action != "keep"}
    if not dry:
        folder.write(call.environment.operand(target), due)
    rows = [{"file": printed(os.path.join(target, name)), "action": action} for name, action in actions.items()]
    if not due:
        headline = f"No change: the plugin in {quoted(target)} is up to date."
    else:
        headline = f"{'Dry run: would write' if dry else 'Wrote'} {counted(len(due), 'file')} in {quoted(target)}."
    return Result(rows, headline, {"dry_run": dry})


def _files(call: Call) -> dict[str, bytes]:
    if call.has("fixture") and call.has("lean"):
        raise Failure("USAGE", "--fixture and --lean are two different plugins.", "Export each to its own folder.")
    if call.has("fixture"):
        return package.fixture_files(remote.first_port(call.value("port")))
    if call.has("port"):
        raise Failure("USAGE", "--port is for the fixture plugin only.", "Add --fixture, or leave out --port.")
    files = package.lean_files if call.has("lean") else package.files
    return files(robot_docs.compact_guide())


def plain(envelope: Json, style: Style) -> str:
    lines = [f"{row['action']:<10}{style.paint('path', row['file'])}" for row in envelope["data"]]
    return "\n".join([*lines, safe(envelope["meta"]["headline"]), ""])


VERB = Verb(
    name="plugin",
    summary="Write rf as an Agent Plugins package.",
    args=(Arg("action", "What to do.", choices=("export",)), Arg("dir", "The plugin's folder.")),
    flags=(
        Flag("dry-run", "", "List what would be written."),
        Flag("force", "", "Overwrite files that differ."),
        Flag("lean", "", "Only the search skill and the server, for work."),
        Flag("fixture", "", "Write the plugin for conformance serve."),
        remote.PORT_FLAG,
    ),
    examples=("rf plugin export plugins/rf --dry-run", "rf plugin export plugins/rf --lean"),
    related=("rf mcp", "rf conformance record"),
    mutates=True,
    row=record({"file": STRING, "action": STRING}),
    run=run,
    plain=plain,
)
