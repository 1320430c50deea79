"""Tells rf's own answers from the files that they are about."""

import os
import re

from rf.files.disk import identity_of
from rf.files.formats.encodings import UTF8_MARK

ENVELOPE_START = rb'\s*\{\s*"ok"\s*:\s*\w+\s*,\s*"tool_version"'
HEAD_BYTES = 2048  # enough to hold an envelope's request_id


def is_stdout(path: str, stdout_file: tuple[int, int]) -> bool:
    try:
        return identity_of(os.stat(path)) == stdout_file
    except OSError:
        return False


def is_saved_answer(head: bytes, request_id: str) -> bool:
    if not request_id or head.find(b'"tool_version"', 0, 512) < 0:
        return False
    same_request = rb'"request_id"\s*:\s*"%s"' % request_id.encode()
    return bool(re.match(ENVELOPE_START, head.removeprefix(UTF8_MARK)) and re.search(same_request, head[:HEAD_BYTES]))
