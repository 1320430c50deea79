"""javac, which attributes all the project's sources at once. What they need from libraries stays unresolved."""

import json
import subprocess
from collections import defaultdict
from pathlib import Path

from bench.relations.oracles import Definition, Truth


def ask(project: Path, tools: Path) -> Truth:
    listed = subprocess.run(["rg", "--files", "-g", "*.java"], cwd=project, capture_output=True, text=True).stdout
    files = [file for file in sorted(listed.splitlines()) if not file.endswith("-info.java")]
    command = ["java", Path(__file__).with_name("Names.java")]
    said = subprocess.run(command, cwd=project, input="\n".join(files), stdout=subprocess.PIPE, text=True, check=True)
    definitions, uses, unresolved = {}, defaultdict(list), defaultdict(list)
    for what, file, line, word, symbol in map(json.loads, said.stdout.splitlines()):
        if what == "use":
            uses[symbol].append((file, line))
        elif what == "unresolved":
            unresolved[word].append((file, line))
        else:
            definitions[symbol] = Definition(file=file, line=line, name=word, kind=what, uses=uses[symbol])
    return Truth(files=files, definitions=list(definitions.values()), unresolved=unresolved)
