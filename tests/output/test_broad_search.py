"""The first page of a search that matches in over a thousand files."""

import shlex

import pytest
from support import call, run

from rf.core.limits import BROAD_FILES, BROAD_PAGE_BYTES, PAGE_BYTES, PAGE_ROWS


@pytest.fixture
def broad(tree):
    return tree.write({f"part{n % 3}/{n:04}.txt": f"needle number {n}\n" for n in range(BROAD_FILES + 1)})


def test_it_is_short_and_says_where_the_matches_are(broad):
    page = run("content", "needle").stdout
    assert BROAD_PAGE_BYTES - 100 < len(page) <= BROAD_PAGE_BYTES
    assert b"By folder: part0 334, part1 334, part2 333" in page


def test_the_next_pages_are_full_and_no_file_is_lost(broad):
    pages = [run("content", "needle").stdout.decode()]
    while "Next: " in pages[-1]:
        pages.append(run(*shlex.split(pages[-1].partition("Next: rf ")[2])).stdout.decode())
    assert len(pages[1]) > PAGE_BYTES - 100
    assert sum(page.count(":needle number") for page in pages) == BROAD_FILES + 1


def test_a_size_that_was_asked_for_holds_and_so_does_that_of_json(broad):
    assert len(run("content", "needle", "--max-bytes", "9000").stdout) > 8900
    assert len(call("content", "needle")["data"]) == PAGE_ROWS
