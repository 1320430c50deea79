"""Tells rf's own answers from the files that they are about."""

import os
import re
from typing import NamedTuple

from rf.readings.encodings import UTF8_MARK
from rf.system.disk import identity_of

ENVELOPE_START = rb'\s*\{\s*"ok"\s*:\s*\w+\s*,\s*"tool_version"'


class OwnOutput(NamedTuple):
    request_id: str = ""
    stdout: tuple[int, int] | None = None  # device and inode, where stdout is a file

    def is_stdout(self, path: str) -> bool:
        try:
            return self.stdout is not None and identity_of(os.stat(path)) == self.stdout
        except OSError:
            return False

    def is_saved_answer(self, head: bytes) -> bool:
        if not self.request_id or head.find(b'"tool_version"', 0, 512) < 0:
            return False
        same_request = rb'"request_id"\s*:\s*"%s"' % self.request_id.encode()
        return bool(re.match(ENVELOPE_START, head.removeprefix(UTF8_MARK)) and re.search(same_request, head[:2048]))
