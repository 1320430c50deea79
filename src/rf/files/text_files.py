"""The text of a file that a person saved: a config, a list of patterns, assertions or a report."""

import re
from json import detect_encoding


def decode(content: bytes, errors: str = "replace") -> str:
    """In the encoding that its first bytes give, else UTF-8."""
    return content.decode(detect_encoding(content), errors).lstrip("\ufeff")


def text_of(content: bytes) -> str:
    """With LF for any line end, and without the padding that some editors leave at the end."""
    return re.sub("\r+\n?", "\n", decode(content).rstrip("\x1a\0"))
