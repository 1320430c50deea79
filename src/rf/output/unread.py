"""The warnings about what a search didn't read."""

import os

from rf.core.codes import WARNINGS
from rf.core.findings import Unread
from rf.core.follow_up import FollowUp
from rf.core.result import Json
from rf.core.wording import commonest, counted
from rf.output.envelope import warning

# Only where the call asked for just that: the text of that file, or what that repository knows.
INCOMPLETE_IF_NAMED = ("NOT_DECODED", "GIT_NOT_WORK_TREE")


def reported(unread: list[Unread], empty: bool) -> list[Unread]:
    """What an answer mentions, and under which code. `empty` says that it has no row."""
    if empty:
        return [each._replace(code="UNREADABLE") if _is_damaged_by_accident(each) else each for each in unread]
    return [each for each in unread if not each.minor and (each.named or each.code != "NOT_DECODED")]


def _is_damaged_by_accident(file: Unread) -> bool:
    return file.code == "DAMAGED_SKIPPED" and not file.on_purpose


def warnings_of(unread: list[Unread], empty: bool) -> list[Json]:
    """`empty` says that the answer has no row."""
    by_code: dict[str, dict[str, str]] = {}
    unread = reported(unread, empty)
    for each in sorted(
        unread,
        key=lambda each: (not each.named, bool(each.hidden_by.ignored_folder), os.fsencode(each.path), each.cause),
    ):
        by_code.setdefault(each.code, {}).setdefault(each.path, each.cause)
    result = []
    for code, causes in by_code.items():
        number, why, command = len(causes), commonest(list(filter(None, causes.values()))), None
        match code:
            case "UNREADABLE":
                msg = f"{counted(number, 'path')} couldn't be read: {why}."
            case "LARGE_SKIPPED":
                msg = f"{counted(number, 'large file was', 'large files were')} not searched."
                command = FollowUp(drop=("max-filesize", "cursor"), add=[("max-filesize", "0")])
            case "DAMAGED_SKIPPED":
                msg = f"{counted(number, 'damaged file was', 'damaged files were')} not searched to the end: {why}."
            case "NOT_DECODED":
                msg = f"{counted(number, 'file holds', 'files hold')} what rf doesn't open: {why}."
            case "SYMLINK_SKIPPED":
                msg = (
                    f"{counted(number, 'link leads', 'links lead')} out of {why or 'the searched paths'}; not followed."
                )
                command = None if all(causes.values()) else FollowUp(drop=("cursor",), add=["follow"])
            case "NOT_CHECKED_OUT":
                msg = f"Files are not on disk, so were not searched: {why}."
            case _:
                msg = f"{why}."
        result.append(warning(code, msg, filter(None, causes), number, command))
        if code in INCOMPLETE_IF_NAMED and any(each.named for each in unread if each.code == code):
            result[-1]["named"] = True
    return result


def why_incomplete(warnings: list[Json], empty: bool) -> list[str]:
    """Why the answer is incomplete, if it is."""
    codes = {entry["code"] for entry in warnings if entry["code"] not in INCOMPLETE_IF_NAMED or "named" in entry}
    if not empty:
        codes.discard("LARGE_SKIPPED")
    return [row.incomplete for code, row in WARNINGS.items() if code in codes and row.incomplete]
