"""Hides from the parser the macros that stand in and between declarations. Every offset stays where it was."""

import re

from rf.symbols import c_text
from rf.symbols.c_text import ARGUMENTS

# A word that may be a macro, and the keywords among which it may stand.
_MARK = r"(?:__\w++|[A-Z][A-Z\d]*_[A-Z\d_]*+|asmlinkage|noinline\w*|notrace|noinstr|nokprobe_inline)"
_SPECIFIER = r"(?:static|extern|inline|const|virtual|explicit|constexpr|friend)\b"

_ATTRIBUTES = [re.compile(each) for each in c_text.ATTRIBUTES if "extern" not in each]
_MACRO_STATEMENT = re.compile(c_text.MACRO_STATEMENT)
# As in `module_init(start);`, which would be read as a prototype.
_CALL_STATEMENT = re.compile(rf"[;}}]\s*\n((?:static )?\w+{ARGUMENTS})(?=;|[ \t\r]*\n\s*\n)")
# The parser takes one word for a type, and trips over a macro before or after it: `LIB_API int __init start()`.
_TYPE_AHEAD = r"\w++(?:[\s*&]++(?:\w|\([^()]*\)\s*\()|<|::[\w:]++[^(])"
_BEFORE_TYPE = re.compile(rf"\n[ \t]*+(?:{_SPECIFIER}\s+)*+((?:{_MARK}\s++)+)(?=(?:{_SPECIFIER}\s+)*+{_TYPE_AHEAD})")
_AFTER_TYPE = re.compile(
    rf"\n[ \t]*+(?:{_SPECIFIER}\s+)*+(?:(?:struct|enum|unsigned|long) )*\w++[\s*]++({_MARK})[\s*]++(?=\w+\()"
)
# Like those that bring a struct its common fields, but no return type on a line of its own.
_LONE_MACROS = re.compile(
    rf"[;{{}}:]((?:\s*\n[ \t]*+{_MARK}(?:{ARGUMENTS})?(?=[ \t\r]*\n)(?!\s*(?:\{{|\**\w+ ?[(;])))+)"
)
# As in `int count GUARDED_BY(lock);`, if a type and a name stand before it.
_LAST_MACRO = re.compile(rf" ({_MARK}{ARGUMENTS})(?=\s*[;=])")
_TYPE_AND_NAME = re.compile(
    rf"\b(?!{_SPECIFIER}(?<!const)|unsigned|struct)\w+[\s*&>]+(?!int\b|void\b)\w+(?:\[\w*\])?\s*\Z"
)
# As in `class LIB_EXPORT Cache;`. After `struct`, most words in capitals are the type of a variable.
_IN_ANNOUNCEMENT = re.compile(r"(?:class|struct(?= \w*(?:EXPORT|API)\b)) ([A-Z][A-Z\d_]++) (?=\w+;)")
# As in `void printflike(1, 2) warn(const char *, ...);`.
_WITH_NUMBERS = re.compile(r"\w[ \t*]+(\w+\(\d+(?:, *\d+)*\))(?=\s*\**\w+\()")
# As in `int (max)(int a)`, which keeps a macro of that name away.
_PARENTHESIZED_NAME = re.compile(r"\((\w+)\)(?= ?\()")


def without_macros(declarations: str, is_cpp: bool) -> str:
    before = ";\n"  # the patterns look for the end of the previous declaration
    text = _MACRO_STATEMENT.sub(lambda found: c_text.expand(found, is_cpp), before + declarations)
    text = _LONE_MACROS.sub(_blank_unless_enumerator, text)
    text = _LAST_MACRO.sub(_blank_after_name, text)
    text = _PARENTHESIZED_NAME.sub(r" \1 ", text)
    for pattern in (_CALL_STATEMENT, *_ATTRIBUTES, _IN_ANNOUNCEMENT, _WITH_NUMBERS, _BEFORE_TYPE, _AFTER_TYPE):
        text = pattern.sub(c_text.blank_group, text)
    return text[len(before) :]


def _blank_unless_enumerator(found: re.Match[str]) -> str:
    before = found.string[max(0, found.start() - 80) : found.start() + 1]
    return found[0] if re.search(r"enum[\w\s:]*\{\Z", before) else c_text.blank_group(found)


def _blank_after_name(found: re.Match[str]) -> str:
    is_attribute = _TYPE_AND_NAME.search(found.string[max(0, found.start() - 80) : found.start()])
    return c_text.blank_group(found) if is_attribute else found[0]
