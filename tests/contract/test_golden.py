"""Checked-in output. `make golden` rewrites it."""

import gzip
import json
import os
import re
import shutil

import jsonschema
import pytest
import reference
from support import PROJECT, call, run

REWRITE = bool(os.environ.get("RF_REWRITE_GOLDEN"))
BYTES_A_VERB = 3200
CALLS = {
    "content": ["content", "DB_DSN", "-A", "1"],
    "content-history": ["content", "--history", "legacy_flag"],
    "content-page": ["content", "filler", "--limit", "2"],
    "content-hint": ["content", "dbDsn", "src"],
    "content-error": ["content", "connect("],
    "content-bodies": ["content", "-W", "items", "src"],
    "def": ["def", "Cart.total"],
    "outline": ["outline", "src/cart.py"],
    "show": ["show", "src/cart.py:Cart.total"],
    "syntax": ["syntax", "connect($$$A)", "--lang", "python"],
    "files": ["files", "*.yml"],
    "why": ["why", "local.yml", "-e", "DB_DSN"],
    "doctor": ["doctor"],
}


def check(path, content):
    if REWRITE:
        path.write_bytes(content)
    assert content == path.read_bytes(), f"{path.name} is stale: run make golden, and read the difference"


@pytest.fixture
def project(tree):
    """With enough files for workers to start."""
    tree.init().commit(
        "Add settings", {".gitignore": "# local\nbuild/\n.env\nlocal.yml\n", "old.py": "legacy_flag = 1\n"}
    )
    tree.commit("Drop the flag", {"old.py": "", "src/db.py": 'url = env["DB_DSN"]\ndb = connect(\n    url,\n)\n'})
    tree.write(
        {".env": "DB_DSN=postgres://app:hunter2@db\nDEBUG=1\n", "local.yml": "dsn: ${DB_DSN}\n", ".ci.yml": "db_dsn\n"}
    )
    tree.write(
        {"src/cart.py": 'class Cart:\n    """A basket."""\n\n    def total(self):\n        return sum(self.items)\n'}
    )
    tree.write({"build/db.py": "connect(DB_DSN)\n", "notes.txt": "DB_DSN\r\n".encode("utf-16-le")})
    tree.write({"app.log.gz": gzip.compress(b"no DB_DSN\n", mtime=0), "db.bin": b"\0\x01DB_DSN\x02"})
    return tree.write({f"filler/{number % 7}/{number}": "filler\n" for number in range(400)})


def without_versions(output):
    """What doctor finds installed differs between machines."""
    output = re.sub(rb'"versions":\{.*?\}', b'"versions":{}', output)
    output = re.sub(rb'"data_hash":"\w+"', b'"data_hash":"0000000000000000"', output)
    return re.sub(rb"(?m); not installed: [^;.]*|^(python|engine|git|rg|ast-grep) +(?!reads).*\n", b"", output)


@pytest.mark.parametrize("name", CALLS)
def test_answers_are_the_same_bytes_in_any_folder_with_any_number_of_workers(project, name):
    def output(*more, **options):
        done = run(*CALLS[name], *more, **options)
        both = done.stdout + (b"" if "--json" in more else done.stderr)
        return without_versions(both) if name == "doctor" else both

    envelope = output("--json")
    check(PROJECT / "tests/golden" / f"{name}.json", envelope)
    check(PROJECT / "tests/golden" / f"{name}.txt", output())
    elsewhere = shutil.copytree(project.root, project.root.parent / "an other" / "place")
    for workers in [[]] if name in ("why", "doctor", "show") else [["-j1"], ["-j5"]]:
        assert output("--json", *workers, cwd=elsewhere) == envelope
    answer, contract = json.loads(envelope), call("capabilities")["data"][0]
    jsonschema.validate(answer, contract["envelope_schema"])
    jsonschema.validate(answer["data"] or [], {"items": contract["verbs"][CALLS[name][0]]["output_schema"]})


def test_the_checked_in_contract_is_current_and_small():
    output = run("capabilities", "--json").stdout
    assert len(output) < BYTES_A_VERB * len(json.loads(output)["data"][0]["verbs"])
    assert len(run("capabilities", "content", "--json").stdout) < 20_000
    check(PROJECT / "contracts/capabilities.json", json.dumps(json.loads(output)["data"][0], indent=1).encode() + b"\n")


def test_every_published_schema_stands_alone():
    contract = call("capabilities")["data"][0]
    for schema in [contract["envelope_schema"], *(verb["output_schema"] for verb in contract["verbs"].values())]:
        jsonschema.Draft202012Validator.check_schema(schema)
        assert "$ref" not in json.dumps(schema)
    assert list(call("capabilities", "plugin", "export")["data"][0]["verbs"]) == ["plugin"]


def test_the_reference_page_is_current():
    check(PROJECT / "docs/reference.md", reference.page().encode())
