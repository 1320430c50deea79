"""Which files are in which language. It is a table, so that a call imports only the languages that it meets."""

import os
from typing import NamedTuple


class Files(NamedTuple):
    """Each is a list of words."""

    extensions: str  # in lower case
    names: str = ""
    stems: str = ""  # names that any extension may follow, as in Dockerfile.dev
    programs: str = ""  # of a `#!` line, without a version


# By the module in `languages`. One that has no row has the extension that it is called after.
_ROWS = {
    "bash": Files(
        "sh bash zsh ksh bats command ebuild eclass zsh-theme",
        names=".bashrc .bash_profile .bash_aliases .bash_logout .profile .zshrc .zshenv .zprofile PKGBUILD APKBUILD",
        programs="sh bash zsh ksh mksh dash ash bats",
    ),
    "c_header": Files("h"),
    "clojure": Files("clj cljs cljc bb", programs="bb clojure"),
    "cmake": Files("cmake", names="CMakeLists.txt"),
    "cpp": Files("cc cpp cxx c++ hh hpp hxx h++ inl ipp tcc tpp ixx cppm cu cuh ino"),
    "csharp": Files("cs csx cake"),
    "css": Files("css pcss postcss"),
    "cython": Files("pyx pxd pxi"),
    "dart": Files("dart", programs="dart"),
    "dockerfile": Files("dockerfile containerfile", stems="Dockerfile Containerfile", names="dockerfile"),
    "elixir": Files("ex exs", programs="elixir"),
    "erlang": Files("erl hrl escript", programs="escript"),
    "flow": Files("js jsx"),
    "graphql": Files("graphql graphqls gql"),
    "groovy": Files("groovy gvy gradle jenkinsfile", stems="Jenkinsfile", programs="groovy"),
    "haskell": Files("hs", programs="runghc runhaskell"),
    "hcl": Files("hcl tf tfvars tofu nomad"),
    "html": Files("html htm xhtml vue svelte"),
    "javascript": Files("mjs cjs es6 jsm", names="Jakefile", programs="node nodejs"),
    "json": Files("json jsonc webmanifest code-workspace avsc", names=".babelrc .eslintrc .jshintrc .swcrc"),
    "julia": Files("jl", programs="julia"),
    "kotlin": Files("kt kts"),
    "lua": Files("lua rockspec", names=".luacheckrc", programs="lua luajit"),
    "make": Files("mk mak make", names="makefile", stems="Makefile GNUmakefile Kbuild", programs="make"),
    "markdown": Files("md markdown mdx"),
    "objective_c": Files("m mm"),
    "ocaml": Files("ml mli", programs="ocaml"),
    "perl": Files("pl pm t psgi", names="cpanfile", programs="perl"),
    "php": Files("php phtml module ctp php3 php4 php5 php7", programs="php"),
    "powershell": Files("ps1 psm1", programs="pwsh"),
    "protobuf": Files("proto"),
    "python": Files(
        "py pyi pyw bzl bazel star gyp gypi wsgi",
        names="BUILD WORKSPACE BUCK Tiltfile SConstruct SConscript wscript",
        programs="python pypy uv",
    ),
    "r": Files("r", names=".Rprofile", programs="Rscript"),
    "restructuredtext": Files("rst rest"),
    "ruby": Files(
        "rb rake gemspec ru podspec jbuilder thor rbi",
        names="Rakefile rakefile Gemfile Guardfile Podfile Fastfile Appfile Vagrantfile Brewfile Capfile Berksfile"
        " Dangerfile Thorfile Appraisals",
        programs="ruby jruby",
    ),
    "rust": Files("rs"),
    "scala": Files("scala sc sbt mill", programs="scala scala-cli"),
    "scss": Files("scss less"),
    "solidity": Files("sol"),
    "sql": Files("sql ddl psql pgsql plsql pks pkb"),
    "swift": Files("swift", programs="swift"),
    "toml": Files("toml", names="Pipfile"),
    "typescript": Files("ts mts cts", programs="deno bun ts-node tsx"),
    "yaml": Files("yaml yml cff", names=".clang-format .clang-tidy"),
}
_MODULES = [name[:-3] for name in os.listdir(os.path.dirname(__file__) + "/languages") if name.endswith(".py")]
FILES = {module: _ROWS.get(module, Files(module)) for module in sorted(_MODULES) if module != "__init__"}
OPENINGS = {b"<?php": "php"}  # the first bytes of a file whose name says nothing
# Besides names without one, the extensions with which a file's start is worth a look.
VAGUE_EXTENSIONS = "inc install theme profile engine test cgi fcgi in run script hook".split()
