"""As much of a language server's client as asking for definitions takes."""

import json
import subprocess
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse


class Server:
    def __init__(self, command: list[str], project: Path, settings: dict[str, Any] | None = None) -> None:
        """`settings` has what the server may ask for, by section."""
        self.project = project
        self.settings = settings or {}
        self.process = subprocess.Popen(command, cwd=project, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.last_id = 0
        folders = [{"uri": project.as_uri(), "name": project.name}]
        # A server from which diagnostics are pulled doesn't check each file that is opened.
        pulled = {"diagnostic": {"dynamicRegistration": True}}
        capabilities = {"workspace": {"configuration": True}, "textDocument": pulled}
        self.request("initialize", rootUri=project.as_uri(), workspaceFolders=folders, capabilities=capabilities)
        self.notify("initialized")

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def send(self, message: dict[str, Any]) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> dict[str, Any]:
        """The next message. One that asks something is answered too."""
        length = None
        while header := self.process.stdout.readline().strip():
            if header.lower().startswith(b"content-length:"):
                length = int(header.partition(b":")[2])
        if length is None:
            raise EOFError("The language server ended.")
        message = json.loads(self.process.stdout.read(length))
        if "method" in message and "id" in message:
            items = message["params"]["items"] if message["method"] == "workspace/configuration" else None
            self.send(
                {"id": message["id"], "result": items and [self.settings.get(each.get("section")) for each in items]}
            )
        return message

    def notify(self, method: str, **params: object) -> None:
        self.send({"method": method, "params": params})

    def request(self, method: str, **params: object) -> Any:
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        while "method" in (message := self.receive()) or message.get("id") != self.last_id:
            pass
        return message.get("result")

    def open(self, file: str, language: str) -> None:
        path = self.project / file
        text = path.read_bytes().decode(errors="replace")
        self.notify(
            "textDocument/didOpen",
            textDocument={"uri": path.as_uri(), "languageId": language, "version": 1, "text": text},
        )

    def close(self, file: str) -> None:
        self.notify("textDocument/didClose", textDocument={"uri": (self.project / file).as_uri()})

    def definitions(self, file: str, line: int, column: int) -> list[tuple[str, int, int]]:
        """Lines count from 1, and columns from 0 in UTF-16. A file outside the project has an absolute path."""
        document, position = {"uri": (self.project / file).as_uri()}, {"line": line - 1, "character": column}
        found = self.request("textDocument/definition", textDocument=document, position=position) or []
        paths = [Path(unquote(urlparse(each["uri"]).path)) for each in found]
        names = [path.relative_to(self.project) if path.is_relative_to(self.project) else path for path in paths]
        starts = [each["range"]["start"] for each in found]
        return [(name.as_posix(), at["line"] + 1, at["character"]) for name, at in zip(names, starts, strict=True)]
