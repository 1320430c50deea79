"""The warnings and the headline of a search."""

from rf.core.filters import FILTERS
from rf.core.findings import Hit
from rf.core.request import Request
from rf.core.result import Json
from rf.core.session import Session
from rf.core.wording import commonest, counted, rule_at, series
from rf.output.envelope import warning
from rf.output.kinds import kind_of
from rf.output.unread import why_incomplete
from rf.search.order import Rows
from rf.symbols.languages import language_of

POINTERS = {
    "STDIN_IGNORED": "stdin was ignored, and the current folder searched",
    "PATTERN_HINT": "another pattern matches (see PATTERN_HINT)",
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


def timed_out(session: Session) -> Json:
    way_on = "" if session.as_tool else "; next_command has no limit"
    return warning("TIMEOUT", f"Time ran out, so rows may be missing and counts too low{way_on}.", count=1)


def truncated(left_out: str, count: int, has_next: bool) -> Json:
    more = "; next_command gives more" if has_next else ""
    return warning("TRUNCATED", f"{left_out[0].upper()}{left_out[1:]}{more}.", count=count)


def headline(request: Request, rows: Rows, filters: set[str], warnings: list[Json], left_out: str) -> str:
    """`filters` are those of the recovered rows."""
    incomplete, codes = why_incomplete(warnings, not rows.hits), {entry["code"] for entry in warnings}
    clauses = skipped(request) + [clause for code, clause in POINTERS.items() if code in codes]
    if left_out:
        clauses.append(left_out)
    return sentence(verdict(request, rows, filters, bool(incomplete)), incomplete, clauses)


def verdict(request: Request, rows: Rows, filters: set[str], incomplete: bool) -> str:
    total, recovered = len(rows.hits), len(rows.recovered)
    if verdicts := kind_of(request).verdicts:
        return counted(total, verdicts.one, verdicts.many) if total else verdicts.none
    if not request.lines.max_lines:
        return "nothing was searched, as no line was asked for"
    if request.query.without_match:
        return files_that_match(request, total) + (f"; plain rg misses {recovered}" if recovered else "")
    why = series([row.label for name, row in FILTERS.items() if name in filters])
    if not total and incomplete:
        return "no project file matches among those read"
    if not total:
        return (
            "no project file matches"
            if request.scope.skip or request.query.invert
            else "no project file matches, nor does any other"
        )
    if not rows.in_project and not any(map(_was_written_for_the_project, rows.hits)):
        others = counted(total, "other file does", "other files do")
        return f"no project file matches; {others}" + (f", missed by plain rg ({why})" if recovered else "")
    misses = f"lists {total - recovered} and misses {recovered} ({why})" if recovered else "misses none"
    return f"{counted(total, 'file matches', 'files match')}; plain rg {misses}"


def _was_written_for_the_project(hit: Hit) -> bool:
    """Even if it isn't plain text: a document, or source code with a NUL in it."""
    is_written = "document" in hit.filters or language_of(hit.name) is not None
    return is_written and hit.owner == "project" and not hit.source.version


def files_that_match(request: Request, number: int) -> str:
    if request.query.without_match:
        return counted(number, "file has no match", "files have no match")
    return counted(number, "file matches", "files match")


def skipped(request: Request) -> list[str]:
    names = [name for name in FILTERS if name in request.scope.skip]
    return [f"skipped: {', '.join(names)}"] if names else []


def sentence(verdict: str, incomplete: list[str], clauses: list[str]) -> str:
    text = "; ".join([f"incomplete, as {series(incomplete)}: {verdict}" if incomplete else verdict, *clauses])
    return f"{text[0].upper()}{text[1:]}."
