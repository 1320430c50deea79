"""What a project's manifests say: its name, how it is built and tested, and where it starts."""

import re
import tomllib
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import orjson

# In the order in which they are told.
TASKS = ("build", "test", "check", "lint", "typecheck", "dev", "start", "run", "all", "install", "help")
MOST_TASKS = 5
PACKAGE_MANAGERS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
PYTHON_INSTALLERS = {"uv.lock": "uv sync", "poetry.lock": "poetry install", "pdm.lock": "pdm install"}
PYTHON_TOOLS = {"pytest": "pytest", "tox": "tox", "ruff": "ruff check", "mypy": "mypy"}


@dataclass(frozen=True)
class Manifest:
    name: str = ""
    description: str = ""
    commands: list[str] = field(default_factory=list)
    entries: dict[str, str] = field(default_factory=dict)  # what each path is, from the manifest's folder
    is_private: bool = False  # it isn't published


# Gets the manifest's text, and the names of the files beside it.
Reader = Callable[[str, Collection[str]], Manifest]


def _table(value: Any, *keys: str) -> dict[str, Any]:
    """Empty where a manifest lacks it, or has something else in its place."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _text(table: dict[str, Any], key: str) -> str:
    value = table.get(key)
    return value if isinstance(value, str) else ""


def _found(pattern: str, text: str) -> str:
    found = re.search(pattern, text, re.MULTILINE)
    return found[1] if found else ""


def _tasks(runner: str, defined: Collection[str]) -> list[str]:
    return [f"{runner} {task}" for task in TASKS if task in defined][:MOST_TASKS]


def _package_json(text: str, beside: Collection[str]) -> Manifest:
    package = _table(orjson.loads(text))
    by_lock = next((manager for lock, manager in PACKAGE_MANAGERS.items() if lock in beside), "npm")
    manager = _text(package, "packageManager").partition("@")[0]
    manager = manager if manager in PACKAGE_MANAGERS.values() else by_lock
    name, programs = _text(package, "name"), _table(package, "bin") or {"": package.get("bin")}
    entries = {path: f"command {program or name}" for program, path in programs.items() if isinstance(path, str)}
    exported = package.get("exports")
    while isinstance(exported, dict) and exported:  # conditions nest, and any of them leads to the same source
        exported = exported.get(".") or next(iter(exported.values()))
    for path in (_text(package, "main"), exported, "index.js"):
        if path and isinstance(path, str):
            entries.setdefault(path, f"package {name}".strip())
    commands = _tasks(f"{manager} run", _table(package, "scripts"))
    return Manifest(name, _text(package, "description"), commands, entries, is_private=package.get("private") is True)


def _pyproject(text: str, beside: Collection[str]) -> Manifest:
    settings = tomllib.loads(text)
    project = _table(settings, "project") or _table(settings, "tool", "poetry")
    commands = [next((command for lock, command in PYTHON_INSTALLERS.items() if lock in beside), "pip install -e .")]
    commands += [command for tool, command in PYTHON_TOOLS.items() if tool in _table(settings, "tool")]
    scripts = _table(project, "scripts")
    entries = {_text(scripts, name).partition(":")[0].replace(".", "/"): f"command {name}" for name in scripts}
    return Manifest(_text(project, "name"), _text(project, "description"), commands, entries)


def _setup_py(text: str, beside: Collection[str]) -> Manifest:
    scripts = re.findall(r"""["']([\w-]+) ?= ?([\w.]+):[\w.]+["']""", text)
    entries = {module.replace(".", "/"): f"command {name}" for name, module in scripts}
    name, description = (_found(rf"""\b{key} ?= ?["']([^"'\n]+)""", text) for key in ("name", "description"))
    return Manifest(name, description, ["pip install -e ."], entries)


def _cargo(text: str, beside: Collection[str]) -> Manifest:
    settings = tomllib.loads(text)
    package, programs = _table(settings, "package"), settings.get("bin")
    name = _text(package, "name")
    entries = {"src/main.rs": f"command {name}"}
    for program in map(_table, programs if isinstance(programs, list) else ()):
        entries[_text(program, "path")] = f"command {_text(program, 'name')}"
    entries[_text(_table(settings, "lib"), "path") or "src/lib.rs"] = f"crate {name}"
    commands = ["cargo build", "cargo test --workspace" if "workspace" in settings else "cargo test"]
    return Manifest(name, _text(package, "description"), commands, entries)


def _go_mod(text: str, beside: Collection[str]) -> Manifest:
    return Manifest(_found(r"^module (\S+)", text), commands=["go build ./...", "go test ./..."])


def _maven(text: str, beside: Collection[str]) -> Manifest:
    before, _, rest = text.partition("<parent>")
    own = (before + rest.partition("</parent>")[2]).partition("<dependencies>")[0]
    name, description = (_found(f"<{tag}>([^<]+)", own) for tag in ("artifactId", "description"))
    return Manifest(name, description, _tasks("./mvnw" if "mvnw" in beside else "mvn", ("test", "install")))


def _gradle(text: str, beside: Collection[str]) -> Manifest:
    return Manifest(commands=_tasks("./gradlew" if "gradlew" in beside else "gradle", ("build", "test")))


def _composer(text: str, beside: Collection[str]) -> Manifest:
    package = _table(orjson.loads(text))
    commands = ["composer install", *_tasks("composer", _table(package, "scripts"))]
    if "phpunit/phpunit" in _table(package, "require-dev"):
        commands.append("vendor/bin/phpunit")
    return Manifest(_text(package, "name"), _text(package, "description"), commands)


def _cmake(text: str, beside: Collection[str]) -> Manifest:
    commands = ["cmake -B build", "cmake --build build"]
    if re.search(r"enable_testing|add_test|\bCTest\b", text):
        commands.append("ctest --test-dir build")
    return Manifest(_found(r"^project\(\s*([\w-]+)", text), commands=commands)


def _gemspec(text: str, beside: Collection[str]) -> Manifest:
    return Manifest(description=_found(r"""\.summary\s*=\s*["']([^"'\n]+)""", text), commands=["bundle install"])


def _rakefile(text: str, beside: Collection[str]) -> Manifest:
    tasks = re.findall(r"task[ (]:?(\w+)", text) + (["test"] if "TestTask" in text else [])
    return Manifest(commands=_tasks("bundle exec rake", tasks) or ["bundle exec rake"])


def _with_targets(runner: str, target: str) -> Reader:
    return lambda text, _: Manifest(commands=_tasks(runner, re.findall(target, text, re.MULTILINE)) or [runner])


def _always(*commands: str) -> Reader:
    return lambda text, _: Manifest(commands=list(commands))


# By name or by extension, the most telling first.
READERS: dict[str, Reader] = {
    "pyproject.toml": _pyproject,
    "setup.py": _setup_py,
    "Cargo.toml": _cargo,
    "go.mod": _go_mod,
    "package.json": _package_json,
    "pom.xml": _maven,
    "build.gradle": _gradle,
    "build.gradle.kts": _gradle,
    "composer.json": _composer,
    "CMakeLists.txt": _cmake,
    ".gemspec": _gemspec,
    "Package.swift": _always("swift build", "swift test"),
    ".sln": _always("dotnet build", "dotnet test"),
    ".slnx": _always("dotnet build", "dotnet test"),
    ".csproj": _always("dotnet build"),
    "mix.exs": _always("mix compile", "mix test"),
    "build.sbt": _always("sbt compile", "sbt test"),
    "build.zig": _always("zig build"),
    "pubspec.yaml": _always("dart pub get", "dart test"),
    ".cabal": _always("cabal build", "cabal test"),
    "dune-project": _always("dune build", "dune test"),
    "project.clj": _always("lein test"),
    "rebar.config": _always("rebar3 compile", "rebar3 eunit"),
    "Project.toml": _always("julia --project -e 'using Pkg; Pkg.test()'"),
    "Makefile.PL": _always("perl Makefile.PL", "make test"),
    "foundry.toml": _always("forge build", "forge test"),
    ".rockspec": _always("luarocks make"),
    "Makefile": _with_targets("make", r"^([\w-]+) *:(?!=)"),
    "justfile": _with_targets("just", r"^([\w-]+)[^:\n]*:(?!=)"),
    "Rakefile": _rakefile,
    "tox.ini": _always("tox"),
    "noxfile.py": _always("nox"),
    "meson.build": _always("meson setup build", "meson test -C build"),
    "MODULE.bazel": _always("bazel build //...", "bazel test //..."),
    "Gemfile": _always("bundle install"),
    "requirements.txt": _always("pip install -r requirements.txt"),
}


def kind_of(name: str) -> str | None:
    """The key of its reader, if a file of this name is a manifest."""
    key = name if name in READERS else name[name.rfind(".") :]
    return key if key in READERS else None


def read(kind: str, text: str, beside: Collection[str]) -> Manifest:
    """One that is malformed is still worth naming, and says nothing."""
    try:
        return READERS[kind](text, beside)
    except (ValueError, RecursionError):
        return Manifest()
