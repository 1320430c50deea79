"""The mask for a file that isn't sensitive by name, but isn't meant to be published either."""

import re
from functools import lru_cache

from rf.files.masks.credentials import credentials_in, may_go_on
from rf.files.masks.layouts import layouts_for
from rf.files.masks.mask import Mask, Span, compiled, lines_of, merged
from rf.files.masks.names import WEAK_CLUES, mentions_a_secret
from rf.files.masks.randomness import has_long_run, hex_tokens, random_tokens

LINES_BELOW = 3  # how far below its name a value is looked for
TAIL = 120  # characters kept of a line above
NEAR = 80  # characters between a mention of a secret and a token in hex
LIST_ITEM = r"""\s*+(["'])[^"']*+\1,"""
JOINED_STRINGS = r"""["']\s*+\+"""
COMMIT_OR_CHECKSUM = (40, 64, 128)  # hex digits
PUBLIC_PEM = r"-----BEGIN (?:CERTIFICATE|[A-Z ]*PUBLIC KEY|X509 CRL|PGP SIGNATURE)"


class Credentials(Mask):
    """`source` says that the file is source code. With `by_looks`, a token needs no name to be masked."""

    def __init__(self, *, source: bool, by_looks: bool, suffix: str = "") -> None:
        self.source = source
        self.by_looks = by_looks
        self.layouts = layouts_for(suffix)
        self.above: dict[int, tuple[str, ...]] = {}  # by line, the lines above it, if they mention a secret
        self.recent: tuple[str, ...] = ()
        self.may_go_on = lru_cache(maxsize=2 * LINES_BELOW)(may_go_on)
        self.lines_left = 0
        self.public_lines: set[int] = set()
        self.in_public_pem = False
        self.last: tuple[str, int, bool, list[Span]] | None = None

    def read(self, data: bytes, number: int) -> None:
        self.last = None
        for layout in self.layouts:
            layout.read(data, number)
        self._note_lines_below_names(data, number)
        if self.by_looks and (self.in_public_pem or b"-----BEGIN" in data):
            self._note_public_keys(data, number)

    def _note_lines_below_names(self, data: bytes, number: int) -> None:
        lowered = data.lower()
        clues = [clue for clue in map(str.encode, WEAK_CLUES) if clue in lowered]
        if not clues and not self.lines_left:
            return
        lowered_lines = lowered.split(b"\n")
        with_clue = {at for clue in clues for at, line in enumerate(lowered_lines, number) if clue in line}
        for at, line in enumerate(lines_of(data), number):
            if not self.lines_left and at not in with_clue:
                continue
            tail = line.rstrip()[-TAIL:]
            if not tail or tail.startswith("```"):
                continue
            if self.lines_left:
                self.above[at] = self.recent
                if self._is_filler(tail):
                    continue
                self.lines_left -= 1
            else:
                self.recent = ()
            if at in with_clue and mentions_a_secret(tail):
                self.lines_left = LINES_BELOW
            self.recent = (*self.recent, tail)[-LINES_BELOW:]

    def _is_filler(self, line: str) -> bool:
        """Any number of comments, or of a list's items, may stand between a name and a value."""
        if line.lstrip().startswith(("#", "//")):
            return not mentions_a_secret(line)
        return self.recent[-1].endswith("[") and bool(re.fullmatch(LIST_ITEM, line)) and not mentions_a_secret(line)

    def _note_public_keys(self, data: bytes, number: int) -> None:
        for at, line in enumerate(lines_of(data), number):
            if self.in_public_pem and re.fullmatch(r"""[\s"']*+[A-Za-z0-9+/=]*+(?:\\n)?[\s"'+,\\]*+""", line):
                self.public_lines.add(at)
            else:
                self.in_public_pem = bool(re.search(PUBLIC_PEM, line)) and "-----END" not in line

    def spans(self, text: str, number: int, from_start: bool) -> list[Span]:
        if not text.strip():
            return []
        # Under -o, one line is asked about many times.
        if not self.last or self.last[:3] != (text, number, from_start):
            self.last = (text, number, from_start, merged(self._find(text, number, from_start)))
        return self.last[3]

    def _find(self, text: str, number: int, from_start: bool) -> list[Span]:
        spans = [span for layout in self.layouts for span in layout.spans(text, number, from_start)]
        spans += credentials_in(text, source=self.source)
        lines_above = self.above.get(number, ()) if from_start else ()
        above = "\n".join((*lines_above, ""))
        if above and (any(map(self.may_go_on, lines_above)) or compiled(JOINED_STRINGS).search(above + text)):
            joined = credentials_in(above + text, source=self.source)
            spans += [(start - len(above), end - len(above)) for start, end in joined if start >= len(above)]
        if self.by_looks and number not in self.public_lines and has_long_run(text):
            spans += random_tokens(text, merged(spans))
            spans += [span for span in hex_tokens(text) if _is_beside_a_name(text, span, above)]
        return spans


def _is_beside_a_name(text: str, token: Span, above: str) -> bool:
    start, end = token
    if end - start in COMMIT_OR_CHECKSUM:
        return False
    line_above = above[:-1].rpartition("\n")[2] if start < NEAR else ""
    return mentions_a_secret(f"{line_above} {text[max(0, start - NEAR) : start]} {text[end : end + NEAR]}")
