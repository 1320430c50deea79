"""The failures that rf expects: of a call, and of one file."""

import os
from collections.abc import Iterable

from rf.core.follow_up import Command


class Failure(Exception):
    """A failure with its error code, its cause, its remedy and, where there is one, the corrected command."""

    def __init__(self, code: str, message: str, remediation: str, did_you_mean: Command | None = None) -> None:
        super().__init__(code, message, remediation, did_you_mean)
        self.code = code
        self.message = message
        self.remediation = remediation
        self.did_you_mean = did_you_mean


class Unreadable(Exception):
    """One file can't be read to its end, which costs the answer that file alone. The message says why."""


class Damaged(Unreadable):
    def __str__(self) -> str:
        return super().__str__() or "a broken archive"


class NotDecoded(Unreadable):
    """It is whole, but in a form that rf doesn't open."""


class TooLarge(Exception):
    """One file is past a limit that the caller can lift."""


def as_failure(error: BaseException) -> Failure:
    if isinstance(error, Failure):
        return error
    if isinstance(error, MemoryError):
        return Failure("ENVIRONMENT", "rf ran out of memory.", "Ask for less at once: pages, -c or -l, and not --all.")
    if isinstance(error, OSError):
        where = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str | bytes) else ""
        return Failure(
            "ENVIRONMENT", f"{where}{error.strerror or error}.", "Check the folder, its rights and its disk."
        )
    # The text of a Unicode error quotes the content, which may be a secret.
    detail = error.reason if isinstance(error, UnicodeError) and hasattr(error, "reason") else str(error)[:200]
    return Failure("INTERNAL", f"rf failed: {type(error).__name__}: {detail}.", "Report this defect with the command.")


def closest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known word that `word` is probably a typo for."""
    import difflib  # few calls get here

    near = difflib.get_close_matches(word[:200], sorted(known), n=1, cutoff=cutoff)
    return near[0] if near else None


def quoted(text: str) -> str:
    """The caller's text as a message repeats it: in quotes, and short."""
    return f"'{text}'" if len(text) <= 120 else f"'{text[:117]}...'"
