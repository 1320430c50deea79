"""SCSS and Less."""

from dataclasses import replace

from rf.symbols.language import in_one_pass
from rf.symbols.languages import css
from rf.symbols.regexes import SLASH_COMMENT
from rf.symbols.selectors import Sheet

LANGUAGE = replace(
    css.LANGUAGE,
    name="scss",
    family="css",
    extractor=in_one_pass(lambda data: Sheet(data, SLASH_COMMENT).structure(), times_faster=1),
)
