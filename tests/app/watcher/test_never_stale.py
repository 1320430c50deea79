"""A warm answer has the bytes of a cold one, whatever was just done to the tree."""

import json
import os
import random
import shutil
import subprocess
import sys

import pytest
from support import FUZZ, PROJECT
from warm_support import needs_linux

ROUNDS = 150 if FUZZ == 1 else 250 * FUZZ  # for each seed: 10,000 in all under make fuzz
WITHOUT_OVERRIDE = ["setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all"]


def as_a_user():
    """What to put before a command so that permissions bind it, or None if nothing would."""
    if os.geteuid():
        return []
    works = shutil.which("setpriv") and subprocess.run([*WITHOUT_OVERRIDE, "true"]).returncode == 0
    return WITHOUT_OVERRIDE if works else None


@needs_linux
@pytest.mark.seeded
@pytest.mark.parametrize("seed", [1, 2])
def test_no_edit_makes_a_warm_answer_differ_from_a_cold_one(tmp_path, seed):
    seed, prefix = seed if FUZZ == 1 else random.getrandbits(32), as_a_user()
    command = [*(prefix or []), sys.executable, PROJECT / "tests/warm_rounds.py", tmp_path, str(seed), str(ROUNDS)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, f"seed {seed}: {done.stderr}"
    tally = json.loads(done.stdout)
    assert tally["compared"] > 0.9 * ROUNDS and tally["overflow"] and tally["through_hard_link"]
    assert tally["said unreadable"] or prefix is None
