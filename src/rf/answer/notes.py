"""The warnings and the headline of a search."""

from rf.answer.envelope import warning
from rf.answer.unread import why_incomplete
from rf.contract.filters import FILTERS
from rf.model.call import Json
from rf.model.findings import Hit
from rf.model.wording import commonest, counted, rule_at, series
from rf.search.order import Rows

POINTERS = {
    "STDIN_IGNORED": "stdin was ignored, and the current folder searched",
    "PATTERN_HINT": "a repaired pattern matches (see PATTERN_HINT)",
    "SCOPE_HINT": "files outside the scope match (see SCOPE_HINT)",
}


def missed(rows: Rows) -> list[Json]:
    hits: dict[str, list[Hit]] = {"case": rows.other_case} if rows.other_case else {}
    for hit in rows.recovered:
        for name in hit.filters:
            hits.setdefault(name, []).append(hit)
    result = []
    for name, each in hits.items():
        msg = f"{counted(len(each), 'matching file is', 'matching files are')} {FILTERS[name].state}"
        if name == "ignore":
            rules = [rule for hit in each if (rule := hit.hidden_by.rule)]
            msg += ": " + commonest([rule_at(rule.source, rule.line, rule.text) for rule in rules])
        elif name == "encoding":
            msg += ": " + commonest([str(hit.read_as.encoding) for hit in each])
        elif name == "case" and rows.other_case:
            more = counted(len(each), "more file matches", "more files match")
            msg = f"{more} only in another letter case; -i adds them"
        result.append(warning(FILTERS[name].warning, msg + ".", (hit.name for hit in each)))
    return result


def headline(rows: Rows, warnings: list[Json], skip: tuple[str, ...], shown: str) -> str:
    total, recovered, gaps = len(rows.hits), len(rows.recovered), why_incomplete(warnings, not rows.hits)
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
    clauses = [f"incomplete, as {series(gaps)}: {verdict}" if gaps else verdict]
    if skip:
        clauses.append(f"skipped: {', '.join(name for name in FILTERS if name in skip)}")
    clauses += [clause for code, clause in POINTERS.items() if code in codes]
    sentence = "; ".join([*clauses, shown] if shown else clauses)
    return f"{sentence[0].upper()}{sentence[1:]}."
