import os
import sys
import warnings
from pathlib import Path

import oracle
import pytest
from hypothesis import HealthCheck, Phase, settings
from support import FUZZ, Tree

# Shrinking an example of real files and processes takes minutes, and the examples are small as they come.
settings.register_profile(
    "rf",
    deadline=None,
    database=None,
    derandomize=FUZZ == 1,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("rf")
SETTINGS = ("GIT_", "RF_", "XDG_", "RIPGREP_", "CLAUDE_", "CODEX_", "GEMINI_")
RIPGREP = oracle.ripgrep()  # before HOME is replaced, since micromamba's settings are there


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """An empty home, no settings of the user's, and this environment's programs first on PATH."""
    for name in list(os.environ):
        if name.startswith(SETTINGS) or name in ("NO_COLOR", "SOURCE_DATE_EPOCH"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("XDG_RUNTIME_DIR", os.environ["HOME"])  # where watchers are looked for
    monkeypatch.setenv("GIT_CONFIG_SYSTEM", os.devnull)
    for who in ("AUTHOR", "COMMITTER"):
        for key, value in {"NAME": "test", "EMAIL": "test@example.com", "DATE": "2024-01-01T00:00:00Z"}.items():
            monkeypatch.setenv(f"GIT_{who}_{key}", value)
    first = [Path(sys.executable).parent, *([RIPGREP.parent] if RIPGREP else [])]
    monkeypatch.setenv("PATH", os.pathsep.join([*map(str, first), os.environ["PATH"]]))


@pytest.fixture
def tree(tmp_path, monkeypatch):
    """An empty folder, which is also the current one."""
    root = tmp_path / "tree"
    root.mkdir()
    monkeypatch.chdir(root)
    return Tree(root)


@pytest.fixture
def ripgrep():
    """For a test that needs the oracle."""
    if RIPGREP is None:
        if os.environ.get("CI"):
            pytest.fail(oracle.HOW_TO_GET_IT)
        warnings.warn(f"The comparisons with rg DID NOT RUN. {oracle.HOW_TO_GET_IT}", stacklevel=1)
        pytest.skip(oracle.HOW_TO_GET_IT)
