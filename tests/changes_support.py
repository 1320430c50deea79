"""Short forms of the answers of diff and log."""

from support import call, run

MAIL = "def send(to):\n    return to\n\n\ndef same():\n    pass\n"
JOB = "from mail import send\n\n\ndef job():\n    send(1)\n"


def committed(tree, files):
    tree.init().commit("one", files)
    return tree


def changes(*args):
    return [
        (row["file"], each["name"], each["change"]) for row in call("diff", *args)["data"] for each in row["symbols"]
    ]


def callers(*args):
    """By symbol, of those that have any."""
    symbols = [each for row in call("diff", *args)["data"] for each in row["symbols"] if each.get("callers")]
    return {each["name"]: [f"{use['file']}:{use['line']}" for use in each["callers"]] for each in symbols}


def rows(*args):
    return {row["file"]: row for row in call("diff", *args)["data"]}


def subjects(*args):
    (row,) = call("log", *args)["data"]
    return [commit["subject"] for commit in row["commits"]]


def plain(*args):
    return run(*args).stdout.decode()


def snapshot(folder):
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in folder.rglob("*") if path.is_file()}
