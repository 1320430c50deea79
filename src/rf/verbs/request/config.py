"""The config file, and the values that it shares with flags."""

import re
from collections.abc import Callable
from typing import Any

from rf.core import limits
from rf.core.environment import Environment
from rf.core.failure import Failure, closest, quoted
from rf.core.filters import FILTERS
from rf.core.session import Config
from rf.files.text_files import text_of

MAX_CONFIG_BYTES = limits.MIB


def size(text: str) -> int:
    """Bytes, or K, M or G of them as rg counts: in powers of 1024."""
    found = re.fullmatch(r"([0-9]{1,15}) ?(?:([KMG])(?:I?B)?)?", text.strip().upper())
    if not found:
        raise ValueError(text)
    return int(found[1]) << {None: 0, "K": 10, "M": 20, "G": 30}[found[2]]


def seconds(text: str) -> float:
    value = float(text.removesuffix("s"))
    if not 0 <= value < 1e9:
        raise ValueError(text)
    return value


def _number(read: Callable[[str], float], least: int = 0) -> Callable[[Any], float]:
    def checked(value: Any) -> float:
        if isinstance(value, bool) or not isinstance(value, int | float | str) or read(str(value)) < least:
            raise ValueError(value)
        return read(str(value))

    return checked


def _names(allowed: Callable[[str], bool]) -> Callable[[Any], tuple[str, ...]]:
    def checked(value: Any) -> tuple[str, ...]:
        names = [value] if isinstance(value, str) else value
        if not isinstance(names, list) or not all(isinstance(name, str) and allowed(name) for name in names):
            raise ValueError(value)
        return tuple(names)

    return checked


KEYS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "timeout": (_number(seconds), "a number of seconds, 0 for none"),
    "max_bytes": (_number(size, 1), 'a size above 0, such as 8000 or "16K"'),
    "max_filesize": (_number(size), 'a size such as "50M", 0 for none'),
    "skip": (_names(FILTERS.__contains__), f"a list of filters from: {', '.join(FILTERS)}"),
    "sensitive": (_names(lambda name: bool(name) and "\ufffd" not in name), "a list of file names or globs, in UTF-8"),
}


def load(environment: Environment, named: str | None) -> Config:
    """Reads the file of --config or RF_CONFIG. None is ever discovered, so a searched tree can't steer rf."""
    path = environment.get("RF_CONFIG") if named is None else named
    if not path:
        return Config()
    import tomllib  # few calls have a config

    try:
        with open(environment.path(path), "rb") as file:
            content = file.read(MAX_CONFIG_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        return Config(missing=path)
    except IsADirectoryError:
        raise _malformed(path, "it is a folder", "Name a TOML file.") from None
    except OSError as error:
        raise Failure("ENVIRONMENT", f"Can't read the config {path}: {error.strerror}.", "Make it readable.") from None
    if len(content) > MAX_CONFIG_BYTES:
        raise _malformed(path, "it is over 1 MiB", "Name a TOML file of settings.")
    text = text_of(content)
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        cause = str(error).replace("at end of document", f"at line {text.rstrip().count(chr(10)) + 1}")
        raise _malformed(
            path, cause, "Correct that line: the file must be TOML, in UTF-8 unless it has a byte order mark."
        ) from None
    return Config(**{key: _setting(path, key, value) for key, value in table.items()})


def _setting(path: str, key: str, value: Any) -> Any:
    if key not in KEYS:
        near = closest(key.lower(), KEYS)
        raise _malformed(
            path, f"unknown key {quoted(key)}", f"Use {near}." if near else f"The keys are {', '.join(KEYS)}."
        )
    read, expected = KEYS[key]
    try:
        return read(value)
    except ValueError:
        raise _malformed(path, f"{key} is {quoted(str(value))}", f"Set {key} to {expected}.") from None


def _malformed(path: str, cause: str, remedy: str) -> Failure:
    return Failure("INVALID_INPUT", f"Config {path}: {cause}.", remedy)
