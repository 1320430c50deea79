"""CSS."""

from rf.symbols.language import LIKELY, LOOSE, Language, in_one_pass
from rf.symbols.line_patterns import between
from rf.symbols.selectors import Sheet, is_selected

_COMMENT = between(r"/\*", r"\*/")

LANGUAGE = Language(
    name="css",
    extractor=in_one_pass(lambda data: Sheet(data, _COMMENT).structure(), times_faster=1),
    guesses=(
        (LIKELY, r"[ \t]*@(?:mixin|function|[\w-]*keyframes|property|utility) +§(?!-)|[$@]§ *:"),
        (LOOSE, r"(?:[^\n§]*[{;])?[ \t]*(?:[$@]|--)?§ *:"),
        (LOOSE, r"[^\n§]*§(?![\w-])[^\n;{}()]*(?:\([^\n;{}]*)?(?:\s*\{|,[ \t\r]*\n)"),
    ),
    import_line="@(?:import|use|forward)",
    answers_to=is_selected,
)
