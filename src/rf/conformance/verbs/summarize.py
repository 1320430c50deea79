"""`rf conformance summarize`: what a client report says, whoever wrote it."""

from rf.conformance.report import shapes, store, wording
from rf.core.result import Json, Result
from rf.core.schemas import REPORT_CHECK
from rf.core.wording import counted
from rf.output.style import Style, safe
from rf.verbs.verb import Arg, Call, Verb

GROUPS = {"skills.": "Skills", "mcp.": "MCP", "filesystem.": "Filesystem", "": "Other"}


def run(call: Call) -> Result:
    report = store.load(call.environment.operand(call.args[0]))
    counts = shapes.tally(report["results"])
    meta = {
        "counts": counts,
        "spec_version": report["specVersion"],
        "suite_version": report.get("suiteVersion"),
        "notes": report["notes"],
    }
    headline = f"Of {counted(counts['total'], 'check')}, {wording.totals(counts)}."
    return Result([wording.row(result) for result in report["results"]], headline, meta)


def plain(envelope: Json, style: Style) -> str:
    meta, rows = envelope["meta"], envelope["data"]
    groups: dict[str, list[Json]] = {name: [] for name in GROUPS.values()}
    for row in rows:
        groups[next(name for prefix, name in GROUPS.items() if row["id"].startswith(prefix))].append(row)
    lines = [f"Agent Plugins conformance, spec {safe(meta['spec_version'])}", ""]
    lines.append(_line("Checks", "Passed", "Failed", "Not verified"))
    for name, members in (*((name, members) for name, members in groups.items() if members), ("Total", rows)):
        lines.append(_line(name, *(shapes.tally(members)[status] for status in shapes.STATUSES)))
    lists = {
        "Failed": [line for row in rows if row["status"] == "fail" for line in _entry(row, "detail")],
        "Not verified": [line for row in rows if row["status"] == "not_verified" for line in _entry(row, "detail")],
        "Warnings": [line for row in rows if "warning" in row for line in _entry(row, "warning")],
        "Notes": [f"  {safe(note)}" for note in meta["notes"]],
    }
    for title, entries in lists.items():
        if entries:
            lines += ["", title, *entries]
    return "\n".join([*lines, ""])


def _line(*cells: object) -> str:
    return "{:<10}  {:>6}  {:>6}  {:>12}".format(*cells)


def _entry(row: Json, key: str) -> list[str]:
    return [f"  {safe(row['label'])} ({safe(row['id'])})", f"    {safe(row[key])}"]


VERB = Verb(
    name="conformance summarize",
    summary="Sum up an Agent Plugins report.",
    args=(Arg("report", "The report's JSON file."),),
    examples=("rf conformance summarize r.json",),
    related=("rf conformance record",),
    row=REPORT_CHECK,
    run=run,
    plain=plain,
)
