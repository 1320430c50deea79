"""The files as they will be. None is written until every change has been worked out."""

import contextlib
import os
from dataclasses import dataclass
from json import detect_encoding
from pathlib import Path

from rf.app.install.scope import Place
from rf.app.plugin import folder
from rf.core.failure import Failure, quoted
from rf.files.disk import open_file

PRIVATE = 0o600


@dataclass
class Draft:
    place: Place
    encoding: str
    old: str
    text: str
    exists: bool

    @property
    def newline(self) -> str:
        return "\r\n" if "\r\n" in self.old else "\n"

    @property
    def is_deleted(self) -> bool:
        """A link stays, and so must the file that it leads to."""
        return self.exists and not self.text and not os.path.islink(self.place.path)


class Drafts:
    def __init__(self) -> None:
        self.by_path: dict[str, Draft] = {}  # resolved, since two clients may share a file through a link

    def of(self, place: Place) -> Draft:
        path = place.resolved()
        if path not in self.by_path:
            self.by_path[path] = _read(place, path)
        return self.by_path[path]

    def changed(self) -> dict[str, Draft]:
        return {path: draft for path, draft in self.by_path.items() if draft.text != draft.old}

    def check_writable(self) -> None:
        for path, draft in self.changed().items():
            parent = next(each for each in Path(path).parents if each.exists())
            if not os.access(parent, os.W_OK | os.X_OK) or (draft.exists and not os.access(path, os.W_OK)):
                message = f"{quoted(draft.place.shown)} can't be written, so nothing was."
                raise Failure("ENVIRONMENT", message, "Check its permissions, and its folder's.")

    def write(self, private: bool) -> None:
        """With `private`, others can't read a new file: clients keep keys in the user's settings."""
        changed = self.changed()
        contents = {path: each.text.encode(each.encoding) for path, each in changed.items() if not each.is_deleted}
        folder.write("", contents, PRIVATE if private else folder.USUAL_MODE)
        for path, draft in changed.items():
            if draft.is_deleted:
                os.unlink(path)
                _remove_empty_folders(draft.place)


def _read(place: Place, path: str) -> Draft:
    try:
        with open_file(path) as file:
            content = file.read()
        encoding = detect_encoding(content)
        text = content.decode(encoding)
    except FileNotFoundError:
        return Draft(place, "utf-8", "", "", exists=False)
    except OSError as error:
        message = f"Can't read {quoted(place.shown)}: {error.strerror}. Nothing was written."
        raise Failure("ENVIRONMENT", message, "Check its permissions, or move away what is in its place.") from None
    except UnicodeError:
        message = f"{quoted(place.shown)} isn't Unicode text, so nothing was written."
        raise Failure("INVALID_INPUT", message, "Save it as UTF-8.") from None
    return Draft(place, encoding, text, text, exists=True)


def _remove_empty_folders(place: Place) -> None:
    with contextlib.suppress(OSError):
        for parent in Path(place.name).parents[:-1]:
            os.rmdir(os.path.join(place.base, parent))
