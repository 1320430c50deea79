"""The watchers that `rf mcp` keeps."""

import os
import signal
from pathlib import Path

import anyio
import pytest
from mcp_support import session, until
from support import call
from warm_support import needs_linux, processes_of, status, wait_until

pytestmark = needs_linux


def is_ready(folder):
    return (status(folder) or {}).get("state") == "ready"


def servers():
    """Those that this process started."""
    children = [pid for task in Path("/proc/self/task").iterdir() for pid in (task / "children").read_text().split()]
    return [int(pid) for pid in children if b"mcp" in Path(f"/proc/{pid}/cmdline").read_bytes().split(b"\0")]


@pytest.mark.parametrize("flags", [[], ["--text"]])
def test_a_folder_that_is_searched_twice_is_watched_until_the_server_ends(tree, flags):
    tree.init().write({"src/a.py": "needle_one\n"})

    async def scenario(client):
        async def search(pattern="needle_one"):
            return await client.call_tool("content", {"cwd": str(tree.root), "pattern": pattern, "paths": ["src"]})

        first = await search()
        assert not processes_of(tree.root)
        await search()
        await until(lambda: is_ready(tree.root))
        tree.root.joinpath("src/b.py").write_text("needle_two\n")
        assert "b.py" in (await search("needle_two")).content[0].text
        (server,) = servers()
        faults = Path(f"/proc/{server}/stat").read_text().split()[10]  # of the children that it has waited for
        assert await search() == first
        assert Path(f"/proc/{server}/stat").read_text().split()[10] == faults
        assert (await search("(")).is_error

    session(scenario, *flags)
    wait_until(lambda: not processes_of(tree.root))


def test_only_a_few_folders_are_watched_and_none_after_the_server_is_killed(tree):
    folders = [tree.write({f"{name}/a.py": "needle_one\n"}).root / name for name in "abcd"]

    async def scenario(client):
        for folder in folders:
            for _ in range(3 if folder == folders[-1] else 2):
                await client.call_tool("content", {"cwd": str(folder), "pattern": "needle_one"})
            await until(lambda folder=folder: folder == folders[-1] or is_ready(folder))
        assert not status(folders[-1])
        await anyio.to_thread.run_sync(call, "watch", str(folders[0]))  # which makes it the user's
        os.kill(*servers(), signal.SIGKILL)
        await until(lambda: not any(map(processes_of, folders[1:])))

    session(scenario)
    assert call("watch", "--stop", "a")["data"]


def test_rf_warm_0_keeps_the_server_cold(tree):
    async def scenario(client):
        for _ in range(4):
            await client.call_tool("content", {"cwd": str(tree.root), "pattern": "needle_one"})
        assert not processes_of(tree.root)

    session(scenario, env={"RF_WARM": "0"})
