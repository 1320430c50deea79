"""Rewrites C and C++ into what a parser without a preprocessor can read. Every offset stays where it was."""

import re
from functools import cache

from rf.symbols.grammar import Prepared
from rf.symbols.structure import Definition, Places
from rf.symbols.symbol import Span

ARGUMENTS = r"\((?:[^(){};]++|\((?:[^(){};]++|\([^(){};]*+\))*+\))*+\)"
MACRO_NAME = r"[A-Z][A-Z\d]*_[A-Z\d_]*+"
TEXTS = (
    r"/\*(?:[^*]++|\*(?!/))*+(?:\*/|\Z)|//[^\n]*|"
    r"""R"(\w*)\(.*?\)\1"|"(?:[^"\\\n]++|\\\r?.)*+"|'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'"""
)
DIRECTIVE = r"\n[ \t]*+#[ \t]*(\w*)[ \t]*(\w*)(?:\([^)]*\))?(?:[^\n\\]++|\\\r?.)*+"
_BODY = r"\)(?:\s*+(?:const|noexcept|override|final)\b)*+\s*+\{|=\s*+\{"
KNOWN_ATTRIBUTE = (
    rf"__(?<!\w__)(?:(?:attribute(?:__)?|declspec|printf|scanf|aligned|section|(?:re)?alloc_size|acquires|releases"
    rf"|must_hold|cond_acquires|diagnose_as|assume_aligned)\s*{ARGUMENTS}"
    r"|(?:__cacheline\w+|cacheline\w+|(?:mem|cpu|net_)?(?:init|exit)(?:data|const|data_memblock)?|user|iomem|rcu|percpu"
    r"|read_mostly|ro_after_init|maybe_unused|always_unused|used|packed|weak|force|bitwise|refdata|visible"
    r"|randomize_layout|page_aligned_\w+|nosavedata)\b(?!\())"
)
ATTRIBUTES = (
    r'(extern\s*"[ ]*"\s*\{?)',
    r"\n(@[^\n]*)",  # Objective-C, whose headers also end in .h
    # between the parameters and the body
    rf"\)(?:\s*const\b)?((?:\s++(?:__\w++|{MACRO_NAME})(?:{ARGUMENTS})?){{1,6}}+)(?=\s*[{{;])",
    # with arguments, before a function's name or the next declaration
    rf"\b((?:__\w++|{MACRO_NAME}){ARGUMENTS})(?=[\s*]*+(?!const\b|noexcept\b)\w++[\s*&:<]++[\w:])",
    # Unreal's, which have no underscore
    rf"\b(U(?:PROPERTY|FUNCTION|CLASS|STRUCT|ENUM|INTERFACE|DELEGATE|META|PARAM)\s*{ARGUMENTS})",
    # on a line of its own in a class, as in Q_PROPERTY(...)
    rf"[;{{}}:]\s*\n[ \t]+((?:[A-Z][A-Z\d_]{{3,}}+{ARGUMENTS}\s*\n\s*)++)"
    r"(?!const\s*[{;]|noexcept|override)(?=[\w~}])",
    # before a function's type in C++, as in `LIB_INLINE std::string name()`
    rf"\n[ \t]*+((?:{MACRO_NAME}[ \t]+)++)(?=(?:(?:const|static|inline|explicit|virtual) |\w++(?:::|<))[^\n;=]*\()",
    # after a class's name, in place of `final`
    rf"(?:class|struct)\s+(?:{MACRO_NAME}\s+)?[A-Za-z_]*[a-z]\w*+\s+({MACRO_NAME})\s*(?::(?!:)|\{{)",
    # between `class` and its name
    rf"(?:class|struct)\s+((?:[A-Z][A-Z\d_]++(?:{ARGUMENTS})?\s+){{1,4}})(?!final\b)\w+\s*(?:final\s*)?[:{{]",
    # alone on a line, like Q_OBJECT
    rf"\n[ \t]*+({MACRO_NAME})[ \t\r]*(?=\n\s*(?:\n|\Z|public|private|class|namespace|template|typedef|struct))",
)
MACRO_STATEMENT = (
    rf"\n(?:static |const )*+(?P<macro>{MACRO_NAME}|TEST) ?(?P<arguments>{ARGUMENTS})(?=\s*(?P<next>[;{{]))\s?"
)
TEST_WORDS = (
    r"(?:TEMPLATE_)?TEST_CASE(?:_METHOD|_FIXTURE)?|TEST_SUITE|SCENARIO|SECTION|SUBCASE|(?:AND_)?(?:GIVEN|WHEN|THEN)"
)
_TEST_SIGNS = ("TEST_", "SCENARIO", "SECTION", "SUBCASE", "GIVEN", "WHEN", "THEN")
_TEST = rf'(?P<call>(?:{TEST_WORDS})\s*\((?:[\w:<> ]+,\s*)?"(?P<title> +)"[^{{}};]*\)\s*)\{{'
# `#if A`, a function's head, `#else`, another head, `#endif`, and one body for both.
_BRANCH = r"(?:\n(?![ \t]*#)[^\n{}]*+){1,12}?"
_HASH = r"\n[ \t]*#[ \t]*"
_SPLIT_HEAD = (
    rf"{_HASH}if[^\n]*(?P<first>{_BRANCH}(?P<brace>\{{)?)\s*?"
    rf"(?P<others>(?:{_HASH}el[^\n]*{_BRANCH}(?(brace)\{{)\s*?)+)"
    rf"{_HASH}endif[^\n]*(?(brace)|(?=\s*\{{))"
)
_RETURN_TYPE = r"\n[ \t]*+((?:(?!typedef\b|operator\b)\w++[ \t*]*+(?:\r?\n[ \t*]*+)?){2,12})(?<!\w)\w++\s*\((?!\s*[*&])"


