"""How many planted secrets rf prints, and how many ordinary lines it masks."""

import random
import shutil
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import planted_secrets

from bench.timing import RF, agree, answer, output, row, table

SEEDS = 5
SOURCE_FILES = 500  # sampled from each project
LARGEST = 1_000_000  # bytes
SOURCE_SUFFIXES = frozenset(".c .cjs .cpp .go .h .java .js .jsx .mjs .py .rb .rs .sh .ts .tsx".split())
LOCK_FILES = frozenset("package-lock.json yarn.lock pnpm-lock.yaml Cargo.lock poetry.lock uv.lock go.sum".split())
CI_FILES = frozenset(".gitlab-ci.yml .travis.yml appveyor.yml azure-pipelines.yml Jenkinsfile".split())


def run(projects: list[Path]) -> None:
    planted()
    ordinary(projects)


def planted() -> None:
    totals: Counter[tuple[bool, str]] = Counter()
    printed: Counter[tuple[bool, str]] = Counter()
    for seed in range(SEEDS):
        secrets = planted_secrets.plant(seed)
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            (folder / ".ignore").write_text("local/\n")
            for secret in secrets:
                (folder / secret.path).parent.mkdir(parents=True)
                (folder / secret.path).write_text(secret.text)
            search = [RF, "content", ".", "local", "--all"]
            shown, revealed = output(search, folder).decode(), output([*search, "--reveal"], folder).decode()
        agree("tokens that --reveal doesn't print", [each.path for each in secrets if each.token not in revealed], [])
        for secret in secrets:
            totals[secret.named, secret.alphabet] += 1
            printed[secret.named, secret.alphabet] += planted_secrets.is_printed(secret.token, shown)
    forms = sum(len(list(planted_secrets.forms(each))) for each in (planted_secrets.NAMED, planted_secrets.NAMELESS))
    table(f"Tokens of 20 characters, planted in {forms} forms", "Form", "Alphabet", "Planted", "Printed", "%")
    for (named, alphabet), total in totals.items():
        count = printed[named, alphabet]
        row("named" if named else "nameless", alphabet, total, count, 100 * count / total)
    row("all", "all", totals.total(), printed.total(), 100 * printed.total() / totals.total())


def ordinary(projects: list[Path]) -> None:
    groups: dict[str, list[Path]] = defaultdict(list)
    for project in projects:
        files = sorted(path for path in project.rglob("*") if path.is_file() and path.stat().st_size <= LARGEST)
        source = [path for path in files if path.suffix in SOURCE_SUFFIXES]
        groups[f"source of {project.name}"] += random.Random(1).sample(source, min(len(source), SOURCE_FILES))
        for path in files:
            if path.name in LOCK_FILES:
                groups[path.name].append(path)
            elif path.name in CI_FILES or (path.parent.name == "workflows" and path.suffix in (".yml", ".yaml")):
                groups["CI files"].append(path)
    table("Ordinary files, copied into an ignored folder", "Kind", "Files", "Lines", "Masked", "%")
    all_lines = all_masked = 0
    for name, files in sorted(groups.items()):
        lines, masked = count_masked(files) if files else (0, 0)
        if lines:
            row(name, len(files), lines, masked, f"{100 * masked / lines:.3f}")
            all_lines += lines
            all_masked += masked
    if all_lines:
        row("all", sum(map(len, groups.values())), all_lines, all_masked, f"{100 * all_masked / all_lines:.3f}")


def count_masked(files: list[Path]) -> tuple[int, int]:
    """The lines that aren't empty, and those with a mask in what rf prints of them."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / ".ignore").write_text("local/\n")
        # Each gets a folder of its own, so that none is taken for a third party's.
        for number, path in enumerate(files):
            (folder / "local" / str(number)).mkdir(parents=True)
            shutil.copyfile(path, folder / "local" / str(number) / path.name)
        rows = answer(["content", ".", "local", "--all", "--timeout", "0"], folder)["data"]
    texts = [match["text"] for each in rows for match in each["matches"]]
    return len(texts), sum("[masked]" in text for text in texts)
