"""Which file the specifier of an import stands for."""

import re
from collections.abc import Iterator
from functools import cache, cached_property

from rf.symbols.resolvers.javascript.manifests import Manifests, mapped, mapping, strings_in
from rf.symbols.resolvers.project import Project, folder_of, folders_above, join
from rf.symbols.resolvers.values import Foreign, Module

_TYPESCRIPT_FIRST = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".vue", ".svelte")
_JAVASCRIPT_FIRST = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte", ".d.ts")
_EMITTED = re.compile(r"(?:\.d)?\.(?P<flavour>[cm]?)[jt]sx?$")
_BUILT = re.compile(r"^(?:\./)?(?:dist|lib|build|out|esm?|cjs|types)(?:/(?:esm?|cjs|types|src|dev|prod))*/")
_ASSET = re.compile(r"\.(?:json|css|s[ac]ss|less|svg|png|jpe?g|gif|webp|woff2?|html|md|ya?ml)(?:\?.*)?$")
_PACKAGE = re.compile(r"(?P<name>(?:@[^/]+/)?[^/]*)/?(?P<rest>.*)", re.DOTALL)
_DEPENDENCIES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_NODE = frozenset(
    """assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain
    events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl stream
    string_decoder timers tls tty url util v8 vm worker_threads zlib""".split()
)


