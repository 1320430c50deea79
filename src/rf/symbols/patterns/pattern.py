"""The ways to give a pattern to ast-grep, so that it matches the code that it looks like.

The pattern's metavariables are filled in, and the result is put in each of the language's contexts. Where that is
legal code, the pattern must match it. If it doesn't, ast-grep has read it as something else, and needs the context.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from ast_grep_py import SgNode, SgRoot

from rf.symbols.patterns.contexts import CONTEXTS, TOP_LEVEL, WITH_SEMICOLONS, Context

METAVARIABLE = r"\$\$?[A-Z_][A-Z0-9_]*"
MANY_NODES = r"\$\$\$[A-Z0-9_]*"
PLACEHOLDER = "rfmeta"
STRING = '"a"'
SEQUENCES = ("statement_list", "block", "body")  # as a pattern, one would match only at the start of a block


class Parse(NamedTuple):
    source: str  # ast-grep's -p
    selector: str | None = None  # the kind of the node in it that is the pattern
    function: str | None = None  # the name of a C++ function, for which the source has a metavariable

    @property
    def rule(self) -> Any:
        pattern = {"context": self.source, "selector": self.selector} if self.selector else self.source
        if self.function:
            return {"pattern": pattern, "has": {"field": "declarator", "regex": rf"^[*&\s]*{self.function}\s*\("}}
        return {"pattern": pattern}


class Parses(NamedTuple):
    usual: tuple[Parse, ...]
    fallbacks: tuple[Parse, ...]
    fault: str | None  # why finding nothing would prove nothing


@lru_cache(maxsize=256)
def parses_of(pattern: str, language: str) -> Parses:
    fault = _refusal(pattern, language)
    if fault and not re.sub(MANY_NODES, "", pattern).strip():  # in a context, it would pass for an empty statement
        return Parses((), (), fault)
    if fault and language in ("c", "cpp") and pattern.rstrip().endswith(";"):  # to C, `struct s {};` is two nodes
        return parses_of(pattern.rstrip().rstrip(";"), language)
    usual = [] if fault else [Parse(pattern)]
    fallbacks: list[Parse] = []
    codes = _fillings(pattern, language)
    legal = matched = False
    for context in (TOP_LEVEL, *CONTEXTS.get(language, ())):
        for sample, ending in _samples(codes, language, context):
            legal = True
            if any(_matches(parse, sample) for parse in usual + fallbacks):
                matched = True
                continue
            candidates = _candidates(pattern, ending, context, sample.kind())
            if parse := next((each for each in candidates if _matches(each, sample)), None):
                matched = True
                (fallbacks if context.fallback and usual else usual).append(parse)
    if matched:
        fault = None
    elif legal:
        fault = fault or "ast-grep can't match it as written; a metavariable must stand for a whole node"
    else:
        # This alone is no ground to refuse it: ast-grep matches well with some errors, as with `def f($$$)`.
        fault = fault or "it has a syntax error, and matches nothing"
    return Parses(tuple(usual), tuple(fallbacks), fault)


def identifiers(pattern: str, language: str) -> list[str]:
    """Names that a file must hold to match, the longest first. Without a language, keywords are among them."""
    code = _filled(pattern, PLACEHOLDER, PLACEHOLDER)
    if language:
        leaves = (node for node in _walk(SgRoot(code, language).root()) if node.is_leaf())
        names = {node.text() for node in leaves if "identifier" in node.kind() or node.kind() in ("name", "constant")}
    else:
        names = set(re.findall(r"(?<!\w)[^\W\d]\w*", code))
    return sorted((name for name in names if name and PLACEHOLDER not in name), key=lambda name: (-len(name), name))


def has_metavariable(pattern: str) -> bool:
    return _filled(pattern, "", "") != pattern


def _refusal(pattern: str, language: str) -> str | None:
    """Why ast-grep won't take the pattern as it stands."""
    try:
        SgRoot("", language).root().find(pattern=pattern)
    except RuntimeError as error:
        causes = {"Multiple AST": "it is several statements", "Standalone": "$$$ can't stand alone"}
        return next((cause for clue, cause in causes.items() if clue in str(error)), "it holds no code")
    return None


