"""A `.js` file, which is JavaScript unless it has Flow's types. TSX's grammar reads nearly all of those."""

import re
from dataclasses import replace

from rf.core.limits import KIB
from rf.symbols.grammar import Prepared, blank
from rf.symbols.language import Language
from rf.symbols.languages import javascript, tsx
from rf.symbols.parser import parsed_by

_SIGNS_BYTES = 32 * KIB
_TYPED_FUNCTION = rb"function\b[ *\w$]*(?:<[A-Z]|\(\s*\w+\??: |\([^()]*\): )"
_TYPED_ARROW = rb"const \w+ = (?:async )?\(\w+\??: "
_TYPE_STATEMENT = rb"import type(?:of)? [\w{*]|type \w+(?:<[^\n]*>)? ="
_TYPED_LINE = rb"\n(?:export (?:default )?)?(?:async )?(?:%s|%s|%s)" % (_TYPED_FUNCTION, _TYPED_ARROW, _TYPE_STATEMENT)
_NOT_TYPESCRIPT = (
    r"%checks\b",
    r"\bopaque(?= type )",
    r"(?<=\bimport type)of\b",
    r"(?<=[\s{|<])[+-](?=\w+\??: |\[\w+: )",  # the variance of a property
    r"\.\.\.(?=,?\s*\|?\})",  # an inexact object
)


class Flow(tsx.Tsx):
    errors_are_usual = True

    def prepare(self, text: str) -> Prepared:
        return Prepared(re.sub("|".join(_NOT_TYPESCRIPT), blank, text))


_FLOW = replace(javascript.LANGUAGE, extractor=parsed_by(Flow()))


def _dialect(data: bytes) -> Language | None:
    head = b"\n" + data[:_SIGNS_BYTES]
    return _FLOW if b"@flow" in head or re.search(_TYPED_LINE, head) else None


LANGUAGE = replace(javascript.LANGUAGE, dialect=_dialect)
