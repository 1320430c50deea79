"""JSON, also with comments and with a comma after the last member, as in tsconfig.json."""

import re

import orjson

from rf.symbols.grammar import Prepared
from rf.symbols.keys import Keys, keys_of
from rf.symbols.language import MINOR, NEVER, Language
from rf.symbols.regexes import SLASH_COMMENT

_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_LAST_COMMA = rf"({_STRING}|{SLASH_COMMENT})|,(?=(?:\s++|//[^\n]{{0,200}}+){{0,20}}+[}}\]])"


class Json(Keys):
    name = "json"
    pairs = "pair"

    def prepare(self, text: str) -> Prepared:
        if re.search(r",\s*+[}\]/]", text):
            text = re.sub(_LAST_COMMA, lambda found: found[1] or " ", text)
        return Prepared(text)

    def obstacle(self, text: str) -> str | None:
        """The parser takes quadratic time to get over errors."""
        is_sound = _is_strict(text) or _is_strict(re.sub(f"({_STRING})|{SLASH_COMMENT}", r"\1", text))
        return None if is_sound or not text.strip() else "malformed"


def _is_strict(text: str) -> bool:
    try:
        orjson.loads(text)
    except orjson.JSONDecodeError:
        return False
    return True


LANGUAGE = Language(
    name="json",
    extractor=keys_of(Json()),
    guesses=((MINOR, r'[^\n§]*[".]§"[ \t]*:'),),
    import_line=NEVER,
    is_data=True,
)
