"""The docs say what rf does."""

import re
import subprocess

import pytest
from support import PROJECT, call, run

from rf.core.filters import FILTERS

GUIDE = PROJECT / "docs/agent-guide.md"
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
MANUAL = [page for page in PAGES if page.name not in ("README.md", "reference.md")]
EXAMPLE_PROJECT = {
    ".gitignore": "# local\nbuild/\n.env\n",
    ".env": "# local\nDB_DSN=postgres://db/app\n",
    "src/db.py": 'import os\n\n\ndef connect():\n    return Pool(os.environ["DB_DSN"])\n',
    "src/cart.py": (
        'from db import connect\n\n\nclass Cart:\n    def total(self):\n        return connect().sum("price")\n'
    ),
}


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_each_page_opens_with_a_command_and_its_output(page):
    opening = page.read_text().split("\n## ")[0]
    # Examples in a console block are run. The benchmark needs projects that the tests don't have.
    fence = "text" if page.name == "performance.md" else "console"
    assert re.search(rf"```{fence}\n(\$ .*\n)+[^$`]", opening)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```console" in page.read_text()], ids=lambda page: page.name
)
def test_each_example_prints_what_the_page_shows(tree, ripgrep, page):
    for example in re.findall(r"(?s)```console\n(.*?)```", page.read_text()):
        tree.clear().init().write(EXAMPLE_PROJECT)
        for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", example):
            done = subprocess.run(["sh", "-c", command], stdin=subprocess.DEVNULL, capture_output=True, text=True)
            assert done.stdout == shown, command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_within_the_project_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        headings = re.findall(r"(?m)^#+ (.*)", path.read_text()) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_robot_docs_prints_the_guide_and_a_short_part_of_it():
    assert run("robot-docs", "guide").stdout == GUIDE.read_bytes()
    compact = run("robot-docs", "guide", "--compact").stdout
    assert 1000 < len(compact) <= 1800 and compact in GUIDE.read_bytes()
    assert call("robot-docs", "guide", "--compact")["data"] == [{"text": compact.decode()}]


def test_every_filter_has_its_section():
    assert re.findall(r"(?m)^### `(\w+)`", (PROJECT / "docs/filters.md").read_text()) == list(FILTERS)
