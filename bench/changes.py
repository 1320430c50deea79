"""`rf diff` beside git diff and Python's ast, `rf log` beside git log -L, and a diff of 5,000 files."""

import ast
import json
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import rf
from bench.timing import RF, agree, output, peak_megabytes, row, table
from rf.app.cli.process import environment
from rf.app.totality import respond
from rf.core.session import Host

COMMITS, FUNCTIONS, MANY_FILES = 100, 100, 5000
CLONES = {"scrapy": "*.py", "zod": "*.ts"}  # each with the files whose commits and functions are sampled
GIT = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com"]


def git(clone: Path, *args: str) -> str:
    return output([*GIT, *args], clone).decode(errors="replace")


def envelope(clone: Path, *args: str) -> dict:
    answer = rf.call([*args, "--all", "--timeout", "0"], cwd=str(clone))
    agree(f"{args}: complete", answer["meta"].get("complete"), True)
    return answer


def functions_in(source: str) -> dict[str, list[str]]:
    """By qualified name, their syntax trees."""
    found: dict[str, list[str]] = {}

    def visit(node: ast.AST, owner: str) -> None:
        for child in ast.iter_child_nodes(node):
            is_function = isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef)
            if is_function:
                found.setdefault(owner + child.name, []).append(ast.dump(child))
            visit(child, f"{owner}{child.name}." if is_function or isinstance(child, ast.ClassDef) else owner)

    visit(ast.parse(source), "")
    return found


def changed_functions(clone: Path, old: str, new: str, word: str = "") -> Iterator[tuple[str, str]]:
    """By Python's ast, each with its file. Renames are git's. With `word`, only those of that last name."""
    holders = git(clone, "grep", "-lwF", f"def {word}", old, new, "--", "*.py").splitlines() if word else []
    for line in git(clone, "diff", "-M", "--name-status", old, new, "--", "*.py").splitlines():
        status, *paths = line.split("\t")
        if word and f"{old}:{paths[0]}" not in holders and f"{new}:{paths[-1]}" not in holders:
            continue
        try:
            before = functions_in("" if status == "A" else git(clone, "show", f"{old}:{paths[0]}"))
            after = functions_in("" if status == "D" else git(clone, "show", f"{new}:{paths[-1]}"))
        except SyntaxError:  # Python 2
            continue
        names = [name for name in before | after if before.get(name) != after.get(name)]
        yield from ((paths[-1], name) for name in names if word in ("", name.rpartition(".")[2]))


def named_in(rows: list[dict]) -> set[tuple[str, str]]:
    """A symbol that moved is named for both of its files."""
    return {
        (file, symbol["name"])
        for each in rows
        for symbol in each["symbols"]
        for file in (each["file"], symbol.get("old_file"), each.get("old_file"))
    }


def plain_bytes(clone: Path, revision: str) -> int:
    """Of all its pages."""
    size, cursor = 0, []
    while True:
        page = respond(["diff", revision, "--timeout", "0", *cursor], Host(environment(clone), json=False)).stdout
        size += len(page)
        found = re.search(rb"(?m)^Next: .* --cursor (\S+)$", page)
        if not found:
            return size
        cursor = ["--cursor", found[1].decode()]


def diffs(clone: Path, glob: str) -> None:
    commits = git(clone, "rev-list", "--no-merges", f"--max-count={COMMITS}", "HEAD", "--", glob).split()
    ratios, expected, named = [], 0, 0
    for commit in commits:
        ratios.append(plain_bytes(clone, f"{commit}^!") / len(output(["git", "diff", f"{commit}^", commit], clone)))
        if glob == "*.py":
            functions = set(changed_functions(clone, f"{commit}^", commit))
            expected += len(functions)
            named += len(functions & named_in(envelope(clone, "diff", f"{commit}^!")["data"])) if functions else 0
    share = f"{100 * named / expected:.1f}% of {expected}" if expected else ""
    row(clone.name, len(commits), share, statistics.median(ratios))


