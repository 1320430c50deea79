"""The warnings and the headline of a search."""

import os
from collections import Counter

from rf.answer.envelope import warning
from rf.answer.order import Rows
from rf.contract.codes import WARNINGS
from rf.contract.filters import FILTERS
from rf.model.call import Call, Json
from rf.model.findings import Hit
from rf.model.wording import counted, rule_at, series
from rf.workspace.walk import Gap

DETAILS = 3  # rules, encodings or causes that one message names


def _commonest(details: list[str]) -> str:
    ranked = [detail for detail, _ in Counter(details).most_common()]
    return ", ".join(ranked[:DETAILS]) + (f" and {len(ranked) - DETAILS} more" if len(ranked) > DETAILS else "")


def missed(rows: Rows) -> list[Json]:
    hits: dict[str, list[Hit]] = {"case": rows.other_case} if rows.other_case else {}
    for hit in rows.recovered:
        for name in hit.filters:
            hits.setdefault(name, []).append(hit)
    result = []
    for name, each in hits.items():
        msg = f"{counted(len(each), 'matching file is', 'matching files are')} {FILTERS[name].state}"
        if name == "ignore":
            rules = [rule for hit in each if (rule := hit.veil.rule)]
            msg += ": " + _commonest([rule_at(rule.source, rule.line, rule.text) for rule in rules])
        elif name == "encoding":
            msg += ": " + _commonest([str(hit.reading.encoding) for hit in each])
        elif name == "case" and rows.other_case:
            more = counted(len(each), "more file matches", "more files match")
            msg = f"{more} only in another letter case; -i adds them"
        result.append(warning(FILTERS[name].warning, msg + ".", (hit.path for hit in each)))
    return result


def not_read(call: Call, gaps: list[Gap]) -> list[Json]:
    by_code: dict[str, dict[str, str]] = {}
    for gap in sorted(gaps, key=lambda gap: (bool(gap.veil.ignored_folder), os.fsencode(gap.path), gap.cause)):
        by_code.setdefault(gap.code, {}).setdefault(gap.path, gap.cause)
    result = []
    for code, causes in by_code.items():
        number, why, command = len(causes), _commonest(list(filter(None, causes.values()))), None
        match code:
            case "UNREADABLE":
                msg = f"{counted(number, 'path')} couldn't be read: {why}."
            case "LARGE_SKIPPED":
                msg = f"{counted(number, 'large file was', 'large files were')} not searched."
                command = call.command(drop=("max-filesize", "cursor"), add=("--max-filesize", "0"))
            case "SYMLINK_SKIPPED":
                msg = (
                    f"{counted(number, 'link leads', 'links lead')} out of {why or 'the searched paths'}; not followed."
                )
                command = None if all(causes.values()) else call.command(drop=("cursor",), add=("-L",))
            case "NOT_CHECKED_OUT":
                msg = f"Files are not on disk, so were not searched: {why}."
            case _:
                msg = f"{why}."
        result.append(warning(code, msg, filter(None, causes), number, command))
    return result


def gaps_of(warnings: list[Json], empty: bool) -> list[str]:
    """Why the answer is incomplete, if it is."""
    codes = {entry["code"] for entry in warnings} - (set() if empty else {"LARGE_SKIPPED"})
    return [row.gap for code, row in WARNINGS.items() if code in codes and row.gap]


def headline(rows: Rows, warnings: list[Json], skip: frozenset[str], shown: str) -> str:
    total, recovered, gaps = len(rows.hits), len(rows.recovered), gaps_of(warnings, not rows.hits)
    names = {name for hit in rows.recovered for name in hit.filters}
    why = series([row.label for name, row in FILTERS.items() if name in names])
    if not total:
        verdict = "no project file matches" + (" among those read" if gaps else "" if skip else ", nor does any other")
    elif not rows.in_project:
        others = counted(total, "other file does", "other files do")
        verdict = f"no project file matches; {others}, missed by plain rg ({why})"
    else:
        misses = f"lists {total - recovered} and misses {recovered} ({why})" if recovered else "misses none"
        verdict = f"{counted(total, 'file matches', 'files match')}; plain rg {misses}"
    codes = {entry["code"] for entry in warnings}
    clauses = [
        f"incomplete, as {series(gaps)}: {verdict}" if gaps else verdict,
        f"skipped: {', '.join(name for name in FILTERS if name in skip)}" * bool(skip),
        "stdin was ignored, and the current folder searched" * ("STDIN_IGNORED" in codes),
        "a repaired pattern matches (see PATTERN_HINT)" * ("PATTERN_HINT" in codes),
        "files outside the scope match (see SCOPE_HINT)" * ("SCOPE_HINT" in codes),
        shown,
    ]
    sentence = "; ".join(filter(None, clauses))
    return f"{sentence[0].upper()}{sentence[1:]}."
