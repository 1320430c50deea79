"""A `.h` file, which is C unless its text shows that it is C++."""

from dataclasses import replace

from rf.core.limits import KIB
from rf.symbols.language import Language
from rf.symbols.languages import c, cpp

_CPP_SIGNS = (b"\nnamespace ", b"\nclass ", b"\ntemplate", b"public:", b"std::", b") const")
_SIGNS_BYTES = 64 * KIB


def is_cpp(data: bytes) -> bool:
    return any(data.find(sign, 0, _SIGNS_BYTES) >= 0 for sign in _CPP_SIGNS)


def _dialect(data: bytes) -> Language | None:
    return cpp.LANGUAGE if is_cpp(data) else None


LANGUAGE = replace(c.LANGUAGE, extensions="h", dialect=_dialect)
