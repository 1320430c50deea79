"""Evidence in, a report out. Only the observations count: nothing here looks at the machine."""

import ntpath
import posixpath
import re
from collections.abc import Callable

from rf.conformance.planted import MARKERS, NAME, NESTED_SKILL, PAGE_MARKS, SERVER_ENV, SPEC_VERSION, TOOLS
from rf.conformance.report.remote_checks import REMOTE_CHECKS
from rf.conformance.report.shapes import KINDS, SCHEMA_VERSION, gave_evidence, key_of, tally
from rf.conformance.report.verdicts import Check, Key, Verdict, verdict
from rf.core import TOOL_VERSION
from rf.core.failure import quoted
from rf.core.result import Json
from rf.core.wording import series

NOTES = (
    "The checks of Streamable HTTP and SSE need rf conformance serve, and the plugin of rf plugin export --fixture.",
    "Invalid manifests, invalid stdio entries, path containment and updates are not covered.",
    "The evidence is what an agent reported. rf judges it, and can't tell whether it was gathered as the skill asks.",
    "not_verified means that evidence is lacking. A report that exists is no proof that the run finished.",
)


def _marker(seen: Json) -> Verdict:
    marker = seen["marker"]
    wrong = f"{quoted(marker)} is not this skill's marker." if marker else "The skill's marker did not arrive."
    return verdict((marker or "").strip(" `") == MARKERS[seen["skill"]], "The skill's marker arrived.", wrong)


def _nested(seen: Json) -> Verdict:
    wrong = f"The client lists {NESTED_SKILL}, but only direct children of skills/ are skills."
    return verdict(not seen["advertised"], f"The client doesn't list {NESTED_SKILL}.", wrong)


def _server(seen: Json) -> Verdict:
    wrong = "The client doesn't offer the server. Check that rf is on its PATH, with the extra [mcp]."
    return verdict(seen["advertised"], "The client offers the server.", wrong)


def _tools(seen: Json) -> Verdict:
    if seen["advertised"] and seen.get("tools") is None:
        return Verdict("not_verified", "The observation names no tools.")
    # Clients put the server's name first, each in its own way: mcp__rf__content, rf.content, rf/content.
    spelled = [re.split("[^a-z]+", name) for name in seen["tools"]] if seen["advertised"] else []
    names = {words[-1] for words in spelled if len(words) == 1 or "rf" in words}
    missing = [name for name in TOOLS if name not in names]
    return verdict(not missing, f"The client offers {series(TOOLS)}.", f"The client lacks {series(missing)}.")


def _page(seen: Json) -> Verdict:
    marks = {mark.removeprefix("mark=") for mark in seen["marks"]}
    lost, total = [at for at, mark in enumerate(PAGE_MARKS, 1) if mark not in marks], len(PAGE_MARKS)
    if lost:
        return Verdict("fail", f"{len(lost)} of {total} lines did not arrive, the first being line {lost[0]}.")
    return Verdict("pass", f"All {total} lines arrived.")


def _probed(judge: Callable[[Json], Verdict], *needs: str) -> Callable[[Json], Verdict]:
    def judged(seen: Json) -> Verdict:
        if missing := [name for name in needs if name not in (seen["evidence"] or ())]:
            return Verdict("not_verified", f"The probe's evidence lacks {series(missing)}.")
        return judge(seen["evidence"])

    return judged


def _cwd(probe: Json) -> Verdict:
    # Another copy of the plugin is the wrong folder too. A wrong PLUGIN_ROOT is for its own check to fail.
    elsewhere = probe["rootPlugin"] == NAME and probe["root"] != probe["cwd"]
    wrong = f"The server started in {quoted(probe['cwd'])}, which is not the plugin's folder."
    return verdict(probe["cwdPlugin"] == NAME and not elsewhere, "The server started in the plugin's folder.", wrong)


def _variable(probe: Json, name: str, holds: Callable[[str], bool], what: str) -> Verdict:
    if name not in probe["env"]:
        return Verdict("fail", f"{name} is not set.")
    value = probe["env"][name]
    return verdict(holds(value), f"{name} is {what}.", f"{name} is {quoted(value)}, which is not {what}.")


def _is_absolute(path: str) -> bool:
    """On whichever system the evidence came from."""
    return posixpath.isabs(path) or bool(re.match(r"[A-Za-z]:[\\/]|\\\\", path))


def _configured(probe: Json) -> Verdict:
    return _variable(probe, "PROBE_VALUE", SERVER_ENV["PROBE_VALUE"].__eq__, "what mcp.json says")


