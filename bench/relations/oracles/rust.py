"""rust-analyzer's index of a workspace, with all features on. Nothing is built, and dependencies stay unresolved.

It wants the `usr` folder of Debian's rust-web-analyzer and rust-web-src, with the libraries they need, as TOOLS/rust.
"""

import json
import os
import re
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from bench.relations.oracles import Definition, Place, Truth

DEFINING = re.compile(r"(?P<indent> *).*\b(?P<keyword>fn|struct|enum|trait|union|type) +\Z")


def ask(project: Path, tools: Path) -> Truth:
    environment = os.environ | {
        "LD_LIBRARY_PATH": str(next(tools.glob("rust/lib/*-linux-gnu"))),
        "CARGO_NET_OFFLINE": "true",
    }
    with tempfile.TemporaryDirectory() as folder:
        described = {"sysroot_src": str(next(tools.glob("rust/src/*/library")))}
        Path(folder, "rust-project.json").write_text(json.dumps(described | {"crates": _crates(project)}))
        command = [tools / "rust/bin/rust-analyzer", "lsif", folder]
        said = subprocess.run(command, env=environment, capture_output=True, check=True)
    return _truth(Index(project, [json.loads(line) for line in said.stdout.splitlines()]))


def _crates(project: Path) -> list[dict[str, Any]]:
    command = ["cargo", "metadata", "--no-deps", "--offline", "--format-version", "1"]
    packages = json.loads(subprocess.run(command, cwd=project, stdout=subprocess.PIPE, check=True).stdout)["packages"]
    targets = [(package, target) for package in packages for target in package["targets"]]
    libraries = {package["name"]: index for index, (package, target) in enumerate(targets) if "lib" in target["kind"]}
    system = ["test", "unix", "debug_assertions", 'target_os="linux"', 'target_family="unix"']
    crates = []
    for package, target in targets:
        is_library = "lib" in target["kind"]
        needed = {each["name"] for each in package["dependencies"] if not is_library or each["kind"] is None}
        needed |= set() if is_library else {package["name"]}
        used = [libraries[name] for name in sorted(needed & libraries.keys())]
        crates.append(
            {
                "root_module": target["src_path"],
                "edition": target["edition"],
                "deps": [{"crate": index, "name": targets[index][1]["name"].replace("-", "_")} for index in used],
                "cfg": system + [f'feature="{name}"' for name in package["features"]],
                "is_workspace_member": True,
            }
        )
    return crates


class Name(NamedTuple):
    file: str
    line: int
    column: int
    word: str


class Index:
    """LSIF's graph, as far as it is about the project's files."""

    def __init__(self, project: Path, graph: list[dict[str, Any]]) -> None:
        self.edges = defaultdict(list)
        for each in graph:
            if each["type"] == "edge":
                self.edges[each["label"], each["outV"]] += each.get("inVs") or [each["inV"]]
        self.lines: dict[str, list[str]] = {}
        self.names: dict[int, Name] = {}
        by_id = {each["id"]: each for each in graph}
        for document in graph:
            path = Path(document.get("uri", "/").removeprefix("file://"))
            if path.is_relative_to(project):
                file = path.relative_to(project).as_posix()
                self.lines[file] = path.read_text(errors="replace").split("\n")
                for vertex in self.edges["contains", document["id"]]:
                    self.names[vertex] = self._name(file, by_id[vertex]["start"], by_id[vertex]["end"])

    def _name(self, file: str, start: dict[str, int], end: dict[str, int]) -> Name:
        word = self.lines[file][start["line"]][start["character"] : end["character"]]
        return Name(file, start["line"] + 1, start["character"], word)

    def defining(self, vertex: int) -> set[Name]:
        """The names that define what this one means."""
        vertices = [vertex]
        for label in ("next", "textDocument/definition", "item"):
            vertices = [following for each in vertices for following in self.edges[label, each]]
        return {self.names[each] for each in vertices if each in self.names}

    def is_use(self, name: Name) -> bool:
        before = self.lines[name.file][name.line - 1][: name.column]
        return name.word not in ("Self", "self") and not DEFINING.match(before)


def _truth(index: Index) -> Truth:
    definitions = {}
    spellings = defaultdict(set)  # the definitions' own words, by each word that stands for one, such as an alias
    for vertex, name in index.names.items():
        for defining in index.defining(vertex):
            if defining not in definitions:
                definitions[defining] = _definition(index.lines[defining.file], *defining)
            if definitions[defining]:
                spellings[defining.word].add(defining.word)
                if index.is_use(name):
                    spellings[name.word].add(defining.word)
                    definitions[defining]["uses"].append((name.file, name.line))
    found = list(filter(None, definitions.values()))
    return Truth(files=sorted(index.lines), definitions=found, unresolved=_unresolved(index, spellings))


def _unresolved(index: Index, spellings: dict[str, set[str]]) -> dict[str, list[Place]]:
    """The index lacks much of what stands in macros, and under the attributes of dependencies."""
    indexed = {(name.file, name.line, name.column) for name in index.names.values()}
    found = defaultdict(list)
    for file, lines in index.lines.items():
        for number, line in enumerate(lines, 1):
            for word in re.finditer(r"\w+", line):
                if (file, number, word.start()) not in indexed:
                    for own in spellings.get(word[0], ()):
                        found[own].append((file, number))
    return found


def _definition(lines: list[str], file: str, line: int, column: int, word: str) -> Definition | None:
    """A function in an impl or a trait is a method. An associated type is left out."""
    found = DEFINING.match(lines[line - 1][:column])
    if not found or not word.isidentifier():
        return None
    outer = re.compile(rf" {{{max(0, len(found['indent']) - 4)}}}(?!where\b)[a-z]")
    header = next((text for text in reversed(lines[: line - 1]) if outer.match(text)), "") if found["indent"] else ""
    is_member = re.search(r"\b(?:impl|trait)\b", header) and not re.search(r"\bfn\b", header)
    if is_member and found["keyword"] != "fn":
        return None
    return Definition(file=file, line=line, name=word, kind="method" if is_member else "function", uses=[])
