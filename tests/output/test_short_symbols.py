"""Fields and keys in the plain view, where they must not bloat a search or an outline."""

import pytest
from support import call, run

SERVER = "package a\n\ntype Server struct {\n\t// Port is bound.\n\tPort int\n\tHost string\n}\n"
WORKFLOW = "name: ci\njobs:\n  build:\n    image: debian\n    env:\n      PORT: 80\n"


def view(*args):
    return run(*args).stdout.decode().splitlines()


@pytest.fixture(autouse=True)
def project(tree):
    return tree.write({"a.go": SERVER, "ci.yml": WORKFLOW})


@pytest.mark.parametrize("flags", [[], ["--all"]])
def test_a_short_field_stands_under_its_owners_header(flags):
    lines = ["a.go", "@ Server 3-7", "4:\t// Port is bound.", "5:\tPort int", "6:\tHost string"]
    assert view("content", "Port|Host", "a.go", *flags)[:5] == lines


def test_json_has_both_the_field_and_its_owner():
    (row,) = call("content", "Host")["data"]
    assert row["matches"][0]["symbol"] == "Server.Host"
    assert [symbol["name"] for symbol in row["symbols"]] == ["Server", "Server.Host"]


def test_a_key_of_one_line_stands_under_its_owners_header_or_under_none():
    assert view("content", "ci$|debian", "ci.yml")[:4] == [
        "ci.yml",
        "1:name: ci",
        "@ jobs.build 3-6",
        "4:    image: debian",
    ]


def test_function_context_gives_the_body_of_a_fields_owner():
    lines = view("content", "Host", "-W")
    assert [line for line in lines if line.startswith("@")] == ["@ Server 3-7"]
    assert "5-\tPort int" in lines


def test_an_outline_folds_fields_to_their_names():
    assert view("outline", "a.go")[-2:] == ["3-7 type Server struct", " fields: Port, Host"]


def test_an_outline_has_two_levels_of_keys_unless_all_are_asked_for():
    assert view("outline", "ci.yml") == ["ci.yml", "1 name", "2-6 jobs", " 3-6 build"]
    assert view("outline", "ci.yml", "--all")[-1] == "   6 PORT"
    assert call("outline", "ci.yml")["data"][0]["symbols"][-1]["name"] == "jobs.build.env.PORT"


def test_a_heading_labels_a_match_only_where_no_code_matches(project):
    project.write({"guide.md": "# Serving\n\nSet Host first.\n"})
    assert view("content", "first")[:2] == ["guide.md", "@ Serving 1-3"]
    assert [line for line in view("content", "Host") if line.startswith("@")] == ["@ Server 3-7"]
    assert call("content", "Host")["data"][1]["matches"][0]["symbol"] == "Serving"