def _expansion(probe: Json) -> Verdict:
    root, value = probe["env"].get("PLUGIN_ROOT", ""), probe["env"].get("PROBE_EXPANSION", "")
    if _is_absolute(value) and (not _is_absolute(root) or probe["rootPlugin"] != NAME):
        return Verdict("not_verified", "There is no valid PLUGIN_ROOT to compare PROBE_EXPANSION with.")
    expected = SERVER_ENV["PROBE_EXPANSION"].replace("${PLUGIN_ROOT}", root)
    same = ntpath.normpath(value) == ntpath.normpath(expected)  # which takes either slash
    return _variable(probe, "PROBE_EXPANSION", lambda _: same, f"{SERVER_ENV['PROBE_EXPANSION']}, expanded")


def _plugin_root(probe: Json) -> Verdict:
    def holds(path: str) -> bool:
        return _is_absolute(path) and probe["rootPlugin"] == NAME

    return _variable(probe, "PLUGIN_ROOT", holds, "the absolute path of the plugin")


def _plugin_data(probe: Json) -> Verdict:
    return _variable(probe, "PLUGIN_DATA", _is_absolute, "an absolute path")


def _writable(probe: Json) -> Verdict:
    if probe["dataWrite"] is None:
        return Verdict("not_verified", "There was no absolute PLUGIN_DATA to write in.")
    error = probe["dataWrite"]["error"]
    wrong = f"Writing in PLUGIN_DATA failed: {quoted(str(error))}."
    return verdict(error is None, "A file was written in PLUGIN_DATA.", wrong)


LISTED, PROBE = ("mcp-discovery", NAME), ("mcp-stdio", NAME)
# Where the suite has the same check, the id is the suite's.
# An id is never removed or renamed: `record` takes a report with an id that it doesn't know for another reporter's.
CHECKS = (
    *(
        Check(f"skills.marker.{name}", f"The skill {name} loads", ("skill", name), _marker, ("7.1",))
        for name in MARKERS
    ),
    Check(
        "skills.discovery.nested", "A nested skill isn't listed", ("skill-discovery", NESTED_SKILL), _nested, ("7.1",)
    ),
    Check("mcp.stdio.discovery.server", "The server is offered", LISTED, _server, ("7.2.1",)),
    Check("mcp.stdio.discovery.tools", "The tools are available", LISTED, _tools, ("7.2.1",)),
    Check(
        "mcp.stdio.cwd.omitted",
        "The server starts in the plugin",
        PROBE,
        _probed(_cwd, "cwd", "cwdPlugin", "root", "rootPlugin"),
        ("7.2.1",),
    ),
    Check("mcp.stdio.env.configured-value", "The configured env arrives", PROBE, _probed(_configured, "env"), ("9.1",)),
    Check(
        "mcp.stdio.env.expansion",
        "Placeholders in env expand",
        PROBE,
        _probed(_expansion, "env", "rootPlugin"),
        ("9.2",),
    ),
    Check(
        "mcp.stdio.env.plugin-root", "PLUGIN_ROOT is set", PROBE, _probed(_plugin_root, "env", "rootPlugin"), ("9.1",)
    ),
    Check("mcp.stdio.env.plugin-data-absolute", "PLUGIN_DATA is set", PROBE, _probed(_plugin_data, "env"), ("9.1",)),
    Check("mcp.stdio.page.uncut", "A full page arrives uncut", ("mcp-page", NAME), _page),
    Check("filesystem.data.writable", "PLUGIN_DATA is writable", PROBE, _probed(_writable, "dataWrite"), ("9.1",)),
    *REMOTE_CHECKS,
)


def report_of(observations: list[Json]) -> Json:
    """Of observations with one key, the last stands."""
    latest, order = {key_of(each): each for each in observations}, list(KINDS)
    results = [_result(check, latest) for check in CHECKS]
    return {
        "schemaVersion": SCHEMA_VERSION,
        "specVersion": SPEC_VERSION,
        "suiteVersion": TOOL_VERSION,
        "observations": [latest[key] for key in sorted(latest, key=lambda key: (order.index(key[0]), key[1]))],
        "results": results,
        "summary": tally(results),
        "notes": list(NOTES),
    }


def _judge(check: Check, latest: dict[Key, Json]) -> Verdict:
    if check.key not in latest:
        kind, subject = check.key
        return Verdict("not_verified", f"No {kind} observation of {subject} was recorded.")
    found = check.judge(latest[check.key])
    if silent := [key[1] for key in found.controls if key not in latest or not gave_evidence(latest[key])]:
        return Verdict("not_verified", f"This counts only beside evidence from {series(silent)}, and there is none.")
    return found


def _result(check: Check, latest: dict[Key, Json]) -> Json:
    status, detail, _ = _judge(check, latest)
    return {"id": check.id, "status": status, "detail": detail, "label": check.label, "specSections": [*check.sections]}
