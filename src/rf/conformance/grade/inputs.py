"""The grader's two files, as text."""

from rf.core.failure import Failure, quoted
from rf.core.limits import MIB
from rf.files.text_files import decode

MAX_BYTES = 64 * MIB


def read_text(path: str, what: str) -> str:
    """Without a byte order mark. A lone CR ends a line only in a file with no LF, so lines count as in an editor."""
    try:
        with open(path, "rb") as file:
            content = file.read(MAX_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        piped = " To read a pipe, give /dev/stdin." if path == "-" else ""
        raise Failure(
            "PATH_NOT_FOUND", f"The {what} {quoted(path)} doesn't exist.", f"Check the path.{piped}"
        ) from None
    except IsADirectoryError:
        raise Failure("INVALID_INPUT", f"The {what} {quoted(path)} is a folder.", "Name a file.") from None
    except OSError as error:
        message = f"Can't read the {what} {quoted(path)}: {error.strerror}."
        raise Failure("ENVIRONMENT", message, "Make it readable.") from None
    if len(content) > MAX_BYTES:
        raise Failure("INVALID_INPUT", f"The {what} {quoted(path)} is over {MAX_BYTES // MIB} MiB.", "Split it.")
    if content.startswith((b"\x1f\x8b", b"PK\3\4", b"\xfd7zXZ", b"(\xb5/\xfd")):
        raise Failure("INVALID_INPUT", f"The {what} {quoted(path)} is compressed.", "Unpack it first.")
    text = decode(content)
    return text if "\n" in text else text.replace("\r", "\n")
