"""YAML, also as a template of Helm or Jinja."""

import re

from rf.symbols.grammar import Prepared
from rf.symbols.keys import Keys, keys_of
from rf.symbols.language import LOOSE, NEVER, Language
from rf.symbols.regexes import TRAILING_HASH

MOST_LINES = 32767  # the parser counts them in 16 bits
_ACTION = r"\{[{%](?:[^{}\n]|\{(?![{%])|(?<![}%])\}(?!\})){0,400}+\}\}?"


class Yaml(Keys):
    name = "yaml"
    pairs = "block_mapping_pair flow_pair"
    anchor = "anchor"

    def can_parse(self, data: bytes) -> bool:
        return data.count(b"\n") < MOST_LINES

    def prepare(self, text: str) -> Prepared:
        """A template's action is nothing on a line of its own, and a word elsewhere."""
        if "{{" in text or "{%" in text:
            text = re.sub(rf"(?m)^(?:[ \t]*+{_ACTION})++(?=[ \t\r]*$)", lambda found: " " * len(found[0]), text)
            text = re.sub(_ACTION, lambda found: "x" * len(found[0]), text)
        return Prepared(text)


LANGUAGE = Language(
    name="yaml",
    extractor=keys_of(Yaml()),
    extensions="yaml yml",
    guesses=((LOOSE, r"""(?:[ \t-]*+|[^\n§]*[{,] *)["']?(?:[^\s§]*\.)?§["']? *:(?!\S)|[^\n§]*&§"""),),
    import_line=NEVER,
    comment_line="#",
    trailing_comment=TRAILING_HASH,
    is_data=True,
)
