"""Masks for files that are sensitive by name: all is hidden but what can't be a secret."""

import re

from rf.files.masks.credentials import credentials_in
from rf.files.masks.mask import Mask, Span, lines_of, rest_of
from rf.files.masks.names import may_name_a_credential, secret_names
from rf.files.masks.randomness import hex_tokens, random_tokens

# What may be shown of a line.
LEADING_KEY = r"""(?x) [\ufeff\s]* (?:
      (?:(?:export|set)\s+|-\s+|\{\s*)? (["']?) [A-Za-z_][\w.-]{0,63} \1 \s* (?:=(?!=)|:(?!//)) [ \t]*
    | \#\s*(?:export\s+)? [A-Z][A-Z_]{0,63} =(?!=)
    | (?://[\w.:/-]{1,300}|@[\w.-]{1,99}) :\w{1,63} \s*= [ \t]*
    | (?:machine|login|password|account) [ \t]+ )"""
# What may be a value and no key: base64 up to its padding, or a token before a colon.
PADDED_BASE64 = r"^(?=.*[a-z])(?=.*[A-Z\d])\s*[\w-]{8,}=\s*$"
RANDOM_KEY = r"(?:[A-Za-z]+\d+){4}|(?=[A-Za-z]*\d)[A-Za-z\d]{24}"
# Lines in which no quote is left open, and nothing else begins that spans lines.
SELF_CONTAINED = rb"""(?:[^"'`\\<|>-]++|-(?!----)|(?<!\w)"(?:[^"\\\n-]++|-(?!----)|\\.)*+"(?!"))*+"""
QUOTE_OR_COMMENT = r"""(?<!\w)(?:\"\"\"|'''|["'`])|(?<!\S)\#"""
# A whole value, with no more after it than a comma or a comment.
ALONE = r"""(["']?)({})\1,?(?=\s*$|\s+\#)\s*"""
SWITCH = r"(?i:true|false|yes|no|on|off)|-?\d{1,5}|(?=[\d.]{3,6}(?![\d.]))\d+\.\d+"
UUID = r"(?i)[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"
PLAIN_URL = r"[a-z][a-z\d+]*://(?:[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?(?:/[\w./~-]*)?"


class Everything(Mask):
    """For a file that is one key or token."""

    def spans(self, text: str, number: int, from_start: bool) -> list[Span]:
        return rest_of(text)


class KeysOnly(Mask):
    """For a file of settings. A switch is a boolean or a small number."""

    def __init__(self, *, show_switches: bool, show_urls: bool = False) -> None:
        self.show_switches = show_switches
        self.show_urls = show_urls
        self.whole_lines: set[int] = set()
        self.quote = ""  # the quote that an earlier line left open
        self.until = ""  # what ends a PEM block or a here-document
        self.indent: int | None = None  # of the key whose block scalar this is
        self.continued = False

    @property
    def inside(self) -> bool:
        return bool(self.quote or self.until or self.continued or self.indent is not None)

    def read(self, data: bytes, number: int) -> None:
        if not self.inside and re.fullmatch(SELF_CONTAINED, data):
            return
        for offset, line in enumerate(lines_of(data)):
            line = line.replace("\0", "").rstrip()
            indent = len(line) - len(line.lstrip())
            if self.indent is not None and line and indent <= self.indent:
                self.indent = None
            if self.inside:
                self.whole_lines.add(number + offset)
            self.continued = line.endswith("\\")
            if self.until and self.until in line:
                self.until = ""
            elif line.rfind("-----BEGIN") > line.rfind("-----END"):
                self.until = "-----END"
            elif not self.until and not self.quote and self.indent is None:
                if heredoc := re.search(r"<<[-~]?['\"]?(\w+)['\"]?$", line):
                    self.until = heredoc[1]
                elif re.search(r":\s+[|>][+\d-]*$", line):
                    self.indent = indent
            if self.indent is None:
                self._follow_quotes(line)

    def _follow_quotes(self, line: str) -> None:
        at = 0
        while True:
            if self.quote:
                close = re.compile(rf"(?:[^\\]|\\.)*?{self.quote}").match(line, at)
                if not close:
                    return
                self.quote, at = "", close.end()
            opening = re.compile(QUOTE_OR_COMMENT).search(line, at)
            if not opening or opening[0] == "#":
                return
            self.quote, at = opening[0], opening.end()

    def spans(self, text: str, number: int, from_start: bool) -> list[Span]:
        key = re.match(LEADING_KEY, text) if from_start and number not in self.whole_lines else None
        if not key:
            return rest_of(text)
        has_value = bool(text[key.end() :].strip())
        name = key[0].strip()
        if re.search(RANDOM_KEY, name) or (not has_value and re.search(PADDED_BASE64, name)) or random_tokens(name):
            return rest_of(text)
        return rest_of(text, key.end() + self._harmless_length(key[0], text[key.end() :]))

    def _harmless_length(self, key: str, value: str) -> int:
        """How much of what follows the key may be shown."""
        # With no blank after its colon, the line may be `user:password`.
        if not self.show_switches or re.search(r"\w:$", key):
            return 0
        if switch := re.match(ALONE.format(SWITCH), value):
            return 0 if may_name_a_credential(key) else switch.end()
        url = re.match(ALONE.format(PLAIN_URL), value) if self.show_urls else None
        return url.end() if url and not secret_names(key) and not _has_token(url[2]) else 0


def _has_token(url: str) -> bool:
    """A webhook has its secret in its path."""
    return bool(credentials_in(url, source=False) or random_tokens(url) or hex_tokens(url) or re.search(UUID, url))
