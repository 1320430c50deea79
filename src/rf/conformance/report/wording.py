"""A report's results, as `record` and `summarize` show them."""

from rf.core.result import Json


def totals(counts: dict[str, int]) -> str:
    return f"{counts['pass']} passed, {counts['fail']} failed, {counts['not_verified']} not verified"


def row(result: Json) -> Json:
    """Only the keys of the format, as another reporter's further keys may hold anything."""
    return {key: result[key] for key in ("id", "status", "label", "detail", "specSections", "warning") if key in result}
