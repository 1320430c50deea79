"""The one exception for failures that rf expects."""

from collections.abc import Iterable


class Failure(Exception):
    """A failure with its error code, its cause, its remedy and, where there is one, the corrected command."""

    def __init__(self, code: str, message: str, remediation: str, did_you_mean: str | None = None) -> None:
        super().__init__(code, message, remediation, did_you_mean)
        self.code = code
        self.message = message
        self.remediation = remediation
        self.did_you_mean = did_you_mean


def closest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known word that `word` is probably a slip for."""
    import difflib

    near = difflib.get_close_matches(word[:200], sorted(known), n=1, cutoff=cutoff)
    return near[0] if near else None


def quoted(text: str) -> str:
    """The caller's text as a message repeats it: in quotes, and short."""
    return f"'{text}'" if len(text) <= 120 else f"'{text[:117]}...'"
