"""A `.h` file, which is C unless its text shows that it is C++ or Objective-C."""

from dataclasses import replace

from rf.core.limits import KIB
from rf.symbols.language import Language
from rf.symbols.languages import c, cpp, objective_c

_CPP_SIGNS = (b"\nnamespace ", b"\nclass ", b"\ntemplate", b"public:", b"std::", b") const")
_SIGNS_BYTES = 64 * KIB


def is_cpp(data: bytes) -> bool:
    return any(data.find(sign, 0, _SIGNS_BYTES) >= 0 for sign in _CPP_SIGNS)


def _dialect(data: bytes) -> Language | None:
    if objective_c.is_header(data):
        return objective_c.LANGUAGE
    return cpp.LANGUAGE if is_cpp(data) else None


LANGUAGE = replace(c.LANGUAGE, dialect=_dialect, guesses=(*c.LANGUAGE.guesses, *objective_c.HEADER_GUESSES))
