"""`rf install`: the server, the search skill and the hook, in the settings of an agent's client."""

from collections.abc import Iterator

from rf.app.install.clients import CLIENTS, Client
from rf.app.install.scope import ProjectScope, Scope, UserScope
from rf.app.mcp import extra
from rf.app.plugin import package
from rf.app.verbs import robot_docs
from rf.core.failure import Failure, closest, quoted
from rf.core.follow_up import FollowUp
from rf.core.result import Json, Result
from rf.core.schemas import STRING, record
from rf.core.shapes import Flag
from rf.core.wording import counted, series
from rf.files import programs
from rf.output.envelope import warning
from rf.output.style import Style, as_text, safe
from rf.verbs.request.paths import check_folder
from rf.verbs.verb import Arg, Call, Verb

NAMES = ", ".join(CLIENTS)


def run(call: Call) -> Result:
    from rf.app.install.plan import Plan  # it loads two parsers, which --help and capabilities don't need

    check_folder(call.environment)
    for_user, dry, removing = call.value("scope") == "user", call.has("dry-run"), call.has("remove")
    scope = UserScope(call.environment) if for_user else ProjectScope(call.environment)
    clients = _clients(call, scope)
    plan = Plan(scope, package.search_skill(robot_docs.compact_guide()))
    steps = plan.remove(clients) if removing else plan.install(clients, call.has("hook"))
    plan.drafts.check_writable()
    if not dry:
        plan.drafts.write(private=for_user)
    rows = [step._asdict() for step in steps]
    warnings = _left_alone(rows)
    if not removing:
        warnings += [warning("STEP_NEEDED", step, count=1) for step in _steps_left(call, scope, rows)]
    return Result(rows, _headline(call, len(plan.drafts.changed()), clients), {"dry_run": dry}, warnings)


def _clients(call: Call, scope: Scope) -> list[Client]:
    for at, name in enumerate(call.args):
        if name not in CLIENTS:
            near = closest(name.lower(), CLIENTS)
            corrected = FollowUp(new_args={at: near}) if near else None
            raise Failure("INVALID_INPUT", f"rf knows no client {quoted(name)}.", f"Use one of: {NAMES}.", corrected)
    clients = [CLIENTS[name] for name in dict.fromkeys(call.args)] or list(filter(scope.shows, CLIENTS.values()))
    if not clients and not call.has("remove"):
        raise Failure("MISSING_ARGUMENT", "No client's settings were found.", f"Name a client: {NAMES}.")
    return clients


def _headline(call: Call, files: int, clients: list[Client]) -> str:
    if not files:
        return "No change: nothing of rf's to remove." if call.has("remove") else "No change."
    headline = f"{'Dry run: would change' if call.has('dry-run') else 'Changed'} {counted(files, 'file')}."
    hookless = [client.name for client in clients if not client.hook]
    if hookless and call.has("hook") and not call.has("remove"):
        headline += f" There is no hook for {series(hookless)}."
    return headline


def _left_alone(rows: list[Json]) -> list[Json]:
    files = list(dict.fromkeys(row["file"] for row in rows if row["action"] == "skip"))
    message = "An entry or skill that rf didn't write, or that was edited, stays until you delete it."
    return [warning("ENTRY_KEPT", message, files)] if files else []


def _steps_left(call: Call, scope: Scope, rows: list[Json]) -> Iterator[str]:
    """rf grants itself no permission, so the user has to."""
    try:
        extra.check("mcp")
    except Failure as failure:
        yield f"{failure.message} {failure.remediation}"
    if scope.program == "rf" and not programs.find("rf", call.environment):
        yield "rf isn't on PATH, where clients will look for it. Put it there, or use --scope user."
    for row in rows:
        client = CLIENTS[row["client"]]
        approval = client.project_approval if isinstance(scope, ProjectScope) else ""
        steps = {"server": [approval, client.advice], "hook": [client.hook_approval], "skill": []}
        if row["action"] in ("create", "update"):
            yield from filter(None, steps[row["part"]])


def plain(envelope: Json, style: Style) -> str:
    lines = [
        f"{row['client']:<10}{row['part']:<8}{row['action']:<8}{style.paint('path', row['file'])}"
        for row in envelope["data"]
    ]
    return as_text([*lines, safe(envelope["meta"]["headline"])])


VERB = Verb(
    name="install",
    summary="Give an agent's client rf's MCP server and search skill.",
    args=(Arg("clients", f"Of {NAMES}; default: those in use here.", required=False, repeat=True),),
    flags=(
        Flag("scope", "", "Whose settings; default: the project's.", "text", "SCOPE", choices=("project", "user")),
        Flag("hook", "", "Also run rf hook after the client's own greps."),
        Flag("remove", "", "Take out all that rf put in."),
        Flag("dry-run", "", "List what would change."),
    ),
    examples=("rf install claude --dry-run", "rf install codex --scope user --hook --dry-run"),
    related=("rf mcp", "rf hook"),
    mutates=True,
    row=record({"client": STRING, "file": STRING, "action": STRING, "part": STRING}),
    run=run,
    plain=plain,
)
