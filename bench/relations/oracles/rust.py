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
from typing import Any

from bench.relations.oracles import Definition, Truth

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
    return _truth(project, [json.loads(line) for line in said.stdout.splitlines()])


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


def _truth(project: Path, graph: list[dict[str, Any]]) -> Truth:
    by_id = {each["id"]: each for each in graph}
    edges = defaultdict(dict)
    for each in graph:
        if each["type"] == "edge":
            edges[each["label"]].setdefault(each["outV"], []).extend(each.get("inVs") or [each["inV"]])
    lines, places = {}, {}
    for document, ranges in edges["contains"].items():
        path = Path(by_id[document]["uri"].removeprefix("file://"))
        if path.is_relative_to(project):
            file = path.relative_to(project).as_posix()
            lines[file] = path.read_text(errors="replace").split("\n")
            for each in ranges:
                start, end = by_id[each]["start"], by_id[each]["end"]
                word = lines[file][start["line"]][start["character"] : end["character"]]
                places[each] = file, start["line"] + 1, start["character"], word
    definitions, resolved = {}, defaultdict(set)
    for each, place in places.items():
        resolved[place[3]].add(place[:2])
        results = [
            one for shared in edges["next"].get(each, ()) for one in edges["textDocument/definition"].get(shared, ())
        ]
        for defining in {places.get(meant) for result in results for meant in edges["item"].get(result, ())} - {None}:
            if defining not in definitions:
                definitions[defining] = _definition(lines[defining[0]], *defining)
            is_declared_here = DEFINING.match(lines[place[0]][place[1] - 1][: place[2]])
            if (
                definitions[defining]
                and place != defining
                and not is_declared_here
                and place[3] not in ("Self", "self")
            ):
                definitions[defining]["uses"].append(place[:2])
    found = [each for each in definitions.values() if each]
    words, unresolved = {each["name"] for each in found}, defaultdict(list)
    for file, texts in lines.items():
        for number, text in enumerate(texts, 1):
            for word in words.intersection(re.findall(r"\w+", text)):
                if (file, number) not in resolved[word]:
                    unresolved[word].append((file, number))
    return Truth(files=sorted(lines), definitions=found, unresolved=unresolved)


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
