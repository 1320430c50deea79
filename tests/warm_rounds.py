"""Edits a watched tree at random, and after each edit compares a warm search with a cold one.

It is a program, so that it can be run without root's right to read everything: warm_rounds.py FOLDER SEED ROUNDS
"""

import contextlib
import gzip
import io
import json
import mmap
import os
import random
import shutil
import signal
import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path

from warm_support import cold, settle, warm, watching

from rf.conformance.selfcheck.fixtures import pdf_of, tarred

FOLDERS = ["src", "lib", "build", ".hid", "node_modules", "sub", "x y"]
NAMES = ["a.py", "b.c", "c.txt", "d.log", ".env", "é.md", "pyvenv.cfg", "e.js", "n.ipynb"]
RULES = ["*.log", "build/", "node_modules", "!d.log", "/src/lib", "*.py", "!.hid", "sub/*"]
FLAGS = [
    *([[]] * 6),
    *(each.split() for each in ["-i", "-w", "-F", "-l", "-c", "-C 1", "-uu", "-a", "-U", "-d 2", "-t py", "-j 1"]),
    *(each.split() for each in ["-q", "--no-ignore-vcs", "--no-require-git", "--no-heading", "--vimgrep", "-o"]),
    *(each.split() for each in ["-g *.c", "-g !lib", "--skip ignore", "--skip hidden", "--missed", "--all"]),
]
LONG_AGO = (1e9, 1e9)