def sampled_functions(clone: Path, glob: str) -> list[tuple[str, dict]]:
    rows = json.loads(output([RF, "outline", ".", "-g", glob, "--skip", "ignore", "--all", "--json"], clone))["data"]
    functions = [
        (each["file"], symbol)
        for each in sorted(rows, key=lambda each: each["file"])
        for symbol in each["symbols"]
        if symbol["kind"] in ("function", "method") and symbol["end_line"] > symbol["line"]
    ]
    return random.Random(1).sample(functions, FUNCTIONS)


def edits_function(clone: Path, commit: str, name: str) -> bool:
    """By Python's ast: whether it changed, under each of its parents, any function whose last name is this."""
    parents = git(clone, "rev-list", "--parents", "-1", commit).split()[1:]
    word = name.rpartition(".")[2]
    return all(any(changed_functions(clone, parent, commit, word)) for parent in parents)


def logs(clone: Path, glob: str) -> None:
    """git follows lines, and rf the function. Where only git lists a commit, Python's ast says who is right."""
    same = ours_in_all = both = only_theirs = missed = judged = disputed = 0
    for file, symbol in sampled_functions(clone, glob):
        theirs = set(git(clone, "log", "-s", "--format=%H", f"-L{symbol['line']},{symbol['end_line']}:{file}").split())
        rows = envelope(clone, "log", f"{file}:{symbol['name']}")["data"]
        nearest = min(rows, key=lambda each: abs(each["line"] - symbol["line"]))
        ours = {commit["commit"] for commit in nearest["commits"]}
        same, ours_in_all, both = same + (ours == theirs), ours_in_all + len(ours), both + len(ours & theirs)
        only_theirs += len(theirs - ours)
        missed += sum(edits_function(clone, commit, symbol["name"]) for commit in theirs - ours if glob == "*.py")
        judged += len(ours | theirs | set(git(clone, "log", "--follow", "--format=%H", "--", file).split()))
        disputed += len(ours ^ theirs)
    verdicts, share = f"{1 - disputed / judged:.1%} of {judged}", f"{both / ours_in_all:.1%} of {ours_in_all}"
    row(clone.name, FUNCTIONS, verdicts, same, share, only_theirs, missed if glob == "*.py" else "")


def many_files(clones: list[Path]) -> None:
    """Copies of the projects' sources, each of which gains a parameter, loses a function or has a line added."""
    sources = [
        clone / name for clone in clones for name in git(clone, "ls-files", "--", CLONES[clone.name]).splitlines()
    ]
    edits = [
        (rb"\b((?:def|function) \w+\()", rb"\1extra, "),
        (rb"\b(def|function) ", rb"\1 new_"),
        (rb"\Z", b"x = 1\n"),
    ]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        copies = [folder / f"d{n // len(sources)}/{n}{sources[n % len(sources)].suffix}" for n in range(MANY_FILES)]
        for number, copy in enumerate(copies):
            copy.parent.mkdir(exist_ok=True)
            copy.write_bytes(sources[number % len(sources)].read_bytes())
        for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Add"]):
            subprocess.run([*GIT, *words], cwd=folder, check=True)
        for number, copy in enumerate(copies):
            text, count = re.subn(*edits[number % len(edits)], copy.read_bytes(), count=1)
            copy.write_bytes(text if count else text + b"x = 1\n")
        start = time.perf_counter()
        answer = json.loads(output([RF, "diff", "--json"], folder))
        seconds = time.perf_counter() - start
        agree("the large diff: complete", answer["meta"]["complete"], True)
        megabytes = round(peak_megabytes([RF, "diff", "--json"], folder))
        row(
            answer["meta"]["matched_files"],
            round(sum(copy.stat().st_size for copy in copies) / 1e6),
            seconds,
            megabytes,
        )


def run(folder: Path) -> None:
    clones = [folder / name for name in CLONES]
    table("Diff", "Project", "Commits", "Changed functions named", "Bytes / git diff, median")
    for clone in clones:
        diffs(clone, CLONES[clone.name])
    columns = "Same verdict on a commit of the file", "Same list as git log -L", "rf's commits that git lists"
    columns += "Only git lists", "Of those, changed a namesake"
    table("Log", "Project", "Functions", *columns)
    for clone in clones:
        logs(clone, CLONES[clone.name])
    table("A large diff", "Files", "MB of text", "First page, s", "Peak MB")
    many_files(clones)
