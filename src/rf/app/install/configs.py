"""rf's entries in a client's settings: the server, and the hook."""

import contextlib
import os
import re
from typing import Any, Literal

from rf.app.install import json_edits, toml_edits
from rf.app.install.clients import CLIENTS, Client, Hook
from rf.app.install.drafts import Draft
from rf.app.install.json_edits import Keys
from rf.core.failure import Failure, quoted
from rf.core.result import Json

NAME = "rf"
# Whose an entry is. One of rf's is stale if the program that it names is gone.
State = Literal["absent", "current", "stale", "foreign"]
PROGRAM = r"(?:.*[/\\])?rf(?:\.exe)?"


class Config:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.edits = toml_edits if draft.place.name.endswith(".toml") else json_edits

    def load(self) -> Any:
        try:
            return self.edits.load(self.draft.text)
        except ValueError as error:
            raise self._refusal(f"doesn't parse: {str(error).rstrip('.')}") from None

    def get(self, keys: Keys, kind: type) -> Any:
        """The object or list that is there, or an empty one."""
        value = self.load()
        for depth, key in enumerate(keys):
            self._expect(keys[:depth], value, dict)
            if key not in value:
                return kind()
            value = value[key]
        self._expect(keys, value, kind)
        return value

    def _expect(self, keys: Keys, value: object, kind: type) -> None:
        if not isinstance(value, kind):
            where = f"at {'.'.join(map(str, keys))}" if keys else "at its top"
            raise self._refusal(f"has no {'list' if kind is list else 'object'} {where}")

    def add(self, keys: Keys, value: Json) -> None:
        self._replace(self.edits.added(self.draft.text, keys, value, self.draft.newline), keys)

    def remove(self, keys: Keys) -> None:
        text = self.edits.removed(self.draft.text, keys, self.draft.newline)
        if not text and self.edits is json_edits and os.path.islink(self.draft.place.path):
            text = "{}" + self.draft.newline  # the file stays, and an empty one is no JSON
        self._replace(text, keys)

    def _replace(self, text: str, keys: Keys) -> None:
        """Only if all the other settings still read the same."""
        with contextlib.suppress(ValueError):
            if _others(self.edits.load(text), keys) == _others(self.load(), keys):
                self.draft.text = text
                return
        raise self._refusal("has a layout in which rf can't make its change")

    def _refusal(self, cause: str) -> Failure:
        message = f"{quoted(self.draft.place.shown)} {cause}. Nothing was written."
        return Failure("INVALID_INPUT", message, "Mend that file, or name only the other clients.")


def _others(value: Any, keys: Keys) -> Any:
    """The settings without rf's entry, and without what is then empty around it."""
    if isinstance(keys[0], int):
        return [group for group in value if not _hook_programs(group)]
    rest = {key: each for key, each in value.items() if key != keys[0]}
    inner = _others(value[keys[0]], keys[1:]) if keys[1:] and keys[0] in value else None
    return rest | {keys[0]: inner} if inner else rest


class ServerEntry:
    def __init__(self, draft: Draft, client: Client, program: str) -> None:
        self.draft, self.config = draft, Config(draft)
        self.client, self.program = client, program

    def state(self) -> State:
        servers = self.config.get([self.client.key], dict)
        if NAME not in servers:
            return "absent"
        entry = servers[NAME]
        command = entry.get("command") if isinstance(entry, dict) else None
        program = command[0] if command and isinstance(command, list) else command
        if not _may_have_written(program, self.program):
            return "foreign"
        # In any client's form, since two may share a file through a link.
        is_ours = any(entry == client.server(str(program)) for client in CLIENTS.values())
        return _freshness(str(program)) if is_ours else "foreign"

    def add(self) -> None:
        self.config.add([self.client.key, NAME], self.client.server(self.program))

    def remove(self) -> None:
        self.config.remove([self.client.key, NAME])


class HookEntry:
    def __init__(self, draft: Draft, hook: Hook, program: str) -> None:
        self.draft, self.config = draft, Config(draft)
        self.hook, self.program = hook, program
        self.keys = ("hooks", hook.event)

    def _groups(self) -> list[Any]:
        return list(self.config.get(self.keys, list))

    def _place(self) -> int | None:
        return next((at for at, group in enumerate(self._groups()) if _hook_programs(group)), None)

    def state(self) -> State:
        if (at := self._place()) is None:
            return "absent"
        group = self._groups()[at]
        program = _hook_programs(group)[0]
        is_ours = _may_have_written(program, self.program) and group == self.hook.entry(program)
        return _freshness(program) if is_ours else "foreign"

    def add(self) -> None:
        self.config.add([*self.keys, len(self._groups())], self.hook.entry(self.program))

    def remove(self) -> None:
        self.config.remove([*self.keys, self._place() or 0])


def _hook_programs(group: object) -> list[str]:
    """The program of each of a group's commands that is `rf hook`."""
    hooks = group.get("hooks") if isinstance(group, dict) else None
    commands = [str(each.get("command")) for each in hooks if isinstance(each, dict)] if isinstance(hooks, list) else []
    runs = (re.search(rf"(?:^| )'?({PROGRAM})'? hook\b", command) for command in commands)
    return [found[1].replace("'\\''", "'") for found in runs if found]


def _may_have_written(found: object, own: str) -> bool:
    """rf writes its bare name in a project, and the path of one of its installations for a user."""
    if not isinstance(found, str) or not re.fullmatch(PROGRAM, found):
        return False
    return found == own or (os.path.isabs(found) and os.path.isabs(own))


def _freshness(program: str) -> State:
    return "stale" if os.path.isabs(program) and not os.path.exists(program) else "current"
