"""Which files are source code, and what a map calls their languages. Not all of these have symbols."""

from rf.search import file_kinds

EXTENSIONS = {
    "Ada": "adb ads",
    "Assembly": "s asm",
    "Astro": "astro",
    "C": "c h",
    "C#": "cs cshtml razor",
    "C++": "cc cpp cxx c++ hh hpp hxx inl ipp cu cuh ino",
    "CSS": "css scss sass less",
    "Clojure": "clj cljs cljc",
    "Crystal": "cr",
    "Dart": "dart",
    "Elixir": "ex exs heex",
    "Elm": "elm",
    "Erlang": "erl hrl",
    "F#": "fs fsi fsx",
    "Fortran": "f f90 f95",
    "Go": "go",
    "GraphQL": "graphql gql",
    "Groovy": "groovy",
    "HTML": "html htm erb ejs hbs jinja j2 twig",
    "Haskell": "hs",
    "Java": "java",
    "JavaScript": "js jsx mjs cjs",
    "Julia": "jl",
    "Jupyter": "ipynb",
    "Kotlin": "kt",
    "Lisp": "lisp el scm rkt",
    "Lua": "lua",
    "Nim": "nim",
    "Nix": "nix",
    "OCaml": "ml mli",
    "Objective-C": "m mm",
    "PHP": "php",
    "Pascal": "pas",
    "Perl": "pl pm",
    "PowerShell": "ps1 psm1",
    "Protobuf": "proto",
    "Python": "py pyi pyx",
    "R": "r",
    "Ruby": "rb rake",
    "Rust": "rs",
    "SQL": "sql",
    "Scala": "scala",
    "Shell": "sh bash zsh fish",
    "Solidity": "sol",
    "Svelte": "svelte",
    "Swift": "swift",
    "Terraform": "tf",
    "TypeScript": "ts tsx mts cts",
    "VHDL": "vhd vhdl",
    "Verilog": "v sv",
    "Vim script": "vim",
    "Visual Basic": "vb",
    "Vue": "vue",
    "Zig": "zig",
}
LANGUAGES = {extension: language for language, extensions in EXTENSIONS.items() for extension in extensions.split()}
MARKUP = ("HTML", "CSS")


def source_language(path: str) -> str | None:
    """None for docs, config and data."""
    stem, _, extension = path.rpartition("/")[2].rpartition(".")
    language = LANGUAGES.get(extension.lower()) if stem else None
    return None if language in MARKUP and file_kinds.kind_of(path) == file_kinds.DOC else language
