"""Which files use which, told by regexes: parsing every file would take many times as long."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from rf.core.limits import KIB

READ_BYTES = 256 * KIB  # of each file
INCLUDE_BYTES = 16 * KIB

PYTHON_IMPORT = re.compile(
    r"^[ \t]*(?:import (?P<whole>[\w.]+)|from (?P<module>[\w.]+) import (?P<names>\([^()]*\)|.*))", re.MULTILINE
)
SCRIPT_IMPORT = re.compile(r"""(?:from|require\(|import\(?)\s*["']([.@~][^"'\n]*)["']""")
# What stands before `from` or `require`.
SCRIPT_BINDING = re.compile(
    r"(?:\{(?P<names>[^{}]*)\}|\* as (?P<namespace>\w+)|(?:import|const|let|var) (?:type )?(?P<default>\w+))[\s=]*\Z"
)
BINDING_CHARS = 1000
C_INCLUDE = re.compile(r'#include\s*[<"]([^<>"\n]+)')
LUA_REQUIRE = re.compile(r"""require[ (]*["']([\w./]+)""")
GO_PACKAGE = re.compile(r"^package (\w+)", re.MULTILINE)
GO_DEFINITION = re.compile(r"^(?:func|type|var|const) ([A-Z]\w*)", re.MULTILINE)
GO_USE = re.compile(r"(?<![\w.])(?:([a-z]\w*)\.)?([A-Z]\w*)")
TYPE_DEFINITION = re.compile(
    r"^(?P<indent> {0,4})(?:[a-z()]+ ){0,5}(?:class|interface|struct|enum|record|object|protocol|trait|actor)"
    r" (?P<name>[A-Z]\w+)",
    re.MULTILINE,
)
RUST_DEFINITION = re.compile(r"^pub(?:\(\w+\))? (?:struct|enum|trait) ([A-Z]\w+)", re.MULTILINE)
TYPE_USE = re.compile(r"\b[A-Z]\w+")
COMMENT_LINE = re.compile(r"^[ \t]*(?://|/?\*|#(?!\[)).*", re.MULTILINE)
# A project may have a type of such a name, but most mentions mean the language's own.
BUILT_IN = frozenset("Error Result Option String Object List Map Set Array Hash Iterator Iter Default Type".split())
SCRIPT_EXTENSION = re.compile(r"\.[cm]?[jt]sx?$|\.(?:vue|svelte|astro)$")
MODULE_SUFFIX = re.compile(r"(?:/index|/__init__|/init)?(?:\.d)?\.(?:[cm]?[jt]sx?|vue|svelte|astro|pyi?|lua)$")


class Import(NamedTuple):
    module: str  # with slashes; it begins with a dot if it is from the importer's folder
    names: tuple[str, ...] = ()


class Links(NamedTuple):
    """Some languages import a file by its path. In the others a file uses a name that another defines."""

    imports: tuple[Import, ...] = ()
    defines: frozenset[str] = frozenset()
    uses: frozenset[str] = frozenset()


@dataclass
class Usage:
    importers: set[str] = field(default_factory=set)
    names: Counter[str] = field(default_factory=Counter)


def _first_words(listed: str) -> tuple[str, ...]:
    """`a` and `c` of `a as b, type c`."""
    without_comments = re.sub(r"(?:#|//).*", "", listed)
    return tuple(re.findall(r"(?:^|[,(])\s*(?:type )?([A-Za-z_$][\w$]*)", without_comments))


def _python(text: str) -> Links:
    imports = []
    for found in PYTHON_IMPORT.finditer(text):
        dotted = found["whole"] or found["module"]
        module = dotted.lstrip(".")
        levels = len(dotted) - len(module)
        start = "./" + "../" * (levels - 1) if levels else ""
        imports.append(Import(start + module.replace(".", "/"), _first_words(found["names"] or "")))
    return Links(tuple(imports))


def _script(text: str) -> Links:
    imports, last_end = [], 0
    for found in SCRIPT_IMPORT.finditer(text):
        module = SCRIPT_EXTENSION.sub("", re.sub("^[@~]/", "", found[1])).removesuffix("/index")
        binding = SCRIPT_BINDING.search(text, max(last_end, found.start() - BINDING_CHARS), found.start())
        imports.append(Import(module, _bound_names(binding, text) if binding else ()))
        last_end = found.end()
    return Links(tuple(imports))


def _bound_names(binding: re.Match[str], text: str) -> tuple[str, ...]:
    if namespace := binding["namespace"]:
        return tuple(set(re.findall(rf"{namespace}\.([\w$]+)\b(?![\"'])", text)))
    return _first_words(binding["names"] or binding["default"] or "")


def _c(text: str) -> Links:
    return Links(tuple(map(Import, C_INCLUDE.findall(text, 0, INCLUDE_BYTES))))


def _lua(text: str) -> Links:
    return Links(tuple(Import(module.replace(".", "/")) for module in LUA_REQUIRE.findall(text)))


def _go(text: str) -> Links:
    package = found[1] if (found := GO_PACKAGE.search(text)) else ""
    uses = {f"{owner or package}.{name}" for owner, name in GO_USE.findall(COMMENT_LINE.sub("", text))}
    return Links((), frozenset(f"{package}.{name}" for name in GO_DEFINITION.findall(text)), frozenset(uses))


def _types(text: str) -> Links:
    code = COMMENT_LINE.sub("", text)
    definitions = TYPE_DEFINITION.findall(code)
    outermost = min((indent for indent, _ in definitions), default="")
    defines = frozenset(name for indent, name in definitions if indent == outermost) - BUILT_IN
    return Links((), defines, frozenset(TYPE_USE.findall(code)))


def _rust(text: str) -> Links:
    types, public = _types(text), frozenset(RUST_DEFINITION.findall(text))
    return Links((), types.defines & public, types.uses - types.defines)


def _by_module_name(declaration: str, mention: str) -> Callable[[str], Links]:
    """For a language in which a file declares the name of its module, and others mention that in full."""

    def read(text: str) -> Links:
        declared = re.findall(declaration, text, re.MULTILINE)
        return Links((), frozenset(declared[:1]), frozenset(re.findall(mention, text, re.MULTILINE)))

    return read


READERS: dict[str, Callable[[str], Links]] = {
    "Python": _python,
    "Lua": _lua,
    "Go": _go,
    "Rust": _rust,
    "Clojure": _by_module_name(r"^\(ns ([\w.-]+)", r"\[([\w-]+\.[\w.-]+)"),
    "Elixir": _by_module_name(r"^defmodule ([\w.]+)", r"\b[A-Z]\w*(?:\.[A-Z]\w*)*"),
    "Erlang": _by_module_name(r"^-module\((\w+)", r"\b([a-z]\w*):[a-z]"),
    "Haskell": _by_module_name(r"^module +([\w.]+)", r"^import +(?:qualified +)?([\w.]+)"),
    "Perl": _by_module_name(r"^package +([\w:]+)", r"\b[A-Z]\w*(?:::[A-Z]\w*)*"),
    **dict.fromkeys(("JavaScript", "TypeScript", "Vue", "Svelte", "Astro"), _script),
    **dict.fromkeys(("C", "C++", "Objective-C"), _c),
    **dict.fromkeys(("Java", "Kotlin", "Scala", "Groovy", "C#", "Swift", "PHP", "Ruby", "Dart"), _types),
}


def links_of(language: str, text: bytes) -> Links:
    read = READERS.get(language)
    return read(text[:READ_BYTES].decode(errors="replace")) if read else Links()


class Modules:
    """Finds the file that an import names, among absolute paths."""

    def __init__(self, paths: list[str]) -> None:
        self.paths = set(paths)
        # Of a.ts and a.d.ts, the source is kept.
        self._files = {MODULE_SUFFIX.sub("", path): path for path in sorted(paths, key=len, reverse=True)}
        self._by_last_name: dict[str, list[str]] = defaultdict(list)
        for module in self._files:
            self._by_last_name[module.rpartition("/")[2]].append(module)
        self._ending: dict[str, list[str]] = {}

    def find(self, module: str, folder: str) -> str | None:
        if module.startswith("."):
            return self._files.get(posixpath.normpath(f"{folder}/{module}"))
        if module not in self._ending:
            same_name = self._by_last_name.get(module.rpartition("/")[2], [])
            self._ending[module] = [self._files[each] for each in same_name if self._is_called(each, module)]
        return _nearest(self._ending[module], folder)

    def _is_called(self, full: str, module: str) -> bool:
        """`import json` doesn't mean a package's own json.py."""
        return full.endswith("/" + module) and full.removesuffix(module) + "__init__.py" not in self.paths


def _nearest(paths: list[str], folder: str) -> str | None:
    """Of those that share the most folders with this one, the shallowest, unless several are."""
    while len(paths) > 1:
        if below := [path for path in paths if path.startswith(folder + "/")]:
            depth = min(path.count("/") for path in below)
            paths = [path for path in below if path.count("/") == depth]
            break
        if not folder:
            break
        folder = folder.rpartition("/")[0]
    return paths[0] if len(paths) == 1 else None


def usage_of(links: Mapping[str, Links]) -> dict[str, Usage]:
    """For the files that others use. All go by their absolute paths."""
    modules = Modules(list(links))
    definers: dict[str, list[str]] = defaultdict(list)
    for path, each in links.items():
        for name in each.defines:
            definers[name].append(path)
    usage: dict[str, Usage] = defaultdict(Usage)
    for path, each in links.items():
        folder = path.rpartition("/")[0]
        used = list(_imported(each, folder, modules))
        for name in (each.uses & definers.keys()) - each.defines:
            used.append((_nearest(definers[name], folder), (name.rpartition(".")[2],)))
        for target, names in used:
            if target and target != path:
                usage[target].importers.add(path)
                if names:
                    usage[target].names.update(names)
    return dict(usage)


def _imported(links: Links, folder: str, modules: Modules) -> Iterator[tuple[str | None, tuple[str, ...]]]:
    for module, names in links.imports:
        target = modules.find(module, folder)
        if target and target.endswith("/__init__.py") and names:  # `from package import module`
            inner = {name: modules.find("./" + name, target.rpartition("/")[0]) for name in names}
            yield from ((path, ()) for path in inner.values() if path)
            if own := tuple(name for name in names if not inner[name]):
                yield target, own
        else:
            yield target, names
