"""pyright, asked for the definition of every name that some function or class of the project also has."""

import ast
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from bench.relations.oracles import Definition, Truth
from bench.relations.oracles.lsp import Server

KEYWORDS = {ast.FunctionDef: "def ", ast.AsyncFunctionDef: "async def ", ast.ClassDef: "class "}
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def ask(project: Path, tools: Path) -> Truth:
    program = tools / "pyright/node_modules/.bin/pyright-langserver"
    if not program.exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", tools / "pyright", "pyright"], check=True)
    listed = subprocess.run(["rg", "--files", "-g", "*.py"], cwd=project, capture_output=True, text=True).stdout
    trees = {file: tree for file in sorted(listed.splitlines()) if (tree := _parsed(project / file))}
    by_place = {}
    for file, tree in trees.items():
        by_place |= _definitions(file, tree)
    words = {definition["name"] for definition in by_place.values()}
    words |= {node.asname for tree in trees.values() for node in ast.walk(tree) if isinstance(node, ast.alias)}
    unresolved = defaultdict(list)
    interpreter = project / ".venv/bin/python"
    settings = {"python": {"pythonPath": str(interpreter)} if interpreter.exists() else {}}
    with Server([str(program), "--stdio"], project, settings) as server:
        for file, tree in trees.items():
            lines = (project / file).read_bytes().splitlines()
            server.open(file, "python")
            for word, line, offset in _names(tree):
                if word in words and not word.startswith("__"):
                    column = len(lines[line - 1][:offset].decode(errors="replace").encode("utf-16-le")) // 2
                    places = server.definitions(file, line, column)
                    if not places:
                        unresolved[word].append((file, line))
                    for place in places:
                        if place in by_place:
                            by_place[place]["uses"].append((file, line))
            server.close(file)
    definitions = {id(each): each for each in by_place.values() if not each["name"].startswith("__")}
    return Truth(files=list(trees), definitions=list(definitions.values()), unresolved=unresolved)


def _parsed(path: Path) -> ast.Module | None:
    try:
        return ast.parse(path.read_bytes())
    except SyntaxError:
        return None


def _definitions(file: str, scope: ast.AST) -> dict[tuple[str, int, int], Definition]:
    """By place. Overloads, and a property's getter and setter, share one. Those inside functions are left out."""
    found, by_name = {}, {}
    for node in _statements(scope):
        is_method = isinstance(scope, ast.ClassDef) and isinstance(node, FUNCTIONS)
        new = Definition(
            file=file, line=node.lineno, name=node.name, kind="method" if is_method else "function", uses=[]
        )
        found[file, node.lineno, node.col_offset + len(KEYWORDS[type(node)])] = by_name.setdefault(node.name, new)
        if isinstance(node, ast.ClassDef):
            found |= _definitions(file, node)
    return found


def _statements(scope: ast.AST) -> Iterator[ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef]:
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            yield node
        elif isinstance(node, ast.stmt | ast.ExceptHandler):
            yield from _statements(node)


def _names(tree: ast.Module) -> Iterator[tuple[str, int, int]]:
    """Each word that may be a use, with its line and byte offset. pyright also reads annotations in strings."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            yield node.id, node.lineno, node.col_offset
        elif isinstance(node, ast.Attribute):
            yield node.attr, node.end_lineno, node.end_col_offset - len(node.attr.encode())
        elif isinstance(node, ast.alias) and "." not in node.name:
            yield node.name, node.lineno, node.col_offset
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and _is_plain(node):
            for word in re.finditer(r"\w+", node.value):
                yield word[0], node.lineno, node.col_offset + 1 + word.start()


def _is_plain(string: ast.Constant) -> bool:
    is_as_typed = (
        string.lineno == string.end_lineno and string.end_col_offset - string.col_offset == len(string.value) + 2
    )
    return is_as_typed and re.fullmatch(r"[\w.]+(?:(?:\[| \| )[\w.\[\], |]+)?", string.value) is not None
