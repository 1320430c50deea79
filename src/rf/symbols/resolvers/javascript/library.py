"""What the language, the browser, Node and a few frameworks provide."""

import re
from functools import cache
from importlib.resources import files

from rf.symbols.resolvers.javascript import scopes, syntax
from rf.symbols.resolvers.javascript.types import Shape, Type
from rf.symbols.resolvers.tree import File, Node

_GLOBALS = frozenset(
    """undefined NaN Infinity arguments console JSON Math Reflect Symbol Number String Boolean BigInt Date RegExp
    Function Intl Buffer URL URLSearchParams Request Response Headers Blob File FormData AbortController AbortSignal
    TextEncoder TextDecoder ArrayBuffer DataView Node Element Text Document Window WebSocket Worker NodeJS JSX process
    document navigator location localStorage sessionStorage performance crypto fetch require module exports parseInt
    parseFloat isNaN isFinite setTimeout setInterval setImmediate clearTimeout clearInterval queueMicrotask
    requestAnimationFrame encodeURIComponent decodeURIComponent describe it test expect beforeEach afterEach beforeAll
    afterAll jest vi PropertyKey""".split()
)
_GLOBAL_FAMILIES = re.compile(
    r"(?:HTML|SVG)\w*Element|(?:Type|Range|Syntax|Aggregate)?Error|(?:Mouse|Keyboard|Pointer|Touch|Custom)?Event"
    r"|(?:Uint|Int|Float)\d+Array|(?:Readable|Writable)Stream|CanvasRenderingContext2D"
)
# What a string, a number, an array or a function has, and so what a union with one of them may have.
COMMON_MEMBERS = frozenset(
    """toString valueOf length name at concat includes indexOf slice split trim replace match startsWith endsWith search
    call apply bind map filter forEach push pop join keys values entries then catch get set has add delete clear size
    find some every sort reduce flat flatMap fill reverse shift unshift splice substring charAt charCodeAt repeat
    toLowerCase toUpperCase toFixed padStart padEnd replaceAll lastIndexOf localeCompare normalize test exec next
    finally""".split()
)


@cache
def declarations() -> File:
    data = files(__package__).joinpath("library.d.ts").read_bytes()
    return File("/library.d.ts", data, "typescript", lambda _, text: text)


def is_global(word: str) -> bool:
    return word in _GLOBALS or _GLOBAL_FAMILIES.fullmatch(word) is not None


@cache
def _scopes() -> dict[str, Node]:
    """The body of each module, and under "" the file's top."""
    root = declarations().root
    modules = (each.children for each in root.find("module") if each.children)
    return {"": root} | {syntax.key_text(name): body for name, body in modules}


def declared(word: str, space: scopes.Space, module: str = "") -> list[Node]:
    """The names that declare a global, or an export of a module, in library.d.ts."""
    scope = _scopes().get(module)
    return scopes.in_space(scopes.bindings(scope).get(word, []), space) if scope else []


def generic(word: str, *arguments: Type) -> Shape:
    interface = scopes.declaration_of(declared(word, "type")[0])
    return Shape(interface, tuple(zip(syntax.type_parameters_of(interface), arguments, strict=True)))


def name_of(type_: Type) -> str:
    """That of a type which library.d.ts declares."""
    return type_.node.field_text("name") if isinstance(type_, Shape) and type_.node.file is declarations() else ""
