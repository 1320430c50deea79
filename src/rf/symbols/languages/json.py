"""JSON, also with comments."""

import re

from rf.symbols.grammar import Prepared
from rf.symbols.keys import Keys, keys_of
from rf.symbols.language import LOOSE, NEVER, Language

_STRING_OR_LAST_COMMA = r'("(?:[^"\\\n]++|\\.)*+"?)|,(?=(?:\s++|//[^\n]{0,200}+){0,20}+[}\]])'


class Json(Keys):
    name = "json"
    pairs = "pair"

    def prepare(self, text: str) -> Prepared:
        """Settings files such as tsconfig.json may have a comma after the last member."""
        if re.search(r",\s*+[}\]/]", text):
            text = re.sub(_STRING_OR_LAST_COMMA, lambda found: found[1] or " ", text)
        return Prepared(text)


LANGUAGE = Language(
    name="json",
    extractor=keys_of(Json()),
    extensions="json jsonc",
    guesses=((LOOSE, r'[^\n§]*[".]§"[ \t]*:'),),
    import_line=NEVER,
    is_data=True,
)
