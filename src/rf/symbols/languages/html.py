"""HTML, and the components of Vue and Svelte: the code in their scripts and styles."""

from dataclasses import replace
from functools import partial

from rf.symbols.embedded import Page
from rf.symbols.language import BODY
from rf.symbols.languages import css, javascript, scss, tsx, typescript
from rf.symbols.symbol import Symbol

# An element of any other type holds data or a template.
INSIDE = {
    **dict.fromkeys(["script", "js", "jsx", "javascript", "module", "babel"], javascript.LANGUAGE),
    **dict.fromkeys(["ts", "typescript"], typescript.LANGUAGE),
    "tsx": tsx.LANGUAGE,
    **dict.fromkeys(["style", "css", "postcss"], css.LANGUAGE),
    **dict.fromkeys(["scss", "less"], scss.LANGUAGE),
}
_RIGHT_AFTER_A_TAG = (BODY, r"[^\n§]*<script[^>§]*> *(?:async +)?(?:function|class|const|let|var) +§")


def _answers_to(symbol: Symbol, name: str) -> bool:
    is_style = symbol.kind == "rule" or symbol.name.startswith(("--", "@"))
    return (css.LANGUAGE if is_style else javascript.LANGUAGE).answers_to(symbol, name)


LANGUAGE = replace(
    javascript.LANGUAGE,
    name="html",
    family="javascript",
    extractor=partial(Page, INSIDE),
    guesses=(*javascript.LANGUAGE.guesses, _RIGHT_AFTER_A_TAG, *css.LANGUAGE.guesses),
    comment_line=f"<!--|{javascript.LANGUAGE.comment_line}",
    answers_to=_answers_to,
)