@cache
def _regex(source: str) -> re.Pattern[str]:
    return re.compile(source, re.DOTALL)


def simplify(text: str, cpp: bool) -> Prepared:
    """Blank comments, directives, attributes and the bodies of functions, and say where the first two were."""
    comments: list[Span] = []
    includes: list[Span] = []
    macros: list[Definition] = []

    def blank_text(found: re.Match[str]) -> str:
        if found[0][0] == "/":
            comments.append((found.start() - 1, found.end() - 1))
            return " " * len(found[0])
        return "0".ljust(len(found[0])) if found[0][0] == "'" else '"' + " " * (len(found[0]) - 2) + '"'

    def blank_directive(found: re.Match[str]) -> str:
        span = found.start() + found[0].index("#") - 1, found.start() + len(found[0].rstrip()) - 1
        if found[1] in ("include", "include_next", "import"):
            includes.append(span)
        elif found[1] == "define" and found[2]:
            macros.append(Definition(span, "macro", (found.start(2) - 1, found.end(2) - 1)))
        return "\n".ljust(len(found[0]))

    # A pattern that starts with a newline is found much faster than one that starts with ^.
    text = _regex(TEXTS).sub(blank_text, "\n" + text)
    if "#" in text:
        if "el" in text:
            text = _regex(_SPLIT_HEAD).sub(_one_head, text)
        text = _regex(DIRECTIVE).sub(blank_directive, text)
    if "__" in text:
        text = _regex(KNOWN_ATTRIBUTE).sub(lambda found: " " * len(found[0]), text)
    text, tests = _without_tests(text)
    text, bodies = _without_bodies(text)
    text = _regex(MACRO_STATEMENT).sub(lambda found: expand(found, cpp), text)
    for attribute in ATTRIBUTES:
        text = _regex(attribute).sub(blank_group, text)
    # The parser takes one word for a type, and trips over any macro beside it.
    text = _regex(_RETURN_TYPE).sub(lambda found: blank_group(found, "T"), text)
    return Prepared(_with_blanks(text, bodies)[1:], Places(macros + tests, comments, [], includes))


def blank_group(found: re.Match[str], keep: str = "") -> str:
    start, end = found.start(1) - found.start(), found.end(1) - found.start()
    return found[0][:start] + keep.ljust(end - start) + found[0][end:]


