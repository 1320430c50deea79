"""The definitions that Universal Ctags lists in a project, in every language: with fields, and without locals."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from bench.oracles import ANONYMOUS, FUNCTION_KINDS, ctags

# By ctags' name for a language, its kinds that name something defined elsewhere, or nothing that code can refer to.
NO_DEFINITIONS = {
    "Go": "package packageName",
    "Haskell": "module",  # it lists only the first word of the name
    "Java": "package",
    "Julia": "unknown",
    "Kotlin": "package",
    "Make": "makefile",
    "ObjectiveC": "category typedef",  # of a block's type, it lists a parameter
    "Perl": "label",
    "PHP": "alias",
    "Python": "namespace unknown module",
    "R": "functionVar nameattr library source",
    "Rust": "implementation",
    "SCSS": "parameter",
    "Sh": "heredoc",
}
# By language, the keywords that it takes for names.
KEYWORDS = {"Haskell": ("pattern",), "OCaml": ("open", "end"), "SQL": ("KEY",), "TypeScript": ("symbol", "Symbol")}
NO_NAME = re.compile(r"\d+|\W+")  # such as its numbers for the items of an array
# It tells no local variable from others in these, so an indented one counts as local.
UNSCOPED = ("CMake", "OCaml", "PowerShell", "R", "SCSS", "SQL")
VARIABLE_KINDS = ("variable", "var", "globalVar", "list", "vector", "dataframe")
# It loses track of the closures of these, and lists their locals.
WITH_CLOSURES = ("JavaScript", "TypeScript", "PHP", "Kotlin")
OPENS_LOCALS = re.compile(r"=>|\bfun(?:ction)?\b|^(?!.*\b(?:class|object)\b).*\)[^=]*\{\s*$|^(?:await )?[\w.]+\(")
# It takes any line of Lua with the word `function` in it for one.
LUA_FUNCTION = re.compile(r"\s*(?:(?:local +)?function +[\w.:]+|(?:local +)?[\w.]+ *= *function) *\(")
# It calls the function of `TEST_IMPL(name) {` after the macro.
MADE_BY_MACRO = re.compile(r"[A-Z]+_[A-Z_\d]+\((\w+)[,)]")
MINIFIED_LINE_CHARS = 1000


class Tag(NamedTuple):
    project: Path
    language: str  # as ctags calls it, like the kind
    kind: str
    name: str
    file: str
    line: int
    text: str  # of that line


def tags_of(project: Path, files: list[str]) -> Iterator[Tag]:
    lines_of = lru_cache(maxsize=1)(lambda file: (project / file).read_text(errors="replace").split("\n"))
    for listed in ctags(
        project, files, "--guess-language-eagerly", "--map-JSON=+.jsonc", "--extras=-{anonymous}-{subparser}"
    ):
        file, line = listed["path"], listed["line"]
        *above, text = lines_of(file)[: max(line, 1)]
        tag = Tag(project, listed["language"], listed["kind"], _name_of(listed, text), file, line, text)
        if _is_definition(tag) and not _is_in_function(listed) and not _looks_local(tag, above):
            yield tag


def _name_of(listed: dict[str, Any], text: str) -> str:
    """As one would ask for it: without the quotes of R and the type parameters of Julia."""
    if listed["language"] == "C" and listed["kind"] == "function" and (made := MADE_BY_MACRO.match(text)):
        return made[1]
    return re.sub(r"(?<=\w)\{.*", "", listed["name"]).strip('"` ')


def _is_definition(tag: Tag) -> bool:
    if tag.kind in NO_DEFINITIONS.get(tag.language, "").split() or len(tag.text) > MINIFIED_LINE_CHARS:
        return False
    if ANONYMOUS.match(tag.name) or NO_NAME.fullmatch(tag.name) or tag.name in KEYWORDS.get(tag.language, ()):
        return False
    if tag.language == "Lua":
        return LUA_FUNCTION.match(tag.text) is not None
    if tag.language == "Sh":
        return not tag.name.endswith("=")  # it takes `list=()` for a function
    if tag.language == "OCaml" and tag.kind == "module":
        return tag.name in tag.text  # or else it is the file itself
    if tag.language == "Kotlin" and tag.kind in ("method", "object"):  # it lists a loop's variable as a method
        return re.search(rf"\b(?:fun|object)\b.*{re.escape(tag.name)}", tag.text) is not None
    if tag.language == "TypeScript" and tag.kind == "alias":  # it lists `import { type Name }` too
        return re.search(rf"\btype {re.escape(tag.name)} *[=<]", tag.text) is not None
    if tag.language in WITH_CLOSURES:  # of `const a: module.Type`, it lists the module
        return "require(" not in tag.text and f": {tag.name}." not in tag.text
    return True


def _is_in_function(listed: dict[str, Any]) -> bool:
    """Python's methods are "members"."""
    return listed.get("scopeKind") in (*FUNCTION_KINDS, "member") and listed["kind"] not in FUNCTION_KINDS


def _looks_local(tag: Tag, above: list[str]) -> bool:
    if tag.language in UNSCOPED:
        return tag.kind in VARIABLE_KINDS and tag.text[:1].isspace()
    if tag.language in WITH_CLOSURES and tag.kind not in FUNCTION_KINDS:
        return any(map(OPENS_LOCALS.search, _enclosing_lines(tag.text, above)))
    return False


def _enclosing_lines(text: str, above: list[str]) -> Iterator[str]:
    """Each that is less indented than all between it and the text."""
    indent = len(text) - len(text.lstrip())
    for line in reversed(above):
        depth = len(line) - len(line.lstrip())
        if line.strip(" \t\r{") and depth < indent:
            yield line
            indent = depth
