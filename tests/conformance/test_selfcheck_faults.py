"""Each self-check can fail."""

import os
from pathlib import Path

import pytest
from selfcheck_faults import FAULTS

import rf
from rf.conformance.selfcheck.runner import CHECKS


def test_every_check_has_a_defect_to_catch():
    assert sorted(FAULTS) == sorted(CHECKS)


@pytest.mark.parametrize("check", FAULTS)
def test_the_check_fails_on_an_rf_with_that_defect(check, tmp_path, monkeypatch, request):
    if check.startswith(("filter.", "oracle.rg.")):
        request.getfixturevalue("ripgrep")
    (tmp_path / "sitecustomize.py").write_text(f"import selfcheck_faults\nselfcheck_faults.install({check!r})\n")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), str(Path(__file__).parent.parent)]))
    # Longer ids begin with this one, so --only would run those too.
    for other in [name for name in CHECKS if name != check and name.startswith(check)]:
        monkeypatch.delitem(CHECKS, other)
    answer = rf.call(["conformance", "--only", check])
    (row,) = answer["data"]
    assert (row["id"], row["verdict"]) == (check, "fail"), row
    assert FAULTS[check].clue in row["reason"]
    assert answer["errors"][0]["code"] == "CONFORMANCE_FAIL"
