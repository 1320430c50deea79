"""Which mounts a watcher can trust to report every change."""

import pytest

from rf.files.mounts import read_mount


@pytest.mark.parametrize(
    ("point", "kind", "options", "watchable"),
    [
        ("/", "ext4", "rw", True),
        ("/mnt", "nfs4", "rw", False),
        ("/", "overlay", "rw,lowerdir=/of/the/host/1:/of/the/host/2,upperdir=/of/the/host/3", True),
        ("/", "overlay", "rw,lowerdir=l/A:l/B,upperdir=1/diff", True),
        ("/mnt", "overlay", "rw,lowerdir=/of/the/host/1:HERE/a\\040b,upperdir=/of/the/host/3", False),
        ("/mnt", "overlay", "rw,lowerdir+=/of/the/host/1,lowerdir+=HERE", False),
        ("/", "overlay", "rw,lowerdir=/of/the/host/1,upperdir=HERE", False),
        ("/mnt", "overlay", "rw,lowerdir=lower,upperdir=upper", False),
    ],
)
def test_an_overlay_is_watched_only_if_its_layers_are_out_of_reach(tree, point, kind, options, watchable):
    tree.write({"a b": None})
    line = f"40 2 0:50 / {point} rw shared:1 - {kind} source {options}\n".replace("HERE", str(tree.root))
    assert read_mount(line.encode()).is_watchable == watchable
