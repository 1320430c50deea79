"""The search skill. Its last line has a checksum, by which a later rf knows that nobody has edited it."""

import re

from rf.app.install.clients import SKILL_NAME
from rf.app.install.configs import State
from rf.app.install.drafts import Draft
from rf.core.digests import digest


class SkillEntry:
    def __init__(self, draft: Draft, text: str) -> None:
        self.draft = draft
        self.text = _signed(re.sub(r"(?m)^name: .*", f"name: {SKILL_NAME}", text, count=1))

    def state(self) -> State:
        text = self.draft.text.replace("\r\n", "\n")  # as git may have checked it out
        if not text:
            return "absent"
        if text == self.text:
            return "current"
        return "stale" if text == _signed(text.rpartition("\n<!--")[0]) else "foreign"

    def add(self) -> None:
        self.draft.text = self.text.replace("\n", self.draft.newline)

    def remove(self) -> None:
        self.draft.text = ""


def _signed(text: str) -> str:
    return f"{text}\n<!-- rf install updates this file unless you edit it: {digest(text.encode())} -->\n"
