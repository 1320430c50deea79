"""The config file."""

import pytest
from support import call, error, filters, texts, warnings

SETTINGS = '# réglages\nskip = ["hidden"]\nsensitive = ["*.vault", "ops/keys"]\nmax_bytes = "2K"\ntimeout = 2.5\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_config_is_read_however_it_was_saved(tree, encoding, end):
    tree.write(
        {"rf.toml": SETTINGS.replace("\n", end).encode(encoding), ".a": "A=x", "b.vault": "A=x", "ops/keys": "A=x"}
    )
    envelope = call("content", "A=x", "--config", "rf.toml")
    assert (list(filters(envelope)), texts(envelope)) == (["b.vault", "ops/keys"], ["A=[masked]"] * 2)


def test_a_flag_beats_the_config_and_none_is_discovered(tree, monkeypatch):
    tree.write({"rf.toml": 'skip = ["hidden"]\nmax_bytes = 1\n', ".a": "needle", "b": "needle", "c": "needle"})
    assert len(call("content", "needle")["data"]) == 3
    monkeypatch.setenv("RF_CONFIG", "rf.toml")
    assert len(call("content", "needle")["data"]) == 1
    assert len(call("content", "needle", "--skip", "case", "--max-bytes", "9K")["data"]) == 3


def test_a_missing_config_is_a_warning(tree):
    assert warnings(call("doctor", "--config", "absent.toml"))["CONFIG_MISSING"]["files"] == ["absent.toml"]


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("\ntimeout = \n", "line 2"),
        ("\n\nskip = [", "line 3"),
        ("timout = 3", "timout"),
        ("[rf]\ntimeout = 3", "rf"),
        ("timeout = true", "timeout"),
        ("timeout = -1", "timeout"),
        ("max_bytes = 0", "max_bytes"),
        ("max_filesize = 1.5", "max_filesize"),
        ('skip = ["nothing"]', "skip"),
        ("sensitive = [1]", "sensitive"),
    ],
)
def test_a_malformed_config_names_the_file_and_the_key_or_line(tree, content, named):
    tree.write({"my.toml": content})
    found = error("content", "x", "--config", "my.toml")
    assert found["code"] == "INVALID_INPUT"
    assert "my.toml" in found["message"] and named in found["message"]
