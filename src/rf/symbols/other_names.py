"""Known languages under other names. A language's own module has only its usual extensions and file names."""

from typing import NamedTuple


class OtherNames(NamedTuple):
    """Each is a list of words."""

    extensions: str = ""
    file_names: str = ""
    stems: str = ""  # names that any extension may follow, as in Dockerfile.dev
    interpreters: str = ""


OTHER_NAMES = {
    "bash": OtherNames(
        "command ebuild eclass zsh-theme",
        ".bashrc .bash_profile .bash_aliases .bash_login .bash_logout .profile .zshrc .zshenv .zprofile PKGBUILD APKBUILD",
        interpreters="sh bash zsh ksh mksh dash ash bats",
    ),
    "clojure": OtherNames(interpreters="bb clojure"),
    "cpp": OtherNames("tpp ixx cppm"),
    "csharp": OtherNames("cake"),
    "dart": OtherNames(interpreters="dart"),
    "dockerfile": OtherNames(stems="Dockerfile Containerfile"),
    "elixir": OtherNames(interpreters="elixir"),
    "erlang": OtherNames(interpreters="escript"),
    "groovy": OtherNames("jenkinsfile", stems="Jenkinsfile", interpreters="groovy"),
    "haskell": OtherNames(interpreters="runghc runhaskell"),
    "javascript": OtherNames("es6 jsm gs", "Jakefile", interpreters="node nodejs"),
    "json": OtherNames("webmanifest code-workspace avsc", ".babelrc .eslintrc .jshintrc .swcrc"),
    "julia": OtherNames(interpreters="julia"),
    "lua": OtherNames("rockspec", ".luacheckrc", interpreters="lua luajit"),
    "make": OtherNames(stems="Makefile GNUmakefile Kbuild", interpreters="make"),
    "ocaml": OtherNames(interpreters="ocaml"),
    "perl": OtherNames(file_names="cpanfile", interpreters="perl"),
    "php": OtherNames("module ctp php3 php4 php5 php7", interpreters="php"),
    "powershell": OtherNames(interpreters="pwsh"),
    "python": OtherNames(
        "bzl bazel star sky gyp gypi wsgi tac",
        "BUILD WORKSPACE BUCK Tiltfile SConstruct SConscript wscript",
        interpreters="python pypy uv",
    ),
    "r": OtherNames(file_names=".Rprofile", interpreters="Rscript"),
    "ruby": OtherNames(
        "podspec jbuilder thor rbi rbw",
        "Rakefile rakefile Gemfile Guardfile Podfile Fastfile Appfile Vagrantfile Brewfile Capfile Berksfile Dangerfile"
        " Thorfile Appraisals",
        interpreters="ruby jruby",
    ),
    "scala": OtherNames(interpreters="scala scala-cli"),
    "swift": OtherNames(interpreters="swift"),
    "toml": OtherNames(file_names="Pipfile"),
    "typescript": OtherNames(interpreters="deno bun ts-node tsx"),
    "yaml": OtherNames("cff", ".clang-format .clang-tidy"),
}
OPENINGS = {b"<?php": "php"}  # the first bytes of a file whose name says nothing
# Besides names without one, the extensions with which a file's start is worth a look.
VAGUE_EXTENSIONS = "inc install theme profile engine test cgi fcgi in run script hook".split()
