"""HTML, and the components of Vue and Svelte: the code in their scripts and styles."""

from dataclasses import replace

from rf.symbols.embedded import GUESSES, Page
from rf.symbols.languages import css, javascript
from rf.symbols.symbol import Symbol


def _answers_to(symbol: Symbol, name: str) -> bool:
    is_style = symbol.kind == "rule" or symbol.name.startswith(("--", "@"))
    return (css if is_style else javascript).LANGUAGE.answers_to(symbol, name)


LANGUAGE = replace(
    javascript.LANGUAGE,
    name="html",
    extractor=Page,
    extensions="html htm xhtml vue svelte",
    guesses=GUESSES,
    comment_line=f"<!--|{javascript.LANGUAGE.comment_line}",
    answers_to=_answers_to,
)