class Modules:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.manifests = Manifests(project)
        self._found = cache(self._find_module)

    def find(self, importer: str, specifier: str) -> Module | Foreign | None:
        """Unknown unless it is found or is surely a library's: a bundler's alias may lead anywhere."""
        endings = _TYPESCRIPT_FIRST if importer.endswith(("ts", "tsx")) else _JAVASCRIPT_FIRST
        return self._found(folder_of(importer), specifier, endings)

    def _find_module(self, folder: str, specifier: str, endings: tuple[str, ...]) -> Module | Foreign | None:
        """A package's typings may wrap all that it exports in `declare module "its name"`."""
        found = self._find(folder, specifier, endings)
        if isinstance(found, Module) and found.path.endswith(".d.ts"):
            wrapper = rb"declare\s+module\s+['\"]%b['\"]" % re.escape(specifier.encode())
            if re.search(wrapper, self.project.read(found.path) or b""):
                return Module(found.path, specifier)
        return found

    def _find(self, folder: str, specifier: str, endings: tuple[str, ...]) -> Module | Foreign | None:
        if _ASSET.search(specifier) and "/" in specifier:
            return self._first([join(folder, specifier)], endings) or Foreign(specifier)
        if specifier.startswith((".", "/")):
            is_folder = specifier.rpartition("/")[2] in ("", ".", "..")
            path = join(folder, specifier) + ("/" if is_folder else "")
            return self._first([path], endings) or self._first(self._entries(path, ""), endings)
        above = [folder, *folders_above(folder)]
        for each in above:
            for paths in self.manifests.paths_in(each):
                for path in paths.candidates(specifier):
                    if found := self._first([path], endings) or self._first(self._entries(path, ""), endings):
                        return found
            stated = mapped(self.manifests.package(each).get("imports"), specifier)
            if found := self._first(self._sources(each, stated), endings):
                return found
        return self._package(above, specifier, endings)

    def _package(self, above: list[str], specifier: str, endings: tuple[str, ...]) -> Module | Foreign | None:
        parts = _PACKAGE.fullmatch(specifier)
        assert parts
        name = parts["name"]
        if name in _NODE or name.startswith(("node:", "bun:", "npm:", "jsr:", "http:", "https:")):
            return Foreign(specifier.removeprefix("node:"))
        home = self._home_of(name, above)
        if isinstance(home, str):
            return self._first(self._entries(home, parts["rest"]), endings)
        return Foreign(specifier) if home or name == "react" else None

    def _home_of(self, name: str, above: list[str]) -> str | Foreign | None:
        """The folder of a package that is the project's own."""
        versions = []
        for folder in above:
            package = self.manifests.package(folder)
            if package.get("name") == name:
                return folder
            if self.project.is_folder(installed := join(folder, "node_modules", name)):
                real = self.project.real(installed)
                return Foreign(name) if "/node_modules/" in real else real
            for version in (mapping(package.get(kind)).get(name) for kind in _DEPENDENCIES):
                if isinstance(version, str) and version.startswith(("file:", "link:")):
                    return join(folder, version.partition(":")[2])
                versions.append(version)
        is_listed = any(versions)
        if (not is_listed or any(map(self._is_workspace, above))) and name in self._own_packages:
            return self._own_packages[name]
        return Foreign(name) if is_listed and not any("workspace:" in str(each) for each in versions) else None

    def _is_workspace(self, folder: str) -> bool:
        markers = (join(folder, name) for name in ("pnpm-workspace.yaml", "lerna.json", "rush.json"))
        return "workspaces" in self.manifests.package(folder) or any(map(self.project.is_file, markers))

    @cached_property
    def _own_packages(self) -> dict[str, str]:
        """Of several with one name, the one nearest to the top."""
        paths = sorted(self.project.files_named("package.json"), key=lambda path: -path.count("/"))
        return {str(self.manifests.read(path).get("name")): folder_of(path) for path in paths}

    def _entries(self, home: str, inner: str) -> Iterator[str]:
        package = self.manifests.package(home)
        exports = package.get("exports")
        if any(key.startswith(".") for key in mapping(exports)):
            stated = mapped(exports, f"./{inner}" if inner else ".")
        else:
            stated = [] if inner else strings_in(exports)
        if not inner:
            stated += strings_in([package.get(key) for key in ("source", "module", "main", "types")])
        yield from self._sources(home, stated, f"src/{inner}" if package else "")
        yield join(home, inner) + "/" * (not inner)

    def _sources(self, home: str, stated: list[str], customary: str = "") -> Iterator[str]:
        """A manifest names what is built. Its source is meant, if that can be found."""
        yield from (join(home, _BUILT.sub("src/", each)) for each in stated if _BUILT.match(each) or "src/" in each)
        if customary:
            yield join(home, customary) + "/" * customary.endswith("/")
        yield from (join(home, each) for each in sorted(stated, key=lambda each: ".d." in each))

    def _first(self, paths: Iterator[str] | list[str], endings: tuple[str, ...]) -> Module | Foreign | None:
        for path in paths:
            for candidate in _spellings(path, endings):
                if self.project.is_file(candidate):
                    return Foreign(path) if self._is_a_dependency(candidate) else Module(candidate)
        return None

    def _is_a_dependency(self, path: str) -> bool:
        """Unless the caller searches that very package."""
        is_searched = any("/node_modules/" in root and path.startswith(root) for root in self.project.roots)
        return "/node_modules/" in path and not is_searched

    def names_of(self, path: str) -> set[str]:
        """The words of which an import of this file has one, unless it is made of dots alone."""
        stem = re.sub(r"(?:\.d)?\.\w+$", "", path.rpartition("/")[2])
        names = {stem, folder_of(path).rpartition("/")[2]} if stem == "index" else {stem}
        for folder in folders_above(path):
            package = self.manifests.package(folder)
            specifiers = [f"{package['name']}/{key}" for key in mapping(package.get("exports")) if "name" in package]
            specifiers += [str(package.get("name", "")), *mapping(package.get("imports"))]
            specifiers += [key for paths in self.manifests.paths_in(folder) for key in mapping(paths.patterns)]
            for specifier in (each.replace("/./", "/").removesuffix("/.") for each in specifiers):
                is_exact = specifier and "*" not in specifier
                if is_exact and self._find(folder, specifier, _TYPESCRIPT_FIRST) == Module(path):
                    names.add(specifier.rpartition("/")[2])
        return names

    def is_entry(self, path: str) -> bool:
        """Whether a folder's name, or `..`, can stand for it."""
        entries = (self._find(folder, ".", _JAVASCRIPT_FIRST) for folder in list(folders_above(path))[:3])
        return "/index." in path or Module(path) in entries


def _spellings(path: str, endings: tuple[str, ...]) -> Iterator[str]:
    if emitted := _EMITTED.search(path):  # TypeScript imports a.ts as a.js
        stem, flavour = path[: emitted.start()], emitted["flavour"]
        if endings == _JAVASCRIPT_FIRST:
            yield path
        yield from (f"{stem}.{flavour}ts", f"{stem}.tsx", f"{stem}.d.{flavour}ts", path, f"{stem}.jsx")
    elif path.endswith((".vue", ".svelte")):
        yield path
    if not path.endswith("/"):
        yield from (path + ending for ending in endings)
    yield from (f"{path.rstrip('/')}/index{ending}" for ending in endings)
