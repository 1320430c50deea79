"""libclang (Debian's python3-clang), on each C or C++ file of the project, with every likely folder for includes."""

import json
import subprocess
from pathlib import Path

from bench.relations.oracles import Truth


def ask(project: Path, tools: Path) -> Truth:
    command = ["/usr/bin/python3", "-I", Path(__file__).with_name("clang_names.py")]
    return json.loads(subprocess.run(command, cwd=project, stdout=subprocess.PIPE, check=True).stdout)
