"""go/types, on the project's packages, its vendor folder and the standard library. Nothing is downloaded."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from bench.relations.oracles import Truth


def ask(project: Path, tools: Path) -> Truth:
    go = shutil.which("go", path=f"{tools / 'go/bin'}{os.pathsep}{os.environ['PATH']}")
    if go is None:
        raise SystemExit(f"Go is needed, on PATH or in {tools / 'go'}")
    program = Path(__file__).with_name("go_uses.go")
    variables = os.environ | {"CGO_ENABLED": "0", "GOTOOLCHAIN": "local", "GOPROXY": "off"}
    variables["GOROOT"] = subprocess.check_output([go, "env", "GOROOT"], text=True).strip()
    return json.loads(subprocess.check_output([go, "run", program, project], env=variables))
