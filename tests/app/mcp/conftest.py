import os

import pytest


@pytest.fixture
def stuck(tree, tmp_path):
    """Arguments and an environment under which a search waits for a git that never answers."""
    tree.init().commit("First", {"a.txt": "needle\n"})
    git = tmp_path / "bin" / "git"
    git.parent.mkdir()
    git.write_text(f"#!/bin/sh\n: > '{tmp_path}/stuck'\nexec sleep 600\n")
    git.chmod(0o755)
    os.chdir(tmp_path)
    arguments = {"cwd": str(tree.root), "pattern": "needle", "history": True, "timeout": 0}
    return arguments, {"PATH": f"{git.parent}{os.pathsep}{os.environ['PATH']}"}
