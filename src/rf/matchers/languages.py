"""The languages of ast-grep 0.51: their other names, and the file extensions by which it knows them."""

from typing import NamedTuple


class Language(NamedTuple):
    extensions: str
    aliases: str = ""
    embedded: str = ""  # the HTML element that can hold it


LANGUAGES = {
    "bash": Language("bash bats cgi command env fcgi ksh sh tmux tool zsh", "sh shell"),
    "c": Language("c h"),
    "cpp": Language("c++ cc cpp cu cxx hh hpp ino", "c++ cc cxx"),
    "csharp": Language("cs", "cs c#"),
    "css": Language("css scss", embedded="style_element"),
    "dart": Language("dart"),
    "elixir": Language("ex exs", "ex"),
    "go": Language("go", "golang"),
    "haskell": Language("hs", "hs"),
    "hcl": Language("hcl nomad tf tfvars workflow", "terraform tf"),
    "html": Language("htm html xhtml"),
    "java": Language("java"),
    "javascript": Language("cjs js jsx mjs", "js jsx", "script_element"),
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
    "tsx": Language("tsx", embedded="script_element"),
    "typescript": Language("cts mts ts", "ts", "script_element"),
    "yaml": Language("yaml yml", "yml"),
    "zig": Language("zig"),
}
NAMES = {alias: name for name, row in LANGUAGES.items() for alias in (name, *row.aliases.split())}


def suffixes(name: str) -> tuple[str, ...]:
    return tuple(f".{extension}" for extension in LANGUAGES[name].extensions.split())
