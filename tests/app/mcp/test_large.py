"""No message is over 9 MiB, and the pages of a larger answer lose nothing."""

import json
import re

import httpx2
import pytest
from mcp_support import child_output, http_server
from support import call

from rf.core.limits import MIB
from rf.core.session import PAGE_CEILING

CEILING = 4000


@pytest.fixture
def project(tree):
    tree.init().write(
        {".gitignore": "node_modules/\n", "long.py": "".join(f"def f{n}():\n    needle()\n" for n in range(300))}
    )
    for folder in ("src", "node_modules"):
        tree.write({f"{folder}/{n}.py": "def f():\n    needle()\n    needle()\n" for n in range(40)})


def envelopes(tool, given):
    """By following next_command, as a program does."""
    while given:
        printed = child_output(tool, given, {PAGE_CEILING: str(CEILING)}, json=True).stdout
        assert len(printed) <= CEILING
        envelope = json.loads(printed)
        yield envelope
        pagination = envelope["meta"]["pagination"]
        more = {"cursor": pagination["cursor"]} if pagination["cursor"] else {"cursor": None, "every_line": True}
        given = pagination["next_command"] and given | more


def entries(pages):
    found = []
    for row in (row for page in pages for row in page["data"]):
        each = row.get("matches") or row.get("symbols") or row.get("lines") or [None]
        found += [(row["file"], json.dumps(entry)) for entry in each]
    return found


@pytest.mark.parametrize(
    ("tool", "given", "words"),
    [
        ("content", {"pattern": "needle"}, "needle"),
        ("content", {"pattern": "needle", "count": True}, "needle -c"),
        ("files", {}, ""),
        ("outline", {}, ""),
        ("def", {"name": "f"}, "f"),
        ("show", {"targets": "long.py"}, "long.py"),
    ],
)
def test_all_comes_in_pages_that_add_up_to_it(project, tool, given, words):
    pages = list(envelopes(tool, given | {"all": True}))
    assert len(pages) > 1 and entries(pages) == entries([call(tool, *words.split(), "--all")])


@pytest.mark.parametrize("size", [{"limit": 10**9}, {"max_bytes": "1G"}, {"limit": 70, "max_bytes": 3000}])
def test_a_huge_limit_or_page_is_paged_too(project, size):
    found = entries(envelopes("content", {"pattern": "needle", "no_symbols": True, **size}))
    assert set(found) == set(entries([call("content", "needle", "--all", "--no-symbols")]))


def test_an_answer_that_fits_comes_as_it_does_in_a_shell(project):
    printed = child_output("content", {"pattern": "needle", "all": True}, {PAGE_CEILING: str(MIB)}, json=True)
    assert json.loads(printed.stdout) == call("content", "needle", "--all")


@pytest.mark.parametrize("flags", [[], ["--text"]], ids=["envelope", "text"])
def test_no_message_is_over_9_mib_even_of_text_that_grows_on_the_wire(tree, flags):
    count, filler = 11_000, "\x7f" * 180
    tree.write({"a.txt": "".join(f"needle {n} {filler}\n" for n in range(count))})
    given, numbers, sizes = {"pattern": "needle", "all": True}, [], []
    with http_server(tree.root, *flags) as (_, url, token), httpx2.Client(timeout=300, trust_env=False) as http:
        headers = {"Accept": "application/json, text/event-stream", "Authorization": f"Bearer {token}"}
        while given:
            params = {"name": "content", "arguments": given}
            reply = http.post(
                url, headers=headers, json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
            )
            sizes.append(len(reply.content))
            text = reply.json()["result"]["content"][0]["text"]
            numbers += re.findall(r"(?m)^\d+:needle (\d+)", text)
            cursor = re.search(r'"cursor": ?"(.*?)"', text)
            given = cursor and given | {"cursor": cursor[1]}
    assert max(sizes) <= 9 * MIB < sum(sizes)
    assert numbers == [str(n) for n in range(count)]
