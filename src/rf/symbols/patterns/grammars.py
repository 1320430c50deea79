"""The languages of ast-grep 0.51: their other names, and the file extensions by which it knows them."""

import posixpath
from collections.abc import Iterable
from typing import NamedTuple

PACKED = (".gz", ".gzip", ".bz2", ".bzip2", ".xz", ".lzma", ".zst", ".zstd")


class Language(NamedTuple):
    extensions: str
    aliases: str = ""
    embedded: str = ""  # the HTML element that can hold it
    sisters: str = ""  # dialects with files of their own, which a caller who names this one may well mean too


LANGUAGES = {
    "bash": Language("bash bats cgi command env fcgi ksh sh tmux tool zsh", "sh shell"),
    "c": Language("c h", sisters="cpp"),
    "cpp": Language("c++ cc cpp cu cxx hh hpp ino", "c++ cc cxx", sisters="c"),
    "csharp": Language("cs", "cs c#"),
    "css": Language("css scss", embedded="style_element"),
    "dart": Language("dart"),
    "elixir": Language("ex exs", "ex"),
    "go": Language("go", "golang"),
    "haskell": Language("hs", "hs"),
    "hcl": Language("hcl nomad tf tfvars workflow", "terraform tf"),
    "html": Language("htm html xhtml"),
    "java": Language("java"),
    "javascript": Language("cjs js jsx mjs", "js jsx", "script_element", sisters="typescript tsx"),
    "json": Language("json"),
    "kotlin": Language("kt ktm kts", "kt"),
    "lua": Language("lua"),
    "markdown": Language("markdown md", "md"),
    "nix": Language("nix"),
    "php": Language("php"),
    "python": Language("bazel bzl py py3 pyi", "py"),
    "ruby": Language("gemspec rb rbw", "rb"),
    "rust": Language("rs", "rs"),
    "scala": Language("sbt sc scala"),
    "solidity": Language("sol", "sol"),
    "swift": Language("swift"),
    "tsx": Language("tsx", embedded="script_element", sisters="typescript"),
    "typescript": Language("cts mts ts", "ts", "script_element", sisters="tsx"),
    "yaml": Language("yaml yml", "yml"),
    "zig": Language("zig"),
}
NAMES = {alias: name for name, row in LANGUAGES.items() for alias in (name, *row.aliases.split())}


def suffixes(name: str) -> tuple[str, ...]:
    return tuple(f".{extension}" for extension in LANGUAGES[name].extensions.split())


def by_suffix(languages: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """For each extension of these languages, the grammars to parse it with, in turn."""
    languages = list(languages)
    found = {suffix: [language] for language in languages for suffix in suffixes(language)}
    if "c" in languages and "cpp" in languages:  # a header doesn't say which it is
        found[".h"].append("cpp")
    if "python" in languages:
        found[".ipynb"] = []  # its cells are parsed, and its own text isn't
    for language in languages:
        if LANGUAGES[language].embedded:
            for suffix in suffixes("html"):
                found.setdefault(suffix, []).append(language)
    return {suffix: tuple(each) for suffix, each in found.items()}


def suffix_of(name: str) -> str:
    """That of the source inside, for a name such as a.py.gz. A name such as `.py` has none."""
    if name.startswith("cell ") and name[5:].isdigit():  # of a notebook
        return ".py"
    stem, suffix = posixpath.splitext(name)
    return posixpath.splitext(stem)[1] if suffix.lower() in PACKED else suffix