def zipped(data):
    with zipfile.ZipFile(archive := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as members:
        members.writestr("member.txt", data * 20)
    return archive.getvalue()


WRITINGS = [
    *([str.encode] * 12),
    lambda text: text.upper().encode(),
    lambda text: text.replace("_", "-").encode(),
    lambda text: text.replace("_", "").encode(),
    lambda text: text.replace(" ", "\n   ").encode(),
    lambda text: text.replace("\n", "\r\n").encode(),
    lambda text: text.replace("ö", "o\u0308").encode(),
    lambda text: text.replace("ö", "\\u00f6").encode(),
    lambda text: text.replace("ö", "&ouml;").encode(),
    lambda text: text.replace("r", "r\u00ad").encode(),
    lambda text: text.replace("r", "\x1b[31mr\x1b[0m").encode(),
    lambda text: text.replace("k", "\u212a").encode(),
    lambda text: b"\0\1\2" + text.encode(),
    lambda text: b"\x7fELF\0\0\0\1" + bytes(range(256)) * 8 + text.encode("utf-16-le"),
    lambda text: b"plain\n" * 300 + text.encode("utf-16"),
    lambda text: (b" " * 280 + b"\n") * 4000 + text.encode(),  # over 1 MiB, and quick to parse in any language
    lambda text: bytes(1_100_000) + text.encode(),
    lambda text: gzip.compress(text.encode() * 20),
    lambda text: zipped(text.encode()),
    lambda text: b"#!/bin/sh\n" + zipped(text.encode()),
    lambda text: b"\x7fELF" + bytes(70_000) + zipped(text.encode()),
    lambda text: tarred("conf/.env", text),
    lambda text: gzip.compress(tarred("a.py", text)),
    lambda text: gzip.compress(text.encode() * 20)[:-9],
    lambda text: pdf_of(b"BT /F 9 Tf <%s> Tj ET" % text.encode("ascii", "ignore").hex().encode()),
    lambda text: b"\x1b$B$3\x1b(B" + text.encode("ascii", "ignore"),
    lambda text: b"%PDF-1.4\n" + text.encode(),
    lambda text: b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"0" * 64 + b"\nsize 5\n",
    *(lambda text, name=name: text.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")),
]


class Rounds:
    def __init__(self, place, seed):
        self.dice = random.Random(seed)
        self.place, self.root, self.outside = place, place / "repository" / "tree", place / "outside"
        self.root.mkdir(parents=True)
        self.outside.mkdir()
        self.words = ["first_work"]
        self.git("init", "-q", "-b", "main", "..")
        for _ in range(25):
            self.write()
        self.commit()

    def git(self, *args):
        subprocess.run(["git", *args], cwd=self.root, capture_output=True)

    def content(self):
        """With a word that no file has had."""
        self.words.append(f"work_{self.dice.getrandbits(24):06x}")
        text = f"def {self.words[-1]}():\n    return schön_{self.words[-1]} or {self.dice.choice(self.words)}\n"
        return self.dice.choice(WRITINGS)(text)

    def entries(self, wanted):
        found = [Path(folder, name) for folder, folders, files in os.walk(self.root) for name in folders + files]
        return sorted(path for path in found if ".git" not in path.parts and not os.path.islink(path) and wanted(path))

    def file(self):
        return self.dice.choice(self.entries(os.path.isfile) or [self.root / "c.txt"])

    def folder(self):
        return self.dice.choice(self.entries(os.path.isdir) or [self.root / "src"])

    def new_path(self, names=NAMES):
        folder = self.root.joinpath(*self.dice.choices(FOLDERS, k=self.dice.randrange(3)))
        folder.mkdir(parents=True, exist_ok=True)
        return folder / self.dice.choice(names)

    def write(self):
        content = self.content()
        path = self.new_path(["f.gz", "g.zip"] if content.startswith((b"\x1f\x8b", b"PK")) else NAMES)
        path.write_bytes(content)
        os.utime(path, LONG_AGO)  # a binary that changed lately is never ruled out

    def overwrite(self):
        self.file().write_bytes(self.content())

    def append(self):
        with self.file().open("ab") as file:
            file.write(self.content())

    def rename_over(self):
        (self.outside / "new").write_bytes(self.content())
        (self.outside / "new").replace(self.file())

    def same_size_and_time(self):
        path = self.file()
        before, _ = path.stat(), self.content()
        with path.open("r+b") as file:
            file.write(self.words[-1].encode()[: before.st_size])
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def through_hard_link(self):
        os.link(self.file(), link := self.outside / "hard")
        try:
            if self.dice.random() < 0.3:
                settle(self.root)
            link.write_bytes(self.content())
        finally:
            link.unlink()

    def through_mapping(self):
        self.content()
        with self.file().open("r+b") as file, contextlib.suppress(ValueError), mmap.mmap(file.fileno(), 11) as mapped:
            mapped[:] = self.words[-1].encode()

    def link_inside(self):
        os.link(self.file(), self.new_path())

    def remove(self):
        self.file().unlink()

    def make_folder(self):
        self.new_path(FOLDERS).mkdir()

    def move_folder(self):
        self.folder().rename(self.new_path(FOLDERS))

    def move_folder_out_and_back(self):
        (folder := self.folder()).rename(away := self.outside / "away")
        try:
            (away / "c.txt").write_bytes(self.content())
        finally:
            away.rename(folder)

    def replace_folder(self):
        shutil.rmtree(folder := self.folder())
        folder.mkdir()
        (folder / "a.py").write_bytes(self.content())

    def permissions(self):
        for path in self.entries(lambda path: not os.access(path, os.R_OK | os.W_OK | os.X_OK * os.path.isdir(path))):
            with contextlib.suppress(OSError):
                path.chmod(0o755)
        if self.dice.random() < 0.6:
            self.dice.choice([self.file, self.folder])().chmod(self.dice.choice([0, 0o400, 0o100]))

    def symlink(self):
        (self.outside / "far.txt").write_bytes(self.content())
        path = self.new_path(["link", "other.py"])
        target = self.dice.choice(
            [self.file(), self.folder(), self.outside, self.outside / "far.txt", path / "../link"]
        )
        path.unlink(missing_ok=True)
        path.symlink_to(self.dice.choice([target, os.path.relpath(target, path.parent)]))

    def ignore_file(self):
        places = [self.root, self.folder(), self.root.parent, self.place]
        paths = [place / name for place in places for name in (".gitignore", ".ignore")]
        paths += [self.root.parent / ".git/info/exclude", Path.home() / ".config/git/ignore"]
        path = self.dice.choice(paths)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(self.dice.sample(RULES, self.dice.randrange(3))))

    def nested_repository(self):
        marker = self.folder() / self.dice.choice([".git", ".hg"])
        marker.rmdir() if marker.exists() else marker.mkdir()

    def submodule(self):
        (path := self.new_path(["module"])).mkdir(exist_ok=True)
        relative = path.relative_to(self.root.parent)
        (self.root.parent / ".gitmodules").write_text(f'[submodule "m"]\n\tpath = {relative}\n')

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-qm", "Edit")

    def checkout(self):
        self.git("checkout", "-qf", self.dice.choice(["main", "HEAD~1"]))
        self.words += self.dice.sample(self.words, 1)

    def add(self):
        self.git("add", "-f", str(self.file()))

    def untrack(self):
        self.git("rm", "-qf", "--cached", str(self.file()))

    def overflow(self, pid):
        """The watcher is held meanwhile, or it would keep up."""
        settle(self.root)
        with open("/proc/sys/fs/inotify/max_queued_events") as setting:
            events = int(setting.read())
        (one := self.root / "one").touch()
        os.kill(pid, signal.SIGSTOP)
        try:
            for _ in range(events // 4 + 1):
                one.rename(self.root / "two")
                (self.root / "two").rename(one)
            for edit in (self.same_size_and_time, self.replace_folder, self.permissions, self.write, self.append):
                with contextlib.suppress(OSError):
                    edit()
        finally:
            os.kill(pid, signal.SIGCONT)

    def searches(self, count):
        """Each with the folder to make it in."""
        for word in self.words[-count:]:
            tail = word[5:]
            patterns = [word] * 6 + [f"schön_{word}", f"Work{tail}", f"def {word}(", rf"\w+_{tail}|absent", f"{word}$"]
            words = [
                "content",
                self.dice.choice([*patterns, self.dice.choice(self.words), "first_work", "never_there"]),
            ]
            words += self.dice.choice(FLAGS)
            if self.dice.random() < 0.05:
                words = ["syntax", f"def {word}(): $$$A", "--lang", "python"]
            elif self.dice.random() < 0.15:
                words = self.dice.choice([["def", word], ["def", word], ["files", "*.py"], ["outline"]])
            folder = self.folder()
            places = [([], self.root)] * 6 + [(["tree"], self.root.parent), ([str(self.root)], self.outside)]
            if os.access(folder, os.R_OK | os.X_OK):
                places += [([], folder), ([".."], folder), ([str(folder.relative_to(self.root)), "."], self.root)]
            paths, cwd = self.dice.choice(places)
            yield words + paths, cwd

    def run(self, rounds):
        edits = [self.write] * 5 + [self.overwrite, self.append, self.rename_over, self.same_size_and_time]
        edits += [self.through_hard_link, self.through_mapping, self.link_inside, self.remove, self.make_folder]
        edits += [self.move_folder, self.move_folder_out_and_back, self.replace_folder, self.permissions, self.symlink]
        edits += [self.ignore_file, self.nested_repository, self.submodule]
        edits += [self.commit, self.checkout, self.add, self.untrack]
        tally = Counter()
        with watching(self.root) as pid:
            for number in range(rounds):
                if number % 10 == 0:
                    settle(self.root)
                overflows = number % 100 == 50
                edit = self.dice.choice(edits)
                with contextlib.suppress(OSError):  # an edit may meet what an earlier one did
                    self.overflow(pid) if overflows else edit()
                    tally["overflow" if overflows else edit.__name__] += 1
                for words, cwd in self.searches(4 if overflows else 1):
                    as_json = self.dice.random() < 0.7
                    answer = warm(words, cwd, as_json)
                    if overflows and answer is None:
                        settle(self.root)
                        answer = warm(words, cwd, as_json)
                    expected = cold(words, cwd, as_json)
                    if answer is None and expected[2] == 3:
                        continue
                    assert answer == expected, f"round {number}, {edit.__name__}, {words}:\n{answer}\n{expected}"
                    tally["compared"] += 1
                    tally["said unreadable"] += b"UNREADABLE" in answer[0]
        return tally


if __name__ == "__main__":
    print(json.dumps(Rounds(Path(sys.argv[1]), int(sys.argv[2])).run(int(sys.argv[3]))))
