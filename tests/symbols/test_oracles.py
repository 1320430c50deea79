import runpy
from pathlib import Path

oracles = runpy.run_path(str(Path(__file__).parents[2] / "bench" / "oracles.py"))


def test_the_python_oracle_knows_definitions_and_extents(tmp_path):
    (tmp_path / "a.py").write_text("@cache\ndef outer():\n    def inner():\n        pass\n    return 1\nLIMIT = 1\n")
    (tmp_path / ".venv").mkdir()
    (tmp_path / ".venv" / "b.py").write_text("def outer(): pass\n")
    oracle = oracles["Oracle"](tmp_path, "python")
    assert oracle.defining_files("outer") == {"a.py"}
    assert [oracle.enclosing("a.py", line).name for line in (1, 4, 5)] == ["outer", "inner", "outer"]
    assert oracle.enclosing("a.py", 6) is None
    assert sorted(oracle.draw_names(5)) == ["inner", "outer"]
