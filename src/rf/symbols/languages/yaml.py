"""YAML, also as a template of Helm or Jinja."""

import re

from rf.symbols.grammar import Prepared
from rf.symbols.keys import Keys, keys_of
from rf.symbols.language import MINOR, NEVER, Language
from rf.symbols.regexes import TRAILING_HASH

MOST_LINES = 32767  # the parser counts them in 16 bits
# The parser aborts the process at 254 open blocks, and a column of indentation can have two, or a dash one.
_TOO_DEEP = r"[\n\r](?:[ \t]{90,}+\S|(?=[^\n\r]{120})(?>[^\n\r]*?(?<!\S)[-?:][ \t]){60})"
_ACTION = r"\{[{%](?:[^{}\n]|\{(?![{%])|(?<![}%])\}(?!\})){0,400}+\}\}?"


class Yaml(Keys):
    name = "yaml"
    pairs = "block_mapping_pair flow_pair"
    anchor = "anchor"

    def obstacle(self, text: str) -> str | None:
        if text.count("\n") >= MOST_LINES:
            return "too large"
        return "nested too deeply" if re.search(_TOO_DEEP, "\n" + text) else None

    def prepare(self, text: str) -> Prepared:
        """A template's action is nothing on a line of its own, and a word elsewhere."""
        if "{{" in text or "{%" in text:
            text = re.sub(rf"(?m)^(?:[ \t]*+{_ACTION})++(?=[ \t\r]*$)", lambda found: " " * len(found[0]), text)
            text = re.sub(_ACTION, lambda found: "x" * len(found[0]), text)
        return Prepared(text)


LANGUAGE = Language(
    name="yaml",
    extractor=keys_of(Yaml()),
    guesses=((MINOR, r"""(?:[ \t-]*+|[^\n§]*[{,] *)["']?(?:[^\s§]*\.)?§["']? *:(?!\S)|[^\n§]*&§"""),),
    import_line=NEVER,
    comment_line="#",
    trailing_comment=TRAILING_HASH,
    is_data=True,
)
