"""The reasons for which rg misses a file, in the order that `hidden_by` lists them."""

from typing import NamedTuple


class Filter(NamedTuple):
    name: str
    label: str  # in a headline: "misses 2 (ignored and hidden)"
    state: str  # in a warning: "2 matching files are ..."
    rg: str
    keys: tuple[str, ...] = ()

    @property
    def warning(self) -> str:
        return f"MISSED_{self.name.upper()}"


FILTERS = {
    row.name: row
    for row in (
        Filter("ignore", "ignored", "ignored", "--no-ignore", ("rule", "source", "line")),
        Filter("hidden", "hidden", "hidden", "--hidden", ("rule",)),
        Filter("binary", "binary", "binary (a NUL byte stops rg)", "-a"),
        Filter("case", "other case", "in another letter case", "-i"),
        Filter("crlf", "CR LF", "saved with CR LF line ends", "--crlf"),
        Filter(
            "normalization", "other accent form", "in the other Unicode form (NFC, NFD)", "the pattern in that form"
        ),
        Filter("encoding", "other encoding", "in another encoding", "-E NAME", ("encoding",)),
        Filter("compressed", "compressed", "compressed", "-z"),
        Filter("archive", "in archives", "zip or tar archives", "rf show"),
        Filter("document", "in documents", "documents or notebooks", "rf show"),
        Filter(
            "history",
            "in history",
            "only in git history",
            "git show",
            ("commit", "removed_in", "date", "subject", "moved_to"),
        ),
    )
}
