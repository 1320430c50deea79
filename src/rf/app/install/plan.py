"""Works out what an installation, or its removal, does to each file."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from rf.app.install.clients import CLIENTS, SKILL_NAME, Client
from rf.app.install.configs import HookEntry, ServerEntry
from rf.app.install.drafts import Drafts
from rf.app.install.scope import Place, Scope
from rf.app.install.skill import SkillEntry
from rf.core.failure import Failure

Entry = ServerEntry | HookEntry | SkillEntry


class Step(NamedTuple):
    client: str
    file: str
    action: str  # create, update, remove, keep, or skip where the entry is the user's own
    part: str  # server, skill or hook


class Plan:
    def __init__(self, scope: Scope, skill_text: str) -> None:
        self.scope, self.skill_text = scope, skill_text
        self.drafts = Drafts()

    def install(self, clients: list[Client], with_hook: bool) -> list[Step]:
        steps = []
        for client in clients:
            for part, place in self._parts(client, with_hook):
                entry = self._entry(client, part, place)
                state = entry.state()
                if state == "stale":
                    entry.remove()
                if state in ("absent", "stale"):
                    entry.add()
                action = "update" if entry.draft.exists else "create"
                action = {"current": "keep", "foreign": "skip"}.get(state, action)
                steps.append(Step(client.name, place.shown, action, part))
        return steps

    def remove(self, clients: list[Client]) -> list[Step]:
        """In the reverse order, so that a file with two entries goes back to what it was."""
        steps = []
        staying = [client for client in CLIENTS.values() if client not in clients and self._has_server(client)]
        skills_in_use = {os.path.realpath(self._skill_place(client).path) for client in staying}
        for client in reversed(clients):
            for part, place in reversed(list(self._parts(client, with_hook=True))):
                entry = self._entry(client, part, place)
                state = entry.state()
                if state == "foreign":
                    steps.append(Step(client.name, place.shown, "skip", part))
                elif state != "absent" and place.resolved() in skills_in_use:
                    steps.append(Step(client.name, place.shown, "keep", part))
                elif state != "absent":
                    entry.remove()
                    steps.append(Step(client.name, place.shown, "remove", part))
        return steps[::-1]

    def _has_server(self, client: Client) -> bool:
        try:
            return self._entry(client, "server", self._server_place(client)).state() != "absent"
        except Failure:  # this client wasn't asked about
            return False

    def _parts(self, client: Client, with_hook: bool) -> Iterator[tuple[str, Place]]:
        yield "server", self._server_place(client)
        yield "skill", self._skill_place(client)
        if with_hook and client.hook:
            yield "hook", self.scope.place(client.hook.file)

    def _server_place(self, client: Client) -> Place:
        place = self.scope.place(client.file)
        has_jsonc = client.also_jsonc and os.path.exists(place.path + "c") and not os.path.exists(place.path)
        return place.extended("c") if has_jsonc else place

    def _skill_place(self, client: Client) -> Place:
        return self.scope.place(client.skills).extended(f"/{SKILL_NAME}/SKILL.md")

    def _entry(self, client: Client, part: str, place: Place) -> Entry:
        draft = self.drafts.of(place)
        if part == "hook" and client.hook:
            return HookEntry(draft, client.hook, self.scope.program)
        if part == "skill":
            return SkillEntry(draft, self.skill_text)
        return ServerEntry(draft, client, self.scope.program)
