"""TypeScript's checker, on all the project's TypeScript and JavaScript, with the options of its topmost tsconfig."""

import json
import os
import subprocess
from pathlib import Path

from bench.relations.oracles import Truth


def ask(project: Path, tools: Path) -> Truth:
    modules = tools / "typescript/node_modules"
    if not modules.exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", modules.parent, "typescript@5"], check=True)
    listing = ["rg", "--files", "-g", "*.{ts,tsx,mts,cts,js,jsx,mjs,cjs}", "-g", "!node_modules", "-g", "!*.min.js"]
    files = subprocess.check_output([*listing, "--sort", "path"], cwd=project)
    command = ["node", "--max-old-space-size=6000", Path(__file__).with_name("typescript_uses.cjs")]
    variables = os.environ | {"NODE_PATH": str(modules)}
    return json.loads(subprocess.check_output(command, cwd=project, input=files, env=variables))
