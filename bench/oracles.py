"""What tools other than rf say a project defines: Python's `ast` for Python, and Universal Ctags for the rest.

Ctags gives no last line for TypeScript and Rust. There a function ends at the first closing brace that is indented
like its first line, which holds for formatted code and shares nothing with a parser. Ctags also skips whatever
is inside a Rust macro call, so it is shown a copy in which each `cfg_name! {` line opens a module instead.
"""

import ast
import json
import os
import random
import re
import shutil
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

SUFFIXES = {
    "python": (".py",),
    "typescript": (".ts", ".tsx"),
    "go": (".go",),
    "rust": (".rs",),
    "java": (".java",),
    "c": (".c", ".h"),
}
LEFT_OUT = {".git", ".venv", "node_modules", "target"}
FUNCTION_KINDS = {"function", "func", "method", "singletonMethod", "generator"}
TYPE_KINDS = {"class", "struct", "union", "enum", "interface", "typedef", "type", "talias", "alias", "annotation"}
TYPE_KINDS |= {"trait", "object", "typealias"}
VALUE_KINDS = {"constant", "const", "variable", "var", "field", "enumerator", "enumConstant", "methodSpec", "property"}
VALUE_KINDS |= {"member", "accessor"}
ANONYMOUS = re.compile("__anon|<lambda>|[Aa]nonymous(?:Function|Class|Object)")
RUST_ITEM_MACRO = re.compile(rb"(?m)^( *)(?:cfg_\w+|feature|pin_project)! \{$")
WORD = re.compile(rb"[A-Za-z_]\w{3,}")


class Definition(NamedTuple):
    name: str  # not qualified
    kind: str  # function, type, macro, module or value
    file: str  # relative to the project
    line: int
    end_line: int | None


class Oracle:
    def __init__(self, folder: Path, language: str, files: list[str] | None = None) -> None:
        """Read the project's files in one language, or only the given ones."""
        self.folder = folder
        self.files = source_files(folder, language) if files is None else files
        found = _by_ast(folder, self.files) if language == "python" else _by_ctags(folder, self.files, language)
        self.definitions: dict[str, list[Definition]] = defaultdict(list)
        self.functions: dict[str, list[Definition]] = defaultdict(list)  # by file, and only those with an end
        for definition in found:
            self.definitions[definition.name].append(definition)
            if definition.kind == "function" and definition.end_line:
                self.functions[definition.file].append(definition)

    def defining_files(self, name: str) -> set[str]:
        return {definition.file for definition in self.definitions.get(name, [])}

    def draw_names(self, count: int, seed: int = 1) -> list[str]:
        """Different names of functions, types and macros, each as likely as the number of files that use it."""
        dice = random.Random(seed)
        uses: Counter[bytes] = Counter()
        for file in dice.sample(self.files, min(len(self.files), 3000)):
            uses.update(set(WORD.findall((self.folder / file).read_bytes())))
        names = sorted(
            name
            for name, definitions in self.definitions.items()
            if uses[name.encode()] and any(definition.kind not in ("value", "module") for definition in definitions)
        )
        # Sorting by an exponential clock is a weighted draw without replacement.
        return sorted(names, key=lambda name: dice.expovariate(uses[name.encode()]))[:count]

    def draw_lines(self, count: int, seed: int = 1) -> list[tuple[str, int]]:
        """(file, line) for lines inside functions, each function as likely as it is long. Some lines are blank."""
        dice = random.Random(seed)
        functions = sorted(function for in_file in self.functions.values() for function in in_file)
        drawn = dice.choices(functions, [found.end_line - found.line + 1 for found in functions], k=count)
        return [(found.file, dice.randint(found.line, found.end_line)) for found in drawn]

    def enclosing(self, file: str, line: int) -> Definition | None:
        """The innermost function around a line."""
        around = [found for found in self.functions.get(file, []) if found.line <= line <= found.end_line]
        return max(around, key=lambda found: found.line, default=None)


def source_files(folder: Path, language: str) -> list[str]:
    files = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in LEFT_OUT]
        paths = (Path(parent, name) for name in names if name.endswith(SUFFIXES[language]))
        files += [str(path.relative_to(folder)) for path in paths if not path.is_symlink()]
    return sorted(files)


def _by_ast(folder: Path, files: list[str]) -> Iterator[Definition]:
    for file in files:
        try:
            tree = ast.parse((folder / file).read_bytes())
        except SyntaxError:
            continue
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                kind = "type" if isinstance(node, ast.ClassDef) else "function"
                line = min(part.lineno for part in (node, *node.decorator_list))
                yield Definition(node.name, kind, file, line, node.end_lineno)
            if isinstance(node, ast.Module | ast.ClassDef):
                for statement in node.body:
                    if isinstance(statement, ast.Assign | ast.AnnAssign):
                        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
                        for target in targets:
                            if isinstance(target, ast.Name):
                                yield Definition(target.id, "value", file, statement.lineno, statement.end_lineno)


def ctags(folder: Path, files: list[str], *options: str) -> list[dict[str, Any]]:
    program = shutil.which("ctags-universal") or shutil.which("ctags")
    if program is None:
        raise SystemExit("Universal Ctags is not installed. On Debian: apt-get install universal-ctags")
    command = [program, "--options=NONE", "--quiet", *options, "--output-format=json", "--fields=NFKnelsp"]
    command += ["--sort=no", "-f", "-", "-L", "-"]
    listing = subprocess.run(command, cwd=folder, input="\n".join(files).encode(), capture_output=True, check=True)
    return [json.loads(row) for row in listing.stdout.decode(errors="replace").split("\n") if row]


def _by_ctags(folder: Path, files: list[str], language: str) -> Iterator[Definition]:
    with tempfile.TemporaryDirectory() as copy:
        if language == "rust":
            for file in files:
                Path(copy, file).parent.mkdir(parents=True, exist_ok=True)
                Path(copy, file).write_bytes(RUST_ITEM_MACRO.sub(rb"\1mod __anon {", (folder / file).read_bytes()))
        where = copy if language == "rust" else folder
        tags = ctags(Path(where), files, f"--language-force={language}")
    file, lines = "", []
    for tag in tags:
        kind, end_line = kind_of(tag["kind"]), tag.get("end")
        if kind is None or ANONYMOUS.match(tag["name"]):
            continue
        if kind == "function" and language in ("typescript", "rust"):
            if tag["path"] != file:
                file, lines = tag["path"], (folder / tag["path"]).read_bytes().split(b"\n")
            end_line = _end_by_indentation(lines, tag["line"])
        yield Definition(tag["name"], kind, tag["path"], tag["line"], end_line)


def kind_of(ctags_kind: str) -> str | None:
    for kind, ctags_kinds in (("function", FUNCTION_KINDS), ("type", TYPE_KINDS), ("value", VALUE_KINDS)):
        if ctags_kind in ctags_kinds:
            return kind
    return ctags_kind if ctags_kind in ("macro", "module") else None


def _end_by_indentation(lines: list[bytes], first: int) -> int | None:
    """The line of the brace that closes a function. None for a signature, or a function on one line."""
    header = lines[first - 1]
    if header.rstrip().endswith((b";", b"}")):
        return None
    indent = header[: len(header) - len(header.lstrip())]
    for number, line in enumerate(lines[first:], first + 1):
        rest = line.removeprefix(indent).rstrip()
        if rest in (b"}", b"},") and line.startswith(indent):
            return number
        if rest and not rest[:1].isspace() and not rest.endswith((b"{", b"where", b"(", b"<", b")")):
            return None
    return None