def _walk(root: SgNode) -> Iterator[SgNode]:
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += node.children()


def _filled(pattern: str, one: str, many: str) -> str:
    return re.sub(METAVARIABLE, one, re.sub(MANY_NODES, many, pattern))


def _fillings(pattern: str, language: str) -> list[str]:
    """The pattern with a name or a string for $A, and that, a statement, a field or nothing for $$$."""
    ones = (PLACEHOLDER, STRING, "$" + PLACEHOLDER) if language == "php" else (PLACEHOLDER, STRING)
    manys = [PLACEHOLDER, f"{PLACEHOLDER}();", f"int {PLACEHOLDER};"]
    if language == "hcl":
        manys.append(f"{PLACEHOLDER} = 1")
    if not re.search(rf"^\s*{MANY_NODES}|{MANY_NODES}\s*$", pattern):  # there, what is left would be a smaller node
        manys.append("")
    codes = [_filled(pattern, one, many) for one, many in product(ones, manys)]
    # Some patterns need two fillings at once: arguments and a body, or `import $A from $B`.
    with_bodies = re.sub(MANY_NODES + r"(?=\s*\})", f"{PLACEHOLDER}();", pattern)
    codes.append(_filled(with_bodies, PLACEHOLDER, manys[-1]))
    last_as_string = re.sub(rf"(?s)(.*)(?<!\$){METAVARIABLE}", rf"\1{STRING}", pattern, count=1)
    codes += [_filled(last_as_string, PLACEHOLDER, many) for many in (manys[0], manys[-1])]
    return list(dict.fromkeys(code.strip() for code in [*codes, pattern]))


def _samples(codes: list[str], language: str, context: Context) -> Iterator[tuple[SgNode, str]]:
    """Those that are legal in the context, each with the semicolon that it needed, if any."""
    for code in codes:
        for ending in ("", ";") if language in WITH_SEMICOLONS else ("",):
            if node := _node_of(code, ending, language, context):
                yield node, ending
                break


def _node_of(code: str, ending: str, language: str, context: Context) -> SgNode | None:
    """The innermost node that is just this code, where the context makes a legal program of it."""
    before, _, after = context.template.partition("@")
    root = SgRoot(before + code + ending + after, language).root()
    if root.kind() == "ERROR" or root.find(kind="ERROR"):
        return None
    found = None
    for node in list(_walk(root))[1:]:
        text = node.text()
        if not text and node.is_leaf():  # a token that the parser had to make up
            return None
        if text.rstrip() not in (code, code + ending) or node.range().start.index != len(before):
            continue
        is_sequence = node.kind() in SEQUENCES and not code.endswith("}")
        if node.is_named() and not is_sequence and (not context.kinds or node.kind() in context.kinds.split()):
            found = node
    return found


def _candidates(pattern: str, ending: str, context: Context, kind: str) -> Iterator[Parse]:
    yield Parse(context.template.replace("@", pattern + ending), kind)
    # To C++, `{ $$$B }` is a list of initializers, and to HCL an error. A body that is left open matches any body.
    if body := re.search(rf"(?<=\{{)\s*{MANY_NODES}\s*\}}\s*$", pattern):
        head = pattern[: body.start()]
        # A method's name is another kind of node than a function's, and a class can't be left open around it.
        if kind == "function_definition" and (name := re.search(r"(?<![\w:$~])\w+(?=\s*\()", head)):
            yield Parse(f"{head[: name.start()]}$RF_NAME{head[name.end() :]}", kind, name[0])
        yield Parse(head, kind)
        yield Parse(head.rstrip("{ "))


def _matches(parse: Parse, sample: SgNode) -> bool:
    """Whether it matches the sample's node, or one around it that adds only a semicolon."""
    node: SgNode | None = sample
    try:
        while node and node.text().rstrip("; \n") == sample.text().rstrip("; \n"):
            if node.matches(**parse.rule):
                return True
            node = node.parent()
    except RuntimeError:  # with metavariables for names, the context has no node of that kind
        pass
    return False