def _one_head(found: re.Match[str]) -> str:
    """Heads of one name are one function. Of several names, the first gets an empty body and the last the real one."""
    first, others = found["first"], found["others"]
    names = [re.search(r"(\w+)\s*\(", re.sub(r"#[^\n]*", "", head)) for head in (first, others)]
    if not names[0] or not names[1] or not first.rstrip("{ \t\r\n").endswith(")") or ";" in first:
        return found[0]
    if names[0][1] == names[1][1]:
        mended = re.sub(r"[^\n]", " ", others)
    else:
        mended = re.sub(r"#[ \t]*el[^\n]*", lambda line: ("}" if found["brace"] else "{}").ljust(len(line[0])), others)
    return found[0][: found.start("others") - found.start()] + mended + found[0][found.end("others") - found.start() :]


def _without_tests(text: str) -> tuple[str, list[Definition]]:
    """Catch2's and doctest's blocks, which have titles where the parser wants parameters."""
    tests = []
    may_have_tests = any(sign in text for sign in _TEST_SIGNS)
    for found in _regex(_TEST).finditer(text) if may_have_tests else ():
        end = closing_brace(text, found.end())
        if end >= 0:
            title = found.start("title") - 1, found.end("title") - 1
            tests.append(Definition((found.start() - 1, end), "test", title))
    for start, end in (test.span for test in tests):
        text = text[: start + 1] + " " * (end - start) + text[end + 1 :]
    return text, tests


def _without_bodies(text: str) -> tuple[str, list[tuple[int, int]]]:
    """A body defines nothing, and holds most of what doesn't parse, such as `for_each_cpu(c) {`.

    Also gives where each was in the shorter text, and its length.
    """
    parts, bodies, done, kept = [], [], 0, 0
    while (opener := _regex(_BODY).search(text, done)) and (end := closing_brace(text, opener.end())) >= 0:
        parts.append(text[done : opener.end()])
        kept += opener.end() - done
        bodies.append((kept, end - opener.end()))
        done = end
    return "".join(parts) + text[done:], bodies


def _with_blanks(text: str, bodies: list[tuple[int, int]]) -> str:
    """In place of the bodies, so that all else has its old offset again."""
    parts, done = [], 0
    for at, length in bodies:
        parts += [text[done:at], " " * length]
        done = at
    return "".join(parts) + text[done:]


def closing_brace(text: str, start: int) -> int:
    # Indentation is the better guide, since #if and #else may each open a brace.
    if text.startswith("\n{", start - 2):
        end = text.find("\n}", start)
        line_end = text.find("\n", start)
        if end >= 0 and text.find("\n{", start, end) < 0 and "}" not in text[start:line_end]:
            return end + 1
    depth = 1
    for brace in _regex("[{}]").finditer(text, start):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return brace.start()
    return -1


def expand(found: re.Match[str], cpp: bool) -> str:
    """Read `SYSCALL_DEFINE1(close, ...) {` and `DEFINE_MUTEX(lock);` as the function and variable that they make."""
    whole, macro, arguments = found[0], found["macro"], found["arguments"]
    before = found.string[max(0, found.start() - 80) : found.start()].rstrip(" \t\r")
    if before[-1:].isalnum() or before.endswith("*"):
        return whole  # the line above is a return type, so this is a real function
    names = list(_regex(r"[(,]\s*([A-Za-z_]\w*)\s*(?=[,)])").finditer(arguments))

    def declare(name: re.Match[str], text: str) -> str:
        declaration = "\nT".ljust(found.start("arguments") - found.start() + name.start(1)) + text
        return declaration.ljust(len(whole)) if len(declaration) <= len(whole) else whole

    if found["next"] == "{":
        if not names or names[0].start() > 0:
            return whole
        if "TEST" not in macro or len(names) != 2:
            return declare(names[0], names[0][1] + "()")
        suite, test = names
        if cpp and test.start(1) - suite.end(1) >= 2:
            return declare(suite, f"{suite[1]}::".ljust(test.start(1) - suite.start(1)) + test[1] + "()")
        return declare(test, test[1] + "()")
    makes_variable = macro.startswith("DEFINE_") or macro == "LIST_HEAD"
    if makes_variable and names and (len(names) == 1 or "PER_CPU" in macro):
        return declare(names[-1], names[-1][1])
    return "\n".ljust(len(whole))
